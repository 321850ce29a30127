"""Real Flux with a played node, in a sandbox of its own."""

import pytest

from tests.flux.planted.faults import SHARD
from tests.support import causes, node
from tests.support.helpers import eventually
from tests.support.incidents import WIDGETS
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import CONTROLLERS, Flux

_FLAGS = ["--requeue-dependency=5m", "--concurrent=200", f"--watch-label-selector=!{SHARD}"]
_GATES = ["--feature-gates=DisableChartDigestTracking=true"]


@pytest.fixture(scope="package")
def flux(tmp_path_factory, flux_bin):
    components = [f"manifests/components/{name}" for name in ("watch-secrets", "read-workloads")]
    with (
        Sandbox(tmp_path_factory.mktemp("planted"), components=components, balanced=False) as sandbox,
        Flux(sandbox, _FLAGS, own_flags={"helm-controller": _GATES}) as running,
    ):
        sandbox.add_crds([causes.widget_crd(WIDGETS)])
        yield running


@pytest.fixture(scope="package")
def kubelet(flux):
    api = flux.sandbox.api
    with node.running_pods(flux.sandbox) as played:
        for controller in [api.apply(node.controller(name, *_FLAGS)).checked() for name in CONTROLLERS]:
            eventually(lambda obj=controller: api.get(obj).body["status"].get("readyReplicas"), 120)
        yield played
