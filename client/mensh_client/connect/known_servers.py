"""Which key each server had when this computer first played on it."""

from pathlib import Path
from typing import Literal

import msgspec

from mensh_client.connect.server_info import ServerInfo
from mensh_protocol.game.text import name_key
from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.support.files import read_text, write_private


class _Stored(msgspec.Struct):
    version: Literal[1]
    servers: dict[str, dict[str, str]]
    """By the server's name, then by its broker's address: its id."""


class KnownServers:
    def __init__(self, data_dir: Path) -> None:
        self._path = data_dir / "servers.json"

    def without_impostors(self, servers: list[ServerInfo]) -> list[ServerInfo]:
        """Where a known server is among several of one name, drop those that are not known."""
        stored = self._read().servers
        known = [s for s in servers if s.id in stored.get(name_key(s.name), {}).values()]
        taken = {name_key(server.name) for server in known}
        return [s for s in servers if s in known or name_key(s.name) not in taken]

    def check(self, server: ServerInfo, trust_new_key: bool) -> None:
        """Remember a server that is new. Raise Problem for one whose key has changed."""
        stored = self._read()
        ids = stored.servers.setdefault(name_key(server.name), {})
        address = f"localhost:{server.broker.port}" if server.broker.is_loopback else server.broker
        known = ids.get(str(address))
        if known == server.id:
            return
        if known and not trust_new_key and server.id not in ids.values():
            template = N_(
                "The server “{server}” has a different key than last time, so it may be an "
                "impostor; if its owner says that the id is {id}, add --trust-new-key."
            )
            raise Problem(template, server=server.name, id=server.id)
        ids[str(address)] = server.id
        write_private(self._path, msgspec.json.format(msgspec.json.encode(stored)) + b"\n")

    def _read(self) -> _Stored:
        if not self._path.exists():
            return _Stored(1, {})
        try:
            return msgspec.json.decode(read_text(self._path), type=_Stored)
        except (msgspec.DecodeError, RecursionError):
            template = N_(
                "The list of known servers in {path} is damaged or from a newer mensh; "
                "move it away to start a new one."
            )
            raise Problem(template, path=self._path) from None
