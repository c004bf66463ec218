"""The server without its I/O: every letter finds its table, and every table its next moment."""

import heapq
from collections.abc import Callable, Iterable
from itertools import islice
from random import Random

from mensh_protocol.game.options import Options
from mensh_protocol.game.room import Room
from mensh_protocol.game.text import clean_name, name_key
from mensh_protocol.support.errors import Problem
from mensh_protocol.wire import codec, topics
from mensh_protocol.wire.crypto import Channel, Identity, InvalidMessage
from mensh_protocol.wire.messages import (
    Advert,
    Dismissal,
    Dismissed,
    Hello,
    Join,
    Offer,
    TableInfo,
    Ticket,
)
from mensh_server.play.table import Table
from mensh_server.tables.limits import MAX_LISTED_TABLES, MAX_TABLES
from mensh_server.tables.member import Member
from mensh_server.tables.outbox import Outbox
from mensh_server.tables.saved import Cleared, SavedTable
from mensh_server.tables.session import TableSession
from mensh_server.tables.tickets import Tickets

OUTAGE_AFTER = 1.0
"""The link hears at least its own echo this often. With no word for longer, time stands still."""
ADVERT_EVERY = 10.0
ADVERT_AT_MOST_EVERY = 0.03
TICKS_AT_ONCE = 20
"""Then waiting letters get their turn."""


class TableRegistry:
    """Call `receive` or `tick`, then take the mail from `outbox`, and tick again at `deadline`."""

    def __init__(
        self,
        identity: Identity,
        name: str,
        new_table: Callable[[], Table],
        rng: Random,
        now: float,
        wall_clock: float,
        saved: Iterable[SavedTable] = (),
        options: Options = Options(),  # noqa: B008 (it is frozen)
    ) -> None:
        self.outbox = Outbox(identity, rng.getrandbits(52), now)
        self.subscriptions = [
            topics.inbox(identity.id, topics.ANY),
            topics.FIND,
            topics.find(identity.id),
        ]
        self.sessions: dict[str, TableSession] = {}
        """By `name_key`."""
        self.address = ""
        self.junk = 0
        self.person_heard_at = now
        self._identity = identity
        self._name = name
        self._new_table = new_table
        self._options = options
        self._rng = rng
        self._places: dict[str, TableSession] = {}
        self._agenda: list[tuple[float, int, TableSession]] = []
        self._booked: dict[int, float] = {}
        self._heard_at = self._advert_at = now
        self._advertised_at = float("-inf")
        for roster, entries in saved:
            session = self._open(roster.table_id, roster.name)
            session.restore(roster, entries, now)
            self._places |= dict.fromkeys(session.members, session)
            self._review(session)
        runs = (session.members[player].run for player, session in self._places.items())
        first_number = max(round(wall_clock * 1000), max(runs, default=0))
        self._tickets = Tickets(self.outbox.boot, first_number, now)

    def deadline(self, now: float) -> float | None:
        """None during an outage: the next message ends that."""
        if self._is_cut_off(now):
            return None
        return min(self._advert_at, self._agenda[0][0]) if self._agenda else self._advert_at

    def receive(self, topic: str, payload: bytes, now: float) -> None:
        if self._is_cut_off(now):
            for session in list(self.sessions.values()):
                session.resume(self._heard_at, now)
                self._review(session)
            self.person_heard_at += now - self._heard_at
        self._heard_at = now
        if topic.startswith(topics.FIND):
            self._advert_at = min(self._advert_at, self._advertised_at + ADVERT_AT_MOST_EVERY)
        elif topic == topics.inbox(self._identity.id, player := topics.last_level(topic)):
            try:
                self._read(player, payload, now)
            except InvalidMessage:
                self.junk += 1

    def tick(self, now: float) -> None:
        if self._is_cut_off(now):
            return
        if now >= self._advert_at:
            self._advertise(now)
        for _ in range(TICKS_AT_ONCE):
            if not self._agenda or self._agenda[0][0] > now:
                break
            booked, table_id, session = heapq.heappop(self._agenda)
            if self._booked.get(table_id) == booked:
                del self._booked[table_id]
                if session.deadline <= now:
                    session.tick(now)
                self._review(session)

    def _is_cut_off(self, now: float) -> bool:
        return now - self._heard_at > OUTAGE_AFTER

    def _read(self, player: str, payload: bytes, now: float) -> None:
        key = codec.sender_key(player, payload)
        session = self._places.get(player)
        member = session.members[player] if session else None
        channel = member.channel if member else Channel(self._identity, key)
        letter = codec.open_letter(channel, payload)
        why: Dismissal | None = None
        if isinstance(letter, Hello):
            self.outbox.tell(player, channel, Offer(self._tickets.issue(now), letter.nonce))
            return
        if session and member and letter.ticket == member.ticket:
            if letter.serial > member.serial:
                member.serial, self.person_heard_at = letter.serial, now
                if isinstance(letter, Join):
                    session.welcome(member, letter, now)
                else:
                    session.hear(member, letter, now)
                self._review(session)
        elif isinstance(letter, Join) and self._tickets.is_fresh(player, letter.ticket, now):
            why = self._join(Member(player, key, channel, letter.name, letter.watch, now), letter)
            if why:
                self._tickets.spend(player, letter.ticket, why)
        else:
            why = self._tickets.dismissal(player, letter.ticket)
        if why:
            self.outbox.tell(player, channel, Dismissed(letter.ticket, why))

    def _join(self, newcomer: Member, join: Join) -> Dismissal | None:
        player, now = newcomer.id, newcomer.heard_at
        try:
            newcomer.name, table_name = clean_name(join.name), clean_name(join.table)
        except Problem:
            return "bad_name"
        former = self._places.get(player)
        member = former.members[player] if former else None
        if member and (join.run, join.ticket.number) < (member.run, _number(member.ticket)):
            return "replaced" if join.run < member.run else "unknown"
        session = self.sessions.get(name_key(table_name))
        if member and session and session is former:
            if member.ticket:
                self._end_stay(member, "unknown" if join.run == member.run else "replaced")
        else:
            if why := self._objection(session, player, join):
                return why
            if former and member:
                former.let_go(member, "replaced", now)
                self._review(former)
            session, member = session or self._lay_table(table_name, join.password), newcomer
            self.outbox.mail.notes.append(f"{session.name}: {member.name} arrived")
        self._places[player], self.person_heard_at = session, now
        session.admit(member, join, now)
        self._review(session)
        return None

    def _objection(self, session: TableSession | None, player: str, join: Join) -> Dismissal | None:
        if session is None:
            is_full = len(self.sessions) >= MAX_TABLES
            return "no_table" if join.watch else "server_full" if is_full else None
        public = session.table.public
        if session.is_crowded and public.live_round:
            return "busy"
        return session.access.objection(player, join, public.room, session.members.values())

    def _lay_table(self, name: str, password: str) -> TableSession:
        session = self._open(self._rng.getrandbits(52), name)
        session.access.set_password(password)
        session.table.public.room = Room(options=self._options, locked=bool(password))
        return session

    def _open(self, table_id: int, name: str) -> TableSession:
        def dismiss(member: Member, why: Dismissal) -> None:
            self.outbox.mail.notes.append(f"{name}: {member.name} has gone")
            del self._places[member.id]
            self._end_stay(member, why)

        session = TableSession(table_id, name, self._new_table(), self.outbox, self._rng, dismiss)
        self.sessions[name_key(name)] = session
        return session

    def _end_stay(self, member: Member, why: Dismissal) -> None:
        if member.ticket:
            self._tickets.spend(member.id, member.ticket, why)
            self.outbox.tell(member.id, member.channel, Dismissed(member.ticket, why))

    def _review(self, session: TableSession) -> None:
        """Book the table's next moment, or clear the table if its last player has gone."""
        if all(member.watching for member in session.members.values()):
            for watcher in list(session.members.values()):
                session.let_go(watcher, "no_table", self._heard_at)
            del self.sessions[name_key(session.name)]
            self._booked.pop(session.id, None)
            self.outbox.mail.changes.append(Cleared(session.id))
        elif (deadline := session.deadline) < self._booked.get(session.id, float("inf")):
            self._booked[session.id] = deadline
            heapq.heappush(self._agenda, (deadline, session.id, session))

    def _advertise(self, now: float) -> None:
        listed = islice(self.sessions.values(), MAX_LISTED_TABLES)
        advert = Advert(self._identity.key, self._name, tuple(map(_info, listed)), self.address)
        payload = codec.sign_advert(self._identity, advert)
        self.outbox.mail.messages.append((topics.advert(self._identity.id), payload))
        self._advertised_at, self._advert_at = now, now + ADVERT_EVERY


def _number(ticket: Ticket | None) -> int:
    return ticket.number if ticket else 0


def _info(session: TableSession) -> TableInfo:
    public = session.table.public
    room = public.room
    return TableInfo(session.name, len(room.seats), not public.between_rounds, room.locked)
