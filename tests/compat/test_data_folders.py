"""What the release stored opens whole."""

import json

from tests.processes import command, in_mid_round, play_a_round, play_to_the_end


def contents(folder, *patterns):
    return {path: path.read_bytes() for pattern in patterns for path in folder.glob(pattern)}


def test_folders_that_the_release_left_in_mid_round(lab, release):
    server = lab.server(build=release)
    locked = "--table", "кухня", "--password", "борщ"
    names = "Олена", "Taras"
    olena, taras = (lab.client(name, *locked, build=release) for name in names)
    olena.send({"do": "set_options", "options": {"match": 3, "failed_knock": 10}})
    play_a_round(olena, taras)
    for client in (olena, taras):
        client.next("checked")
        client.plays = False
    active, other = in_mid_round(olena, taras)
    for process in (server, olena, taras):
        process.kill()
    kept = contents(lab.folder, "*/server.key", "*/keys/*", "*/replays/*")
    assert len(kept) == 5

    lab.server()
    assert "password" in lab.failure(*lab.client_call("Iryna", "--table", "кухня"))
    returned = {
        before: lab.client(name, *locked, plays=False)
        for before, name in zip((olena, taras), names, strict=True)
    }
    for before, after in returned.items():
        after.next("prompt")
        assert after.events[0] == before.events[0]
        assert after.of_type("dealt") == before.of_type("dealt")[1:]
    assert returned[active].of_type("holding") == active.of_type("holding")[-1:]
    room, room_before = (c.of_type("players")[-1]["room"] for c in (returned[olena], olena))
    assert room["rounds_played"] == 1
    assert (room["options"]["match"], room["options"]["failed_knock"]) == (3, 10)
    for seat, seat_before in zip(room["seats"], room_before["seats"], strict=True):
        assert seat.items() >= seat_before.items() - {("presence", "here")}

    play_to_the_end(returned[active], returned[other])
    assert [client.next("checked")["fairness"] for client in returned.values()] == ["verified"] * 2
    assert {path: path.read_bytes() for path in kept} == kept


def test_a_server_that_the_release_met_is_still_known(lab, release):
    server = lab.server(build=release)
    lab.client("Olena", build=release).kill(), server.kill()
    lab.server("--data-dir", lab.folder / "impostor")
    assert "--trust-new-key" in lab.failure(*lab.client_call("Olena"))


def test_settings_replays_and_results_of_the_release(lab, release):
    def plain(*flags):
        process = lab.run(command("mensh-client"), "--plain", "--data-dir", folder, *flags)
        process.popen.stdin.close()
        assert process.wait() == 0, process.output
        return process.output

    folder = lab.folder / "clients"
    lab.server(build=release)
    olena = lab.client("Olena", build=release)
    olena.send({"do": "add_bot", "level": "novice"})
    play_a_round(olena)
    olena.next("checked"), olena.kill()
    call = *release.command("mensh-client"), "--plain", "--name", "Olena", "--data-dir", folder
    visit = lab.run(*call, "--broker", lab.address, env=release.environment)
    visit.popen.stdin.write("language uk\n")
    visit.popen.stdin.close()
    assert visit.wait() == 0
    settings = json.loads((folder / "settings.json").read_bytes())
    assert (settings["name"], settings["language"]) == ("Olena", "uk")

    (replay,) = (folder / "replays").iterdir()
    bot = olena.of_type("players")[-1]["names"][1]
    assert bot in plain("--replay", replay)
    statistics = plain("--stats")
    assert "1 раунд" in statistics and "Olena" in statistics and "settings.json" not in statistics
