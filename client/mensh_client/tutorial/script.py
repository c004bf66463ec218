"""The staged round: its cards, its moves, and what is said at each."""

from typing import NamedTuple

from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import Face
from mensh_protocol.support.errors import N_

PUPIL, TEACHER = 0, 1
TEACHER_NAME = "Sova"

PUPIL_HAND: list[Face] = ["7", "1", "4", "square"]
TEACHER_HAND: list[Face] = ["3", "2", "5", "1"]
DRAWS: list[Face] = ["2", "4", "8", "3", "1"]


class Scene(NamedTuple):
    text: str
    seat: int | None = None
    moves: tuple[mv.RoundMove, ...] = ()
    """One for the pupil; a whole turn for the teacher."""


SCENES = (
    Scene(
        N_(
            "The lowest sum of cards wins. You see your near two cards only once: "
            "#1 is a 7 and #2 is a 1. Remember them, then say that you are ready."
        ),
        PUPIL,
        (mv.Ready(),),
    ),
    Scene(N_("A turn begins with the deck. Draw a card."), PUPIL, (mv.Draw(),)),
    Scene(N_("A 2 is better than your 7. Replace card #1 with it."), PUPIL, (mv.Replace(0),)),
    Scene(
        N_(
            "The card that you discard plays its power. A 7 lets you look at one of your own "
            "cards. Look at #3, which you have not seen."
        ),
        PUPIL,
        (mv.Look((PUPIL, 2)),),
    ),
    Scene(
        N_("Your #3 is a 4. Remember it, and watch the discard pile."),
        TEACHER,
        (mv.Draw(), mv.Discard()),
    ),
    Scene(
        N_(
            "A 4 is on the discard pile, and your #3 is a 4 too. Snap it to be rid of it! "
            "You may snap on anyone's turn, but a mistake costs a penalty card."
        ),
        PUPIL,
        (mv.Snap((PUPIL, 2)),),
    ),
    Scene(N_("One card fewer. Now it is your turn: draw."), PUPIL, (mv.Draw(),)),
    Scene(N_("An 8 is too high to keep. Discard it."), PUPIL, (mv.Discard(),)),
    Scene(
        N_("An 8 lets you look at an opponent's card. Look at your opponent's #1."),
        PUPIL,
        (mv.Look((TEACHER, 0)),),
    ),
    Scene(
        N_("Your opponent's #1 is a 3. Keep watching the discard pile."),
        TEACHER,
        (mv.Draw(), mv.Discard()),
    ),
    Scene(
        N_("A 3! You may snap other people's cards too. Snap your opponent's #1."),
        PUPIL,
        (mv.Snap((TEACHER, 0)),),
    ),
    Scene(
        N_(
            "Now fill the gap with one of your own cards. Your #1 and #2 are low, "
            "so give #4, which you have never seen."
        ),
        PUPIL,
        (mv.Give(3),),
    ),
    Scene(
        N_("You are left with a 2 and a 1. With a sum of 5 or less, knock instead of drawing."),
        PUPIL,
        (mv.Knock(),),
    ),
    Scene(
        N_("Nobody may touch your cards now. Your opponent takes one last turn."),
        TEACHER,
        (mv.Draw(), mv.Replace(2)),
    ),
    Scene(
        N_(
            "You win, and that is the whole game. The hint card lists the other powers. "
            "Now try a round against bots!"
        )
    ),
)
