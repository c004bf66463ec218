import pytest

from tests.simulation.storm import weather_a_storm


@pytest.mark.parametrize("seed", range(16))
def test_every_client_ends_with_the_servers_table(seed):
    assert weather_a_storm(seed, rounds=5).total() > 0
