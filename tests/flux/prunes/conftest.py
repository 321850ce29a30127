import pytest

from tests.support.collectors import collectors
from tests.support.helpers import set_policy
from tests.support.prunes import summary, wait_for_prune_hook
from webhook.cli.main import main
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import Flux


@pytest.fixture(scope="package")
def flux(tmp_path_factory, flux_bin):
    with (
        Sandbox(tmp_path_factory.mktemp("prunes"), replica_count=2) as sandbox,
        collectors(sandbox),
        Flux(sandbox, ["--requeue-dependency=1h"]) as running,
    ):
        yield running
        assert sandbox.metric("fluxward_internal_errors_total") == 0, f"see the logs in {sandbox.state}"


@pytest.fixture
def guard(site):
    """Call it with a guard and the rest of a policy. It returns once the API server calls the hook."""

    def put_in_force(name, **spec):
        set_policy(site.flux.sandbox, {"prune": {"guard": name, **spec.pop("prune", {})}, **spec})
        wait_for_prune_hook(site.flux.sandbox)

    yield put_in_force
    for obj in site.api.items(site.kustomization("")) + site.api.items(site.release("")):
        print(summary(obj))  # pytest shows this if the test has failed
    set_policy(site.flux.sandbox, {})
    site.api.delete(samples.namespace(site.ns))


@pytest.fixture
def fluxward(site, capsys):
    def run(*arguments, status=0):
        ended = main([*arguments, f"--kubeconfig={site.flux.sandbox.plane.kubeconfig}"])
        output = capsys.readouterr()
        assert ended == status, output
        return output.out + output.err

    return run
