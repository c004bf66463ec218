"""A table as the expert imagines it: hands of guesses, and the ways in which they change."""

from dataclasses import dataclass
from operator import attrgetter
from typing import TypeAlias

from mensh_protocol.game.cards import Face

Odds: TypeAlias = dict[Face, float]


@dataclass(slots=True, eq=False)
class Guess:
    """One card, as well as it is known. Never changed once made, and equal only to itself."""

    odds: Odds
    points: float
    variance: float
    match_chance: float
    """That the next card drawn has the same face."""
    swap_chance: float
    """That discarding it brings a swap."""
    seen_by: frozenset[int]
    face: Face | None = None

    def glimpsed_by(self, seat: int) -> "Guess":
        """A stand-in for all that a look could show: certain, though maybe of no one face."""
        if seat in self.seen_by:
            return self
        chances, seen_by = (self.match_chance, self.swap_chance), self.seen_by | {seat}
        return Guess(self.odds, self.points, 0.0, *chances, seen_by, self.face)


Hand: TypeAlias = tuple[Guess, ...]
Position: TypeAlias = tuple[Hand, ...]
"""By seat."""

by_points = attrgetter("points")


def worst(hand: Hand) -> Guess:
    return max(hand, key=by_points)


def best(hand: Hand) -> Guess:
    return min(hand, key=by_points)


def changed(
    position: Position, seat: int, out: Guess | None = None, into: Guess | None = None
) -> Position:
    """With one card out of a hand, one into it, or one in the place of another."""
    hand = position[seat]
    at = len(hand) if out is None else hand.index(out)
    hand = hand[:at] + (() if into is None else (into,)) + hand[at + 1 :]
    return (*position[:seat], hand, *position[seat + 1 :])


def swapped(position: Position, seat: int, card: Guess, other_seat: int, other: Guess) -> Position:
    if seat == other_seat:
        return position
    return changed(changed(position, seat, card, other), other_seat, other, card)


def snapped(position: Position, snapper: int, owner: int, card: Guess) -> Position:
    """After a right snap, and the give of the snapper's worst card if one is owed."""
    if snapper == owner or not position[snapper]:
        return changed(position, owner, card)
    gift = worst(position[snapper])
    return changed(changed(position, snapper, gift), owner, card, gift)
