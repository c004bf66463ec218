"""Tickets make a recorded `Join` useless: each is valid once, briefly, and until a restart."""

from mensh_protocol.wire.messages import Dismissal, Ticket

VALID_FOR_MS = 30_000
MAX_SPENT = 20_000


class Tickets:
    """A ticket's number is the time in milliseconds, so nothing is kept for a mere `Hello`."""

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
        """End a ticket's use. Whatever comes with it later gets the same dismissal again."""
        self._spent.pop(player, None)
        self._spent[player] = ticket, why
        if len(self._spent) > MAX_SPENT:
            forgotten, _ = self._spent.pop(next(iter(self._spent)))
            self._floor = max(self._floor, forgotten.number)

    def dismissal(self, player: str, ticket: Ticket) -> Dismissal:
        """Return the answer to a message whose ticket is not valid."""
        spent = self._spent.get(player)
        return spent[1] if spent and spent[0] == ticket else "unknown"

    def is_recent(self, ticket: Ticket, now: float) -> bool:
        """Whether this process may have issued the ticket, and not too long ago."""
        oldest = self._number_at(now) - VALID_FOR_MS
        return ticket.boot == self._boot and oldest < ticket.number <= self._last

    def is_unspent(self, player: str, ticket: Ticket, now: float) -> bool:
        """Whether the ticket is recent, and newer than any that this player has used up."""
        spent = self._spent[player][0].number if player in self._spent else 0
        return self.is_recent(ticket, now) and ticket.number > max(self._floor, spent)

    def _number_at(self, now: float) -> int:
        return self._origin + round(now * 1000)
