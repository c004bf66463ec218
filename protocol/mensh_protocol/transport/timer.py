"""A timer for code that reports its next deadline and has no clock of its own."""

import asyncio
from collections.abc import Callable


class DeadlineTimer:
    """Calls `tick` at the earliest deadline given.

    It never moves later: waking too soon is harmless, and saves a new timer for each message.
    """

    def __init__(self, tick: Callable[[], None]) -> None:
        self._tick = tick
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None

    def wake_by(self, deadline: float | None) -> None:
        if deadline is not None and (self._timer is None or deadline < self._timer.when()):
            self.cancel()
            self._timer = self._loop.call_at(deadline, self._wake)

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _wake(self) -> None:
        self._timer = None
        self._tick()
