"""Opens the server's SQLite files, and turns their errors into messages for its owner."""

import contextlib
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec import DecodeError

from mensh_protocol.support.errors import Problem
from mensh_protocol.support.files import cause_of

LOCK_WAIT = 30.0
"""Seconds to wait for another process, such as `mensh-server --status`, to let go of a file."""


@dataclass(frozen=True, slots=True)
class Format:
    """One kind of database file."""

    title: str
    application_id: bytes
    version: int
    schema: str
    """Creates whichever tables are missing."""
    fresh_start: str
    """What the server starts with if the file is moved away."""


class Database:
    """A file of some format. With no path it lives in memory."""

    def __init__(self, format: Format, path: Path | None) -> None:
        self._format = format
        self.path = path

    def open(self) -> sqlite3.Connection:
        """Returns a connection for writing, creating the file if need be. Raises Problem.

        Each commit is durable and leaves everything in the one file, with no trace of what it
        deleted. Any thread may use the connection, but only one at a time.
        """
        with self.errors_explained(), contextlib.ExitStack() as on_error:
            if self.path and not self.path.exists():
                self._create(self.path)
            elif self.path:
                self.path.chmod(0o600)
            db = on_error.enter_context(contextlib.closing(self._connect()))
            self._check_pages(db)
            db.execute("PRAGMA synchronous = EXTRA")
            db.execute("PRAGMA secure_delete = ON")
            if self.path is None:
                db.executescript(self._format.schema)
            on_error.pop_all()
            return db

    def snapshot(self) -> sqlite3.Connection:
        """Returns a copy in memory, so that nothing done with it reaches the file."""
        copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        with self.errors_explained():
            if self.path and self.path.exists():
                # Closing a writable connection would fold a -wal into the file and delete it.
                has_wal = side_file(self.path, "-wal").exists()
                with contextlib.closing(self._connect(read_only=has_wal)) as db:
                    db.backup(copy)
            self._check_pages(copy)
            copy.executescript(self._format.schema)
        return copy

    def damaged(self, cause: object) -> Problem:
        return Problem(
            "The {title} {path} is damaged ({cause}); restore it from a backup, "
            "or move it away to start with {fresh_start}.",
            title=self._format.title,
            path=self.path,
            cause=cause,
            fresh_start=self._format.fresh_start,
        )

    def unusable(self, error: Exception) -> Problem:
        return Problem(
            "Cannot write the {title} {path} ({cause}); free some space or fix its "
            "permissions, and the next start resumes every round.",
            title=self._format.title,
            path=self.path,
            cause=cause_of(error),
        )

    @contextlib.contextmanager
    def errors_explained(self) -> Iterator[None]:
        """Turns an error of the disk, of SQLite or of decoding a row into a Problem."""
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            is_malformed = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR
            raise (self.damaged(error) if is_malformed else self.unusable(error)) from None
        except (sqlite3.DatabaseError, DecodeError, ValueError, TypeError) as error:
            raise self.damaged(error) from None

    def _connect(self, read_only: bool = False) -> sqlite3.Connection:
        if self.path is None:
            return sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        # SQLite would take an empty file for a new database, and delete its side files.
        if self.path.stat().st_size < 512:
            raise self.damaged("it is empty or cut short")
        name = f"{self.path.absolute().as_uri()}?mode=ro" if read_only else self.path.absolute()
        db = sqlite3.connect(
            name, timeout=LOCK_WAIT, isolation_level=None, check_same_thread=False, uri=read_only
        )
        try:
            self._check_format(db)
        except BaseException:
            db.close()
            raise
        return db

    def _check_format(self, db: sqlite3.Connection) -> None:
        query = "SELECT * FROM pragma_application_id, pragma_user_version"
        application_id, version = db.execute(query).fetchone()
        if application_id != int.from_bytes(self._format.application_id):
            raise self.damaged("it is some other program's database")
        if version > self._format.version:
            raise Problem(
                "The {title} {path} is from a newer mensh (version {version}); "
                "upgrade, or use another --data-dir.",
                title=self._format.title,
                path=self.path,
                version=version,
            )

    def _check_pages(self, db: sqlite3.Connection) -> None:
        (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise self.damaged(verdict.splitlines()[-1])

    def _create(self, path: Path) -> None:
        """The file appears whole, so an empty one is always damage and never a first start."""
        draft = side_file(path, ".new")
        for leftover in (draft, side_file(draft, "-journal"), side_file(path, "-journal")):
            leftover.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        with contextlib.closing(sqlite3.connect(draft, isolation_level=None)) as db:
            db.executescript(f"""
                PRAGMA auto_vacuum = FULL;
                BEGIN;
                PRAGMA application_id = {int.from_bytes(self._format.application_id)};
                PRAGMA user_version = {self._format.version};
                {self._format.schema}
                COMMIT;
            """)
        draft.replace(path)


def side_file(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)
