"""Released and new clients and servers play together."""

import subprocess
import sys

import pytest

from tests.processes import in_mid_round, play_a_round, play_to_the_end

RELEASED_OPTIONS = {
    "snaps": "first",
    "powers": "optional",
    "failed_knock": 10,
    "match": 2,
    "clock": 90,
    "memory_aid": True,
}


def includes(new, old):
    """Whether a JSON value says all that an older one says. It may have more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and includes(new[key], value) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(new) == len(old) and all(map(includes, new, old))
    return new == old


def test_the_release_is_what_runs(release):
    script = "import mensh_client, mensh_protocol, mensh_server as s; print(s.__file__)"
    script += "; print(mensh_client.__file__); print(mensh_protocol.__file__)"
    call = [sys.executable, "-P", "-c", script]
    files = subprocess.check_output(call, env=release.environment, encoding="utf-8").splitlines()
    assert [file.startswith(str(release.source)) for file in files] == [True] * 3


@pytest.mark.parametrize(
    ("server", "client", "broker"), [("new", "old", "built-in"), ("old", "new", "mosquitto")]
)
def test_clients_play_at_a_server_of_the_other_version(lab, builds, server, client, broker):
    if broker == "mosquitto":
        lab.mosquitto()
    process = lab.server(build=builds[server])
    olena, taras = (
        lab.client(name, "--table", "кухня v1.0", "--password", "борщ", build=builds[client])
        for name in ("Олена", "Taras")
    )
    olena.send({"do": "add_bot", "level": "expert"})
    olena.send({"do": "say", "text": "Привіт"})
    assert taras.next("said")["text"] == "Привіт"
    play_a_round(olena, taras)
    assert olena.next("checked")["fairness"] == taras.next("checked")["fairness"] == "verified"
    taras.popen.stdin.close()
    assert (taras.wait(), taras.popen.stderr.read()) == (0, "")
    assert "Traceback" not in process.output and "malformed" not in process.output


@pytest.mark.parametrize("host", ["old", "new"])
@pytest.mark.parametrize("server", ["old", "new"])
def test_a_mixed_table_plays_a_match_and_both_print_the_same(lab, builds, server, host):
    lab.server(build=builds[server])
    order = [host, *(builds.keys() - {host})]
    clients = {version: lab.client(version, build=builds[version]) for version in order}
    clients[host].send({"do": "set_options", "options": RELEASED_OPTIONS})
    clients[host].send({"do": "add_bot", "level": "novice"})
    for client in clients.values():
        assert includes(client.next("options")["options"], RELEASED_OPTIONS)
    for _ in range(RELEASED_OPTIONS["match"]):
        clients[host].send({"do": "start"})
        for client in clients.values():
            assert client.next("checked")["fairness"] == "verified"
    for client in clients.values():
        client.send({"do": "say", "text": "bye"})
        client.next("said")

    printed_today = {event["seq"]: event for event in clients["new"].public}
    shared = [event for event in clients["old"].public if event["seq"] in printed_today]
    assert [event["type"] for event in shared].count("ended") == 2
    for event in shared:
        assert event["type"] == "unknown" or includes(printed_today[event["seq"]], event)
    unknown = {printed_today[e["seq"]]["type"] for e in shared if e["type"] == "unknown"}
    assert unknown == ({"match_ended"} if server == "new" else set())


@pytest.mark.parametrize(("server", "spectator"), [("new", "old"), ("old", "new")])
def test_a_spectator_of_the_other_version_does_not_disturb(lab, builds, server, spectator):
    lab.server(build=builds[server])
    olena = lab.client("Olena", build=builds[spectator])
    watcher = lab.client("Iryna", "--watch", build=builds[spectator])
    olena.send({"do": "add_bot", "level": "regular"})
    olena.send({"do": "start"})
    assert watcher.next("ended") == olena.next("ended")
    assert not watcher.of_type("shown") and not watcher.of_type("holding")


@pytest.mark.parametrize("clients", ["old", "new"])
def test_the_server_is_upgraded_in_mid_round(lab, builds, clients):
    server = lab.server(build=builds["old"])
    active, other = in_mid_round(
        *(lab.client(name, plays=False, build=builds[clients]) for name in ("Olena", "Taras"))
    )
    server.kill()
    active.send({"do": "discard"})
    lab.server()
    assert other.next("discarded")["face"] == active.of_type("holding")[0]["face"]
    play_to_the_end(active, other)
    assert active.next("checked")["fairness"] == other.next("checked")["fairness"] == "verified"
