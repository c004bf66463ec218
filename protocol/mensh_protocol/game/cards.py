"""Card faces, places on the table, and the published deck."""

from typing import Annotated, Literal, TypeAlias, get_args

from msgspec import Meta, Struct

Face: TypeAlias = Literal[
    "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "circle", "triangle", "square"
]
FACES: tuple[Face, ...] = get_args(Face)

Index: TypeAlias = Annotated[int, Meta(ge=0, le=999)]
Card: TypeAlias = tuple[Index, Index]
"""A place on the table: `(seat, slot)`."""

MIN_SEATS = 2
MAX_SEATS = 6
HAND_SIZE = 4
NEAR_SLOTS = (0, 1)
KNOCK_LIMIT = 5

MIN_DECK = MAX_SEATS * HAND_SIZE + 2
MAX_DECK = 200
MAX_POINTS = 99


class DeckEntry(Struct, frozen=True):
    """How many cards of one face a deck holds, and what each is worth."""

    count: Annotated[int, Meta(ge=0, le=MAX_DECK)]
    points: Annotated[int, Meta(ge=-MAX_POINTS, le=MAX_POINTS)]


Deck: TypeAlias = dict[Face, DeckEntry]

STANDARD_DECK: Deck = {
    "0": DeckEntry(3, 0),
    **{face: DeckEntry(5, int(face)) for face in FACES[1:10]},
    "circle": DeckEntry(4, 10),
    "triangle": DeckEntry(4, 10),
    "square": DeckEntry(4, 15),
}


def deck_size(deck: Deck) -> int:
    return sum(kind.count for kind in deck.values())


def unshuffled(deck: Deck) -> list[Face]:
    """Every card of the deck in the order of `FACES`, from which each shuffle starts."""
    return [face for face in FACES if face in deck for _ in range(deck[face].count)]
