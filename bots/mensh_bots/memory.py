"""A memory like a person's: faces fade to a rough idea, and now and then get muddled."""

from dataclasses import dataclass
from random import Random

from mensh_protocol.game import events as ev
from mensh_protocol.game.cards import FACES, Card, Deck, Face, deck_size
from mensh_protocol.game.round import Round
from mensh_protocol.game.seat_view import SeatView


@dataclass(frozen=True, slots=True)
class Lapses:
    """Chances that are rolled for each remembered card, once in each lap of the table."""

    own: float = 0.0
    others: float = 0.0
    muddle: float = 0.0
    """The share of lapses that leave a neighbouring face behind, and so lead to wrong snaps."""
    blur: float = 0.0
    """How far off, in points, the rough idea of a forgotten card usually is."""


def mean_points(deck: Deck) -> float:
    return sum(kind.count * kind.points for kind in deck.values()) / deck_size(deck)


class Memory:
    """Keyed by tag, so what is remembered or half remembered of a card moves with it."""

    def __init__(self, seat: int, lapses: Lapses, rng: Random) -> None:
        self.view = SeatView()
        self._seat = seat
        self._lapses = lapses
        self._rng = rng
        self._rough_points: dict[int, float] = {}

    def observe(self, happened: ev.Happened) -> None:
        self.view.observe(happened)
        round = self.view.table.round
        if happened.event == ev.Turn(self._seat) and round and not round.options.memory_aid:
            self._fade(round)

    def points(self, round: Round, card: Card) -> float | None:
        """What the card seems to be worth, or None if nothing of it is remembered."""
        face = self.view.face(card)
        return round.options.deck[face].points if face else self._rough_points.get(round.tags[card])

    def _fade(self, round: Round) -> None:
        lapses, deck, known = self._lapses, round.options.deck, self.view.known
        for (owner, _), tag in round.tags.items():
            chance = lapses.own if owner == self._seat else lapses.others
            if tag not in known or self._rng.random() >= chance:
                continue
            face = known.pop(tag)
            if self._rng.random() < lapses.muddle:
                known[tag] = self._neighbour(face, deck)
            elif owner == self._seat:
                self._rough_points[tag] = self._rng.gauss(deck[face].points, lapses.blur)

    def _neighbour(self, face: Face, deck: Deck) -> Face:
        near = [other for other in deck if abs(FACES.index(other) - FACES.index(face)) == 1]
        return self._rng.choice(sorted(near) or [face])
