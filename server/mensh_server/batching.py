"""Makes a busy server take its messages in batches, which costs less CPU than waking for each."""

import selectors
import time
from collections.abc import Callable

MIN_TABLES = 250
"""A server with fewer has time to spare, and answers every message at once."""
PAUSE = 0.006
"""Seconds for which a busy server lets messages collect, and so the most that one is delayed."""


class BatchingSelector(selectors.DefaultSelector):
    """An event loop's selector that, with many tables, pauses whenever it runs out of work.

    It never pauses while input or a callback is waiting, so it does not limit throughput.
    """

    def __init__(self) -> None:
        super().__init__()
        self.count_tables: Callable[[], int] = lambda: 0

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if timeout != 0 and self.count_tables() >= MIN_TABLES:
            if ready := super().select(0):
                return ready
            time.sleep(PAUSE)
            timeout = timeout and max(0.0, timeout - PAUSE)
        return super().select(timeout)
