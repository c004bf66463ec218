"""Events as lines for a log.

Lines are in the present tense, with a name only as the subject or on its own, so that no
language needs a player's gender or a declined name.
"""

from mensh_client.i18n.language import _, explain, ngettext
from mensh_client.i18n.terms import a_face, card_name, level_name, option_lines, points
from mensh_client.session.events import Contact, Fairness
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import Card
from mensh_protocol.game.room import Presence, Room, Seat
from mensh_protocol.game.table import PublicTable
from mensh_protocol.support.errors import N_, Problem

_PRESENCE_LINES: dict[Presence, tuple[str, str]] = {
    "here": (N_("You are back in the game."), N_("{name} is back in the game.")),
    "idle": (
        N_("A stand-in plays for you until you make a move."),
        N_("{name} is not moving; a stand-in plays."),
    ),
    "away": (
        N_("You are out of reach; a stand-in plays."),
        N_("{name} is out of reach; a stand-in plays."),
    ),
    "left": (N_("You leave the table."), N_("{name} leaves; a stand-in ends the round.")),
    "removed": (
        N_("The host has removed you from the table."),
        N_("{name} is removed; a stand-in ends the round."),
    ),
}


def narrate(event: ev.PublicEvent, table: PublicTable, me: int | None) -> str | None:
    """The line for an event, given the table *before* it. It never holds a hidden face."""
    narrator = _Narrator(table, me)
    return narrator.of_round(event) if isinstance(event, ev.RoundEvent) else narrator.of_room(event)


def refusal_line(move: mv.Move, reason: mv.Reason, is_host: bool = True) -> str:
    if reason == "slow_down":
        return _("Too many moves at once. Wait a moment.")
    if reason == "bad_message":
        return _("The server did not understand that move.")
    match move:
        case mv.Snap() if reason == "too_late":
            return _("Too late: the table had changed. No penalty.")
        case _ if reason == "too_late":
            return _("The table had changed. Look again and choose.")
        case mv.Snap():
            return _("You cannot snap that now. No penalty.")
        case _ if isinstance(move, mv.HostMove) and not is_host:
            return _("Only the host can do that.")
    return _("You cannot do that now.")


def unsaved_line(problem: Problem) -> str:
    return _("This round was not saved.") + " " + explain(problem)


def fairness_line(fairness: Fairness, was_dealt_in: bool = True) -> str:
    if fairness == "unsalted" and not was_dealt_in:
        return _("Every card matches the shuffle.")
    return {
        "verified": _("Deal verified: the shuffle and every card match."),
        "unsalted": _("Every card matches the shuffle, but it may lack your randomness."),
        "mismatch": _("Warning: the cards do not match the shuffle that the server promised."),
    }[fairness]


def contact_line(contact: Contact) -> str:
    return {
        "online": _("Connected."),
        "no_server": _("The server is not answering. Your seat is kept; trying again..."),
        "no_broker": _("The connection is lost. Your seat is kept; reconnecting..."),
    }[contact]


class _Narrator:
    def __init__(self, table: PublicTable, me: int | None) -> None:
        self._table = table
        self._room = table.room
        self._me = me

    def of_round(self, event: ev.RoundEvent) -> str | None:
        say, card = self._say_of_play, self._card
        match event:
            case ev.Dealt():
                return _("Round {number} is dealt.").format(number=self._room.rounds_played + 1)
            case ev.Turn(seat):
                return say(seat, _("Your turn."), _("{name}'s turn."))
            case ev.Drew(seat):
                return say(seat, _("You draw a card."), _("{name} draws a card."))
            case ev.Released(seat) if seat == self._me:
                return _("The card that you chose has moved. Choose again.")
            case ev.Discarded(seat, face, None):
                lines = _("You discard {face}."), _("{name} discards {face}.")
                return say(seat, *lines, face=a_face(face))
            case ev.Discarded(seat, face, int(slot)):
                mine = _("You replace card #{slot} and discard {face}.")
                theirs = _("{name} replaces card #{slot} and discards {face}.")
                return say(seat, mine, theirs, slot=slot + 1, face=a_face(face))
            case ev.Looked(seat, place):
                lines = _("You look at {card}."), _("{name} looks at {card}.")
                return say(seat, *lines, card=card(place, seat))
            case ev.Swapped(seat, (a, b)):
                lines = _("You swap {one} with {other}."), _("{name} swaps {one} with {other}.")
                return say(seat, *lines, one=card(a, seat), other=card(b, seat))
            case ev.Kept(seat):
                return say(seat, _("You swap nothing."), _("{name} swaps nothing."))
            case ev.Skipped(seat):
                return say(seat, _("You skip the power."), _("{name} skips the power."))
            case ev.Added((seat, slot), "zero"):
                lines = (
                    _("You get an extra card, #{slot}."),
                    _("{name} gets an extra card, #{slot}."),
                )
                return say(seat, *lines, slot=slot + 1)
            case ev.Added((seat, slot)):
                mine = _("You get a penalty card, #{slot}.")
                return say(seat, mine, _("{name} gets a penalty card, #{slot}."), slot=slot + 1)
            case ev.Snapped(seat, place, face, True):
                lines = _("You snap {card}: {face}!"), _("{name} snaps {card}: {face}!")
                return say(seat, *lines, card=card(place, seat), face=a_face(face))
            case ev.Snapped(seat, place, face):
                mine = _("You snap {card} and miss: it is {face}.")
                theirs = _("{name} snaps {card} and misses: it is {face}.")
                return say(seat, mine, theirs, card=card(place, seat), face=a_face(face))
            case ev.Gave():
                return self._gave(event)
            case ev.Knocked(seat):
                mine = _("You knock! Everyone else has one more turn.")
                return say(seat, mine, _("{name} knocks! Everyone else has one more turn."))
            case ev.Reshuffled():
                return _("The discard pile is shuffled into a new deck.")
            case ev.Ended():
                return " ".join(filter(None, [self._knock(event), self._winners(event)]))
        return None

    def of_room(self, event: ev.PublicEvent) -> str | None:
        say = self._say
        match event:
            case ev.Players(room=room):
                return " ".join(self._comings_and_goings(room)) or None
            case ev.Host(int(seat)):
                return say(seat, _("You are the host now."), _("{name} is the host now."))
            case ev.PresenceChanged(seat, presence):
                mine, theirs = _PRESENCE_LINES[presence]
                return say(seat, _(mine), _(theirs))
            case ev.OptionsChanged(options):
                before = option_lines(self._room.options)
                changed = [line for line in option_lines(options) if line not in before]
                return " ".join(f"{label}: {value}." for label, value in changed) or None
            case ev.Locked(locked):
                return _("The table has a password.") if locked else _("The table is open to all.")
            case ev.Paused(paused):
                return _("The game is paused.") if paused else _("The game goes on.")
            case ev.TimedOut(seat):
                return say(seat, _("You run out of time."), _("{name} runs out of time."))
            case ev.Outpaced(seat, by, ms) if self._table.live_round:
                if seat == self._me:
                    line = _("{name} is {ms} ms quicker than you.")
                    return line.format(name=self._room.names[by], ms=ms)
                mine = _("You are {ms} ms quicker than {other}.")
                theirs = _("{name} is {ms} ms quicker than {other}.")
                return say(by, mine, theirs, ms=ms, other=self._room.names[seat])
            case ev.Said(name, text):
                return f"{name}: {text}"
        return None

    def _say(self, seat: int, mine: str, theirs: str, **details: object) -> str:
        return (mine if seat == self._me else theirs).format(name=self._room.names[seat], **details)

    def _say_of_play(self, seat: int, mine: str, theirs: str, **details: object) -> str:
        if self._is_my_stand_in(seat):
            return theirs.format(name=_("Your stand-in"), **details)
        return self._say(seat, mine, theirs, **details)

    def _is_my_stand_in(self, seat: int) -> bool:
        return seat == self._me and not self._room.seats[seat].plays_in_person

    def _card(self, card: Card, actor: int) -> str:
        names = self._room.names
        return card_name(card, names, self._me, None if self._is_my_stand_in(actor) else actor)

    def _gave(self, event: ev.Gave) -> str:
        taker, gap = event.to
        if taker == self._me:
            theirs = _("{name} gives you card #{slot}; it is your #{gap} now.")
        else:
            theirs = _("{name} gives card #{slot}; it is {taker}'s #{gap} now.")
        mine = _("You give card #{slot}; it is {taker}'s #{gap} now.")
        details = {"slot": event.slot + 1, "gap": gap + 1, "taker": self._room.names[taker]}
        return self._say_of_play(event.seat, mine, theirs, **details)

    def _knock(self, event: ev.Ended) -> str | None:
        if event.knock_held is None:
            return _("The round ends with no knock.")
        return _("The knock holds.") if event.knock_held else _("The knock fails.")

    def _winners(self, event: ev.Ended) -> str:
        best = points(min(event.scores))
        if len(event.winners) == 1:
            lines = _("You win with {points}!"), _("{name} wins with {points}.")
            line = self._say(event.winners[0], *lines, points=best)
        else:
            names = ", ".join(self._room.names[seat] for seat in event.winners)
            line = _("A shared win with {points}: {names}.").format(points=best, names=names)
        room = self._room.with_result(event.scores, event.winners)
        if champions := [room.names[seat] for seat in room.match_winners]:
            end = ngettext("Match winner: {names}.", "Match winners: {names}.", len(champions))
            line += " " + end.format(names=", ".join(champions))
        return line

    def _comings_and_goings(self, room: Room) -> list[str]:
        before = self._room
        if not before.seats:
            names = ", ".join(map(_introduced, room.seats))
            return [_("At the table: {names}.").format(names=names)] if names else []
        gone = [seat for seat in before.seats if room.seat_of(seat.id) is None]
        come = [seat for seat in room.seats if before.seat_of(seat.id) is None]
        lines = [_("{name} leaves the table.").format(name=seat.name) for seat in gone]
        lines += [_("{name} sits down.").format(name=_introduced(seat)) for seat in come]
        if room.host is not None:
            host = room.seats[room.host]
            if (was := before.seat_of(host.id)) is not None and was != before.host:
                lines.append(
                    self._say(was, _("You are the host now."), _("{name} is the host now."))
                )
        return lines


def _introduced(seat: Seat) -> str:
    if seat.bot is None:
        return seat.name
    return _("{name} (bot, {level})").format(name=seat.name, level=level_name(seat.bot))
