"""A player's finished rounds on disk: saving them, and every question about them."""

from collections.abc import Callable, Collection, Iterator
from datetime import UTC, datetime
from functools import lru_cache
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from mensh_client.storage import replays
from mensh_client.storage.history import history_page, opponents_in
from mensh_client.storage.matches import SavedMatch, UnfinishedMatches
from mensh_client.storage.models import HistoryPage, MatchEntry, Replay, SoloResult, Stats
from mensh_client.storage.replay_folder import ReplayFolder, file_name_for
from mensh_client.storage.results import ResultsFile, RoundRecord, record_of
from mensh_client.storage.statistics import statistics_of
from mensh_protocol.game import events as ev
from mensh_protocol.game.json_lines import happened_lines
from mensh_protocol.game.text import name_key
from mensh_protocol.support.errors import N_, Problem

if TYPE_CHECKING:
    from mensh_client.session.events import RoundChecked

LAST = "last"
OLD_REPLAYS_READ = 1000
"""Release 0.1 recorded no opponents, so the statistics look them up in this many replays."""
RECENT_ROUNDS = 500
MAX_UNFINISHED = 20


class Archive:
    """The rounds of one data folder, which other clients may be using at the same time.

    `names` are all the names of one player, from `Settings.names_of`. With none, every round of
    the folder counts. Each method raises Problem if a file cannot be read or written.
    """

    def __init__(self, data_dir: Path) -> None:
        self._folder = ReplayFolder(data_dir / "replays")
        self._unfinished = UnfinishedMatches(data_dir / "matches")
        self._results = ResultsFile(data_dir / "results.jsonl")

    def save_round(self, player: str, checked: "RoundChecked", *, nameless: bool = False) -> Path:
        """Saves a round once, however often it is handed in, and returns its replay's path.

        If the round is part of a match, the score sheet is saved too.
        The round of a `nameless` player, who has not given a name yet, counts under every name.
        """
        now = datetime.now(UTC).replace(microsecond=0)
        replay = Replay(player, checked.round_log, checked.fairness, now)
        round_id = _id_of(replay)
        if earlier := self._folder.search([round_id]).get(round_id):
            return self._folder.path / earlier
        file_name = file_name_for(now, round_id)
        self._folder.write(file_name, replay)
        if replay.seat is not None and replay.fairness != "mismatch":
            record = record_of(replay.round_log, replay.seat, round_id)
            name = "" if nameless else record.name
            record = replace(record, name=name, played_at=now, opponents=opponents_in(replay))
            self._count(record, self._unfinished.match_after(replay, name, now))
        return self._folder.path / file_name

    def replay(self, file_name: str) -> Replay:
        """Returns the replay that a history entry names."""
        return replays.load(self._folder.path / Path(file_name).name)

    def open_replay(self, path: Path) -> Replay:
        """Returns the replay at a path. `last` is the latest, unless a file has that name."""
        if str(path) != LAST or path.is_file():
            return replays.load(path)
        for file_name in self._folder.newest(1):
            return self.replay(file_name)
        template = N_("No round has been saved in {folder} yet; play one first.")
        raise Problem(template, folder=self._folder.path)

    def history(self, names: Collection[str] = (), start: int = 0, count: int = 50) -> HistoryPage:
        """Returns `count` entries, newest first, after skipping `start` of them."""
        records = self._results.newest_first()
        return history_page(records, self._folder, _matcher(names), start, count)

    def statistics(self, names: Collection[str] = ()) -> Stats:
        stats = statistics_of(self._with_opponents(_matcher(names)))
        return replace(stats, problem=self._results.problem)

    def unfinished_matches(self, names: Collection[str] = ()) -> list[MatchEntry]:
        """Returns the latest matches that stopped before their end, newest first."""
        is_mine = _matcher(names)
        mine = (match for match in self._unfinished.newest_first() if is_mine(match.name))
        return [match.entry() for match in islice(mine, MAX_UNFINISHED)]

    def forget_match(self, entry: MatchEntry) -> None:
        """Deletes an unfinished match's score sheet. Its rounds stay in the history."""
        self._unfinished.remove(entry.sheet, entry.seat)

    def solo_results(self, names: Collection[str] = ()) -> list[SoloResult]:
        """Returns the recent rounds against bots of a single level, oldest first."""
        is_mine, results = _matcher(names), []
        for record in islice(self._results.newest_first(), RECENT_ROUNDS):
            levels = {opponent.bot for opponent in record.opponents}
            if is_mine(record.name) and len(levels) == 1 and (level := levels.pop()):
                results.append(SoloResult(level, len(record.opponents), record.won))
        return results[::-1]

    def has_rounds(self) -> bool:
        """Returns whether anyone has finished a round here. It never raises, and is quick."""
        try:
            return next(self._results.newest_first(), None) is not None
        except Problem:
            return True

    def recent_seeds(self, count: int = 8) -> list[str]:
        """Returns the seeds of the latest rounds, in hex, oldest first. It never raises."""
        try:
            outlines = [self._folder.outline(name) for name in self._folder.newest(count)]
        except Problem:
            return []
        ends = (outline.round_log[-1].event for outline in outlines[::-1] if outline)
        return [end.seed for end in ends if isinstance(end, ev.Ended) and end.seed]

    def _count(self, record: RoundRecord, match: SavedMatch | None) -> None:
        if match and match.sheet.is_over:
            won, encoded = match.seat in match.sheet.winners, msgspec.json.encode(match)
            self._results.append(replace(record, match_won=won, match=msgspec.Raw(encoded)))
            self._unfinished.remove(match.sheet, match.seat)
        else:
            self._results.append(record)
            if match:
                self._unfinished.save(match)

    def _with_opponents(self, is_mine: Callable[[str], bool]) -> Iterator[RoundRecord]:
        old_files = None
        for record in self._results.oldest_first():
            if not is_mine(record.name):
                continue
            if not record.opponents:
                if old_files is None:
                    old_files = self._folder.oldest(OLD_REPLAYS_READ)
                file_name = old_files.get(record.round)
                if file_name and (outline := self._folder.outline(file_name)):
                    record = replace(record, opponents=opponents_in(outline))
            yield record


def _id_of(replay: Replay) -> str:
    deal = b"".join(happened_lines(ev.Happened(0, start.event)) for start in replay.round_log[:2])
    return sha256(deal + replay.player.encode()).hexdigest()[:12]


def _matcher(names: Collection[str]) -> Callable[[str], bool]:
    """Returns a test of whether a round that was played under some name counts for `names`."""
    keys = {"", *map(name_key, names)}
    return lru_cache(maxsize=256)(lambda name: not names or name_key(name) in keys)
