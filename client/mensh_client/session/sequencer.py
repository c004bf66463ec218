"""Puts a table's events in order, since batches may come late, twice or never."""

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
        """Note that the table has come at least this far."""
        self._head = max(self._head, seq)

    def forget_gap(self) -> None:
        """Drop all that is known of later events: a restarted server may have lost them."""
        self._head = self.seq
        self._early.clear()

    def take(
        self, batch: Batch, cards: tuple[PrivateCard, ...]
    ) -> Iterator[tuple[Batch, list[Happened]]]:
        """Yield this batch and any that waited for it, each with its events that are new.

        A batch that comes after a gap is kept, and yields nothing. Raises InvalidMessage.
        """
        self.expect(batch.first - 1)
        if batch.first > self.seq + 1:
            if len(self._early) < MAX_EARLY and batch.events:
                self._early[batch.first] = batch, cards
            return
        yield batch, self._new_in(batch, cards)
        while self._early and (first := min(self._early)) <= self.seq + 1:
            batch, cards = self._early.pop(first)
            yield batch, self._new_in(batch, cards)

    def _new_in(self, batch: Batch, cards: tuple[PrivateCard, ...]) -> list[Happened]:
        new = [
            Happened(seq, event, tuple(card.secret for card in cards if card.seq == seq))
            for seq, event in enumerate(codec.read_events(batch.events), batch.first)
            if seq > self.seq
        ]
        self.seq += len(new)
        return new
