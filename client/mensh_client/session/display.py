"""What the player has been shown, and when: the basis of reaction times and of snap answers."""

from collections import deque

from mensh_client.session.events import SnapAsked
from mensh_protocol.game import events as ev

MAX_QUESTIONS = 16


class DisplayTracker:
    """Follows events from their arrival until the front end has shown them."""

    def __init__(self, seq: int) -> None:
        self.seq = seq
        """Every event up to this one has been shown."""
        self._unshown_look = 0
        self._unshown_discard = 0
        self._discard_shown_at: float | None = None
        self._received = seq
        self._questions: deque[SnapAsked] = deque(maxlen=MAX_QUESTIONS)

    def received(self, happened: ev.Happened) -> None:
        self._received = happened.seq
        if isinstance(happened.event, ev.Discarded):
            self._unshown_discard = happened.seq
        elif any(isinstance(secret, ev.Shown) for secret in happened.secrets):
            self._unshown_look = happened.seq

    def displayed(self, seq: int, now: float) -> bool:
        """Note that events up to `seq` are on show. Returns whether that completes a look."""
        self.seq = max(self.seq, min(seq, self._received))
        if 0 < self._unshown_discard <= self.seq:
            self._unshown_discard, self._discard_shown_at = 0, now
        if 0 < self._unshown_look <= self.seq:
            self._unshown_look = 0
            return True
        return False

    def reaction(self, now: float) -> float | None:
        """Return the seconds since the latest discard was shown, if one has been."""
        return None if self._discard_shown_at is None else now - self._discard_shown_at

    def ask(self, question: SnapAsked) -> None:
        self._questions.append(question)

    @property
    def deadline(self) -> float:
        """When the next question can be answered."""
        return min(map(self._answer_at, self._questions), default=float("inf"))

    def take_answerable(self, now: float) -> list[SnapAsked]:
        """Return the questions whose reaction time has passed since their discard was shown."""
        due = [question for question in self._questions if self._answer_at(question) <= now]
        for question in due:
            self._questions.remove(question)
        return due

    def _answer_at(self, question: SnapAsked) -> float:
        if question.seq > self.seq or self._discard_shown_at is None:
            return float("inf")
        return self._discard_shown_at + question.reaction
