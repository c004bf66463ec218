"""Values a discard by what follows it: the snaps that it allows and the power that it brings."""

from heapq import nlargest

from mensh_bots.expert.beliefs import Beliefs
from mensh_bots.expert.evaluator import Evaluator
from mensh_bots.expert.position import (
    CardEstimate,
    Position,
    changed,
    highest,
    lowest,
    snapped,
    swapped,
)
from mensh_protocol.game.cards import Face
from mensh_protocol.game.powers import Step

RACES_WON = 0.7
"""The share of races that the expert expects to win, for a card that a rival has seen too."""
RIVALS_SNAP = 0.9
"""The share of the matches that rivals have seen which they are expected to snap."""
NEGLIGIBLE = 0.03
"""A face less likely than this is not followed up."""
MOST_MATCHES = 4
"""The most snaps that are considered for one discard, which bounds the time for huge hands."""


class Lookahead:
    """Looks ahead from the positions of one decision, and caches their values."""

    def __init__(self, me: int, beliefs: Beliefs, evaluator: Evaluator, now: Position) -> None:
        self._me = me
        self._round = round = beliefs.round
        self._evaluator = evaluator
        self._open_seats = [seat for seat in range(round.seats) if seat != round.knocker]
        rivals = [seat for seat in self._open_seats if seat != me]
        self._leaders = nlargest(
            2, rivals, key=lambda seat: evaluator.hand_value(seat, now[seat]).strength
        )
        self._chances: dict[Position, float] = {}
        self._power_gains: dict[tuple[Position, tuple[Step, ...]], float] = {}
        self.fresh_card = beliefs.estimate_from(beliefs.unseen, frozenset())

    def chance(self, position: Position) -> float:
        """Return the chance of winning if my turn ends in this position."""
        chance = self._chances.get(position)
        if chance is None:
            chance = self._chances[position] = self._evaluator.chance(position)
        return chance

    def after_discard(self, position: Position, card: CardEstimate) -> float:
        """Return the chance once I have discarded `card`, which `position` no longer holds."""
        likely = {face: share for face, share in card.odds.items() if share > NEGLIGIBLE}
        likely = likely or card.odds
        total = sum(share * self._after_face(position, face) for face, share in likely.items())
        return total / sum(likely.values())

    def after_my_snap(
        self, position: Position, owner: int, card: CardEstimate, face: Face, rivals: set[int]
    ) -> float:
        """Return the chance if I snap `card` as a match for `face`. `rivals` may snap too."""
        hit = snapped(position, self._me, owner, card)
        ends_race = self._round.rules.only_first_snap_counts
        right = self.after_their_snaps(hit, face, set() if ends_race else rivals)
        if not rivals.isdisjoint(card.seen_by):
            beaten = self.after_their_snaps(position, face, rivals)
            right = RACES_WON * right + (1 - RACES_WON) * beaten
        share = card.odds.get(face, 0)
        if share == 1:
            return right
        miss = changed(position, self._me, into=self.fresh_card)
        return share * right + (1 - share) * self.after_their_snaps(miss, face, rivals)

    def after_their_snaps(self, position: Position, face: Face, rivals: set[int]) -> float:
        """Return the chance once `rivals` have snapped the matches that they have seen."""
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

    def _power_gain(self, position: Position, power: tuple[Step, ...]) -> float:
        """Return the chance that a power adds, trying only its most promising uses."""
        gain = self._power_gains.get((position, power))
        if gain is None:
            before = self.chance(position)
            gain = max(map(self.chance, self._outcomes(position, power)), default=before) - before
            if self._round.rules.may_skip_powers:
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
        power = self._round.rules.powers.get(face)
        return chance + (self._power_gain(then, power) if power else 0)

    def _outcomes(self, position: Position, power: tuple[Step, ...]) -> list[Position]:
        me, last = self._me, power[-1]
        leaders = [seat for seat in self._leaders if position[seat]]
        if last is Step.ADD:
            return [changed(position, seat, into=self.fresh_card) for seat in self._leaders or [me]]
        if last is Step.LOOK_OWN:
            return [self._after_look(position, me)]
        if last is Step.LOOK_OPPONENT:
            return [self._after_look(position, seat) for seat in leaders[:1]]
        if last is Step.SWAP_BLIND:
            return self._trades(position, leaders, sees_theirs=False, sees_mine=False)
        sees_mine = last is Step.SWAP_OR_KEEP
        only_looking = self._after_look(position, me) if sees_mine else position
        for seat in leaders[:1]:
            only_looking = self._after_look(only_looking, seat)
        return [only_looking, *self._trades(position, leaders, True, sees_mine)]

    def _trades(
        self, position: Position, leaders: list[int], sees_theirs: bool, sees_mine: bool
    ) -> list[Position]:
        """Return the positions after my highest card goes for a leader's lowest.

        With two leaders, also the one after the first's lowest goes for the second's highest.
        """
        me, trades = self._me, []
        for seat in leaders if position[me] else ():
            mine, theirs = highest(position[me]), lowest(position[seat])
            taken = changed(position, me, mine, theirs.looked_at_by(me) if sees_theirs else theirs)
            trades.append(
                changed(taken, seat, theirs, mine.looked_at_by(me) if sees_mine else mine)
            )
        if len(leaders) > 1:
            first, second = leaders
            cards = lowest(position[first]), highest(position[second])
            trades.append(swapped(position, first, cards[0], second, cards[1]))
        return trades

    def _after_look(self, position: Position, seat: int) -> Position:
        card = max(position[seat], key=lambda card: card.variance, default=None)
        return changed(position, seat, card, card.looked_at_by(self._me)) if card else position
