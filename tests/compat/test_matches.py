"""A released client at a table that uses those additions which need only a new server."""


def test_a_released_client_finishes_a_continued_match_and_verifies_it(lab, release):
    lab.server(pace=0.02)
    olena, taras = lab.client("Olena"), lab.client("Taras", build=release)
    players = [{"id": "", "name": name, "total": 100} for name in ("Taras", "Olena", "Iryna")]
    sheet = {"players": players, "options": {"match": 2, "pace": "relaxed"}, "rounds": 1}
    olena.send({"do": "continue_match", "sheet": sheet})
    olena.send({"do": "set_ready"})
    olena.next("ready_for_next")
    olena.send({"do": "start"})
    scores = taras.next("ended")["scores"]
    assert taras.next("checked")["fairness"] == "verified"
    assert [seat["total"] for seat in taras.of_type("players")[-1]["room"]["seats"]] == [100, 100]
    assert olena.next("match_ended")["totals"] == [100 + score for score in scores]


def test_a_released_host_who_sets_options_keeps_the_pace(lab, release):
    lab.server()
    olena, taras = lab.client("Olena"), lab.client("Taras", build=release)
    olena.send({"do": "set_options", "options": {"pace": "relaxed"}})
    taras.next("options")
    olena.send({"do": "leave"})
    taras.next("players")
    iryna = lab.client("Iryna")
    taras.send({"do": "set_options", "options": {"clock": 0}})
    assert iryna.next("options")["options"] == {"clock": 0, "pace": "relaxed"}
