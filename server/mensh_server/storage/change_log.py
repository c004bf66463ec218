"""The journal's numbered log files, which hold the commits that its database does not have yet.

A file is a header and then records. Each record is one commit: its length, that length inverted,
its CRC-32, and its rows in MessagePack.
"""

import contextlib
import os
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias
from zlib import crc32

from msgspec import DecodeError
from msgspec.msgpack import Decoder, encode

Row: TypeAlias = tuple[int, int | str, int, bytes]
"""A kind of change, its key, a `seq` and a body. Only the journal knows what they mean."""

HEADER = b"mnshlog1"
_PREFIX = struct.Struct("<III")
_ALL_ONES = 0xFFFFFFFF
_rows = Decoder(list[Row])


class DamagedLog(Exception):
    """The message says what is wrong with the file."""


class LogWriter:
    """Appends to a new log file. It never waits for the disk, and raises OSError."""

    def __init__(self, database: Path, number: int) -> None:
        self.number = number
        self._path = database.with_name(f"{database.name}-log-{number}")
        self._path.touch(mode=0o600)
        self._file = self._path.open("wb", buffering=0)
        self._write(HEADER)

    def append(self, rows: list[Row]) -> None:
        body = encode(rows)
        self._write(_PREFIX.pack(len(body), len(body) ^ _ALL_ONES, crc32(body)) + body)

    def close(self) -> None:
        self._file.close()

    def delete(self) -> None:
        self.close()
        # Windows refuses while a reader has the file open. The next start deletes it then.
        with contextlib.suppress(FileNotFoundError, PermissionError):
            self._path.unlink()

    def _write(self, data: bytes) -> None:
        while data:
            data = data[os.write(self._file.fileno(), data) :]


def log_files(database: Path) -> list[tuple[int, Path]]:
    """Returns the log files beside a database, with their numbers, oldest first."""
    pattern = re.compile(rf"{re.escape(database.name)}-log-([0-9]{{1,15}})")
    matches = ((pattern.fullmatch(path.name), path) for path in database.parent.iterdir())
    return sorted((int(match[1]), path) for match, path in matches if match)


def commits_in(content: bytes) -> Iterator[list[Row]]:
    """Yields each commit of a log file, and raises DamagedLog on reaching one that was changed.

    A last record that is cut short is no damage: it was never published.
    """
    if not HEADER.startswith(content[: len(HEADER)]):
        raise DamagedLog("its header is wrong, or from a newer mensh")
    at = len(HEADER)
    while at + _PREFIX.size <= len(content):
        length, inverted, checksum = _PREFIX.unpack_from(content, at)
        if length ^ inverted != _ALL_ONES:
            raise DamagedLog(f"a length is wrong at byte {at}")
        body = content[at + _PREFIX.size : at + _PREFIX.size + length]
        if len(body) < length:
            return
        if crc32(body) != checksum:
            raise DamagedLog(f"a checksum does not match at byte {at}")
        try:
            yield _rows.decode(body)
        except DecodeError as error:
            raise DamagedLog(str(error)) from None
        at += _PREFIX.size + length
