"""This player's part in a fair deal: add randomness before it, and check it all afterwards."""

from random import Random

from mensh_client.session.news import Fairness, RoundChecked
from mensh_protocol.game import events as ev
from mensh_protocol.game.audit import Mismatch, audit
from mensh_protocol.game.moves import Salt
from mensh_protocol.game.view import View


class Witness:
    def __init__(self, player: str, rng: Random) -> None:
        self.view = View()
        self._player = player
        self._rng = rng
        self._story: list[ev.Happened] = []
        self._salt: Salt | None = None
        self._saw_commitment = False
        """Live, that is. If not, an earlier client with this key may have sent the salt."""
        self._seed_was_swapped = False

    def salt(self) -> Salt | None:
        """What to send, if a deal is waiting for this player."""
        room = self.view.table.room
        if room.commitment is None or room.seat_of(self._player) is None:
            return None
        if self._salt is None or self._salt.commitment != room.commitment:
            self._salt = Salt(room.commitment, self._rng.randbytes(32).hex())
        return self._salt

    def observe(self, happened: ev.Happened, is_live: bool) -> RoundChecked | None:
        event, table = happened.event, self.view.table
        if isinstance(event, ev.Committed):
            # A server that could commit again after seeing the salts could choose the deal.
            self._seed_was_swapped |= table.room.commitment is not None
            self._saw_commitment = is_live
        if table.live_round is None and not isinstance(event, ev.Dealt):
            self._story.clear()
        self._story.append(happened)
        self.view.observe(happened)
        if not isinstance(event, ev.Ended):
            return None
        checked = RoundChecked(tuple(self._story), self._fairness(), is_live)
        self._seed_was_swapped, self._saw_commitment = False, is_live
        return checked

    def _fairness(self) -> Fairness:
        try:
            audit(self._story, self._player)
        except Mismatch:
            return "mismatch"
        start, round = self._story[0].event, self.view.table.round
        assert isinstance(start, ev.Players) and round
        seat, salts = start.room.seat_of(self._player), round.dealt.salts
        listed = salts[seat] if seat is not None and seat < len(salts) else None
        if self._seed_was_swapped:
            return "mismatch"
        if listed and round.commitment and self._salt == Salt(round.commitment, listed):
            return "verified"
        return "mismatch" if listed and self._saw_commitment else "unsalted"
