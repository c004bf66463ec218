"""Getting in: as few questions as will lead to a table."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias, TypeVar

from mensh_client.connect.connector import Connector
from mensh_client.connect.server_info import ServerInfo
from mensh_client.i18n.language import _, explain, ngettext
from mensh_client.i18n.terms import level_name
from mensh_client.session.connection import Connection
from mensh_client.session.errors import JoinRefused
from mensh_client.tui.play.venue import Venue
from mensh_client.tui.screens.dialogs import Ask, Dialog, Menu, numbered
from mensh_client.tui.screens.entrance import EntranceScreen
from mensh_client.tui.screens.menu import other_language
from mensh_client.tui.shell import Shell
from mensh_protocol.game.cards import MAX_SEATS
from mensh_protocol.game.room import LEVELS, Level
from mensh_protocol.game.text import checked_password, clean_name
from mensh_protocol.support.errors import Problem
from mensh_protocol.wire.messages import TableInfo

Answer = TypeVar("Answer")


class Admission(NamedTuple):
    connection: Connection
    venue: Venue


Way: TypeAlias = Callable[[], Awaitable[Admission | None]]
"""Gives None if the player turns back."""


class Reception:
    def __init__(self, app: Shell, entrance: EntranceScreen, connector: Connector) -> None:
        self._app = app
        self._entrance = entrance
        self._connector = connector
        self._servers: Sequence[ServerInfo] = ()
        self._joined: ServerInfo | None = None
        self.hosted: ServerInfo | None = None

    async def arrive(self) -> Admission | None:
        """What the command line asked for. Raises Problem if that cannot be had."""
        client_options = self._connector.client_options
        if client_options.tutorial:
            return await self._tutorial()
        if client_options.bots:
            return await self.against_bots(client_options.bots)
        question = _("What is your name?")
        if self._connector.name is None and not await self._ask_name(question, _("quit")):
            return None
        return await self._search(client_options.broker) or await self.offer_ways()

    async def offer_ways(self, trouble: Problem | None = None) -> Admission | None:
        """None if the player quits."""
        while True:
            text = explain(trouble) if trouble else ""
            if not text and not self._servers:
                text = _("No game was found on this computer or on your network.")
            entries = [*numbered(self._ways()), ("l", other_language(), self._switch_language)]
            way = await self._ask(Menu(_("Where shall we play?"), entries, text, back=_("quit")))
            if way is None:
                return None
            try:
                trouble = None
                if admission := await way():
                    return admission
            except Problem as problem:
                trouble = problem

    async def another_table(self) -> Admission | None:
        assert self._joined is not None
        try:
            admission = await self._choose_table(await self._refreshed(self._joined))
        except Problem as problem:
            return await self.offer_ways(problem)
        return admission or await self.offer_ways()

    async def against_bots(self, count: int, level: Level | None = None) -> Admission:
        self._entrance.say(lambda: _("Shuffling…"))
        return Admission(await self._connector.against_bots(count, level), Venue())

    def _ways(self) -> list[tuple[str, Way]]:
        ways: list[tuple[str, Way]] = [
            (f"{server.name} ({server.broker})", partial(self._visit, server))
            for server in self._servers
        ]
        if not self._app.is_visitor:
            ways.append((_("Host a game for friends"), self._host))
        ways.append((_("Play against bots"), self._choose_bots))
        if not self._app.is_visitor:
            ways.append((_("Type an address"), self._type_address))
        ways.append((_("Learn to play"), self._tutorial))
        ways.append(
            (_("Search again"), partial(self._search, self._connector.client_options.broker))
        )
        return ways

    async def _search(self, address: str | None) -> Admission | None:
        self._entrance.say(lambda: _("Looking for a game…"))
        self._servers = await self._connector.find(address)
        return await self._join(self._servers[0]) if len(self._servers) == 1 else None

    async def _type_address(self) -> Admission | None:
        text = _("The host sees it in the lobby. It looks like 192.168.1.20.")
        address = await self._ask(Ask(_("Address"), text, str.strip))
        return await self._search(address) if address else None

    async def _host(self) -> Admission | None:
        self._entrance.say(lambda: _("Starting a server…"))
        self.hosted = await self._connector.host()
        self._servers = [self.hosted]
        return await self._join(self.hosted)

    async def _choose_bots(self) -> Admission | None:
        counts = [
            (ngettext("{count} bot", "{count} bots", count).format(count=count), count)
            for count in range(1, MAX_SEATS)
        ]
        count = await self._ask(Menu(_("How many opponents?"), numbered(counts), start=1))
        if count is None:
            return None
        levels = numbered([(level_name(level), level) for level in LEVELS])
        level = await self._ask(Menu(_("How strong?"), levels, start=1))
        return level and await self.against_bots(count, level)

    async def _tutorial(self) -> Admission:
        from mensh_client.tutorial import Tutorial

        tutorial = Tutorial(self._connector.name, self._connector.client_options.pace)
        return Admission(tutorial, Venue(lesson=lambda: tutorial.lesson))

    async def _switch_language(self) -> None:
        self._app.switch_language()

    async def _visit(self, server: ServerInfo) -> Admission | None:
        has_choice = len(server.tables) > 1 and self._connector.client_options.table is None
        return await (self._choose_table(server) if has_choice else self._join(server))

    async def _refreshed(self, server: ServerInfo) -> ServerInfo:
        self._entrance.say(lambda: _("Looking for a game…"))
        self._servers = await self._connector.find(
            self._connector.client_options.broker or str(server.broker)
        )
        return next((found for found in self._servers if found.id == server.id), server)

    async def _choose_table(self, server: ServerInfo, text: str = "") -> Admission | None:
        tables = [(_table_line(table), table.name) for table in server.tables]
        entries = [*numbered(tables), ("n", _("A new table"), "")]
        table = await self._ask(
            Menu(_("Tables on {server}").format(server=server.name), entries, text)
        )
        if table == "":
            table = await self._ask(Ask(_("A new table"), _("What is it called?"), clean_name))
        return await self._join(server, table) if table else None

    async def _join(self, server: ServerInfo, table: str | None = None) -> Admission | None:
        secret = None
        while True:
            self._entrance.say(lambda: _("Joining {server}…").format(server=server.name))
            try:
                connection = await self._connector.join(server, table, secret)
            except JoinRefused as refusal:
                why = refusal.why
                if why == "password":
                    text = _("That is not it. Try again.") if secret else _("Ask the host for it.")
                    question = Ask(_("Table password"), text, checked_password, secret=True)
                    secret = await self._ask(question)
                    if secret is None:
                        return await self._choose_table(server)
                elif why == "table_full":
                    return await self._choose_table(server, _("That table is full."))
                elif why != "name_taken":
                    raise
                elif not await self._ask_name(_("That name is taken here. Choose another.")):
                    return None
            else:
                self._joined = server
                is_mine = self.hosted is not None and self.hosted.id == server.id
                invitation = None if self._app.is_visitor else server.invitation
                return Admission(connection, Venue(True, invitation, is_mine))

    async def _ask_name(self, text: str, back: str | None = None) -> bool:
        name = await self._ask(Ask(_("Welcome"), text, clean_name, back=back))
        if name:
            self._connector.rename(name)
            self._app.remember()
        return bool(name)

    async def _ask(self, dialog: Dialog[Answer]) -> Answer | None:
        self._entrance.say()
        return await self._app.push_screen_wait(dialog.add_class("low"))


def _table_line(table: TableInfo) -> str:
    players = ngettext("{count} player", "{count} players", table.players)
    facts = [table.name, players.format(count=table.players)]
    facts += [_("playing")] * table.playing + [_("with a password")] * table.locked
    return " · ".join(facts)
