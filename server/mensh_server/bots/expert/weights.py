"""What each trait of a hand is worth."""

from mensh_server.bots.expert.judge import Weights

_MINE = (0.0, -0.6, -1.0, -0.2, 0.0, 0.0, 0.0, 0.0, 0.0, -0.15, *(0.0,) * 10)
_MARGIN = (*_MINE, *(-weight for weight in _MINE))

DUEL: Weights = {
    "after_turn": _MARGIN,
    "before_draw": (0.5, *_MARGIN[1:]),
    "showdown": (1.7, -5.0, -0.8, 0.0, 0.0, 0.0, 0.0),
}
CROWD: Weights = DUEL
