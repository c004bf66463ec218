"""How rounds and matches change a person's rating and counts. Does no I/O."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from mensh_protocol.wire.standings import StandingsRow
from mensh_server.tables.saved import Finisher

if TYPE_CHECKING:
    from openskill.models import PlackettLuce

SCALE = 40
"""Makes openskill's starting skill of 25 a rating of 1000."""
PROVISIONAL_ROUNDS = 30


class Tally(NamedTuple):
    """One person's record over one period."""

    mu: float = 25.0
    """Their estimated skill, in openskill's units."""
    sigma: float = 25 / 3
    """The standard deviation of that estimate."""
    rounds: int = 0
    round_wins: int = 0
    matches: int = 0
    match_wins: int = 0

    @property
    def rating(self) -> float:
        return round(self.mu * SCALE, 1)

    @property
    def is_provisional(self) -> bool:
        return self.rounds < PROVISIONAL_ROUNDS

    def row(self, rank: int, name: str, is_me: bool) -> StandingsRow:
        uncertainty = round(self.sigma * SCALE, 1)
        counts = self.rounds, self.round_wins, self.matches, self.match_wins
        return StandingsRow(
            rank, name, self.rating, uncertainty, self.is_provisional, *counts, is_me
        )


@cache
def rating_model() -> "PlackettLuce":
    """Returns openskill's model. The first call imports it, which would slow a launch."""
    from openskill.models import PlackettLuce

    return PlackettLuce()


def place_of(seat: Finisher) -> tuple[bool, bool, int]:
    """Returns a key that sorts the best first. Whoever left comes after everyone who stayed."""
    return seat.left, not seat.won, seat.score


def after_round(tallies: Sequence[Tally], seats: Sequence[Finisher]) -> list[Tally]:
    """Returns the tallies of two or more people after a round in which they had these seats."""
    model, places = rating_model(), [*map(place_of, seats)]
    teams = [[model.rating(tally.mu, tally.sigma)] for tally in tallies]
    rated = model.rate(teams, ranks=[float(sum(p < place for p in places)) for place in places])
    return [
        old._replace(
            mu=new.mu,
            sigma=new.sigma,
            rounds=old.rounds + 1,
            round_wins=old.round_wins + _won(seat),
        )
        for old, (new,), seat in zip(tallies, rated, seats, strict=True)
    ]


def after_match(tallies: Sequence[Tally], seats: Sequence[Finisher]) -> list[Tally]:
    """A match is only counted. Its rounds have already moved the ratings."""
    return [
        old._replace(matches=old.matches + 1, match_wins=old.match_wins + _won(seat))
        for old, seat in zip(tallies, seats, strict=True)
    ]


def merged(one: Tally, other: Tally) -> Tally:
    """Returns two records as one. Ratings are weighted by rounds, so a new one hides no loss."""
    rounds = one.rounds + other.rounds
    return Tally(
        (one.mu * one.rounds + other.mu * other.rounds) / rounds if rounds else one.mu,
        min(one.sigma, other.sigma),
        rounds,
        one.round_wins + other.round_wins,
        one.matches + other.matches,
        one.match_wins + other.match_wins,
    )


def _won(seat: Finisher) -> bool:
    return seat.won and not seat.left
