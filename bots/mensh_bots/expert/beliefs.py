"""Counting cards: the odds of each hidden face, given what was seen and what was inferred."""

from collections import Counter
from collections.abc import Iterator

from mensh_bots.expert.position import Guess, Odds
from mensh_protocol.game.cards import Face
from mensh_protocol.game.powers import POWERS
from mensh_protocol.game.round import Round

FAINTEST = 0.004
"""No inference rules a face out: people forget, bluff and blunder."""
BANDS = 3
SWAPPING_FACES = [face for face, steps in POWERS.items() if steps[-1].name.startswith("SWAP")]


class Beliefs:
    """By tag. The odds of a face are its unseen copies times how well it fits the evidence."""

    def __init__(self, round: Round, known: dict[int, Face]) -> None:
        self.round = round
        self.known = known
        self.points = {face: kind.points for face, kind in round.options.deck.items()}
        self.seen_by: dict[int, frozenset[int]] = {}
        self._fits: dict[int, Odds] = {}
        self._unseen: Odds | None = None

    def recount(self) -> None:
        """Call it when a face has come to light or gone back into the deck."""
        self._unseen = None

    @property
    def unseen(self) -> Odds:
        """The odds of a card about which nothing is known."""
        if self._unseen is None:
            round = self.round
            in_play = (*round.tags.values(), round.drawn)
            gone = Counter(round.pile + [self.known[tag] for tag in in_play if tag in self.known])
            left = {face: kind.count - gone[face] for face, kind in round.options.deck.items()}
            left = {face: count for face, count in left.items() if count > 0}
            self._unseen = _normalised(left or dict.fromkeys(self.points, 1))
        return self._unseen

    def odds(self, tag: int) -> Odds:
        if tag in self.known:
            return {self.known[tag]: 1.0}
        if fit := self._fits.get(tag):
            return _normalised({face: share * fit[face] for face, share in self.unseen.items()})
        return self.unseen

    def weigh(self, tag: int, likelihood: Odds) -> None:
        """Bayes' rule, given how likely each face makes what happened. One left out counts 1."""
        if tag not in self.known:
            before = self._fits.get(tag, {})
            fit = {face: before.get(face, 1) * likelihood.get(face, 1) for face in self.points}
            top = max(fit.values())
            self._fits[tag] = {face: max(share / top, FAINTEST) for face, share in fit.items()}

    def verifier(self, tag: int, *seats: int) -> None:
        self.seen_by[tag] = self.seen_by.get(tag, frozenset()).union(seats)

    def has_seen(self, seat: int, tag: int) -> bool:
        return seat in self.seen_by.get(tag, ())

    def drop(self, tag: int) -> None:
        """The card has left the table."""
        self.seen_by.pop(tag, None)
        self._fits.pop(tag, None)
        self.known.pop(tag, None)

    def guess(self, tag: int) -> Guess:
        return self.imagine(self.odds(tag), self.seen_by.get(tag, frozenset()))

    def imagine(self, odds: Odds, seen_by: frozenset[int]) -> Guess:
        mean = square = match_chance = 0.0
        unseen = self.unseen
        for face, share in odds.items():
            points = self.points[face]
            mean += share * points
            square += share * points * points
            match_chance += share * unseen.get(face, 0)
        certain = next(iter(odds)) if len(odds) == 1 else None
        swap_chance = sum([odds.get(face, 0) for face in SWAPPING_FACES])
        variance = max(square - mean * mean, 0)
        return Guess(odds, mean, variance, match_chance, swap_chance, seen_by, certain)

    def sightings(self, card: Guess, seat: int) -> Iterator[tuple[float, Guess]]:
        """What a look may show, with its chance: the pile's face, or a low, middle or high one."""
        bands: dict[int | None, Odds] = {}
        below = 0.0
        for face in sorted(card.odds, key=self.points.__getitem__):
            share = card.odds[face]
            band = None if face == self.round.top else int(BANDS * (below + share / 2))
            bands.setdefault(band, {})[face] = share
            below += share
        for odds in bands.values():
            yield (
                sum(odds.values()),
                self.imagine(_normalised(odds), card.seen_by).glimpsed_by(seat),
            )


def _normalised(weights: Odds | dict[Face, int]) -> Odds:
    total = sum(weights.values())
    return {face: weight / total for face, weight in weights.items()}
