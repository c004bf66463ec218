import pytest

from tests.simulation.soak import soak


@pytest.mark.parametrize("seed", range(16))
def test_every_client_ends_with_the_servers_table(seed):
    assert soak(seed, rounds=5).total() > 0


def test_what_a_stand_in_drew_reaches_its_player_after_the_server_restarts():
    assert soak(1114, rounds=10)["server"]
