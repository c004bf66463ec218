"""Every way to a table: find a server, host one, or play against bots."""

import asyncio
import contextlib
from collections.abc import Callable
from hashlib import sha256

from mensh_client.children import PrivateServer, start_hosted
from mensh_client.connection import Connection
from mensh_client.live import LiveConnection
from mensh_client.scout import Found, Scout
from mensh_client.session.news import RoundChecked
from mensh_client.session.pen import Request
from mensh_client.settings import SettingsFile
from mensh_client.trust import KnownServers
from mensh_client.wishes import Wishes
from mensh_client.words.language import _
from mensh_protocol.game import moves as mv
from mensh_protocol.game.room import Level
from mensh_protocol.game.text import clean_name, name_key
from mensh_protocol.keyfile import identity_in
from mensh_protocol.net.broker import Broker
from mensh_protocol.net.discovery import browsing
from mensh_protocol.net.mqtt import NobodyListens
from mensh_protocol.problem import N_, Problem
from mensh_protocol.wire.keys import Identity
from mensh_protocol.wire.messages import DEFAULT_TABLE

__all__ = ["Doorway", "Found"]

ANSWER_PATIENCE = 4.0
LAN_PATIENCE = 1.6
LINGER = 0.25
"""After the first server answers, the time that the others have."""
SHORTEST_ID = 6


class Doorway:
    def __init__(
        self, wishes: Wishes, settings: SettingsFile, warmed_up: PrivateServer | None = None
    ) -> None:
        self.wishes = wishes
        self.settings = settings
        self.unsaved: Problem | None = None
        """Why a round's replay was lost, to be told on the way out."""
        self._warmed_up = warmed_up
        self._known = KnownServers(wishes.data_dir)
        self._remembered_name = settings.values.name

    @property
    def name(self) -> str | None:
        """A name that was typed in since the start goes before `--name`, which may be taken."""
        name = self.settings.values.name
        return name if name != self._remembered_name else self.wishes.name or name

    async def find(self, address: str | None = None) -> list[Found]:
        """At that address or `--broker`, one at least. With neither, all that are near."""
        address = address or self.wishes.broker
        async with Scout() as scout, contextlib.AsyncExitStack() as stack:
            if address:
                return await self._find_at(scout, self._broker(address), self._is_wanted)
            for guess in filter(None, ["localhost", self.settings.values.broker]):
                with contextlib.suppress(Problem):
                    scout.ask(self._broker(guess))
            # Anyone can announce a broker, so those that are found get no password.
            with contextlib.suppress(OSError, RuntimeError):
                await stack.enter_async_context(browsing(scout.ask))
            found = await self._collect(scout, self._is_wanted, LAN_PATIENCE, False, LINGER * 2)
        refusals = [p for p in scout.problems.values() if not isinstance(p, NobodyListens)]
        if refusals and not found and self.wishes.broker_user:
            raise refusals[0]
        return found

    async def join(
        self, server: Found, table: str | None = None, password: str | None = None
    ) -> Connection:
        wishes, remembered = self.wishes, self.settings.values
        name = self.name or _("Player")
        table = clean_name(table or wishes.table or self._table_to_return_to(server, name))
        password = wishes.password or "" if password is None else password
        if len(password) > mv.MAX_PASSWORD:
            template = N_("A password can be at most {limit} characters long.")
            raise Problem(template, limit=mv.MAX_PASSWORD)
        self._known.check(server, wishes.trust_new_key)
        connection = await self._connect(server, Request(name, table, wishes.watch, password))
        if not wishes.json:
            remembered.name, remembered.table = name, table
            remembered.broker, remembered.server = str(server.broker), server.id
            self.settings.save()
        return connection

    async def host(self) -> Found:
        return await self._own(*await start_hosted(self.wishes.data_dir))

    async def against_bots(self, count: int, level: Level | None = None) -> Connection:
        child, self._warmed_up = self._warmed_up or PrivateServer(self.wishes.pace), None
        try:
            server = await self._own(*await child.ready())
            request = Request(self.name or _("Player"), self.wishes.table or DEFAULT_TABLE)
            connection = await self._connect(server, request)
        except BaseException:
            child.stop()
            raise
        connection.on_close.callback(child.stop)
        for _bot in range(count):
            connection.play(mv.AddBot(level or self.wishes.level), silent=True)
        connection.play(mv.Start(), silent=True)
        return connection

    async def _connect(self, server: Found, request: Request) -> LiveConnection:
        me = self._identity(request)

        def keep(checked: RoundChecked) -> None:
            from mensh_client.review.replay import save

            # A full disk costs the replay, and must not cost the game too.
            try:
                save(self.wishes.data_dir, me.id, checked)
            except Problem as problem:
                self.unsaved = problem

        connection = LiveConnection(me, server.broker, server.advert, request, keep)
        await connection.open()
        if self.wishes.deck:
            await connection.use_deck(self.wishes.deck)
        return connection

    def _identity(self, request: Request) -> Identity:
        """One key for each name, and another to watch with, which holds no seat."""
        file_name = sha256(name_key(request.name).encode()).hexdigest()[:16]
        suffix = ".watch.key" if request.watch else ".key"
        return identity_in(self.wishes.data_dir / "keys" / (file_name + suffix))

    def _table_to_return_to(self, server: Found, name: str) -> str:
        last = self.settings.values
        was_here = (last.server, self._remembered_name) == (server.id, name)
        is_open = any(table.name == last.table for table in server.tables)
        return last.table if last.table and was_here and is_open else DEFAULT_TABLE

    def _broker(self, address: str) -> Broker:
        wishes = self.wishes
        access = wishes.broker_user, wishes.broker_password, wishes.broker_ca
        return Broker.parse(address).with_access(*access)

    def _is_wanted(self, server: Found) -> bool:
        wanted = name_key(self.wishes.server or server.name)
        is_its_id = len(wanted) >= SHORTEST_ID and server.id.startswith(wanted)
        return is_its_id or wanted == name_key(server.name)

    async def _own(self, server_id: str, broker: Broker) -> Found:
        async with Scout() as scout:
            return (await self._find_at(scout, broker, lambda s: s.id == server_id, linger=0))[0]

    async def _find_at(
        self, scout: Scout, broker: Broker, wanted: Callable[[Found], bool], linger: float = LINGER
    ) -> list[Found]:
        scout.ask(broker)
        if found := await self._collect(scout, wanted, ANSWER_PATIENCE, True, linger):
            return found
        if scout.problems:
            raise scout.problems[broker]
        if scout.found:
            template = N_("No server called “{server}” is on {broker}; choose one of: {names}.")
            names = ", ".join(sorted(server.name for server in scout.found.values()))
            raise Problem(template, server=self.wishes.server, broker=broker, names=names)
        template = N_(
            "The broker at {broker} has no game server; start one with "
            "mensh-server --broker {broker}."
        )
        raise Problem(template, broker=broker)

    async def _collect(
        self,
        scout: Scout,
        wanted: Callable[[Found], bool],
        patience: float,
        ends_on_problem: bool,
        linger: float,
    ) -> list[Found]:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(patience):
                while not any(map(wanted, scout.found.values())):
                    if ends_on_problem and scout.problems:
                        return []
                    scout.changed.clear()
                    await scout.changed.wait()
            await asyncio.sleep(linger)
        found = sorted(filter(wanted, scout.found.values()), key=lambda s: (s.name, s.id))
        return self._known.without_impostors(found)
