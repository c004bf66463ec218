"""Adds up a player's rounds, one at a time."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence

from mensh_client.storage.models import HeadToHead, Performance, Stats, TrendPoint
from mensh_client.storage.results import RoundRecord
from mensh_protocol.game.text import name_key, printable

TREND_POINTS = 20
MAX_RIVALS = 50
"""People in the head-to-head list: those with the most rounds."""
MAX_TRACKED_RIVALS = 10_000


def statistics_of(records: Iterable[RoundRecord]) -> Stats:
    """Returns the statistics of these rounds, which must come oldest first."""
    overall, people, bots, rivals = _Tally(), _Tally(), _Tally(), _Rivals()
    for record in records:
        overall.add(record)
        if record.opponents:
            (people if rivals.add(record) else bots).add(record)
    return Stats(
        overall.performance(), people.performance(), bots.performance(), rivals.best_known()
    )


def trend(scores: Sequence[int], points: int = TREND_POINTS) -> tuple[TrendPoint, ...]:
    """Returns the mean score over at most `points` runs of rounds of nearly equal length."""
    points = min(points, len(scores))
    runs = ((len(scores) * n // points, len(scores) * (n + 1) // points) for n in range(points))
    return tuple(TrendPoint(a + 1, b, sum(scores[a:b]) / (b - a)) for a, b in runs)


class _Tally:
    def __init__(self) -> None:
        self._scores = array("q")
        self._wins = self._streak = self._best_streak = 0
        self._matches = self._match_wins = self._knocks = self._knocks_held = 0
        self._snaps = self._right_snaps = self._reactions = self._reaction_ms = 0

    def add(self, record: RoundRecord) -> None:
        self._scores.append(record.score)
        if record.won:
            self._wins += 1
            self._streak += 1
            if self._streak > self._best_streak:
                self._best_streak = self._streak
        else:
            self._streak = 0
        self._snaps += record.snaps
        self._right_snaps += record.right_snaps
        if record.reactions_ms:
            self._reactions += len(record.reactions_ms)
            self._reaction_ms += sum(record.reactions_ms)
        if record.knock_held is not None:
            self._knocks += 1
            self._knocks_held += record.knock_held
        if record.match_won is not None:
            self._matches += 1
            self._match_wins += record.match_won

    def performance(self) -> Performance:
        rounds = len(self._scores)
        return Performance(
            rounds=rounds,
            wins=self._wins,
            matches=self._matches,
            match_wins=self._match_wins,
            mean_score=sum(self._scores) / rounds if rounds else None,
            snaps=self._snaps,
            right_snaps=self._right_snaps,
            mean_reaction_ms=self._reaction_ms / self._reactions if self._reactions else None,
            knocks=self._knocks,
            knocks_held=self._knocks_held,
            streak=self._streak,
            best_streak=self._best_streak,
            trend=trend(self._scores),
        )


class _Rivals:
    """Counts wins, losses and ties against each person and each level of bot."""

    def __init__(self) -> None:
        self._people: defaultdict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
        self._bots: defaultdict[str, list[int]] = defaultdict(lambda: [0, 0, 0])

    def add(self, record: RoundRecord) -> bool:
        """Returns whether one of the round's opponents was a person."""
        mine, has_person = record.score, False
        for opponent in record.opponents:
            if opponent.bot:
                counts = self._bots[opponent.bot]
            else:
                counts, has_person = self._people[opponent.name], True
            counts[0 if mine < opponent.score else 1 if mine > opponent.score else 2] += 1
        if len(self._people) + len(self._bots) > MAX_TRACKED_RIVALS:
            self._forget_the_rarest()
        return has_person

    def best_known(self) -> tuple[HeadToHead, ...]:
        return (*_most_played(self._people, False), *_most_played(self._bots, True))

    def _forget_the_rarest(self) -> None:
        for counts in (self._people, self._bots):
            for name in sorted(counts, key=lambda n: -sum(counts[n]))[MAX_TRACKED_RIVALS // 4 :]:
                del counts[name]


def _most_played(counts: dict[str, list[int]], is_bot: bool) -> list[HeadToHead]:
    """Spellings of one name are counted together, under the spelling that appeared last."""
    spellings = defaultdict(list)
    for name in counts:
        spellings[name_key(name)].append(name)
    rows = []
    for names in spellings.values():
        wins, losses, ties = map(sum, zip(*(counts[name] for name in names), strict=True))
        rows.append(HeadToHead(printable(names[-1]), is_bot, wins, losses, ties))
    return sorted(rows, key=lambda row: (-row.rounds, row.name))[:MAX_RIVALS]
