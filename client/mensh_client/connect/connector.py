"""Every way to a table: find a server, follow a link, host, or play against bots.

MQTT and the cryptography are imported by the methods that need them, after the first screen.
"""

import contextlib
import os
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mensh_client.connect.addresses import BrokerAddresses
from mensh_client.connect.errors import NewServerKey
from mensh_client.connect.known_servers import KnownServers
from mensh_client.connect.local_server import PrivateServer, host_server, last_hosted
from mensh_client.connect.server_info import FULL_ID, ServerInfo
from mensh_client.i18n.locales import language_of_locale, load_translator
from mensh_client.options import ClientOptions
from mensh_client.storage.settings import SettingsFile
from mensh_protocol.game import moves as mv
from mensh_protocol.game.room import Level
from mensh_protocol.game.text import checked_password, clean_name
from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.transport.broker import Broker
from mensh_protocol.transport.invite import DEFAULT_TABLE, Invite

if TYPE_CHECKING:
    from mensh_client.connect.live_connection import LiveConnection
    from mensh_client.connect.player_keys import PlayerKeys
    from mensh_client.session.connection import Connection
    from mensh_client.session.events import RoundChecked
    from mensh_protocol.wire.standings import LinkCode, Linked, Standings


class Connector:
    """One player's way in. Creating one does no I/O; every coroutine may raise Problem.

    Games against bots use `private_server`, which many connectors may share and whose owner stops
    it; without one, each game starts its own. `remote_display` is for a guest of the web gateway:
    their screen is elsewhere, and they cannot make this computer host or connect to new addresses.
    """

    def __init__(
        self,
        client_options: ClientOptions,
        settings: SettingsFile,
        private_server: PrivateServer | None = None,
        *,
        remote_display: bool = False,
    ) -> None:
        self.client_options = client_options
        self.settings = settings
        self.table_password: str | None = None
        """The password with which the latest table was joined."""
        self.is_password_generated = False
        """That password was made for a table on a broker elsewhere, so nobody knows it yet."""
        self._private_server = private_server
        self._remote_display = remote_display
        self._addresses = BrokerAddresses(client_options, settings)
        self._known = KnownServers(client_options.data_dir)
        self._invite = Invite.parse(client_options.join) if client_options.join else None
        self._hosted_elsewhere: str | None = None
        self._first_server: str | None = None
        self._connection: LiveConnection | None = None
        self._warnings: list[Problem] = []

    @property
    def name(self) -> str | None:
        return self.client_options.name or self.settings.values.name

    @property
    def server(self) -> ServerInfo | None:
        """The server of the open table, with its current address. None against bots."""
        return self._connection.server if self._connection else None

    def take_warnings(self) -> list[Problem]:
        """What could not be saved since the last call. None of it stops a game."""
        warnings = self._warnings.copy()
        self._warnings.clear()
        return warnings

    def rename(self, name: str) -> bool:
        """Returns whether the player keeps their key and record: not if the name is another's."""
        values = self.settings.values
        keeps_key = self.name is not None and self._keys.rename(self.name, name)
        if keeps_key:
            values.name = self.name
            values.rename(name)
        else:
            values.name, values.table = name, None
        self.client_options = replace(self.client_options, name=name)
        self.settings.save()
        return keeps_key

    async def find(self, address: str | None = None) -> list[ServerInfo]:
        """The servers at an address or link that the player typed, or that the options give.

        There is then at least one. With no address at all, all that are near, which may be none.
        """
        from mensh_client.connect import discovery

        options, addresses = self.client_options, self._addresses
        if address:
            self._refuse_guests()
        typed = address or options.join or options.broker
        if typed is None:
            found = await discovery.servers_near(
                addresses.guesses(), options.server, options.broker_ca
            )
        elif Invite.is_in(typed):
            invite = self._invite = Invite.parse(typed)
            if address:
                self.client_options = replace(options, table=None, password=None)
            found = [await self._server_by_id(invite.server, addresses.given(invite))]
        elif options.server and FULL_ID.fullmatch(options.server):
            found = [await self._server_by_id(options.server, [addresses.typed(typed)])]
        else:
            found = await discovery.servers_at(addresses.typed(typed), options.server)
        return self._marked(found)

    async def refresh(self, server: ServerInfo) -> ServerInfo:
        """The same server, with its present tables and address."""
        return self._marked([await self._server_by_id(server.id, [server.broker])])[0]

    async def watch(self) -> AsyncIterator[list[ServerInfo]]:
        """Yields the servers where `find` looks and where the last game was, and each change."""
        from mensh_client.connect.discovery import watch_servers

        options, addresses = self.client_options, self._addresses
        given = addresses.given(Invite.parse(options.join) if options.join else None)
        brokers = [*given, *addresses.last_joined, *([] if given else addresses.guesses())]
        wanted = options.server if self._remote_display else None
        lists = watch_servers(brokers, wanted, not given, options.broker_ca)
        async with contextlib.aclosing(lists):
            async for servers in lists:
                yield self._marked(servers)

    def trust(self, server: ServerInfo) -> None:
        """Accepts the server's key for its name, from now on."""
        try:
            self._known.accept(server)
        except Problem as problem:
            self._warnings.append(problem)

    async def join(
        self, server: ServerInfo, table: str | None = None, password: str | None = None
    ) -> "Connection":
        """Takes a seat, or watches. Raises NewServerKey, JoinRefused or another Problem.

        The table and its password default to those of the options, then of the latest link. A
        pasted link replaces the options, and their password goes to the first server only.
        """
        options, remembered = self.client_options, self.settings.values
        invite = self._invite if self._invite and self._invite.server == server.id else None
        table = clean_name(
            table or options.table or (invite.table if invite else self._last_table_at(server))
        )
        self._check_key(server)
        self._first_server = self._first_server or server.id
        generated = self._generated_password(server)
        if password is None:
            given = options.password if server.id == self._first_server else None
            invited = invite.password if invite and invite.table == table else None
            password = given or invited or generated
        connection = await self._connect(server, table, checked_password(password))
        self._connection, self.table_password = connection, password or None
        self.is_password_generated = bool(generated) and password == generated
        self._addresses.last_joined = [server.broker]
        connection.on_close.callback(self._forget, connection)
        if not options.json:
            remembered.name, remembered.table = self.name, table
            remembered.broker, remembered.server = str(server.broker), server.id
            self.settings.save()
        return connection

    async def host(self, address: str | None = None) -> ServerInfo:
        """Starts a server, or finds the one that this player started before.

        With the `address` of a broker elsewhere, `join` gives a new table a password by default.
        """
        self._refuse_guests()
        self._stop_watching()
        elsewhere = self._addresses.typed(address) if address else None
        server = await host_server(self.client_options.data_dir, elsewhere)
        self._hosted_elsewhere = server.id if elsewhere else None
        self.trust(server)
        return server

    async def against_bots(self, count: int, level: Level | None = None) -> "Connection":
        """Seats the player and `count` bots at a private table, and deals."""
        self._stop_watching()
        level = level or self.client_options.level or "regular"
        private = self._private_server or PrivateServer(self.client_options.pace)
        async with contextlib.AsyncExitStack() as on_failure:
            if private is not self._private_server:
                on_failure.callback(private.stop)
            server = await private.server()
            connection = await self._connect(server, private.new_table(self.client_options.table))
            connection.on_close.push_async_exit(on_failure.pop_all())
        for _bot in range(count):
            connection.play(mv.AddBot(level), silent=True)
        connection.play(mv.Start(), silent=True)
        return connection

    async def standings(self, server: ServerInfo) -> "Standings":
        from mensh_protocol.wire.standings import GetStandings

        standings: Standings = await self._ask(server, GetStandings())
        return standings

    async def link_code(self, server: ServerInfo) -> "LinkCode":
        """A code with which another device becomes this player on that server."""
        from mensh_protocol.wire.standings import GetLinkCode

        code: LinkCode = await self._ask(server, GetLinkCode(self._seat_name))
        return code

    async def redeem_link_code(self, server: ServerInfo, code: str) -> "Linked":
        from mensh_protocol.wire.standings import RedeemLinkCode

        linked: Linked = await self._ask(server, RedeemLinkCode(code.strip()[:32]))
        return linked

    @property
    def _seat_name(self) -> str:
        if self.name:
            return self.name
        language = self.client_options.language or self.settings.values.language
        tr = load_translator(language or language_of_locale(os.environ))
        return tr("Player")

    @cached_property
    def _keys(self) -> "PlayerKeys":
        from mensh_client.connect.player_keys import PlayerKeys

        return PlayerKeys(self.client_options.data_dir, self._warnings.append)

    async def _ask(self, server: ServerInfo, request: Any) -> Any:
        from mensh_client.connect.live_connection import ask_server

        self._check_key(server)
        if (current := self.server) and current.id == server.id:
            server = current
        me = self._keys.identity(self._seat_name)
        return await ask_server(me, server, request)

    async def _connect(
        self, server: ServerInfo, table: str, password: str = ""
    ) -> "LiveConnection":
        from mensh_client.connect.live_connection import LiveConnection
        from mensh_client.session.writer import JoinRequest
        from mensh_client.storage.archive import Archive

        options, name = self.client_options, self._seat_name
        archive = Archive(options.data_dir)

        def save_round(player: str, checked: "RoundChecked") -> None:
            archive.save_round(player, checked, nameless=not self.name)

        seeds = tuple(archive.recent_seeds())
        request = JoinRequest(name, table, options.watch, password, self._remote_display, seeds)
        me = self._keys.identity(name, options.watch)
        connection = LiveConnection(me, server, request, save_round, self._find_again)
        await connection.open()
        if options.deck:
            await connection.use_deck(options.deck)
        return connection

    async def _find_again(self, lost: ServerInfo) -> ServerInfo:
        from mensh_client.connect.discovery import find_again

        found = await find_again(lost, self._addresses.hosted_here)
        return found._replace(has_new_key=found.id != lost.id)

    async def _server_by_id(self, server_id: str, brokers: list[Broker]) -> ServerInfo:
        from mensh_client.connect.discovery import server_by_id

        return await server_by_id(server_id, brokers, self.client_options.broker_ca)

    def _generated_password(self, server: ServerInfo) -> str:
        """Returns a password if this player hosts the server on a broker elsewhere."""
        last = last_hosted(self.client_options.data_dir)
        was_mine = last and last.server == server.id and not Broker.parse(last.broker).is_loopback
        if server.id != self._hosted_elsewhere and not was_mine:
            return ""
        from hashlib import sha256

        # From the player's key, so that it is the same when a restarted server resumes the table.
        me = self._keys.identity(self._seat_name)
        return sha256(me.sign(b"mensh table password " + server.key)).hexdigest()[:12]

    def _check_key(self, server: ServerInfo) -> None:
        if self._known.has_new_key(server) and not self.client_options.trust_new_key:
            raise NewServerKey(server)
        self.trust(server)

    def _marked(self, servers: list[ServerInfo]) -> list[ServerInfo]:
        if self.client_options.trust_new_key:
            return servers
        return [server._replace(has_new_key=self._known.has_new_key(server)) for server in servers]

    def _last_table_at(self, server: ServerInfo) -> str:
        last = self.settings.values
        was_here = (last.server, last.name) == (server.id, self.name)
        is_open = any(table.name == last.table for table in server.tables)
        return last.table if last.table and was_here and is_open else DEFAULT_TABLE

    def _forget(self, connection: "LiveConnection") -> None:
        if self._connection is connection:
            self._connection = None

    def _stop_watching(self) -> None:
        """Whoever opens a table means to play at it, whatever `--watch` said."""
        self.client_options = replace(self.client_options, watch=False)

    def _refuse_guests(self) -> None:
        if self._remote_display:
            raise Problem(N_("A browser can only play on the server that it was invited to."))
