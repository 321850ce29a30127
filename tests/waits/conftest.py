import pytest

from tests.waits.stage import Stage


@pytest.fixture
def stage(api, ns):
    return Stage(api, ns)
