"""The script, played by the real dealer under the real rules. No I/O."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mensh_client.i18n.language import _
from mensh_client.tutorial import script
from mensh_client.tutorial.script import PUPIL, SCENES, TEACHER
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import Face
from mensh_protocol.game.dealer import Dealer
from mensh_protocol.game.legal import bare, judge
from mensh_protocol.game.options import Options
from mensh_protocol.game.room import Room, Seat
from mensh_protocol.game.text import printable

PLAYER = "pupil"


class Lesson(NamedTuple):
    text: str
    move: mv.Move | None
    """None while the opponent plays, and at the end."""
    number: int
    of: int


class Course:
    def __init__(self, name: str) -> None:
        self._name = name
        self._scene = 0
        self._moves_made = 0
        self._dealer = Dealer(lambda seed, salts: _stack)
        seats = (Seat(PLAYER, name), Seat("teacher", script.TEACHER_NAME, bot="novice"))
        self._dealer.table.room = Room(seats, options=Options(clock=0))
        # Nothing is shuffled, so nobody's randomness can have been left out.
        self._dealer.deal(self._dealer.seed, first=PUPIL, salts=("0" * 64,) * len(seats))
        self._dealer.play(TEACHER, mv.Ready())

    @property
    def lesson(self) -> Lesson:
        text, seat, moves = SCENES[self._scene]
        return Lesson(_(text), moves[0] if seat == PUPIL else None, self._scene + 1, len(SCENES))

    @property
    def is_teachers_turn(self) -> bool:
        return SCENES[self._scene].seat == TEACHER

    def take_events(self) -> list[ev.Happened]:
        return [record.seen_by(PLAYER) for record in self._dealer.take_records()]

    def play(self, move: mv.Move) -> mv.Reason | None:
        """The pupil's move: refused unless the lesson asks for it."""
        if isinstance(move, mv.Say):
            self._dealer.announce(ev.Said(self._name, printable(move.text)))
        if isinstance(move, mv.Say | mv.Pass | mv.Back):
            return None
        if not isinstance(move, mv.RoundMove) or bare(move) != self.lesson.move:
            return "not_allowed"
        if refusal := judge(self._dealer.table, PUPIL, move):
            return refusal
        self._dealer.play(PUPIL, move)
        self._scene += 1
        return None

    def go_on(self) -> None:
        """The teacher's next move, or the reveal."""
        moves = SCENES[self._scene].moves
        if self._dealer.can_reveal:
            self._dealer.reveal()
        else:
            self._dealer.play(TEACHER, moves[self._moves_made])
            self._moves_made += 1
        if self._moves_made == len(moves) and not self._dealer.can_reveal:
            self._scene += 1
            self._moves_made = 0


def _stack(cards: Sequence[Face]) -> list[Face]:
    top = [*script.PUPIL_HAND, *script.TEACHER_HAND, *script.DRAWS]
    return [*top, *(Counter(cards) - Counter(top)).elements()]
