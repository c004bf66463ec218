"""A table's recent events, for players who missed some or have just arrived."""

from mensh_protocol.game import events as ev
from mensh_protocol.game.dealer import Record

KEPT_EVENTS = 250
"""At least this many stay, besides the whole current round."""


class EventHistory:
    """Keeps records from a checkpoint on: a `players` event that came between rounds."""

    def __init__(self) -> None:
        self._records: list[Record] = []
        self._checkpoints: list[int] = []
        self._in_round = False

    @property
    def checkpoint(self) -> int:
        """The `seq` of the `players` from which a newcomer's fold starts."""
        return self._checkpoints[-1]

    @property
    def oldest(self) -> int:
        """The `seq` of the oldest event kept, which is a checkpoint too."""
        return self._records[0].seq

    def add(self, record: Record) -> None:
        self._records.append(record)
        if isinstance(record.event, ev.Dealt | ev.Ended):
            self._in_round = isinstance(record.event, ev.Dealt)
        elif isinstance(record.event, ev.Players) and not self._in_round:
            self._checkpoints.append(record.seq)
            while self._checkpoints[1:] and self._checkpoints[1] <= record.seq - KEPT_EVENTS:
                del self._checkpoints[0]
            del self._records[: self._checkpoints[0] - self.oldest]

    def after(self, seq: int, limit: int | None = None) -> list[Record]:
        """Up to `limit` records that follow `seq`, which must be `oldest - 1` or later."""
        start = seq + 1 - self.oldest
        return self._records[start : None if limit is None else start + limit]
