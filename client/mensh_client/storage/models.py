"""The values that the client stores and reads back. Does no I/O."""

from datetime import datetime
from typing import Literal, TypeAlias

from msgspec import Struct

from mensh_client.i18n.translator import Language
from mensh_protocol.game import events as ev
from mensh_protocol.game.match import ScoreSheet
from mensh_protocol.game.room import Level
from mensh_protocol.game.text import name_key
from mensh_protocol.support.errors import Problem

Theme: TypeAlias = Literal["dark", "light"]


class Settings(Struct, kw_only=True):
    """What the client remembers about its player between runs."""

    name: str | None = None
    language: Language | None = None
    theme: Theme = "dark"
    animation: bool = True
    bell: bool = True
    """Whether the game makes sounds: the terminal's bell, or a phone's tones and vibration."""
    ascii: bool = False
    broker: str | None = None
    server: str | None = None
    table: str | None = None
    """With `broker` and `server`: where the last game was."""
    keys: dict[str, str] = {}
    """The key for each action that the player has rebound."""
    keyboard: str | None = None
    """The name of the keyboard layout, if the player has chosen one."""
    level: Level | None = None
    """The bots that solo play has reached; None for a new player."""
    tutorial_chapter: int = 0
    """How many chapters of the tutorial are done."""
    tutorial_offered: bool = False
    first_names: dict[str, str] = {}
    """For each name that `rename` gave, the name that its owner began with; as `name_key`s."""

    def rename(self, name: str) -> None:
        """Changes the player's name, keeping their record."""
        if self.name and name_key(name) != name_key(self.name):
            self.first_names[name_key(name)] = self._first_name(self.name)
        self.name = name

    def names_of(self, name: str | None) -> tuple[str, ...]:
        """Returns every name that the owner of this one has played under; none for None."""
        if name is None:
            return ()
        first = self._first_name(name)
        later = (key for key, origin in self.first_names.items() if origin == first)
        return tuple(dict.fromkeys([name_key(name), first, *later]))

    def _first_name(self, name: str) -> str:
        return self.first_names.get(name_key(name), name_key(name))


class Replay(Struct, frozen=True):
    """A finished round as one player saw it."""

    player: str
    round_log: tuple[ev.Happened, ...]
    """From the `players` right before the deal to `ended`."""
    fairness: ev.Fairness
    played_at: datetime | None = None
    """When the round ended; None until it has been saved."""

    @property
    def seat(self) -> int | None:
        """None if the player only watched."""
        start = self.round_log[0].event
        return start.room.seat_of(self.player) if isinstance(start, ev.Players) else None


class Opponent(Struct, frozen=True, array_like=True, gc=False):
    """Someone else who played a round or a match, and their score or total in it."""

    name: str
    score: int
    bot: str | None = None
    """The bot's level; None for a person."""


class RoundEntry(Struct, frozen=True):
    """A round in the history."""

    played_at: datetime | None
    """In local time. None, with no opponents, for an old result whose replay has been deleted."""
    opponents: tuple[Opponent, ...]
    outcome: Literal["won", "lost", "watched", "mismatch"]
    """`mismatch`: the deal did not verify, so the round does not count."""
    score: int | None
    """None if the player only watched."""
    replay: str | None
    """For `Archive.replay`; None if the file has been deleted."""


class MatchEntry(Struct, frozen=True):
    """A match in the history, or one that can be continued."""

    played_at: datetime | None
    """When its latest round ended, in local time."""
    sheet: ScoreSheet
    seat: int
    """The player's index in `sheet.players`."""

    @property
    def opponents(self) -> tuple[Opponent, ...]:
        others = (player for n, player in enumerate(self.sheet.players) if n != self.seat)
        return tuple(Opponent(player.name, player.total, player.bot) for player in others)

    @property
    def outcome(self) -> Literal["won", "lost", "unfinished"]:
        if not self.sheet.is_over:
            return "unfinished"
        return "won" if self.seat in self.sheet.winners else "lost"

    @property
    def score(self) -> int:
        return self.sheet.totals[self.seat]


class HistoryPage(Struct, frozen=True):
    entries: tuple[RoundEntry | MatchEntry, ...]
    """Newest first. A match comes right before its last round."""
    has_more: bool


class TrendPoint(Struct, frozen=True):
    """The mean score over rounds `first` to `last`, which are numbered from 1."""

    first: int
    last: int
    mean_score: float


class Performance(Struct, frozen=True):
    """How a player has done over some of their rounds."""

    rounds: int = 0
    wins: int = 0
    """A shared win counts as a win."""
    matches: int = 0
    match_wins: int = 0
    mean_score: float | None = None
    snaps: int = 0
    right_snaps: int = 0
    mean_reaction_ms: float | None = None
    knocks: int = 0
    knocks_held: int = 0
    streak: int = 0
    """Wins in a row, up to the latest round."""
    best_streak: int = 0
    trend: tuple[TrendPoint, ...] = ()
    """Oldest first. It covers every round once, in a bounded number of points."""


class HeadToHead(Struct, frozen=True):
    """The rounds in which the player scored better than, worse than or the same as an opponent."""

    name: str
    """A person's name, or a level, which stands for all bots of that level."""
    is_bot: bool
    wins: int
    losses: int
    ties: int

    @property
    def rounds(self) -> int:
        return self.wins + self.losses + self.ties


class Stats(Struct, frozen=True):
    overall: Performance = Performance()
    """Also counts old results whose opponents are unknown."""
    against_people: Performance = Performance()
    """Rounds with at least one other person."""
    against_bots: Performance = Performance()
    head_to_head: tuple[HeadToHead, ...] = ()
    """People, then bots; within each, the most rounds first."""
    problem: Problem | None = None
    """Lines that could not be read. They are left in the file, and the rest still count."""


class SoloResult(Struct, frozen=True):
    """A round against bots that were all of one level."""

    level: str
    bots: int
    won: bool


def local_time(moment: datetime | None) -> datetime | None:
    """Returns a stored time in this computer's zone, or None if it is out of range."""
    try:
        return moment and moment.astimezone()
    except (OverflowError, OSError, ValueError):
        return None
