from random import Random

import pytest

from mensh_bots.memory import FadingMemory, Forgetfulness
from mensh_protocol.game import moves as mv
from mensh_protocol.game.room import LEVELS
from tests.bots.rounds import told
from tests.pictures import deal, discard, draw, swap

FORGETS_ALL = Forgetfulness(own=1, others=1)


def memory_of(game, forgetfulness):
    memory = FadingMemory(0, forgetfulness, Random(0))
    for happened in game.round_log(0):
        memory.observe(happened)
    return memory


@pytest.mark.parametrize("level", ["regular", "expert"])
def test_a_card_is_snapped_where_it_has_moved_to(level):
    game = deal("4 9 1 1", "2 2 2 2", deck="● 4")
    game.play(0, draw, discard, swap((0, 0), (1, 3))).play(1, draw, discard)
    plans = [told(level, game, 0, seed).plan().move for seed in range(10)]
    grabs = [move.card for move in plans if isinstance(move, mv.Snap)]
    assert len(grabs) >= 6
    assert set(grabs) == {(1, 3)}


@pytest.mark.parametrize("level", LEVELS)
def test_a_place_is_not_snapped_for_the_card_that_left_it(level):
    game = deal("4 9 1 1", "2 2 2 2", deck="● 4")
    game.play(0, draw, discard, swap((0, 0), (1, 3))).play(1, draw, discard)
    moves = [told(level, game, 0, seed).plan().move for seed in range(10)]
    assert (0, 0) not in [getattr(move, "card", None) for move in moves]


def test_a_rough_idea_of_a_forgotten_card_moves_with_it():
    game = deal("4 9 1 1", "2 2 2 2", deck="●").play(0, draw, discard, swap((0, 0), (1, 3)))
    memory = memory_of(game, FORGETS_ALL)
    assert memory.view.face((1, 3)) is None
    assert memory.points(game.round, (1, 3)) == 4
    assert memory.points(game.round, (0, 0)) is None


def test_a_misremembered_card_is_taken_for_a_neighbouring_face():
    memory = memory_of(deal("4 9 1 1", "2 2 2 2"), Forgetfulness(own=1, misremembered=1))
    assert memory.view.face((0, 0)) in ("3", "5")


def test_nothing_fades_at_a_table_with_the_memory_aid():
    memory = memory_of(deal("4 9 1 1", "2 2 2 2", memory_aid=True), FORGETS_ALL)
    assert memory.view.face((0, 0)) == "4"
