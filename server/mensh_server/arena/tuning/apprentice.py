"""An expert that sometimes tries another move, and notes every position that it passes."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from mensh_bots.expert.judge import Moment, Weights
from mensh_bots.expert.strategy import Expert
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.legal import owed_moves
from mensh_server.arena.tuning.regression import Sample

EXPERIMENTS = 0.04
"""The share of its moves that are made at random."""
KNOCK_WHIM = 0.08
"""How far, in chance of winning, it usually strays from the best moment to knock."""
HINDSIGHT = 0.7
"""The λ of TD(λ): a target is this much the next target, and the rest the next estimate."""


class Note(NamedTuple):
    moment: Moment
    rows: list[tuple[float, ...]]
    estimate: float


class Apprentice(Expert):
    def __init__(self, seat: int, weights: Weights, rng: Random) -> None:
        super().__init__(seat, weights)
        self._rng = rng
        self._notes: list[Note | None] = []
        """None stands for an experiment, whose outcome says nothing about what came before."""
        self._is_settling = False
        """From the end of my turn to the next move that counts, while snaps may follow mine."""

    def observe(self, happened: ev.Happened) -> None:
        round = self.view.table.live_round
        was_my_turn = round is not None and round.active == self._seat
        super().observe(happened)
        if round is None:
            return
        match happened.event:
            case ev.Turn() if was_my_turn and round.knocker != self._seat:
                self._is_settling = True
                self._note("after_turn" if round.knocker is None else "last_turns")
            case ev.Snapped() | ev.Gave() | ev.Added() if self._is_settling and not round.debts:
                self._notes.pop()
                self._note("after_turn" if round.knocker is None else "last_turns")
            case ev.Discarded() | ev.Knocked():
                self._is_settling = False

    def choose(self) -> mv.RoundMove:
        if not self.may_knock:
            if self._is_settling or self._rng.random() >= EXPERIMENTS:
                return super().choose()
            self._notes.append(None)
            return self._rng.choice(list(owed_moves(self.view.table, self._seat)))
        self._is_settling = False
        gain = self.gain_from_knocking()
        knocks = gain + self._rng.gauss(0, KNOCK_WHIM) > 0
        if knocks != (gain > 0):
            self._notes.append(None)
        self._note("my_knock" if knocks else "before_draw")
        return mv.Knock() if knocks else mv.Draw()

    def samples(self, won: float) -> Iterator[tuple[Moment, Sample]]:
        target: float | None = won
        for note in reversed(self._notes):
            if note is None:
                target = None
            elif target is None:
                target = note.estimate
            else:
                yield note.moment, Sample(note.rows, target)
                target = HINDSIGHT * target + (1 - HINDSIGHT) * note.estimate

    def _note(self, moment: Moment) -> None:
        decision = self.decision()
        judge, position = decision.judge, decision.position
        estimate = judge.chance_at(position, moment)
        self._notes.append(Note(moment, judge.rows(position, moment), estimate))
