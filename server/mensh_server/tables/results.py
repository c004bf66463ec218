"""Picks out the rounds and matches that count for the standings."""

from collections.abc import Sequence

from mensh_protocol.game import events as ev
from mensh_protocol.game.room import Room
from mensh_server.tables.saved import Finisher, MatchResult, RoundResult


class ResultRecorder:
    """Whether a round counts is fixed at its deal, so that nobody can get out of a bad one."""

    def __init__(self, table_id: int) -> None:
        self._table_id = table_id
        self._room = Room()
        """As of the latest `players`."""
        self._dealt_to = Room()
        self._round_id: str | None = None
        """None if the round does not count."""
        self._left: set[int] = set()

    def observe(self, event: ev.PublicEvent) -> RoundResult | MatchResult | None:
        """Follow the table's events. Returns the result that this one completes, if it counts."""
        match event:
            case ev.Players(_, room):
                self._room = room
            case ev.Dealt(_, first):
                room = self._room
                is_rated = not room.locked or room.options.rate_when_locked
                self._round_id = room.commitment if is_rated else None
                self._dealt_to, self._left = room.with_deal(first), set()
            # Being removed is not leaving, or a host could make a rival lose.
            case ev.PresenceChanged(seat, "left"):
                self._left.add(seat)
            case ev.PresenceChanged(seat):
                self._left.discard(seat)
            case ev.Ended(_, scores, winners) if self._round_id:
                players = self._finishers(scores, winners)
                if _has_two_people(players):
                    return RoundResult(self._table_id, self._round_id, players)
            case ev.MatchEnded(totals, winners) if self._round_id and not self._dealt_to.continued:
                players = self._finishers(totals, winners) + tuple(
                    Finisher(seat.id, seat.name, seat.total, won=False, is_bot=False, left=True)
                    for seat in self._dealt_to.absent
                )
                if _has_two_people(players):
                    return MatchResult(self._table_id, self._round_id, players)
        return None

    def _finishers(self, scores: Sequence[int], winners: Sequence[int]) -> tuple[Finisher, ...]:
        return tuple(
            Finisher(seat.id, seat.name, score, n in winners, seat.bot is not None, n in self._left)
            for n, (seat, score) in enumerate(zip(self._dealt_to.seats, scores, strict=False))
        )


def _has_two_people(players: Sequence[Finisher]) -> bool:
    return sum(not player.is_bot for player in players) >= 2
