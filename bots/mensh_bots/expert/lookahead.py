"""What follows from a move: the snaps that a discard sets off, and the power that it brings."""

from heapq import nlargest

from mensh_bots.expert.beliefs import Beliefs
from mensh_bots.expert.judge import Judge
from mensh_bots.expert.position import (
    Guess,
    Position,
    best,
    changed,
    snapped,
    swapped,
    worst,
)
from mensh_protocol.game.cards import Face
from mensh_protocol.game.powers import POWERS, Step

RACES_WON = 0.7
"""Of those for a card that a rival has seen too."""
RIVALS_SNAP = 0.9
"""Of the matches that they have seen."""
NEGLIGIBLE = 0.03
MOST_MATCHES = 4
"""More are never weighed at once, which bounds the time that huge hands take."""


class Lookahead:
    """Every method gives a chance of winning, or a change in it."""

    def __init__(self, me: int, beliefs: Beliefs, judge: Judge, now: Position) -> None:
        self._me = me
        self._round = round = beliefs.round
        self._judge = judge
        self._open_seats = [seat for seat in range(round.seats) if seat != round.knocker]
        rivals = [seat for seat in self._open_seats if seat != me]
        self._leaders = nlargest(
            2, rivals, key=lambda seat: judge.measure(seat, now[seat]).strength
        )
        self._chances: dict[Position, float] = {}
        self._power_gains: dict[tuple[Position, tuple[Step, ...]], float] = {}
        self.fresh_card = beliefs.imagine(beliefs.unseen, frozenset())

    def chance(self, position: Position) -> float:
        chance = self._chances.get(position)
        if chance is None:
            chance = self._chances[position] = self._judge.chance(position)
        return chance

    def after_discard(self, position: Position, card: Guess) -> float:
        """The position is already without the card."""
        likely = {face: share for face, share in card.odds.items() if share > NEGLIGIBLE}
        likely = likely or card.odds
        total = sum(share * self._after_face(position, face) for face, share in likely.items())
        return total / sum(likely.values())

    def after_my_snap(
        self, position: Position, owner: int, card: Guess, face: Face, rivals: set[int]
    ) -> float:
        """`rivals` are those who have their attempt left."""
        hit = snapped(position, self._me, owner, card)
        ends_race = self._round.options.snaps == "first"
        right = self.after_their_snaps(hit, face, set() if ends_race else rivals)
        if not rivals.isdisjoint(card.seen_by):
            beaten = self.after_their_snaps(position, face, rivals)
            right = RACES_WON * right + (1 - RACES_WON) * beaten
        share = card.odds[face]
        if share == 1:
            return right
        miss = changed(position, self._me, into=self.fresh_card)
        return share * right + (1 - share) * self.after_their_snaps(miss, face, rivals)

    def after_their_snaps(self, position: Position, face: Face, rivals: set[int]) -> float:
        threats = [
            (share, owner, card)
            for owner in self._open_seats
            for card in position[owner]
            if (share := card.odds.get(face, 0)) > NEGLIGIBLE
            and not rivals.isdisjoint(card.seen_by)
        ]
        threats.sort(key=lambda threat: -threat[0])
        chance = quiet = self.chance(position)
        unspent = dict.fromkeys(rivals, RIVALS_SNAP)
        for share, owner, card in threats[:MOST_MATCHES]:
            watchers = card.seen_by & rivals
            snapper = owner if owner in watchers else min(watchers)
            after = self.chance(snapped(position, snapper, owner, card))
            chance += share * unspent[snapper] * (after - quiet)
            unspent[snapper] *= 1 - share
        return chance

    def power_gain(self, position: Position, power: tuple[Step, ...]) -> float:
        """A sketch: only the most promising ways to play the power are tried."""
        gain = self._power_gains.get((position, power))
        if gain is None:
            before = self.chance(position)
            gain = max(map(self.chance, self._outcomes(position, power)), default=before) - before
            if self._round.options.powers == "optional":
                gain = max(gain, 0)
            self._power_gains[position, power] = gain
        return gain

    def _after_face(self, position: Position, face: Face) -> float:
        me = self._me
        rivals = {seat for seat in self._open_seats if seat != me and position[seat]}
        chance, then = self.after_their_snaps(position, face, rivals), position
        matches = [
            (owner, card)
            for owner in self._open_seats
            for card in position[owner]
            if card.face == face and position[me]
        ]
        for owner, card in matches[:MOST_MATCHES]:
            if (snapping := self.after_my_snap(position, owner, card, face, rivals)) > chance:
                chance, then = snapping, snapped(position, me, owner, card)
        return chance + (self.power_gain(then, POWERS[face]) if face in POWERS else 0)

    def _outcomes(self, position: Position, power: tuple[Step, ...]) -> list[Position]:
        me, last = self._me, power[-1]
        leaders = [seat for seat in self._leaders if position[seat]]
        if last is Step.ADD:
            return [changed(position, seat, into=self.fresh_card) for seat in self._leaders or [me]]
        if last is Step.LOOK_OWN:
            return [self._glimpse(position, me)]
        if last is Step.LOOK_OPPONENT:
            return [self._glimpse(position, seat) for seat in leaders[:1]]
        if last is Step.SWAP_BLIND:
            return self._trades(position, leaders, sees_theirs=False, sees_mine=False)
        sees_mine = last is Step.SWAP_OR_KEEP
        only_looking = self._glimpse(position, me) if sees_mine else position
        for seat in leaders[:1]:
            only_looking = self._glimpse(only_looking, seat)
        return [only_looking, *self._trades(position, leaders, True, sees_mine)]

    def _trades(
        self, position: Position, leaders: list[int], sees_theirs: bool, sees_mine: bool
    ) -> list[Position]:
        """My worst card for a leader's best, or else one leader's best for the other's worst."""
        me, trades = self._me, []
        for seat in leaders if position[me] else ():
            mine, theirs = worst(position[me]), best(position[seat])
            taken = changed(position, me, mine, theirs.glimpsed_by(me) if sees_theirs else theirs)
            trades.append(changed(taken, seat, theirs, mine.glimpsed_by(me) if sees_mine else mine))
        if len(leaders) > 1:
            first, second = leaders
            cards = best(position[first]), worst(position[second])
            trades.append(swapped(position, first, cards[0], second, cards[1]))
        return trades

    def _glimpse(self, position: Position, seat: int) -> Position:
        card = max(position[seat], key=lambda card: card.variance, default=None)
        return changed(position, seat, card, card.glimpsed_by(self._me)) if card else position
