"""Writing to one server: getting a ticket, joining with it, and sealing each letter."""

from dataclasses import dataclass
from random import Random

from mensh_client.session.commands import Order
from mensh_client.session.sequencer import EventSequencer
from mensh_protocol.wire import codec, topics
from mensh_protocol.wire.crypto import Channel, Identity, id_of
from mensh_protocol.wire.messages import (
    ClientMessage,
    Command,
    Heartbeat,
    Hello,
    Join,
    Offer,
    Ticket,
)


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


class MessageWriter:
    def __init__(self, me: Identity, server_key: bytes, request: JoinRequest, rng: Random) -> None:
        self.channel = Channel(me, server_key)
        self.ticket: Ticket | None = None
        self.letters: list[tuple[str, bytes]] = []
        self._me = me
        self._topic = topics.inbox(id_of(server_key), me.id)
        self._request = request
        self._rng = rng
        self._nonce = rng.getrandbits(52)
        self._run: int | None = None
        self._serial = 0

    def accept(self, offer: Offer) -> bool:
        if self.ticket or offer.nonce != self._nonce:
            return False
        self.ticket, self._run = offer.ticket, self._run or offer.ticket.number
        return True

    def drop_ticket(self) -> None:
        self.ticket, self._nonce = None, self._rng.getrandbits(52)

    def knock(self, sequencer: EventSequencer | None) -> None:
        """Take the next step towards a welcome."""
        if self.ticket is None or self._run is None:
            self._post(Hello(self._nonce))
            return
        ask = self._request
        place = (sequencer.table_id, sequencer.seq) if sequencer else (None, 0)
        self._post(
            Join(*self._stamp(), self._run, ask.name, ask.table, ask.watch, ask.password, *place)
        )

    def command(self, order: Order) -> None:
        assert order.number is not None
        self._post(Command(*self._stamp(), order.number, codec.pack(order.move), order.reaction))

    def heartbeat(self, seen: int, echo: int | None = None, behind: bool = False) -> None:
        self._post(Heartbeat(*self._stamp(), seen, echo, behind))

    def _stamp(self) -> tuple[Ticket, int]:
        assert self.ticket
        self._serial += 1
        return self.ticket, self._serial

    def _post(self, letter: ClientMessage) -> None:
        self.letters.append((self._topic, codec.seal_letter(self._me, self.channel, letter)))
