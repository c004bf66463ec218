"""The bots that a table can seat. They differ in memory, in judgement and in speed."""

from dataclasses import dataclass, field
from random import Random

from mensh_bots.bot import Bot
from mensh_bots.greedy import Greedy, Habits
from mensh_bots.memory import Lapses, Memory
from mensh_bots.player import Player, Strategy, Tempo
from mensh_protocol.game.room import Level


@dataclass(frozen=True, slots=True)
class Character:
    tempo: Tempo
    habits: Habits | None = None
    """Those of a greedy player. With none it plays as the expert, who forgets nothing."""
    lapses: Lapses = field(default_factory=Lapses)

    def make(self, seat: int, rng: Random) -> Bot:
        strategy: Strategy
        if self.habits is None:
            # Not before it is needed: a server's start should not wait for it.
            from mensh_bots.expert.strategy import Expert

            strategy = Expert(seat)
        else:
            strategy = Greedy(seat, Memory(seat, self.lapses, rng), self.habits, rng)
        return Player(seat, strategy, self.tempo, rng)


CHARACTERS: dict[Level, Character] = {
    "beginner": Character(
        Tempo(reaction=(1.8, 3.2, 2.4), thinking=1.45, attention=0.3),
        Habits(knocks_at=12, patience=4, carelessness=0.6, snaps_others=False),
        Lapses(own=0.3, others=0.8, muddle=0.25, blur=3.0),
    ),
    "novice": Character(
        Tempo(reaction=(1.3, 2.3, 1.7), thinking=1.3, attention=0.65),
        Habits(knocks_at=8, patience=6, carelessness=0.35, snaps_others=False),
        Lapses(own=0.15, others=0.5, muddle=0.2, blur=1.5),
    ),
    "regular": Character(
        Tempo(reaction=(0.95, 1.8, 1.25), thinking=1.15, attention=0.92),
        Habits(knocks_at=6, patience=8, curiosity=1),
        Lapses(own=0.03, others=0.15, muddle=0.1, blur=0.7),
    ),
    "expert": Character(Tempo(reaction=(0.72, 1.2, 0.8), thinking=1.0)),
}


def make_bot(level: Level, seat: int, rng: Random) -> Bot:
    return CHARACTERS[level].make(seat, rng)
