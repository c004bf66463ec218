"""A link to a broker that mends itself."""

import asyncio
import secrets
from collections.abc import Callable, Iterable

from mensh_protocol.support.errors import Problem
from mensh_protocol.transport.broker import Broker
from mensh_protocol.transport.mqtt import MqttClient
from mensh_protocol.wire import topics

DEAD_AFTER = 2.5
"""Seconds that an echo may take before the connection is given up and made anew."""
RETRY = 0.25


class BrokerConnection:
    """TCP takes minutes to notice a closed lid or a frozen broker, so the link tests itself.

    After `quiet` seconds with no message it sends one to itself. `deliver` gets those too.
    """

    def __init__(
        self,
        broker: Broker,
        subscriptions: Iterable[str],
        deliver: Callable[[str, bytes], None],
        changed: Callable[[bool], None] = lambda is_up: None,
        quiet: float = 2.5,
    ) -> None:
        self._broker = broker
        self._echo = topics.echo(secrets.token_hex(8))
        self._subscriptions = [*subscriptions, self._echo]
        self._deliver = deliver
        self._changed = changed
        self._quiet = quiet
        self._loop = asyncio.get_running_loop()
        self._heard_at = self._unanswered_for = 0.0
        self._mqtt: MqttClient | None = None
        self._keeper: asyncio.Task[None] | None = None

    async def open(self) -> None:
        """Raises Problem if this first connection fails. Later ones are tried for ever."""
        await self._connect()
        self._keeper = asyncio.create_task(self._keep())

    def send(self, topic: str, payload: bytes) -> None:
        if self._mqtt:
            self._mqtt.send(topic, payload)

    async def close(self) -> None:
        if self._keeper:
            self._keeper.cancel()
            await asyncio.wait([self._keeper])
        self._hang_up()

    async def _connect(self) -> None:
        mqtt = MqttClient(self._broker, self._hear)
        await mqtt.open(self._subscriptions)
        self._mqtt, self._heard_at, self._unanswered_for = mqtt, self._loop.time(), 0.0

    def _hang_up(self) -> None:
        if self._mqtt:
            self._mqtt.hang_up()
        self._mqtt = None

    def _hear(self, topic: str, payload: bytes) -> None:
        self._heard_at, self._unanswered_for = self._loop.time(), 0.0
        self._deliver(topic, payload)

    async def _keep(self) -> None:
        while True:
            if self._mqtt:
                await self._watch(self._mqtt)
                self._hang_up()
                self._changed(False)
            try:
                await self._connect()
            except Problem:
                await asyncio.sleep(RETRY)
            else:
                self._changed(True)

    async def _watch(self, mqtt: MqttClient) -> None:
        """Returns when the connection is lost."""
        step = min(self._quiet, DEAD_AFTER / 2)
        while not await mqtt.wait_lost(step) and self._unanswered_for < DEAD_AFTER:
            if self._loop.time() - self._heard_at >= self._quiet:
                mqtt.send(self._echo, b"")
                self._unanswered_for += step
