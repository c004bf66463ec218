"""Every table's recent past in SQLite, so that a killed server resumes where it stopped."""

import contextlib
import sqlite3
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Self
from zlib import crc32

from msgspec import DecodeError
from msgspec.msgpack import Decoder, encode

from mensh_protocol.support.errors import Problem
from mensh_protocol.support.files import cause_of
from mensh_server.tables.saved import Change, Cleared, Entry, Roster, SavedTable

VERSION = 1
APPLICATION_ID = int.from_bytes(b"mnsh")
FILE_NAME = "journal.sqlite3"

_SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
BEGIN;
CREATE TABLE rosters (table_id INTEGER PRIMARY KEY, body BLOB NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE entries (
    table_id INTEGER, last INTEGER, body BLOB NOT NULL, checksum INTEGER NOT NULL,
    PRIMARY KEY (table_id, last)
) WITHOUT ROWID;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
COMMIT;
"""
_roster, _entry = Decoder(Roster), Decoder(Entry)


class Journal:
    """It keeps what the tables keep and no more, so its size follows theirs and not their age."""

    def __init__(self, path: Path | None, *, read_only: bool = False) -> None:
        """With no path it lives in memory, for a game that nobody can come back to."""
        self.path = path
        with self._explained():
            if path and not read_only:
                path.touch(mode=0o600)
                path.chmod(0o600)
            self._db = sqlite3.connect(path or ":memory:", isolation_level=None)
        try:
            self._prepare(read_only)
        except Problem:
            self._db.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def tables(self) -> list[SavedTable]:
        with self._explained(), self._db:
            self._db.execute("BEGIN")
            rows = self._db.execute("SELECT body, checksum FROM rosters").fetchall()
            rosters = [_roster.decode(_checked(*row)) for row in rows]
            return [(roster, self._entries(roster)) for roster in rosters]

    def commit(self, changes: Sequence[Change]) -> None:
        """All or nothing. It survives a killed process; a power cut may lose the last moments."""
        with self._explained(), self._db:
            if len(changes) > 1 or not isinstance(changes[0], Entry):
                self._db.execute("BEGIN")
            for change in changes:
                self._write(change)

    def damaged(self, cause: object) -> Problem:
        return Problem(
            "The journal {path} is damaged ({cause}); move it away to start with empty tables.",
            path=self.path,
            cause=cause,
        )

    def _prepare(self, read_only: bool) -> None:
        with self._explained():
            kind, version, objects = self._db.execute(
                "SELECT *, (SELECT count(*) FROM sqlite_master)"
                " FROM pragma_application_id, pragma_user_version"
            ).fetchone()
            if objects and kind != APPLICATION_ID:
                raise self.damaged("it is some other program's database")
            if version > VERSION:
                raise Problem(
                    "The journal {path} is from a newer mensh (version {version}); "
                    "upgrade, or use another --data-dir.",
                    path=self.path,
                    version=version,
                )
            if read_only:
                return
            (verdict,) = self._db.execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise self.damaged(verdict.splitlines()[-1])
            if not objects:
                self._db.executescript(_SCHEMA)
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = NORMAL")

    def _entries(self, roster: Roster) -> list[Entry]:
        query = "SELECT body, checksum FROM entries WHERE table_id = ? ORDER BY last"
        rows = self._db.execute(query, [roster.table_id])
        entries = [_entry.decode(_checked(*row)) for row in rows]
        has_gap = any(before.last + 1 != after.first for before, after in pairwise(entries))
        if has_gap or not entries or entries[0].first > roster.oldest:
            raise self.damaged(f"events of the table {roster.name!r} are missing")
        return entries

    def _write(self, change: Change) -> None:
        execute, table_id = self._db.execute, change.table_id
        match change:
            case Entry():
                row = table_id, change.last, *_with_checksum(change)
                execute("INSERT INTO entries VALUES (?, ?, ?, ?)", row)
            case Roster():
                execute(
                    "REPLACE INTO rosters VALUES (?, ?, ?)", (table_id, *_with_checksum(change))
                )
                outdated = table_id, change.oldest
                execute("DELETE FROM entries WHERE table_id = ? AND last < ?", outdated)
            case Cleared():
                execute("DELETE FROM rosters WHERE table_id = ?", [table_id])
                execute("DELETE FROM entries WHERE table_id = ?", [table_id])

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR:
                raise self.damaged(error) from None
            raise Problem(
                "Cannot write the journal {path} ({cause}); free some space or mend its "
                "permissions, and the next start resumes every round.",
                path=self.path,
                cause=cause_of(error),
            ) from None
        except (sqlite3.DatabaseError, DecodeError, ValueError, TypeError) as error:
            raise self.damaged(error) from None


def _with_checksum(change: Change) -> tuple[bytes, int]:
    body = encode(change)
    return body, crc32(body)


def _checked(body: bytes, checksum: int) -> bytes:
    """SQLite does not notice a changed byte inside a row, and one could be a card."""
    if crc32(body) != checksum:
        raise ValueError("a checksum does not match")
    return body
