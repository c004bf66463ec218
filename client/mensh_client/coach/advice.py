"""Advice on a finished round.

Each move is judged before its event is observed, on the player's own knowledge, so the coach
cannot know how things turned out: a lucky guess is still a guess.
"""

from typing import NamedTuple

from mensh_client.coach.knowledge import Knowledge
from mensh_client.i18n.language import _, ngettext
from mensh_client.i18n.terms import a_face, card_name, points
from mensh_client.storage.replays import Replay
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import KNOCK_LIMIT, Card, Face
from mensh_protocol.game.legal import may_snap, owed_moves
from mensh_protocol.game.seat_view import SeatView

WORTH_A_WORD = 3
"""Points. A smaller loss may well have been the price of a power."""


class Advice(NamedTuple):
    seq: int
    """The event that it is about."""
    text: str


def advise(replay: Replay) -> list[Advice]:
    if replay.seat is None:
        return []
    coach = _Coach(Knowledge(replay.seat, SeatView()))
    for happened in replay.round_log:
        coach.watch(happened)
    return sorted(coach.advice)


class _Coach:
    def __init__(self, knowledge: Knowledge) -> None:
        self.advice: list[Advice] = []
        self._know = knowledge
        self._view = knowledge.view
        self._me = knowledge.seat
        self._chances: dict[int, tuple[float, Advice]] = {}
        """By tag: each snap that is there to be made, what it would save, and since when."""
        self._clock_is_playing = False
        self._has_urged_knock = False

    def watch(self, happened: ev.Happened) -> None:
        event = happened.event
        if self._is_in_person():
            closes_window = isinstance(event, ev.Discarded | ev.Ended)
            if self._chances and (closes_window or event == ev.Knocked(self._me)):
                self.advice.append(max(self._chances.values())[1])
                self._chances.clear()
            if text := self._judge(event):
                self.advice.append(Advice(happened.seq, text))
        if isinstance(event, ev.Turn) or event == ev.TimedOut(self._me):
            self._clock_is_playing = isinstance(event, ev.TimedOut)
        self._know.observe(happened)
        self._note_chances(happened.seq)

    def _is_in_person(self) -> bool:
        """Nobody is coached on the moves of a stand-in, or of a clock that ran out."""
        table = self._view.table
        if table.live_round is None or self._clock_is_playing:
            return False
        return table.room.seats[self._me].plays_in_person

    def _judge(self, event: ev.PublicEvent) -> str | None:
        match event:
            case ev.Snapped(self._me, card):
                return self._snap(card)
            case ev.Discarded(self._me, slot=slot):
                return self._play(slot)
            case ev.Gave(self._me, slot):
                return self._give((self._me, slot))
            case ev.Looked(self._me, card):
                return self._look(card)
            case ev.Knocked(self._me):
                return self._knock()
            case ev.Drew(self._me):
                return self._draw()
        return None

    def _note_chances(self, seq: int) -> None:
        before, self._chances = self._chances, {}
        if not self._is_in_person() or not may_snap(self._view.table, self._me):
            return
        know = self._know
        round = know.round
        for card in know.matches(round.top):
            leaving = [card] if card[0] == self._me else know.cards(self._me)
            saving = max(map(know.worth, leaving))
            if saving > 0 and round.top:
                text = _("You could have snapped {card}: you had seen that it was {face}.")
                advice = Advice(seq, text.format(card=self._name(card), face=a_face(round.top)))
                self._chances[round.tags[card]] = before.get(round.tags[card], (saving, advice))

    def _snap(self, card: Card) -> str | None:
        top, face = self._know.round.top, self._view.face(card)
        if top is None or face == top:
            return None
        if face:
            text = _("You had seen {card}: it was {face}, not {top}.")
            return text.format(card=self._name(card), face=a_face(face), top=a_face(top))
        unseen = self._know.unseen()
        chance = round(100 * unseen[top] / max(unseen.total(), 1))
        if chance >= 50 or not self._know.is_whole:
            return None
        text = _("You had never seen {card}. The chance of a match was about {percent} in 100.")
        return text.format(card=self._name(card), percent=chance)

    def _play(self, slot: int | None) -> str | None:
        """A discard, or a replace of that slot."""
        know, drawn = self._know, self._view.holding
        thrown = drawn if slot is None else self._view.face((self._me, slot))
        if drawn is None or thrown is None:
            return None
        sets_up_a_snap = any(card != (self._me, slot) for card in know.matches(thrown))
        if sets_up_a_snap:
            return None
        worst = self._worst_card()
        if worst and know.worth(worst) > know.points(drawn):
            is_loss = know.worth(worst) - know.points(thrown) >= WORTH_A_WORD
            return self._better_replace(drawn, worst) if is_loss else None
        if slot is None or know.points(drawn) - know.points(thrown) < WORTH_A_WORD:
            return None
        text = _("You had seen that #{slot} was {thrown}, and put {drawn} in its place.")
        return text.format(slot=slot + 1, thrown=a_face(thrown), drawn=a_face(drawn))

    def _better_replace(self, drawn: Face, card: Card) -> str:
        details = {"drawn": a_face(drawn), "slot": card[1] + 1}
        if face := self._view.face(card):
            text = _("Better to put {drawn} in place of #{slot}: you had seen that it was {face}.")
            return text.format(face=a_face(face), **details)
        text = _("Better to put {drawn} in place of #{slot}: an unseen card averaged {points}.")
        return text.format(points=points(round(self._know.worth(card))), **details)

    def _give(self, card: Card) -> str | None:
        worst = self._worst_card()
        given, kept = self._view.face(card), worst and self._view.face(worst)
        if not (worst and given and kept):
            return None
        if self._know.points(kept) - self._know.points(given) < WORTH_A_WORD:
            return None
        text = _("You gave away {given} and kept #{slot}, which you had seen was {kept}.")
        return text.format(given=a_face(given), slot=worst[1] + 1, kept=a_face(kept))

    def _look(self, card: Card) -> str | None:
        face = self._view.face(card)
        looks = [
            move for move in owed_moves(self._view.table, self._me) if isinstance(move, mv.Look)
        ]
        leads_to_a_swap = len(self._know.round.power) > 1
        had_unseen = any(self._view.face(look.card) is None for look in looks)
        if not face or leads_to_a_swap or not had_unseen or not self._know.is_whole:
            return None
        text = _("You had already seen {card}, {face}. Another card would have told you more.")
        return text.format(card=self._name(card), face=a_face(face))

    def _knock(self) -> str | None:
        know = self._know
        mine = know.cards(self._me)
        expected = round(sum(map(know.worth, mine)))
        rivals = [know.seen_points(seat) for seat in range(know.round.seats) if seat != self._me]
        # One turn more can rid a rival of about one high card.
        margin = max(map(know.points, know.round.options.deck))
        if expected <= KNOCK_LIMIT or expected + margin < min(rivals) or not know.is_whole:
            return None
        unseen = sum(self._view.face(card) is None for card in mine)
        if not unseen:
            text = _("An early knock: you had seen all your cards, and their sum was {sum}.")
            return text.format(sum=expected)
        text = ngettext(
            "An early knock: with {count} card unseen, your likely sum was about {sum}.",
            "An early knock: with {count} cards unseen, your likely sum was about {sum}.",
            unseen,
        )
        return text.format(count=unseen, sum=expected)

    def _draw(self) -> str | None:
        total = self._know.seen_points(self._me)
        is_sure = all(map(self._view.face, self._know.cards(self._me))) and total <= KNOCK_LIMIT
        could_knock = mv.Knock() in owed_moves(self._view.table, self._me)
        if not (is_sure and could_knock) or self._has_urged_knock:
            return None
        self._has_urged_knock = True
        text = _("You could have knocked: you had seen all your cards, and their sum was {sum}.")
        return text.format(sum=total)

    def _worst_card(self) -> Card | None:
        mine = self._know.cards(self._me)
        judged = [card for card in mine if self._know.is_whole or self._view.face(card)]
        return max(judged, key=self._know.worth, default=None)

    def _name(self, card: Card) -> str:
        return card_name(card, self._know.round.names, self._me, self._me)
