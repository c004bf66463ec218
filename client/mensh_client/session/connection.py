"""A place at a table, as the screen and the text modes use it."""

from collections.abc import AsyncIterator
from typing import Protocol

from mensh_client.session.events import SessionEvent
from mensh_protocol.game.moves import Move


class Connection(Protocol):
    @property
    def player(self) -> str:
        """This player's id. `room.seat_of(player)` is their seat, or None for a spectator."""

    def events(self) -> AsyncIterator[SessionEvent]:
        """For one reader. Ends after `leave`; raises Problem if the place is lost for good.

        A snap's reaction time counts from when the reader has dealt with the `discarded`.
        """

    def play(self, move: Move) -> None:
        """Returns at once. The move is sent until it is answered, and counts once."""

    async def leave(self) -> None:
        """Give up the seat, and hang up."""

    async def close(self) -> None:
        """Hang up and keep the seat for a return. Harmless after `leave`."""
