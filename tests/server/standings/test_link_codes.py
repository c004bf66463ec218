from random import Random

import pytest

from mensh_protocol.wire.standings import TryLater
from mensh_server.standings import link_codes
from mensh_server.standings.link_codes import LIFETIME, LinkCodes


@pytest.fixture
def codes():
    return LinkCodes(Random(1))


@pytest.mark.parametrize("separator", [" ", "", "-", "\u00a0"])
def test_a_code_works_once_however_it_is_spaced(codes, separator):
    code = codes.issue("laptop", "Olena", 0).code.replace(" ", separator)
    assert codes.redeem("laptop", code, 1).player == "laptop"
    assert codes.redeem("phone", code, 1)[:2] == ("laptop", "Olena")
    assert codes.redeem("stranger", code, 2) is None


def test_a_code_expires_and_a_new_one_replaces_it(codes):
    first, second = (codes.issue("laptop", "Olena", 0).code for _ in range(2))
    assert codes.redeem("phone", first, 1) is None
    assert codes.redeem("phone", second, LIFETIME) is None


def test_a_device_that_guesses_must_wait_and_others_need_not(codes):
    code = codes.issue("laptop", "Olena", 0).code
    for _ in range(link_codes.WRONG_TRIES_A_DEVICE):
        assert codes.redeem("guesser", "0", 0) is None
    assert codes.redeem("guesser", code, 1) == TryLater()
    assert codes.redeem("phone", code, 1).player == "laptop"


def test_new_keys_buy_no_more_guesses(codes):
    answers = [codes.redeem(f"key-{n}", "0", 0) for n in range(1000)]
    assert answers.count(None) == link_codes.WRONG_TRIES_IN_ALL
    assert (
        codes.redeem("phone", codes.issue("laptop", "Olena", LIFETIME).code, LIFETIME)[0]
        == "laptop"
    )
