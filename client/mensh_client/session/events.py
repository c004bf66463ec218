"""What a session tells whoever shows the game: the screen, plain text or JSON Lines."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from mensh_protocol.game.events import Fairness as Fairness
from mensh_protocol.game.events import Happened
from mensh_protocol.game.moves import Move, Reason
from mensh_protocol.support.errors import Problem

Contact: TypeAlias = Literal["online", "no_server", "no_broker"]


@dataclass(frozen=True, slots=True)
class Arrived:
    """Start a new `SeatView`. Events up to the next `Current` are the past, from a `players` on."""

    table: str
    server: str


@dataclass(frozen=True, slots=True)
class Current:
    """Ends a run of events: this is the table as it stands."""

    clocks: dict[int, float]
    """For each seat whose clock is running, the seconds that it has left."""


@dataclass(frozen=True, slots=True)
class Answered:
    """Each move gets one, in order, after the events that it caused."""

    move: Move
    refusal: Reason | None = None
    wait: float = 0.0
    """After `slow_down`: the seconds until a move would be accepted."""


@dataclass(frozen=True, slots=True)
class RoundChecked:
    """Follows `ended`."""

    round_log: tuple[Happened, ...]
    """From the `players` right before the deal to `ended`, as this player saw it."""
    fairness: Fairness
    watched_live: bool
    """False if the round was already over when this client arrived."""
    was_dealt_in: bool = True
    unsaved: Problem | None = None
    """Why its replay could not be kept."""


@dataclass(frozen=True, slots=True)
class ContactChanged:
    """The connection mends itself; moves made meanwhile are kept and sent."""

    contact: Contact


SessionEvent: TypeAlias = Arrived | Happened | Current | Answered | RoundChecked | ContactChanged
