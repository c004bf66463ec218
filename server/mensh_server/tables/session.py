"""A table with its people: their commands go in, and what comes of them is saved and told."""

from collections.abc import Callable
from random import Random

from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.legal import judge
from mensh_protocol.game.text import printable
from mensh_protocol.wire import codec
from mensh_protocol.wire.crypto import InvalidMessage
from mensh_protocol.wire.messages import PULSE, Command, Dismissal, Heartbeat, Join, Welcome
from mensh_server.play.race import allowance
from mensh_server.play.table import Table
from mensh_server.tables.access import AccessControl
from mensh_server.tables.limits import MAX_EVENTS_A_ROUND
from mensh_server.tables.log_lines import notes_on
from mensh_server.tables.member import Member
from mensh_server.tables.outbox import Outbox
from mensh_server.tables.presence import PresenceTracker
from mensh_server.tables.publisher import EventPublisher, events_of
from mensh_server.tables.saved import Entry, Roster, Settled

GRACE = 3.0
"""Seconds added to every clock after an outage, for the players to find their way back."""


class TableSession:
    """Every public method leaves it settled: saved, told, and with `deadline` up to date."""

    def __init__(
        self,
        table_id: int,
        name: str,
        table: Table,
        outbox: Outbox,
        rng: Random,
        dismiss: Callable[[Member, Dismissal], None],
    ) -> None:
        self.id = table_id
        self.name = name
        self.table = table
        self.access = AccessControl(rng)
        self._presence = PresenceTracker(table, dismiss)
        self.members = self._presence.members
        self._outbox = outbox
        self._publisher = EventPublisher(table_id, name, table, self.access, outbox)
        self._roll_call_at = 0.0
        self._restored_to = 0

    @property
    def deadline(self) -> float:
        due = self.table.deadline
        return self._roll_call_at if due is None else min(due, self._roll_call_at)

    @property
    def is_crowded(self) -> bool:
        return self.table.public.seq - self.table.history.checkpoint > MAX_EVENTS_A_ROUND

    def restore(self, roster: Roster, entries: list[Entry], now: float) -> None:
        self.access.lock = roster.lock
        for saved in roster.members:
            member = Member.restored(saved, self._outbox.identity, entries[-1].last, now)
            self.members[member.id] = member
        for entry in entries:
            first = max(entry.first, roster.oldest)
            self.table.restore(first, entry.events_from(first), entry.seed, entry.held)
            for player in entry.settled.keys() & self.members.keys():
                if entry.last > roster.seq:
                    self.members[player].settled = entry.settled[player]
        self._restored_to = self.table.public.seq
        self.table.come_back(now, GRACE)
        self._settle(now)

    def admit(self, member: Member, join: Join, now: float) -> None:
        """For a newcomer whom the door lets in, and for a member with a new ticket."""
        member.begin_run(join.run, self.table.public.seq)
        self._presence.add(member, now)
        self._settle(now, roster_changed=True)
        # After a power cut a client may have seen events that the journal never kept.
        member.has_lost_events = not member.ticket and join.seen > self._restored_to
        member.ticket, member.serial = join.ticket, join.serial
        self.welcome(member, join, now)

    def welcome(self, member: Member, join: Join, now: float) -> None:
        follows_on = join.table_id == self.id and not member.has_lost_events
        update = self._publisher.catch_up(member, join.seen if follows_on else None, now)
        commands = member.unsettled or member.settled.number
        self._publisher.tell(member, Welcome(join.ticket, self.name, commands, update))

    def hear(self, member: Member, letter: Command | Heartbeat, now: float) -> None:
        if self._presence.hear(member, now):
            self._settle(now)
        if isinstance(letter, Heartbeat):
            self._note_heartbeat(member, letter, now)
        elif letter.number == member.settled.number:
            self._publisher.answer(member)
        elif letter.number > member.settled.number and member.unsettled is None:
            self._obey(member, letter, now)

    def let_go(self, member: Member, why: Dismissal, now: float) -> None:
        self._presence.see_off(member, why)
        self._settle(now, roster_changed=True)

    def tick(self, now: float) -> None:
        if now < self._roll_call_at:
            self.table.tick(now)
            self._settle(now)
            return
        self._roll_call_at = now + PULSE
        if self._presence.call(now):
            self._settle(now, roster_changed=True)
        if self.table.attended:
            self._publisher.pulse(now)

    def resume(self, since: float, now: float) -> None:
        """The broker was gone from `since` until now. That time counts against nobody."""
        for member in self.members.values():
            member.heard_at += now - since
        self.table.clocks.follow(self.table.public, since, stopped=True)
        self.table.come_back(now, GRACE)
        self._settle(now)

    def _obey(self, member: Member, command: Command, now: float) -> None:
        try:
            move = codec.unpack_move(command.move)
        except InvalidMessage:
            move = None
        bucket = member.chat if isinstance(move, mv.Say) else member.moves
        if isinstance(move, mv.Leave):
            self.let_go(member, "left", now)
        # A client sends its salt by itself and only once, so that must not be put off.
        elif not isinstance(move, mv.Salt) and not bucket.take(now):
            member.settled = Settled(command.number, "slow_down")
            self._publisher.answer(member, bucket.wait(now))
        else:
            member.unsettled = command.number
            self._play(member, move, now, command.reaction)
            self._settle(now)

    def _play(
        self, member: Member, move: mv.Move | None, now: float, reaction: float | None
    ) -> None:
        table, seat = self.table, self.table.public.room.seat_of(member.id)
        is_crowded = self.is_crowded
        if is_crowded and table.public.live_round is None:
            table.seating.announce_again()
            is_crowded = False
        if move is None or (isinstance(move, mv.Say) and not printable(move.text)):
            table.answer(member.id, "bad_message")
        elif is_crowded and isinstance(move, mv.Say | mv.Pause | mv.SetPassword):
            table.answer(member.id, "not_allowed")
        elif isinstance(move, mv.Say):
            table.dealer.announce(ev.Said(member.name, printable(move.text)))
            table.answer(member.id, None)
        elif seat is None:
            table.answer(member.id, "not_allowed")
        else:
            table.play(seat, move, now, reaction)
            if isinstance(move, mv.SetPassword) and not judge(table.public, seat, move):
                self.access.set_password(move.password)

    def _note_heartbeat(self, member: Member, beat: Heartbeat, now: float) -> None:
        if beat.echo is not None:
            member.measure((self._outbox.stamp(now) - beat.echo) / 1e6)
            self.table.allowances[member.id] = allowance(member.round_trip)
        if member.confirm(min(beat.seen, self.table.public.seq)):
            self._save_roster()
        if beat.behind and member.catch_ups.take(now):
            self._publisher.tell(member, self._publisher.catch_up(member, beat.seen, now))

    def _settle(self, now: float, roster_changed: bool = False) -> None:
        table, mail = self.table, self._outbox.mail
        records, answers = table.settle(now)
        settled = {}
        for player, refusal in answers.items():
            if (member := self.members.get(player)) and member.unsettled is not None:
                settled[player] = member.settled = Settled(member.unsettled, refusal)
                member.unsettled = None
        if any(isinstance(r.event, ev.Players | ev.PresenceChanged | ev.Locked) for r in records):
            roster_changed = True
            for member in self._presence.removed():
                self.access.show_out(member)
                self._presence.see_off(member, "removed")
        if records:
            seed, held = table.dealer.seed, table.referee.held
            first, last = records[0].seq, records[-1].seq
            entry = Entry(self.id, first, last, events_of(records), seed, held, settled)
            mail.changes.append(entry)
            mail.notes += notes_on(self.name, records, table.public)
            self._publisher.cry(entry, records, self.members, now)
        if roster_changed:
            self._save_roster()
        for player, outcome in settled.items():
            if outcome.refusal or not records:
                self._publisher.answer(self.members[player])

    def _save_roster(self) -> None:
        table, members = self.table, tuple(member.saved() for member in self.members.values())
        oldest, seq = table.history.oldest, table.public.seq
        self._outbox.mail.changes.append(
            Roster(self.id, self.name, oldest, seq, self.access.lock, members)
        )
