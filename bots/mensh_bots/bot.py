"""What a table expects of a bot."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple, Protocol, TypeAlias

from mensh_protocol.game.events import Happened
from mensh_protocol.game.moves import RoundMove
from mensh_protocol.game.room import Level


class PlannedMove(NamedTuple):
    move: RoundMove
    delay: float
    """Seconds of thought, or of reaction, from when the move was first planned."""


class Bot(Protocol):
    """Lives for one round.

    It observes that round from the `players` before the deal on, and may be made in
    mid-round, as a stand-in or after a restart: then its seat's earlier moves were not its own.
    """

    def observe(self, happened: Happened) -> None: ...

    def plan(self) -> PlannedMove | None:
        """The next legal move, asked for after every change. None only if none is owed."""


BotFactory: TypeAlias = Callable[[Level, int, Random], Bot]
"""Makes the bot for a level and a seat, with randomness of its own."""
