"""The plain mode at a pictured table, with a typist who follows a script."""

import asyncio
from contextlib import redirect_stdout
from io import StringIO
from types import SimpleNamespace

from mensh_client.options import ClientOptions
from mensh_client.plain.console import Console
from mensh_client.plain.visit import Visit
from mensh_client.session.events import Answered, Arrived, Current
from mensh_client.storage.settings import SettingsFile
from mensh_protocol.game import moves as mv


class PicturedConnection:
    """Plays the moves of a round on a `Game`, and only notes the others."""

    def __init__(self, game, seat):
        self.game, self.player, self.sent, self.has_left = game, f"id-{seat}", [], False
        self._seat, self._told, self._news = seat, 0, asyncio.Queue()
        self.tell(Arrived("kitchen", "home"))
        self.catch_up()

    def tell(self, news):
        self._news.put_nowait(news)

    def catch_up(self, *answers):
        round_log = self.game.round_log(self._seat)
        for news in [*round_log[self._told :], *answers, Current({})]:
            self.tell(news)
        self._told = len(round_log)

    async def all_heard(self):
        await self._news.join()

    async def events(self):
        while True:
            yield await self._news.get()
            self._news.task_done()

    def play(self, move):
        self.sent.append(move)
        if isinstance(move, mv.RoundMove):
            self.game.play(self._seat, move)
        self.catch_up(Answered(move))

    async def leave(self):
        self.has_left = True

    async def close(self):
        pass


def doorway_in(folder, **client_options):
    client_options = ClientOptions(data_dir=folder, **{"pace": 0} | client_options)
    return SimpleNamespace(
        client_options=client_options, settings=SettingsFile(folder), name=client_options.name
    )


async def typing(*lines):
    for line in lines:
        yield line.encode()


async def transcript(connection, *script, folder, **client_options):
    """What is printed after the arrival. In a script, a function is what the others do."""
    output = StringIO()

    async def typist():
        connection.arrival = output.getvalue().splitlines()
        for step in script:
            if callable(step):
                step()
                connection.catch_up()
                await connection.all_heard()
            else:
                yield step.encode()

    with redirect_stdout(output):
        async with asyncio.timeout(60):
            await Visit(connection, Console(typist()), doorway_in(folder, **client_options)).run()
    return output.getvalue().splitlines()[len(connection.arrival) :]
