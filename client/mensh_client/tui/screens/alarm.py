"""One wake-up at a time, so that nothing ticks while nothing moves."""

from collections.abc import Callable

from textual.timer import Timer
from textual.widget import Widget


class Alarm:
    def __init__(self, owner: Widget, ring: Callable[[], None]) -> None:
        self._owner = owner
        self._ring = ring
        self._timer: Timer | None = None

    def set(self, delay: float | None) -> None:
        if self._timer:
            self._timer.stop()
        self._timer = None if delay is None else self._owner.set_timer(max(delay, 0.01), self._ring)
