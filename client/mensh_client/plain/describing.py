"""The table, and what it is waiting for, in words."""

from collections.abc import Callable, Iterable
from itertools import groupby

from mensh_client.i18n.language import _, ngettext
from mensh_client.i18n.narration import narrate
from mensh_client.i18n.terms import face_name, level_name, points, power_line, presence_name
from mensh_client.plain.commands import command_for, named
from mensh_client.plain.places import letter, lettered
from mensh_client.plain.reading import spell
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import Card, Face
from mensh_protocol.game.legal import cards_of, legal_moves, owed_moves
from mensh_protocol.game.powers import Step
from mensh_protocol.game.round import Round
from mensh_protocol.game.table import PublicTable


def table_lines(
    table: PublicTable, me: int | None, face_of: Callable[[Card], Face | None]
) -> list[str]:
    round = table.live_round
    lines = []
    for seat in range(len(table.room.seats)):
        hand = f" {_hand(round, seat, face_of)}" if round else ""
        lines.append(f"{_seat_line(table, seat, me)}{hand}")
    if round:
        pile = face_name(round.top) if round.top else _("empty")
        deck = ngettext("{count} card", "{count} cards", round.deck).format(count=round.deck)
        lines.append(_("Discard pile: {pile}. Deck: {deck}.").format(pile=pile, deck=deck))
    if round and round.active is not None and round.step not in (Step.DONE, Step.CLOSING):
        lines.append(narrate(ev.Turn(round.active), table, me) or "")
    return [*lines, _("The game is paused.")] if table.room.paused else lines


def reveal_lines(names: tuple[str, ...], result: ev.Ended) -> list[str]:
    lines = []
    for name, hand, score in zip(names, result.hands, result.scores, strict=False):
        faces = ", ".join(face_name(face) for face in hand if face) or _("no cards")
        lines.append(f"{name}: {faces}; {points(score)}.")
    return lines


def tally_line(table: PublicTable) -> str:
    room = table.room
    if not room.options.match:
        wins = "; ".join(f"{seat.name}, {seat.wins}" for seat in room.seats)
        return _("Wins so far: {wins}.").format(wins=wins)
    totals = "; ".join(f"{seat.name}, {seat.total}" for seat in room.seats)
    line = _("Totals after round {played} of {rounds}: {totals}.")
    return line.format(played=room.match_played, rounds=room.options.match, totals=totals)


def prompt_line(table: PublicTable, me: int | None) -> str | None:
    """What this player can do now, if anything is up to them or holds them up."""
    room, round = table.room, table.live_round
    if me is None:
        return None
    if not room.seats[me].plays_in_person:
        return _type([named("back").word])
    if room.paused:
        return _type([named("resume").word]) if me == room.host else None
    if round is None:
        return _lobby_prompt(table, me) if table.between_rounds else None
    if me >= round.seats:
        return _("You will be dealt in next round.")
    if owed := list(owed_moves(table, me)):
        power_begins = round.power_is_new and me not in round.debts
        power = power_line(round.top) if round.top and power_begins else None
        choices = [_choice([*moves], round, me) for __, moves in groupby(owed, type)]
        return " ".join(filter(None, [power, _type(choices)]))
    late = set(range(round.seats)) - round.ready
    if people := [round.names[seat] for seat in sorted(late) if room.seats[seat].bot is None]:
        return _("Not ready yet: {names}.").format(names=", ".join(people))
    return (
        _("Your card waits while others may snap.") if round.held and round.active == me else None
    )


def _lobby_prompt(table: PublicTable, me: int) -> str:
    room = table.room
    if me != room.host:
        return _("The host will start the round.")
    kinds = dict.fromkeys(type(move) for move in legal_moves(table, me) if move != mv.Pass())
    return _type([*(command_for(kind).usage for kind in kinds), named("set").usage])


def _type(choices: Iterable[str]) -> str:
    return _("Type {choices}.").format(choices=_(", or ").join(choices))


def _choice(moves: list[mv.RoundMove], round: Round, me: int) -> str:
    """One kind of move, and all that it may be aimed at."""
    if len(moves) == 1:
        return spell(moves[0], me)
    usage = command_for(type(moves[0])).usage
    if seats := [move.seat for move in moves if isinstance(move, mv.AddTo)]:
        return f"{usage} ({lettered(round.names, seats)})"
    cards = sorted({card for move in moves for card in cards_of(move, me)})
    hands = [
        (_("yours") if seat == me else lettered(round.names, [seat]), _numbers(hand))
        for seat, hand in groupby(cards, lambda card: card[0])
    ]
    targets = "; ".join(f"{owner}: {numbers}" for owner, numbers in hands)
    if isinstance(moves[0], mv.Replace | mv.Give):
        return f"{usage} ({hands[0][1]})"
    example = _("for example, {command}").format(command=spell(moves[0], me))
    return f"{usage} ({targets}), {example}"


def _numbers(cards: Iterable[Card]) -> str:
    return ", ".join(str(slot + 1) for __, slot in cards)


def _seat_line(table: PublicTable, number: int, me: int | None) -> str:
    seat, round = table.room.seats[number], table.live_round
    notes = [
        number == me and _("that is you"),
        number == table.room.host and _("hosting"),
        seat.bot and _("bot, {level}").format(level=level_name(seat.bot)),
        seat.presence != "here" and presence_name(seat.presence),
        round and round.knocker == number and _("has knocked"),
        round and number in round.debts and _("owes a card"),
    ]
    noted = ", ".join(note for note in notes if isinstance(note, str))
    return f"{letter(number)}, {seat.name}{f' ({noted})' if noted else ''}."


def _hand(round: Round, seat: int, face_of: Callable[[Card], Face | None]) -> str:
    def card(slot: int) -> str:
        face = face_of((seat, slot))
        template = _("#{slot} is {face}") if face else _("#{slot}")
        return template.format(slot=slot + 1, face=face and face_name(face))

    cards = ", ".join(map(card, round.slots(seat)))
    return _("Cards: {cards}.").format(cards=cards) if cards else _("No cards.")
