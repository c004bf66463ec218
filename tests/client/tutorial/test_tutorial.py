import asyncio
from contextlib import aclosing

from mensh_client.session.events import Answered, Arrived, Current
from mensh_client.tutorial import Tutorial
from mensh_client.tutorial.course import Course
from mensh_client.tutorial.script import SCENES, TEACHER
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.legal import judge, legal_moves
from mensh_protocol.game.seat_view import SeatView


def scenes():
    """Yields the course and the pupil's view before each step, doing as the lessons say."""
    course, view = Course("Olena"), SeatView()
    while True:
        for happened in course.take_events():
            view.observe(happened)
        yield course, view
        if course.is_teachers_turn:
            course.go_on()
        elif course.lesson.move:
            assert course.play(course.lesson.move) is None
        else:
            return


def test_it_teaches_the_look_a_replace_a_power_a_snap_and_a_knock():
    asked = [type(course.lesson.move) for course, _ in scenes()]
    assert {mv.Ready, mv.Draw, mv.Replace, mv.Discard, mv.Look, mv.Snap, mv.Give, mv.Knock} <= {
        *asked
    }


def test_the_pupil_wins_with_a_knock_that_holds():
    *_, (course, view) = scenes()
    result = view.table.round.result
    assert (result.winners, result.knock_held, result.scores[0]) == ((0,), True, 3)
    assert course.lesson.number == course.lesson.of


def test_the_faces_that_the_lessons_name_are_the_faces_shown():
    said = {}
    for course, view in scenes():
        cards = {"mine": [view.face((0, slot)) for slot in range(4)], "theirs": view.face((1, 0))}
        said.setdefault(course.lesson.text, {**cards, "drawn": view.holding})

    def at(words):
        return next(seen for text, seen in said.items() if words in text)

    assert at("#1 is a 7 and #2 is a 1")["mine"] == ["7", "1", None, None]
    assert at("A 2 is better")["drawn"] == "2"
    assert at("Your #3 is a 4")["mine"][2] == "4"
    assert at("An 8 is too high")["drawn"] == "8"
    assert at("opponent's #1 is a 3")["theirs"] == "3"
    assert at("left with a 2 and a 1")["mine"] == ["2", "1", None, None]


def test_the_teacher_plays_by_the_rules():
    moves = [move for scene in SCENES if scene.seat == TEACHER for move in scene.moves]
    for course, view in scenes():
        if course.is_teachers_turn and moves:
            assert judge(view.table, TEACHER, moves.pop(0)) is None
    assert moves == []


def test_every_other_move_is_refused_and_changes_nothing():
    for course, view in scenes():
        lesson = course.lesson
        for move in [*legal_moves(view.table, 0), mv.Start()]:
            if move not in (lesson.move, mv.Pass()):
                assert course.play(move) == "not_allowed"
        assert (course.lesson, course.take_events()) == (lesson, [])


async def test_a_front_end_plays_it_as_it_would_a_real_table():
    tutorial, view, heard = Tutorial(pace=0), SeatView(), []
    async for news in tutorial.events():
        heard.append(news)
        if isinstance(news, ev.Happened):
            view.observe(news)
        elif isinstance(news, Current) and view.table.round.result:
            await tutorial.leave()
        elif isinstance(news, Current) and tutorial.lesson.move:
            tutorial.play(tutorial.lesson.move)
    assert isinstance(heard[0], Arrived)
    assert view.table.room.seat_of(tutorial.player) in view.table.round.result.winners
    assert [news.refusal for news in heard if isinstance(news, Answered)] == [None] * 11


async def test_moves_are_answered_while_the_teacher_pauses():
    tutorial = Tutorial(pace=1000)
    for move in [mv.Ready(), mv.Draw(), mv.Replace(0), mv.Look((0, 2)), mv.Snap((0, 2))]:
        tutorial.play(move)
    await tutorial.leave()
    async with asyncio.timeout(30), aclosing(tutorial.events()) as feed:
        refusals = [news.refusal async for news in feed if isinstance(news, Answered)]
    assert refusals == [None, None, None, None, "not_allowed"]
