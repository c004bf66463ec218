"""One connection to a broker: aiomqtt, less its queues."""

import asyncio
import contextlib
import logging
import secrets
import socket
import ssl
from collections.abc import Callable, Iterable
from typing import Any

import aiomqtt

from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.support.files import cause_of
from mensh_protocol.transport.broker import Broker

TIMEOUT = 3.0
KEEPALIVE = 20
MAX_UNSENT = 20_000
"""Messages that may wait for a broker that has stopped reading. Later ones are dropped."""

_SILENT = logging.getLogger("mensh.mqtt")
_SILENT.disabled = True


class BrokerUnreachable(Problem):
    """No connection could be made, as opposed to one that was turned down."""


class MqttClient(aiomqtt.Client):
    """Good for one connection: a reused client would publish what timed out on the last.

    Each message goes straight to `deliver` and each publish straight to the socket. That keeps
    memory bounded under a flood, and saves two trips round the event loop for every message.
    """

    def __init__(self, broker: Broker, deliver: Callable[[str, bytes], None]) -> None:
        super().__init__(
            broker.host,
            broker.port,
            username=broker.user,
            password=broker.password,
            identifier=f"mensh-{secrets.token_hex(8)}",
            tls_context=_tls_context(broker),
            timeout=TIMEOUT,
            keepalive=KEEPALIVE,
            logger=_SILENT,
            socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
        )
        self._broker = broker
        self._deliver = deliver
        self._unsent = 0
        self._client.disable_logger()
        self._client.connect_timeout = TIMEOUT

    async def open(self, topics: Iterable[str]) -> None:
        try:
            await self.__aenter__()
            await self.subscribe([(topic, 0) for topic in topics])
        except aiomqtt.MqttError as error:
            self.hang_up()
            raise _explain(self._broker, error) from None
        except asyncio.CancelledError:
            self.hang_up()
            raise

    def send(self, topic: str, payload: bytes) -> None:
        """Publish at QoS 0. The protocol above mends every loss, so none is reported."""
        paho = self._client
        if paho.want_write():
            self._unsent += 1
            if self._unsent < MAX_UNSENT:
                paho.publish(topic, payload)
            return
        self._unsent = 0
        # With no such callback paho writes at once, and leaves only the remainder queued.
        paho.on_socket_register_write = None
        paho.publish(topic, payload)
        paho.on_socket_register_write = self._on_socket_register_write
        if paho.want_write() and (sock := paho.socket()):
            self._on_socket_register_write(paho, None, sock)

    async def wait_lost(self, seconds: float) -> bool:
        await asyncio.wait([self._disconnected], timeout=seconds)
        return self._disconnected.done()

    def hang_up(self) -> None:
        """At once, without waiting on a broker that may be frozen."""
        if (sock := self._client.socket()) and isinstance(sock, socket.socket):
            with contextlib.suppress(OSError):
                sock.shutdown(socket.SHUT_RDWR)
        for outcome in (self._connected, self._disconnected):
            if not outcome.cancel() and not outcome.cancelled():
                outcome.exception()

    def _on_message(self, client: Any, userdata: Any, message: Any) -> None:
        with contextlib.suppress(UnicodeDecodeError):
            self._loop.call_soon(self._deliver, message.topic, message.payload)


def _tls_context(broker: Broker) -> ssl.SSLContext | None:
    if not broker.tls:
        return None
    try:
        return ssl.create_default_context(cafile=broker.ca)
    except OSError as error:
        template = N_("Cannot use {path} as a certificate authority: {cause}.")
        raise Problem(template, path=broker.ca, cause=cause_of(error)) from None


def _explain(broker: Broker, error: aiomqtt.MqttError) -> Problem:
    cause = error.__context__
    if isinstance(error, aiomqtt.exceptions.MqttConnectError):
        template = N_(
            "The broker at {broker} turned us down ({cause}); "
            "check --broker-user and the password in MENSH_BROKER_PASSWORD."
        )
        return Problem(template, broker=broker, cause=error.rc)
    if isinstance(cause, ssl.SSLCertVerificationError):
        template = N_(
            "The certificate of the broker at {broker} is not trusted ({cause}); "
            "give its authority with --broker-ca."
        )
        return Problem(template, broker=broker, cause=cause.verify_message.rstrip("."))
    is_silent = isinstance(cause, TimeoutError) and str(error) == "Operation timed out"
    if is_silent or not isinstance(cause, OSError) or _was_cut_off(cause):
        template = N_(
            "Something listens at {broker} but does not answer as an MQTT broker; "
            "check the port, and whether it needs mqtts://."
        )
        return Problem(template, broker=broker)
    template = N_(
        "Cannot reach a broker at {broker} ({cause}); "
        "check the address, and that mensh-server is running there."
    )
    return BrokerUnreachable(template, broker=broker, cause=cause_of(cause))


def _was_cut_off(error: OSError) -> bool:
    return isinstance(error, ssl.SSLError | ConnectionResetError)
