"""Flux's own controllers, in a sandbox of their own. These tests skip unless FLUXWARD_FLUX_BIN is set."""

import pytest

from tests.flux.site import Site
from tests.support.helpers import set_policy
from tests.support.programs import need_operator
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import Flux
from webhook.sandbox.operators import FluxOperator, GrafanaOperator


@pytest.fixture(scope="session")
def flux(tmp_path_factory, flux_bin):
    """Flux retries a dependency once an hour here, so only a wake-up can move a dependent in time."""
    components = [
        f"manifests/components/{name}" for name in ("flux-status", "watch-secrets", "read-workloads")
    ]
    with (
        Sandbox(tmp_path_factory.mktemp("flux"), replica_count=2, components=components) as sandbox,
        Flux(sandbox, ["--requeue-dependency=1h"]) as running,
    ):
        yield running
        assert sandbox.metric("fluxward_internal_errors_total") == 0, f"see the logs in {sandbox.state}"


def _running(operator, flux, *flags):
    need_operator(operator)
    return operator(flux.sandbox, flags)


@pytest.fixture(scope="session")
def flux_operator(flux):
    """Flux Operator beside Flux, in the same sandbox."""
    with _running(FluxOperator, flux, "--requeue-dependency=1s") as running:
        yield running


@pytest.fixture(scope="session")
def grafana_operator(flux):
    """grafana-operator beside Flux, in the same sandbox. `add_instance` gives a namespace its Grafana."""
    with _running(GrafanaOperator, flux) as running:
        yield running


@pytest.fixture
def policy(flux):
    """Call it with a policy's spec to put that in force for the rest of the test."""
    yield lambda **spec: set_policy(flux.sandbox, spec)
    set_policy(flux.sandbox, None)


@pytest.fixture
def api(flux):
    return flux.sandbox.api


@pytest.fixture
def site(flux, ns):
    return Site(flux, ns)
