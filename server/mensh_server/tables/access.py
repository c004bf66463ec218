"""Who may come to a table."""

from collections import deque
from collections.abc import Collection
from hashlib import sha256
from hmac import compare_digest
from random import Random
from unicodedata import normalize

from msgspec.structs import replace

from mensh_protocol.game.cards import MAX_SEATS
from mensh_protocol.game.room import Room
from mensh_protocol.game.text import name_key
from mensh_protocol.wire.crypto import KEY_BYTES
from mensh_protocol.wire.messages import Dismissal, Join
from mensh_server.tables.limits import MAX_WATCHERS
from mensh_server.tables.member import Member
from mensh_server.tables.saved import Lock


class AccessControl:
    def __init__(self, rng: Random) -> None:
        self.lock: Lock | None = None
        self._rng = rng
        self._removed: deque[tuple[str, int]] = deque(maxlen=MAX_SEATS)

    @property
    def key(self) -> bytes | None:
        return self.lock.key if self.lock else None

    def set_password(self, password: str) -> None:
        salt, key = self._rng.randbytes(16), self._rng.randbytes(KEY_BYTES)
        self.lock = Lock(salt, _digest(salt, password), key) if password else None

    def show_out(self, member: Member) -> None:
        """A removed player's client must not come back by itself, nor go on reading."""
        self._removed.append((member.id, member.run))
        if self.lock:
            self.lock = replace(self.lock, key=self._rng.randbytes(KEY_BYTES))

    def objection(
        self, player: str, join: Join, room: Room, members: Collection[Member]
    ) -> Dismissal | None:
        """Why somebody who is not a member cannot become one, if there is a reason."""
        seat = room.seat_of(player)
        was_removed = seat is not None and room.seats[seat].presence == "removed"
        if was_removed or (player, join.run) in self._removed:
            return "removed"
        if seat is not None:
            return None
        lock = self.lock
        if lock and not compare_digest(lock.digest, _digest(lock.salt, join.password)):
            return "password"
        watchers = [member.name for member in members if member.watching]
        if name_key(join.name) in map(name_key, (*room.names, *watchers)):
            return "name_taken"
        if join.watch:
            return "gallery_full" if len(watchers) >= MAX_WATCHERS else None
        return "table_full" if len(room.seats) >= MAX_SEATS else None


def _digest(salt: bytes, password: str) -> bytes:
    return sha256(salt + normalize("NFC", password).encode()).digest()
