"""A table never uses a feature that someone at it lacks."""

import pytest

from tests.processes import play_a_round

NEEDS_A_NEW_CLIENT = {
    "beginner": {"do": "add_bot", "level": "beginner"},
    "powers off": {"do": "set_options", "options": {"powers": "off"}},
    "score limit": {"do": "set_options", "options": {"score_limit": 50}},
    "handicap": {"do": "set_handicap", "seat": 0, "memory_aid": True, "head_start_ms": 0},
}


def test_the_host_is_told_who_must_update_and_the_table_plays_on(lab, release):
    lab.server()
    host, old = lab.client("Olena"), lab.client("Taras", build=release)
    for move in NEEDS_A_NEW_CLIENT.values():
        host.send(move)
        assert host.next("refused")["reason"] == "not_allowed"
        assert host.popen.stderr.readline().endswith("must update: Taras.\n")
    host.send({"do": "set_options", "options": {"pace": "brisk"}})
    assert host.next("options")["options"]["pace"] == "brisk"
    host.send({"do": "start"})
    assert host.next("ended") == old.next("ended")


@pytest.mark.parametrize(
    ("feature", "flags"), [*((name, ()) for name in NEEDS_A_NEW_CLIENT), ("beginner", ("--watch",))]
)
def test_a_client_that_is_too_old_is_turned_away_with_the_reason(lab, release, feature, flags):
    lab.server()
    host = lab.client("Olena", plays=False)
    host.send(NEEDS_A_NEW_CLIENT[feature])
    host.expect(r'"seq":2\b')
    old = lab.run(*lab.client_call("Taras", *flags, build=release), env=release.environment)
    assert old.wait() == 1 and "needs a newer mensh" in old.lines[-1]
    assert "Taras" not in host.output


def test_a_new_host_at_an_old_server_is_told_that_the_server_must_update(lab, release):
    lab.server(build=release)
    host = lab.client("Olena")
    for move in [*NEEDS_A_NEW_CLIENT.values(), {"do": "set_options", "options": {"pace": "brisk"}}]:
        host.send(move)
        assert host.next("refused")["reason"] == "not_allowed"
        assert "server" in host.popen.stderr.readline()
    host.send({"do": "add_bot", "level": "novice"})
    play_a_round(host)
    assert not host.of_type("options")
