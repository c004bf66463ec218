"""Locks the server's data folder, which one server at a time may use."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from mensh_protocol.support.errors import Problem
from mensh_protocol.support.files import cause_of

KEY_FILE = "server.key"
LOCK_FILE = "server.lock"


class FolderInUse(Problem):
    """Another server holds the folder's lock."""


@contextlib.contextmanager
def locked(folder: Path, timeout: float = 0.3) -> Iterator[None]:
    """Creates the folder and holds its lock. Raises FolderInUse, or another Problem.

    SQLite's file lock works on every platform, and ends with the process however that ends.
    """
    with contextlib.ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (folder / LOCK_FILE).touch(mode=0o600)
            lock = sqlite3.connect(folder / LOCK_FILE, timeout=timeout, isolation_level=None)
            stack.callback(lock.close)
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise FolderInUse(
                    "Another mensh-server is already using {folder}; "
                    "stop it, or give this one its own --data-dir.",
                    folder=folder,
                ) from None
            raise Problem(
                "Cannot use the folder {folder} ({cause}); choose another with --data-dir.",
                folder=folder,
                cause=cause_of(error),
            ) from None
        yield


def is_locked(folder: Path) -> bool:
    """Returns whether a server is running on the folder."""
    try:
        with locked(folder, timeout=0):
            return False
    except FolderInUse:
        return True
