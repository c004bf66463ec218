"""A `Connection` to a real server: the session on a real clock and a real link."""

import asyncio
import contextlib
import dataclasses
from collections import deque
from collections.abc import AsyncIterator, Callable
from random import SystemRandom

from msgspec.structs import replace

from mensh_client.connect.server_info import ServerInfo
from mensh_client.session.events import RoundChecked, SessionEvent
from mensh_client.session.session import Session
from mensh_client.session.writer import JoinRequest
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import Deck
from mensh_protocol.game.legal import judge
from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.transport.connection import BrokerConnection
from mensh_protocol.transport.timer import DeadlineTimer
from mensh_protocol.wire.crypto import Identity

JOIN_PATIENCE = 8.0
LEAVE_PATIENCE = 2.0


class LiveConnection:
    def __init__(
        self,
        me: Identity,
        server: ServerInfo,
        request: JoinRequest,
        keep_round: Callable[[str, RoundChecked], None] = lambda player, checked: None,
    ) -> None:
        self.player = me.id
        self.on_close = contextlib.AsyncExitStack()
        self._loop = asyncio.get_running_loop()
        self._session = Session(me, server, request, SystemRandom(), self._loop.time())
        self._link = BrokerConnection(
            server.broker, self._session.subscriptions, self._receive, self._link_changed
        )
        self._server_name = server.name
        self._keep_round = keep_round
        self._news: deque[SessionEvent] = deque()
        self._stirred = asyncio.Event()
        self._timer = DeadlineTimer(self._tick)
        self._discard_shown_at: float | None = None
        self._is_closed = False

    async def open(self) -> None:
        """Returns once the player is at the table, or raises Problem."""
        session = self._session
        try:
            await self._link.open()
            self._tick()
            await self._until(lambda: session.has_arrived or bool(session.problem), JOIN_PATIENCE)
            if not session.has_arrived:
                template = N_("The server “{server}” does not answer; see that it still runs.")
                raise session.problem or Problem(template, server=self._server_name)
        except BaseException:
            await self.close()
            raise

    async def use_deck(self, deck: Deck) -> None:
        """Raises Problem, and hangs up, if the deck differs and this player cannot change it."""
        table = self._session.table
        move = mv.SetOptions(replace(table.room.options, custom_deck=deck))
        seat = table.room.seat_of(self.player)
        if table.room.options.deck == deck:
            return None
        if seat is not None and judge(table, seat, move) is None:
            return self.play(move, silent=True)
        await (self.close() if table.live_round else self.leave())
        raise Problem(N_("Only the host can change the deck, between rounds; join without --deck."))

    async def events(self) -> AsyncIterator[SessionEvent]:
        while True:
            while self._news:
                item = self._news.popleft()
                if isinstance(item, RoundChecked) and item.watched_live:
                    item = self._kept(item)
                yield item
                if isinstance(item, ev.Happened) and isinstance(item.event, ev.Discarded):
                    self._discard_shown_at = self._loop.time()
            if self._session.problem:
                raise self._session.problem
            if self._session.has_left or self._is_closed:
                return
            self._stirred.clear()
            await self._stirred.wait()

    def play(self, move: mv.Move, reaction: float | None = None, silent: bool = False) -> None:
        now, shown_at = self._loop.time(), self._discard_shown_at
        if reaction is None and shown_at and isinstance(move, mv.Snap):
            reaction = now - shown_at
        self._session.play(move, now, reaction, silent)
        self._carry_out()

    async def leave(self) -> None:
        session = self._session
        if not self._is_closed:
            self.play(mv.Leave(), silent=True)
            await self._until(lambda: session.has_left or bool(session.problem), LEAVE_PATIENCE)
        await self.close()

    async def close(self) -> None:
        self._is_closed = True
        self._stirred.set()
        self._timer.cancel()
        await self._link.close()
        await self.on_close.aclose()

    def _kept(self, checked: RoundChecked) -> RoundChecked:
        """A full disk costs the replay, and must not cost the game too."""
        try:
            self._keep_round(self.player, checked)
        except Problem as problem:
            return dataclasses.replace(checked, unsaved=problem)
        return checked

    async def _until(self, condition: Callable[[], bool], seconds: float) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    self._stirred.clear()
                    await self._stirred.wait()

    def _receive(self, topic: str, payload: bytes) -> None:
        self._session.receive(topic, payload, self._loop.time())
        self._carry_out()

    def _link_changed(self, is_up: bool) -> None:
        self._session.link_changed(is_up, self._loop.time())
        self._carry_out()

    def _tick(self) -> None:
        self._session.tick(self._loop.time())
        self._carry_out()

    def _carry_out(self) -> None:
        session = self._session
        if self._is_closed:
            return
        for topic, payload in session.take_letters():
            self._link.send(topic, payload)
        self._news += session.take_events()
        if self._news or session.has_left or session.problem:
            self._stirred.set()
        self._timer.wake_by(session.deadline)
