"""Keys, settings and known servers: what version 1 wrote must always open."""

import os

import pytest

from mensh_client.connect.known_servers import KnownServers
from mensh_client.connect.server_info import ServerInfo
from mensh_client.storage.settings import Settings, SettingsFile
from mensh_protocol.support.errors import Problem
from mensh_protocol.support.keyfile import identity_in
from mensh_protocol.transport.broker import Broker

SETTINGS_V1 = """{"version": 1, "name": "Мар’яна", "language": "uk", "theme": "light",
"animation": false, "bell": false, "ascii": true, "broker": "a:1", "server": "b", "table": "c"}"""


def server(name, server_id, host="10.0.0.1"):
    return ServerInfo(name, server_id, Broker(host), (), b"")


def test_a_key_is_made_once_and_kept_private(tmp_path):
    path = tmp_path / "keys" / "a.key"
    assert identity_in(path).id == identity_in(path).id
    assert os.name != "posix" or path.stat().st_mode & 0o077 == 0


def test_a_version_1_key_gives_the_same_id(tmp_path):
    (tmp_path / "key").write_text(f'\ufeff{{"version":1,"seed":"{"00" * 32}"}}\r\n', "utf-8")
    assert identity_in(tmp_path / "key").id == "139e3940e64b5491722088d9"


@pytest.mark.parametrize("content", ["", "{", '{"version":2,"seed":"' + "0" * 64 + '"}'])
def test_a_damaged_key_is_never_replaced(tmp_path, content):
    (tmp_path / "key").write_text(content)
    with pytest.raises(Problem, match="damaged or from a newer"):
        identity_in(tmp_path / "key")
    assert (tmp_path / "key").read_text() == content


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_settings_open_and_survive_a_save(tmp_path, encoding):
    content = SETTINGS_V1.replace("\n", "\r\n\r\n").replace('"theme": "light', '"Theme": "Light')
    (tmp_path / "settings.json").write_bytes(content.encode(encoding))
    SettingsFile(tmp_path).save()
    assert SettingsFile(tmp_path).values == Settings(
        name="Мар’яна", language="uk", theme="light", animation=False, bell=False, ascii=True,
        broker="a:1", server="b", table="c",
    )  # fmt: skip


@pytest.mark.parametrize(
    "content", ["{", "[]", '{"theme": 3}', '{"version": 2}', '{"nmae": "x"}', '{"name": "\\u001b"}']
)
def test_broken_settings_are_reported_and_kept(tmp_path, content):
    (tmp_path / "settings.json").write_text(content)
    settings = SettingsFile(tmp_path)
    settings.save()
    assert "settings.json" in str(settings.problem) and settings.values == Settings()
    assert (tmp_path / "settings.json").read_text() == content


def test_a_servers_key_is_remembered_and_a_new_one_needs_consent(tmp_path):
    (tmp_path / "servers.json").write_text('{"version":1,"servers":{"home":{"10.0.0.1":"aa"}}}')
    known = KnownServers(tmp_path)
    known.check(server("Home", "aa"), trust_new_key=False)
    with pytest.raises(Problem, match="different key"):
        known.check(server("Home", "bb"), trust_new_key=False)
    known.check(server("Home", "bb"), trust_new_key=True)
    known.check(server("Home", "bb"), trust_new_key=False)


def test_a_known_server_hides_strangers_of_its_name(tmp_path):
    known, real, other = KnownServers(tmp_path), server("Home", "aa"), server("Work", "cc")
    known.check(real, trust_new_key=False)
    assert known.without_impostors([server("home", "bb", "10.0.0.2"), real, other]) == [real, other]


def test_a_server_cannot_pass_for_another_by_taking_its_id_as_a_name():
    real, impostor = server("Home", "0123456789ab"), server("0123456789ab", "ffffffffffff")
    assert real.answers_to("HOME") and real.answers_to("01234567") and impostor.answers_to(None)
    assert not impostor.answers_to("0123456789ab")
