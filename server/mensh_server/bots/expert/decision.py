"""One decision: the chance of winning after each move that is worth a thought."""

from collections.abc import Iterator

from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import Card, Face
from mensh_protocol.game.legal import cards_of
from mensh_protocol.game.powers import Step
from mensh_server.bots.expert.beliefs import Beliefs
from mensh_server.bots.expert.judge import Judge, Weights
from mensh_server.bots.expert.lookahead import MOST_MATCHES, NEGLIGIBLE, Lookahead
from mensh_server.bots.expert.position import (
    Guess,
    Position,
    best,
    changed,
    snapped,
    swapped,
    worst,
)

SHORTLIST = 14
"""About this many cards are considered, however many lie on the table."""


class Decision:
    def __init__(self, me: int, beliefs: Beliefs, weights: Weights) -> None:
        self._me = me
        self._beliefs = beliefs
        self._round = round = beliefs.round
        self._cards = {card: beliefs.guess(tag) for card, tag in sorted(round.tags.items())}
        self.position: Position = tuple(
            tuple(guess for card, guess in self._cards.items() if card[0] == seat)
            for seat in range(round.seats)
        )
        self.judge = Judge(round, me, self.position, weights)
        self._ahead = Lookahead(me, beliefs, self.judge, self.position)

    def best_move(self, owed: list[mv.RoundMove]) -> mv.RoundMove:
        shortlist = {*self._shortlist(), *self._round.looked}
        moves = [move for move in owed if shortlist.issuperset(cards_of(move, self._me))]
        return max(moves or owed[:SHORTLIST], key=self._chance_after)

    def best_snap(self, cards: list[Card], face: Face) -> Card | None:
        """The one of these cards that is best to grab, if any is better than sitting still."""
        round, position = self._round, self.position
        rivals = {seat for seat in self.judge.rivals if position[seat]}
        rivals -= {*round.attempted, round.knocker}
        chances: dict[Card | None, float] = {
            None: self._ahead.after_their_snaps(position, face, rivals)
        }
        cards = sorted(cards, key=lambda card: -self._cards[card].odds[face])
        for card in cards[: 2 * MOST_MATCHES]:
            guess = self._cards[card]
            chances[card] = self._ahead.after_my_snap(position, card[0], guess, face, rivals)
        return max(chances, key=chances.__getitem__)

    def _shortlist(self) -> Iterator[Card]:
        """From each hand its highest, its lowest and its least known cards, in turn."""
        for seat in range(self._round.seats):
            hand = {card: guess for card, guess in self._cards.items() if card[0] == seat}
            rising = sorted(hand, key=lambda card: hand[card].points)
            unsure = sorted(hand, key=lambda card: -hand[card].variance)
            orders = (rising[::-1], unsure, rising) if seat == self._me else (rising, unsure)
            ranked = dict.fromkeys(card for tier in zip(*orders, strict=True) for card in tier)
            room = 5 if seat == self._me else min(5, -((5 - SHORTLIST) // len(self.judge.rivals)))
            yield from list(ranked)[:room]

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
        likely = {face: share for face, share in guess.odds.items() if share > NEGLIGIBLE}
        total = 0.0
        for face, share in likely.items():
            shown = self._beliefs.imagine({face: 1.0}, guess.seen_by | {self._me})
            position = changed(self.position, card[0], guess, shown)
            outcomes = self._follow_ups(position, card[0], shown)
            total += share * max(map(self._ahead.chance, outcomes))
        return total / sum(likely.values())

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
