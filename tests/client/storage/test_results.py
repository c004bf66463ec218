import shutil
from pathlib import Path

import pytest

from mensh_client.session.events import RoundChecked
from mensh_client.storage.replays import save
from mensh_client.storage.results import LEDGER, Result, record, statistics, trend
from mensh_protocol.game import events as ev
from mensh_protocol.support.errors import Problem
from tests.pictures import deal, discard, draw, knock, look, snap


def result(number, name="Olena", score=4, version=1):
    return Result(version, f"round-{number}", name, score <= 5, score, 2, 1, (900,))


def keep_round(folder, table, seat=0, fairness="verified"):
    table.reveal()
    save(folder, f"id-{seat}", RoundChecked(tuple(table.round_log(seat)), fairness, True))
    return statistics(folder, None)


def timed(table, seat, move, ms):
    table.dealer.play(seat, move, ms)
    return table.announce()


def test_with_no_rounds_there_are_no_means(tmp_path):
    stats = statistics(tmp_path, "Olena")
    assert (stats.rounds, stats.mean_score, stats.mean_reaction_ms) == (0, None, None)


def test_a_round_counts_its_score_snaps_reactions_and_knock(tmp_path):
    table = deal("3 1 7 2", "9 9 9 9", deck="3 4 1 7")
    timed(table.play(0, draw, discard), 0, snap(0, 0), 800)
    timed(table.play(1, draw, discard), 0, snap(0, 1), 100)
    timed(table.play(0, draw, discard, look(0, 2)), 0, snap(0, 2), 5000)
    table.play(1, draw, discard).play(0, knock).play(1, draw, discard)
    stats = keep_round(tmp_path, table)
    assert (stats.rounds, stats.wins, stats.scores, stats.mean_score) == (1, 1, [4], 4)
    assert (stats.snaps, stats.right_snaps, stats.mean_reaction_ms) == (3, 2, 800)
    assert (stats.knocks, stats.knocks_held) == (1, 1)


def test_a_stand_ins_snaps_are_not_the_players(tmp_path):
    table = deal("1 1 1 1", "5 9 9 9").announce(ev.PresenceChanged(1, "away")).play(0, knock)
    stats = keep_round(tmp_path, table.play(1, draw, discard, snap(1, 0)), seat=1)
    assert (stats.rounds, stats.wins, stats.snaps, stats.knocks) == (1, 0, 0, 0)


@pytest.mark.parametrize("how", [{"seat": "spectator"}, {"fairness": "mismatch"}])
def test_watched_and_unfair_rounds_do_not_count(tmp_path, how):
    table = deal("1 1 1 1", "9 9 9 9").play(0, knock).play(1, draw, discard)
    assert keep_round(tmp_path, table, **how).rounds == 0


def test_the_count_outlives_the_replays_and_takes_a_round_once(tmp_path):
    table = deal("1 1 1 1", "9 9 9 9").play(0, knock).play(1, draw, discard)
    keep_round(tmp_path, table)
    shutil.rmtree(tmp_path / "replays")
    assert statistics(tmp_path, "Olena").rounds == 1
    save(tmp_path, "id-0", RoundChecked(tuple(table.round_log(0)), "verified", True))
    assert statistics(tmp_path, "Olena").rounds == 1


def test_a_ledger_of_version_1_counts(tmp_path):
    shutil.copy(
        Path(__file__).parents[2] / "fixtures" / "replay-v1-results.jsonl", tmp_path / LEDGER
    )
    stats = statistics(tmp_path, "Player 2")
    assert (stats.scores, stats.right_snaps, stats.mean_reaction_ms) == ([14], 1, 1348)


def test_each_name_has_its_own_record_however_it_is_spelled(tmp_path):
    for number, name in enumerate(["Мар'яна", "Taras", "мар’яна"]):
        record(tmp_path, result(number, name, score=number))
    assert statistics(tmp_path, "Марʼяна").scores == [0, 2]
    assert statistics(tmp_path, None).scores == [0, 1, 2]


def test_unreadable_lines_are_reported_and_kept_and_the_rest_count(tmp_path):
    record(tmp_path, result(0))
    with (tmp_path / LEDGER).open("ab") as ledger:
        ledger.write('{"version":1,"name":"Ол'.encode()[:-1])
    record(tmp_path, result(1))
    record(tmp_path, result(2, version=2))
    record(tmp_path, result(3, score=10**400))
    before = (tmp_path / LEDGER).read_bytes()
    stats = statistics(tmp_path, "Olena")
    assert stats.rounds == 2
    assert (stats.problem.details["line"], stats.problem.details["count"]) == (2, 3)
    assert (tmp_path / LEDGER).read_bytes() == before


def test_a_ledger_saved_by_an_editor_still_counts_and_grows(tmp_path):
    record(tmp_path, result(0))
    path = tmp_path / LEDGER
    path.write_bytes(path.read_text().replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    record(tmp_path, result(1))
    stats = statistics(tmp_path, "Olena")
    assert (stats.rounds, stats.problem) == (2, None)


def test_a_ledger_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / LEDGER).mkdir()
    with pytest.raises(Problem, match=f"Cannot write .*{LEDGER}"):
        record(tmp_path, result(0))


def test_the_trend_covers_every_round_once():
    assert trend([], 5) == []
    assert trend([9, 3], 5) == [(range(1, 2), 9), (range(2, 3), 3)]
    assert trend([9, 7, 5, 3, 1], 2) == [(range(1, 3), 8), (range(3, 6), 3)]
