"""All that outlasts a round: who sits where, the options and the tally."""

from typing import Annotated, Literal, Self, TypeAlias, get_args

from msgspec import Meta, Struct
from msgspec.structs import replace

from mensh_protocol.game.cards import MAX_SEATS
from mensh_protocol.game.options import Options
from mensh_protocol.game.text import require_safe

Level: TypeAlias = Literal["novice", "regular", "expert"]
LEVELS: tuple[Level, ...] = get_args(Level)

Presence: TypeAlias = Literal["here", "idle", "away", "left", "removed"]
"""A stand-in plays for all but `here`. `idle` timed out twice running; `away` is unreachable."""


class Seat(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    bot: Level | None = None
    presence: Presence = "here"
    wins: int = 0
    total: int = 0
    """Points so far in the match."""

    def __post_init__(self) -> None:
        require_safe(self.id, self.name)

    @property
    def plays_in_person(self) -> bool:
        return self.bot is None and self.presence == "here"

    @property
    def has_gone(self) -> bool:
        return self.presence in ("left", "removed")


class Room(Struct, frozen=True, omit_defaults=True):
    seats: Annotated[tuple[Seat, ...], Meta(max_length=MAX_SEATS)] = ()
    host: int | None = None
    options: Options = Options()
    locked: bool = False
    paused: bool = False
    rounds_played: int = 0
    match_played: int = 0
    last_first: int | None = None
    """The seat that began the last round."""
    commitment: str | None = None
    """The hash of the next round's seed, from `committed` until the deal."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(seat.name for seat in self.seats)

    @property
    def match_winners(self) -> tuple[int, ...]:
        """The seats with the lowest total once a match is over, else none."""
        if not 0 < self.options.match <= self.match_played:
            return ()
        return lowest([seat.total for seat in self.seats])

    def seat_of(self, player: str) -> int | None:
        return next((n for n, seat in enumerate(self.seats) if seat.id == player), None)

    def with_presence(self, seat: int, presence: Presence) -> Self:
        seats = list(self.seats)
        seats[seat] = replace(seats[seat], presence=presence)
        return replace(self, seats=tuple(seats))

    def with_seat(self, seat: Seat) -> Self:
        # Coming late must not win a match, so a newcomer starts level with the last.
        total = max((other.total for other in self.seats), default=0)
        return replace(self, seats=(*self.seats, replace(seat, total=total)))

    def without_seat(self, gone: int) -> Self:
        host, first = self.host, self.last_first
        return replace(
            self,
            seats=self.seats[:gone] + self.seats[gone + 1 :],
            host=None if host is None or host == gone else host - (host > gone),
            last_first=None if first is None else first - (first >= gone),
        )

    def with_new_match(self) -> Self:
        seats = tuple(replace(seat, total=0) for seat in self.seats)
        return replace(self, seats=seats, match_played=0)

    def with_result(self, scores: tuple[int, ...], winners: tuple[int, ...]) -> Self:
        seats = tuple(
            replace(
                seat,
                wins=seat.wins + (n in winners),
                total=seat.total + (scores[n] if n < len(scores) else max(scores)),
            )
            for n, seat in enumerate(self.seats)
        )
        return replace(
            self,
            seats=seats,
            paused=False,
            rounds_played=self.rounds_played + 1,
            match_played=self.match_played + 1,
        )


def lowest(scores: list[int]) -> tuple[int, ...]:
    least = min(scores, default=0)
    return tuple(seat for seat, score in enumerate(scores) if score == least)
