import pytest

from tests.compat.release import unpack_release
from tests.processes import TODAY


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    try:
        return unpack_release(tmp_path_factory.mktemp("release"))
    except (LookupError, FileNotFoundError) as error:
        pytest.skip(str(error))


@pytest.fixture
def builds(release):
    return {"old": release, "new": TODAY}
