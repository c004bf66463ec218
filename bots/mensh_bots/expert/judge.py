"""The chance of winning from a position.

Against each rival a weighted sum of traits gives a margin, and the chance of beating them all is
`1 / (1 + sum(exp(-margin)))`: a logistic model for two players, a softmax for more.
"""

from collections.abc import Iterable, Sequence
from math import erf, exp, sqrt
from operator import mul
from typing import Literal, NamedTuple, TypeAlias

from mensh_bots.expert.position import Hand, Position
from mensh_bots.expert.traits import Showdown, Traits, showdown, traits
from mensh_protocol.game.cards import KNOCK_LIMIT, STANDARD_DECK, Deck, Face, deck_size
from mensh_protocol.game.powers import Step
from mensh_protocol.game.round import Round

Moment: TypeAlias = Literal["after_turn", "before_draw", "my_knock", "last_turns"]
Weights: TypeAlias = dict[Moment, Sequence[float]]
"""One for each of the moment's `FIELDS`."""

_BOTH_HANDS = tuple(f"{whose} {trait}" for whose in ("my", "their") for trait in Traits._fields)
FIELDS: dict[Moment, tuple[str, ...]] = {
    "after_turn": _BOTH_HANDS,
    "before_draw": _BOTH_HANDS,
    "my_knock": Showdown._fields,
    "last_turns": Showdown._fields,
}


class Measure(NamedTuple):
    traits: Traits
    strength: float
    """Its part in the margin after a turn."""
    score: float
    """With the fine that its owner may have to pay for a failed knock."""


def chance_from(margins: Iterable[float]) -> float:
    return 1 / (1 + sum([exp(min(-margin, 50)) for margin in margins]))


def dot(weights: Iterable[float], values: Iterable[float]) -> float:
    total: float = sum(map(mul, weights, values))
    return total


class Judge:
    """Made for one decision, whose positions share most hands: each hand is measured once."""

    def __init__(
        self, round: Round, me: int, now: Position, ballast: Sequence[float], weights: Weights
    ) -> None:
        """`ballast` is, by seat, the points of the cards that positions leave out."""
        self.rivals = [seat for seat in range(round.seats) if seat != me]
        self._round = round
        self._me = me
        self._ballast = ballast
        self._weights = weights
        self._knocker = me if round.knocker is None else round.knocker
        self._turns_left = [self._has_turn_left(seat) for seat in range(round.seats)]
        self._unit = _STANDARD_SIZE / (_usual_size(round.options.deck) or 1)
        self._my_faces = _faces([now[me]])
        self._their_faces = _faces(now[seat] for seat in self.rivals)
        self._measures: dict[tuple[int, Hand], Measure] = {}
        self._last_margins: dict[tuple[Hand, int, Hand], float] = {}

    def chance(self, position: Position) -> float:
        """Once the turn in play is over."""
        mine = position[self._me]
        if self._round.knocker is not None:
            return chance_from([self._last_margin(mine, s, position[s]) for s in self.rivals])
        strength = self.measure(self._me, mine).strength
        return chance_from([strength - self.measure(s, position[s]).strength for s in self.rivals])

    def chance_at(self, position: Position, moment: Moment) -> float:
        weights = self._weights[moment]
        return chance_from([dot(weights, row) for row in self.rows(position, moment)])

    def rows(self, position: Position, moment: Moment) -> list[tuple[float, ...]]:
        """For each rival, the numbers that the weights of this moment multiply."""
        mine = position[self._me]
        if moment in ("my_knock", "last_turns"):
            return [self._showdown(mine, seat, position[seat]) for seat in self.rivals]
        my_traits = self.measure(self._me, mine).traits
        return [my_traits + self.measure(seat, position[seat]).traits for seat in self.rivals]

    def measure(self, seat: int, hand: Hand) -> Measure:
        measure = self._measures.get((seat, hand))
        if measure is None:
            is_mine, weights = seat == self._me, self._weights["after_turn"]
            across = self._their_faces if is_mine else self._my_faces
            row = traits(hand, self._ballast[seat], seat, self._me, across, self._unit)
            strength = dot(weights, row) if is_mine else -dot(weights[len(row) :], row)
            measure = self._measures[seat, hand] = Measure(row, strength, self._score(seat, hand))
        return measure

    def _score(self, seat: int, hand: Hand) -> float:
        points = self._ballast[seat] + sum([card.points for card in hand])
        fine = self._round.options.failed_knock
        if fine and seat == self._knocker:
            doubt = sqrt(0.01 + 2 * sum(card.variance for card in hand))
            points += fine * (1 + erf((points - KNOCK_LIMIT - 0.5) / doubt)) / 2
        return points

    def _last_margin(self, mine: Hand, rival: int, theirs: Hand) -> float:
        margin = self._last_margins.get((mine, rival, theirs))
        if margin is None:
            margin = dot(self._weights["last_turns"], self._showdown(mine, rival, theirs))
            self._last_margins[mine, rival, theirs] = margin
        return margin

    def _showdown(self, mine: Hand, rival: int, theirs: Hand) -> Showdown:
        me, them = self.measure(self._me, mine), self.measure(rival, theirs)
        lead, turns_left = (them.score - me.score) * self._unit, self._turns_left
        return showdown(me.traits, them.traits, lead, turns_left[self._me], turns_left[rival])

    def _has_turn_left(self, seat: int) -> bool:
        """After the knock that was made, or else after mine."""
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
