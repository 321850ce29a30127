"""A sandbox for tests that break things, with a short request timeout so that recovery is quick."""

import pytest

from tests.races.faults import REQUEST_TIMEOUT, SecondWebhook, start_replicas
from webhook.sandbox.cluster import Sandbox


@pytest.fixture(scope="package")
def fragile(tmp_path_factory):
    with Sandbox(
        tmp_path_factory.mktemp("races"),
        replica_count=3,
        serve_flags=[f"--api-request-timeout={REQUEST_TIMEOUT}s", "--shutdown-delay=0"],
        api_server_flags=[f"--request-timeout={REQUEST_TIMEOUT}s"],
    ) as running:
        yield running


@pytest.fixture
def sandbox(fragile):
    """Three live replicas at the start of each test."""
    start_replicas(fragile, 3 - len(fragile.live_replicas()))
    yield fragile
    assert fragile.metric("fluxward_internal_errors_total") == 0, f"see the logs in {fragile.state}"


@pytest.fixture
def second_webhook(sandbox):
    with SecondWebhook(sandbox) as webhook:
        yield webhook
