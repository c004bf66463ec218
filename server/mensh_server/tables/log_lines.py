"""What the log says of a table. No line is made from a face, so none can give one away."""

from collections.abc import Iterator

from mensh_protocol.game import events as ev
from mensh_protocol.game.dealer import Record
from mensh_protocol.game.table import PublicTable


def notes_on(name: str, records: list[Record], table: PublicTable) -> Iterator[str]:
    for record in records:
        match record.event, table.round:
            case ev.Dealt(), round if round:
                yield f"{name}: round {table.room.rounds_played + 1} dealt to {_list(round.names)}"
            case ev.Ended(winners=winners), round if round:
                names = tuple(round.names[seat] for seat in winners)
                yield f"{name}: round {table.room.rounds_played} won by {_list(names)}"
            case ev.PresenceChanged(seat, "away" | "idle" as presence), _:
                if seat < len(table.room.seats):
                    yield f"{name}: {table.room.names[seat]} is {presence}"


def _list(names: tuple[str, ...]) -> str:
    return ", ".join(names)
