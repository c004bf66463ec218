"""One entrant's results, and how far they can be trusted."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

from mensh_protocol.game import events as ev

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


def share_of_win(ended: ev.Ended, seat: int) -> float:
    return (seat in ended.winners) / len(ended.winners)


@dataclass(frozen=True, slots=True)
class Standing:
    rounds: int = 0
    wins: float = 0.0
    points: int = 0
    squared_points: int = 0

    @staticmethod
    def of(ended: ev.Ended, seat: int) -> "Standing":
        return Standing(1, share_of_win(ended, seat), ended.scores[seat], ended.scores[seat] ** 2)

    def __add__(self, other: "Standing") -> "Standing":
        return Standing(
            self.rounds + other.rounds,
            self.wins + other.wins,
            self.points + other.points,
            self.squared_points + other.squared_points,
        )

    @property
    def win_rate(self) -> float:
        return self.wins / self.rounds

    @property
    def mean_score(self) -> float:
        return self.points / self.rounds

    @property
    def win_rate_interval(self) -> tuple[float, float]:
        """Wilson's, which holds for few rounds and for rates near 0 or 1 too."""
        rate, pull = self.win_rate, _Z**2 / self.rounds
        centre = (rate + pull / 2) / (1 + pull)
        margin = sqrt(pull * max(0, rate * (1 - rate)) + pull**2 / 4) / (1 + pull)
        return max(0.0, centre - margin), min(1.0, centre + margin)

    @property
    def mean_score_interval(self) -> tuple[float, float] | None:
        """By the normal approximation. One round gives none."""
        if self.rounds < 2:
            return None
        variance = (self.squared_points - self.points**2 / self.rounds) / (self.rounds - 1)
        margin = _Z * sqrt(max(0, variance) / self.rounds)
        return self.mean_score - margin, self.mean_score + margin
