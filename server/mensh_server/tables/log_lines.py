"""What the server's log says of a table. No line is made from a face, so none can give one away."""

from collections.abc import Iterator

from mensh_protocol.game import events as ev
from mensh_protocol.game.dealer import Record
from mensh_protocol.game.table import PublicTable
from mensh_server.tables.limits import WARNINGS, TokenBucket
from mensh_server.tables.outbox import Outbox


def log_lines(name: str, records: list[Record], table: PublicTable) -> Iterator[str]:
    for record in records:
        match record.event, table.round:
            case ev.Dealt(), round if round:
                names = ", ".join(round.names)
                yield f"{name}: round {round.number} dealt to {names}"
            case ev.Ended(winners=winners), round if round:
                names = ", ".join(round.names[seat] for seat in winners)
                yield f"{name}: round {round.number} won by {names}"
            case ev.PresenceChanged(seat, "away" | "idle" as presence), _:
                if seat < len(table.room.seats):
                    yield f"{name}: {table.room.names[seat]} is {presence}"


class RepeatedWarning:
    """Logs something that anyone can cause, so seldom that nobody can flood the log with it."""

    __slots__ = ("_count", "_limit", "_outbox")

    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._limit = TokenBucket(WARNINGS)
        self._count = 0

    def log(self, note: str, now: float) -> None:
        self._count += 1
        if self._limit.take(now):
            self._outbox.log(f"{note} ({self._count} so far)")
