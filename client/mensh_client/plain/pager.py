"""Stepping through a replay."""

import re

from mensh_client.i18n.language import _
from mensh_client.i18n.narration import fairness_line
from mensh_client.i18n.terms import a_face, card_name
from mensh_client.plain.commands import HELP, IN_A_REPLAY, named, recognise
from mensh_client.plain.describing import reveal_lines, table_lines
from mensh_client.plain.pages import command_lines
from mensh_client.presenter.review_steps import frames
from mensh_client.storage.replays import Replay
from mensh_protocol.game import events as ev
from mensh_protocol.support.errors import N_, Problem


class Pager:
    def __init__(self, replay: Replay) -> None:
        self.is_closed = False
        self._replay = replay
        self._frames = frames(replay)
        self._at = 0

    def opening(self) -> list[str]:
        size = _("Steps in this replay: {steps}. Remarks from the coach: {remarks}.")
        remarks = sum(len(frame.advice) for frame in self._frames)
        how = _("Press Enter for the next step, or type {advice}, {cards}, {help} or {done}.")
        words = {name: named(name).word for name in ("advice", "cards", "done")}
        return [
            fairness_line(self._replay.fairness, self._replay.seat is not None),
            size.format(steps=len(self._frames), remarks=remarks),
            *self._go_to(0),
            how.format(help=HELP.word, **words),
        ]

    def obey(self, line: str) -> list[str]:
        command, rest = recognise(line or "next", IN_A_REPLAY)
        match command.name:
            case "next" if self._at + 1 == len(self._frames):
                end = _("That was the last step. Type {done} to close the replay.")
                return [end.format(done=named("done").word)]
            case "next":
                return self._go_to(self._at + 1)
            case "previous":
                return self._go_to(max(self._at - 1, 0))
            case "go":
                return self._go_to(self._read_step(rest))
            case "advice":
                return self._next_remark()
            case "cards":
                return self._cards()
            case "done":
                self.is_closed = True
                return [_("The replay is closed.")]
        return command_lines(IN_A_REPLAY)

    def _go_to(self, index: int) -> list[str]:
        self._at = index
        frame = self._frames[index]
        names = frame.table.room.names
        lines = [_("Step {number}. {text}").format(number=index + 1, text=frame.text)]
        places = []
        match frame.event:
            case ev.Dealt():
                lines += self._cards()
            case ev.Ended():
                lines += reveal_lines(names, frame.event)
            case ev.Drew() if frame.drawn:
                lines.append(_("The drawn card is {face}.").format(face=a_face(frame.drawn)))
            case ev.Looked(card=card) | ev.Added(card=card) | ev.Gave(to=card):
                places = [card]
            case ev.Swapped(cards=cards):
                places = [*cards]
        for card in places:
            if face := frame.faces.get(card):
                name = card_name(card, names, self._replay.seat, self._replay.seat)
                lines.append(_("You see {card}: {face}.").format(card=name, face=a_face(face)))
        return [*lines, *(_("Coach: {advice}").format(advice=tip) for tip in frame.advice)]

    def _cards(self) -> list[str]:
        frame = self._frames[self._at]
        if isinstance(frame.event, ev.Ended):
            return reveal_lines(frame.table.room.names, frame.event)
        return table_lines(frame.table, self._replay.seat, frame.faces.get)

    def _next_remark(self) -> list[str]:
        for index in range(self._at + 1, len(self._frames)):
            if self._frames[index].advice:
                return self._go_to(index)
        return [_("The coach has nothing more to say after this step.")]

    def _read_step(self, typed: str) -> int:
        if not (re.fullmatch(r"\d{1,9}", typed) and 1 <= int(typed) <= len(self._frames)):
            raise Problem(N_("Type a number from 1 to {last}."), last=len(self._frames))
        return int(typed) - 1
