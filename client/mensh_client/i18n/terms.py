"""The names of things: faces, cards, levels, powers and options."""

from mensh_client.i18n.language import _, ngettext
from mensh_protocol.game.cards import FACES, KNOCK_LIMIT, STANDARD_DECK, Card, Deck, Face, deck_size
from mensh_protocol.game.options import Options
from mensh_protocol.game.powers import POWERS, Step
from mensh_protocol.game.room import Level, Presence
from mensh_protocol.support.errors import N_

_SHAPES = {"circle": N_("circle"), "triangle": N_("triangle"), "square": N_("square")}
_LEVELS = {"novice": N_("novice"), "regular": N_("regular"), "expert": N_("expert")}
_PRESENCES = {
    "here": N_("here"),
    "idle": N_("idle"),
    "away": N_("away"),
    "left": N_("gone"),
    "removed": N_("removed"),
}
_POWER_LINES: dict[tuple[Step, ...], str] = {
    (Step.ADD,): N_("A player of your choice takes a card from the deck."),
    (Step.LOOK_OWN,): N_("Look at one of your cards."),
    (Step.LOOK_OPPONENT,): N_("Look at an opponent's card."),
    (Step.SWAP_BLIND,): N_("Swap two players' cards without looking."),
    (Step.LOOK_OPPONENT, Step.SWAP_LOOKED): N_(
        "Look at an opponent's card, then swap it with any other."
    ),
    (Step.LOOK_ANY, Step.LOOK_ANY, Step.SWAP_OR_KEEP): N_(
        "Look at any two cards, then swap them if you wish."
    ),
}


def face_name(face: Face) -> str:
    return _(_SHAPES[face]) if face in _SHAPES else face


def a_face(face: Face) -> str:
    """The face as the object of a verb: "discards an 8"."""
    return (_("an {face}") if face == "8" else _("a {face}")).format(face=face_name(face))


def card_name(card: Card, names: tuple[str, ...], me: int | None, actor: int | None = None) -> str:
    """The card as the object of what `actor` does. People count slots from 1."""
    owner, slot = card
    if owner == me:
        # Translators: the four phrases for a card are always the object of a verb.
        template = _("your own card #{slot}") if actor == me else _("your card #{slot}")
    else:
        template = _("their own card #{slot}") if actor == owner else _("{name}'s card #{slot}")
    return template.format(name=names[owner], slot=slot + 1)


def level_name(level: Level) -> str:
    return _(_LEVELS[level])


def presence_name(presence: Presence) -> str:
    return _(_PRESENCES[presence])


def points(count: int) -> str:
    return ngettext("{count} point", "{count} points", abs(count)).format(count=count)


def in_tenths(value: float) -> str:
    whole, tenths = f"{value:.1f}".split(".")
    return _("{whole}.{tenths}").format(whole=whole, tenths=tenths)


def power_line(face: Face) -> str | None:
    return _(_POWER_LINES[POWERS[face]]) if face in POWERS else None


def option_lines(options: Options) -> list[tuple[str, str]]:
    """A label and a value for each option, in the order of the fields of `Options`."""
    snaps = _("each player, once a turn") if options.snaps == "each" else _("first right one only")
    powers = _("compulsory") if options.powers == "compulsory" else _("may be skipped")
    fine = f"+{points(options.failed_knock)}" if options.failed_knock else _("costs nothing")
    match = ngettext(
        "{count} round, lowest total wins", "{count} rounds, lowest total wins", options.match
    )
    return [
        (_("Deck"), _deck_line(options.deck)),
        (_("Snaps"), snaps),
        (_("Powers"), powers),
        (_("Knock over {limit}").format(limit=KNOCK_LIMIT), fine),
        (_("Match"), match.format(count=options.match) if options.match else _("single rounds")),
        (
            _("Turn clock"),
            _("{count} s").format(count=options.clock) if options.clock else _("off"),
        ),
        (_("Memory aid"), _("on") if options.memory_aid else _("off")),
    ]


def _deck_line(deck: Deck) -> str:
    size = deck_size(deck)
    cards = ngettext("{count} card", "{count} cards", size).format(count=size)
    if deck == STANDARD_DECK:
        return _("standard, {cards}").format(cards=cards)
    changed = [face for face in FACES if deck.get(face) != STANDARD_DECK[face]]
    changes = ", ".join(_kind_line(deck, face) for face in changed)
    return _("custom, {cards}: {changes}").format(cards=cards, changes=changes)


def _kind_line(deck: Deck, face: Face) -> str:
    kind = deck.get(face)
    line = f"{face_name(face)} x{kind.count if kind else 0}"
    is_repriced = kind and kind.count and kind.points != STANDARD_DECK[face].points
    return f"{line} ({points(kind.points)})" if kind and is_repriced else line
