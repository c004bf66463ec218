"""Checks and upgrades a journal that release 0.1 was the last to write.

That release used SQLite's write-ahead log, and left it beside the journal (`-wal`) when killed.
SQLite takes a damaged frame for the end of that log and silently drops every commit after it, so
the frames are checked here first. Their layout is part of SQLite's documented file format.
"""

import contextlib
import sqlite3
import struct
from pathlib import Path
from typing import TypeAlias

from mensh_protocol.support.errors import Problem
from mensh_server.storage.database import Database, side_file
from mensh_server.storage.journal_rows import FORMAT, read_tables

_Checksum: TypeAlias = tuple[int, int]

_HEADER = struct.Struct(">IIII8sII")
_FRAME = struct.Struct(">II8sII")
_BYTE_ORDERS = {0x377F0682: "<", 0x377F0683: ">"}


def is_at(path: Path) -> bool:
    """Returns whether the journal is in SQLite's WAL mode, which byte 18 of the file records."""
    wal = side_file(path, "-wal")
    if wal.exists() and wal.stat().st_size:
        return True
    if not path.exists():
        return False
    with path.open("rb") as file:
        return file.read(19)[18:] == b"\x02"


def check(path: Path) -> None:
    """Raises Problem or ValueError on damage. It reads a copy, and leaves the files as they are."""
    wal = side_file(path, "-wal")
    if wal.exists():
        damage = _damage_in(wal.read_bytes()) if path.exists() else f"{path.name} is missing"
        if damage:
            raise Problem(
                "The journal's side file {wal} is damaged ({cause}); restore the folder from "
                "a backup, or move that file away to start without the play that it holds.",
                wal=wal,
                cause=damage,
            )
    with contextlib.closing(Database(FORMAT, path).snapshot()) as copy:
        read_tables(copy)


def upgrade(db: sqlite3.Connection) -> None:
    """Adds today's tables and takes in the `-wal`. If it is interrupted it can be run again."""
    db.executescript(FORMAT.schema)
    # Free space in the old file may still hold deleted text.
    db.execute("VACUUM")
    db.execute("PRAGMA journal_mode = DELETE")


def _damage_in(wal: bytes) -> str | None:
    """Returns what is wrong with the log, or None if SQLite will read all of its commits."""
    if len(wal) <= _HEADER.size:
        return None
    magic, _, page_size, _, salt, *stored = _HEADER.unpack_from(wal)
    order, previous = _BYTE_ORDERS.get(magic), (stored[0], stored[1])
    if order is None or _checksum(wal[:24], order, (0, 0)) != previous:
        return "its header is wrong"
    first_bad, size = None, _FRAME.size + page_size
    for at in range(_HEADER.size, len(wal) - size + 1, size):
        _, is_commit, frame_salt, *stored = _FRAME.unpack_from(wal, at)
        summed = wal[at : at + 8] + wal[at + _FRAME.size : at + size]
        # Frames left from before the log last began again have another salt.
        if frame_salt != salt or _checksum(summed, order, previous) != tuple(stored):
            first_bad = first_bad or at
        elif first_bad and is_commit:
            return f"a checksum does not match at byte {first_bad}"
        previous = stored[0], stored[1]
    return None


def _checksum(data: bytes, order: str, start: _Checksum) -> _Checksum:
    first, second = start
    for one, two in struct.iter_unpack(f"{order}II", data):
        first = (first + one + second) & 0xFFFFFFFF
        second = (second + two + first) & 0xFFFFFFFF
    return first, second
