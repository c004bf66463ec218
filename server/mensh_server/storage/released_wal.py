"""Checks the SQLite write-ahead log (`-wal`) that release 0.1 leaves beside its journal if killed.

SQLite takes a damaged frame for the end of that log, and silently drops every commit after it.
The layout is in section 4 of SQLite's "Database File Format".
"""

import struct
from typing import TypeAlias

_Checksum: TypeAlias = tuple[int, int]

_HEADER = struct.Struct(">IIII8sII")
_FRAME = struct.Struct(">II8sII")
_BYTE_ORDERS = {0x377F0682: "<", 0x377F0683: ">"}


def damage_in(wal: bytes) -> str | None:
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
