"""What a real client of the first release makes of a table that has outgrown it."""

from tests.compat.release import unpack_release


def test_the_host_is_told_who_must_update_and_a_latecomer_is_told_why(lab):
    release = unpack_release(lab.folder / "release")
    lab.mosquitto(), lab.server()
    host, old = lab.client("Olena", plays=False), lab.client("Taras", plays=False, build=release)
    no_powers = {"do": "set_options", "options": {"powers": "off"}}
    host.send(no_powers)
    assert host.next("refused") == {
        "type": "refused",
        "reason": "not_allowed",
        "outdated": ["Taras"],
    }

    old.send({"do": "leave"}), old.wait()
    host.send(no_powers), host.next("options")
    line = lab.failure(*lab.client_call("Taras", build=release), env=release.environment)
    assert "needs a newer mensh" in line
