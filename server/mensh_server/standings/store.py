"""A server's standings in SQLite: each person's rating and counts, for all time and by month.

A person has one or more devices. A device is a player's id, which is made from a key, so only the
key's owner can add to a record; a name is only a label.
"""

import contextlib
import sqlite3
from collections.abc import Iterator, Sequence
from datetime import datetime
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple, Self

from mensh_protocol.game.text import MAX_NAME, name_key, printable
from mensh_protocol.wire.standings import RatingChange, StandingsRow
from mensh_server.standings.ratings import Tally, after_match, after_round, merged, place_of
from mensh_server.storage.database import Database, Format
from mensh_server.storage.journal_rows import GameResult, key_of
from mensh_server.tables.saved import Finisher, RoundResult

FILE_NAME = "standings.sqlite3"
ALL_TIME = "all"

FORMAT = Format(
    title="standings file",
    application_id=b"mnst",
    version=1,
    fresh_start="empty standings",
    schema="""
    CREATE TABLE IF NOT EXISTS people (
        person INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, name_key TEXT NOT NULL
    );
    CREATE INDEX IF NOT EXISTS people_by_name ON people (name_key);
    CREATE TABLE IF NOT EXISTS devices (
        player TEXT PRIMARY KEY, person INTEGER NOT NULL, name TEXT
    ) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS tallies (
        period TEXT, person INTEGER, mu REAL NOT NULL, sigma REAL NOT NULL,
        rounds INTEGER NOT NULL, round_wins INTEGER NOT NULL,
        matches INTEGER NOT NULL, match_wins INTEGER NOT NULL,
        PRIMARY KEY (period, person)
    ) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS counted (result BLOB PRIMARY KEY) WITHOUT ROWID;
    """,
)
_TALLY = "mu, sigma, rounds, round_wins, matches, match_wins"


class RankedPerson(NamedTuple):
    number: int
    """Identifies the entry, for the server's owner."""
    row: StandingsRow
    namesakes_before: int
    """How many older entries have the same name."""

    @property
    def distinct_name(self) -> str:
        """The name, followed by a number if an older entry has it too."""
        suffix = f" ({self.namesakes_before + 1})" if self.namesakes_before else ""
        return self.row.name[: MAX_NAME - len(suffix)] + suffix


def month_of(moment: datetime) -> str:
    return f"{moment:%Y-%m}"


class StandingsStore:
    """Every method raises Problem. Several processes may have the file open at once."""

    def __init__(self, path: Path | None, *, read_only: bool = False) -> None:
        """With no path the standings live in memory; with `read_only` they are a copy there."""
        self._file = Database(FORMAT, path)
        self._db = self._file.snapshot() if read_only else self._file.open()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def record(self, results: Sequence[GameResult], now: datetime) -> list[list[RatingChange]]:
        """Counts each result that has not been counted before, all in one durable transaction.

        Returns, for each result, how it changed the all-time ratings.
        """
        with self._transaction():
            return [self._record(result, month_of(now)) for result in results]

    def ranking(self, period: str, best: int = -1, player: str = "") -> list[RankedPerson]:
        """Returns everyone, best first; or only the `best`, and the person who owns `player`."""
        query = f"""
            SELECT *, (
                SELECT count(*) FROM people AS older
                WHERE older.name_key = ranked.name_key AND older.person < ranked.person
                    AND EXISTS (SELECT 1 FROM tallies WHERE period = :all AND person = older.person)
            ) FROM (
                SELECT person, name, name_key, person IS :me AS is_me,
                    row_number() OVER (ORDER BY mu DESC, person) AS rank, {_TALLY}
                FROM tallies JOIN people USING (person) WHERE period = :period
            ) AS ranked WHERE :best < 0 OR rank <= :best OR is_me ORDER BY rank
        """
        with self._file.errors_explained():
            values = {"all": ALL_TIME, "period": period, "best": best, "me": self._owner(player)}
            return [
                RankedPerson(person, Tally(*tally).row(rank, _label(name), bool(is_me)), namesakes)
                for person, name, _, is_me, rank, *tally, namesakes in self._db.execute(
                    query, values
                )
            ]

    def link(self, player: str, owner: str, owner_name: str) -> str:
        """Makes the device `player` the same person as `owner`, and returns that person's name.

        If both have a record the two are added together, so that linking loses no round.
        """
        with self._transaction() as db:
            person = self._owner(owner) or self._person(owner, owner_name)
            former = self._owner(player)
            if former is None:
                db.execute("INSERT INTO devices VALUES (?, ?, NULL)", [player, person])
            elif former != person:
                query = f"SELECT period, {_TALLY} FROM tallies WHERE person = ?"
                for period, *tally in db.execute(query, [former]).fetchall():
                    self._save(period, person, merged(self._tally(period, person), Tally(*tally)))
                db.execute("UPDATE devices SET person = ? WHERE person = ?", [person, former])
                self._delete(former)
            return self._name(person)

    def remove(self, number: int) -> None:
        """Erases an entry and its devices. Other people's ratings stay as they are."""
        with self._transaction():
            self._delete(number)

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._file.errors_explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield self._db

    def _record(self, result: GameResult, month: str) -> list[RatingChange]:
        digest = blake2b(key_of(result).encode(), digest_size=12).digest()
        if not self._db.execute("INSERT OR IGNORE INTO counted VALUES (?)", [digest]).rowcount:
            return []
        # Someone who plays on two linked devices at once gets the worse of the two places.
        by_place = sorted((seat for seat in result.players if not seat.is_bot), key=place_of)
        if len({self._owner(seat.id) or seat.id for seat in by_place}) < 2:
            return []
        people = {self._person(seat.id, seat.name): seat for seat in by_place}
        self._count(result, month, people)
        before, after = self._count(result, ALL_TIME, people)
        if not isinstance(result, RoundResult):
            return []
        return [
            RatingChange(seat.id, seat.name, old.rating, new.rating, new.is_provisional)
            for seat, old, new in zip(people.values(), before, after, strict=True)
        ]

    def _count(
        self, result: GameResult, period: str, people: dict[int, Finisher]
    ) -> tuple[list[Tally], list[Tally]]:
        before = [self._tally(period, person) for person in people]
        update = after_round if isinstance(result, RoundResult) else after_match
        after = update(before, [*people.values()])
        for person, tally in zip(people, after, strict=True):
            self._save(period, person, tally)
        return before, after

    def _owner(self, player: str) -> int | None:
        row = self._db.execute("SELECT person FROM devices WHERE player = ?", [player]).fetchone()
        return int(row[0]) if row else None

    def _person(self, player: str, name: str) -> int:
        """Returns the device's owner, who is new if need be. Renaming a device renames them."""
        execute, label = self._db.execute, [name, name_key(name)]
        row = execute("SELECT person, name FROM devices WHERE player = ?", [player]).fetchone()
        person, last_name = row or (None, None)
        if person is None:
            person = execute("INSERT INTO people VALUES (NULL, ?, ?)", label).lastrowid
        elif last_name not in (None, name):
            execute("UPDATE people SET name = ?, name_key = ? WHERE person = ?", [*label, person])
        if last_name != name:
            execute("REPLACE INTO devices VALUES (?, ?, ?)", [player, person, name])
        assert isinstance(person, int)
        return person

    def _name(self, person: int) -> str:
        (name,) = self._db.execute("SELECT name FROM people WHERE person = ?", [person]).fetchone()
        return _label(name)

    def _tally(self, period: str, person: int) -> Tally:
        query = f"SELECT {_TALLY} FROM tallies WHERE period = ? AND person = ?"
        return Tally(*self._db.execute(query, [period, person]).fetchone() or ())

    def _save(self, period: str, person: int, tally: Tally) -> None:
        row = period, person, *tally
        self._db.execute("REPLACE INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)

    def _delete(self, person: int) -> None:
        for table in ("people", "devices", "tallies"):
            self._db.execute(f"DELETE FROM {table} WHERE person = ?", [person])


def _label(stored: object) -> str:
    return printable(str(stored))[:MAX_NAME]
