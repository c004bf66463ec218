"""Batches come late, twice or never. This hands on each event once, in order."""

from collections.abc import Iterator

from mensh_protocol.game.events import Happened
from mensh_protocol.wire import codec
from mensh_protocol.wire.messages import Batch, PrivateCard

MAX_EARLY = 64


class EventSequencer:
    def __init__(self, table_id: int, seq: int) -> None:
        self.table_id = table_id
        self.seq = seq
        """Of the last event that was handed on."""
        self._head = seq
        self._early: dict[int, tuple[Batch, tuple[PrivateCard, ...]]] = {}

    @property
    def is_behind(self) -> bool:
        return self.seq < self._head

    def expect(self, seq: int) -> None:
        """The table is known to have come this far."""
        self._head = max(self._head, seq)

    def take(
        self, batch: Batch, glimpses: tuple[PrivateCard, ...]
    ) -> Iterator[tuple[Batch, list[Happened]]]:
        """This batch and any that waited for it, each with its events that are new."""
        self.expect(batch.first - 1)
        if batch.first > self.seq + 1:
            if len(self._early) < MAX_EARLY and batch.events != _NO_EVENTS:
                self._early[batch.first] = batch, glimpses
            return
        yield batch, self._new_in(batch, glimpses)
        while self._early and (first := min(self._early)) <= self.seq + 1:
            batch, glimpses = self._early.pop(first)
            yield batch, self._new_in(batch, glimpses)

    def _new_in(self, batch: Batch, glimpses: tuple[PrivateCard, ...]) -> list[Happened]:
        new = [
            Happened(seq, event, tuple(g.secret for g in glimpses if g.seq == seq))
            for seq, event in enumerate(codec.unpack_events(batch.events), batch.first)
            if seq > self.seq
        ]
        self.seq += len(new)
        return new


_NO_EVENTS = codec.pack([])
