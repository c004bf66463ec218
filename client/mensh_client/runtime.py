"""Runs a presenter on a real clock and event loop. Every front end drives one of these."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from mensh_client.i18n.translator import Language
from mensh_client.presenter.front_end import FrontEnd
from mensh_client.presenter.intents import Intent
from mensh_client.presenter.view import View

if TYPE_CHECKING:
    from mensh_client.connect.connector import Connector
    from mensh_client.session.connection import Connection


class Runtime:
    def __init__(
        self,
        connector: "Connector",
        front_end: FrontEnd,
        language: Language,
        on_change: Callable[[], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`on_change` is called whenever `view` may differ, perhaps many times in a row."""
        self.clock = clock
        self.connection: Connection | None = None
        """The connection to the table, while there is one."""

    def view(self) -> View:
        """Returns what to show now. It can be called before `run`."""
        raise NotImplementedError

    def send(self, intent: Intent) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        """Does what is due on the clock. Only a test that moves the clock needs to call it."""
        raise NotImplementedError

    async def run(self) -> str | None:
        """Runs until the player quits, and returns a last line to print, if there is one.

        Raises Problem if what the command line asked for cannot be done. Cancelling it
        disconnects and keeps the seat.
        """
        raise NotImplementedError
