"""The sandbox here keeps an audit log, from which the writes that `tests/windows` replays are taken."""

import pytest

from tests.support.flux_writes import AuditLog
from tests.support.holds import OPEN
from webhook.cli.main import main
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import Flux


@pytest.fixture(scope="package")
def audit_log(tmp_path_factory):
    return AuditLog(tmp_path_factory.mktemp("audit"))


@pytest.fixture(scope="package")
def flux(tmp_path_factory, audit_log, flux_bin):
    with (
        Sandbox(tmp_path_factory.mktemp("holds"), api_server_flags=audit_log.flags) as sandbox,
        Flux(sandbox, ["--requeue-dependency=1h"]) as running,
    ):
        yield running
        assert sandbox.metric("fluxward_internal_errors_total") == 0, f"see the logs in {sandbox.state}"


@pytest.fixture
def night(site, policy):
    """Call it to shut or open the window `night`, which starts open. Afterwards the namespace is emptied."""
    policy(windows={"night": OPEN})
    yield lambda window, **spec: policy(windows={"night": window}, **spec)
    for like in (site.kustomization(""), site.release("")):
        for obj in site.api.items(like):
            site.api.delete(obj)


@pytest.fixture
def fluxward(site, capsys):
    def run(*arguments):
        status = main(
            [*arguments, f"--kubeconfig={site.flux.sandbox.plane.kubeconfig}", f"--namespace={site.ns}"]
        )
        output = capsys.readouterr()
        assert status == 0, output
        return output.out

    return run
