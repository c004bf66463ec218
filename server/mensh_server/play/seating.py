"""Who sits at a table, who is its host, and who has a stand-in."""

from msgspec.structs import replace

from mensh_protocol.game import events as ev
from mensh_protocol.game.cards import MAX_SEATS
from mensh_protocol.game.dealer import Dealer
from mensh_protocol.game.room import Level, Presence, Room, Seat
from mensh_protocol.game.text import name_key

BOT_NAMES = ("Lys", "Sova", "Vovk", "Bober", "Zubr", "Kit")
assert len(BOT_NAMES) >= MAX_SEATS


class Seating:
    def __init__(self, dealer: Dealer) -> None:
        self._dealer = dealer

    @property
    def _room(self) -> Room:
        return self._dealer.table.room

    def has_name(self, name: str) -> bool:
        return name_key(name) in map(name_key, self._room.names)

    def sit(self, player: str, name: str) -> None:
        """Take the next seat. In mid-round it has no cards until the next deal."""
        self._announce(self._room.with_seat(Seat(player, name)))

    def add_bot(self, level: Level) -> None:
        name = next(name for name in BOT_NAMES if not self.has_name(name))
        self._announce(self._room.with_seat(Seat(f"bot-{name.lower()}", name, bot=level)))

    def set_presence(self, seat: int, presence: Presence) -> None:
        if self._room.seats[seat].presence == presence:
            return
        round = self._dealer.table.live_round
        has_cards = round is not None and seat < round.seats
        if presence in ("left", "removed") and not has_cards:
            self._announce(self._room.with_changed_seat(seat, presence=presence).without_seat(seat))
            return
        self._dealer.announce(ev.PresenceChanged(seat, presence))
        host = _host_for(self._room)
        if host != self._room.host:
            self._dealer.announce(ev.Host(host))

    def clear_empty_seats(self) -> None:
        """After a round: those who went while it ran now give up their seats."""
        room = self._room
        for seat in reversed(range(len(room.seats))):
            if room.seats[seat].has_gone:
                room = room.without_seat(seat)
        if room is not self._room:
            self._announce(room)

    def pass_host_on(self) -> None:
        room = self._room
        present = [number for number, seat in enumerate(room.seats) if seat.plays_in_person]
        if room.host is not None and len(present) > 1:
            self._dealer.announce(ev.Host(present[(present.index(room.host) + 1) % len(present)]))

    def announce_again(self) -> None:
        """Between rounds this gives newcomers a later event to start from."""
        self._announce(self._room)

    def call_off_deal(self) -> None:
        """Too few are left to play the round that was committed to."""
        self._announce(replace(self._room, commitment=None))

    def _announce(self, room: Room) -> None:
        room = replace(room, host=_host_for(room))
        self._dealer.announce(ev.Players(room.names, room))


def _host_for(room: Room) -> int | None:
    """The host keeps the role while present; then the earliest arrival who is."""
    present = [number for number, seat in enumerate(room.seats) if seat.plays_in_person]
    return room.host if room.host in present else next(iter(present), None)
