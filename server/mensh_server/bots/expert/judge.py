"""The chance of winning from a position.

Against each rival a weighted sum of traits gives a margin, and the chance of beating them all is
`1 / (1 + sum(exp(-margin)))`: a logistic model for two players, a softmax for more.
"""

from collections.abc import Iterable, Sequence
from math import erf, exp, sqrt
from operator import mul
from typing import Literal, TypeAlias

from mensh_protocol.game.cards import KNOCK_LIMIT, STANDARD_DECK, Deck, Face, deck_size
from mensh_protocol.game.powers import Step
from mensh_protocol.game.round import Round
from mensh_server.bots.expert.position import Hand, Position
from mensh_server.bots.expert.traits import Showdown, Traits, showdown, traits

Moment: TypeAlias = Literal["after_turn", "before_draw", "showdown"]
Weights: TypeAlias = dict[Moment, Sequence[float]]
"""For a showdown, one for each of its fields; else one for each trait of mine, then of theirs."""


def chance_from(margins: Iterable[float]) -> float:
    return 1 / (1 + sum([exp(min(-margin, 50)) for margin in margins]))


def dot(weights: Iterable[float], values: Iterable[float]) -> float:
    total: float = sum(map(mul, weights, values))
    return total


class Judge:
    """Made for one decision, whose positions share most hands: each hand is measured once."""

    def __init__(self, round: Round, me: int, now: Position, weights: Weights) -> None:
        self.rivals = [seat for seat in range(round.seats) if seat != me]
        self._round = round
        self._me = me
        self._weights = weights
        self._unit = _STANDARD_SIZE / (_usual_size(round.options.deck) or 1)
        self._my_faces = _faces([now[me]])
        self._their_faces = _faces(now[seat] for seat in self.rivals)
        self._traits: dict[tuple[int, Hand], Traits] = {}
        self._strengths: dict[tuple[int, Hand], float] = {}

    def chance(self, position: Position) -> float:
        """Once the turn in play is over."""
        if self._round.knocker is not None:
            return self.chance_at(position, "showdown")
        mine = self.strength(self._me, position[self._me])
        return chance_from([mine - self.strength(seat, position[seat]) for seat in self.rivals])

    def chance_at(self, position: Position, moment: Moment) -> float:
        """A showdown before anybody's knock is the one that my knock would bring."""
        weights = self._weights[moment]
        return chance_from([dot(weights, row) for row in self.rows(position, moment)])

    def rows(self, position: Position, moment: Moment) -> list[tuple[float, ...]]:
        """For each rival, the numbers that the weights of this moment multiply."""
        if moment == "showdown":
            return [self._showdown(position, seat) for seat in self.rivals]
        mine = self._measure(self._me, position[self._me])
        return [mine + self._measure(seat, position[seat]) for seat in self.rivals]

    def strength(self, seat: int, hand: Hand) -> float:
        strength = self._strengths.get((seat, hand))
        if strength is None:
            weights, hand_traits = self._weights["after_turn"], self._measure(seat, hand)
            if seat == self._me:
                strength = dot(weights, hand_traits)
            else:
                strength = -dot(weights[len(hand_traits) :], hand_traits)
            self._strengths[seat, hand] = strength
        return strength

    def _measure(self, seat: int, hand: Hand) -> Traits:
        measured = self._traits.get((seat, hand))
        if measured is None:
            across = self._their_faces if seat == self._me else self._my_faces
            measured = self._traits[seat, hand] = traits(hand, seat, self._me, across, self._unit)
        return measured

    def _showdown(self, position: Position, rival: int) -> Showdown:
        mine, theirs = self._final(position, self._me), self._final(position, rival)
        return showdown(mine, theirs, self._has_turn_left(self._me), self._has_turn_left(rival))

    def _final(self, position: Position, seat: int) -> Traits:
        """A hand's traits, with the fine that its owner may have to pay for a failed knock."""
        hand, measured = position[seat], self._measure(seat, position[seat])
        fine = self._round.options.failed_knock
        if not fine or seat != self._knocker:
            return measured
        excess = sum(card.points for card in hand) - KNOCK_LIMIT - 0.5
        fails = (1 + erf(excess / sqrt(0.01 + 2 * sum(card.variance for card in hand)))) / 2
        return measured._replace(points=measured.points + fails * fine * self._unit / 10)

    @property
    def _knocker(self) -> int:
        return self._me if self._round.knocker is None else self._round.knocker

    def _has_turn_left(self, seat: int) -> bool:
        round = self._round
        active = round.active or 0
        if seat == active:
            return seat != self._me and round.step in (Step.DRAW, Step.PLAY)
        return (seat - active) % round.seats < ((self._knocker - active - 1) % round.seats) + 1


def _faces(hands: Iterable[Hand]) -> frozenset[Face]:
    return frozenset(card.face for hand in hands for card in hand if card.face)


def _usual_size(deck: Deck) -> float:
    return sum(kind.count * abs(kind.points) for kind in deck.values()) / deck_size(deck)


_STANDARD_SIZE = _usual_size(STANDARD_DECK)
