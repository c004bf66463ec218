"""How players and cards are typed: `3` is your own card, `b3` or `Taras 3` is someone else's."""

import re
from collections.abc import Iterable

from mensh_client.i18n.language import _
from mensh_protocol.game.cards import Card
from mensh_protocol.game.text import name_key
from mensh_protocol.support.errors import N_, Problem

# Translators: one letter for each seat. The Latin ones are always understood too.
LETTERS = N_("abcdef")

_CARD = re.compile(r"[\s,]*(\D*?)[\s#]*(\d{1,3})(?!\d)[\s,]*")


def letter(seat: int) -> str:
    return _(LETTERS)[seat]


def lettered(names: tuple[str, ...], seats: Iterable[int] | None = None) -> str:
    return "; ".join(f"{letter(seat)}, {names[seat]}" for seat in seats or range(len(names)))


def spell_card(card: Card, me: int | None) -> str:
    return f"{'' if card[0] == me else letter(card[0])}{card[1] + 1}"


def read_player(typed: str, names: tuple[str, ...]) -> int:
    """A single letter is a seat's; anything longer is a name or its start."""
    key, keys = name_key(typed), list(map(name_key, names))
    seats = range(len(names))
    by_letter = [seat for seat in seats if key in (LETTERS[seat], letter(seat))]
    exact = [seat for seat in seats if keys[seat] == key]
    begun = [seat for seat in seats if len(key) > 1 and keys[seat].startswith(key)]
    if len(meant := by_letter or exact or begun) == 1:
        return meant[0]
    raise Problem(N_("Which player? Type a letter or a name: {players}."), players=lettered(names))


def read_cards(typed: str, names: tuple[str, ...], me: int) -> list[Card]:
    rest, cards = _with_letters_for_names(typed.replace("№", "#"), names), []
    while rest:
        found = _CARD.match(rest)
        if not found:
            template = N_(
                "Name a card by its number if it is yours, as in 3, or else as in {card}."
            )
            raise Problem(template, card=spell_card((int(me == 0), 2), me))
        owner, number = found.groups()
        cards.append((read_player(owner, names) if owner else me, int(number) - 1))
        rest = rest[found.end() :]
    return cards


def _with_letters_for_names(typed: str, names: tuple[str, ...]) -> str:
    """So that the digits in a name such as "Player 2" are not taken for a card's number."""
    text = name_key(typed)
    for name in sorted(names, key=len, reverse=True):
        key = name_key(name)
        if re.search(r"\d", key) and not re.fullmatch(r".?\d+", key):
            text = re.sub(rf"(?<!\S){re.escape(key)}(?=\s+\S)", LETTERS[names.index(name)], text)
    return text
