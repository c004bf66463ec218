"""Score sheets on disk. An unfinished match has a file in `matches/`, until it ends."""

import contextlib
import heapq
from collections.abc import Iterator
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from mensh_client.storage.models import MatchEntry, Replay, local_time
from mensh_protocol.game import events as ev
from mensh_protocol.game.match import ScoreSheet
from mensh_protocol.game.room import Room
from mensh_protocol.game.seat_view import SeatView
from mensh_protocol.game.table import PublicTable
from mensh_protocol.support.errors import Problem
from mensh_protocol.support.files import cannot_read, cannot_write, read_text, write_private

MAX_FILES_READ = 200


class SavedMatch(msgspec.Struct, frozen=True):
    """A score sheet, and whose it is."""

    version: Literal[1]
    name: str
    """The name that it counts under, as in `RoundRecord`."""
    seat: int
    played_at: Annotated[datetime, msgspec.Meta(tz=True)]
    sheet: ScoreSheet

    def __post_init__(self) -> None:
        if not 0 <= self.seat < len(self.sheet.players):
            raise ValueError("the seat is not on the sheet")

    def entry(self) -> MatchEntry:
        return MatchEntry(local_time(self.played_at), self.sheet, self.seat)


def decode_match(encoded: str | msgspec.Raw) -> SavedMatch | None:
    """Returns None if it is damaged or from a newer release."""
    try:
        return msgspec.json.decode(encoded, type=SavedMatch)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None


class UnfinishedMatches:
    """Each method raises Problem if the folder cannot be used."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def match_after(self, replay: Replay, name: str, now: datetime) -> SavedMatch | None:
        """Returns the match as this round left it, or None if the player was not in one."""
        start = replay.round_log[0].event
        if not isinstance(start, ev.Players) or not start.room.options.is_match:
            return None
        view = SeatView(PublicTable(room=self._room_before(start.room, replay.player)))
        for happened in replay.round_log:
            view.observe(happened)
        room = view.table.room
        seat = room.seat_of(replay.player)
        return None if seat is None else SavedMatch(1, name, seat, now, ScoreSheet.of(room))

    def save(self, match: SavedMatch) -> None:
        """Replaces the same player's earlier sheet of that match."""
        write_private(self._path(match.sheet, match.seat), msgspec.json.encode(match) + b"\n")

    def remove(self, sheet: ScoreSheet, seat: int) -> None:
        path = self._path(sheet, seat)
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise cannot_write(path, error) from None

    def newest_first(self) -> Iterator[SavedMatch]:
        """A file that cannot be read is passed over and left as it is."""
        try:
            paths = heapq.nlargest(MAX_FILES_READ, self._folder.glob("*.json"), key=_saved_at)
        except OSError as error:
            raise cannot_read(self._folder, error) from None
        for path in paths:
            with contextlib.suppress(Problem):
                if (match := decode_match(read_text(path))) and match.sheet.is_unfinished:
                    yield match

    def _room_before(self, room: Room, player: str) -> Room:
        """A server of release 0.1 sends totals only; the rows and the id are on the last sheet."""
        if not room.match_id and room.match_played:
            totals = {(seat.id, seat.total) for seat in room.seats}
            for match in self.newest_first():
                sheet, me = match.sheet, match.sheet.players[match.seat]
                if (me.id, sheet.rounds) == (player, room.match_played) and (
                    me.id,
                    me.total,
                ) in totals:
                    return Room(sheet.players, match_played=sheet.rounds, match_id=sheet.match_id)
        return Room()

    def _path(self, sheet: ScoreSheet, seat: int) -> Path:
        # Hashed, because both ids come from a server and must not choose a path.
        owner = f"{sheet.match_id} {sheet.players[seat].id}"
        return self._folder / f"{sha256(owner.encode()).hexdigest()[:16]}.json"


def _saved_at(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except FileNotFoundError:
        return 0
