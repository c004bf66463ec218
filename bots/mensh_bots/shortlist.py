"""Limits a decision to a few cards, so that it is quick however many lie on the table."""

from collections.abc import Callable, Collection, Iterable
from copy import copy
from dataclasses import replace

from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import Card
from mensh_protocol.game.legal import owed_moves
from mensh_protocol.game.round import Round
from mensh_protocol.game.table import PublicTable

SHORTLIST_SIZE = 6
"""Of a larger hand, only this many cards are considered one by one."""


def hands_of(round: Round) -> list[list[Card]]:
    """Return each seat's cards, in the order of their slots."""
    hands: list[list[Card]] = [[] for _ in range(round.seats)]
    for card in sorted(round.tags):
        hands[card[0]].append(card)
    return hands


def interleaved(hand: list[Card], *keys: Callable[[Card], float]) -> list[Card]:
    """Return the hand reordered: the least card by each key, then the second least, and so on."""
    tiers: Iterable[tuple[Card, ...]] = zip(*(sorted(hand, key=key) for key in keys), strict=True)
    return list(dict.fromkeys(card for tier in tiers for card in tier))


def moves_among(table: PublicTable, seat: int, cards: Collection[Card]) -> list[mv.RoundMove]:
    """Return the owed moves that touch only `cards`.

    So that a legal move remains, `cards` must hold two cards of every hand that has as many.
    """
    assert table.round is not None
    round = copy(table.round)
    round.tags = {card: round.tags[card] for card in (*cards, *round.looked)}
    return list(owed_moves(replace(table, round=round), seat))
