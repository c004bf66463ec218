"""The socket under an MQTT client: connecting it, reading it in bulk, and shutting it down."""

import asyncio
import functools
import os
import socket
from typing import Any

from mensh_protocol.support.files import cause_of
from mensh_protocol.transport import packets
from mensh_protocol.transport.attempts import first_success

READ_SIZE = 32_768
NEXT_ADDRESS_AFTER = 0.25


class SplittingSocket(socket.socket):
    """Takes QoS 0 messages out of a plain TCP stream, and leaves the other packets to paho.

    paho needs ten times as long for a message, most of it in reading the header byte by byte.
    """

    def __init__(self, connected: socket.socket, messages: list[tuple[str, bytes]]) -> None:
        super().__init__(fileno=connected.detach())
        self._messages = messages
        self._splitter = packets.PacketSplitter()
        self._for_paho = bytearray()

    def recv(self, size: int, flags: int = 0, /) -> bytes:
        if not self._for_paho:
            if not (data := super().recv(READ_SIZE)):
                return data
            self._split(data)
            if not self._for_paho:
                raise BlockingIOError
        taken = bytes(self._for_paho[:size])
        del self._for_paho[:size]
        return taken

    def pending(self) -> int:
        return len(self._for_paho)

    def receive_messages(self) -> bool:
        """Reads once. Returns whether that is all, or paho has a packet or an error to read."""
        try:
            data = super().recv(READ_SIZE)
        except BlockingIOError:
            return not self._for_paho
        self._split(data)
        return bool(data) and not self._for_paho

    def send_some(self, data: bytes) -> bytes:
        """Returns what could not be written. paho then queues that, or meets the same error."""
        try:
            return data[self.send(data) :]
        except OSError:
            return data

    def _split(self, data: bytes) -> None:
        try:
            complete = self._splitter.feed(data)
        except ValueError:
            raise ConnectionResetError from None
        for packet, body_at in complete:
            if packet[0] & ~packets.RETAIN != packets.PUBLISH:
                self._for_paho += packet
                continue
            try:
                topic, payload_at = packets.read_string(packet, body_at, len(packet))
            except ValueError:
                continue
            self._messages.append((topic, packet[payload_at:]))


async def connect(host: str, port: int, timeout: float) -> socket.socket:
    """Tries each of the host's addresses. Raises OSError."""
    loop = asyncio.get_running_loop()
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=socket.AI_NUMERICHOST)
    except socket.gaierror:
        found = await loop.getaddrinfo(host, port, type=socket.SOCK_STREAM)

    async def attempt(family: int, address: Any) -> socket.socket:
        sock = socket.socket(family)
        try:
            sock.setblocking(False)
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            await asyncio.wait_for(loop.sock_connect(sock, address), timeout)
        except BaseException:
            sock.close()
            raise
        return sock

    attempts = [functools.partial(attempt, family, address) for family, *_, address in found]
    return await first_success(attempts, NEXT_ADDRESS_AFTER, socket.socket.close)


def connect_failure(error: OSError) -> str:
    """asyncio words every failure as "Connect call failed"."""
    if isinstance(error, ConnectionRefusedError):
        return "Connection refused"
    if isinstance(error, TimeoutError):
        return "timed out"
    return os.strerror(error.errno) if error.errno and error.errno > 0 else cause_of(error)


def shut_down(descriptor: int) -> None:
    """paho then reads the end of the stream, and closes the socket in its own way."""
    borrowed = socket.socket(fileno=descriptor)
    try:
        borrowed.shutdown(socket.SHUT_RDWR)
    finally:
        borrowed.detach()
