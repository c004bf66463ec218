"""The expert as a `Strategy`."""

from collections.abc import Collection

from mensh_bots.expert.decision import Decision
from mensh_bots.expert.judge import Weights
from mensh_bots.expert.tells import Reader
from mensh_bots.expert.weights import CROWD, DUEL
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import Card
from mensh_protocol.game.legal import owed_moves
from mensh_protocol.game.powers import Step

FAIR_BET = 0.5
"""A snap less likely than this to be right is not weighed, so it never flails in a lost round."""
MOST_GRABS = 8
PATIENCE = 12
IMPATIENCE = 0.04
"""The chance of winning that it gives up, for each lap beyond its patience, to end the round."""


class Expert:
    def __init__(self, seat: int, weights: Weights | None = None) -> None:
        self._seat = seat
        self._weights = weights
        self._reader = Reader(seat)
        self.view = self._reader.view
        self._snap: list[Card | None] = []
        """The answer for the table as it lies, once it has been worked out."""

    def observe(self, happened: ev.Happened) -> None:
        self._reader.observe(happened)
        if not isinstance(happened.event, ev.Turn | ev.Drew | ev.Held):
            self._snap.clear()

    def card_to_snap(self) -> Card | None:
        if not self._snap:
            self._snap.append(self._best_snap())
        return self._snap[0]

    def choose(self) -> mv.RoundMove:
        if self.may_knock:
            return mv.Knock() if self.gain_from_knocking() > 0 else mv.Draw()
        return self.decision().best_move(self.view.table)

    @property
    def may_knock(self) -> bool:
        drawing = self._reader.beliefs.round.step is Step.DRAW
        return drawing and mv.Knock() in owed_moves(self.view.table, self._seat)

    def decision(self, also: Collection[Card] = ()) -> Decision:
        beliefs = self._reader.beliefs
        weights = self._weights or (DUEL if beliefs.round.seats == 2 else CROWD)
        return Decision(self._seat, beliefs, weights, also)

    def gain_from_knocking(self) -> float:
        round, decision = self._reader.beliefs.round, self.decision()
        boredom = IMPATIENCE * max(0, round.turns // round.seats - PATIENCE)
        knocking = decision.judge.chance_at(decision.position, "my_knock")
        return knocking + boredom - decision.judge.chance_at(decision.position, "before_draw")

    def _best_snap(self) -> Card | None:
        beliefs = self._reader.beliefs
        round, top = beliefs.round, beliefs.round.top
        assert top is not None
        odds = {card: beliefs.odds(round.tags[card]).get(top, 0) for card in round.targets()}
        likely = [card for card in odds if odds[card] > FAIR_BET]
        likely.sort(key=lambda card: (-odds[card], card[0] != self._seat))
        cards = likely[:MOST_GRABS]
        return self.decision(cards).best_snap(cards, top) if cards else None
