"""The steps of a turn, and the steps that each discarded face adds to it."""

from enum import Enum, auto

from mensh_protocol.game.cards import Face


class Step(Enum):
    """What a round is waiting for."""

    MEMORISE = auto()
    DRAW = auto()
    PLAY = auto()

    ADD = auto()
    LOOK_OWN = auto()
    LOOK_OPPONENT = auto()
    LOOK_ANY = auto()
    SWAP_BLIND = auto()
    SWAP_LOOKED = auto()
    SWAP_OR_KEEP = auto()

    DONE = auto()
    """The turn is over, and passes as soon as no give is owed."""
    CLOSING = auto()
    """The last turn is over: only snaps and gives remain before the reveal."""
    OVER = auto()


SWAP_STEPS = (Step.SWAP_BLIND, Step.SWAP_LOOKED, Step.SWAP_OR_KEEP)

PUBLISHED_POWERS: dict[Face, tuple[Step, ...]] = {
    "0": (Step.ADD,),
    "6": (Step.LOOK_OWN,),
    "7": (Step.LOOK_OWN,),
    "8": (Step.LOOK_OPPONENT,),
    "9": (Step.LOOK_OPPONENT,),
    "circle": (Step.SWAP_BLIND,),
    "triangle": (Step.LOOK_OPPONENT, Step.SWAP_LOOKED),
    "square": (Step.LOOK_ANY, Step.LOOK_ANY, Step.SWAP_OR_KEEP),
}
"""Only `Rules.of` reads this. All other code asks a round for its `rules.powers`."""
