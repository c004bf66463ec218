"""Runs the table registry on a real clock, and carries out what it asks: save, publish, rate."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from mensh_protocol.support.errors import Problem
from mensh_protocol.transport.broker import Broker
from mensh_protocol.transport.connection import BrokerConnection
from mensh_protocol.transport.timer import DeadlineTimer
from mensh_server.standings.worker import StandingsWorker
from mensh_server.storage.journal import Journal
from mensh_server.storage.journal_rows import GameResult
from mensh_server.tables.outbox import PendingQuery
from mensh_server.tables.registry import OUTAGE_AFTER, TableRegistry

REPORT_INVALID_EVERY = 60.0
RATE_AT_MOST_EVERY = 0.25
"""On a busy server the rounds that end within this time share one write to the disk."""

log = logging.getLogger("mensh")


class Service:
    """Works until `stop` is done. If it cannot go on, it ends `stop` with the exception."""

    def __init__(
        self,
        registry: TableRegistry,
        journal: Journal,
        standings: StandingsWorker,
        stop: asyncio.Future[None],
    ) -> None:
        self._registry = registry
        self._journal = journal
        self._standings = standings
        self._stop = stop
        self._loop = asyncio.get_running_loop()
        self._connection: BrokerConnection | None = None
        self._timer = DeadlineTimer(self._tick)
        self._tasks: set[asyncio.Task[None]] = set()
        self._unrated = journal.unrated()
        self._has_unrated = asyncio.Event()
        self._report_invalid_at = 0.0

    async def connect(self, broker: Broker) -> None:
        """Starts serving. Raises Problem if the broker cannot be reached."""
        subscriptions, quiet = self._registry.subscriptions, OUTAGE_AFTER * 0.3
        connection = BrokerConnection(
            broker, subscriptions, self._receive, _log_connection, quiet, after_read=self.flush
        )
        await connection.open()
        self._connection = connection
        self._start(self._keep_rating())
        self._tick()

    async def close(self) -> None:
        self._timer.cancel()
        for task in self._tasks:
            task.cancel()
        if self._connection:
            await self._connection.close()

    def flush(self) -> None:
        """Saves all that the registry has done since the last call, and only then publishes it."""
        outgoing, now = self._registry.outbox.take(), self._loop.time()
        if self._stop.done():
            return
        try:
            if outgoing.changes:
                self._journal.commit(outgoing.changes)
        except Exception as error:
            self._stop.set_exception(error)
            return
        if self._connection and outgoing.messages:
            self._connection.send_all(outgoing.messages)
        self._timer.wake_by(self._registry.deadline(now))
        for change in outgoing.changes:
            if isinstance(change, GameResult):
                self._unrated.append(change)
                self._has_unrated.set()
        for query in outgoing.queries:
            self._start(self._answer(query))
        for note in outgoing.notes:
            log.info("%s", note)
        if self._registry.invalid_messages and now >= self._report_invalid_at:
            log.warning("ignored malformed or forged messages: %d", self._registry.invalid_messages)
            self._registry.invalid_messages = 0
            self._report_invalid_at = now + REPORT_INVALID_EVERY

    def _receive(self, topic: str, payload: bytes) -> None:
        self._registry.receive(topic, payload, self._loop.time())

    def _tick(self) -> None:
        try:
            self._registry.tick(self._loop.time())
        finally:
            self.flush()

    async def _keep_rating(self) -> None:
        while True:
            await self._rate()
            await asyncio.sleep(RATE_AT_MOST_EVERY)
            await self._has_unrated.wait()

    async def _rate(self) -> None:
        """The journal forgets a result only after the standings have it, and they ignore a repeat.

        So each counts exactly once, wherever the process is killed.
        """
        results, self._unrated = self._unrated, []
        self._has_unrated.clear()
        if results:
            rated = await self._standings.record(results)
            self._journal.mark_rated(results)
            for result, changes in zip(results, rated, strict=True):
                self._registry.publish_ratings(result.table_id, changes)
            self.flush()

    async def _answer(self, query: PendingQuery) -> None:
        # The answer must count a round whose end the player has already seen.
        await self._rate()
        result = await self._standings.answer(query.player, query.request)
        self._registry.answer_query(query, result)
        self.flush()

    def _start(self, job: Coroutine[Any, Any, None]) -> None:
        task = self._loop.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(self._finish)

    def _finish(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if task.cancelled() or self._stop.done():
            return
        try:
            task.result()
        except Problem as problem:
            self._stop.set_exception(problem)


def _log_connection(is_up: bool) -> None:
    if is_up:
        log.info("the broker is back")
    else:
        log.warning("lost the broker; the clocks stand still until it is back")
