"""Writes a client's messages to one server: it holds the ticket, and numbers and seals each."""

from dataclasses import dataclass
from random import Random

from mensh_protocol.wire import capabilities, codec, topics
from mensh_protocol.wire.crypto import Channel, Identity, id_of
from mensh_protocol.wire.messages import ClientMessage, Hello, Offer, Ticket


@dataclass(frozen=True, slots=True)
class JoinRequest:
    name: str
    table: str
    watch: bool = False
    password: str = ""
    remote_display: bool = False
    """The game is shown elsewhere, as on a phone: see `Connection.displayed` and `SnapAsked`."""
    revealed: tuple[str, ...] = ()
    """The seeds of the last rounds that this player saw end, oldest first."""
    features: frozenset[str] = capabilities.SUPPORTED


class MessageWriter:
    def __init__(self, me: Identity, server_key: bytes, rng: Random) -> None:
        self.channel = Channel(me, server_key)
        self.ticket: Ticket | None = None
        self.run = 0
        """The number of the first ticket."""
        self.server_features: frozenset[str] = frozenset()
        self._me = me
        self._topic = topics.inbox(id_of(server_key), me.id)
        self._rng = rng
        self._nonce = rng.getrandbits(52)
        self._serial = 0
        self._messages: list[tuple[str, bytes]] = []

    def ask_for_ticket(self) -> None:
        self.send(Hello(self._nonce))

    def accept(self, offer: Offer) -> bool:
        """Take the ticket if it is the one that was asked for. Returns whether it was."""
        if self.ticket or offer.nonce != self._nonce:
            return False
        self.ticket, self.run = offer.ticket, self.run or offer.ticket.number
        self.server_features = frozenset(offer.features)
        return True

    def drop_ticket(self) -> None:
        self.ticket, self._nonce = None, self._rng.getrandbits(52)

    def stamp(self) -> tuple[Ticket, int]:
        """Return the ticket and the serial number for the next message."""
        assert self.ticket
        self._serial += 1
        return self.ticket, self._serial

    def send(self, message: ClientMessage) -> None:
        payload = codec.seal_client_message(self._me, self.channel, message)
        self._messages.append((self._topic, payload))

    def take_messages(self) -> list[tuple[str, bytes]]:
        """Return the topic and payload of each message written since the last call."""
        messages, self._messages = self._messages, []
        return messages
