"""`mensh-server --status`: what the journal says of each table, whether or not the server runs."""

from collections.abc import Iterator
from pathlib import Path

from mensh_protocol.game.room import Seat
from mensh_protocol.game.table import PublicTable
from mensh_protocol.support.errors import Problem
from mensh_server.storage.folder import InUse, claimed
from mensh_server.storage.journal import FILE_NAME, Journal
from mensh_server.tables.saved import Entry, Roster


def report(folder: Path) -> Iterator[str]:
    """Raises Problem, after the report, if no server is running on that folder."""
    stopped = Problem("No mensh-server is running on {folder}.", folder=folder)
    path = folder / FILE_NAME
    if not path.exists():
        raise stopped
    with Journal(path, read_only=True) as journal:
        tables = journal.tables()
    people = sum(len(roster.members) for roster, _ in tables)
    size = sum(file.stat().st_size for file in folder.glob(f"{FILE_NAME}*"))
    yield f"tables: {len(tables)}, people: {people}, journal: {size // 1000} kB"
    for roster, entries in sorted(tables, key=lambda table: table[0].name):
        yield _table_line(roster, entries)
    try:
        with claimed(folder, patience=0):
            raise stopped
    except InUse:
        yield f"A mensh-server is running on {folder}."


def _table_line(roster: Roster, entries: list[Entry]) -> str:
    table = PublicTable()
    for entry in entries:
        for event in entry.events_from(roster.oldest):
            table.apply(event)
    room = table.room
    state = f"playing round {room.rounds_played + 1}" if table.live_round else "between rounds"
    marks = [state, *["paused"] * room.paused, *["password"] * room.locked]
    return f"  {roster.name} ({', '.join(marks)}): {', '.join(map(_seat_line, room.seats))}"


def _seat_line(seat: Seat) -> str:
    return seat.name if seat.plays_in_person else f"{seat.name} ({seat.bot or seat.presence})"
