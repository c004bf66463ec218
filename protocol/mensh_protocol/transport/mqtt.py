"""One connection to one broker node: the adapter around aiomqtt and paho-mqtt.

This is the only module that uses their private members. Both are pinned to a minor version, and
tests/protocol/transport/test_mqtt.py exercises each use. They are needed to:

- connect without holding a thread, so that dead addresses neither queue up nor delay an exit;
- write a batch of messages at once, and read many with one system call;
- bypass aiomqtt's queue and tasks, which cost two turns of the event loop for each message;
- disconnect at once from a broker that has frozen;
- keep a WebSocket's stream whole when the socket is full.
"""

import asyncio
import contextlib
import functools
import logging
import secrets
import socket
import ssl
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import aiomqtt
from paho.mqtt.client import WebsocketConnectionError

from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.support.files import cause_of
from mensh_protocol.transport import packets, tcp
from mensh_protocol.transport.broker import Broker
from mensh_protocol.transport.errors import BrokerUnreachable, LoginRefused, TopicsDenied

TIMEOUT = 3.0
KEEPALIVE = 20
MAX_UNSENT = 8_000_000
"""Bytes that may wait for a broker that has stopped reading. Later messages are dropped."""

_SILENT = logging.getLogger("mensh.mqtt")
_SILENT.disabled = True


class MqttClient(aiomqtt.Client):
    """Good for one connection: a reused client would publish what timed out on the last.

    `deliver` is called with the topic and the payload of each message, and `after_read` once all
    the messages that arrived together have been delivered.
    """

    def __init__(
        self,
        broker: Broker,
        deliver: Callable[[str, bytes], None],
        after_read: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(
            broker.host,
            broker.port,
            username=broker.user,
            password=broker.password,
            identifier=f"mensh-{secrets.token_hex(8)}",
            tls_context=_tls_context(broker.ca) if broker.tls else None,
            transport="websockets" if broker.websocket_path else "tcp",
            websocket_path=broker.websocket_path,
            timeout=TIMEOUT,
            keepalive=KEEPALIVE,
            logger=_SILENT,
        )
        self.broker = broker
        self._deliver = deliver
        self._after_read = after_read
        self._received: list[tuple[str, bytes]] = []
        self._unsent = 0
        self._is_aborted = False
        self._client.disable_logger()
        self._client.connect_timeout = TIMEOUT

    async def open(self, topics: Iterable[str]) -> None:
        """Connects and subscribes. Raises Problem."""
        try:
            await self._connect()
            answers = await self.subscribe([(topic, 0) for topic in topics])
            if any(getattr(answer, "is_failure", False) for answer in answers):
                raise TopicsDenied(self.broker)
        except aiomqtt.MqttError as error:
            self.abort()
            raise _explain(self.broker, error) from None
        except BaseException:
            self.abort()
            raise

    def add_subscription(self, topic: str) -> None:
        """Subscribes without waiting for the broker's answer."""
        self._client.subscribe(topic)

    def send(self, topic: str, payload: bytes) -> None:
        self.send_all([(topic, payload)])

    def send_all(self, messages: Iterable[tuple[str, bytes]]) -> None:
        """Publishes at QoS 0, in one write. The protocol repairs losses, so none is reported."""
        paho = self._client
        data = b"".join(
            [packets.publish_packet(topic.encode(), payload) for topic, payload in messages]
        )
        if not data or (sock := paho.socket()) is None:
            return
        if paho.want_write():
            self._unsent += len(data)
            if self._unsent < MAX_UNSENT:
                paho._packet_queue(0, data, 0, 0)
            return
        self._unsent = 0
        if isinstance(sock, tcp.SplittingSocket) and not (data := sock.send_some(data)):
            return
        # With no such callback paho writes at once, and leaves only the remainder queued.
        paho.on_socket_register_write = None
        paho._packet_queue(0, data, 0, 0)
        paho.on_socket_register_write = self._on_socket_register_write
        if paho.want_write() and paho.socket():
            self._on_socket_register_write(paho, None, sock)

    async def wait_lost(self, seconds: float) -> bool:
        """Returns whether the connection has ended, after at most that long."""
        await asyncio.wait([self._disconnected], timeout=seconds)
        return self._disconnected.done()

    def abort(self) -> None:
        """Disconnects at once, without waiting on a broker that may be frozen."""
        self._is_aborted = True
        if sock := self._client.socket():
            with contextlib.suppress(OSError):
                tcp.shut_down(sock.fileno())
        for outcome in (self._connected, self._disconnected):
            if not outcome.cancel() and not outcome.cancelled():
                outcome.exception()

    async def _connect(self) -> None:
        broker = self.broker
        try:
            sock = await tcp.connect(broker.host, broker.port, TIMEOUT)
            handle = sock.dup()
        except OSError as error:
            raise BrokerUnreachable(broker, tcp.connect_failure(error)) from None
        if broker.scheme == "mqtt":
            sock = tcp.SplittingSocket(sock, self._received)
        # The TLS and WebSocket handshakes run in a thread, which only a shutdown can interrupt.
        with handle:
            sock.settimeout(TIMEOUT)
            setattr(self._client, "_create_socket_connection", lambda: sock)  # noqa: B010
            try:
                await self.__aenter__()
            except BaseException:
                with contextlib.suppress(OSError):
                    handle.shutdown(socket.SHUT_RDWR)
                raise
        if connected := self._client.socket():
            self._loop.add_reader(connected.fileno(), self._read)
            if broker.websocket_path:
                setattr(connected, "send", functools.partial(_send_frame, connected.send))  # noqa: B010

    def _on_disconnect(self, *details: Any, **more: Any) -> None:
        """aiomqtt would wait out its timeout for an answer that can no longer come."""
        if self._is_aborted:
            return
        super()._on_disconnect(*details, **more)
        answers: list[asyncio.Future[Any]] = [self._connected, *self._pending_subscribes.values()]
        for answer in answers:
            if not answer.done():
                answer.set_exception(aiomqtt.MqttError("disconnected"))

    def _on_socket_register_write(self, client: Any, userdata: Any, sock: Any) -> None:
        """aiomqtt would start to watch the socket a turn later, even if it had closed by then."""

        def watch() -> None:
            if client.socket() is sock and client.want_write():
                self._loop.add_writer(sock.fileno(), self._write)

        self._loop.call_soon_threadsafe(watch)

    def _write(self) -> None:
        try:
            self._client.loop_write()
        except Exception as error:
            if not self._disconnected.done():
                self._disconnected.set_exception(error)

    def _read(self) -> None:
        """Replaces aiomqtt's reader, to deliver at once and yet outside paho's callbacks."""
        paho: Any = self._client
        try:
            sock = paho.socket()
            if not (isinstance(sock, tcp.SplittingSocket) and sock.receive_messages()):
                while not paho.loop_read() and (sock := paho.socket()) and sock.pending():
                    pass
        except Exception:
            # The connection was reset, or paho raised whatever a malformed packet caused.
            self.abort()
        if self._received:
            messages = self._received.copy()
            self._received.clear()
            for topic, payload in messages:
                if not self._is_aborted:
                    self._deliver(topic, payload)
            self._after_read()

    def _on_message(self, client: Any, userdata: Any, message: Any) -> None:
        with contextlib.suppress(UnicodeDecodeError):
            self._received.append((message.topic, message.payload))


def _send_frame(send: Callable[[bytes], int], data: bytes) -> int:
    """paho's WebSocket returns 0 for a frame that is partly sent, and paho then loses its place."""
    if sent := send(data):
        return sent
    raise BlockingIOError


@functools.cache
def _tls_context(authority: Path | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=authority)
    except OSError as error:
        template = N_("Cannot use {path} as a certificate authority: {cause}.")
        raise Problem(template, path=authority, cause=cause_of(error)) from None


def _explain(broker: Broker, error: aiomqtt.MqttError) -> Problem:
    cause = error.__context__
    if isinstance(error, aiomqtt.exceptions.MqttConnectError):
        if error.rc == "Server unavailable":
            template = N_("The broker at {broker} is full or not ready; try again later.")
            return Problem(template, broker=broker)
        return LoginRefused(broker, str(error.rc))
    if isinstance(cause, ssl.SSLCertVerificationError):
        template = N_(
            "The certificate of the broker at {broker} is not trusted ({cause}); "
            "give its authority with --broker-ca."
        )
        return Problem(template, broker=broker, cause=cause.verify_message.rstrip("."))
    if isinstance(cause, WebsocketConnectionError):
        template = N_(
            "Something listens at {broker} but does not offer MQTT over WebSocket; "
            "check the port and the path, and whether it needs wss://."
        )
    else:
        template = N_(
            "Something listens at {broker} but does not answer as an MQTT broker; "
            "check the port, and whether it needs mqtts://."
        )
    return Problem(template, broker=broker)
