"""One table: moves and time go in, events and the next deadline come out."""

from collections import Counter
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from mensh_bots.bot import BotFactory
from mensh_bots.levels import make_bot
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import MIN_SEATS
from mensh_protocol.game.dealer import Dealer, Record
from mensh_protocol.game.legal import judge
from mensh_protocol.game.room import Presence
from mensh_protocol.game.shuffle import SEED_BYTES, Shuffler, commitment_to, seeded_shuffle
from mensh_server.play.autopilot import BotDriver
from mensh_server.play.clocks import Clock, Clocks, mildest_move
from mensh_server.play.history import History
from mensh_server.play.referee import Referee
from mensh_server.play.seating import Seating

SALT_WAIT = 2.0
TIMEOUTS_TO_STAND_IN = 2


class Outcome(NamedTuple):
    records: list[Record]
    answers: dict[str, mv.Reason | None]
    """For each player whose move is settled: why it was refused, or None."""


class Table:
    """Call `play`, `tick`, `start` or a method of `seating`, then `settle` to get the outcome.

    The service, the tests and the arena drive this same object, on a real or a simulated clock.
    """

    def __init__(
        self,
        rng: Random,
        pace: float = 1.0,
        bots: BotFactory = make_bot,
        shuffler: Shuffler = seeded_shuffle,
    ) -> None:
        self.dealer = Dealer(shuffler)
        self.public = self.dealer.table
        self.seating = Seating(self.dealer)
        self.history = History()
        self.clocks = Clocks()
        self.referee = Referee(self.dealer, pace, self._allowance_of, self._answer)
        self.allowances: dict[str, float] = {}
        """By player: see `race.allowance`."""
        self.attended = True
        """With nobody there to see it, the game stands still."""
        self.deadline: float | None = None
        """When to call `tick`, as of the last `settle`."""
        self._rng = rng
        self._bot_driver = BotDriver(bots, rng, pace)
        self._salts: dict[str, str] = {}
        self._deal_at = 0.0
        self._timeouts: Counter[str] = Counter()
        self._records: list[Record] = []
        self._answers: dict[str, mv.Reason | None] = {}

    def play(self, seat: int, move: mv.Move, now: float, reaction: float | None = None) -> None:
        """A person's move. Even a refused one takes their seat back from a stand-in."""
        player = self.public.room.seats[seat].id
        if not isinstance(move, mv.Salt | mv.Pass | mv.Leave):
            del self._timeouts[player]
            self.seating.set_presence(seat, "here")
        if isinstance(move, mv.RoundMove):
            self.referee.play(seat, move, now, reaction)
            return
        self._answers[player] = refusal = judge(self.public, seat, move)
        if refusal is None:
            self._arrange(seat, move, now)

    def set_presence(self, player: str, presence: Presence) -> None:
        if (seat := self.public.room.seat_of(player)) is not None:
            del self._timeouts[player]
            self.seating.set_presence(seat, presence)

    def start(self, now: float) -> None:
        """Commit to a seed. The deal follows when everyone has added their salt."""
        self.dealer.seed = self._rng.randbytes(SEED_BYTES)
        self.dealer.announce(ev.Committed(commitment_to(self.dealer.seed)))
        self._salts.clear()
        self._deal_at = now + SALT_WAIT

    def tick(self, now: float) -> None:
        """Do at most one thing that is due, so that no table can hold up the others."""
        pilot, clock = self._bot_driver.next_pilot(self.referee.is_judging), self._next_clock()
        due = self._dues()
        what = min(due, key=due.__getitem__, default=None)
        if what is None or due[what] > now:
            return
        if what == "bot" and pilot and pilot.plan:
            move, pilot.plan = pilot.plan.move, None
            self.referee.play(pilot.seat, move, now, None)
        elif what == "clock" and clock:
            self._time_out(clock, now)
        elif what == "deal":
            self._deal()
        else:
            self.referee.act(now)

    def settle(self, now: float) -> Outcome:
        self._file_records()
        self._bot_driver.follow(self.public, self.history, now)
        if self._records and isinstance(self._records[-1].event, ev.Ended):
            self.seating.clear_empty_seats()
            self._file_records()
        self.clocks.follow(self.public, now, stopped=not self.attended)
        self.deadline = min(self._dues().values(), default=None)
        outcome = Outcome(self._records, self._answers)
        self._records, self._answers = [], {}
        return outcome

    def answer(self, player: str, refusal: mv.Reason | None) -> None:
        self._answers[player] = refusal

    def restore(
        self,
        first_seq: int,
        events: Iterable[ev.PublicEvent],
        seed: bytes,
        held: mv.Discard | mv.Replace | None,
    ) -> None:
        """Go through events that were played before a restart."""
        self.dealer.seed, self.referee.held = seed, held
        self.public.seq = first_seq - 1
        for event in events:
            self.dealer.announce(event)
        self._file_records()
        self._records.clear()

    def come_back(self, now: float, grace: float) -> None:
        """After an outage or a restart: leave everyone time to find their way back."""
        self.clocks.follow(self.public, now, stopped=not self.attended)
        self.clocks.grant(grace)
        self.referee.reopen_window(now)
        self._deal_at = now + SALT_WAIT

    def _arrange(self, seat: int, move: mv.Move, now: float) -> None:
        match move:
            case mv.Start():
                self.start(now)
            case mv.Salt(commitment, salt) if commitment == self.public.room.commitment:
                self._salts.setdefault(self.public.room.seats[seat].id, salt)
            case mv.AddBot(level):
                self.seating.add_bot(level)
            case mv.Remove(other):
                self.seating.set_presence(other, "removed")
            case mv.Leave():
                self.seating.set_presence(seat, "left")
            case mv.SetOptions(options):
                self.dealer.announce(ev.OptionsChanged(options))
            case mv.SetPassword(password):
                self.dealer.announce(ev.Locked(bool(password)))
            case mv.Pause() | mv.Resume():
                self.dealer.announce(ev.Paused(isinstance(move, mv.Pause)))
                self.referee.reopen_window(now)

    def _dues(self) -> dict[str, float]:
        """What is waiting for which moment. On a tie the earlier entry goes first."""
        pilot, clock = self._bot_driver.next_pilot(self.referee.is_judging), self._next_clock()
        dues = {
            "bot": pilot.due if pilot else None,
            "referee": self.referee.deadline,
            "clock": clock.rings_at if clock else None,
            "deal": self._deal_due(),
        }
        return {what: at for what, at in dues.items() if at is not None and self.attended}

    def _deal_due(self) -> float | None:
        room = self.public.room
        if room.commitment is None:
            return None
        asked = [seat for seat in room.seats if seat.bot is None and seat.presence != "away"]
        all_in = all(seat.id in self._salts for seat in asked)
        return self._deal_at - SALT_WAIT if all_in else self._deal_at

    def _deal(self) -> None:
        room = self.public.room
        count = len(room.seats)
        if count < MIN_SEATS:
            self.seating.call_off_deal()
            return
        first = self._rng.randrange(count) if room.last_first is None else room.last_first + 1
        salts = tuple(self._salts.get(seat.id) for seat in room.seats)
        self.dealer.deal(self.dealer.seed, first % count, salts)

    def _next_clock(self) -> Clock | None:
        return min(self.clocks.running(), key=lambda clock: clock.rings_at or 0, default=None)

    def _time_out(self, clock: Clock, now: float) -> None:
        player = self.public.room.seats[clock.seat].id
        if not clock.has_rung:
            clock.has_rung = True
            self._timeouts[player] += 1
            self.dealer.announce(ev.TimedOut(clock.seat))
        self.referee.play(clock.seat, mildest_move(self.public, clock.seat, self._rng), now, None)
        self._answers.pop(player, None)
        if self._timeouts[player] >= TIMEOUTS_TO_STAND_IN:
            self.set_presence(player, "idle")

    def _file_records(self) -> None:
        for record in self.dealer.take_records():
            self.history.add(record)
            self._records.append(record)

    def _allowance_of(self, seat: int) -> float:
        sitter = self.public.room.seats[seat]
        return self.allowances.get(sitter.id, 0.0) if sitter.plays_in_person else 0.0

    def _answer(self, seat: int, refusal: mv.Reason | None) -> None:
        self.answer(self.public.room.seats[seat].id, refusal)
