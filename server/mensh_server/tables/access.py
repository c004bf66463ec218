"""Who may come to a table: its password, its seats, and whom the host has removed."""

from collections import deque
from collections.abc import Collection
from dataclasses import dataclass
from hashlib import sha256
from hmac import compare_digest
from itertools import islice, takewhile
from random import Random
from unicodedata import normalize

from msgspec.structs import replace

from mensh_protocol.game.cards import MAX_SEATS
from mensh_protocol.game.room import MAX_SPECTATORS, Room
from mensh_protocol.wire.crypto import KEY_BYTES
from mensh_protocol.wire.messages import Join, Refusal
from mensh_server.tables.limits import WRONG_PASSWORDS, TokenBucket
from mensh_server.tables.member import Member
from mensh_server.tables.names import is_taken
from mensh_server.tables.saved import Lock

MAX_QUEUED = 1000
QUEUE_PATIENCE = 4.0
"""A client that has not repeated its `Join` for this long loses its place."""


@dataclass(slots=True)
class _Place:
    asked_at: float
    has_repeated: bool = False


class PasswordQueue:
    """Limits how often a table can be told a wrong password, and takes those who wait in turn.

    Keys cost nothing, so the limit is for the whole table. Over it, a password is not looked at,
    since letting the right one in at once would answer every guess. Clients repeat their `Join`,
    and are checked in the order of their arrival.
    """

    def __init__(self) -> None:
        self._wrong = TokenBucket(WRONG_PASSWORDS)
        self._places: dict[str, _Place] = {}

    def take_turn(self, player: str, now: float) -> bool:
        """Return whether this player's password may be checked now; if not, queue them."""
        self._places = {
            other: place
            for other, place in self._places.items()
            if now - place.asked_at < QUEUE_PATIENCE
        }
        earlier = takewhile(lambda other: other != player, self._places)
        waiting = (other for other in earlier if self._places[other].has_repeated)
        ahead = sum(1 for _ in islice(waiting, WRONG_PASSWORDS.burst))
        if not self._wrong.wait(now, ahead + 1):
            self._places.pop(player, None)
            return True
        is_known = player in self._places
        if not is_known and len(self._places) >= MAX_QUEUED:
            self._evict_one()
        if is_known or len(self._places) < MAX_QUEUED:
            self._places[player] = _Place(now, has_repeated=is_known)
        return False

    def count_wrong(self, now: float) -> None:
        self._wrong.take(now)

    def _evict_one(self) -> None:
        for player, place in self._places.items():
            if not place.has_repeated:
                del self._places[player]
                return


class AccessControl:
    def __init__(self, rng: Random) -> None:
        self.lock: Lock | None = None
        self._rng = rng
        self._queue = PasswordQueue()
        self._removed: deque[tuple[str, int]] = deque(maxlen=MAX_SEATS + MAX_SPECTATORS)

    @property
    def key(self) -> bytes | None:
        """What seals the shared topic, at a table with a password."""
        return self.lock.key if self.lock else None

    def is_password(self, password: str) -> bool:
        """Whether this is the table's password. An open table's is the empty one."""
        lock = self.lock
        return compare_digest(lock.digest, _digest(lock.salt, password)) if lock else not password

    def set_password(self, password: str) -> None:
        salt, key = self._rng.randbytes(16), self._rng.randbytes(KEY_BYTES)
        self.lock = Lock(salt, _digest(salt, password), key) if password else None

    def bar(self, member: Member) -> None:
        """Keep a removed member's client from coming back by itself, or from reading on."""
        self._removed.append((member.id, member.run))
        if self.lock:
            self.lock = replace(self.lock, key=self._rng.randbytes(KEY_BYTES))

    def refusal(
        self, player: str, join: Join, room: Room, members: Collection[Member], now: float
    ) -> Refusal | None:
        """Return why somebody who is not a member cannot become one, or None if they can."""
        seat = room.seat_of(player)
        was_removed = seat is not None and room.seats[seat].presence == "removed"
        if was_removed or (player, join.run) in self._removed:
            return "removed"
        if seat is not None:
            return None
        if self.lock and not join.password:
            return "password"
        if self.lock and not self._queue.take_turn(player, now):
            return "queued"
        if self.lock and not self.is_password(join.password):
            self._queue.count_wrong(now)
            return "password"
        spectators = [member.name for member in members if member.watching]
        if is_taken(join.name, (*room.names, *spectators)):
            return "name_taken"
        if join.watch:
            return "gallery_full" if len(spectators) >= MAX_SPECTATORS else None
        return "table_full" if len(room.seats) >= MAX_SEATS else None


def _digest(salt: bytes, password: str) -> bytes:
    return sha256(salt + normalize("NFC", password).encode()).digest()
