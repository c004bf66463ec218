"""Starts a round fairly: commits to a seed, collects each player's salt, and then deals."""

from math import inf
from random import Random

from msgspec.structs import replace

from mensh_protocol.game import events as ev
from mensh_protocol.game.cards import MIN_SEATS
from mensh_protocol.game.dealer import Dealer
from mensh_protocol.game.moves import Salt
from mensh_protocol.game.shuffle import SEED_BYTES, commitment_to

SALT_WAIT = 2.0
SALT_WAIT_AFTER_OUTAGE = 15.0
"""Salts are not journalled, so clients need the time to reconnect and send them again."""


class DealScheduler:
    def __init__(self, dealer: Dealer, rng: Random) -> None:
        self._dealer = dealer
        self._rng = rng
        self._salts: dict[str, str] = {}
        self._give_up_at = -inf

    def commit(self, now: float) -> None:
        self._dealer.seed = self._rng.randbytes(SEED_BYTES)
        self._dealer.announce(ev.Committed(commitment_to(self._dealer.seed)))
        self._salts.clear()
        self._give_up_at = now + SALT_WAIT

    def add_salt(self, player: str, move: Salt) -> None:
        """Only a player's first salt for the current commitment counts."""
        if move.commitment == self._dealer.table.room.commitment:
            self._salts.setdefault(player, move.salt)

    def resume(self, now: float) -> None:
        self._give_up_at = now + SALT_WAIT_AFTER_OUTAGE

    def schedule(self, now: float) -> float | None:
        """Returns when to call `act`: once every salt is in, or the wait for them is over."""
        room = self._dealer.table.room
        if room.commitment is None:
            return None
        asked = [seat for seat in room.seats if seat.bot is None and seat.presence != "away"]
        return now if all(seat.id in self._salts for seat in asked) else self._give_up_at

    def act(self, now: float) -> None:
        """Deal, or withdraw the commitment if too few players are left."""
        room = self._dealer.table.room
        count = len(room.seats)
        if count < MIN_SEATS:
            self._dealer.announce(ev.Players(room.names, replace(room, commitment=None)))
            return
        first = self._rng.randrange(count) if room.last_first is None else room.last_first + 1
        salts = tuple(self._salts.get(seat.id) for seat in room.seats)
        self._dealer.deal(self._dealer.seed, first % count, salts)
