"""One decision: the chance of winning after each move that is worth a thought."""

from collections.abc import Collection, Iterator

from mensh_bots.expert.beliefs import Beliefs
from mensh_bots.expert.judge import Judge, Weights
from mensh_bots.expert.lookahead import Lookahead
from mensh_bots.expert.position import (
    Guess,
    Position,
    best,
    changed,
    snapped,
    swapped,
    worst,
)
from mensh_bots.shortlist import HAND_IN_MIND, hands_of, in_turn, moves_among
from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import HAND_SIZE, MAX_SEATS, Card, Face
from mensh_protocol.game.powers import Step
from mensh_protocol.game.table import PublicTable

RIVAL_CARDS = 10
"""Moves are sought among this many of the rivals' cards, shared out evenly."""


class Decision:
    def __init__(
        self, me: int, beliefs: Beliefs, weights: Weights, also: Collection[Card] = ()
    ) -> None:
        """The position holds each hand's most notable cards, those looked at, and `also`."""
        self._me = me
        self._beliefs = beliefs
        self._round = round = beliefs.round
        self._cards = {card: beliefs.guess(tag) for card, tag in round.tags.items()}
        self._hands = [self._notable_first(hand) for hand in hands_of(round)]
        in_mind = {card for hand in self._hands for card in hand[:HAND_IN_MIND]}
        in_mind.update(round.looked, also)
        self.position: Position = tuple(
            tuple(self._cards[card] for card in hand if card in in_mind) for hand in self._hands
        )
        ballast = [
            sum(self._cards[card].points for card in hand if card not in in_mind)
            for hand in self._hands
        ]
        self.judge = Judge(round, me, self.position, ballast, weights)
        self._ahead = Lookahead(me, beliefs, self.judge, self.position)

    def best_move(self, table: PublicTable) -> mv.RoundMove:
        theirs = min(HAND_IN_MIND, RIVAL_CARDS // len(self.judge.rivals))
        is_crowded = len(self._cards) > MAX_SEATS * HAND_SIZE
        mine = HAND_SIZE if is_crowded else HAND_IN_MIND
        cards = [
            card
            for seat, hand in enumerate(self._hands)
            for card in hand[: mine if seat == self._me else theirs]
        ]
        return max(moves_among(table, self._me, cards), key=self._chance_after)

    def best_snap(self, cards: list[Card], face: Face) -> Card | None:
        """The one of these cards that is best to grab, if any is better than sitting still."""
        round, position = self._round, self.position
        rivals = {seat for seat in self.judge.rivals if position[seat]}
        rivals -= {*round.attempted, round.knocker}
        chances: dict[Card | None, float] = {
            None: self._ahead.after_their_snaps(position, face, rivals)
        }
        for card in cards:
            guess = self._cards[card]
            chances[card] = self._ahead.after_my_snap(position, card[0], guess, face, rivals)
        return max(chances, key=chances.__getitem__)

    def _notable_first(self, hand: list[Card]) -> list[Card]:
        """The lowest card, the least known, the highest, the second lowest, and so on."""
        cards = self._cards
        return in_turn(
            hand,
            lambda card: cards[card].points,
            lambda card: -cards[card].variance,
            lambda card: -cards[card].points,
        )

    def _chance_after(self, move: mv.RoundMove) -> float:
        me, position, ahead, round = self._me, self.position, self._ahead, self._round
        match move:
            case mv.Discard() if round.drawn is not None:
                return ahead.after_discard(position, self._beliefs.guess(round.drawn))
            case mv.Replace(slot) if round.drawn is not None:
                old, new = self._cards[me, slot], self._beliefs.guess(round.drawn)
                return ahead.after_discard(changed(position, me, old, new), old)
            case mv.Give(slot):
                gift = self._cards[me, slot]
                position = changed(changed(position, me, gift), round.debts[me][0], into=gift)
            case mv.AddTo(seat):
                position = changed(position, seat, into=ahead.fresh_card)
            case mv.Swap((a, b)):
                position = swapped(position, a[0], self._cards[a], b[0], self._cards[b])
            case mv.Look(card):
                return self._after_look(card)
        return ahead.chance(position)

    def _after_look(self, card: Card) -> float:
        """The mean, over all that the look may show, of the best that I could then do."""
        guess = self._cards[card]
        total = 0.0
        for share, shown in self._beliefs.sightings(guess, self._me):
            position = changed(self.position, card[0], guess, shown)
            outcomes = self._follow_ups(position, card[0], shown)
            total += share * max(map(self._ahead.chance, outcomes))
        return total

    def _follow_ups(self, position: Position, owner: int, shown: Guess) -> Iterator[Position]:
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
            seen = other.glimpsed_by(me) if will_look else other
            looked = changed(position, seat, other, seen)
            yield looked
            yield swapped(looked, owner, shown, seat, seen)

    def _partners(self, position: Position, owner: int) -> list[tuple[int, Guess]]:
        """The card for which a looked-at one would most likely be swapped."""
        if owner != self._me:
            return [(self._me, worst(position[self._me]))] if position[self._me] else []
        seats = [s for s in self.judge.rivals if position[s] and s != self._round.knocker]
        offers = [(seat, best(position[seat])) for seat in seats]
        return sorted(offers, key=lambda offer: offer[1].points)[:1]
