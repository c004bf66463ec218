"""Every way to a table: find a server, host one, or play against bots.

MQTT and the cryptography are imported by the methods that need them, after the first screen.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256
from typing import TYPE_CHECKING

from mensh_client.children import PrivateServer, start_hosted
from mensh_client.found import Found
from mensh_client.settings import SettingsFile
from mensh_client.trust import KnownServers
from mensh_client.wishes import Wishes
from mensh_client.words.language import _
from mensh_protocol.game import moves as mv
from mensh_protocol.game.room import Level
from mensh_protocol.game.text import checked_password, clean_name, name_key
from mensh_protocol.net.broker import Broker
from mensh_protocol.problem import Problem

if TYPE_CHECKING:
    from mensh_client.connection import Connection
    from mensh_client.live import LiveConnection
    from mensh_client.session.news import RoundChecked

DEFAULT_TABLE = "main"


class Doorway:
    def __init__(
        self, wishes: Wishes, settings: SettingsFile, warmed_up: PrivateServer | None = None
    ) -> None:
        self.wishes = wishes
        self.settings = settings
        self._warmed_up = warmed_up
        self._known = KnownServers(wishes.data_dir)

    @property
    def name(self) -> str | None:
        return self.wishes.name or self.settings.values.name

    def rename(self, name: str) -> None:
        self.wishes = replace(self.wishes, name=name)
        self.settings.values.name, self.settings.values.table = name, None
        self.settings.save()

    async def find(self, address: str | None = None) -> list[Found]:
        """At that address or `--broker`, one at least. With neither, all that are near."""
        from mensh_client.search import servers_at, servers_near

        if address := address or self.wishes.broker:
            # People copy the whole command that the host's lobby shows.
            broker = self._broker(address.rpartition("--broker")[2])
            found = await servers_at(broker, self.wishes.server)
        else:
            found = await servers_near(self._guesses(), self.wishes.server)
        return self._known.without_impostors(found)

    async def join(
        self, server: Found, table: str | None = None, password: str | None = None
    ) -> "Connection":
        wishes, remembered = self.wishes, self.settings.values
        table = clean_name(table or wishes.table or self._table_to_return_to(server))
        password = checked_password(wishes.password or "" if password is None else password)
        self._known.check(server, wishes.trust_new_key)
        connection = await self._connect(server, table, password)
        if not wishes.json:
            remembered.name, remembered.table = self.name, table
            remembered.broker, remembered.server = str(server.broker), server.id
            self.settings.save()
        return connection

    async def host(self) -> Found:
        from mensh_client.search import servers_at

        return (await servers_at(*await start_hosted(self.wishes.data_dir)))[0]

    async def against_bots(self, count: int, level: Level | None = None) -> "Connection":
        from mensh_client.search import servers_at

        child, self._warmed_up = self._warmed_up or PrivateServer(self.wishes.pace), None
        try:
            (server,) = await servers_at(*await child.ready())
            connection = await self._connect(server, self.wishes.table or DEFAULT_TABLE)
        except BaseException:
            child.stop()
            raise
        connection.on_close.callback(child.stop)
        for _bot in range(count):
            connection.play(mv.AddBot(level or self.wishes.level), silent=True)
        connection.play(mv.Start(), silent=True)
        return connection

    async def _connect(self, server: Found, table: str, password: str = "") -> "LiveConnection":
        from mensh_client.live import LiveConnection
        from mensh_client.session.pen import Request
        from mensh_protocol.keyfile import identity_in

        wishes, name = self.wishes, self.name or _("Player")
        # One key for each name, and another to watch with, which holds no seat.
        stem = sha256(name_key(name).encode()).hexdigest()[:16] + ".watch" * wishes.watch
        me = identity_in(wishes.data_dir / "keys" / f"{stem}.key")
        request = Request(name, table, wishes.watch, password)
        connection = LiveConnection(me, server, request, self._keep)
        await connection.open()
        if wishes.deck:
            await connection.use_deck(wishes.deck)
        return connection

    def _keep(self, player: str, checked: "RoundChecked") -> None:
        from mensh_client.review.replay import save

        save(self.wishes.data_dir, player, checked, nameless=not self.name)

    def _table_to_return_to(self, server: Found) -> str:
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
        wishes = self.wishes
        access = wishes.broker_user, wishes.broker_password, wishes.broker_ca
        return Broker.parse(address).with_access(*access)
