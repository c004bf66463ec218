"""When to send something again that has not been answered."""

LONGEST_INTERVAL = 1.6
QUICK_TRIES = 3


class RetryTimer:
    """After a few tries the interval doubles, so that a slow server is not made slower."""

    __slots__ = ("_interval", "_tries", "due_at")

    def __init__(self, interval: float, due_at: float = 0.0) -> None:
        self.due_at = due_at
        self._interval = interval
        self._tries = 0

    def take(self, now: float) -> bool:
        """Return whether a try is due, and if so schedule the next."""
        if now < self.due_at:
            return False
        self._tries += 1
        doublings = min(max(0, self._tries - QUICK_TRIES), 8)
        self.due_at = now + min(self._interval * 2**doublings, LONGEST_INTERVAL)
        return True

    def restart(self, due_at: float) -> None:
        """Forget the tries so far."""
        self.due_at, self._tries = due_at, 0

    def advance_to(self, moment: float) -> None:
        """Bring the first try forward. Once tries have begun, they keep their interval."""
        if not self._tries:
            self.due_at = min(self.due_at, moment)
