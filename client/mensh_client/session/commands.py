"""A player's moves on their way to the server: one at a time, each repeated until answered."""

from collections import deque
from dataclasses import dataclass

from msgspec.structs import replace

from mensh_client.session.events import Answered
from mensh_client.session.retry import RetryTimer
from mensh_protocol.game.features import asked_of_server
from mensh_protocol.game.moves import Move, Snap
from mensh_protocol.wire.messages import Answer

RESEND_AFTER = 0.5
MAX_WAITING = 200


@dataclass(slots=True)
class PendingMove:
    move: Move
    reaction: float | None = None
    is_silent: bool = False
    """The client made it by itself, so its answer is not reported."""
    number: int | None = None
    answer: Answered | None = None
    answered_at_seq: int = 0


class CommandQueue:
    def __init__(self) -> None:
        self.retry = RetryTimer(RESEND_AFTER)
        self._pending: deque[PendingMove] = deque()
        self._last_number = 0

    @property
    def is_waiting(self) -> bool:
        """Whether the first move has still to be answered."""
        return bool(self._pending) and self._pending[0].answer is None

    @property
    def holds_snap(self) -> bool:
        return any(isinstance(pending.move, Snap) for pending in self._pending)

    def add(self, pending: PendingMove) -> list[Answered]:
        """Queue a move. Returns its refusal if the queue is full."""
        if len(self._pending) >= MAX_WAITING:
            return _reported(pending, Answered(pending.move, "slow_down", RESEND_AFTER))
        self._pending.append(pending)
        return []

    def resume_after(self, number: int) -> None:
        """Continue after the last command that the server took, perhaps from an earlier client."""
        self._last_number = max(self._last_number, number)
        self.retry.restart(0.0)

    def refuse_unsupported(self, server_features: frozenset[str]) -> list[Answered]:
        """Answer the next moves here, if the server would drop or misread them."""
        refusals: list[Answered] = []
        while self.is_waiting and asked_of_server(self._pending[0].move) - server_features:
            pending = self._pending.popleft()
            refusal = Answered(pending.move, "not_allowed", server_outdated=True)
            refusals += _reported(pending, refusal)
        return refusals

    def to_send(self, seq: int, now: float) -> PendingMove | None:
        """Return the move that is due to be sent, for the first time or again."""
        if not self.is_waiting or not self.retry.take(now):
            return None
        pending = self._pending[0]
        if pending.number is None:
            pending.number = self._last_number = self._last_number + 1
            if isinstance(pending.move, Snap) and pending.move.seen is None:
                pending.move = replace(pending.move, seen=seq)
        return pending

    def record(self, answer: Answer) -> None:
        if self.is_waiting and (pending := self._pending[0]).number == answer.number:
            pending.answer = Answered(pending.move, answer.refusal, answer.wait, answer.outdated)
            pending.answered_at_seq = answer.seq

    def take_answered(self, seq: int) -> list[Answered]:
        """Return the first move's answer, once the events that came before it have arrived."""
        pending = self._pending[0] if self._pending else None
        if pending is None or pending.answer is None or pending.answered_at_seq > seq:
            return []
        self._pending.popleft()
        self.retry.restart(0.0)
        return _reported(pending, pending.answer)

    def abandon(self) -> list[Answered]:
        """Refuse every move as too late: the table that they were meant for is gone."""
        abandoned, self._pending = self._pending, deque()
        return [Answered(each.move, "too_late") for each in abandoned if not each.is_silent]


def _reported(pending: PendingMove, answer: Answered) -> list[Answered]:
    return [] if pending.is_silent else [answer]
