import re
from functools import partial

import pytest
from msgspec.structs import replace

from mensh_client.plain.commentary import Commentary
from mensh_client.session.events import Answered, ContactChanged, Current, RoundChecked
from mensh_client.storage.settings import SettingsFile
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.room import Seat
from tests.client.i18n.languages import speaking
from tests.client.plain.stage import PicturedConnection, transcript
from tests.pictures import deal, discard, draw, knock, look, ready, snap, swap


@pytest.fixture
def visit(tmp_path):
    with speaking("en"):
        yield partial(transcript, folder=tmp_path)


async def test_a_whole_round(visit):
    table = deal("7 1 4 ■", "3 2 5 1", deck="2 4 1", everyone_ready=False).play(1, ready)
    seat = PicturedConnection(table, 0)
    lines = await visit(
        seat,
        *("ready", "d", "r 1", "look 3"),
        lambda: table.play(1, draw, discard),
        *("snap 3", "knock"),
        lambda: table.play(1, draw, discard).reveal(),
    )
    assert "a, Olena (that is you, hosting). Cards: #1 is 7, #2 is 1, #3, #4." in seat.arrival
    assert lines == [
        "Your turn.",
        "Type draw, or knock.",
        "You draw a card.",
        "You are holding a 2.",
        "Type discard, or replace NUMBER (1, 2, 3, 4).",
        "You replace card #1 and discard a 7.",
        "Look at one of your cards. Type look CARD (yours: 1, 2, 3, 4), for example, look 1.",
        "You look at your own card #3.",
        "You see your own card #3: a 4.",
        "Taras's turn.",
        "Taras draws a card.",
        "Taras discards a 4.",
        "Your turn.",
        "Type draw, or knock.",
        "You snap your own card #3: a 4!",
        "You knock! Everyone else has one more turn.",
        "Taras's turn.",
        "Taras draws a card.",
        "Taras discards a 1.",
        "Olena: 2, 1, square; 18 points.",
        "Taras: 3, 2, 5, 1; 11 points.",
        "The knock fails. Taras wins with 11 points.",
        "Wins so far: Olena, 0; Taras, 1.",
        "Type start, or bot LEVEL, or set OPTION VALUE.",
    ]
    assert seat.has_left


@pytest.mark.parametrize(("aid", "cards"), [(False, "#1, #2"), (True, "#1 is 7, #2 is 1")])
async def test_a_face_is_said_again_only_with_the_memory_aid(visit, aid, cards):
    table = deal("7 1 4 ■", "3 2 5 1", deck="9", memory_aid=aid).play(0, draw)
    assert (await visit(PicturedConnection(table, 0), "table"))[:5] == [
        f"a, Olena (that is you, hosting). Cards: {cards}, #3, #4.",
        "b, Taras. Cards: #1, #2, #3, #4.",
        "Discard pile: empty. Deck: 51 cards.",
        "Your turn.",
        "You are holding a 9.",
    ]


async def test_a_face_that_arrives_with_the_past_is_named_where_it_lies_now(visit):
    table = deal("7 1 4 ■", "3 2 5 1", deck="●", first=1)
    seat = PicturedConnection(table.play(1, draw, discard, swap((0, 0), (1, 3))), 0)
    await visit(seat)
    assert "You see Taras's card #4: a 7." in seat.arrival
    assert not [line for line in seat.arrival if "discards" in line]


async def test_a_card_that_is_no_choice_needs_no_naming(visit):
    table = deal("1 2 3 4", "5 6 7 8", deck="▲").play(0, draw, discard, look(1, 2))
    await visit(PicturedConnection(table, 0), "swap 4")
    assert table.hand(0) == "1 2 3 7"


class TestATypedSnapCostsNoPenaltyByAccident:
    @pytest.fixture
    def table(self):
        return deal("3 2 1 1", "4 4 4 4", "4 4 4 4", deck="3 2", first=1).play(1, draw, discard)

    async def test_if_a_new_discard_came_while_it_was_typed(self, visit, table, monkeypatch):
        monkeypatch.setattr("mensh_client.plain.visit.TYPING_TIME", 3600)
        seat = PicturedConnection(table, 0)
        lines = await visit(seat, lambda: table.play(2, draw, discard), "snap 1", pace=1)
        assert (lines[-1], seat.sent) == ("Too late: the table had changed. No penalty.", [])

    async def test_if_it_names_the_face_that_it_is_meant_for(self, visit, table):
        seat = PicturedConnection(table, 0)
        script = lambda: table.play(2, draw, discard), "snap 1 if 3", "snap 2 if 2"
        lines = await visit(seat, *script, pace=1)
        assert "That is not on top of the discard pile now. No penalty." in lines
        assert table.hand(0) == "3 _ 1 1"

    async def test_but_my_own_discard_can_be_snapped_at_once(self, visit):
        table = deal("3 2 1 1", "4 4 4 4", deck="3")
        await visit(PicturedConnection(table, 0), "draw", "discard", "snap 1", pace=1)
        assert table.hand(0) == "_ 2 1 1"

    def test_what_was_read_out_before_the_typing_began_counts_as_seen(self, table):
        commentary, round_log = Commentary("id-0"), table.round_log(0)
        commentary.hear(Current({}), now=0)
        for second, happened in enumerate(round_log):
            commentary.hear(happened, now=second)
        assert [commentary.seen_at(moment) for moment in (3.5, 99)] == [round_log[3].seq, table.seq]


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("dance", "There is no command “dance”. Type help for the list."),
        ("\x1b[2J", "There is no command “[2J”. Type help for the list."),
        ("discard", "You cannot do that now."),
        ("draw 2", "Type it like this: draw."),
        ("leave now", "Type it like this: leave."),
        ("snap 1", "You cannot snap that now. No penalty."),
        (
            "snap 1 if star",
            "Choose one of: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, circle, triangle, square.",
        ),
        ("remove nobody", "Which player? Type a letter or a name: a, Olena; b, Taras."),
        ("start", "You cannot do that now."),
        ("say", "Type it like this: say TEXT."),
        ("say " + "x" * 201, "That is too long: the limit is 200 characters."),
        ("review", "A round can be reviewed once it is over."),
        ("language fr", "Choose one of: en, uk."),
        ("", "Type draw, or knock."),
    ],
    ids=lambda text: ascii(text[:16]),
)
async def test_a_bad_line_is_explained_and_nothing_is_sent(visit, line, answer):
    seat = PicturedConnection(deal("1 2 3 4", "1 2 3 4"), 0)
    assert (await visit(seat, line), seat.sent) == ([answer], [])


async def test_the_host_can_do_all_that_a_host_may(visit):
    table = deal("1 2 3 4", "1 2 3 4")
    seat = PicturedConnection(table, 0)
    await visit(
        seat,
        "pause",
        lambda: table.announce(ev.Paused(True)),
        "resume",
        lambda: table.announce(ev.Paused(False)).play(0, knock).play(1, draw, discard).reveal(),
        *("bot exp", "remove taras", "set clock 5", "password Two Words", "start"),
    )
    kinds = [mv.Pause, mv.Resume, mv.AddBot, mv.Remove, mv.SetOptions, mv.SetPassword, mv.Start]
    assert list(map(type, seat.sent)) == kinds
    bot, remove, options, password = seat.sent[2:6]
    assert (bot.level, remove.seat, options.options.clock) == ("expert", 1, 5)
    assert password.password == "Two Words"


async def test_a_spectator_hears_no_hidden_face_and_can_only_talk(visit):
    table = deal("1 2 3 4", "1 2 3 4", deck="■")
    seat = PicturedConnection(table, "spectator")
    lines = await visit(seat, lambda: table.play(0, draw), "snap a1", "say hi\x07 [/]")
    assert lines == ["Olena draws a card.", "You are watching, so you can only talk."]
    assert seat.sent == [mv.Say("hi [/]")] and "You are watching." in seat.arrival


async def test_the_language_changes_in_mid_turn_and_is_remembered(visit, tmp_path):
    seat = PicturedConnection(deal("1 2 3 4", "1 2 3 4", deck="●"), 0)
    assert await visit(seat, "language uk", "взяти") == [
        "Тепер гра говорить українською.",
        "Введіть: взяти, або постукати.",
        "Ви берете карту.",
        "У вас у руці коло.",
        "Введіть: скинути, або замінити НОМЕР (1, 2, 3, 4).",
    ]
    assert SettingsFile(tmp_path).values.language == "uk"


async def test_a_turn_that_the_clock_plays_asks_for_nothing(visit):
    table = deal("1 2 3 4", "1 2 3 4")
    script = lambda: table.announce(ev.TimedOut(0)).play(0, draw), lambda: table.play(0, discard)
    lines = await visit(PicturedConnection(table, 0), *script)
    assert lines[0] == "You run out of time." and not [line for line in lines if "Type" in line]


async def test_the_table_says_how_much_time_is_left(visit):
    seat = PicturedConnection(deal("1 2 3 4", "1 2 3 4"), 0)
    seat.tell(Current({0: 4500}))
    assert re.fullmatch(r"Seconds left: 4\d{3}\.", (await visit(seat, "table"))[-2])


async def test_with_no_answer_from_the_server_the_player_is_told_and_can_still_leave(visit):
    seat = PicturedConnection(deal("1 2 3 4", "1 2 3 4"), 0)
    seat.play = lambda move: seat.tell(ContactChanged("no_broker"))
    lines = await visit(seat, "draw", "leave", "help")
    assert lines == ["The connection is lost. Your seat is kept; reconnecting..."]
    assert seat.has_left


async def test_a_refusal_by_the_server_is_explained_and_the_prompt_repeated(visit):
    seat = PicturedConnection(deal("1 2 3 4", "1 2 3 4"), 0)
    seat.play = lambda move: seat.catch_up(Answered(move, "slow_down"))
    lines = await visit(seat, "draw")
    assert lines == ["Too many moves at once. Wait a moment.", "Type draw, or knock."]


async def test_the_last_round_is_reviewed_at_the_table_until_the_next_deal(visit):
    table = deal("1 2 3 4", "1 2 3 4").play(0, knock).play(1, draw, discard, snap(1, 0))
    table.reveal()
    seat = PicturedConnection(table, 0)
    seat.tell(RoundChecked(tuple(table.round_log(0)), "verified", True))
    script = (
        "review",
        "advice",
        lambda: table.dealer.deal(bytes(32), 0) or table.announce(),
        "ready",
    )
    lines = await visit(seat, *script)
    assert "b, Taras. Cards: #1 is 1, #2 is 2, #3 is 3, #4 is 4." in lines
    assert any(line.startswith("Coach: An early knock") for line in lines)
    assert lines[-1] == "Not ready yet: Taras."


async def test_a_guest_is_told_what_only_the_host_can_do(visit):
    seat = PicturedConnection(deal("1 2 3 4", "1 2 3 4"), 1)
    assert await visit(seat, "pause") == ["Only the host can do that."]


@pytest.mark.parametrize("word", ["leave", "quit", "EXIT"])
async def test_the_usual_words_for_leaving_leave(visit, word):
    seat = PicturedConnection(deal("1 2 3 4", "1 2 3 4"), 0)
    assert await visit(seat, word, "draw") == [] and seat.has_left


async def test_a_late_arrival_is_told_once_to_wait_for_the_next_deal(visit):
    table = deal("1 2 3 4", "1 2 3 4", deck="1 1")
    room = replace(table.table.room, seats=(*table.table.room.seats, Seat("id-2", "Iryna")))
    table.announce(ev.Players(room.names, room))
    seat = PicturedConnection(table, 2)
    lines = await visit(seat, lambda: table.play(0, draw, discard).play(1, draw, discard))
    assert [*seat.arrival, *lines].count("You will be dealt in next round.") == 1
