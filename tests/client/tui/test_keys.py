import pytest

from mensh_client.tui.play.keys import SEAT_KEYS, SLOT_KEYS, Repeats, card_keys, key_name

LATIN = "qwertyuiop[]asdfghjkl;zxcvbnm,."
UKRAINIAN = "йцукенгшщзхїфівапролджячсмитьбю"


@pytest.mark.parametrize("layout", [LATIN, LATIN.upper(), UKRAINIAN, UKRAINIAN.upper()])
def test_a_key_is_known_by_its_place(layout):
    assert "".join(key_name("whatever", character) for character in layout) == LATIN


def test_other_keys_keep_their_names():
    assert [key_name("space", " "), key_name("enter", "\r"), key_name("shift+space", " ")] == [
        "space",
        "enter",
        "space",
    ]


def test_each_of_33_cards_has_one_key_that_means_nothing_else_in_a_snap():
    assert len(set(SLOT_KEYS) - {*SEAT_KEYS, "s"}) == len(SLOT_KEYS) >= 33


def test_my_first_ten_cards_need_no_letter():
    assert [card_keys(card, me=1) for card in [(1, 0), (1, 9), (1, 10), (2, 0)]] == [
        "1",
        "0",
        "bg",
        "c1",
    ]


def presses(*timed_keys):
    repeats, counted = Repeats(), []
    for key, at in timed_keys:
        repeats.press(key, at)
        if not repeats.may_be_held:
            counted.append(at)
    return counted


@pytest.mark.parametrize("delay", [0.25, 0.5, 0.66])
def test_a_held_key_counts_once(delay):
    assert presses(("x", 0), *(("x", delay + n * 0.04) for n in range(100))) == [0]


def test_a_key_counts_again_once_it_is_let_go():
    assert presses(("x", 0), ("x", 0.5), ("x", 0.54), ("x", 0.9)) == [0, 0.9]


def test_quick_different_keys_and_arrows_all_count():
    keys = [("s", 0), ("b", 0.01), ("1", 0.02), ("left", 0.03), ("left", 0.04)]
    assert len(presses(*keys)) == len(keys)
