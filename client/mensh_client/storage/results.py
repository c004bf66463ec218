"""`results.jsonl`: one line for each round that counts, read in bounded memory."""

import codecs
import contextlib
import os
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated, BinaryIO, TypeAlias

import msgspec

from mensh_client.storage.models import Opponent
from mensh_protocol.game import events as ev
from mensh_protocol.game.table import PublicTable
from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.support.files import cannot_read, cannot_write, not_utf8

VERSION = 1
MAX_BYTES = 128_000_000
"""Of a longer file only this much is read, from its end. It holds about 400,000 rounds."""
MAX_BAD_LINES = 100_000
BLOCK = 1 << 17
"""Bytes read at a time. A longer line is damaged."""
REPEAT_WINDOW = 100_000
"""A round that is written twice counts once if at most this many lie between."""

Figure: TypeAlias = Annotated[int, msgspec.Meta(gt=-(2**53), lt=2**53)]


class RoundRecord(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    """One line. Release 0.1 wrote the fields up to `knock_held`, and ignores the others."""

    version: Annotated[int, msgspec.Meta(le=VERSION)]
    round: str
    name: str
    """Empty if the player had not given one yet. Such a round counts under every name."""
    won: bool
    score: Figure
    snaps: Figure
    right_snaps: Figure
    reactions_ms: tuple[Figure, ...]
    """Of the right snaps that answered a discard at once, not after a look or a swap."""
    knock_held: bool | None = None
    """None unless this player knocked."""
    played_at: Annotated[datetime, msgspec.Meta(tz=True)] | None = None
    opponents: tuple[Opponent, ...] = ()
    match_won: bool | None = None
    """None unless this round ended a match."""
    match: msgspec.Raw = msgspec.Raw()
    """That match, as a `SavedMatch`. It is left encoded, since only the history needs it."""


_decoder = msgspec.json.Decoder(RoundRecord, strict=False)
_DAMAGE = (msgspec.DecodeError, UnicodeError, RecursionError)


def record_of(round_log: Sequence[ev.Happened], seat: int, round_id: str) -> RoundRecord:
    """Sums up a round for one seat. A stand-in's snaps are left out, but its score counts."""
    table = PublicTable()
    snaps: list[ev.Snapped] = []
    reactions: list[int] = []
    follows_discard = False
    for happened in round_log:
        table.apply(event := happened.event)
        if isinstance(event, ev.Discarded | ev.Looked | ev.Swapped | ev.Paused):
            follows_discard = isinstance(event, ev.Discarded)
        elif isinstance(event, ev.Snapped) and event.seat == seat:
            if not table.room.seats[seat].plays_in_person:
                continue
            snaps.append(event)
            if event.correct and follows_discard and event.ms:
                reactions.append(event.ms)
    round = table.round
    assert round is not None and round.result is not None
    return RoundRecord(
        VERSION,
        round_id,
        round.names[seat],
        won=seat in round.result.winners,
        score=round.result.scores[seat],
        snaps=len(snaps),
        right_snaps=sum(snap.correct for snap in snaps),
        reactions_ms=tuple(reactions),
        knock_held=round.result.knock_held if round.knocker == seat else None,
    )


class ResultsFile:
    """The file is only ever appended to. Every method raises Problem if the disk fails."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problem: Problem | None = None
        """What the last complete `oldest_first` had to leave out."""

    def append(self, record: RoundRecord) -> None:
        line = msgspec.json.encode(record) + b"\n"
        try:
            self.path.touch(mode=0o600)
            with self.path.open("a+b") as file:
                # A line that a power cut left unfinished must not spoil the next one.
                if file.seek(0, os.SEEK_END):
                    file.seek(-1, os.SEEK_END)
                    line = line if file.read(1) == b"\n" else b"\n" + line
                file.write(line)
        except OSError as error:
            raise cannot_write(self.path, error) from None

    def oldest_first(self) -> Iterator[RoundRecord]:
        """Yields each round once, and then sets `problem`."""
        self.problem = None
        repeats = _RepeatFilter()
        lines_before = bad_lines = first_bad_line = 0
        with self._opened() as (file, start, end):
            for block in _blocks_forward(file, start, end):
                records, bad = _decode(block)
                if bad:
                    first_bad_line = first_bad_line or lines_before + bad[0]
                    bad_lines += len(bad)
                lines_before += block.count(b"\n")
                yield from repeats.new_among(records)
                if bad_lines > MAX_BAD_LINES:
                    break
            if start:
                template = N_("{path} is larger than {limit} bytes; older rounds are left out.")
                self.problem = Problem(template, path=self.path, limit=MAX_BYTES)
        if bad_lines and not self.problem:
            template = N_(
                "{path}, line {line}: damaged, or from a newer mensh. "
                "Lines left out of the count: {count}."
            )
            self.problem = Problem(template, path=self.path, line=first_bad_line, count=bad_lines)

    def newest_first(self) -> Iterator[RoundRecord]:
        """Yields each round once, reading no more of the file than the caller takes."""
        repeats, bad_lines = _RepeatFilter(), 0
        with self._opened() as (file, start, end):
            for block in _blocks_backward(file, start, end):
                records, bad = _decode(block)
                yield from repeats.new_among(records[::-1])
                if (bad_lines := bad_lines + len(bad)) > MAX_BAD_LINES:
                    break

    @contextlib.contextmanager
    def _opened(self) -> Iterator[tuple[BinaryIO, int, int]]:
        """Yields the file, and the range of its bytes to read. A missing file is empty."""
        try:
            with (self.path if self.path.exists() else Path(os.devnull)).open("rb") as file:
                if file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
                    raise not_utf8(self.path, 1)
                end = file.seek(0, os.SEEK_END)
                yield file, max(0, end - MAX_BYTES), end
        except OSError as error:
            raise cannot_read(self.path, error) from None


class _RepeatFilter:
    """Remembers the latest rounds in two sets, and forgets the older set when the newer is full."""

    def __init__(self) -> None:
        self._newer: set[int] = set()
        self._older: set[int] = set()

    def new_among(self, records: list[RoundRecord]) -> list[RoundRecord]:
        if len(self._newer) > REPEAT_WINDOW:
            self._newer, self._older = set(), self._newer
        new = []
        for record in records:
            key = hash(record.round)
            if key not in self._newer and key not in self._older:
                self._newer.add(key)
                new.append(record)
        return new


def _decode(block: bytes) -> tuple[list[RoundRecord], list[int]]:
    """Returns the records of some whole lines, and the numbers of the lines that are damaged."""
    with contextlib.suppress(*_DAMAGE):
        return _decoder.decode_lines(block), []
    records, bad = [], []
    for number, line in enumerate(block.splitlines(), start=1):
        if line := line.removeprefix(codecs.BOM_UTF8).strip():
            try:
                records.append(_decoder.decode(line))
            except _DAMAGE:
                bad.append(number)
    return records, bad


def _blocks_forward(file: BinaryIO, start: int, end: int) -> Iterator[bytes]:
    """Yields whole lines, about `BLOCK` bytes at a time. A longer line is cut into pieces."""
    while start < end:
        file.seek(start)
        block = file.read(min(BLOCK, end - start))
        if start + len(block) < end:
            block = block[: (block.rfind(b"\n") + 1 or block.rfind(b"\r") + 1) or None]
        if not block:
            return
        start += len(block)
        yield block


def _blocks_backward(file: BinaryIO, start: int, end: int) -> Iterator[bytes]:
    """As `_blocks_forward`, but with the last block first."""
    while start < end:
        at = file.seek(max(start, end - BLOCK))
        block = file.read(end - at)
        if at > start:
            block = block[block.find(b"\n", 0, -1) + 1 or block.find(b"\r", 0, -2) + 1 :]
        if not block:
            return
        end -= len(block)
        yield block
