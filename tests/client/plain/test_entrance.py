from types import SimpleNamespace

import pytest

from mensh_client.connect.connector import Connector
from mensh_client.options import ClientOptions
from mensh_client.plain.console import Console
from mensh_client.plain.entrance import Entrance
from mensh_client.session.errors import JoinRefused
from mensh_client.storage.settings import SettingsFile
from mensh_client.tutorial import Tutorial
from mensh_protocol.support.errors import Problem
from mensh_protocol.wire.messages import TableInfo
from tests.client.plain.stage import typing


def server(name, *tables):
    return SimpleNamespace(name=name, broker=f"{name}:1883", tables=tables, invitation="come in")


class FakeConnector:
    """The real one would look around the LAN. What it returns says how it was called."""

    def __init__(self, folder, nearby=(), refusals=(), name="Olena"):
        self.client_options, self.settings = ClientOptions(data_dir=folder), SettingsFile(folder)
        self.settings.values.name = name
        self._nearby, self._refusals = list(nearby), list(refusals)

    name, rename = Connector.name, Connector.rename

    async def find(self, address=None):
        if address == "nowhere":
            raise Problem("Cannot reach it.")
        return [server(address)] if address else self._nearby

    async def host(self):
        return server("mine")

    async def against_bots(self, count):
        return "bots", count

    async def join(self, found, table, password):
        if self._refusals:
            raise JoinRefused(self._refusals.pop(0), self.name, table or "main")
        return self.name, found.name, table, password


def enter(connector, *lines):
    return Entrance(connector, Console(typing(*lines))).enter()


async def test_one_server_is_joined_with_no_question(tmp_path):
    assert await enter(FakeConnector(tmp_path, [server("home")])) == ("Olena", "home", None, None)


async def test_the_name_is_asked_until_it_is_one_and_then_remembered(tmp_path, capsys):
    joined = await enter(FakeConnector(tmp_path, [server("home")], name=None), "", " Мар'яна ")
    assert joined[0] == SettingsFile(tmp_path).values.name == "Мар'яна"
    assert "at least one visible character" in capsys.readouterr().out


async def test_among_several_servers_and_tables_the_player_chooses(tmp_path, capsys):
    tables = TableInfo("main", 1, False, False), TableInfo("attic", 4, True, True)
    connector = FakeConnector(tmp_path, [server("home"), server("school", *tables)])
    assert await enter(connector, "3", "two", "2", "2") == ("Olena", "school", "attic", None)
    assert "2. attic: 4 players, a round is on, needs a password." in capsys.readouterr().out
    assert (await enter(connector, "2", "3", "porch"))[2] == "porch"


@pytest.mark.parametrize(
    ("lines", "joined"),
    [
        (["1"], ("Olena", "mine", None, None)),
        (["5", "2"], ("bots", 2)),
        (["3", "nowhere", "3", "", "3", "attic"], ("Olena", "attic", None, None)),
    ],
)
async def test_with_no_server_there_is_hosting_bots_or_an_address(tmp_path, lines, joined):
    assert await enter(FakeConnector(tmp_path), *lines) == joined


async def test_with_no_server_there_is_the_tutorial(tmp_path):
    assert isinstance(await enter(FakeConnector(tmp_path), "4"), Tutorial)


async def test_a_host_learns_how_others_join_and_that_the_server_stays(tmp_path, capsys):
    await enter(FakeConnector(tmp_path), "1")
    assert "no players.\nOthers can join with: come in\n" in capsys.readouterr().out


async def test_a_password_another_name_and_another_table_are_asked_for(tmp_path):
    home = server("home", TableInfo("main", 6, False, True))
    connector = FakeConnector(
        tmp_path, [home], ["password", "password", "name_taken", "table_full"]
    )
    joined = await enter(connector, "guess", "secret", "Taras", "2", "porch")
    assert joined == ("Taras", "home", "porch", None)


async def test_what_no_answer_can_mend_ends_the_program(tmp_path):
    with pytest.raises(JoinRefused):
        await enter(FakeConnector(tmp_path, [server("home")], ["removed"]))
