"""Whether the server can be reached, as the player is told."""

from mensh_client.connect.server_info import ServerInfo
from mensh_client.session.events import Contact, ContactChanged
from mensh_protocol.wire.messages import MAX_QUIET

SILENCE = MAX_QUIET + 0.3
"""Seconds without a batch after which the client asks what it has missed."""
LOST_AFTER = SILENCE + 1.2
LONG_WAIT_AFTER = 45.0


class ContactMonitor:
    """Works out the `Contact` from the time of the last batch and the state of the broker."""

    def __init__(self, now: float) -> None:
        self.contact: Contact = "online"
        self.has_broker = True
        self.received_at = self._lost_at = now
        self._successor: ServerInfo | None = None

    @property
    def deadline(self) -> float:
        """When silence alone would change the contact."""
        if self.contact in ("long_wait", "reinstalled"):
            return float("inf")
        if self.contact == "online":
            return self.received_at + LOST_AFTER
        return self._lost_at + LONG_WAIT_AFTER

    def received(self, now: float) -> list[ContactChanged]:
        """Note a batch that is newer than any before it."""
        self.received_at, self._successor = now, None
        return self._change_to("online")

    def broker_changed(self, is_up: bool, now: float) -> list[ContactChanged]:
        self.has_broker = is_up
        return self._lost(now)

    def replaced_by(self, successor: ServerInfo) -> list[ContactChanged]:
        if self.contact == "online":
            return []
        self._successor = successor
        return self._change_to("reinstalled")

    def tick(self, now: float) -> list[ContactChanged]:
        return self._lost(now) if now >= self.deadline else []

    def _lost(self, now: float) -> list[ContactChanged]:
        if self._successor:
            return []
        if self.contact == "online":
            # Counted from here, so that a laptop that wakes has time to reconnect.
            self._lost_at = now
        elif now >= self._lost_at + LONG_WAIT_AFTER:
            return self._change_to("long_wait")
        return self._change_to("no_server" if self.has_broker else "no_broker")

    def _change_to(self, contact: Contact) -> list[ContactChanged]:
        if contact == self.contact:
            return []
        self.contact = contact
        return [ContactChanged(contact, self._successor)]
