"""Every way to a table: find a server, host one, or play against bots.

MQTT and the cryptography are imported by the methods that need them, after the first screen.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256
from typing import TYPE_CHECKING

from mensh_client.connect.known_servers import KnownServers
from mensh_client.connect.local_server import PrivateServer, start_hosted
from mensh_client.connect.server_info import ServerInfo
from mensh_client.i18n.language import _
from mensh_client.options import ClientOptions
from mensh_client.storage.settings import SettingsFile
from mensh_protocol.game import moves as mv
from mensh_protocol.game.room import Level
from mensh_protocol.game.text import checked_password, clean_name, name_key
from mensh_protocol.support.errors import Problem
from mensh_protocol.transport.broker import Broker

if TYPE_CHECKING:
    from mensh_client.connect.live_connection import LiveConnection
    from mensh_client.session.connection import Connection
    from mensh_client.session.events import RoundChecked

DEFAULT_TABLE = "main"


class Connector:
    def __init__(
        self,
        client_options: ClientOptions,
        settings: SettingsFile,
        warmed_up: PrivateServer | None = None,
    ) -> None:
        self.client_options = client_options
        self.settings = settings
        self._warmed_up = warmed_up
        self._known = KnownServers(client_options.data_dir)

    @property
    def name(self) -> str | None:
        return self.client_options.name or self.settings.values.name

    def rename(self, name: str) -> None:
        self.client_options = replace(self.client_options, name=name)
        self.settings.values.name, self.settings.values.table = name, None
        self.settings.save()

    async def find(self, address: str | None = None) -> list[ServerInfo]:
        """At that address or `--broker`, one at least. With neither, all that are near."""
        from mensh_client.connect.discovery import servers_at, servers_near

        if address := address or self.client_options.broker:
            # People copy the whole command that the host's lobby shows.
            broker = self._broker(address.rpartition("--broker")[2])
            found = await servers_at(broker, self.client_options.server)
        else:
            found = await servers_near(self._guesses(), self.client_options.server)
        return self._known.without_impostors(found)

    async def join(
        self, server: ServerInfo, table: str | None = None, password: str | None = None
    ) -> "Connection":
        client_options, remembered = self.client_options, self.settings.values
        table = clean_name(table or client_options.table or self._table_to_return_to(server))
        password = checked_password(client_options.password or "" if password is None else password)
        self._known.check(server, client_options.trust_new_key)
        connection = await self._connect(server, table, password)
        if not client_options.json:
            remembered.name, remembered.table = self.name, table
            remembered.broker, remembered.server = str(server.broker), server.id
            self.settings.save()
        return connection

    async def host(self) -> ServerInfo:
        from mensh_client.connect.discovery import servers_at

        return (await servers_at(*await start_hosted(self.client_options.data_dir)))[0]

    async def against_bots(self, count: int, level: Level | None = None) -> "Connection":
        from mensh_client.connect.discovery import servers_at

        child, self._warmed_up = self._warmed_up or PrivateServer(self.client_options.pace), None
        try:
            (server,) = await servers_at(*await child.ready())
            connection = await self._connect(server, self.client_options.table or DEFAULT_TABLE)
        except BaseException:
            child.stop()
            raise
        connection.on_close.callback(child.stop)
        for _bot in range(count):
            connection.play(mv.AddBot(level or self.client_options.level), silent=True)
        connection.play(mv.Start(), silent=True)
        return connection

    async def _connect(
        self, server: ServerInfo, table: str, password: str = ""
    ) -> "LiveConnection":
        from mensh_client.connect.live_connection import LiveConnection
        from mensh_client.session.writer import JoinRequest
        from mensh_protocol.support.keyfile import identity_in

        client_options, name = self.client_options, self.name or _("Player")
        # One key for each name, and another to watch with, which holds no seat.
        stem = sha256(name_key(name).encode()).hexdigest()[:16] + ".watch" * client_options.watch
        me = identity_in(client_options.data_dir / "keys" / f"{stem}.key")
        request = JoinRequest(name, table, client_options.watch, password)
        connection = LiveConnection(me, server, request, self._keep)
        await connection.open()
        if client_options.deck:
            await connection.use_deck(client_options.deck)
        return connection

    def _keep(self, player: str, checked: "RoundChecked") -> None:
        from mensh_client.storage.replays import save

        save(self.client_options.data_dir, player, checked, nameless=not self.name)

    def _table_to_return_to(self, server: ServerInfo) -> str:
        last = self.settings.values
        was_here = (last.server, last.name) == (server.id, self.name)
        is_open = any(table.name == last.table for table in server.tables)
        return last.table if last.table and was_here and is_open else DEFAULT_TABLE

    def _guesses(self) -> Iterator[Broker]:
        yield self._broker("localhost")
        with contextlib.suppress(Problem):
            if last := self.settings.values.broker:
                yield self._broker(last)

    def _broker(self, address: str) -> Broker:
        client_options = self.client_options
        access = (
            client_options.broker_user,
            client_options.broker_password,
            client_options.broker_ca,
        )
        return Broker.parse(address).with_access(*access)
