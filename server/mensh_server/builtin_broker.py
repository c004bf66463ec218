"""The built-in broker: amqtt, behind a listener that adds the limits which it lacks."""

import asyncio
import contextlib
import errno
import logging
from collections.abc import AsyncIterator
from typing import Any

from amqtt.adapters import StreamReaderAdapter, StreamWriterAdapter
from amqtt.broker import Broker

from mensh_protocol.support.errors import Problem
from mensh_protocol.support.files import cause_of

MAX_PACKET = 131_072
MAX_BACKLOG = 8_000_000
"""Bytes waiting for one client that does not read, before it is cut off."""
MAX_CONNECTIONS = 900
SILENCE_LIMIT = 120.0
"""amqtt ignores keepalives, so without this a closed lid would hold its socket for ever."""

_CONFIG = {
    "listeners": {"default": {"type": "external", "bind": ""}},
    "plugins": {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}},
    "session_expiry_interval": 60,
}


class _ForgetfulBroker(Broker):
    async def retain_message(self, *args: Any, **kwargs: Any) -> None:
        """The game retains nothing, and what strangers retain would never be freed."""


class _Reader(StreamReaderAdapter):
    def __init__(self, reader: asyncio.StreamReader, transport: asyncio.WriteTransport) -> None:
        super().__init__(reader)
        self.transport = transport
        self.was_heard = True

    async def read(self, n: int = -1) -> bytes:
        if n > MAX_PACKET:
            self.transport.abort()
            raise ConnectionResetError("packet too large")
        # A read of buffered bytes never yields, and amqtt queues all that it has read.
        if n > 2:
            await asyncio.sleep(0)
        data = await super().read(n)
        self.was_heard = True
        return data


class _Writer(StreamWriterAdapter):
    async def drain(self) -> None:
        """Never waits, since amqtt would pile up a task for each message meanwhile."""
        if self._writer.transport.get_write_buffer_size() > MAX_BACKLOG:
            self._writer.transport.abort()


@contextlib.asynccontextmanager
async def builtin_broker(address: str | None, port: int) -> AsyncIterator[int]:
    """Listens on that address, or on all of them. Yields the port, which is chosen if it is 0."""
    for name in ("amqtt", "transitions"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    broker = _ForgetfulBroker(_CONFIG)
    readers: set[_Reader] = set()

    async def connected(stream: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        reader = _Reader(stream, writer.transport)
        readers.add(reader)
        # Whatever a stranger's bytes do to amqtt ends their connection and nothing else.
        with contextlib.suppress(Exception, asyncio.CancelledError):
            if len(readers) <= MAX_CONNECTIONS:
                await broker.external_connected(reader, _Writer(writer), "default")
        readers.discard(reader)
        writer.transport.abort()

    await broker.start()
    try:
        async with await _listen(connected, address, port) as listener:
            sweeper = asyncio.create_task(_drop_the_silent(readers))
            try:
                yield listener.sockets[0].getsockname()[1]
            finally:
                sweeper.cancel()
                listener.close()
                for reader in readers:
                    reader.transport.close()
    finally:
        await broker.shutdown()


async def _listen(connected: Any, address: str | None, port: int) -> asyncio.Server:
    try:
        return await asyncio.start_server(connected, address, port)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Problem(
                "Port {port} is in use; stop what listens there, "
                "or choose another with --broker localhost:PORT.",
                port=port,
            ) from None
        raise Problem(
            "Cannot listen on {address}, port {port} ({cause}); check --bind and the port.",
            address=address or "this computer",
            port=port,
            cause=cause_of(error),
        ) from None


async def _drop_the_silent(readers: set[_Reader]) -> None:
    while True:
        await asyncio.sleep(SILENCE_LIMIT)
        for reader in readers:
            if not reader.was_heard:
                reader.transport.abort()
            reader.was_heard = False
