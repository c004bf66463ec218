import contextlib
import os
import shutil
import sqlite3
from pathlib import Path
from random import Random

import pytest

from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.support.errors import Problem
from mensh_server.storage.journal import Journal
from tests.pictures import picture
from tests.simulation.scenes import play_out, seated
from tests.simulation.world import World

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "journal-1.sqlite3"
"""Never made again: every later version must open this very file."""


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(VERSION_1, tmp_path))


def change(path, statement):
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


def refusal_of(path):
    before = path.read_bytes()
    with pytest.raises(Problem) as refusal, Journal(path) as journal:
        journal.tables()
    assert path.read_bytes() == before
    return str(refusal.value)


def test_a_version_1_journal_resumes_in_mid_round(path):
    with Journal(path) as journal:
        world = World(journal=journal)
        table = world.table("кухня")
        room = table.public.room
        assert (room.names, room.rounds_played, room.locked) == (("Olena", "Taras", "Lys"), 1, True)
        assert [picture(table.dealer.hand(seat)) for seat in range(3)] == [
            "8 2 5 8",
            "▲ 6 9 3",
            "5 2 4 ▲",
        ]
        assert table.referee.held is not None
        assert world.join("Iryna", table="кухня").session.problem.why == "password"
        olena, taras = (world.join(name, table="кухня") for name in ("Olena", "Taras"))
        assert not any(isinstance(secret, ev.Shown) for secret in olena.secrets)
        play_out(world, olena, taras, table="кухня")
        assert olena.verdicts == ["unsalted"]


def test_only_its_owner_can_read_it(tmp_path):
    with Journal(tmp_path / "journal") as journal:
        seated(2, World(journal=journal))
        modes = {file.stat().st_mode & 0o777 for file in tmp_path.iterdir()}
    assert os.name != "posix" or modes == {0o600}


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("PRAGMA user_version = 2", "from a newer mensh"),
        ("PRAGMA application_id = 7", "some other program's"),
        ("DROP TABLE entries", "damaged"),
        ("UPDATE rosters SET checksum = 1", "checksum"),
        ("DELETE FROM entries WHERE last BETWEEN 10 AND 12", "are missing"),
    ],
)
def test_a_journal_that_cannot_be_used_is_named_and_left_alone(path, statement, cause):
    change(path, statement)
    assert cause in refusal_of(path)


@pytest.mark.parametrize("spoil", [lambda data: data[:5000], lambda data: b"notes\n" * 500])
def test_a_cut_or_overwritten_file_is_named_and_left_alone(path, spoil):
    path.write_bytes(spoil(path.read_bytes()))
    assert "is damaged" in refusal_of(path)


def test_a_changed_byte_never_changes_a_card(path):
    clean, rng = path.read_bytes(), Random(1)
    with Journal(path) as journal:
        expected = journal.tables()
    for _ in range(60):
        at = rng.randrange(len(clean))
        path.write_bytes(clean[:at] + bytes([clean[at] ^ 0x55]) + clean[at + 1 :])
        with contextlib.suppress(Problem), Journal(path) as journal:
            assert journal.tables() == expected


def test_on_a_full_disk_nothing_is_published_that_was_not_saved(tmp_path):
    with Journal(tmp_path / "journal") as journal:
        world, olena, taras = seated(2, World(journal=journal))
        journal._db.execute("PRAGMA max_page_count = 1")
        with pytest.raises(Problem, match="disk is full"):
            while True:
                world.wait(1), olena.play(mv.Say("la" * 100))
    with Journal(tmp_path / "journal") as journal:
        assert World(journal=journal).table().public == taras.table
