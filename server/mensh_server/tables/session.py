"""One table with its members: their messages go in, and what comes of them is saved and sent."""

from collections.abc import Callable, Collection, Sequence
from random import Random

from msgspec import Raw

from mensh_protocol.game import events as ev
from mensh_protocol.game import features
from mensh_protocol.game import moves as mv
from mensh_protocol.game.room import Room
from mensh_protocol.game.shuffle import commitment_to
from mensh_protocol.wire import codec
from mensh_protocol.wire import messages as msg
from mensh_protocol.wire.crypto import InvalidMessage
from mensh_protocol.wire.standings import RatingChange
from mensh_server.play.table import Outcome, Table
from mensh_server.tables.access import AccessControl
from mensh_server.tables.limits import MAX_EVENTS_A_ROUND
from mensh_server.tables.load import LoadMonitor
from mensh_server.tables.log_lines import RepeatedWarning, log_lines
from mensh_server.tables.member import Member
from mensh_server.tables.outbox import Outbox
from mensh_server.tables.presence import PresenceTracker
from mensh_server.tables.publisher import PULSE_AFTER, EventPublisher, events_of
from mensh_server.tables.results import ResultRecorder
from mensh_server.tables.saved import Entry, Roster, Settled

GRACE = 3.0
"""Seconds added to every clock after an outage, for the players to reconnect."""
UPKEEP_STEP = 0.05
"""Pulses and checks on presence wait for a multiple of this, so one timer serves many tables."""

_ROSTER_EVENTS = frozenset({ev.Players, ev.PresenceChanged, ev.Locked, ev.Spectators})
_ENDLESS_MOVES = (mv.Say, mv.Pause, mv.SetPassword)
"""Those that make events in mid-round without bringing its end any nearer."""


class TableSession:
    """Every public method ends with all saved and sent, and with `deadline` up to date."""

    def __init__(
        self,
        table_id: int,
        name: str,
        table: Table,
        outbox: Outbox,
        load: LoadMonitor,
        rng: Random,
        on_dismissed: Callable[[Member, msg.Dismissal], None],
    ) -> None:
        self.id = table_id
        self.name = name
        self.table = table
        self.access = AccessControl(rng)
        self._presence = PresenceTracker(table, on_dismissed)
        self.members = self._presence.members
        self._outbox = outbox
        self._load = load
        self._publisher = EventPublisher(table_id, name, table, self.access, outbox)
        self._results = ResultRecorder(table_id)
        self._wrong_passwords = RepeatedWarning(outbox)
        self._slow_downs = RepeatedWarning(outbox)
        self._upkeep_at = 0.0
        self._unsaved_looks: dict[str, int] = {}
        self._restored_to = 0
        self._restored_deal: str | None = None
        self._follows_called_off_deal = False

    @property
    def deadline(self) -> float:
        due = self.table.deadline
        return self._upkeep_at if due is None else min(due, self._upkeep_at)

    @property
    def info(self) -> msg.TableInfo:
        public = self.table.public
        room = public.room
        return msg.TableInfo(self.name, len(room.seats), not public.between_rounds, room.locked)

    def open(self, room: Room, password: str) -> None:
        """Start as a new, empty table."""
        self.access.set_password(password)
        self.table.open(room)

    def restore(self, roster: Roster, entries: list[Entry], now: float) -> None:
        """Start from the journal. Raises InvalidMessage, LookupError or ValueError on damage."""
        self.access.lock = roster.lock
        for saved in roster.members:
            member = Member.restored(saved, self._outbox.identity, entries[-1].last, now)
            self.members[member.id] = member
        for entry in entries:
            first = max(entry.first, roster.oldest)
            events = entry.events_from(first)
            self.table.restore(first, events, entry.seed, entry.held)
            for event in events:
                self._results.observe(event)
            is_play = any(isinstance(event, ev.RoundEvent) for event in events)
            for member in self.members.values():
                member.replay(entry, is_play, is_after_roster=entry.last > roster.seq)
        self._restored_to, self._restored_deal = self.table.public.seq, self._commitment
        self._presence.list_spectators()
        self.table.resume(now, now, GRACE)
        self._settle(now, roster_changed=True)

    def take_over(self, former: "TableSession", now: float) -> None:
        """Start with the people and the score of another table, but without its deal."""
        self.access.lock, self._follows_called_off_deal = former.access.lock, True
        self.members |= {m.id: m.at_reopened_table() for m in former.members.values()}
        self.table.open(former.table.public.room)
        self._presence.list_spectators()
        self._settle(now, roster_changed=True)

    def is_deal_revealed(self, player: str, join: msg.Join) -> bool:
        """Whether the journal has rolled back to a deal whose end this client has seen."""
        if self._restored_deal is None or self._restored_deal != self._commitment:
            return False
        if join.features:
            return self._restored_deal in (commitment_to(bytes.fromhex(s)) for s in join.revealed)
        # A client of the first release says only how far it got, so assume the worst.
        member = self.members.get(player)
        is_first_return = member is not None and member.ticket is None
        return is_first_return and join.table_id == self.id and join.seen > self._restored_to

    def refusal(self, player: str, join: msg.Join, now: float) -> msg.Refusal | None:
        """Return why this join, with its name cleaned, cannot be accepted; or None."""
        public, member = self.table.public, self.members.get(player)
        if not features.used_by(public.room).issubset(join.features):
            return "outdated"
        if member:
            is_free = join.name == member.name or self._presence.is_name_free(join.name, member)
            return None if is_free else "name_taken"
        if self._is_crowded and public.live_round:
            return "busy"
        why = self.access.refusal(player, join, public.room, self.members.values(), now)
        if why == "password" and join.password:
            self._wrong_passwords.log(f"{self.name}: a wrong password", now)
        return why

    def admit(self, member: Member, join: msg.Join, now: float) -> None:
        """Let in a newcomer, or a member with a new ticket. `refusal` must have found none."""
        if member.id not in self.members and join.table_id == self.id:
            member.agrees_until = self._restored_to
        member.begin_run(join.run, self.table.public.seq)
        member.features, member.wanted_name = frozenset(join.features), join.name
        self._presence.add(member, now)
        self._presence.apply_new_names()
        self._settle(now, roster_changed=True)
        member.ticket, member.serial = join.ticket, join.serial
        self._welcome(member, join, now)

    def handle(self, member: Member, message: msg.MemberMessage, now: float) -> None:
        """Act on a message that carries the member's current ticket."""
        if isinstance(message, msg.Join):
            if member.repeats.take(now):
                self._welcome(member, message, now)
            return
        if self._presence.note_message(member, now):
            member.agrees_until = None
            self._settle(now, roster_changed=True)
        if isinstance(message, msg.Command):
            self._handle_command(member, message, now)
        elif isinstance(message, msg.Heartbeat):
            self._handle_heartbeat(member, message, now)
        else:
            self.table.confirm_no_snap(member.id, message.seq, message.reaction)
            self._settle(now)

    def dismiss(self, member: Member, why: msg.Dismissal, now: float) -> None:
        self._presence.dismiss(member, why)
        self._settle(now, roster_changed=True)

    def tick(self, now: float) -> None:
        if now < self._upkeep_at:
            self.table.tick(now)
            self._settle(now)
            return
        is_quiet = now >= self._publisher.pulse_at
        if self._presence.check_silence(now) or (is_quiet and self._unsaved_looks):
            self._settle(now, roster_changed=True)
        if is_quiet and self.table.attended:
            self._publisher.pulse(now)
        due = self._publisher.pulse_at if self.table.attended else now + PULSE_AFTER
        self._upkeep_at = (due // UPKEEP_STEP + 1) * UPKEEP_STEP

    def resume(self, since: float, now: float) -> None:
        """The broker was gone from `since` until now. That time counts against nobody."""
        for member in self.members.values():
            member.received_at += now - since
        self.table.resume(since, now, GRACE)
        self._settle(now)

    def publish_ratings(self, changes: Sequence[RatingChange]) -> None:
        self._publisher.publish_ratings(changes, self.members)

    @property
    def _commitment(self) -> str | None:
        """Of the deal that is about to be, or is being, played."""
        public = self.table.public
        return public.live_round.commitment if public.live_round else public.room.commitment

    @property
    def _is_crowded(self) -> bool:
        return self.table.public.seq - self.table.history.checkpoint > MAX_EVENTS_A_ROUND

    def _welcome(self, member: Member, join: msg.Join, now: float) -> None:
        # After a power cut a client may hold events that the journal never kept.
        agrees = member.agrees_until is None or join.seen <= member.agrees_until
        seen = join.seen if join.table_id == self.id and agrees else None
        update = self._publisher.catch_up(member, seen, now)
        commands = member.unsettled or member.settled.number
        called_off = self._follows_called_off_deal and self.table.public.round is None
        address = self._outbox.address if member.features else ""
        welcome = msg.Welcome(join.ticket, self.name, commands, update, called_off, address)
        self._publisher.send(member, welcome)

    def _handle_heartbeat(self, member: Member, beat: msg.Heartbeat, now: float) -> None:
        if beat.echo is not None:
            round_trip = (self._outbox.timestamp(now) - beat.echo) / 1e6
            self._load.round_trip_measured(round_trip - member.quickest_round_trip)
            member.measure(round_trip)
        if beat.echo is not None or beat.suspended:
            member.is_suspended = beat.suspended
            self._presence.update_link(member)
        shown = beat.seen if beat.displayed is None else beat.displayed
        if member.confirm(min(shown, self.table.public.seq)):
            # It is saved with the next events, which spares a commit.
            self._unsaved_looks[member.id] = member.shown
        limit = member.repeats if beat.seen == member.caught_up_from else member.catch_ups
        if beat.behind and limit.take(now):
            member.caught_up_from = beat.seen
            self._publisher.send(member, self._publisher.catch_up(member, beat.seen, now))
            self._publisher.send_ratings_since(member, beat.seen)

    def _handle_command(self, member: Member, command: msg.Command, now: float) -> None:
        if command.number == member.settled.number and member.repeats.take(now):
            self._publisher.answer(member)
        if command.number <= member.settled.number or member.unsettled is not None:
            return
        try:
            move = codec.read_move(command.move)
        except InvalidMessage:
            move = None
        member.outdated = ()
        if isinstance(move, mv.Leave):
            self.dismiss(member, "left", now)
        elif wait := member.wait_before(move, self.table.public.room.commitment, now):
            member.settled = Settled(command.number, "slow_down")
            self._publisher.answer(member, wait)
            self._slow_downs.log(f"{self.name}: {member.name} was told to slow down", now)
        else:
            member.unsettled = command.number
            self._play(member, move, now, command.reaction)

    def _play(
        self, member: Member, move: mv.Move | None, now: float, reaction: float | None
    ) -> None:
        table = self.table
        if table.public.live_round is None and self._is_crowded:
            table.new_checkpoint()
        if isinstance(move, mv.RoundMove):
            member.last_move = table.public.seq
            table.handle(member.id, move, now, reaction)
        elif move is None:
            table.refuse(member.id, "bad_message")
        elif isinstance(move, _ENDLESS_MOVES) and table.public.live_round and self._is_crowded:
            table.refuse(member.id, "not_allowed")
        elif outdated := self._lacking(features.needed_by(move)):
            member.outdated = outdated
            table.refuse(member.id, "not_allowed")
        else:
            table.handle(
                member.id, features.as_meant(move, table.public.room, member.features), now
            )
        self._settle(now, password=move.password if isinstance(move, mv.SetPassword) else None)

    def _lacking(self, needed: Collection[str]) -> tuple[str, ...]:
        """Return the names of those whose clients lack one of these features."""
        return tuple(m.name for m in self.members.values() if not m.features.issuperset(needed))

    def _settle(
        self, now: float, roster_changed: bool = False, password: str | None = None
    ) -> None:
        """Save and send what the table has done. `password` is one that a move may have set."""
        outcome = self.table.settle(now)
        if any(type(record.event) in _ROSTER_EVENTS for record in outcome.records):
            roster_changed = True
            self._dismiss_removed(outcome, password)
        settled = {}
        for player, refusal in outcome.answers.items():
            if (member := self.members.get(player)) and member.unsettled is not None:
                settled[player] = member.settled = Settled(member.unsettled, refusal)
                member.unsettled = None
        if outcome.records:
            self._save_events(outcome, settled)
            self._publisher.publish(outcome.records, settled, self.members, now)
        if roster_changed:
            self._save_roster()
        for player, result in settled.items():
            if result.refusal or not outcome.records:
                self._publisher.answer(self.members[player])
        for player, discard, reaction in outcome.questions:
            if (member := self.members.get(player)) and member.ticket:
                self._publisher.send(member, msg.SnapQuestion(member.ticket, discard, reaction))
        if outcome.records and (roster_changed or self.table.public.between_rounds):
            # Dismissals and new names make events of their own.
            self._presence.apply_new_names()
            if self.table.public.seq > outcome.records[-1].seq:
                self._settle(now)

    def _dismiss_removed(self, outcome: Outcome, password: str | None) -> None:
        """Put out whom the host has removed or locked out, before a new table key is sent."""
        for member in self._presence.removed():
            self.access.bar(member)
            self._presence.dismiss(member, "removed")
        was_set = any(isinstance(record.event, ev.Locked) for record in outcome.records)
        if password is not None and was_set and not self.access.is_password(password):
            self.access.set_password(password)
            for spectator in [m for m in self.members.values() if m.watching and password]:
                self._presence.dismiss(spectator, "password")

    def _save_events(self, outcome: Outcome, settled: dict[str, Settled]) -> None:
        records, outbox = outcome.records, self._outbox
        first, last, events = records[0].seq, records[-1].seq, Raw(codec.pack(events_of(records)))
        looks, self._unsaved_looks = self._unsaved_looks, {}
        outbox.save(Entry(self.id, first, last, events, outcome.seed, outcome.held, settled, looks))
        for record in records:
            if result := self._results.observe(record.event):
                outbox.save(result)
        outbox.outgoing.notes += log_lines(self.name, records, self.table.public)

    def _save_roster(self) -> None:
        self._unsaved_looks.clear()
        members = tuple(member.saved() for member in self.members.values())
        oldest, seq = self.table.history.oldest, self.table.public.seq
        self._outbox.save(Roster(self.id, self.name, oldest, seq, self.access.lock, members))
