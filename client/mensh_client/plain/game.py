"""`mensh-client --plain`."""

import contextlib

from mensh_client.connect.connector import Connector
from mensh_client.i18n.language import explain
from mensh_client.plain.console import Console
from mensh_client.plain.entrance import Entrance
from mensh_client.plain.pager import Pager
from mensh_client.plain.pages import statistics_lines
from mensh_client.plain.visit import Visit
from mensh_client.stdio import input_lines
from mensh_client.storage.replays import load
from mensh_client.storage.results import statistics
from mensh_protocol.support.errors import Problem


async def run(connector: Connector, console: Console | None = None) -> None:
    console, client_options = console or Console(input_lines()), connector.client_options
    with contextlib.suppress(EOFError):
        if connector.settings.problem:
            console.say(explain(connector.settings.problem))
        if client_options.stats:
            console.say(*statistics_lines(statistics(client_options.data_dir, connector.name)))
        elif client_options.replay:
            await _page_through(Pager(load(client_options.replay)), console)
        else:
            connection = await Entrance(connector, console).enter()
            await Visit(connection, console, connector).run()


async def _page_through(pager: Pager, console: Console) -> None:
    console.say(*pager.opening())
    while not pager.is_closed:
        try:
            console.say(*pager.obey(await console.read()))
        except Problem as problem:
            console.say(explain(problem))
