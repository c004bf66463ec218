"""The line that says what I can do now, and the keys that do it."""

from mensh_client.i18n.language import _
from mensh_client.i18n.narration import contact_line
from mensh_client.tui.play.controls import Controls, Objection
from mensh_client.tui.play.host import host_chips, lacks_company
from mensh_client.tui.play.keys import SEAT_KEYS, card_keys
from mensh_client.tui.play.lines import Chip, Line, Prompt
from mensh_client.tui.play.sitting import Sitting
from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import KNOCK_LIMIT
from mensh_protocol.game.powers import Step
from mensh_protocol.game.round import Round
from mensh_protocol.support.errors import N_

_ASKS = {
    Step.MEMORISE: N_("Remember your two near cards. You will not see them again."),
    Step.PLAY: N_("Put it in place of one of your cards, or discard it."),
    Step.ADD: N_("Choose who takes an extra card."),
    Step.LOOK_OWN: N_("Look at one of your cards."),
    Step.LOOK_OPPONENT: N_("Look at an opponent's card."),
    Step.LOOK_ANY: N_("Look at any card."),
    Step.SWAP_BLIND: N_("Swap two players' cards: choose the first."),
    Step.SWAP_LOOKED: N_("Choose a card to swap with the one that you saw."),
    Step.SWAP_OR_KEEP: N_("Swap those two cards, or leave them."),
}


def objection_line(objection: Objection) -> str:
    return {
        "not_a_target": _("Not that card: choose one that is lit."),
        "cannot_snap": _("You cannot snap that now. No penalty."),
        "click_would_snap": _("To snap just now, use the right button or s."),
    }[objection]


def prompt_for(sitting: Sitting, now: float) -> Prompt:
    round = sitting.table.live_round
    if sitting.contact != "online":
        return Prompt(Line(contact_line(sitting.contact), "bad"), [])
    if sitting.has_stand_in:
        line = Line(_("A stand-in plays for you. Press Space to take your seat back."), "bad")
        return Prompt(line, [Chip("space", _("I am back"))])
    if sitting.in_lobby:
        chips = host_chips(sitting) + [Chip("o", _("cards"))] * (sitting.round is not None)
        return Prompt(_between_rounds(sitting) if round is None else _line(sitting, round), chips)
    if round is None:
        return _after_round(sitting, now)
    if sitting.table.room.paused:
        return Prompt(_line(sitting, round), [Chip("p", _("go on"))] * sitting.may(mv.Resume()))
    return Prompt(_line(sitting, round), _chips(sitting.controls, round))


def _between_rounds(sitting: Sitting) -> Line:
    room = sitting.table.room
    if room.commitment is not None:
        return Line(_("Shuffling…"))
    if sitting.may(mv.Start()):
        return Line(_("You are the host: deal when everyone is ready."), "mine")
    if room.host is not None and room.host == sitting.seat:
        return Line(_("Wait for a friend to sit down, or add a bot."), "mine")
    if room.host is None:
        return Line(_("Waiting for players."))
    return Line(_("{name} is the host and will deal.").format(name=room.names[room.host]))


def _after_round(sitting: Sitting, now: float) -> Prompt:
    chips = [Chip("space", _("next round"))] * sitting.may(mv.Start())
    if sitting.stage.is_revealing(now):
        return Prompt(Line(_("Cards up!"), "mine"), [*chips, Chip("escape", _("skip"))])
    chips += [Chip("b", _("add a bot"))] * lacks_company(sitting)
    chips += [Chip("v", _("review"))] * (sitting.checked is not None)
    chips += [Chip("i", _("statistics")), Chip("o", _("options"))]
    return Prompt(_between_rounds(sitting), chips)


def _line(sitting: Sitting, round: Round) -> Line:
    controls, me = sitting.controls, sitting.seat
    if sitting.table.room.paused:
        return Line(_("The game is paused."), "mine")
    if me is None:
        return Line(_("You are watching.") + " " + _waiting(round))
    if me >= round.seats:
        return Line(_("You will be dealt in next round.") + " " + _waiting(round))
    if controls.knocking:
        return Line(_("Knock? You claim {limit} or less.").format(limit=KNOCK_LIMIT), "bad")
    if controls.snapping:
        can = controls.can_snap
        return Line(_("Snap which card?") if can else _("You cannot snap just now."), "bad")
    if controls.owed:
        return Line(_ask(sitting, round), "mine")
    if round.held and round.active == me:
        return Line(_("A moment: the others may still snap."))
    is_one_click = controls.can_snap and not controls.is_aiming
    offer = _("Know a matching card? Click it to snap.") if is_one_click else ""
    return Line(f"{_waiting(round, me)} {offer}")


def _ask(sitting: Sitting, round: Round) -> str:
    controls = sitting.controls
    if sitting.seat in round.debts:
        taker = round.names[round.debts[sitting.seat][0]]
        return _("Good snap! Choose a card of yours: {name} gets it.").format(name=taker)
    if round.step is Step.DRAW:
        may_knock = mv.Knock() in controls.owed
        return _("Your turn: draw a card, or knock.") if may_knock else _("Your last turn: draw.")
    if round.step is Step.MEMORISE and not sitting.view.known:
        return _("Your two cards have been shown already. Say when you are ready.")
    if controls.picked:
        return _("Now choose the card to swap it with.")
    if round.step is Step.LOOK_ANY and round.looked:
        return _("Look at one more card.")
    return _(_ASKS[round.step])


def _waiting(round: Round, me: int | None = None) -> str:
    if round.step is Step.MEMORISE:
        return _("The others are looking at their cards.")
    if round.debts:
        return _("{name} is giving a card.").format(name=round.names[min(round.debts)])
    if round.step is Step.CLOSING or round.active is None:
        return _("Last chance to snap!")
    if round.active == me:
        return _("Your turn.")
    return _("{name} is playing.").format(name=round.names[round.active])


def _chips(controls: Controls, round: Round) -> list[Chip]:
    cancel = Chip("escape", _("cancel"))
    if controls.knocking:
        # Where `knock` was there is now no button, so a double click cannot confirm.
        return [Chip("y", _("yes")), Chip(None, " " * 16), cancel]
    if controls.snapping:
        return [*_card_chips(controls, _("snap")), cancel]
    verbs: dict[type[mv.Move], Chip] = {
        mv.Ready: Chip("space", _("ready")),
        mv.Draw: Chip("space", _("draw")),
        mv.Knock: Chip("k", _("knock")),
        mv.Discard: Chip("x", _("discard")),
        mv.Keep: Chip("x", _("leave them")),
        mv.Skip: Chip("x", _("skip")),
    }
    kinds = dict.fromkeys(type(move) for move in controls.owed)
    chips = [verbs[kind] for kind in kinds if kind in verbs]
    if mv.Keep in kinds:
        chips.insert(0, Chip("space", _("swap")))
    elif mv.AddTo in kinds:
        chips.insert(0, Chip(None, _("player"), f"a-{SEAT_KEYS[round.seats - 1]}"))
    else:
        aims = {mv.Replace: _("replace"), mv.Look: _("look"), mv.Swap: _("swap")}
        verb = next((text for kind, text in aims.items() if kind in kinds), _("give"))
        chips[:0] = _card_chips(controls, verb)
    chips += [Chip("s", _("snap"))] * controls.can_snap
    return chips + [cancel] * controls.is_half_made


def _card_chips(controls: Controls, verb: str) -> list[Chip]:
    """The keys of the lit cards as ranges: mine, then the others'."""
    cards = sorted(controls.targets())
    ranges = []
    for is_mine in (True, False):
        group = [card for card in cards if (card[0] == controls.seat) == is_mine]
        if keys := [card_keys(card, controls.seat) for card in group if card[1] < 10]:
            ranges.append("-".join(dict.fromkeys([keys[0], keys[-1]])))
    ranges += ["←→"] * any(slot >= 10 for _seat, slot in cards)
    return [Chip(None, verb, " ".join(ranges))] if ranges else []
