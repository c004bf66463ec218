"""Keeps every table's recent events on disk, so that a killed server resumes where it stopped.

A commit is one append to a log file, which survives the process and never waits for the disk.
Every few seconds a thread makes a checkpoint: it starts a new log, moves the old one's rows into
SQLite, waits for the disk, and deletes that log. SQLite's own write-ahead log cannot do this,
because it only starts afresh while nobody is writing, so every table would wait for the disk.
"""

import contextlib
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from mensh_protocol.support.errors import Problem
from mensh_protocol.support.files import write_private
from mensh_server.storage import journal_rows, released_journal
from mensh_server.storage.change_log import DamagedLog, LogWriter, Row, commits_in, log_files
from mensh_server.storage.database import Database, side_file
from mensh_server.storage.journal_rows import FORMAT, GameResult
from mensh_server.tables.saved import Change, Cleared, RoundResult, SavedTable

FILE_NAME = "journal.sqlite3"
CHECKPOINT_EVERY = 5.0
CHECKPOINT_AT_MOST_EVERY = 0.25
MAX_PENDING_ROWS = 10_000
FEW_TABLES = 20


class Journal:
    """Its size follows that of the open tables, not their age. Every method raises Problem."""

    def __init__(self, path: Path | None, *, read_only: bool = False) -> None:
        """Opens the journal and takes in any logs that a killed server left.

        With no path it lives in memory, for a game that nobody can come back to. With `read_only`
        it is a copy in memory, which may be taken while a server is running.
        """
        self.warnings: list[str] = []
        """Damage that was found on opening, and cost no more than the last few seconds."""
        self._file = Database(FORMAT, path)
        self._pending: list[Row] = []
        self._table_count = 0
        self._log: LogWriter | None = None
        self._failure: Exception | None = None
        self._log_lock, self._db_lock = threading.Lock(), threading.RLock()
        self._due, self._closing = threading.Event(), threading.Event()
        self._thread: threading.Thread | None = None
        with self._file.errors_explained(), contextlib.ExitStack() as on_error:
            # The logs are read first, since a running server may fold one in and delete it.
            logs = _read_logs(path) if path else []
            is_released = path is not None and released_journal.is_at(path)
            if path and is_released and not read_only:
                released_journal.check(path)
            self._db = self._file.snapshot() if read_only else self._file.open()
            on_error.callback(self._db.close)
            if is_released and not read_only:
                released_journal.upgrade(self._db)
            last_log = self._recover(logs, is_released, read_only)
            if path and not read_only:
                self._log = LogWriter(path, last_log + 1)
                self._thread = threading.Thread(target=self._keep_checkpointing, daemon=True)
                self._thread.start()
            on_error.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def commit(self, changes: Sequence[Change]) -> None:
        """Saves all of the changes or none. A power cut may lose those of the last few seconds."""
        self._append([journal_rows.row_of(change) for change in changes])
        if self._needs_early_checkpoint(changes):
            if self._log:
                self._due.set()
            else:
                self.checkpoint()

    def mark_rated(self, results: Iterable[GameResult]) -> None:
        """Forgets results that the standings have safely stored."""
        self._append([journal_rows.rated_row(result) for result in results])

    def tables(self) -> list[SavedTable]:
        with self._db_lock, self._file.errors_explained():
            self.checkpoint()
            return journal_rows.read_tables(self._db)

    def unrated(self) -> list[GameResult]:
        """Returns the results that were committed and not yet marked as rated, oldest first."""
        with self._db_lock, self._file.errors_explained():
            self.checkpoint()
            return journal_rows.read_unrated(self._db)

    def checkpoint(self) -> None:
        """Moves every commit so far into the database. Commits may go on in another thread."""
        with self._db_lock:
            if self._failure:
                raise self._failure
            if self._pending:
                try:
                    with self._file.errors_explained():
                        self._move_pending_rows()
                except Exception as error:
                    self._failure = error
                    raise

    def close(self) -> None:
        """Leaves everything in the database file. After a failure the logs stay, for next time."""
        self._closing.set()
        self._due.set()
        if self._thread:
            self._thread.join()
        with contextlib.closing(self._db):
            if self._log and not self._failure:
                self.checkpoint()
                self._log.delete()
            elif self._log:
                self._log.close()

    def damaged(self, cause: object) -> Problem:
        """Returns the Problem to raise when what the journal holds makes no sense."""
        return self._file.damaged(cause)

    def _needs_early_checkpoint(self, changes: Sequence[Change]) -> bool:
        """A cleared table's text must go soon, and a power cut should not undo a round's end.

        With many tables some round is always ending, so there the second would cost too much.
        """
        kinds = set(map(type, changes))
        return (
            len(self._pending) > MAX_PENDING_ROWS
            or Cleared in kinds
            or (RoundResult in kinds and self._table_count <= FEW_TABLES)
        )

    def _append(self, rows: list[Row]) -> None:
        with self._log_lock:
            if self._failure:
                raise self._failure
            try:
                if self._log:
                    self._log.append(rows)
            except OSError as error:
                self._failure = self._file.unusable(error)
                raise self._failure from None
            self._pending += rows

    def _move_pending_rows(self) -> None:
        old, path = self._log, self._file.path
        new = LogWriter(path, old.number + 1) if old and path else None
        with self._log_lock:
            rows, self._pending, self._log = self._pending, [], new
        if old:
            old.close()
        journal_rows.write_rows(self._db, rows, old.number if old else 0)
        if old:
            old.delete()
        self._table_count = journal_rows.count_tables(self._db)

    def _keep_checkpointing(self) -> None:
        # A failure is kept, and raised by the next commit.
        with contextlib.suppress(Exception):
            while not self._closing.wait(CHECKPOINT_AT_MOST_EVERY):
                self._due.wait(CHECKPOINT_EVERY - CHECKPOINT_AT_MOST_EVERY)
                self._due.clear()
                self.checkpoint()

    def _recover(self, logs: list[tuple[int, Path, bytes]], is_stale: bool, read_only: bool) -> int:
        """Takes in the logs up to the first damage, and returns the last number that is used."""
        last_log = journal_rows.read_last_log(self._db)
        rows: list[Row] = []
        for number, path, content in (log for log in logs if log[0] > last_log):
            try:
                if is_stale or number != last_log + 1:
                    raise DamagedLog("it does not follow on from the rest of the journal")
                for commit in commits_in(content):
                    rows += commit
            except DamagedLog as damage:
                is_stale, kept = True, side_file(path, ".damaged")
                self.warnings.append(
                    f"The journal's log {path} is damaged ({damage}), so the last seconds of "
                    f"play may be lost. It is kept as {kept.name}."
                )
                if not read_only:
                    write_private(kept, content)
            last_log = number
        if logs:
            journal_rows.write_rows(self._db, rows, last_log)
        for _, path, _ in () if read_only else logs:
            path.unlink()
        return last_log


def _read_logs(database: Path) -> list[tuple[int, Path, bytes]]:
    logs = []
    # Newest first: once a running server writes to a log, the one before it is complete.
    for number, path in reversed(log_files(database)):
        with contextlib.suppress(FileNotFoundError):
            logs.append((number, path, path.read_bytes()))
    return logs[::-1]
