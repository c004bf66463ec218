"""One entrant's results, with their confidence intervals."""

from collections.abc import Collection
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


def share_of_win(winners: Collection[int], seat: int) -> float:
    """Return 1 for the only winner, a fraction for a shared win, and otherwise 0."""
    return (seat in winners) / len(winners)


@dataclass(frozen=True, slots=True)
class EntrantResults:
    """Sums over games, where a game is a round or a whole match. They add up with `+`."""

    games: int = 0
    wins: float = 0.0
    points: int = 0
    squared_points: int = 0

    @staticmethod
    def of_one_game(share: float, points: int) -> "EntrantResults":
        return EntrantResults(1, share, points, points**2)

    def __add__(self, other: "EntrantResults") -> "EntrantResults":
        return EntrantResults(
            self.games + other.games,
            self.wins + other.wins,
            self.points + other.points,
            self.squared_points + other.squared_points,
        )

    @property
    def win_rate(self) -> float:
        return self.wins / self.games

    @property
    def mean_score(self) -> float:
        return self.points / self.games

    @property
    def win_rate_interval(self) -> tuple[float, float]:
        """Wilson's interval, which holds for few games and for rates near 0 or 1 too."""
        rate, pull = self.win_rate, _Z**2 / self.games
        centre = (rate + pull / 2) / (1 + pull)
        margin = sqrt(pull * max(0, rate * (1 - rate)) + pull**2 / 4) / (1 + pull)
        return max(0.0, centre - margin), min(1.0, centre + margin)

    @property
    def mean_score_interval(self) -> tuple[float, float] | None:
        """The interval by the normal approximation, or None after a single game."""
        if self.games < 2:
            return None
        variance = (self.squared_points - self.points**2 / self.games) / (self.games - 1)
        margin = _Z * sqrt(max(0, variance) / self.games)
        return self.mean_score - margin, self.mean_score + margin
