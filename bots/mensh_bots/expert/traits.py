"""The numbers that describe a hand. Tuning finds out what each is worth."""

from math import asinh, exp, log, sqrt
from typing import NamedTuple

from mensh_bots.expert.position import Hand
from mensh_protocol.game.cards import KNOCK_LIMIT, Face

LIKELIEST_MATCH = 0.12
"""A deck of few faces would carry the traits far beyond anything that tuning has met."""


class Traits(NamedTuple):
    constant: float
    log_points: float
    """A point matters more in a low hand than in a high one."""
    lowness: float
    """From 1 for a sum near nothing to 0 for a high one."""
    cards: float
    log_cards: float
    worst: float
    log_rest: float
    """The points that are left once the worst card is gone."""
    best: float
    spread: float
    """How unsure I am of the sum."""
    blind: float
    """Cards that their owner has not seen."""
    blind_points: float
    exposed: float
    """Cards that the other side has seen."""
    exposed_blind: float
    exposed_best: float
    """How tempting the lowest exposed card is to steal."""
    matches: float
    """The chance that the next draw lets the owner snap a card of theirs."""
    match_points: float
    pairs: float
    pair_points: float
    twins: float
    """Cards whose face I know to lie on the other side too."""
    swaps: float
    """Cards that bring their owner a swap when discarded."""
    zeros: float
    can_knock: float


def traits(
    hand: Hand, ballast: float, owner: int, me: int, across: frozenset[Face], unit: float
) -> Traits:
    """`across` holds the faces known on the other side; `unit` scales an unusual deck's points."""
    points = ballast * unit
    variance = blind_points = matches = match_points = pair_points = swaps = zeros = 0.0
    blind = exposed = exposed_blind = pairs = twins = 0
    worth = [card.points * unit for card in hand] or [0.0]
    lowest_exposed = float(KNOCK_LIMIT)
    faces = set()
    for card, value in zip(hand, worth, strict=False):
        points += value
        variance += card.variance
        owner_knows = owner in card.seen_by
        if len(card.seen_by) > owner_knows if owner == me else me in card.seen_by:
            exposed += 1
            exposed_blind += not owner_knows
            lowest_exposed = min(lowest_exposed, value)
        if not owner_knows:
            blind += 1
            blind_points += value
            continue
        match_chance = min(card.match_chance, LIKELIEST_MATCH)
        matches += match_chance
        match_points += match_chance * value
        swaps += card.swap_chance
        zeros += card.odds.get("0", 0)
        if card.face in faces:
            pairs += 1
            pair_points += value
        elif card.face:
            faces.add(card.face)
            twins += card.face in across
    highest, spread = max(worth), sqrt(variance) * unit
    excess = (points - (KNOCK_LIMIT + 0.5) * unit) / (0.3 + 0.6 * spread)
    return Traits(
        1.0,
        asinh(points / 4),
        1 / (1 + (max(points, 0) / 8) ** 2),
        len(hand),
        log(1 + len(hand)),
        highest / 10,
        log(2 + max(points - highest, 0)),
        min(worth) / 10,
        spread / 10,
        blind,
        blind_points / 10,
        exposed,
        exposed_blind,
        1 - lowest_exposed / KNOCK_LIMIT,
        matches * 10,
        match_points,
        pairs,
        pair_points / 10,
        twins,
        swaps,
        zeros,
        0.0 if blind or excess > 30 else 1 / (1 + exp(excess)),
    )


class Showdown(NamedTuple):
    """My hand against one rival's once somebody has knocked, in units of the doubt left."""

    lead: float
    # The rest say how much a last turn can help: the rival's, less mine.
    turn: float
    swaps: float
    zeros: float
    worst: float
    cards: float
    blind: float
    match_points: float
    pair_points: float


def showdown(mine: Traits, theirs: Traits, lead: float, i_move: bool, they_move: bool) -> Showdown:
    doubt = 0.05**2 + mine.spread**2 + theirs.spread**2
    doubt += i_move * (0.1 + 0.3 * mine.worst) ** 2 + they_move * (0.1 + 0.3 * theirs.worst) ** 2
    scale = 1 / sqrt(doubt)
    me, them = i_move * scale, they_move * scale
    return Showdown(
        lead / 10 * scale,
        (them - me) / 10,
        (them * theirs.swaps - me * mine.swaps) / 10,
        (them * theirs.zeros - me * mine.zeros) / 10,
        them * theirs.worst - me * mine.worst,
        (them * theirs.cards - me * mine.cards) / 10,
        (them * theirs.blind - me * mine.blind) / 10,
        (them * theirs.match_points - me * mine.match_points) / 10,
        them * theirs.pair_points - me * mine.pair_points,
    )
