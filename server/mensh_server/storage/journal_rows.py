"""The journal's SQL: how each change becomes a row, and how rows are stored and read back."""

import sqlite3
from collections.abc import Sequence
from enum import IntEnum
from itertools import chain, pairwise
from typing import TypeAlias
from zlib import crc32

from msgspec.msgpack import Decoder, encode

from mensh_server.storage.change_log import Row
from mensh_server.storage.database import Format
from mensh_server.tables.saved import (
    Change,
    Cleared,
    Entry,
    MatchResult,
    Roster,
    RoundResult,
    SavedTable,
)

GameResult: TypeAlias = RoundResult | MatchResult

FORMAT = Format(
    title="journal",
    application_id=b"mnsh",
    version=1,
    fresh_start="empty tables",
    # Release 0.1 has only the first two tables, and ignores the others.
    schema="""
    CREATE TABLE IF NOT EXISTS rosters (
        table_id INTEGER PRIMARY KEY, body BLOB NOT NULL, checksum INTEGER NOT NULL
    );
    CREATE TABLE IF NOT EXISTS entries (
        table_id INTEGER, last INTEGER, body BLOB NOT NULL, checksum INTEGER NOT NULL,
        PRIMARY KEY (table_id, last)
    ) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS unrated (
        key TEXT UNIQUE, kind INTEGER, body BLOB NOT NULL, checksum INTEGER NOT NULL
    );
    CREATE TABLE IF NOT EXISTS checkpoint (id INTEGER PRIMARY KEY, last_log INTEGER NOT NULL);
    """,
)
ROWS_A_STATEMENT = 200
"""Each statement hands Python's global lock to the thread that runs the tables, and back."""


class RowKind(IntEnum):
    ENTRY = 0
    ROSTER = 1
    CLEARED = 2
    ROUND_RESULT = 3
    MATCH_RESULT = 4
    RATED = 5


_roster, _entry = Decoder(Roster), Decoder(Entry)
_results: dict[int, Decoder[RoundResult] | Decoder[MatchResult]] = {
    RowKind.ROUND_RESULT: Decoder(RoundResult),
    RowKind.MATCH_RESULT: Decoder(MatchResult),
}


def key_of(result: GameResult) -> str:
    """Returns what tells this result from every other."""
    return f"{'round' if isinstance(result, RoundResult) else 'match'} {result.round_id}"


def row_of(change: Change) -> Row:
    if isinstance(change, Entry):
        return RowKind.ENTRY, change.table_id, change.last, encode(change)
    if isinstance(change, Roster):
        return RowKind.ROSTER, change.table_id, change.oldest, encode(change)
    if isinstance(change, Cleared):
        return RowKind.CLEARED, change.table_id, 0, b""
    kind = RowKind.ROUND_RESULT if isinstance(change, RoundResult) else RowKind.MATCH_RESULT
    return kind, key_of(change), 0, encode(change)


def rated_row(result: GameResult) -> Row:
    return RowKind.RATED, key_of(result), 0, b""


def write_rows(db: sqlite3.Connection, rows: Sequence[Row], last_log: int) -> None:
    """Applies the rows in one transaction, and notes the last log file that they came from."""
    entries, rosters, cleared, rated, results = [], {}, [], set(), []
    for kind, key, seq, body in rows:
        if kind == RowKind.ENTRY:
            entries.append((key, seq, body, crc32(body)))
        elif kind == RowKind.ROSTER:
            rosters[key] = seq, body
        elif kind == RowKind.CLEARED:
            cleared.append([key])
        elif kind == RowKind.RATED:
            rated.add(key)
        else:
            results.append((key, kind, body, crc32(body)))
    with db:
        db.execute("BEGIN IMMEDIATE")
        _insert(db, "entries", entries)
        _insert(db, "rosters", [(key, body, crc32(body)) for key, (_, body) in rosters.items()])
        _insert(db, "unrated", results)
        outdated = [(key, oldest) for key, (oldest, _) in rosters.items()]
        db.executemany("DELETE FROM entries WHERE table_id = ? AND last < ?", outdated)
        db.executemany("DELETE FROM entries WHERE table_id = ?", cleared)
        db.executemany("DELETE FROM rosters WHERE table_id = ?", cleared)
        db.executemany("DELETE FROM unrated WHERE key = ?", [[key] for key in rated])
        db.execute("REPLACE INTO checkpoint VALUES (1, ?)", [last_log])


def read_last_log(db: sqlite3.Connection) -> int:
    """Returns the number of the last log file whose rows the database has."""
    return int(db.execute("SELECT coalesce(max(last_log), 0) FROM checkpoint").fetchone()[0])


def count_tables(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM rosters").fetchone()[0])


def read_tables(db: sqlite3.Connection) -> list[SavedTable]:
    """Raises ValueError or DecodeError if a row is damaged or missing."""
    rows = db.execute("SELECT body, checksum FROM rosters").fetchall()
    rosters = [_roster.decode(_checked(*row)) for row in rows]
    return [(roster, _read_entries(db, roster)) for roster in rosters]


def read_unrated(db: sqlite3.Connection) -> list[GameResult]:
    """Raises ValueError or DecodeError if a row is damaged."""
    rows = db.execute("SELECT kind, body, checksum FROM unrated ORDER BY rowid").fetchall()
    if any(kind not in _results for kind, _, _ in rows):
        raise ValueError("a result is of no known kind")
    return [_results[kind].decode(_checked(body, checksum)) for kind, body, checksum in rows]


def _insert(db: sqlite3.Connection, table: str, rows: Sequence[tuple[object, ...]]) -> None:
    for start in range(0, len(rows), ROWS_A_STATEMENT):
        some = rows[start : start + ROWS_A_STATEMENT]
        values = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
        db.execute(f"REPLACE INTO {table} VALUES {values}", [*chain.from_iterable(some)])


def _read_entries(db: sqlite3.Connection, roster: Roster) -> list[Entry]:
    query = "SELECT body, checksum FROM entries WHERE table_id = ? ORDER BY last"
    entries = [_entry.decode(_checked(*row)) for row in db.execute(query, [roster.table_id])]
    has_gap = any(before.last + 1 != after.first for before, after in pairwise(entries))
    if has_gap or not entries or entries[0].first > roster.oldest:
        raise ValueError(f"events of the table {roster.name!r} are missing")
    return entries


def _checked(body: bytes, checksum: int) -> bytes:
    """SQLite does not notice a changed byte inside a row, and one could be a card."""
    if crc32(body) != checksum:
        raise ValueError("a checksum does not match")
    return body
