"""Getting in: a name, a server and a table, asking only for what is missing."""

import re

from mensh_client.connection import Connection
from mensh_client.doorway import Doorway
from mensh_client.found import Found
from mensh_client.plain.console import Console
from mensh_client.session.reasons import TurnedAway
from mensh_client.tutorial import Tutorial
from mensh_client.words.language import _, explain, ngettext
from mensh_protocol.game.text import clean_name
from mensh_protocol.problem import Problem
from mensh_protocol.wire.messages import TableInfo

BOTS = 2


class Entrance:
    def __init__(self, doorway: Doorway, console: Console) -> None:
        self._doorway = doorway
        self._wishes = doorway.wishes
        self._console = console

    async def enter(self) -> Connection:
        """Raises EOFError if the input ends first."""
        doorway, wishes = self._doorway, self._wishes
        if wishes.tutorial:
            return Tutorial(doorway.name, wishes.pace)
        if wishes.bots:
            return await doorway.against_bots(wishes.bots)
        if doorway.name is None:
            await self._ask_name(_("What is your name?"))
        servers = await self._look()
        while not servers:
            try:
                way = await self._when_nobody_plays()
            except Problem as problem:
                self._console.say(explain(problem))
                continue
            if not isinstance(way, list):
                return way
            servers = way
        return await self._join(await self._choose_server(servers))

    async def _look(self) -> list[Found]:
        self._console.say(_("Looking for a game..."))
        return await self._doorway.find()

    async def _when_nobody_plays(self) -> list[Found] | Connection:
        ways = [
            _("Host a game on this computer"),
            _("Play against two bots"),
            _("Type the address of a game"),
            _("Learn to play in a short round"),
            _("Look for a game again"),
        ]
        match await self._choose(_("No game was found nearby."), ways):
            case 0:
                server = await self._doorway.host()
                self._console.say(
                    _("The server stays on after you go, until ten minutes pass with no players."),
                    _("Others can join with: {command}").format(command=server.invitation),
                )
                return [server]
            case 1:
                return await self._doorway.against_bots(BOTS)
            case 2:
                address = await self._console.ask(_("Type the address, as HOST or HOST:PORT."))
                return await self._doorway.find(address) if address else []
            case 3:
                return Tutorial(self._doorway.name, self._wishes.pace)
        return await self._look()

    async def _choose_server(self, servers: list[Found]) -> Found:
        if len(servers) == 1:
            return servers[0]
        choices = [f"{server.name}, {server.broker}" for server in servers]
        return servers[await self._choose(_("Several games were found."), choices)]

    async def _join(self, server: Found) -> Connection:
        table = password = None
        if self._wishes.table is None and len(server.tables) > 1:
            table = await self._ask_table(server)
        while True:
            try:
                return await self._doorway.join(server, table, password)
            except TurnedAway as refusal:
                if refusal.why == "password":
                    if password or self._wishes.password:
                        self._console.say(_("That is not the password."))
                    question = _("Type the table's password. It shows as you type.")
                    password = await self._console.ask(question)
                elif refusal.why == "name_taken":
                    await self._ask_name(_("That name is taken at this table. Type another."))
                elif refusal.why in ("table_full", "no_table") and server.tables:
                    self._console.say(explain(refusal))
                    table, password = await self._ask_table(server), None
                else:
                    raise

    async def _ask_name(self, question: str) -> None:
        self._doorway.rename(await self._read_name(question))

    async def _ask_table(self, server: Found) -> str:
        choices = [*map(_table_line, server.tables), _("Open a new table")]
        chosen = await self._choose(_("Which table?"), choices)
        if chosen < len(server.tables):
            return server.tables[chosen].name
        return await self._read_name(_("Type a name for the table."))

    async def _read_name(self, question: str) -> str:
        while True:
            try:
                return clean_name(await self._console.ask(question))
            except Problem as problem:
                self._console.say(explain(problem))

    async def _choose(self, heading: str, choices: list[str]) -> int:
        self._console.say(heading, *(f"{n}. {choice}." for n, choice in enumerate(choices, 1)))
        while True:
            question = _("Type a number from 1 to {last}.").format(last=len(choices))
            typed = (await self._console.ask(question)).rstrip(".")
            if re.fullmatch(r"\d{1,4}", typed) and 1 <= int(typed) <= len(choices):
                return int(typed) - 1


def _table_line(table: TableInfo) -> str:
    notes = [
        ngettext("{count} player", "{count} players", table.players).format(count=table.players),
        *([_("a round is on")] if table.playing else []),
        *([_("needs a password")] if table.locked else []),
    ]
    return f"{table.name}: {', '.join(notes)}"
