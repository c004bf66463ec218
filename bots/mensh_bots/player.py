"""What all bots share: a strategy decides what to do, and a tempo decides when."""

from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Protocol

from mensh_bots.bot import PlannedMove
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import Card
from mensh_protocol.game.legal import may_snap, owed_moves
from mensh_protocol.game.round import Round
from mensh_protocol.game.seat_view import SeatView

QUICK_MOVES = (mv.Ready, mv.Draw)
QUICK_SHARE = 0.6


class Strategy(Protocol):
    @property
    def view(self) -> SeatView: ...

    def observe(self, happened: ev.Happened) -> None: ...

    def card_to_snap(self) -> Card | None:
        """Asked only while this seat may snap. The same table must get the same answer."""

    def choose(self) -> mv.RoundMove:
        """One of several owed moves. Asked once for each decision, so it may roll dice."""


@dataclass(frozen=True, slots=True)
class Tempo:
    reaction: tuple[float, float, float]
    """The quickest, the slowest and the most usual seconds to a snap."""
    thinking: float
    """The usual seconds for any other move. It never depends on the cards: that would be a tell."""
    attention: float = 1.0
    """The share of discards at which the bot thinks of snapping at all."""


class Player:
    """A `Bot`. It rolls its dice when something happens, never when it is asked again."""

    def __init__(self, seat: int, strategy: Strategy, tempo: Tempo, rng: Random) -> None:
        self._seat = seat
        self._strategy = strategy
        self._tempo = tempo
        self._rng = rng
        self._reaction: float | None = None
        self._decided: tuple[int, PlannedMove] | None = None

    def observe(self, happened: ev.Happened) -> None:
        self._strategy.observe(happened)
        if isinstance(happened.event, ev.Discarded):
            noticed = self._rng.random() < self._tempo.attention
            self._reaction = self._rng.triangular(*self._tempo.reaction) if noticed else None

    def plan(self) -> PlannedMove | None:
        round = self._strategy.view.table.live_round
        return None if round is None else self._snap(round) or self._owed_move(round)

    def _snap(self, round: Round) -> PlannedMove | None:
        if self._reaction is None or not may_snap(self._strategy.view.table, self._seat):
            return None
        card = self._strategy.card_to_snap()
        if card is None:
            return None
        # `seen` makes a grab at the next discard a new move, with a whole reaction time of its own.
        seen = max(round.snaps_since, round.changed_at.get(card, 0))
        return PlannedMove(mv.Snap(card, seen=seen), self._reaction)

    def _owed_move(self, round: Round) -> PlannedMove | None:
        owed = list(islice(owed_moves(self._strategy.view.table, self._seat), 2))
        if not owed:
            return None
        last_change = max([round.step_since, *round.changed_at.values()])
        if self._decided is None or self._decided[0] != last_change:
            move = self._strategy.choose() if len(owed) > 1 else owed[0]
            delay = self._tempo.thinking * self._rng.uniform(0.75, 1.25)
            delay *= QUICK_SHARE if isinstance(move, QUICK_MOVES) else 1
            self._decided = last_change, PlannedMove(move, delay)
        return self._decided[1]
