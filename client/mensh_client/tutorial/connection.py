"""The course behind the same interface as a real table, so any front end can show it."""

import asyncio
from collections.abc import AsyncIterator

from mensh_client.i18n.language import _
from mensh_client.session.events import Answered, Arrived, Current, SessionEvent
from mensh_client.tutorial.course import PLAYER, Course, Lesson
from mensh_protocol.game.moves import Move

TEACHER_PAUSE = 2.5
"""Seconds before each of the teacher's moves: time to read the lesson."""


class Tutorial:
    """A `Connection` with no server. The deck is stacked, so no `RoundChecked` follows the end."""

    def __init__(self, name: str | None = None, pace: float = 1.0) -> None:
        self._course = Course(name or _("You"))
        self._pause = TEACHER_PAUSE * pace
        self._moves: asyncio.Queue[Move | None] = asyncio.Queue()

    @property
    def player(self) -> str:
        return PLAYER

    @property
    def lesson(self) -> Lesson:
        return self._course.lesson

    async def events(self) -> AsyncIterator[SessionEvent]:
        course, clock = self._course, asyncio.get_running_loop().time
        yield Arrived(table=_("tutorial"), server="")
        answers: list[Answered] = []
        teacher_due = None
        while True:
            if events := course.take_events():
                for happened in events:
                    yield happened
                yield Current(clocks={})
            if answers:
                yield answers.pop()
            if course.is_teachers_turn and teacher_due is None:
                teacher_due = clock() + self._pause
            patience = None if teacher_due is None else teacher_due - clock()
            try:
                move = await asyncio.wait_for(self._moves.get(), patience)
            except TimeoutError:
                teacher_due = None
                course.go_on()
                continue
            if move is None:
                return
            answers.append(Answered(move, course.play(move)))

    def play(self, move: Move) -> None:
        self._moves.put_nowait(move)

    async def leave(self) -> None:
        await self.close()

    async def close(self) -> None:
        self._moves.put_nowait(None)
