"""All that a picture of the table is drawn from, for a live round or a replayed one."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from mensh_client.tui.play.lines import Line
from mensh_protocol.game.cards import Card, Face
from mensh_protocol.game.table import PublicTable

Place: TypeAlias = Card | Literal["deck", "pile", "drawn"]


class Mark(NamedTuple):
    """What was just done to a card, and by which seat."""

    sign: str
    by: int


class Moving(NamedTuple):
    source: Place
    target: Place
    face: Face | None
    progress: float


@dataclass(slots=True)
class Scene:
    table: PublicTable
    me: int | None
    faces: dict[Card, Face] = field(default_factory=dict)
    aids: dict[Card, Face] = field(default_factory=dict)
    drawn: Face | None = None

    lit: frozenset[Place] = frozenset()
    lit_seats: frozenset[int] = frozenset()
    snapping: bool = False
    chosen: frozenset[Card] = frozenset()

    marks: dict[Card, Mark] = field(default_factory=dict)
    captions: dict[int, str] = field(default_factory=dict)
    moving: list[Moving] = field(default_factory=list)
    turning: dict[Card, float] = field(default_factory=dict)
    """Cards in the middle of being turned over, each with the share of its width that shows."""
    confetti: float | None = None
    is_revealing: bool = False
    shows_sums: bool = False

    remarks: list[Line] = field(default_factory=list)
    """Shown beside the piles; once the round is decided, in their place."""
    lesson: list[Line] = field(default_factory=list)
    log: list[Line] = field(default_factory=list)
    """Newest first."""

    @property
    def is_decided(self) -> bool:
        round = self.table.round
        return round is not None and round.result is not None and not self.is_revealing
