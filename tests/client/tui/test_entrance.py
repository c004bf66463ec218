import pytest

from mensh_client.session.errors import JoinRefused
from mensh_client.storage.settings import SettingsFile
from mensh_client.tui.play.keys import card_keys
from mensh_protocol.game import moves as mv
from mensh_protocol.game.legal import cards_of
from mensh_protocol.support.errors import Problem
from mensh_protocol.wire.messages import TableInfo
from tests.client.tui.fakes import FakeConnector, FakeServer, FakeTable, dealt
from tests.client.tui.player import arriving, options_for

TABLES = (TableInfo("main", 6, True, False), TableInfo("[/]attic", 1, False, True))


@pytest.fixture
def access(tmp_path):
    def make(servers=None, refusals=(), table=None, **client_options):
        servers = [FakeServer(tables=TABLES)] if servers is None else servers
        refusals = [JoinRefused(why, "Olena", "main") for why in refusals]
        return FakeConnector(
            options_for(tmp_path, **client_options), table or FakeTable(), servers, refusals
        )

    return make


async def test_with_a_name_and_one_server_nothing_is_asked(access):
    async with arriving(access()) as me:
        await me.sees("Players")
        assert me.connector.calls == [("find", None), ("join", "home", None, None, "Olena")]


async def test_bots_need_no_name_and_no_search(access):
    async with arriving(access(name=None, bots=2, table=FakeTable().deal(ready=False))) as me:
        await me.sees("Remember your two near cards")
        assert me.connector.calls == [("bots", 2, None)]


async def test_the_name_is_asked_once(access, tmp_path):
    async with arriving(access(name=None)) as me:
        await me.sees("What is your name?")
        await me.press("enter")
        assert "at least one visible character" in me.text
        await me.type("Мар'яна")
        await me.sees("Players")
    assert SettingsFile(tmp_path).values.name == "Мар'яна"
    async with arriving(access(name=None)) as me:
        await me.sees("Players")


async def test_among_several_servers_and_tables_the_player_chooses(access):
    async with arriving(access([FakeServer("one"), FakeServer("[/]two", TABLES)])) as me:
        await me.sees("[/]two")
        await me.press("2")
        await me.sees("[/]attic · 1 player · with a password")
        await me.press("n")
        await me.type("porch")
        await me.sees("Players")
        assert me.connector.calls[-1][:3] == ("join", "[/]two", "porch")


async def test_with_no_server_one_is_hosted_and_said_to_stay_up(access):
    async with arriving(access([])) as me:
        await me.sees("No game was found")
        await me.click("Host a game")
        await me.sees("Your server stays up")
        assert ("host",) in me.connector.calls and me.app.left_a_server_running


async def test_with_no_server_bots_are_offered(access):
    async with arriving(access([], table=FakeTable().deal(ready=False))) as me:
        await me.sees("Play against bots")
        await me.press("2", "4", "3")
        await me.sees("Remember")
        assert me.connector.calls[-1] == ("bots", 4, "expert")


async def test_a_typed_address_that_fails_is_explained_and_can_be_typed_again(access):
    async with arriving(access([])) as me:
        await me.sees("Type an address")
        me.connector.servers = Problem("Nothing listens at {at}.", at="[/]")
        await me.press("3")
        await me.type("a")
        await me.sees("Nothing listens at [/].")
        me.connector.servers = [FakeServer()]
        await me.press("3")
        await me.type("b")
        await me.sees("Players")
        assert ("find", "b") in me.connector.calls


async def test_a_broker_flag_that_fails_ends_the_app_with_the_problem(access):
    problem = Problem("Nothing listens.")
    async with arriving(access(problem, broker="192.0.2.7")) as me:
        await me.until(lambda: me.app.return_value is problem)


async def test_each_refusal_brings_the_question_that_mends_it(access):
    async with arriving(
        access(refusals=["table_full", "password", "password", "name_taken"])
    ) as me:
        await me.sees("That table is full")
        await me.press("2")
        await me.type("no")
        await me.sees("That is not it")
        await me.type("yes")
        await me.sees("That name is taken")
        await me.type("Lena")
        await me.sees("Players")
        assert me.connector.calls[-1] == ("join", "home", "[/]attic", "yes", "Lena")


async def test_going_to_another_table_gives_up_the_seat(access):
    async with arriving(access()) as me:
        await me.sees("Players")
        first, me.connector.table = me.table, FakeTable(["Olena", "Danylo"])
        await me.press("m", "j", "y")
        await me.sees("Tables on home")
        await me.press("2")
        await me.sees("Danylo")
        assert first.has_left


async def test_a_visitor_can_neither_host_nor_type_an_address_and_is_told_what_failed(access):
    async with arriving(access(Problem("The server is gone.")), is_visitor=True) as me:
        await me.sees("The server is gone.")
        assert "Play against bots" in me.text
        assert "Host" not in me.text and "address" not in me.text


async def test_the_tutorial_is_played_as_it_says_and_leads_to_bots(access):
    table = dealt("1 2 3 4", "1 2 3 4", ready=False)
    async with arriving(access(tutorial=True, pace=0, table=table)) as me:
        await me.sees("Lesson 1 of")
        tutorial = me.app._connection
        while "real round" not in me.text:
            lesson = tutorial.lesson
            await me.until(lambda: tutorial.lesson.move or "real round" in me.text)
            if move := lesson.move:
                assert lesson.text.split()[-1] in me.text
                cards = cards_of(move, 0)
                keys = {mv.Discard: "x", mv.Knock: "ky", mv.Snap: "s"}.get(type(move), "")
                await me.press(*keys + "".join(card_keys(card, 0) for card in cards) or ["space"])
                await me.until(lambda: tutorial.lesson != lesson)  # noqa: B023
        await me.press("space")
        await me.sees("Remember your two near cards")
        assert me.connector.calls == [("bots", 2, "novice")]
