"""Fixtures. Cluster tests run against a real etcd and kube-apiserver with the shipped manifests."""

import itertools
import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.helpers import set_policy
from tests.support.scheduling import assign_groups
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import CONTROLLERS, VARIABLE, find_program, flux_folder
from webhook.sandbox.operators import FluxOperator, GrafanaOperator

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A sandbox lives for minutes, so it trades memory and durability for about a third of its CPU.
os.environ.setdefault("GOGC", "400")
os.environ.setdefault("ETCD_UNSAFE_NO_FSYNC", "true")

# Many container images turn bytecode off. Then each replica and each command that a test starts would
# compile the whole package again, and each worker all the tests.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

OPERATORS = (FluxOperator.name, GrafanaOperator.name)

_numbers = itertools.count()


def pytest_addoption(parser):
    parser.addoption("--no-cluster", action="store_true", help="skip each test that starts an API server")
    parser.addoption("--reverse", action="store_true", help="run the tests last first, to show hidden order")
    parser.addoption(
        "--real-flux", action="store_true", help=f"run only the tests that need {VARIABLE}, and skip none"
    )
    parser.addoption(
        "--without", action="append", default=[], choices=OPERATORS, help="let this operator's tests skip"
    )


@pytest.hookimpl(tryfirst=True)  # pytest-xdist reads the groups in the same hook
def pytest_collection_modifyitems(config, items):
    if config.getoption("--real-flux"):
        items[:] = [item for item in items if "flux_bin" in item.fixturenames]
    if config.getoption("loadgroup", default=False):
        assign_groups(items)
    if config.getoption("--reverse"):
        items.reverse()


def pytest_configure(config):
    if config.getoption("--no-cluster"):
        Sandbox.__enter__ = lambda _: pytest.skip("it needs a cluster")
    if config.getoption("--real-flux"):
        wanted = [name for name in (*CONTROLLERS, *OPERATORS) if name not in config.getoption("--without")]
        if absent := [name for name in wanted if not find_program(name)]:
            raise pytest.UsageError(
                f"{VARIABLE} names no folder with {', '.join(absent)}. "
                "To leave out an operator, name it in make's WITHOUT, or in pytest's --without."
            )


@pytest.fixture(scope="session")
def flux_bin():
    """Every test that runs a real controller or operator depends on this."""
    return flux_folder() or pytest.skip(f"{VARIABLE} names no folder with {', '.join(CONTROLLERS)}")


@pytest.fixture(scope="session")
def shared_sandbox(tmp_path_factory):
    """Two replicas, shared by every test that breaks nothing. Others start a `Sandbox` of their own."""
    with Sandbox(tmp_path_factory.mktemp("sandbox"), replica_count=2) as running:
        yield running
        assert running.metric("fluxward_internal_errors_total") == 0, f"see the logs in {running.state}"


@pytest.fixture(scope="session")
def sandbox(shared_sandbox):
    """A file that needs a sandbox of its own overrides this fixture."""
    return shared_sandbox


@pytest.fixture
def api(sandbox):
    return sandbox.api


@pytest.fixture
def new_namespace(api):
    def make(prefix="t"):
        name = f"{prefix}-{next(_numbers)}"
        api.create(samples.namespace(name)).checked()
        return name

    return make


@pytest.fixture
def ns(new_namespace):
    """A namespace for this test alone."""
    return new_namespace()


@pytest.fixture
def policy(sandbox):
    """Call it with a policy's spec to put that in force for the rest of the test."""
    yield lambda **spec: set_policy(sandbox, spec)
    set_policy(sandbox, None)


@pytest.fixture(scope="session")
def shared():
    """Other people's data, which is not part of this repository."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "corpus").is_dir():
        pytest.skip("there is no ../shared folder with the corpus of real clusters")
    return folder
