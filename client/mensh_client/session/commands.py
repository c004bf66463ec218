"""A player's moves on their way: one at a time, each sent again until it is answered."""

from collections import deque
from dataclasses import dataclass

from msgspec.structs import replace

from mensh_client.session.events import Answered
from mensh_protocol.game.moves import Move, Reason, Snap
from mensh_protocol.wire.messages import Answer

RESEND_AFTER = 0.5
MAX_WAITING = 200


@dataclass(slots=True)
class Order:
    move: Move
    reaction: float | None = None
    is_silent: bool = False
    """The client made it by itself, so nobody waits to hear the answer."""
    number: int | None = None
    answer: Answer | None = None


class Commands:
    def __init__(self) -> None:
        self.due_at = 0.0
        self._orders: deque[Order] = deque()
        self._last_number = 0

    @property
    def is_waiting(self) -> bool:
        return bool(self._orders) and self._orders[0].answer is None

    def add(self, order: Order) -> list[Answered]:
        if len(self._orders) >= MAX_WAITING:
            return _told(order, "slow_down", RESEND_AFTER)
        self._orders.append(order)
        return []

    def resume_after(self, number: int) -> None:
        """The server has taken this many, some perhaps from an earlier client."""
        self._last_number, self.due_at = max(self._last_number, number), 0.0

    def to_send(self, seq: int, now: float) -> Order | None:
        if not self.is_waiting or now < self.due_at:
            return None
        order, self.due_at = self._orders[0], now + RESEND_AFTER
        if order.number is None:
            order.number = self._last_number = self._last_number + 1
            if isinstance(order.move, Snap) and order.move.seen is None:
                order.move = replace(order.move, seen=seq)
        return order

    def note(self, answer: Answer) -> None:
        if self._orders and self._orders[0].number == answer.number:
            self._orders[0].answer = self._orders[0].answer or answer

    def answered(self, seq: int) -> list[Answered]:
        """An answer is held until the events that came before it are here."""
        answer = self._orders[0].answer if self._orders else None
        if answer is None or answer.seq > seq:
            return []
        self.due_at = 0.0
        return _told(self._orders.popleft(), answer.refusal, answer.wait)

    def abandon(self) -> list[Answered]:
        """The table that these moves were meant for is no longer there."""
        orders, self._orders = self._orders, deque()
        return [told for order in orders for told in _told(order, "too_late")]


def _told(order: Order, refusal: Reason | None, wait: float = 0.0) -> list[Answered]:
    return [] if order.is_silent else [Answered(order.move, refusal, wait)]
