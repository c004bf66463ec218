"""Telling a table's members what happened: all of them at once, or one who missed it."""

from collections.abc import Iterable, Mapping

from msgspec import Raw
from msgspec.structs import replace

from mensh_protocol.game import events as ev
from mensh_protocol.game.dealer import Record
from mensh_protocol.wire import codec, topics
from mensh_protocol.wire.messages import PULSE, Answer, Batch, ServerMessage, Update
from mensh_server.play.table import Table
from mensh_server.tables.access import AccessControl
from mensh_server.tables.member import Member
from mensh_server.tables.outbox import Outbox
from mensh_server.tables.saved import Entry

PAGE_EVENTS = 250
PAGE_BYTES = codec.MAX_MESSAGE * 3 // 4


class EventPublisher:
    def __init__(
        self, table_id: int, name: str, table: Table, access: AccessControl, outbox: Outbox
    ) -> None:
        self._table_id = table_id
        self._topic = topics.shared(outbox.identity.id, name)
        self._table = table
        self._access = access
        self._outbox = outbox
        self._at = 0
        self._cried_at = float("-inf")
        self._last_key: bytes | None = None

    def cry(
        self, entry: Entry, records: list[Record], members: Mapping[str, Member], now: float
    ) -> None:
        """Publish a batch. Whoever is due a face or a new table key gets it sealed as well."""
        secrets = [(r.seq, owner, secret) for r in records for owner, secret in r.secrets]
        is_new_key, self._last_key = self._access.key != self._last_key, self._access.key
        owners = {owner for _, owner, _ in secrets}
        privately = tuple(player for player in members if is_new_key or player in owners)
        accepted = {player: s.number for player, s in entry.settled.items() if not s.refusal}
        batch = self._batch(entry.first, entry.events, now, accepted, privately)
        for seq, owner, secret in secrets:
            if isinstance(secret, ev.Shown) and owner in members:
                members[owner].last_look = seq
        for member in (members[player] for player in privately):
            if member.ticket:
                self.tell(member, self._update(member, batch, records))
        self._broadcast(batch, now)

    def pulse(self, now: float) -> None:
        if now - self._cried_at >= PULSE * 0.9:
            self._broadcast(self._batch(self._table.public.seq + 1, events_of([]), now, {}), now)

    def answer(self, member: Member, wait: float = 0.0) -> None:
        if member.ticket:
            settled, seq = member.settled, self._table.public.seq
            self.tell(member, Answer(member.ticket, settled.number, seq, settled.refusal, wait))

    def catch_up(self, member: Member, seen: int | None, now: float) -> Update:
        """A page of what came after `seen`, or of a fresh start if that is no longer kept."""
        history = self._table.history
        afresh = seen is None or not history.oldest - 1 <= seen <= self._table.public.seq
        start = history.checkpoint - 1 if seen is None or afresh else seen
        records = history.after(start, PAGE_EVENTS)
        while len(events := events_of(records)) > PAGE_BYTES:
            records = records[: len(records) // 2]
        update = self._update(member, self._batch(start + 1, events, now, {}), records)
        return replace(update, afresh=afresh)

    def tell(self, member: Member, reply: ServerMessage) -> None:
        self._outbox.tell(member.id, member.channel, reply)

    def _broadcast(self, batch: Batch, now: float) -> None:
        self._outbox.broadcast(self._topic, batch, self._access.key)
        self._cried_at = now

    def _update(self, member: Member, batch: Batch, records: list[Record]) -> Update:
        assert member.ticket
        public = self._table.public
        glimpses = member.glimpses(records, public)
        return Update(member.ticket, batch, public.seq, glimpses, self._access.key)

    def _batch(
        self,
        first: int,
        events: Raw,
        now: float,
        accepted: dict[str, int],
        privately: tuple[str, ...] = (),
    ) -> Batch:
        self._at = max(self._at + 1, self._outbox.stamp(now))
        running = self._table.clocks.running()
        clocks = {clock.seat: max(0.0, (clock.rings_at or now) - now) for clock in running}
        boot = self._outbox.boot
        return Batch(boot, self._table_id, self._at, first, events, clocks, accepted, privately)


def events_of(records: Iterable[Record]) -> Raw:
    return codec.pack([record.event for record in records])
