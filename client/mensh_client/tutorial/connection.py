"""A course behind the same interface as a real table, with a pause before each teacher's move."""

import asyncio
from collections.abc import AsyncIterator

from mensh_client.session.events import Answered, Arrived, Current, SessionEvent, SnapAsked
from mensh_client.tutorial.course import PLAYER, Course
from mensh_client.tutorial.script import TEACHER
from mensh_protocol.game.moves import Move

TEACHER_PAUSE = 2.5
"""Seconds before each of the teacher's moves: time to read the lesson."""


class TutorialConnection:
    """A `Connection` with no server. The deck is stacked, so no `RoundChecked` follows the end."""

    player = PLAYER

    def __init__(self, course: Course, pace: float) -> None:
        self._course = course
        self._pause = TEACHER_PAUSE * pace
        self._moves: asyncio.Queue[Move | None] = asyncio.Queue()

    async def events(self) -> AsyncIterator[SessionEvent]:
        course, clock = self._course, asyncio.get_running_loop().time
        yield Arrived(table="", server="")
        answers: list[Answered] = []
        teacher_due = None
        while True:
            for happened in course.take_events():
                yield happened
            if answers:
                yield answers.pop()
            yield Current(clocks={})
            if course.lesson.seat == TEACHER and teacher_due is None:
                teacher_due = clock() + self._pause
            try:
                async with asyncio.timeout_at(teacher_due):
                    move = await self._moves.get()
            except TimeoutError:
                teacher_due = None
                course.play_teacher()
                continue
            if move is None:
                return
            answers.append(Answered(move, course.play(move)))

    def play(self, move: Move, reaction: float | None = None) -> None:
        self._moves.put_nowait(move)

    def displayed(self, seq: int) -> None:
        """Does nothing: there is no server to tell. Nor do the next three."""

    def answer_snap(self, question: SnapAsked) -> None: ...

    def suspend(self) -> None: ...

    def resume(self) -> None: ...

    async def leave(self) -> None:
        await self.close()

    async def close(self) -> None:
        self._moves.put_nowait(None)
