"""The coach's findings as sentences."""

from collections.abc import Callable

from mensh_client.coach.models import Remark, RoundReview, TurningPoint
from mensh_client.i18n.translator import Translator
from mensh_client.presenter.wording.terms import a_face, card_name, percent, points
from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import Card


class CoachWording:
    def __init__(self, tr: Translator, names: tuple[str, ...], me: int) -> None:
        self._tr = tr
        self._names = names
        self._me = me

    def remark(self, remark: Remark) -> str:
        """Returns what was good or better, and what it was worth."""
        tr, worth = self._tr, percent(max(remark.worth, 0.01))
        if remark.is_praise:
            gain = tr("It added {worth} to your chance.", worth=worth)
            return f"{self._praise(remark)} {gain}"
        loss = tr("That would add {worth} to your chance.", worth=worth)
        if remark.kind in ("wrong_snap", "blind_snap"):
            loss = tr("It took {worth} off your chance.", worth=worth)
        return f"{self._slip(remark)} {loss}"

    def turning_point(self, point: TurningPoint) -> str:
        """Returns its figures only if no remark gives them."""
        tr, before, after = self._tr, percent(point.before), percent(point.after)
        if point.remark:
            return tr("The turning point.")
        return tr("The turning point: from {before} to {after}.", before=before, after=after)

    def verdict(self, review: RoundReview, step_of: Callable[[int], int]) -> str:
        """Returns what decided the round: good play, a decision or luck.

        `step_of` gives the review's step, from 0, that shows the event with a `seq`.
        """
        tr, slip = self._tr, review.costliest_slip
        if review.verdict == "won":
            return tr("You won, with room to improve.") if slip else tr("A clean win.")
        if review.verdict == "decision" and slip:
            line = tr("Several decisions lost this round. The main one was at step {step}.")
            if review.lost_to_slips < 1.5 * slip.worth:
                line = tr("A decision at step {step} lost this round.")
            return f"{line.format(step=step_of(slip.seq) + 1)} {self.remark(slip)}"
        if review.verdict == "bad_deal":
            return tr("Luck lost this round: you were dealt poor cards.")
        return tr("Luck lost this round: the cards fell better for the others.")

    def _slip(self, remark: Remark) -> str:
        tr, played, better, top = self._tr, remark.played, remark.better, remark.top
        match remark.kind, played, better:
            case "missed_snap", _, mv.Snap(card) if top:
                return tr(
                    "You could have snapped {card}: you had seen that it was {face}.",
                    card=self._card(card),
                    face=a_face(tr, top),
                )
            case "wrong_snap", mv.Snap(card), _ if top and card in remark.faces:
                return tr(
                    "You had seen {card}: it was {face}, not {top}.",
                    card=self._card(card),
                    face=a_face(tr, remark.faces[card]),
                    top=a_face(tr, top),
                )
            case "blind_snap", mv.Snap(card), _:
                return tr(
                    "You had never seen {card}. The chance of a match was about {percent} in 100.",
                    card=self._card(card),
                    percent=round(100 * (remark.match_chance or 0)),
                )
            case "early_knock", _, _:
                likely = points(tr, remark.hand_points)
                line = tr("An early knock: what you had seen suggested {points}. Better to draw.")
                return line.format(points=likely)
            case "missed_knock", _, _:
                likely = points(tr, remark.hand_points)
                return tr("Better to knock here: {points} or so was likely enough.", points=likely)
        return self._better(remark)

    def _better(self, remark: Remark) -> str:
        tr, me = self._tr, self._me
        drawn = a_face(tr, remark.drawn) if remark.drawn else ""

        def known(card: Card) -> str:
            face = remark.faces.get(card)
            return f"{self._card(card)} ({a_face(tr, face)})" if face else self._card(card)

        match remark.better:
            case mv.Discard():
                return tr("Better to discard {drawn}.", drawn=drawn)
            case mv.Replace(slot) if (me, slot) not in remark.faces:
                line = tr(
                    "Better to put {drawn} in place of #{slot}: you would then know that card."
                )
                return line.format(drawn=drawn, slot=slot + 1)
            case mv.Replace(slot):
                card = known((me, slot))
                return tr("Better to replace {card} with {drawn}.", card=card, drawn=drawn)
            case mv.Give(slot):
                return tr("Better to give {card}.", card=known((me, slot)))
            case mv.Look(place) if place not in remark.faces:
                return tr(
                    "Better to look at {card}, which you had not seen.", card=self._card(place)
                )
            case mv.Look(place):
                return tr("Better to look at {card}.", card=self._card(place))
            case mv.Swap((one, other)):
                return tr("Better to swap {one} with {other}.", one=known(one), other=known(other))
            case mv.Keep():
                return tr("Better to swap nothing.")
            case mv.Skip():
                return tr("Better to skip the power.")
            case mv.AddTo(seat) if seat == me:
                return tr("Better to take the extra card yourself.")
            case mv.AddTo(seat):
                return tr("Better if {name} takes the extra card.", name=self._names[seat])
        return tr("Better not to snap.")

    def _praise(self, remark: Remark) -> str:
        tr = self._tr
        match remark.kind:
            case "good_snap":
                return tr("Well remembered: a good snap.")
            case "good_setup":
                return tr("Clever: this discard sets up a snap for you.")
            case "good_swap":
                return tr("A well-chosen swap.")
            case "good_zero":
                return tr("The extra card goes to the right player.")
            case "good_knock":
                return tr("A well-timed knock.")
        return tr("The right card to replace.")

    def _card(self, card: Card) -> str:
        return card_name(self._tr, card, self._names, self._me, self._me)
