"""How long the expert takes to decide. `python -m benchmarks.bot_timing` prints it."""

from statistics import median, quantiles
from time import thread_time

from mensh_bots.levels import make_bot
from mensh_protocol.game import moves as mv
from mensh_protocol.game.options import Options
from mensh_server.arena.rounds import play_round
from tests.bots.rounds import BIGGEST_DECK, Hoarder


class Timed:
    """A decision is all the CPU time from being told of a change to having a new plan."""

    def __init__(self, bot, times):
        self._bot, self._times, self._spent, self._plan = bot, times, 0.0, None

    def observe(self, happened):
        start = thread_time()
        self._bot.observe(happened)
        self._spent += thread_time() - start

    def plan(self):
        start = thread_time()
        plan = self._bot.plan()
        if plan not in (None, self._plan):
            self._times.append(self._spent + thread_time() - start)
        self._spent, self._plan = 0.0, plan
        return plan


def decision_times(rounds: int, seats: int = 6, level: str = "expert") -> list[float]:
    """Seconds of CPU time for each decision in these rounds, at a table of such bots."""
    times = []

    def timed(seat, rng):
        return Timed(make_bot(level, seat, rng), times)

    for number in range(rounds):
        play_round([timed] * seats, Options(), f"timing {number}")
    return times


def huge_hand_times(rounds: int, deck, level: str = "expert") -> list[float]:
    """The same for one bot among five who hoard, as its stand-in after many wrong snaps."""
    times = []

    class Heir(Hoarder):
        def __init__(self, seat, rng):
            super().__init__(seat, rng)
            self._bot = Timed(make_bot(level, seat, rng), times)

        def observe(self, happened):
            super().observe(happened)
            self._bot.observe(happened)

        def plan(self):
            round, plan = self._view.table.round, self._bot.plan()
            takes_over = not round.deck and not (plan and plan.move == mv.Knock())
            return plan if takes_over else super().plan()

    for number in range(rounds):
        play_round([Heir, *[Hoarder] * 5], Options(custom_deck=deck), f"timing {number}")
    return times


def main():
    for name, times in {
        "two experts": decision_times(200, seats=2),
        "six experts": decision_times(100),
        "an expert, all 60 cards on the table": huge_hand_times(40, None),
        "an expert, all 195 cards on the table": huge_hand_times(40, BIGGEST_DECK),
        "a regular, all 195 cards on the table": huge_hand_times(40, BIGGEST_DECK, "regular"),
    }.items():
        figures = median(times), quantiles(times, n=100)[-1], max(times)
        line = "median {:.2f} ms, p99 {:.1f} ms, max {:.1f} ms".format(*(1e3 * t for t in figures))
        print(f"{name}: {len(times):,} decisions, {line}")


if __name__ == "__main__":
    main()
