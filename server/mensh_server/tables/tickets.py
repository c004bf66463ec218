"""Tickets make a recorded `join` worthless: each is good once, briefly, and for this boot alone."""

from mensh_protocol.wire.messages import Dismissal, Ticket

GOOD_FOR_MS = 30_000
MAX_SPENT = 20_000


class Tickets:
    """A ticket's number is the time in milliseconds, so nothing is kept for a mere `hello`."""

    def __init__(self, boot: int, first_number: int, now: float) -> None:
        self._boot = boot
        self._origin = first_number - round(now * 1000)
        self._last = first_number
        self._floor = 0
        self._spent: dict[str, tuple[Ticket, Dismissal]] = {}

    def issue(self, now: float) -> Ticket:
        self._last = max(self._last + 1, self._number_at(now))
        return Ticket(self._boot, self._last)

    def spend(self, player: str, ticket: Ticket, why: Dismissal) -> None:
        """That stay is over. Whatever comes with its ticket gets the same dismissal again."""
        self._spent.pop(player, None)
        self._spent[player] = ticket, why
        if len(self._spent) > MAX_SPENT:
            forgotten, _ = self._spent.pop(next(iter(self._spent)))
            self._floor = max(self._floor, forgotten.number)

    def dismissal(self, player: str, ticket: Ticket) -> Dismissal:
        spent = self._spent.get(player)
        return spent[1] if spent and spent[0] == ticket else "unknown"

    def is_fresh(self, player: str, ticket: Ticket, now: float) -> bool:
        spent = self._spent[player][0].number if player in self._spent else 0
        stale = max(self._floor, spent, self._number_at(now) - GOOD_FOR_MS)
        return ticket.boot == self._boot and stale < ticket.number <= self._last

    def _number_at(self, now: float) -> int:
        return self._origin + round(now * 1000)
