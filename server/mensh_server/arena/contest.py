"""Many rounds between the same entrants, who move on one seat each round."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass

from mensh_protocol.game.options import Options
from mensh_server.arena.cores import spread
from mensh_server.arena.entrants import Entrant
from mensh_server.arena.program import Program
from mensh_server.arena.rounds import Sitter, play_round
from mensh_server.arena.standings import Standing

BATCH = 50
"""Programs start afresh for each batch, so their state never depends on the number of cores."""


@dataclass(frozen=True, slots=True)
class Contest:
    entrants: tuple[Entrant, ...]
    rounds: int
    seed: int
    options: Options
    patience: float = 10.0
    """Real seconds that a program may take over one answer."""
    show_stderr: bool = False

    def play(self, jobs: int, on_progress: Callable[[int], None]) -> list[Standing]:
        """In the order of `entrants`. `on_progress` hears how many rounds are done."""
        numbers = range(self.rounds)
        batches = [numbers[start : start + BATCH] for start in numbers[::BATCH]]
        totals = [Standing() for _ in self.entrants]
        with closing(spread(self._play_batch, batches, jobs)) as results:
            for standings in results:
                totals = [total + more for total, more in zip(totals, standings, strict=True)]
                on_progress(totals[0].rounds)
        return totals

    def _play_batch(self, numbers: range) -> list[Standing]:
        count = len(self.entrants)
        standings = [Standing() for _ in self.entrants]
        with ExitStack() as stack:
            sitters = [self._sitter(entrant, stack) for entrant in self.entrants]
            for number in numbers:
                order = [(seat + number) % count for seat in range(count)]
                for sitter in sitters:
                    if isinstance(sitter, Program):
                        sitter.where = f"In round {number + 1}, "
                seed = f"arena {self.seed} {number}"
                ended = play_round([sitters[who] for who in order], self.options, seed)
                for seat, who in enumerate(order):
                    standings[who] += Standing.of(ended, seat)
        return standings

    def _sitter(self, entrant: Entrant, stack: ExitStack) -> Sitter:
        if entrant.character:
            return entrant.character.make
        return stack.enter_context(closing(Program(entrant, self.patience, self.show_stderr)))
