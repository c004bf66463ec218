"""Asking brokers which servers they carry."""

import asyncio
import contextlib
from typing import Self

from mensh_client.connect.server_info import ServerInfo
from mensh_protocol.support.errors import Problem
from mensh_protocol.transport.broker import Broker
from mensh_protocol.transport.connection import BrokerConnection
from mensh_protocol.wire import codec, topics
from mensh_protocol.wire.crypto import InvalidMessage, id_of
from mensh_protocol.wire.messages import Advert

ASK_EVERY = 0.4
MAX_SERVERS = 200


class Scout:
    """Within its block, every broker given to `ask` is asked over and over."""

    def __init__(self) -> None:
        self.found: dict[str, ServerInfo] = {}
        self.problems: dict[Broker, Problem] = {}
        self.changed = asyncio.Event()
        self._errands: dict[str, asyncio.Task[None]] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for errand in self._errands.values():
            errand.cancel()
        await asyncio.gather(*self._errands.values(), return_exceptions=True)

    def ask(self, broker: Broker) -> None:
        if str(broker) not in self._errands:
            self._errands[str(broker)] = asyncio.create_task(self._keep_asking(broker))

    async def _keep_asking(self, broker: Broker) -> None:
        def hear(topic: str, payload: bytes) -> None:
            with contextlib.suppress(InvalidMessage):
                self._note(codec.open_advert(topic, payload), broker)

        link = BrokerConnection(broker, [topics.advert(topics.ANY)], hear)
        try:
            await link.open()
            while True:
                link.send(topics.FIND, b"")
                await asyncio.sleep(ASK_EVERY)
        except Problem as problem:
            self.problems[broker] = problem
            self.changed.set()
        finally:
            await link.close()

    def _note(self, advert: Advert, broker: Broker) -> None:
        server = id_of(advert.key)
        if server in self.found:
            # Loopback outlasts a change of network.
            broker = broker if broker.is_loopback else self.found[server].broker
        elif len(self.found) >= MAX_SERVERS:
            return
        self.found[server] = ServerInfo(
            advert.name, server, broker, advert.tables, advert.key, advert.address
        )
        self.changed.set()
