"""Lists a player's rounds, from their results and from the replays that have no result."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import Literal

from mensh_client.storage.matches import decode_match
from mensh_client.storage.models import (
    HistoryPage,
    MatchEntry,
    Opponent,
    Replay,
    RoundEntry,
    local_time,
)
from mensh_client.storage.replay_folder import ReplayFolder
from mensh_client.storage.results import RoundRecord
from mensh_protocol.game import events as ev
from mensh_protocol.game.text import MAX_NAME, printable

OTHER_REPLAYS_READ = 1000
"""Replays with no result of this player's, such as watched rounds, are sought among so many."""

_END_OF_TIME = datetime.max.replace(tzinfo=UTC)


def history_page(
    records: Iterable[RoundRecord],
    folder: ReplayFolder,
    is_mine: Callable[[str], bool],
    start: int,
    count: int,
) -> HistoryPage:
    """Returns `count` entries after the `start` newest. `records` must come newest first."""
    needed = start + count + 1
    # A few more, so that a replay near the page's end is not taken for one with no result.
    mine = {r.round: r for r in islice((r for r in records if is_mine(r.name)), needed + 50)}
    files = folder.search(mine, newest=needed + OTHER_REPLAYS_READ)
    dated = list(_recorded(islice(mine.values(), needed), files, folder))
    beyond_the_page = max((files.get(round_id, "") for round_id in [*mine][needed:]), default="")
    for round_id in sorted(files.keys() - mine.keys(), key=files.__getitem__, reverse=True):
        if files[round_id] < beyond_the_page:
            break
        outline = folder.outline(files[round_id])
        if outline and outline.played_at and is_mine(_name_in(outline)):
            dated.append((outline.played_at, _entry_from_replay(outline, files[round_id])))
    dated.sort(key=lambda pair: pair[0], reverse=True)
    entries = [entry for _, entry in dated]
    return HistoryPage(tuple(entries[start : start + count]), len(entries) > start + count)


def opponents_in(replay: Replay) -> tuple[Opponent, ...]:
    """Returns everyone who was dealt in, except the replay's owner."""
    start, end = _ends(replay)
    seats = zip(start.room.seats, end.scores, strict=False)
    return tuple(Opponent(s.name, score, s.bot) for s, score in seats if s.id != replay.player)


def _recorded(
    records: Iterable[RoundRecord], files: dict[str, str], folder: ReplayFolder
) -> Iterator[tuple[datetime, RoundEntry | MatchEntry]]:
    """Yields the records' entries, each with a time that sorts them in the file's order."""
    latest = _END_OF_TIME
    for record in records:
        played_at, opponents = record.played_at, record.opponents
        file_name = files.get(record.round)
        if played_at is None and file_name and (outline := folder.outline(file_name)):
            played_at, opponents = outline.played_at, opponents_in(outline)
        latest = min(latest, played_at or latest)
        if record.match and (match := decode_match(record.match)):
            yield latest, match.entry()
        outcome: Literal["won", "lost"] = "won" if record.won else "lost"
        shown = tuple(map(_safe_to_show, opponents))
        yield latest, RoundEntry(local_time(played_at), shown, outcome, record.score, file_name)


def _safe_to_show(opponent: Opponent) -> Opponent:
    name, bot = printable(opponent.name)[:MAX_NAME], opponent.bot
    return Opponent(name, opponent.score, bot and printable(bot))


def _entry_from_replay(replay: Replay, file_name: str) -> RoundEntry:
    end, seat = _ends(replay)[1], replay.seat
    played_at, opponents = local_time(replay.played_at), opponents_in(replay)
    if seat is None:
        return RoundEntry(played_at, opponents, "watched", None, file_name)
    if replay.fairness == "mismatch":
        return RoundEntry(played_at, opponents, "mismatch", end.scores[seat], file_name)
    won = seat in end.winners
    return RoundEntry(played_at, opponents, "won" if won else "lost", end.scores[seat], file_name)


def _name_in(replay: Replay) -> str:
    """Returns the name of the replay's owner, or "" for a spectator, whose name it lacks."""
    return "" if replay.seat is None else _ends(replay)[0].room.seats[replay.seat].name


def _ends(replay: Replay) -> tuple[ev.Players, ev.Ended]:
    start, end = replay.round_log[0].event, replay.round_log[-1].event
    assert isinstance(start, ev.Players) and isinstance(end, ev.Ended)
    return start, end
