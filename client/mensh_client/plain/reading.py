"""From a typed command to a move. Whether the move is legal is for `judge` to say."""

from mensh_client.i18n.language import _
from mensh_client.i18n.terms import face_name, level_name
from mensh_client.plain.commands import Command, command_for
from mensh_client.plain.options import changed_options
from mensh_client.plain.places import letter, read_cards, read_player, spell_card
from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import FACES, Card, Face
from mensh_protocol.game.legal import cards_of, owed_moves
from mensh_protocol.game.room import LEVELS, Level
from mensh_protocol.game.table import PublicTable
from mensh_protocol.game.text import MAX_CHAT, MAX_PASSWORD, printable
from mensh_protocol.support.errors import N_, Problem

# Translators: the word between a card and a face, as in "snap 3 if 7".
IF = N_("if")


def read_move(command: Command, rest: str, table: PublicTable, me: int) -> mv.Move:
    names = table.room.names
    match command.move:
        case mv.Replace | mv.Give | mv.Look | mv.Swap:
            return _owed_with(command, read_cards(rest, names, me), table, me)
        case mv.Snap:
            cards = read_cards(rest, names, me)
            if len(cards) == 1:
                return mv.Snap(cards[0])
        case mv.AddTo:
            return mv.AddTo(read_player(rest, names))
        case mv.Remove:
            return mv.Remove(read_player(rest, names))
        case mv.AddBot:
            return mv.AddBot(_read_level(rest))
        case mv.SetOptions:
            return mv.SetOptions(changed_options(table.room.options, rest))
        case mv.SetPassword:
            return mv.SetPassword(_at_most(MAX_PASSWORD, rest))
        case kind if kind and not rest:
            return kind()  # type: ignore[call-arg]
    raise misused(command)


def read_chat(command: Command, rest: str) -> mv.Say:
    if not (text := printable(rest)):
        raise misused(command)
    return mv.Say(_at_most(MAX_CHAT, text))


def split_condition(rest: str) -> tuple[str, Face | None]:
    """`b3 if 7` is a card, and the face that must still be on top of the pile."""
    words = rest.casefold().split()
    if len(words) < 2 or words[-2] not in (IF, _(IF)):
        return rest, None
    for face in FACES:
        if words[-1] in (face, face_name(face)):
            return " ".join(words[:-2]), face
    faces = ", ".join(map(face_name, FACES))
    raise Problem(N_("Choose one of: {choices}."), choices=faces)


def spell(move: mv.Move, me: int) -> str:
    """What to type for a move of a round."""
    cards = [spell_card(card, me) for card in cards_of(move, me)]
    seats = [letter(move.seat)] if isinstance(move, mv.AddTo) else []
    return " ".join([command_for(type(move)).word, *cards, *seats])


def _owed_with(command: Command, cards: list[Card], table: PublicTable, me: int) -> mv.Move:
    """The one owed move that touches these cards, so a card that is no choice needs no naming."""
    offered = [move for move in owed_moves(table, me) if type(move) is command.move]
    if not offered:
        raise Problem(N_("You cannot do that now."))
    meant = [move for move in offered if set(cards) <= set(cards_of(move, me))]
    if not meant:
        raise Problem(N_("That card is not among your choices."))
    if len(meant) > 1:
        raise misused(command)
    return meant[0]


def _read_level(typed: str) -> Level:
    typed = typed.casefold() or "regular"
    for level in LEVELS:
        if level.startswith(typed) or level_name(level).startswith(typed):
            return level
    raise Problem(N_("Choose one of: {choices}."), choices=", ".join(map(level_name, LEVELS)))


def _at_most(limit: int, text: str) -> str:
    if len(text) > limit:
        raise Problem(N_("That is too long: the limit is {limit} characters."), limit=limit)
    return text


def misused(command: Command) -> Problem:
    return Problem(N_("Type it like this: {usage}."), usage=command.usage)
