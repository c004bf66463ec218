"""A person at a table, as the server knows them across connections and restarts."""

from dataclasses import dataclass, field
from statistics import median_low
from typing import Self

from mensh_protocol.game import events as ev
from mensh_protocol.game.dealer import Record
from mensh_protocol.game.table import PublicTable
from mensh_protocol.wire.crypto import Channel, Identity, id_of
from mensh_protocol.wire.messages import PrivateCard, Ticket
from mensh_server.tables.limits import CATCH_UPS, CHAT, MOVES, Bucket
from mensh_server.tables.saved import SavedMember, Settled

ROUND_TRIPS_KEPT = 3
LONGEST_ROUND_TRIP = 2.0
"""A slower answer sat out an outage, and says nothing about the link."""


@dataclass(slots=True)
class Member:
    id: str
    key: bytes
    channel: Channel
    name: str
    watching: bool
    heard_at: float

    run: int = 0
    ticket: Ticket | None = None
    serial: int = 0
    has_lost_events: bool = False

    settled: Settled = field(default_factory=Settled)
    unsettled: int | None = None
    """The number of the command that waits for its verdict."""

    shown: int = 0
    """Up to this `seq` their client has said that it got everything."""
    hidden_until: int = 0
    """What `shown` was when this run began: those faces are not shown again."""
    last_look: int = 0
    run_began_at: int = 0

    round_trips: tuple[float, ...] = ()
    moves: Bucket = field(default_factory=lambda: Bucket(MOVES))
    chat: Bucket = field(default_factory=lambda: Bucket(CHAT))
    catch_ups: Bucket = field(default_factory=lambda: Bucket(CATCH_UPS))

    @classmethod
    def restored(cls, saved: SavedMember, server: Identity, seq: int, now: float) -> Self:
        channel = Channel(server, saved.key)
        member = cls(id_of(saved.key), saved.key, channel, saved.name, saved.watching, now)
        member.run, member.settled = saved.run, saved.settled
        member.shown, member.hidden_until = saved.shown, saved.hidden_until
        member.last_look = member.run_began_at = seq
        return member

    def saved(self) -> SavedMember:
        return SavedMember(
            self.key,
            self.name,
            self.watching,
            self.run,
            self.settled,
            self.shown,
            self.hidden_until,
        )

    def begin_run(self, run: int, seq: int) -> None:
        if run != self.run:
            self.run_began_at = seq
            self.run, self.hidden_until, self.round_trips = run, self.shown, ()

    def confirm(self, seen: int) -> bool:
        """Returns whether a look was among the events, which makes this worth saving."""
        before, self.shown = self.shown, max(self.shown, seen)
        return before < self.last_look <= self.shown

    @property
    def round_trip(self) -> float:
        return median_low(self.round_trips or [0.0])

    def measure(self, round_trip: float) -> None:
        if 0 <= round_trip <= LONGEST_ROUND_TRIP:
            self.round_trips = (*self.round_trips, round_trip)[-ROUND_TRIPS_KEPT:]

    def glimpses(self, records: list[Record], table: PublicTable) -> tuple[PrivateCard, ...]:
        """The faces in these records that this member is due."""
        return tuple(
            PrivateCard.of(record.seq, secret)
            for record in records
            if record.secrets
            for secret in record.seen_by(self.id).secrets
            if self._is_due(record.seq, secret, table)
        )

    def _is_due(self, seq: int, secret: ev.Secret, table: PublicTable) -> bool:
        if table.room.options.memory_aid:
            return True
        if isinstance(secret, ev.Shown):
            return seq > self.hidden_until
        round = table.live_round
        is_in_hand = round is not None and round.drawn is not None and seq == round.step_since
        return is_in_hand or seq > self.run_began_at
