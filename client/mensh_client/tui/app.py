"""The application: from the entrance to a table, and on to the next, until the player leaves."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from mensh_client.tui.screens.entrance import EntranceScreen
from mensh_client.tui.shell import Shell
from mensh_protocol.support.errors import Problem

if TYPE_CHECKING:
    from mensh_client.connect.connector import Connector
    from mensh_client.session.connection import Connection
    from mensh_client.storage.replays import Replay
    from mensh_client.tui.screens.errands import Parting
    from mensh_client.tui.screens.reception import Admission

BOTS_AFTER_TUTORIAL = 2


class MenshApp(Shell):
    """Screens are imported as they are needed: the first one must not wait for the others."""

    TITLE = "Менше п'яти"

    def __init__(
        self,
        connector: "Connector",
        replay: "Replay | None" = None,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        super().__init__(connector.client_options, connector.settings, now)
        self.left_a_server_running = False
        self._connector = connector
        self._replay = replay
        self._entrance = EntranceScreen()
        self._connection: Connection | None = None

    def get_default_screen(self) -> EntranceScreen:
        return self._entrance

    def on_ready(self) -> None:
        self.call_after_refresh(self.run_worker, self._live)

    async def on_unmount(self) -> None:
        """A closed window keeps its seat."""
        if self._connection:
            await self._connection.close()

    async def _live(self) -> None:
        try:
            if self._replay:
                from mensh_client.tui.screens.review import ReviewScreen

                await self.push_screen_wait(ReviewScreen(self._replay))
            elif self.client_options.stats:
                from mensh_client.tui.screens.stats import statistics_screen

                await self.push_screen_wait(statistics_screen(self, self._connector.name))
            else:
                await self._play()
        except Problem as problem:
            self.exit(problem)
        else:
            self.exit()

    async def _play(self) -> None:
        from mensh_client.tui.screens.reception import Reception

        reception = Reception(self, self._entrance, self._connector)
        way_in: Awaitable[Admission | None] = reception.arrive()
        while True:
            try:
                admission = await way_in
                self.left_a_server_running = reception.hosted is not None
                parting = await self._sit(admission) if admission else "leave"
            except Problem as problem:
                if not self.is_visitor:
                    raise
                # A browser has no terminal on which to leave the last word.
                way_in = reception.offer_ways(problem)
                continue
            if parting == "leave":
                return
            if parting == "another_table":
                way_in = reception.another_table()
            else:
                way_in = reception.against_bots(BOTS_AFTER_TUTORIAL, "novice")

    async def _sit(self, admission: "Admission") -> "Parting":
        self._connection = connection = admission.connection
        from mensh_client.tui.screens.table import TableScreen

        screen = TableScreen(connection, admission.venue)
        self._entrance.say()
        await self.push_screen(screen)
        try:
            parting = await screen.parting
        except Problem:
            await self._stand_up(connection.close)
            raise
        await self._stand_up(connection.leave)
        return parting

    async def _stand_up(self, hang_up: Callable[[], Awaitable[None]]) -> None:
        while self.screen is not self._entrance:
            await self.pop_screen()
        await hang_up()


def run(connector: "Connector", *, is_visitor: bool = False) -> None:
    replay = None
    if connector.client_options.replay:
        from mensh_client.storage.replays import load

        replay = load(connector.client_options.replay)
    app = MenshApp(connector, replay)
    app.is_visitor = is_visitor
    # The MQTT library needs a selector loop, which is not the default on Windows.
    problem = app.run(loop=asyncio.SelectorEventLoop() if sys.platform == "win32" else None)
    if app.left_a_server_running:
        from mensh_client.tui.play.venue import hosting_line

        print(hosting_line())
    if problem:
        raise problem
    if app.return_code:
        raise SystemExit(app.return_code)
