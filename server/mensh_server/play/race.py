"""Fair snaps: the least reaction time wins, not the shortest cable."""

from collections.abc import Mapping
from typing import NamedTuple

from mensh_protocol.game.moves import Snap

JITTER = 0.030
MAX_ALLOWANCE = 0.300


def allowance(round_trip: float) -> float:
    """How much older than its arrival a player's grab may claim to be."""
    return min(round_trip + JITTER, MAX_ALLOWANCE)


class Grab(NamedTuple):
    reaction: float
    seat: int
    move: Snap


class Race:
    """The grabs at one discard that still wait for a verdict."""

    def __init__(self, shown_at: float) -> None:
        self.shown_at = shown_at
        self.waiting: list[Grab] = []
        self.winners: list[Grab] = []
        self.outpaced: set[int] = set()

    def grab(self, seat: int, move: Snap, now: float, claim: float | None, slack: float) -> Grab:
        """A grab with the reaction that its player claims, as far as that can be true."""
        elapsed = now - self.shown_at
        reaction = elapsed if claim is None else min(max(claim, elapsed - slack, 0), elapsed)
        return Grab(reaction, seat, move)

    def enter(self, grab: Grab) -> None:
        self.waiting.append(grab)
        self.waiting.sort(key=lambda entry: entry.reaction)

    def verdict_at(self, rivals: Mapping[int, float]) -> float:
        """When no quicker grab can still be on its way, given each rival's allowance."""
        entered = {grab.seat for grab in self.waiting}
        longest = max((slack for seat, slack in rivals.items() if seat not in entered), default=0)
        return self.shown_at + self.waiting[0].reaction + longest
