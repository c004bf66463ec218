"""Many rounds or matches between the same entrants, who move on one seat each time."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Literal

from mensh_protocol.game.options import Options
from mensh_server.arena.entrants import Entrant
from mensh_server.arena.parallel import parallel_map
from mensh_server.arena.program import ExternalProgram
from mensh_server.arena.results import EntrantResults, share_of_win
from mensh_server.arena.rounds import ArenaPlayer, ArenaTable

BATCH = 50
"""Programs start afresh for each batch, so their state never depends on the number of cores."""


@dataclass(frozen=True, slots=True)
class Contest:
    """One run of the arena."""

    entrants: tuple[Entrant, ...]
    games: int
    seed: int
    options: Options
    unit: Literal["rounds", "matches"] = "rounds"
    """What `games` counts."""
    timeout: float = 10.0
    """Real seconds that a program may take over one answer."""
    show_stderr: bool = False

    def play(
        self, jobs: int, on_progress: Callable[[int], None] = lambda _: None
    ) -> list[EntrantResults]:
        """Return each entrant's results, calling `on_progress` with the number of games done.

        Raises ProgramFailure if a program breaks the protocol.
        """
        numbers = range(self.games)
        batches = [numbers[start : start + BATCH] for start in numbers[::BATCH]]
        totals = [EntrantResults() for _ in self.entrants]
        with closing(parallel_map(self._play_batch, batches, jobs)) as finished:
            for results in finished:
                totals = [total + more for total, more in zip(totals, results, strict=True)]
                on_progress(totals[0].games)
        return totals

    def _play_batch(self, numbers: range) -> list[EntrantResults]:
        count = len(self.entrants)
        results = [EntrantResults() for _ in self.entrants]
        noun = "match" if self.unit == "matches" else "round"
        with ExitStack() as stack:
            players = [self._start_player(entrant, stack) for entrant in self.entrants]
            for number in numbers:
                for player in players:
                    if isinstance(player, ExternalProgram):
                        player.progress = f"In {noun} {number + 1}, "
                order = [(seat + number) % count for seat in range(count)]
                table = ArenaTable(
                    [players[who] for who in order],
                    self.options,
                    f"arena {self.seed} {number}",
                    [self.entrants[who].level for who in order],
                )
                points, winners = self._play_game(table)
                for seat, who in enumerate(order):
                    share = share_of_win(winners, seat)
                    results[who] += EntrantResults.of_one_game(share, points[seat])
        return results

    def _play_game(self, table: ArenaTable) -> tuple[Sequence[int], Sequence[int]]:
        """Return the points of each seat, and the seats that won."""
        if self.unit == "matches":
            room = table.play_match()
            return [seat.total for seat in room.seats], room.match_winners
        ended = table.play_round()
        return ended.scores, ended.winners

    def _start_player(self, entrant: Entrant, stack: ExitStack) -> ArenaPlayer:
        if entrant.profile:
            return entrant.profile.make
        program = ExternalProgram(entrant, self.timeout, self.show_stderr)
        return stack.enter_context(closing(program))
