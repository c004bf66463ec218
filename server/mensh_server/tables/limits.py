"""How much a server takes on. docs/hosting.md lists these for whoever runs one."""

from dataclasses import dataclass

MAX_TABLES = 2000
MAX_WATCHERS = 30
MAX_LISTED_TABLES = 100
MAX_EVENTS_A_ROUND = 6000
"""Far more than any round's play can make. Past it, chat and arrivals wait for the next round."""

AWAY_AFTER = 20.0
HOST_IDLE_AFTER = 180.0
"""Between rounds, at a table with a clock: then the next player may deal instead."""
WATCHER_GONE_AFTER = 60.0
PLAYER_GONE_AFTER = 30 * 60.0


@dataclass(frozen=True, slots=True)
class Rate:
    per_second: float
    burst: int


MOVES = Rate(50, 100)
CHAT = Rate(1, 8)
CATCH_UPS = Rate(10, 40)


@dataclass(slots=True)
class Bucket:
    rate: Rate
    full_at: float = float("-inf")

    def wait(self, now: float) -> float:
        """The seconds until there is room for one more."""
        return max(0.0, self.full_at - now - (self.rate.burst - 1) / self.rate.per_second)

    def take(self, now: float) -> bool:
        if self.wait(now):
            return False
        self.full_at = max(self.full_at, now) + 1 / self.rate.per_second
        return True
