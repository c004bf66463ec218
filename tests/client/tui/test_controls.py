from itertools import islice

import pytest

from mensh_client.tui.play.controls import CALM, Controls
from mensh_client.tui.play.keys import SEAT_KEYS, SLOT_KEYS, card_keys
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.legal import bare, cards_of, judge
from mensh_protocol.game.table import PublicTable
from tests.pictures import (
    add_to,
    deal,
    discard,
    draw,
    give,
    keep,
    knock,
    look,
    random_round,
    replace,
    skip,
    snap,
    swap,
)


class Hands:
    """Seat 0's controls at a game. What they send is played only by `answer`."""

    def __init__(self, deck="", **options):
        self.game = deal("3 7 ■ 1", "7 0 9 ●", "2 5 6 8", deck=deck, **options)
        self.controls = Controls(PublicTable(seq=self.game.records[0].seq - 1))
        self.controls.seat = 0
        self.now, self._told, self._sent = 0.0, 0, []
        self._follow()

    def _follow(self):
        for record in self.game.records[self._told :]:
            self.controls.table.apply(record.event)
            self.controls.observe(record.event, self.now)
        self._told = len(self.game.records)

    def play(self, seat, *moves):
        self.game.play(seat, *moves)
        self._follow()
        return self

    def keys(self, keys):
        *before, last = [self.controls.key(key) for key in keys.split()]
        assert not any(before)
        return self._note(last)

    def click(self, seat, slot, after=1.0, right=False):
        self.now += after
        return self._note(self.controls.click((seat, slot), self.now, right))

    def _note(self, outcome):
        if outcome is None or isinstance(outcome, str):
            return outcome
        self._sent.append(outcome)
        return bare(outcome)

    def answer(self):
        move = self._sent.pop(0)
        refusal = self.game.refusal(0, move)
        if refusal is None:
            self.play(0, move)
        self.controls.answered(move, refusal is not None, self.now)
        return refusal


def after_discarding(face, **options):
    return Hands(deck=face, **options).play(0, draw, discard)


@pytest.mark.parametrize(
    ("face", "keys", "move"),
    [
        ("0", "c", add_to(2)),
        ("0", "a", add_to(0)),
        ("7", "3", look(0, 2)),
        ("7", "a 3", look(0, 2)),
        ("9", "b 4", look(1, 3)),
        ("●", "c 1 2", swap((0, 1), (2, 0))),
        ("●", "b 1 c 1", swap((1, 0), (2, 0))),
        ("9", "right right enter", look(1, 1)),
        ("9", "right down space", look(2, 0)),
        ("4", "s 2", snap(0, 1)),
        ("4", "s b 1", snap(1, 0)),
        ("7", "s 2", snap(0, 1)),
    ],
)
def test_keys_make_the_move(face, keys, move):
    assert after_discarding(face).keys(keys) == move


def test_a_triangle_swaps_the_card_that_was_seen():
    assert after_discarding("▲").play(0, look(1, 2)).keys("4") == swap((0, 3), (1, 2))


@pytest.mark.parametrize(("key", "move"), [("space", swap((0, 0), (1, 2))), ("x", keep)])
def test_a_square_ends_in_a_choice(key, move):
    assert after_discarding("■").play(0, look(1, 2), look(0, 0)).keys(key) == move


def test_a_power_is_skipped_only_where_the_table_allows():
    assert after_discarding("9", powers="optional").keys("x") == skip
    assert after_discarding("9").keys("x") is None


def test_a_snap_of_another_players_card_is_followed_by_a_give():
    assert after_discarding("7").play(0, snap(1, 0)).keys("3") == give(2)


@pytest.mark.parametrize("keys", ["k", "k k", "k space", "k enter", "k x y", "y", "k escape y"])
def test_no_slip_knocks(keys):
    assert Hands().keys(keys) is None


def test_a_knock_is_confirmed():
    assert Hands().keys("k y") == knock


@pytest.mark.parametrize("keys", ["s escape", "s b escape", "b escape", "right escape"])
def test_esc_cancels_a_half_made_choice(keys):
    hands = after_discarding("7")
    assert hands.keys(keys + " 3") == look(0, 2)


def test_esc_or_a_second_pick_puts_down_the_first_card_of_a_swap():
    assert after_discarding("●").keys("1 escape b 1 c 1") == swap((1, 0), (2, 0))
    assert after_discarding("●").keys("1 1 b 1 c 1") == swap((1, 0), (2, 0))


def test_a_snap_carries_the_seen_of_its_first_key():
    hands = after_discarding("3 4")
    hands.keys("s")
    hands.play(1, draw, discard)
    assert hands.keys("1") == snap(0, 0)
    assert hands.answer() == "too_late"
    assert hands.game.hand(0) == "3 7 ■ 1"


def test_the_keys_of_a_snap_that_cannot_be_made_do_nothing_else():
    assert Hands().play(0, draw).keys("s 1") == "cannot_snap"


def test_the_keys_of_another_players_card_never_replace_my_own():
    assert Hands().play(0, draw).keys("b 1") == "not_a_target"


def test_a_second_key_before_the_answer_sends_nothing():
    hands = Hands().play(0, draw)
    assert [hands.keys("1"), hands.keys("2"), hands.keys("x")] == [replace(0), None, None]


def test_a_snap_is_one_click():
    assert after_discarding("4").click(2, 3) == snap(2, 3)


def test_a_click_is_for_the_power_and_a_right_click_still_snaps():
    assert after_discarding("7").click(0, 1) == look(0, 1)
    assert after_discarding("7").click(1, 0) == "not_a_target"
    assert after_discarding("7").click(0, 1, right=True) == snap(0, 1)


def test_a_double_click_on_a_replace_does_not_snap_but_a_later_click_does():
    hands = after_discarding("4 4 4 2").play(1, draw, discard).play(2, draw, discard).play(0, draw)
    assert hands.click(0, 0) == replace(0)
    hands.answer()
    assert hands.click(0, 0, after=0.2) is None
    assert hands.click(0, 3, after=0.2) == snap(0, 3)


def test_a_click_ahead_of_the_drawn_card_does_not_snap():
    hands = after_discarding("4 4 4").play(1, draw, discard).play(2, draw, discard)
    assert hands.keys("space") == draw
    assert hands.click(0, 0) == "click_would_snap"


def test_a_click_while_my_discard_is_held_does_not_snap():
    hands = after_discarding("4 4 4").play(1, draw, discard).play(2, draw, discard).play(0, draw)
    hands.controls.table.apply(ev.Held(0))
    assert hands.click(1, 0) == "click_would_snap"


def test_a_click_for_a_power_that_a_snap_has_just_ended_does_not_snap():
    hands = Hands(deck="▲").play(0, draw, discard, look(1, 0))
    hands.game.dealer.faces[hands.game.round.tags[1, 0]] = "triangle"
    hands.play(1, snap(1, 0))
    assert hands.click(0, 0, after=0.3) == "click_would_snap"
    assert hands.click(0, 0, after=CALM) == snap(0, 0)


def test_a_click_for_a_power_that_has_just_timed_out_does_not_snap():
    hands = after_discarding("9")
    hands.controls.observe(ev.TimedOut(0), hands.now)
    assert hands.play(0, look(1, 1)).click(2, 0, after=0.3) == "click_would_snap"


def test_a_click_to_give_after_a_lost_race_does_not_snap():
    hands = after_discarding("2")
    assert hands.click(2, 0) == snap(2, 0)
    assert hands.play(2, snap(2, 0)).answer() == "too_late"
    assert hands.click(0, 2, after=0.3) == "click_would_snap"


def keys_for(move, controls):
    cards = [card for card in cards_of(move, controls.seat) if card != controls.anchor]
    keys = [key for card in cards for key in card_keys(card, controls.seat)]
    match move:
        case mv.Snap((seat, slot)):
            return ["s", *[SEAT_KEYS[seat]] * (seat != controls.seat), SLOT_KEYS[slot]]
        case mv.AddTo(seat):
            return [SEAT_KEYS[seat]]
        case mv.Knock():
            return ["k", "y"]
        case mv.Discard() | mv.Keep() | mv.Skip():
            return ["x"]
    return keys or ["space"]


@pytest.mark.parametrize("seats", [2, 4, 6])
def test_every_legal_move_has_its_keys(seats):
    kinds = set()
    games = random_round(seats, seats, snap_rate=0.3, knock_rate=0.02, powers="optional")
    for game in islice(games, 90):
        for move in game.moves(0, mv.RoundMove)[::3]:
            controls = Controls(game.table)
            controls.seat = 0
            *_, sent = [controls.key(key) for key in keys_for(move, controls)]
            assert bare(sent) == move and judge(game.table, 0, sent) is None
            kinds.add(type(move))
    assert len(kinds) >= 5
