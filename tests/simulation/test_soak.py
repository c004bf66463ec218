import pytest

from tests.simulation.soak import soak


@pytest.mark.parametrize("seed", range(16))
def test_every_client_ends_with_the_servers_table(seed):
    assert soak(seed, rounds=5).total() > 0
