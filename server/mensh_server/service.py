"""The lobby on a real clock, between the link and the journal."""

import asyncio
import logging

from mensh_protocol.net.broker import Broker
from mensh_protocol.net.link import Link
from mensh_protocol.net.waker import Waker
from mensh_protocol.problem import Problem
from mensh_server.journal import Journal
from mensh_server.lobby.lobby import OUTAGE_AFTER, Lobby

JUNK_REPORT_EVERY = 60.0

log = logging.getLogger("mensh")


class Service:
    def __init__(self, lobby: Lobby, journal: Journal, stop: asyncio.Future[None]) -> None:
        """It works until `stop` is done, and ends `stop` with the Problem if it cannot go on."""
        self._lobby = lobby
        self._journal = journal
        self._stop = stop
        self._loop = asyncio.get_running_loop()
        self._link: Link | None = None
        self._waker = Waker(self._tick)
        self._junk_report_at = 0.0

    async def connect(self, broker: Broker) -> None:
        subscriptions, quiet = self._lobby.subscriptions, OUTAGE_AFTER * 0.3
        link = Link(broker, subscriptions, self._receive, _log_link, quiet)
        await link.open()
        self._link = link
        self._tick()

    async def close(self) -> None:
        self._waker.cancel()
        if self._link:
            await self._link.close()

    def _receive(self, topic: str, payload: bytes) -> None:
        now = self._loop.time()
        self._lobby.receive(topic, payload, now)
        self._carry_out(now)

    def _tick(self) -> None:
        now = self._loop.time()
        self._lobby.tick(now)
        self._carry_out(now)

    def _carry_out(self, now: float) -> None:
        mail = self._lobby.outbox.take()
        if self._stop.done():
            return
        try:
            if mail.changes:
                self._journal.commit(mail.changes)
        except Problem as problem:
            self._stop.set_exception(problem)
            return
        if self._link:
            for topic, payload in mail.messages:
                self._link.send(topic, payload)
        for note in mail.notes:
            log.info("%s", note)
        if self._lobby.junk and now >= self._junk_report_at:
            log.warning("ignored malformed or forged messages: %d", self._lobby.junk)
            self._lobby.junk, self._junk_report_at = 0, now + JUNK_REPORT_EVERY
        self._waker.wake_by(self._lobby.deadline(now))


def _log_link(is_up: bool) -> None:
    if is_up:
        log.info("the broker is back")
    else:
        log.warning("lost the broker; the clocks stand still until it is back")
