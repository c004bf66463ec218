"""Rates the moves of one decision by the chance of winning after each."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TypeAlias

from mensh_bots.expert.beliefs import Beliefs
from mensh_bots.expert.evaluator import Evaluator
from mensh_bots.expert.lookahead import Lookahead
from mensh_bots.expert.position import (
    CardEstimate,
    Position,
    changed,
    highest,
    lowest,
    snapped,
    swapped,
)
from mensh_bots.shortlist import SHORTLIST_SIZE, hands_of, interleaved, moves_among
from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import HAND_SIZE, MAX_SEATS, Card
from mensh_protocol.game.powers import Step
from mensh_protocol.game.round import Round
from mensh_protocol.game.table import PublicTable

RIVAL_CARDS = 10
"""Moves are sought among this many of the rivals' cards, shared out evenly."""
FAIR_BET = 0.5
"""A snap must be likelier than this to be right, or the expert would gamble in every lost round."""
MOST_SNAPS = 8

EvaluatorFactory: TypeAlias = Callable[[Round, int, Position, Sequence[float]], Evaluator]
"""Creates an evaluator from the round, my seat, the position and the points that it omits."""


def likely_matches(beliefs: Beliefs, me: int) -> list[Card]:
    """Return the cards that probably match the pile: the surest first, and then my own first."""
    round = beliefs.round
    if round.top is None:
        return []
    odds = {card: beliefs.odds(round.tags[card]).get(round.top, 0) for card in round.targets()}
    likely = [card for card in odds if odds[card] > FAIR_BET]
    return sorted(likely, key=lambda card: (-odds[card], card[0] != me))[:MOST_SNAPS]


class MoveSearch:
    """Rates moves on the table as it lies. It is out of date after the next event."""

    def __init__(
        self,
        me: int,
        beliefs: Beliefs,
        make_evaluator: EvaluatorFactory,
        also: Collection[Card] = (),
    ) -> None:
        """The position holds each hand's most important cards, those looked at, and `also`."""
        self._me = me
        self._beliefs = beliefs
        self._round = round = beliefs.round
        self._cards = {card: beliefs.estimate(tag) for card, tag in round.tags.items()}
        self._hands = [self._by_importance(hand) for hand in hands_of(round)]
        included = {card for hand in self._hands for card in hand[:SHORTLIST_SIZE]}
        included.update(round.looked, also)
        self.position: Position = tuple(
            tuple(self._cards[card] for card in hand if card in included) for hand in self._hands
        )
        omitted_points = [
            sum(self._cards[card].points for card in hand if card not in included)
            for hand in self._hands
        ]
        self.evaluator = make_evaluator(round, me, self.position, omitted_points)
        self._lookahead = Lookahead(me, beliefs, self.evaluator, self.position)

    def rate_moves(
        self, table: PublicTable, also: Collection[Card] = ()
    ) -> dict[mv.RoundMove, float]:
        """Return the chance of winning after each owed move among important cards and `also`."""
        theirs = min(SHORTLIST_SIZE, RIVAL_CARDS // len(self.evaluator.rivals))
        is_crowded = len(self._cards) > MAX_SEATS * HAND_SIZE
        mine = HAND_SIZE if is_crowded else SHORTLIST_SIZE
        cards = [
            card
            for seat, hand in enumerate(self._hands)
            for card in hand[: mine if seat == self._me else theirs]
        ]
        moves = moves_among(table, self._me, [*cards, *also])
        return {move: self.chance_after(move) for move in moves}

    def rate_snaps(self, cards: Sequence[Card]) -> dict[Card | None, float]:
        """Return the chance of winning after a snap of each card, and under None after no snap.

        The cards must be part of the position: pass them to the constructor as `also`.
        """
        round, position, face = self._round, self.position, self._round.top
        assert face is not None
        rivals = {seat for seat in self.evaluator.rivals if position[seat]}
        rivals -= {*round.attempted, round.knocker}
        chances: dict[Card | None, float] = {
            None: self._lookahead.after_their_snaps(position, face, rivals)
        }
        for card in cards:
            estimate = self._cards[card]
            chances[card] = self._lookahead.after_my_snap(position, card[0], estimate, face, rivals)
        return chances

    def chance_after(self, move: mv.RoundMove) -> float:
        """Return the chance of winning after an owed move, whose cards are in the position."""
        me, position, lookahead, round = self._me, self.position, self._lookahead, self._round
        match move:
            case mv.Knock():
                return self.evaluator.chance_at(position, "my_knock")
            case mv.Draw() if round.knocker is None:
                return self.evaluator.chance_at(position, "before_draw")
            case mv.Discard() if round.drawn is not None:
                return lookahead.after_discard(position, self._beliefs.estimate(round.drawn))
            case mv.Replace(slot) if round.drawn is not None:
                old, new = self._cards[me, slot], self._beliefs.estimate(round.drawn)
                return lookahead.after_discard(changed(position, me, old, new), old)
            case mv.Give(slot):
                gift = self._cards[me, slot]
                position = changed(changed(position, me, gift), round.debts[me][0], into=gift)
            case mv.AddTo(seat):
                position = changed(position, seat, into=lookahead.fresh_card)
            case mv.Swap((a, b)):
                position = swapped(position, a[0], self._cards[a], b[0], self._cards[b])
            case mv.Look(card):
                return self._after_look(card)
        return lookahead.chance(position)

    def chance_if_idle(self) -> float:
        """Return the chance of winning with no move of mine, once rivals have made their gives."""
        position = self.position
        for seat, (owner, _) in self._round.debts.items():
            if position[seat]:
                gift = highest(position[seat])
                position = changed(changed(position, seat, gift), owner, into=gift)
        return self._lookahead.chance(position)

    def _by_importance(self, hand: list[Card]) -> list[Card]:
        """Return the lowest card, the least known, the highest, the second lowest, and so on."""
        cards = self._cards
        return interleaved(
            hand,
            lambda card: cards[card].points,
            lambda card: -cards[card].variance,
            lambda card: -cards[card].points,
        )

    def _after_look(self, card: Card) -> float:
        """Return the mean, over all that the look may show, of the best that I could then do."""
        estimate = self._cards[card]
        total = 0.0
        for share, shown in self._beliefs.look_outcomes(estimate, self._me):
            position = changed(self.position, card[0], estimate, shown)
            outcomes = self._follow_ups(position, card[0], shown)
            total += share * max(map(self._lookahead.chance, outcomes))
        return total

    def _follow_ups(
        self, position: Position, owner: int, shown: CardEstimate
    ) -> Iterator[Position]:
        """Yield the positions that I could reach once a look has shown this card."""
        me, round = self._me, self._round
        yield position
        if shown.face == round.top and me not in round.attempted and position[me]:
            yield snapped(position, me, owner, shown)
        if len(round.power) == 1:
            return
        if round.looked:
            first = round.looked[0]
            yield swapped(position, owner, shown, first[0], self._cards[first])
            return
        will_look = round.power[1] is Step.LOOK_ANY
        for seat, other in self._partners(position, owner):
            seen = other.looked_at_by(me) if will_look else other
            looked = changed(position, seat, other, seen)
            yield looked
            yield swapped(looked, owner, shown, seat, seen)

    def _partners(self, position: Position, owner: int) -> list[tuple[int, CardEstimate]]:
        """Return the card for which `owner`'s would most likely be swapped, if there is one."""
        if owner != self._me:
            return [(self._me, highest(position[self._me]))] if position[self._me] else []
        seats = [s for s in self.evaluator.rivals if position[s] and s != self._round.knocker]
        offers = [(seat, lowest(position[seat])) for seat in seats]
        return sorted(offers, key=lambda offer: offer[1].points)[:1]
