"""Inviting phones from a terminal: starts or reuses a detached gateway, and names a table to it.

The gateway's port and a secret key are in a private file. A table is described to the gateway in a
message that is sealed with that key, so no browser can name one, and no other program that holds
the port can read a broker's password.
"""

import asyncio
import contextlib
from dataclasses import replace
from hashlib import sha256
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

import msgspec
from nacl.exceptions import CryptoError
from nacl.secret import SecretBox
from nacl.utils import random

from mensh_client.connect.local_server import start_detached
from mensh_client.connect.server_info import ServerInfo
from mensh_client.options import ClientOptions
from mensh_protocol.game.text import name_key
from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.support.files import read_text, write_private
from mensh_protocol.transport.broker import bracketed
from mensh_protocol.transport.interfaces import lan_addresses

if TYPE_CHECKING:
    from mensh_client.connect.connector import Connector

ALL_INTERFACES = "0.0.0.0"
FIRST_PORT = 8055
READY_LINE = '{"type":"ready"}'
REQUEST_TIMEOUT = 5.0

CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
CODE_LENGTH = 4
"""With the longest IPv4 address, the URL then fills the 32 bytes of a 25×25 QR code."""


class PhoneInvitation(msgspec.Struct, frozen=True):
    """A table at which the gateway may seat guests."""

    server: str
    table: str | None
    broker: str
    broker_user: str | None = None
    broker_password: str | None = None
    broker_ca: str | None = None

    @classmethod
    def to(cls, server: ServerInfo, table: str | None) -> Self:
        broker = server.broker
        authority = str(broker.ca.absolute()) if broker.ca else None
        return cls(server.id, table, str(broker), broker.user, broker.password, authority)

    @property
    def code(self) -> str:
        """The URL's path. It is the same for one table every time, and it is no secret."""
        digest = sha256(f"{self.server}/{name_key(self.table or '')}".encode()).digest()
        return "".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in digest[:CODE_LENGTH])

    def applied_to(self, options: ClientOptions) -> ClientOptions:
        """Returns options that lead straight to this table, with no other credentials."""
        return replace(
            options,
            join=None,
            server=self.server,
            table=self.table,
            broker=self.broker,
            broker_user=self.broker_user,
            broker_password=self.broker_password,
            broker_ca=Path(self.broker_ca) if self.broker_ca else None,
        )


class GatewayState(msgspec.Struct, kw_only=True):
    """What the detached gateway keeps in `gateway.json`, for inviters and for its next start."""

    version: Literal[1] = 1
    key: bytes = msgspec.field(default_factory=lambda: random(SecretBox.KEY_SIZE))
    port: int = FIRST_PORT
    pid: int = 0
    invitations: list[PhoneInvitation] = []
    """Oldest first. One that holds a broker's password is never stored."""

    @staticmethod
    def path_in(data_dir: Path) -> Path:
        return data_dir / "gateway.json"

    @classmethod
    def read(cls, data_dir: Path) -> Self:
        """Returns a new state if the file is missing or damaged: the next invitation refills it."""
        with contextlib.suppress(Problem, msgspec.DecodeError, RecursionError):
            state = msgspec.json.decode(read_text(cls.path_in(data_dir)), type=cls)
            if len(state.key) == SecretBox.KEY_SIZE and 0 < state.port < 65536:
                return state
        return cls()

    def write(self, data_dir: Path) -> None:
        """Raises Problem if the file cannot be written."""
        write_private(self.path_in(data_dir), msgspec.json.encode(self) + b"\n")

    def seal(self, message: bytes) -> bytes:
        return bytes(SecretBox(self.key).encrypt(message))

    def unseal(self, sealed: bytes) -> bytes | None:
        """Returns the message, or None if it was not sealed with this key."""
        try:
            return SecretBox(self.key).decrypt(sealed)
        except CryptoError:
            return None


async def invite_phones(
    connector: "Connector", server: ServerInfo, table: str, host: str = ALL_INTERFACES
) -> str:
    """Returns the URL that seats a browser at this table. Raises Problem if none can be served.

    Calling it again is cheap. It gives the computer's present address, keeps the gateway from
    exiting as idle, and restarts a gateway that has died.
    """
    data_dir, invitation = connector.client_options.data_dir, PhoneInvitation.to(server, table)
    port = await asyncio.to_thread(_register, data_dir, invitation)
    if port is None:
        arguments = ["mensh_client.web.background", str(data_dir), host]
        await start_detached(arguments, data_dir / "gateway.log", _is_ready)
        port = await asyncio.to_thread(_register, data_dir, invitation)
    if port is None:
        raise Problem(N_("The page for phones does not answer; try again."))
    return page_url(host, port) + invitation.code


def page_url(host: str, port: int) -> str:
    """Returns the URL at which other devices reach a gateway that listens on `host`."""
    if host in (ALL_INTERFACES, "::"):
        host = next(iter(lan_addresses()), "127.0.0.1")
    return f"http://{bracketed(host)}:{port}/"


def _register(data_dir: Path, invitation: PhoneInvitation) -> int | None:
    """Returns the port of this folder's gateway once it has the invitation, or None."""
    state = GatewayState.read(data_dir)
    if not state.pid:
        return None
    http = HTTPConnection("127.0.0.1", state.port, timeout=REQUEST_TIMEOUT)
    with contextlib.closing(http), contextlib.suppress(OSError, HTTPException):
        http.request("POST", "/invitations", state.seal(msgspec.json.encode(invitation)))
        if state.unseal(http.getresponse().read(1024)) == invitation.code.encode():
            return state.port
    return None


def _is_ready(output: str) -> bool:
    return READY_LINE in output.splitlines()
