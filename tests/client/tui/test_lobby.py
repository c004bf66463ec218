from mensh_client.session.events import RoundChecked
from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import deck_size
from mensh_protocol.game.options import Options
from mensh_protocol.support.errors import Problem
from tests.client.tui.fakes import FakeConnector, FakeTable, dealt
from tests.client.tui.player import arriving, options_for, sitting
from tests.pictures import NAMES


async def test_the_host_adds_and_removes_and_deals(tmp_path):
    table = FakeTable(NAMES[:1])
    async with sitting(table, tmp_path) as me:
        await me.press("space")
        assert "add a bot" in me.text and "mensh-client --broker" in me.text and not table.sent
        await me.press("b", "3", "b", "enter")
        await me.click("add a bot")
        await me.click("novice")
        await me.press("r", "c")
        assert [seat.bot for seat in table.public.room.seats] == [None, "expert", "novice"]
        await me.click("space")
        assert "Remember your two near cards" in me.text


async def test_the_host_sets_every_option(tmp_path):
    (deck := tmp_path / "my deck.toml").write_text("[0]\ncount = 9\n")
    table = FakeTable()
    async with sitting(table, tmp_path) as me:
        await me.press("2", "3", "4")
        await me.click("Memory aid")
        await me.press("5")
        await me.type("3")
        await me.press("6")
        await me.type("soon")
        assert "Type a whole number" in me.text
        await me.press("ctrl+u")
        await me.type("0")
        assert table.public.room.options == Options(None, "first", "optional", 10, 3, 0, True)
        await me.press("1")
        await me.paste(f"{deck}x")
        assert "Cannot read" in me.text
        await me.press("backspace", "enter")
        assert deck_size(table.public.room.options.deck) == 66
        assert "custom, 66 cards" in me.text


async def test_a_guest_sees_the_options_in_mid_round_too_and_can_change_nothing(tmp_path):
    table = dealt("1 2 3 4", "1 2 3 4", me=1, snaps="first", clock=15)
    async with sitting(table, tmp_path) as me:
        await me.press("o", "2", "b", "r", "w", "p", "space")
        assert "*first right one only" in me.text and "*15 s" in me.text
        assert table.sent == []


async def test_the_host_pauses_locks_and_removes_in_mid_round(tmp_path):
    table = dealt("1 2 3 4", "1 2 3 4", "1 2 3 4")
    async with sitting(table, tmp_path) as me:
        await me.press("p", "space")
        assert "The game is paused" in me.text
        await me.press("p", "o", "w")
        await me.type("borsch")
        assert "with a password" in me.text and "borsch" not in me.text
        await me.press("r", "b")
        assert table.sent[:3] == [mv.Pause(), mv.Resume(), mv.SetPassword("borsch")]
        assert table.public.room.seats[1].presence == "removed"


async def test_a_visitor_is_never_asked_for_a_file(tmp_path):
    async with arriving(FakeConnector(options_for(tmp_path), FakeTable()), is_visitor=True) as me:
        await me.sees("Options")
        await me.press("1")
        assert "cannot be loaded in a browser" in me.text and not me.app.screen.query("Input")


async def test_a_host_who_is_left_alone_after_a_round_can_add_a_bot_there(tmp_path):
    table = dealt("1 1 1 1", "9 9 9 9", deck="2")
    async with sitting(table, tmp_path) as me:
        table.move(0, mv.Knock()).move(1, mv.Draw(), mv.Discard())
        await me.wait(30)
        await me.press("b")
        assert "novice" not in me.text, "a snap that came too late must not open a menu"
        table.table.set_presence("id-1", "left")
        table.settle()
        await me.press("b", "1")
        assert table.sent == [mv.AddBot("novice")]


async def test_leaving_tells_how_to_keep_the_seat(tmp_path):
    async with sitting(FakeTable(), tmp_path) as me:
        await me.press("q")
        assert "keep your seat, press Ctrl-C" in me.text


async def test_a_round_that_could_not_be_saved_is_told_at_once(tmp_path):
    table = dealt("1 2 3 4", "1 2 3 4")
    async with sitting(table, tmp_path) as me:
        table.tell(RoundChecked((), "verified", True, unsaved=Problem("The disk is full.")))
        await me.sees("not saved. The disk is full.")
