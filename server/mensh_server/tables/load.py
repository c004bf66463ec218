"""Tells when a server has fallen behind, so that it can refuse new tables."""

LATE = 0.15
"""Seconds of delay that count against the server."""
WINDOW = 1.0
SLOW_WINDOWS = 3
"""So many in a row make an overload. A burst of arrivals passes sooner."""
MIN_TABLES = 32
"""With fewer, a delay comes from a poor network or a busy computer, and refusing would not help."""


class LoadMonitor:
    """Watches two delays: of the server's own timers, and of messages that queue on their way."""

    def __init__(self, now: float) -> None:
        self._window_ends_at = now + WINDOW
        self._slow_windows = 0
        # Late samples less punctual ones, so each is positive when most were late.
        self._timers = self._round_trips = 0

    def is_overloaded(self, tables: int) -> bool:
        return tables >= MIN_TABLES and self._slow_windows >= SLOW_WINDOWS

    def timer_ran(self, late_by: float, now: float) -> None:
        self._timers += 1 if late_by > LATE else -1
        if now >= self._window_ends_at:
            is_slow = self._timers > 0 or self._round_trips > 0
            self._slow_windows = self._slow_windows + 1 if is_slow else 0
            self._window_ends_at, self._timers, self._round_trips = now + WINDOW, 0, 0

    def round_trip_measured(self, late_by: float) -> None:
        """`late_by` is how much longer it took than that player's quickest."""
        self._round_trips += 1 if late_by > LATE else -1
