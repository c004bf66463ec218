"""The lobby on a real clock, between the link and the journal."""

import asyncio
import logging

from mensh_protocol.support.errors import Problem
from mensh_protocol.transport.broker import Broker
from mensh_protocol.transport.connection import BrokerConnection
from mensh_protocol.transport.timer import DeadlineTimer
from mensh_server.storage.journal import Journal
from mensh_server.tables.registry import OUTAGE_AFTER, TableRegistry

JUNK_REPORT_EVERY = 60.0

log = logging.getLogger("mensh")


class Service:
    def __init__(
        self, registry: TableRegistry, journal: Journal, stop: asyncio.Future[None]
    ) -> None:
        """It works until `stop` is done, and ends `stop` with the Problem if it cannot go on."""
        self._registry = registry
        self._journal = journal
        self._stop = stop
        self._loop = asyncio.get_running_loop()
        self._link: BrokerConnection | None = None
        self._timer = DeadlineTimer(self._tick)
        self._junk_report_at = 0.0

    async def connect(self, broker: Broker) -> None:
        subscriptions, quiet = self._registry.subscriptions, OUTAGE_AFTER * 0.3
        link = BrokerConnection(broker, subscriptions, self._receive, _log_link, quiet)
        await link.open()
        self._link = link
        self._tick()

    async def close(self) -> None:
        self._timer.cancel()
        if self._link:
            await self._link.close()

    def _receive(self, topic: str, payload: bytes) -> None:
        now = self._loop.time()
        self._registry.receive(topic, payload, now)
        self._carry_out(now)

    def _tick(self) -> None:
        now = self._loop.time()
        self._registry.tick(now)
        self._carry_out(now)

    def _carry_out(self, now: float) -> None:
        mail = self._registry.outbox.take()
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
        if self._registry.invalid_messages and now >= self._junk_report_at:
            log.warning("ignored malformed or forged messages: %d", self._registry.invalid_messages)
            self._registry.invalid_messages, self._junk_report_at = 0, now + JUNK_REPORT_EVERY
        self._timer.wake_by(self._registry.deadline(now))


def _log_link(is_up: bool) -> None:
    if is_up:
        log.info("the broker is back")
    else:
        log.warning("lost the broker; the clocks stand still until it is back")
