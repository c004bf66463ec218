"""A person at a table, as the server knows them across connections and restarts."""

from dataclasses import dataclass, field
from statistics import median_low
from typing import Self

from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.dealer import Record
from mensh_protocol.game.table import PublicTable
from mensh_protocol.wire.crypto import Channel, Identity, id_of
from mensh_protocol.wire.messages import PrivateCard, Ticket
from mensh_server.tables.limits import CATCH_UPS, CHAT, MOVES, REPEATS, TokenBucket
from mensh_server.tables.saved import Entry, SavedMember, Settled

ROUND_TRIPS_KEPT = 3
LONGEST_ROUND_TRIP = 2.0
"""A slower answer waited out an outage, and says nothing about the link."""


@dataclass(slots=True)
class Member:
    id: str
    key: bytes
    channel: Channel
    name: str
    watching: bool
    received_at: float
    """When their last message came."""

    features: frozenset[str] = frozenset()
    run: int = 0
    """Identifies the client process: see `Join.run`."""
    ticket: Ticket | None = None
    serial: int = 0
    agrees_until: int | None = None
    """After a restart: events past this `seq` that their client holds are not the table's."""
    is_suspended: bool = False
    wanted_name: str | None = None
    """A new name that waits for the end of the round."""

    settled: Settled = field(default_factory=Settled)
    unsettled: int | None = None
    """The number of the command that waits for its verdict."""
    outdated: tuple[str, ...] = ()
    """Whose old clients the settled command was refused for."""
    salted: str | None = None
    """The commitment for which they last sent a salt."""

    shown: int = 0
    """Up to this `seq` their client has said that it showed everything."""
    hidden_until: int = 0
    """What `shown` was when this run began: those faces are not shown again."""
    last_look: int = 0
    last_move: int = 0
    """The `seq` at which they last played. That ends a first look, as `ready` does."""
    run_began_at: int = 0
    caught_up_from: int | None = None

    round_trips: tuple[float, ...] = ()
    quickest_round_trip: float = float("inf")
    moves: TokenBucket = field(default_factory=lambda: TokenBucket(MOVES))
    chat: TokenBucket = field(default_factory=lambda: TokenBucket(CHAT))
    catch_ups: TokenBucket = field(default_factory=lambda: TokenBucket(CATCH_UPS))
    repeats: TokenBucket = field(default_factory=lambda: TokenBucket(REPEATS))

    @classmethod
    def restored(cls, saved: SavedMember, server: Identity, seq: int, now: float) -> Self:
        """Return the member as of a restart, at a table whose journal ends with `seq`."""
        channel = Channel(server, saved.key)
        member = cls(id_of(saved.key), saved.key, channel, saved.name, saved.watching, now)
        member.features = frozenset(saved.features)
        member.run, member.settled = saved.run, saved.settled
        member.shown, member.hidden_until = saved.shown, saved.hidden_until
        member.last_look = seq
        member.run_began_at = seq if saved.run_began_at is None else saved.run_began_at
        member.agrees_until = seq if saved.agrees_until is None else min(seq, saved.agrees_until)
        return member

    def replay(self, entry: Entry, is_play: bool, is_after_roster: bool) -> None:
        """Bring a restored member up to date with one entry of the journal."""
        if is_play and self.id in entry.settled:
            self.last_move = entry.last
        if is_after_roster:
            self.settled = entry.settled.get(self.id, self.settled)
            self.shown = entry.shown.get(self.id, self.shown)

    def saved(self) -> SavedMember:
        return SavedMember(
            self.key,
            self.name,
            self.watching,
            self.run,
            self.settled,
            self.shown,
            self.hidden_until,
            tuple(self.features),
            self.agrees_until,
            self.run_began_at,
        )

    def at_reopened_table(self) -> "Member":
        """Return the same person with no ticket, at a table whose `seq` starts again."""
        return Member(
            self.id,
            self.key,
            self.channel,
            self.name,
            self.watching,
            self.received_at,
            self.features,
            self.run,
            settled=self.settled,
        )

    def begin_run(self, run: int, seq: int) -> None:
        if run != self.run:
            self.run_began_at = seq
            self.run, self.hidden_until, self.round_trips = run, self.shown, ()

    def wait_before(self, move: mv.Move | None, commitment: str | None, now: float) -> float:
        """Count a move against its limit. Returns the seconds to wait, or 0 if it may be played."""
        # A client sends its salt by itself and only once, so that one must not be put off.
        if isinstance(move, mv.Salt) and move.commitment == commitment != self.salted:
            self.salted = commitment
            return 0.0
        limit = self.chat if isinstance(move, mv.Say) else self.moves
        return 0.0 if limit.take(now) else limit.wait(now)

    def confirm(self, shown: int) -> bool:
        """Note how far the player has been shown. Returns whether that completes a look."""
        before, self.shown = self.shown, max(self.shown, shown)
        return before < self.last_look <= self.shown

    @property
    def round_trip(self) -> float:
        return median_low(self.round_trips or [0.0])

    def measure(self, round_trip: float) -> None:
        if 0 <= round_trip <= LONGEST_ROUND_TRIP:
            self.round_trips = (*self.round_trips, round_trip)[-ROUND_TRIPS_KEPT:]
            self.quickest_round_trip = min(self.quickest_round_trip, round_trip)

    def private_cards(self, records: list[Record], table: PublicTable) -> tuple[PrivateCard, ...]:
        """Return the faces in these records that this member is due."""
        return tuple(
            PrivateCard.of(record.seq, secret)
            for record in records
            if record.secrets
            for secret in record.seen_by(self.id).secrets
            if self._is_due(record.seq, secret, table)
        )

    def _is_due(self, seq: int, secret: ev.Secret, table: PublicTable) -> bool:
        """A face is shown once, unless the player has the memory aid or may still look at it."""
        seat, round = table.room.seat_of(self.id), table.live_round
        if seat is not None and table.room.has_memory_aid(seat):
            return True
        if isinstance(secret, ev.Holding):
            is_in_hand = round is not None and round.drawn is not None and seq == round.step_since
            return is_in_hand or seq > self.run_began_at
        if round is None or seq != round.dealt_at:
            return seq > self.hidden_until
        said_ready = seat in round.ready - round.readied_for or self.last_move >= seq
        is_in_place = secret.card in round.first_look(secret.card[0])
        return is_in_place and (seq > self.hidden_until or not said_ready)
