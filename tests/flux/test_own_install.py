"""Flux installs, upgrades, repairs and removes fluxward, from the examples on the install page."""

import json
import re
from contextlib import ExitStack

import pytest

from tests.flux.own_install import DEPLOYMENT, REGISTRY, Pods, pasted, publish
from tests.flux.registry import registry
from tests.flux.site import Site
from tests.install import wire
from tests.install.variants import ROOT
from tests.support import flux_samples, holds, prunes
from tests.support.collectors import collectors
from tests.support.flux_version import needs_flux
from tests.support.helm import UNINSTALLS
from tests.support.helpers import annotations
from tests.support.release import unpack_release
from webhook import __version__
from webhook.model import names
from webhook.model.kube.raw import entries
from webhook.rules.tenants.limits import TENANT_RULES
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import FLUX_NAMESPACE, Flux, ready_condition

FAIL_CLOSED = (
    names.GRAPH_HOOK,
    names.HOLD_GUARD_HOOK,
    names.FENCE_HOOK,
    names.PRUNE_HOOK,
    names.TENANT_HOOK,
    names.RELEASE_GUARD_HOOK,
)
# Nothing here is scoped to the teams, so fluxward's own Flux objects break the tenant rules and are frozen.
STRICTEST = {
    "inject": {"dependencyMode": "settled", "retryInterval": "1m"},
    "prune": {"guard": "confirm"},
    "lint": {rule.name: "enforce" for rule in TENANT_RULES},
}
CHANGES = re.compile(r'detected changes|running .upgrade|":"(created|configured)"')
ORDERS = samples.config_map("default/orders", annotations={names.PRUNE: "confirm"})


class Fleet(Site):
    """The root applies `install`, `policy`, and a team's `db`, `shop` and `login`."""

    def __init__(self, flux, charts, kind):
        super().__init__(flux, FLUX_NAMESPACE)
        self.box, self.charts, self.kind, self.pods = flux.sandbox, charts, kind, Pods(flux.sandbox)
        self.applier = pasted(kind)[-1]
        self.db, self.shop = self.kustomization("db"), self.kustomization("shop", "db")
        self.login = self.release("login", upgrade=UNINSTALLS)

    def until(self, attempt):
        return self.pods.until(attempt)

    def bootstrap(self, version=__version__, checkout=ROOT):
        files = {"root/team.yaml": [self.db, self.shop, self.login], "db/orders.yaml": ORDERS}
        files |= {"root/fluxward.yaml": [self.kustomization("install"), self.kustomization("policy")]}
        files |= {"policy/policy.yaml": samples.policy(), **self.layers(["db", "shop"], 1)}
        self.commit(files | flux_samples.chart() | self.pinned(version, checkout))
        self.apply(self.kustomization("root"))
        self.wait_running(version)
        self.until(lambda: self.is_ready(self.kustomization("policy"), self.shop, self.login))

    def pinned(self, version, checkout=ROOT):
        self.pods.checkouts[f"{REGISTRY}/fluxward:{version}"] = checkout
        return {"install/fluxward.yaml": publish(self.flux, self.charts, self.kind, version, checkout)}

    def wait_running(self, version):
        self.until(lambda: self.pods.running == f"{REGISTRY}/fluxward:{version}")
        self.until(lambda: self.is_ready(self.applier))

    def is_ready(self, *objects):
        return all(ready_condition(self.live(obj)).get("status") == "True" for obj in objects)

    def has_drifted(self):
        """Whether Flux changes the install when it is asked to reconcile. Its Events can come late."""
        controller = "helm-controller" if self.kind == "HelmRelease" else "kustomize-controller"
        log = self.flux.processes[controller].log
        before = len(log.read_text())
        self.request(self.applier)
        lines = (line for line in log.read_text()[before:].splitlines() if '"name":"fluxward"' in line)
        return any(map(CHANGES.search, lines))

    def run(self, *arguments):
        result = wire.fluxward(self.box, *arguments)
        assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture(params=["HelmRelease", "Kustomization"])
def fleet(request, tmp_path, flux_bin):
    with ExitStack() as stack:
        box = stack.enter_context(Sandbox(tmp_path, installed=False))
        flux = stack.enter_context(Flux(box, ["--requeue-dependency=1s"]))
        yield (made := Fleet(flux, stack.enter_context(registry()), request.param))
        for obj in box.api.items(made.kustomization("")) + box.api.items(made.release("")):
            print(prunes.summary(obj))  # pytest shows this if the test has failed


def arm_everything(fleet):
    """Afterwards the team is held, has our values, and waits for the approval of a prune."""
    api = fleet.api
    fleet.commit({"policy/policy.yaml": samples.policy(**STRICTEST)})
    fleet.until(lambda: wire.hooks(api)[names.PRUNE_HOOK].get("rules"))
    prunes.wait_for_prune_hook(fleet.box)
    fleet.commit({"db/orders.yaml": None})
    fleet.until(lambda: prunes.deferred(api, fleet.db) and fleet.is_ready(fleet.db, fleet.shop))
    fleet.commit({"policy/policy.yaml": samples.policy(**STRICTEST, freezes=[holds.freeze("*")])})
    holds.wait_held(api, fleet.db, fleet.shop, fleet.login)
    fleet.until(lambda: all(wire.hooks(api)[name].get("rules") for name in FAIL_CLOSED))
    assert {wire.hooks(api)[name]["failurePolicy"] for name in FAIL_CLOSED} == {"Fail"}
    assert "readyExpr" in fleet.live(fleet.shop)["spec"]["dependsOn"][0]


def traces(api):
    """Every object in the cluster that names fluxward outside its status, except Events."""
    groups = api.request("GET", "/apis").checked()["groups"]
    roots = ["/api/v1", *(f"/apis/{group['preferredVersion']['groupVersion']}" for group in groups)]
    return [
        f"{resource['kind']} {obj['metadata']['name']} {annotations(obj)}"
        for root in roots
        for resource in entries(api.request("GET", root).body, "resources")
        if "list" in resource["verbs"] and resource["kind"] not in ("Event", "ComponentStatus")
        for obj in entries(api.request("GET", f"{root}/{resource['name']}").body, "items")
        if "fluxward" in json.dumps(obj | {"status": None})
    ]


@needs_flux("2.9", "a prune hook that fails closed")
def test_flux_installs_upgrades_repairs_and_removes_it(fleet):
    api = fleet.api
    fleet.bootstrap()
    assert not fleet.has_drifted()

    arm_everything(fleet)
    fleet.commit(fleet.pinned("9.0.0") | fleet.layers(["shop"], 2))
    fleet.wait_running("9.0.0")
    assert not fleet.has_drifted()

    fleet.pods.crash()
    armed = wire.hooks(api)
    assert "failed calling webhook" in api.create(fleet.kustomization("new", "db"), dry_run=True).message
    fleet.commit(fleet.pinned("9.0.1"))
    # No pod starts while the test waits in this way, so nothing can put back what Flux wipes.
    Site.until(fleet, lambda: ":9.0.1" in json.dumps(fleet.live(DEPLOYMENT)["spec"]))
    Site.until(fleet, lambda: ready_condition(fleet.live(fleet.applier))["status"] == "Unknown")
    assert wire.hooks(api) == armed
    fleet.wait_running("9.0.1")
    assert not fleet.has_drifted()
    assert (fleet.delivered("shop"), fleet.live(ORDERS)["kind"]) == ("1", "ConfigMap")

    api.delete(DEPLOYMENT).checked()
    fleet.until(lambda: not fleet.pods.running)
    assert fleet.has_drifted()
    fleet.wait_running("9.0.1")

    root = fleet.kustomization("root")
    fleet.commit({"root/fluxward.yaml": None, "install/fluxward.yaml": None, "policy/policy.yaml": None})
    fleet.until(lambda: len(prunes.deferred(api, root)) == 2)
    fleet.run("prunes", "approve", "kustomization/root", "--yes")
    fleet.until(lambda: not api.get(fleet.applier).ok and not api.get(fleet.kustomization("install")).ok)
    if fleet.kind == "HelmRelease":
        api.delete(samples.namespace(names.NAMESPACE)).checked()
    else:
        fleet.run("uninstall", "--yes")
    with collectors(fleet.box):
        fleet.until(lambda: not api.get(samples.namespace(names.NAMESPACE)).ok)
        fleet.until(lambda: fleet.delivered("shop") == "2" and not api.get(ORDERS).ok)
        assert traces(api) == []
    assert fleet.is_ready(root, fleet.db, fleet.shop, fleet.login)


def test_flux_upgrades_the_last_release_during_a_freeze(fleet, tmp_path):
    fleet.bootstrap("0.2.0", unpack_release(tmp_path / "release"))
    assert fleet.box.metric("fluxward_build_info", version="0.2.0") == 1
    fleet.commit({"policy/policy.yaml": samples.policy(freezes=[holds.freeze("*")])})
    holds.wait_held(fleet.api, fleet.db, fleet.shop, fleet.login)

    fleet.commit(fleet.pinned(__version__) | fleet.layers(["shop"], 2))
    fleet.wait_running(__version__)
    holds.wait_fenced(fleet.api)
    assert not fleet.has_drifted()
    assert fleet.delivered("shop") == "1"
    fleet.commit({"policy/policy.yaml": samples.policy()})
    fleet.until(lambda: fleet.delivered("shop") == "2")
