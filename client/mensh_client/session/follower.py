"""Turns one table's batches into session events, from an arrival until the next fresh start."""

from collections.abc import Callable

from mensh_client.session.display import DisplayTracker
from mensh_client.session.events import Current, RatingsChanged, SessionEvent
from mensh_client.session.sequencer import EventSequencer
from mensh_client.session.verifier import DealVerifier
from mensh_protocol.wire.messages import Batch, PrivateCard, Rated

CLOCK_DRIFT = 0.7
"""Seconds by which a clock may differ from the last report before it is reported again."""


class TableFollower:
    def __init__(
        self,
        table_id: int,
        seq: int,
        verifier: DealVerifier,
        report: Callable[[SessionEvent], None],
    ) -> None:
        self.sequencer = EventSequencer(table_id, seq)
        self.display = DisplayTracker(seq)
        self.verifier = verifier
        self.is_live = False
        """The past has been reported, so events now come as they happen."""
        self.has_changed = False
        """Something has changed since the last `Current`."""
        self._report = report
        self._clocks_end_at: dict[int, float] = {}
        self._rated: Rated | None = None
        self._rated_seq = 0

    def take(
        self, batch: Batch, cards: tuple[PrivateCard, ...], is_newest: bool, now: float
    ) -> dict[str, int]:
        """Report the events that this batch makes available.

        Returns the commands that they carry out, as in `Batch.accepted`.
        Raises InvalidMessage or ServerBrokeRules.
        """
        accepted: dict[str, int] = {}
        for taken, new_events in self.sequencer.take(batch, cards):
            for happened in new_events:
                checked = self.verifier.observe(happened, self.is_live)
                self.display.received(happened)
                self._report(happened)
                if checked:
                    self._report(checked)
            if new_events:
                accepted |= taken.accepted
                self.has_changed = True
            if new_events or is_newest:
                self._set_clocks(taken.clocks, now)
        self._report_ratings()
        return accepted

    def take_ratings(self, rated: Rated) -> None:
        """Report the ratings once, and not before the end of the round that moved them."""
        if rated.seq > self._rated_seq:
            self._rated, self._rated_seq = rated, rated.seq
            self._report_ratings()

    def report_current(self, now: float) -> None:
        """End a run of events, unless more of the past is still to come."""
        if self.is_live or not self.sequencer.is_behind:
            self.is_live, self.has_changed = True, False
            left = {seat: max(0.0, at - now) for seat, at in self._clocks_end_at.items()}
            self._report(Current(left))

    def _report_ratings(self) -> None:
        if self._rated and self._rated.seq <= self.sequencer.seq:
            self._report(RatingsChanged(self._rated.changes))
            self._rated = None

    def _set_clocks(self, clocks: dict[int, float], now: float) -> None:
        before = self._clocks_end_at
        after = self._clocks_end_at = {seat: now + left for seat, left in clocks.items()}
        self.has_changed |= before.keys() != after.keys() or any(
            abs(after[seat] - before[seat]) > CLOCK_DRIFT for seat in after
        )
