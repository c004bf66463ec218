import pytest
from msgspec.structs import replace as changed

from mensh_client.coach.advice import advise
from mensh_client.presenter.review_steps import frames
from mensh_client.storage.replays import Replay
from mensh_protocol.game import events as ev
from tests.pictures import (
    deal,
    discard,
    draw,
    finished_round,
    give,
    keep,
    knock,
    look,
    replace,
    snap,
    swap,
)


def advice(table, seat=0, forgetful=False):
    round_log = table.round_log(seat)
    if forgetful:
        round_log = [changed(happened, secrets=()) for happened in round_log[:2]] + round_log[2:]
    return [tip.text for tip in advise(Replay(f"id-{seat}", tuple(round_log), "verified"))]


def after_a_discarded_3(hand):
    """Seat 2 has discarded a 3, and seat 0 is about to draw a square."""
    return deal(hand, "4 4 4 4", "4 4 4 4", deck="3 ■", first=2).play(2, draw, discard)


class TestTheSnapThatICouldHaveMade:
    def test_a_match_that_i_had_seen(self):
        table = after_a_discarded_3("1 3 2 2")
        discarded_at = table.seq - 1
        table.play(0, draw, discard)
        (tip,) = advise(Replay("id-0", tuple(table.round_log(0)), "verified"))
        assert tip.text == "You could have snapped your own card #2: you had seen that it was a 3."
        assert tip.seq == discarded_at

    def test_not_a_match_that_i_had_never_seen(self):
        assert advice(after_a_discarded_3("1 2 3 3").play(0, draw, discard)) == []

    def test_not_if_i_made_it_or_another(self):
        assert advice(after_a_discarded_3("3 3 2 2").play(0, snap(0, 0), draw, discard)) == []

    def test_not_if_someone_was_quicker(self):
        table = after_a_discarded_3("1 3 2 2").play(1, snap(0, 1), give(0))
        assert advice(table.play(0, draw, discard)) == []

    def test_not_for_a_0_that_costs_nothing_to_keep(self):
        table = deal("0 1 2 2", "0 4 4 4", deck="4 ■", first=1).play(1, draw, replace(0))
        assert advice(table.play(1, table.moves(1)[1]).play(0, draw, discard)) == []

    def test_it_follows_a_card_that_was_swapped_away(self):
        table = deal("3 1 2 2", "4 4 4 4", deck="● ■ 3 ■", first=1)
        table.play(1, draw, discard, swap((0, 0), (1, 3)))
        table.play(0, draw, discard, look(0, 2), look(0, 3), keep).play(1, draw, discard)
        assert advice(table.play(0, draw, discard)) == [
            "You could have snapped Taras's card #4: you had seen that it was a 3."
        ]


class TestTheCardThatIForgot:
    def test_a_wrong_snap_of_a_card_that_i_had_seen(self):
        assert advice(after_a_discarded_3("8 1 2 2").play(0, snap(0, 0))) == [
            "You had seen your own card #1: it was an 8, not a 3."
        ]

    def test_a_good_card_replaced_by_a_worse(self):
        assert advice(deal("1 2 9 9", "4 4 4 4", deck="9").play(0, draw, replace(0))) == [
            "You had seen that #1 was a 1, and put a 9 in its place."
        ]

    @pytest.mark.parametrize("move", [discard, replace(0)])
    def test_a_high_card_left_in_place(self, move):
        assert advice(deal("3 ■ 1 1", "4 4 4 4", deck="2").play(0, draw, move)) == [
            "Better to put a 2 in place of #2: you had seen that it was a square."
        ]

    def test_a_low_draw_thrown_away_with_cards_unseen(self):
        assert advice(deal("0 0 0 1", "4 4 4 4", deck="1").play(0, draw, discard)) == [
            "Better to put a 1 in place of #3: an unseen card averaged 6 points."
        ]

    def test_not_a_discard_that_sets_up_a_snap(self):
        assert advice(deal("2 ■ 1 1", "4 4 4 4", deck="2").play(0, draw, discard, snap(0, 0))) == []

    def test_the_wrong_card_given(self):
        table = deal("1 8 2 2", "9 4 4 4", deck="9").play(0, draw, discard, look(1, 0), snap(1, 0))
        assert advice(table.play(0, give(0))) == [
            "You gave away a 1 and kept #2, which you had seen was an 8."
        ]

    def test_a_second_look_at_the_same_card(self):
        assert advice(deal("1 2 9 9", "4 4 4 4", deck="7").play(0, draw, discard, look(0, 1))) == [
            "You had already seen your own card #2, a 2. Another card would have told you more."
        ]


class TestTheKnock:
    def sure_of(self, hand):
        """Seat 0 has seen all its cards, and it is its turn."""
        table = deal(hand, "4 4 4 4", deck="■ 4").play(0, draw, discard, look(0, 2), look(0, 3))
        return table.play(0, keep).play(1, draw, discard)

    def test_too_early_with_cards_unseen(self):
        assert advice(deal("1 1 0 0", "9 9 9 9").play(0, knock)) == [
            "An early knock: with 2 cards unseen, your likely sum was about 15."
        ]

    def test_too_early_by_plain_addition(self):
        assert advice(self.sure_of("1 1 2 2").play(0, knock)) == [
            "An early knock: you had seen all your cards, and their sum was 6."
        ]

    def test_a_sound_knock_needs_no_word(self):
        assert advice(self.sure_of("1 1 1 2").play(0, knock)) == []

    def test_one_that_was_missed(self):
        assert advice(self.sure_of("1 1 1 2").play(0, draw)) == [
            "You could have knocked: you had seen all your cards, and their sum was 5."
        ]


@pytest.mark.parametrize("move", [knock, snap(0, 2)])
def test_luck_makes_no_difference(move):
    lucky, unlucky = (after_a_discarded_3(hand).play(0, move) for hand in ("0 1 3 0", "0 1 ■ ■"))
    assert advice(lucky) == advice(unlucky) != []


def test_no_advice_changes_with_what_came_after_it():
    round_log = tuple(finished_round(5, 3, snap_rate=0.2).round_log(0))
    whole = advise(Replay("id-0", round_log, "verified"))
    assert len(whole) > 10
    for end in range(2, len(round_log), 7):
        assert set(advise(Replay("id-0", round_log[:end], "verified"))) <= set(whole)


@pytest.mark.parametrize("event", [ev.TimedOut(0), ev.PresenceChanged(0, "away")])
def test_nobody_is_coached_on_moves_that_were_made_for_them(event):
    table = deal("3 ■ 1 1", "4 4 4 4", deck="2").announce(event)
    assert advice(table.play(0, draw, discard)) == []


def test_a_player_who_restarted_is_not_told_that_they_never_saw_a_card():
    table = after_a_discarded_3("3 1 0 0").play(0, snap(0, 0), knock)
    assert advice(table, forgetful=True) == []


def test_a_spectator_gets_no_advice():
    assert advice(finished_round(5, 3), seat="spectator") == []


def test_every_remark_lands_on_a_frame():
    replay = Replay("id-0", tuple(finished_round(5, 3, snap_rate=0.2).round_log(0)), "verified")
    on_frames = [text for frame in frames(replay) for text in frame.advice]
    assert on_frames == [tip.text for tip in advise(replay)]
