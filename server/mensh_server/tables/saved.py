"""What must outlive the process, in the shapes that the journal stores."""

from typing import TypeAlias

from msgspec import Raw, Struct

from mensh_protocol.game.events import PublicEvent
from mensh_protocol.game.moves import Discard, Reason, Replace
from mensh_protocol.wire.codec import unpack_events


class Settled(Struct, frozen=True, array_like=True, gc=False):
    """What became of a player's command."""

    number: int = 0
    refusal: Reason | None = None


class SavedMember(Struct, frozen=True):
    key: bytes
    name: str
    watching: bool
    run: int
    settled: Settled
    shown: int
    hidden_until: int


class Lock(Struct, frozen=True):
    salt: bytes
    digest: bytes
    """Of the salt and the password."""
    key: bytes
    """Seals the shared topic."""


class Roster(Struct, frozen=True):
    """Replaces the table's last roster. Entries that end before `oldest` can go."""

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

    def events_from(self, seq: int) -> list[PublicEvent]:
        return unpack_events(self.events)[max(0, seq - self.first) :]


class Cleared(Struct, frozen=True):
    table_id: int


Change: TypeAlias = Roster | Entry | Cleared
SavedTable: TypeAlias = tuple[Roster, list[Entry]]
