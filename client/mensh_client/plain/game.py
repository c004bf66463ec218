"""`mensh-client --plain`."""

import contextlib

from mensh_client.doorway import Doorway
from mensh_client.plain.console import Console
from mensh_client.plain.entrance import Entrance
from mensh_client.plain.pager import Pager
from mensh_client.plain.pages import statistics_lines
from mensh_client.plain.visit import Visit
from mensh_client.review.replay import load
from mensh_client.review.stats import statistics
from mensh_client.stdio import input_lines
from mensh_client.words.language import explain
from mensh_protocol.problem import Problem


async def run(doorway: Doorway, console: Console | None = None) -> None:
    console, wishes = console or Console(input_lines()), doorway.wishes
    with contextlib.suppress(EOFError):
        if doorway.settings.problem:
            console.say(explain(doorway.settings.problem))
        if wishes.stats:
            console.say(*statistics_lines(statistics(wishes.data_dir, doorway.name)))
        elif wishes.replay:
            await _page_through(Pager(load(wishes.replay)), console)
        else:
            connection = await Entrance(doorway, console).enter()
            await Visit(connection, console, doorway).run()


async def _page_through(pager: Pager, console: Console) -> None:
    console.say(*pager.opening())
    while not pager.is_closed:
        try:
            console.say(*pager.obey(await console.read()))
        except Problem as problem:
            console.say(explain(problem))
