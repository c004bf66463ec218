"""What travels between a player and a server. docs/protocol.md tells the story."""

from typing import Annotated, Literal, Self, TypeAlias

from msgspec import Meta, Raw, Struct

from mensh_protocol.game import events as ev
from mensh_protocol.game.cards import FACES, Card
from mensh_protocol.game.moves import Password, Reason, Seq, snake_case
from mensh_protocol.game.text import MAX_NAME, require_safe

PULSE = 1.0
"""A table with nothing to tell says so at least every two of these, in seconds."""
HEARTBEAT = 3.0
"""A player answers the first message from the table that comes this long after their last."""

Key: TypeAlias = Annotated[bytes, Meta(min_length=32, max_length=32)]
Name: TypeAlias = Annotated[str, Meta(max_length=MAX_NAME)]
Seconds: TypeAlias = Annotated[float, Meta(ge=0, le=1e9)]
"""The bounds keep out NaN and infinity."""

Dismissal: TypeAlias = Literal[
    "unknown", "left", "removed", "replaced", "bad_name", "name_taken", "password",
    "table_full", "gallery_full", "server_full", "no_table", "busy",
]  # fmt: skip
"""`unknown` means that the ticket is no good: ask for a new one."""


class Ticket(Struct, frozen=True, array_like=True, gc=False):
    """Names one stay at a table. The server hands them out, and none outlives its process."""

    boot: Seq
    number: Seq


class _Tagged(Struct, frozen=True, gc=False, omit_defaults=True, tag_field="is", tag=snake_case):
    pass


class Hello(_Tagged, frozen=True):
    nonce: Seq


class _Ticketed(_Tagged, frozen=True):
    ticket: Ticket
    serial: Seq
    """Rises with every letter, so one that is recorded and sent again is dropped unread."""


class Join(_Ticketed, frozen=True):
    run: Seq
    """The number of this client's first ticket. Of two clients with one key the higher wins."""
    name: Name
    table: Name
    watch: bool = False
    password: Password = ""
    table_id: Seq | None = None
    seen: Seq = 0
    """With `table_id`: how far this client has followed that table."""


class Command(_Ticketed, frozen=True):
    number: Seq
    """The same each time that one move is sent again."""
    move: Raw
    reaction: Seconds | None = None


class Heartbeat(_Ticketed, frozen=True):
    seen: Seq
    echo: Seq | None = None
    """The `at` of the batch that this answers at once, for the server to time."""
    behind: bool = False
    """Asks for all that came after `seen`."""


ClientMessage: TypeAlias = Hello | Join | Command | Heartbeat


class Batch(Struct, frozen=True, gc=False, omit_defaults=True):
    """The events of one move. With none, it is a pulse that shows how far the table is."""

    boot: Seq
    table_id: Seq
    at: Seq
    """Microseconds since the boot; no two batches of a table have the same."""
    first: Seq
    events: Raw
    clocks: dict[int, Seconds] = {}
    accepted: dict[str, Seq] = {}
    """The number of each player's command that this batch settles."""
    told_privately: tuple[str, ...] = ()
    """These players get the batch on their own topic, with what only they may see."""


class PrivateCard(Struct, frozen=True, array_like=True, gc=False):
    """A secret whose face is a small number, so that every face takes up one byte."""

    seq: Seq
    card: Card | None
    face: Annotated[int, Meta(ge=0, lt=len(FACES))]

    @classmethod
    def of(cls, seq: int, secret: ev.Secret) -> Self:
        card = secret.card if isinstance(secret, ev.Shown) else None
        return cls(seq, card, FACES.index(secret.face))

    @property
    def secret(self) -> ev.Secret:
        face = FACES[self.face]
        return ev.Holding(face) if self.card is None else ev.Shown(self.card, face)


class Offer(_Tagged, frozen=True):
    ticket: Ticket
    nonce: Seq


class Update(_Tagged, frozen=True):
    ticket: Ticket
    batch: Batch
    head: Seq
    """The table's latest `seq`. A long catch-up comes in pages."""
    glimpses: tuple[PrivateCard, ...] = ()
    key: Key | None = None
    """Opens the shared topic of a table with a password."""
    afresh: bool = False
    """The batch does not follow on from what the player had; a new fold starts with it."""


class Welcome(_Tagged, frozen=True):
    ticket: Ticket
    table: Name
    commands: Seq
    """The number of the last command that was taken from this player."""
    update: Update

    def __post_init__(self) -> None:
        require_safe(self.table)


class Answer(_Tagged, frozen=True):
    ticket: Ticket
    number: Seq
    seq: Seq
    """The table's `seq` when the command was settled."""
    refusal: Reason | None = None
    wait: Seconds = 0.0


class Dismissed(_Tagged, frozen=True):
    ticket: Ticket
    why: Dismissal


ServerMessage: TypeAlias = Offer | Welcome | Update | Answer | Dismissed


class TableInfo(Struct, frozen=True, gc=False):
    name: Name
    players: int
    playing: bool
    locked: bool

    def __post_init__(self) -> None:
        require_safe(self.name)


class Advert(Struct, frozen=True):
    key: Key
    name: Name
    tables: tuple[TableInfo, ...]
    address: Annotated[str, Meta(max_length=300)] = ""
    """The broker, as guests on other computers would write it."""

    def __post_init__(self) -> None:
        require_safe(self.name, self.address)
