"""What must outlive the process, in the shapes that the journal stores."""

from typing import TypeAlias

from msgspec import Raw, Struct

from mensh_protocol.game.events import PublicEvent
from mensh_protocol.game.moves import Discard, Reason, Replace
from mensh_protocol.wire import codec


class Settled(Struct, frozen=True, array_like=True, gc=False):
    """What became of a player's command."""

    number: int = 0
    refusal: Reason | None = None


class SavedMember(Struct, frozen=True, omit_defaults=True):
    """The lasting part of a `Member`, which explains the fields."""

    key: bytes
    name: str
    watching: bool
    run: int
    settled: Settled
    shown: int
    hidden_until: int
    features: tuple[str, ...] = ()
    agrees_until: int | None = None
    run_began_at: int | None = None


class Lock(Struct, frozen=True):
    salt: bytes
    digest: bytes
    """Of the salt and the password."""
    key: bytes
    """Seals the shared topic."""


class Roster(Struct, frozen=True):
    """Replaces the table's last roster. Entries that end before `oldest` can be deleted."""

    table_id: int
    name: str
    oldest: int
    seq: int
    """The table's `seq` when this was written."""
    lock: Lock | None
    members: tuple[SavedMember, ...]


class Entry(Struct, frozen=True, gc=False, omit_defaults=True):
    """One batch of events, with all the hidden state that goes with it."""

    table_id: int
    first: int
    last: int
    events: Raw
    seed: bytes
    held: Discard | Replace | None = None
    settled: dict[str, Settled] = {}
    shown: dict[str, int] = {}
    """`SavedMember.shown`, for those who have confirmed a look since the last entry."""

    def events_from(self, seq: int) -> list[PublicEvent]:
        """Return the events from that `seq` on. Raises InvalidMessage if they are damaged."""
        return codec.read_events(codec.unpack(bytes(self.events)))[max(0, seq - self.first) :]


class Cleared(Struct, frozen=True):
    """The table is gone, and all that was saved of it can be deleted."""

    table_id: int


class Finisher(Struct, frozen=True):
    id: str
    name: str
    score: int
    won: bool
    is_bot: bool
    left: bool
    """They chose to leave before the end. In a round, `score` is their stand-in's."""


class RoundResult(Struct, frozen=True):
    """A round that counts for the standings. It comes in the same commit as its `ended`."""

    table_id: int
    round_id: str
    """The deal's commitment, which no other round has."""
    players: tuple[Finisher, ...]


class MatchResult(Struct, frozen=True):
    """A match that counts for the standings. `round_id` is that of its last round."""

    table_id: int
    round_id: str
    players: tuple[Finisher, ...]


Change: TypeAlias = Roster | Entry | Cleared | RoundResult | MatchResult
SavedTable: TypeAlias = tuple[Roster, list[Entry]]
