"""The public table: the room, the round in it, and the count of events so far."""

from copy import copy
from dataclasses import dataclass, field, fields
from typing import Self

from msgspec.structs import replace

from mensh_protocol.game import events as ev
from mensh_protocol.game.room import Room
from mensh_protocol.game.round import Round


@dataclass(slots=True)
class PublicTable:
    """Server, clients, bots and replays all fold the same events into this."""

    seq: int = 0
    room: Room = field(default_factory=Room)
    round: Round | None = None
    """The round being played, or the last one until the next deal."""
    seats_since: int = 0

    @property
    def live_round(self) -> Round | None:
        return self.round if self.round and self.round.result is None else None

    @property
    def between_rounds(self) -> bool:
        return self.live_round is None and self.room.commitment is None

    def snapshot(self) -> Self:
        """A copy that later events leave as it is."""
        table = copy(self)
        table.round = round = copy(self.round)
        if round:
            for part in fields(round):
                setattr(round, part.name, copy(getattr(round, part.name)))
        return table

    def apply(self, event: ev.PublicEvent) -> None:
        self.seq += 1
        if isinstance(event, ev.Dealt):
            self._deal(event)
        elif isinstance(event, ev.RoundEvent):
            if self.round is None:
                raise ValueError("a round's event came before any deal")
            self.round.apply(event, self.seq)
            if isinstance(event, ev.Ended):
                self.room = self.room.with_result(event.scores, event.winners)
        else:
            self._change_room(event)

    def _deal(self, event: ev.Dealt) -> None:
        room = self.room.with_new_match() if self.room.match_winners else self.room
        self.round = Round(room.names, room.options, event, room.commitment, dealt_at=self.seq)
        self.room = replace(room, commitment=None, last_first=event.first)

    def _change_room(self, event: ev.PublicEvent) -> None:
        match event:
            case ev.Players(_, room):
                self.room = room
                self.seats_since = self.seq
            case ev.PresenceChanged(seat, presence):
                self.room = self.room.with_presence(seat, presence)
            case ev.OptionsChanged(options):
                if options.match != self.room.options.match:
                    self.room = self.room.with_new_match()
                self.room = replace(self.room, options=options)
            case ev.Committed(commitment):
                self.room = replace(self.room, commitment=commitment)
            case ev.Host(seat):
                self.room = replace(self.room, host=seat)
            case ev.Locked(locked):
                self.room = replace(self.room, locked=locked)
            case ev.Paused(paused):
                self.room = replace(self.room, paused=paused)
