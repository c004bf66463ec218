"""One round at the server's own table, with a clock that jumps from deadline to deadline."""

from collections.abc import Callable, Sequence
from random import Random
from typing import TypeAlias

from mensh_bots.bot import Bot
from mensh_protocol.game import events as ev
from mensh_protocol.game.options import Options
from mensh_server.arena.guest import Guest
from mensh_server.arena.program import Program
from mensh_server.play.table import Table

SeatMaker: TypeAlias = Callable[[int, Random], Bot]
Sitter: TypeAlias = SeatMaker | Program


def play_round(sitters: Sequence[Sitter], options: Options, seed: str) -> ev.Ended:
    """The same seed, sitters and options always give the same round."""
    makers = {seat: s for seat, s in enumerate(sitters) if not isinstance(s, Program)}
    table = Table(Random(seed), bots=lambda _, seat, rng: makers[seat](seat, rng))
    guests = []
    for sitter in sitters:
        if isinstance(sitter, Program):
            guests.append(Guest(sitter, table, "arena"))
        else:
            table.seating.add_bot("regular")
    table.dealer.announce(ev.OptionsChanged(options))
    now = 0.0
    table.start(now)
    while True:
        outcome = table.settle(now)
        for guest in guests:
            guest.follow(outcome, now)
        if table.public.round and table.public.round.result:
            return table.public.round.result
        steps = [(guest.due, guest.play) for guest in guests if guest.due is not None]
        if table.deadline is not None:
            steps.append((table.deadline, table.tick))
        due, step = min(steps, key=lambda entry: entry[0])
        now = max(now, due)
        step(now)
