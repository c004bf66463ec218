"""The timing of a round: snap races, the time to snap, held discards and the reveal."""

from collections.abc import Callable

from msgspec.structs import replace

from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.dealer import Dealer
from mensh_protocol.game.legal import is_late, judge, may_snap
from mensh_server.play.race import Grab, Race

SNAP_WINDOW = 2.0
LAST_SNAP_WINDOW = 3.0
CLOSE_RACE = 1.0
"""The table hears of a lost race if it was lost by less than this."""


class Referee:
    """Stands between moves and the dealer, and decides *when* each is played.

    Every move gets exactly one call of `answer`; a snap's comes with its verdict.
    """

    def __init__(
        self,
        dealer: Dealer,
        pace: float,
        allowance_of: Callable[[int], float],
        answer: Callable[[int, mv.Reason | None], None],
    ) -> None:
        self.held: mv.Discard | mv.Replace | None = None
        self._dealer = dealer
        self._table = dealer.table
        self._pace = pace
        self._allowance_of = allowance_of
        self._answer = answer
        self._race = Race(shown_at=0.0)
        self._power_ended_at = 0.0

    def reopen_window(self, now: float) -> None:
        """After a break in play everyone gets the whole time to snap again."""
        self._power_ended_at = now
        if not self._race.shown_at:
            self._race = Race(shown_at=now)

    def is_judging(self, seat: int) -> bool:
        return any(grab.seat == seat for grab in self._race.waiting)

    def play(self, seat: int, move: mv.RoundMove, now: float, reaction: float | None) -> None:
        if move.seen is None:
            move = replace(move, seen=self._table.seq)
        refusal = judge(self._table, seat, move)
        if isinstance(move, mv.Snap):
            grab = self._race.grab(seat, move, now, reaction, self._allowance_of(seat))
            if refusal:
                self._refuse_grab(grab, refusal)
            else:
                self._race.enter(grab)
            return
        if refusal is None:
            if isinstance(move, mv.Discard | mv.Replace) and self._must_hold(now):
                self.held = move
                self._dealer.announce(ev.Held(seat))
            else:
                self._carry_out(seat, move, now)
        self._answer(seat, refusal)

    @property
    def deadline(self) -> float | None:
        round = self._table.live_round
        if self._race.waiting:
            return self._race.verdict_at(self._rivals())
        if round is None or round.debts or self._table.room.paused:
            return None
        if self.held:
            return self._power_ended_at + SNAP_WINDOW * self._pace
        if self._dealer.can_reveal:
            return self._power_ended_at + LAST_SNAP_WINDOW * self._pace
        return None

    def act(self, now: float) -> None:
        """Do the one thing that `deadline` was waiting for."""
        if self._race.waiting:
            self._give_verdict(self._race.waiting.pop(0), now)
        elif self.held:
            move, self.held = self.held, None
            seat = self._dealer.round.active or 0
            if is_late(self._table, seat, move):
                self._dealer.announce(ev.Released(seat))
            else:
                self._carry_out(seat, move, now)
        else:
            self._dealer.reveal()

    def _must_hold(self, now: float) -> bool:
        window_is_open = now < self._power_ended_at + SNAP_WINDOW * self._pace
        return bool(self._dealer.round.pile and window_is_open) or bool(self._race.waiting)

    def _carry_out(self, seat: int, move: mv.RoundMove, now: float, ms: int | None = None) -> None:
        round = self._dealer.round
        discards = isinstance(move, mv.Discard | mv.Replace)
        had_power = discards or bool(round.power)
        self._dealer.play(seat, move, ms)
        if discards:
            self._race = Race(shown_at=now)
        if had_power and not round.power:
            self._power_ended_at = now

    def _rivals(self) -> dict[int, float]:
        seats = range(self._dealer.round.seats)
        return {seat: self._allowance_of(seat) for seat in seats if may_snap(self._table, seat)}

    def _give_verdict(self, grab: Grab, now: float) -> None:
        if refusal := judge(self._table, grab.seat, grab.move):
            # It was legal when it came, so a quicker grab is what spoiled it.
            self._refuse_grab(grab, "too_late" if refusal == "not_allowed" else refusal)
            return
        if self._dealer.face(grab.move.card) == self._dealer.round.top:
            self._race.winners.append(grab)
        self._carry_out(grab.seat, grab.move, now, round(grab.reaction * 1000))
        self._answer(grab.seat, None)

    def _refuse_grab(self, grab: Grab, refusal: mv.Reason) -> None:
        race = self._race
        only_one_counts = self._table.room.options.snaps == "first"
        for winner in race.winners:
            margin = grab.reaction - winner.reaction
            same_prize = only_one_counts or winner.move.card == grab.move.card
            is_news = grab.seat != winner.seat and grab.seat not in race.outpaced
            if refusal == "too_late" and same_prize and is_news and 0 <= margin < CLOSE_RACE:
                race.outpaced.add(grab.seat)
                self._dealer.announce(ev.Outpaced(grab.seat, winner.seat, round(margin * 1000)))
        self._answer(grab.seat, refusal)
