"""Getting in: a name, a server and a table, asking only for what is missing."""

import re

from mensh_client.connect.connector import Connector
from mensh_client.connect.server_info import ServerInfo
from mensh_client.i18n.language import _, explain, ngettext
from mensh_client.plain.console import Console
from mensh_client.session.connection import Connection
from mensh_client.session.errors import JoinRefused
from mensh_client.tutorial import Tutorial
from mensh_protocol.game.text import clean_name
from mensh_protocol.support.errors import Problem
from mensh_protocol.wire.messages import TableInfo

BOTS = 2


class Entrance:
    def __init__(self, connector: Connector, console: Console) -> None:
        self._connector = connector
        self._client_options = connector.client_options
        self._console = console

    async def enter(self) -> Connection:
        """Raises EOFError if the input ends first."""
        connector, client_options = self._connector, self._client_options
        if client_options.tutorial:
            return Tutorial(connector.name, client_options.pace)
        if client_options.bots:
            return await connector.against_bots(client_options.bots)
        if connector.name is None:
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

    async def _look(self) -> list[ServerInfo]:
        self._console.say(_("Looking for a game..."))
        return await self._connector.find()

    async def _when_nobody_plays(self) -> list[ServerInfo] | Connection:
        ways = [
            _("Host a game on this computer"),
            _("Play against two bots"),
            _("Type the address of a game"),
            _("Learn to play in a short round"),
            _("Look for a game again"),
        ]
        match await self._choose(_("No game was found nearby."), ways):
            case 0:
                server = await self._connector.host()
                self._console.say(
                    _("The server stays on after you go, until ten minutes pass with no players."),
                    _("Others can join with: {command}").format(command=server.invitation),
                )
                return [server]
            case 1:
                return await self._connector.against_bots(BOTS)
            case 2:
                address = await self._console.ask(_("Type the address, as HOST or HOST:PORT."))
                return await self._connector.find(address) if address else []
            case 3:
                return Tutorial(self._connector.name, self._client_options.pace)
        return await self._look()

    async def _choose_server(self, servers: list[ServerInfo]) -> ServerInfo:
        if len(servers) == 1:
            return servers[0]
        choices = [f"{server.name}, {server.broker}" for server in servers]
        return servers[await self._choose(_("Several games were found."), choices)]

    async def _join(self, server: ServerInfo) -> Connection:
        table = password = None
        if self._client_options.table is None and len(server.tables) > 1:
            table = await self._ask_table(server)
        while True:
            try:
                return await self._connector.join(server, table, password)
            except JoinRefused as refusal:
                if refusal.why == "password":
                    if password or self._client_options.password:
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
        self._connector.rename(await self._read_name(question))

    async def _ask_table(self, server: ServerInfo) -> str:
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
