"""Everything a player can ask for. docs/json-lines.md describes each."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from mensh_protocol.game.cards import Card, Index
from mensh_protocol.game.options import Options
from mensh_protocol.game.room import Level
from mensh_protocol.game.text import MAX_CHAT, MAX_PASSWORD

Seq: TypeAlias = Annotated[int, Meta(ge=0, lt=2**53)]
Password: TypeAlias = Annotated[str, Meta(max_length=MAX_PASSWORD)]
Hex32: TypeAlias = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]

Reason: TypeAlias = Literal["too_late", "not_allowed", "bad_message", "slow_down"]


def snake_case(name: str) -> str:
    return "".join(f"_{c.lower()}" if c.isupper() else c for c in name).lstrip("_")


class _Move(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="do", tag=snake_case):
    seen: Seq | None = None
    """The `seq` of the last event that the player had seen."""


class Ready(_Move, frozen=True): ...


class Draw(_Move, frozen=True): ...


class Knock(_Move, frozen=True): ...


class Discard(_Move, frozen=True): ...


class Replace(_Move, frozen=True):
    slot: Index


class AddTo(_Move, frozen=True):
    seat: Index


class Look(_Move, frozen=True):
    card: Card


class Swap(_Move, frozen=True):
    cards: tuple[Card, Card]


class Keep(_Move, frozen=True): ...


class Skip(_Move, frozen=True):
    """Decline a power, where the table's options allow it."""


class Snap(_Move, frozen=True):
    card: Card


class Give(_Move, frozen=True):
    slot: Index


class Pass(_Move, frozen=True): ...


class Start(_Move, frozen=True): ...


class AddBot(_Move, frozen=True):
    level: Level


class Remove(_Move, frozen=True):
    seat: Index


class SetOptions(_Move, frozen=True):
    options: Options


class SetPassword(_Move, frozen=True):
    password: Password


class Pause(_Move, frozen=True): ...


class Resume(_Move, frozen=True): ...


class Say(_Move, frozen=True):
    text: Annotated[str, Meta(max_length=MAX_CHAT)]


class Back(_Move, frozen=True):
    """Take my seat back from its stand-in, as any other move would."""


class Salt(_Move, frozen=True):
    """This player's randomness for the deal that was just committed to."""

    commitment: Hex32
    salt: Hex32


class Leave(_Move, frozen=True): ...


TurnMove: TypeAlias = Draw | Knock | Discard | Replace | AddTo | Look | Swap | Keep | Skip
RoundMove: TypeAlias = TurnMove | Ready | Snap | Give
HostMove: TypeAlias = Start | AddBot | Remove | SetOptions | SetPassword | Pause | Resume
Move: TypeAlias = RoundMove | HostMove | Pass | Say | Back | Salt | Leave
