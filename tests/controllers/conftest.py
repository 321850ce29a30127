import pytest

from tests.support.controllers import Rig


@pytest.fixture
def rig():
    with Rig() as running:
        yield running


@pytest.fixture
def connected_rig(sandbox):
    with Rig(sandbox.plane.kubeconfig) as running:
        yield running
