"""The seats that bots play, their own or as stand-ins, and when each will next move."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from mensh_bots.bot import Bot, BotFactory, PlannedMove
from mensh_protocol.game.room import Level
from mensh_protocol.game.table import PublicTable
from mensh_server.play.history import History

STAND_IN_LEVEL: Level = "regular"


@dataclass(slots=True)
class Pilot:
    seat: int
    bot: Bot
    seen: int
    plan: PlannedMove | None = None
    due: float = 0.0


class BotDriver:
    def __init__(self, make_bot: BotFactory, rng: Random, pace: float) -> None:
        self._make_bot = make_bot
        self._rng = rng
        self._pace = pace
        self._pilots: dict[int, Pilot] = {}

    def follow(self, table: PublicTable, history: History, now: float) -> None:
        """Tell each bot what is new to its seat, and ask what it means to do."""
        if table.round is None or (table.round.result and not self._pilots):
            return
        for number, seat in enumerate(table.room.seats[: table.round.seats]):
            if seat.plays_in_person:
                self._pilots.pop(number, None)
                continue
            if number not in self._pilots:
                rng = Random(self._rng.getrandbits(64))
                bot = self._make_bot(seat.bot or STAND_IN_LEVEL, number, rng)
                self._pilots[number] = Pilot(number, bot, seen=history.checkpoint - 1)
            pilot = self._pilots[number]
            if pilot.seen < table.seq:
                for record in history.after(pilot.seen):
                    pilot.bot.observe(record.seen_by(seat.id))
                pilot.seen = table.seq
                self._replan(pilot, now)
        if table.round.result:
            self._pilots.clear()

    def next_pilot(self, is_waiting: Callable[[int], bool]) -> Pilot | None:
        """A bot that waits for the verdict on a snap keeps its plan until then."""
        # With no pace all are due at once, and the quickest should still be first.
        planned = [
            (p.due, p.plan.delay, p.seat)
            for p in self._pilots.values()
            if p.plan and not is_waiting(p.seat)
        ]
        return self._pilots[min(planned)[2]] if planned else None

    def _replan(self, pilot: Pilot, now: float) -> None:
        plan = pilot.bot.plan()
        if plan and pilot.plan and plan.move == pilot.plan.move:
            return
        pilot.plan = plan
        if plan:
            pilot.due = now + plan.delay * self._pace
