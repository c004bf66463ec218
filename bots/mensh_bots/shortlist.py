"""Thinking about a few cards only, so that a decision is quick however many lie on the table."""

from collections.abc import Callable, Collection, Iterable
from copy import copy
from dataclasses import replace

from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import Card
from mensh_protocol.game.legal import owed_moves
from mensh_protocol.game.round import Round
from mensh_protocol.game.table import PublicTable

HAND_IN_MIND = 6
"""Of a larger hand, only this many cards are weighed one by one."""


def hands_of(round: Round) -> list[list[Card]]:
    hands: list[list[Card]] = [[] for _ in range(round.seats)]
    for card in sorted(round.tags):
        hands[card[0]].append(card)
    return hands


def in_turn(hand: list[Card], *keys: Callable[[Card], float]) -> list[Card]:
    """The least card by each key, then the second least by each, and so on."""
    tiers: Iterable[tuple[Card, ...]] = zip(*(sorted(hand, key=key) for key in keys), strict=True)
    return list(dict.fromkeys(card for tier in tiers for card in tier))


def moves_among(table: PublicTable, seat: int, cards: Collection[Card]) -> list[mv.RoundMove]:
    """The owed moves that touch no other cards. Give at least two of each hand that has them."""
    assert table.round is not None
    round = copy(table.round)
    round.tags = {card: round.tags[card] for card in (*cards, *round.looked)}
    return list(owed_moves(replace(table, round=round), seat))
