"""The server's folder, which one server at a time may use."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from mensh_protocol.support.errors import Problem
from mensh_protocol.support.files import cause_of

KEY_FILE = "server.key"
LOCK_FILE = "server.lock"


class InUse(Problem):
    pass


@contextlib.contextmanager
def claimed(folder: Path, patience: float = 0.3) -> Iterator[None]:
    """SQLite's file lock works on every platform, and ends with the process however that ends."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / LOCK_FILE).touch(mode=0o600)
        lock = sqlite3.connect(folder / LOCK_FILE, timeout=patience, isolation_level=None)
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except (OSError, sqlite3.Error) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise InUse(
                "Another mensh-server is already using {folder}; "
                "stop it, or give this one its own --data-dir.",
                folder=folder,
            ) from None
        raise Problem(
            "Cannot use the folder {folder} ({cause}); choose another with --data-dir.",
            folder=folder,
            cause=cause_of(error),
        ) from None
    with contextlib.closing(lock):
        yield
