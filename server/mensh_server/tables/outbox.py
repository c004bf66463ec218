"""All that the lobby wants done in the world."""

from dataclasses import dataclass, field

from mensh_protocol.wire import codec, topics
from mensh_protocol.wire.crypto import Channel, Identity
from mensh_protocol.wire.messages import Batch, ServerMessage
from mensh_server.tables.saved import Change


@dataclass(slots=True)
class Outgoing:
    """Commit the changes first. Only then may the messages be published."""

    changes: list[Change] = field(default_factory=list)
    messages: list[tuple[str, bytes]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """For the log. They are made from public facts alone."""


class Outbox:
    def __init__(self, identity: Identity, boot: int, started_at: float) -> None:
        self.identity = identity
        self.boot = boot
        self.mail = Outgoing()
        self._started_at = started_at

    def take(self) -> Outgoing:
        mail, self.mail = self.mail, Outgoing()
        return mail

    def stamp(self, now: float) -> int:
        return round((now - self._started_at) * 1e6)

    def tell(self, player: str, channel: Channel, reply: ServerMessage) -> None:
        topic = topics.private(self.identity.id, player)
        self.mail.messages.append((topic, codec.seal_reply(channel, reply)))

    def broadcast(self, topic: str, batch: Batch, table_key: bytes | None) -> None:
        self.mail.messages.append((topic, codec.sign_batch(self.identity, topic, batch, table_key)))
