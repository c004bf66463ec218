"""One generation of tuning: play with the weights, then fit them to what happened."""

from collections import defaultdict
from dataclasses import dataclass
from random import Random

from mensh_bots.bot import Bot
from mensh_bots.expert.judge import Moment, Weights
from mensh_bots.levels import CHARACTERS
from mensh_bots.player import Player
from mensh_protocol.game.options import Options
from mensh_server.arena.cores import spread
from mensh_server.arena.entrants import BASELINE, EVEN_TEMPO
from mensh_server.arena.rounds import SeatMaker, play_round
from mensh_server.arena.standings import share_of_win
from mensh_server.arena.tuning.apprentice import Apprentice
from mensh_server.arena.tuning.regression import Sample, fit

BATCH = 100


@dataclass(frozen=True, slots=True)
class Practice:
    weights: Weights
    table_sizes: tuple[int, ...]
    seed: str

    def improved(self, rounds: int, jobs: int) -> Weights:
        batches = [range(rounds)[start : start + BATCH] for start in range(0, rounds, BATCH)]
        samples: dict[Moment, list[Sample]] = defaultdict(list)
        for batch in spread(self._play_batch, batches, jobs):
            for moment, sample in batch:
                samples[moment].append(sample)
        return {moment: fit(samples[moment], old) for moment, old in self.weights.items()}

    def _play_batch(self, numbers: range) -> list[tuple[Moment, Sample]]:
        return [sample for number in numbers for sample in self._play(f"{self.seed} {number}")]

    def _play(self, seed: str) -> list[tuple[Moment, Sample]]:
        rng = Random(f"seats {seed}")
        apprentices: dict[int, Apprentice] = {}
        tempo = rng.choice([EVEN_TEMPO, CHARACTERS["expert"].tempo])

        def apprentice(seat: int, rng: Random) -> Bot:
            apprentices[seat] = Apprentice(seat, self.weights, rng)
            return Player(seat, apprentices[seat], tempo, rng)

        # A mixed field, so that the weights suit no one opponent.
        field: list[SeatMaker] = [BASELINE.make, CHARACTERS["regular"].make, apprentice]
        rivals = rng.choices(field, weights=(2, 1, 1), k=rng.choice(self.table_sizes) - 1)
        sitters = rng.sample([apprentice, *rivals], k=len(rivals) + 1)
        ended = play_round(sitters, Options(), seed)
        return [
            sample
            for seat, learner in apprentices.items()
            for sample in learner.samples(share_of_win(ended, seat))
        ]
