"""Who is at a table, under what name, and who has fallen silent."""

from collections.abc import Callable

from mensh_protocol.wire.capabilities import SNAP_QUESTIONS
from mensh_protocol.wire.messages import HEARTBEAT, Dismissal
from mensh_server.play.table import Table
from mensh_server.tables.limits import (
    AWAY_AFTER,
    HOST_IDLE_AFTER,
    PLAYER_GONE_AFTER,
    SPECTATOR_GONE_AFTER,
)
from mensh_server.tables.member import Member
from mensh_server.tables.names import is_taken


class PresenceTracker:
    """Keeps the table's seats and spectators in step with its members."""

    def __init__(self, table: Table, on_dismissed: Callable[[Member, Dismissal], None]) -> None:
        self.members: dict[str, Member] = {}
        self._table = table
        self._on_dismissed = on_dismissed
        self._awaited: tuple[str, int] | None = None
        """The host whom the table waits for, with the number of their last command."""
        self._awaited_since = 0.0

    def add(self, member: Member, now: float) -> None:
        """Seat a newcomer, list a spectator, or mark a returning player as here."""
        table = self._table
        has_seat = table.public.room.seat_of(member.id) is not None
        if has_seat and member.id not in self.members:
            # Leaving and coming back must not be a way to a second look.
            member.shown = member.hidden_until = member.last_move = table.public.seq
            member.watching, member.wanted_name = False, member.name
            member.name = next(s.name for s in table.public.room.seats if s.id == member.id)
        self.members[member.id] = member
        member.received_at, member.is_suspended, table.attended = now, False, True
        if has_seat:
            table.set_presence(member.id, "here")
        elif member.watching:
            self.list_spectators()
        else:
            table.sit(member.id, member.name)
        self.update_link(member)

    def dismiss(self, member: Member, why: Dismissal) -> None:
        if why != "removed":
            self._table.set_presence(member.id, "left")
        self._table.drop_link(member.id)
        self._on_dismissed(self.members.pop(member.id), why)
        if member.watching:
            self.list_spectators()

    def list_spectators(self) -> None:
        self._table.set_spectators({m.id: m.name for m in self.members.values() if m.watching})

    def update_link(self, member: Member) -> None:
        """Tell the snap arbiter how to wait for this member."""
        if member.is_suspended:
            self._table.drop_link(member.id)
        elif not member.watching:
            self._table.set_link(member.id, member.round_trip, SNAP_QUESTIONS in member.features)

    def is_name_free(self, name: str, member: Member) -> bool:
        seated = [seat.name for seat in self._table.public.room.seats if seat.id != member.id]
        watching = [m.name for m in self.members.values() if m.watching and m is not member]
        return not is_taken(name, seated + watching)

    def apply_new_names(self) -> None:
        """Rename whoever has asked for it. A player waits for the end of the round."""
        for member in self.members.values():
            if member.wanted_name and (member.watching or self._table.public.between_rounds):
                name, member.wanted_name = member.wanted_name, None
                if name == member.name or not self.is_name_free(name, member):
                    continue
                member.name = name
                if member.watching:
                    self.list_spectators()
                else:
                    self._table.rename(member.id, name)

    def note_message(self, member: Member, now: float) -> bool:
        """Note that the member is reachable. Returns whether that changed the table."""
        table, was_silent = self._table, now - member.received_at > AWAY_AFTER
        member.received_at = now
        if member.is_suspended:
            member.is_suspended = False
            self.update_link(member)
        if member.agrees_until is None and not was_silent and table.attended:
            return False
        seat = table.public.room.seat_of(member.id)
        if seat is not None and table.public.room.seats[seat].presence == "away":
            table.set_presence(member.id, "here")
        table.attended = True
        return True

    def check_silence(self, now: float) -> bool:
        """Mark or dismiss those who have been silent. Returns whether that changed the table."""
        table = self._table
        before = table.public.seq, table.attended, len(self.members)
        silent = [m for m in self.members.values() if now - m.received_at > HEARTBEAT + AWAY_AFTER]
        table.attended = len(silent) < len(self.members)
        for member in silent:
            limit = SPECTATOR_GONE_AFTER if member.watching else PLAYER_GONE_AFTER
            if now - member.received_at > limit:
                self.dismiss(member, "unknown")
            else:
                table.set_presence(member.id, "away")
        self._check_host(now)
        return before != (table.public.seq, table.attended, len(self.members))

    def removed(self) -> list[Member]:
        """Return the members whom the host has just removed."""
        room = self._table.public.room
        seated = {seat.id for seat in room.seats if not seat.has_gone}
        return [
            member
            for member in self.members.values()
            if not (member.name in room.spectators if member.watching else member.id in seated)
        ]

    def _check_host(self, now: float) -> None:
        """A host who walks off after a round must not keep the others from the next."""
        public, awaited = self._table.public, None
        room = public.room
        is_due = public.between_rounds and room.rounds_played and room.options.clock
        if is_due and room.host is not None:
            host = self.members[room.seats[room.host].id]
            awaited = host.id, host.settled.number
        if awaited is None or awaited != self._awaited:
            self._awaited, self._awaited_since = awaited, now
        elif now - self._awaited_since > HOST_IDLE_AFTER:
            self._table.pass_host_on()
