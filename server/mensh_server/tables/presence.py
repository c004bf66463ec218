"""Who is at a table, and who has fallen silent."""

from collections.abc import Callable

from mensh_protocol.wire.messages import HEARTBEAT, Dismissal
from mensh_server.play.table import Table
from mensh_server.tables.limits import (
    AWAY_AFTER,
    HOST_IDLE_AFTER,
    PLAYER_GONE_AFTER,
    WATCHER_GONE_AFTER,
)
from mensh_server.tables.member import Member


class PresenceTracker:
    """Keeps the table's seats, and whether it is attended, in step with its members."""

    def __init__(self, table: Table, dismiss: Callable[[Member, Dismissal], None]) -> None:
        self.members: dict[str, Member] = {}
        self._table = table
        self._dismiss = dismiss
        self._awaited: tuple[str, int] | None = None
        """The host whom the table waits for, with the number of their last command."""
        self._awaited_since = 0.0

    def add(self, member: Member, now: float) -> None:
        table = self._table
        has_seat = table.public.room.seat_of(member.id) is not None
        if has_seat and member.id not in self.members:
            # Leaving and coming back must not be a way to a second look.
            member.shown = member.hidden_until = table.public.seq
        self.members[member.id] = member
        member.heard_at, table.attended = now, True
        if has_seat:
            table.set_presence(member.id, "here")
        elif not member.watching:
            table.seating.sit(member.id, member.name)

    def hear(self, member: Member, now: float) -> bool:
        """Returns whether that changed anything at the table."""
        member.heard_at = now
        is_back = self._is_marked_away(member)
        if is_back:
            self._table.set_presence(member.id, "here")
        was_attended, self._table.attended = self._table.attended, True
        return is_back or not was_attended

    def call(self, now: float) -> bool:
        """Returns whether that changed anything at the table."""
        table = self._table
        before = table.public.seq, table.attended, len(self.members)
        silent = [m for m in self.members.values() if now - m.heard_at > HEARTBEAT + AWAY_AFTER]
        table.attended = len(silent) < len(self.members)
        for member in silent:
            limit = WATCHER_GONE_AFTER if member.watching else PLAYER_GONE_AFTER
            if now - member.heard_at > limit:
                self.see_off(member, "unknown")
            else:
                table.set_presence(member.id, "away")
        self._watch_host(now)
        return before != (table.public.seq, table.attended, len(self.members))

    def see_off(self, member: Member, why: Dismissal) -> None:
        if why != "removed":
            self._table.set_presence(member.id, "left")
        self._table.allowances.pop(member.id, None)
        self._dismiss(self.members.pop(member.id), why)

    def removed(self) -> list[Member]:
        """Those whose seat the host has just taken away."""
        seated = {seat.id for seat in self._table.public.room.seats if not seat.has_gone}
        return [m for m in self.members.values() if not m.watching and m.id not in seated]

    def _watch_host(self, now: float) -> None:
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
            self._table.seating.pass_host_on()

    def _is_marked_away(self, member: Member) -> bool:
        room = self._table.public.room
        seat = room.seat_of(member.id)
        return seat is not None and room.seats[seat].presence == "away"
