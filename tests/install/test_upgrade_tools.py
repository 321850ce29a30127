"""An upgrade from the last release and the way back, with the commands that the manual gives.

The test plays the Deployment controller. test_upgrade.py has the raced writes and the stored formats.
"""

import json

import pytest

from tests.install import variants, wire
from tests.install.load import attempt, load
from tests.install.variants import ROOT
from tests.support import holds
from tests.support.helpers import assert_denied, eventually, set_policy
from tests.support.release import unpack_release
from webhook.cluster.reachability import OLD_REPLICA
from webhook.model.names import HOLD_GUARD_HOOK, NAMESPACE
from webhook.model.stored.break_glass import is_switched_off
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox

DEPLOYMENT = samples.sample("apps/v1", "Deployment", "fluxward-system/fluxward")


def kubectl(box, tree):
    return box.plane.kubectl("apply", "-k", tree / "manifests")


def helm(box, tree, *flags):
    cluster = [f"--kubeconfig={box.plane.kubeconfig}", f"--namespace={NAMESPACE}", "--create-namespace"]
    # With this flag the new chart gets the old one's defaults, which lack every value that is new.
    upgrade = ["upgrade", "--install", "--reuse-values", "fluxward", tree / "charts/fluxward"]
    return variants.helm(box.state, *upgrade, *cluster, *flags)


def faults(box):
    checks = json.loads(wire.fluxward(box, "doctor", "-o", "json").stdout)["checks"]
    return {each["check"]: each["message"] for each in checks if each["health"] == "fault"}


def calls_a_missing_route(api, replica):
    api.create(samples.kustomization("default/labelled", labels=holds.NIGHT), dry_run=True).checked()
    return replica.metric("fluxward_refused_requests_total", code="404") > 0


def stop(replica):
    assert replica.metric("fluxward_internal_errors_total") == 0
    replica.process.terminate()
    assert replica.process.wait(60) == 0


@pytest.mark.parametrize("tool", [kubectl, helm])
def test_no_write_fails_during_an_upgrade_and_the_way_back_leaves_nothing_held(tmp_path, tool):
    release = unpack_release(tmp_path / "release")
    with Sandbox(tmp_path / "cluster", installed=False) as box:
        api = box.api
        old_tree = variants.readdressed(release, tmp_path / "old", box.balancer.port)
        new_tree = variants.readdressed(ROOT, tmp_path / "new", box.balancer.port)

        def apply(tree):
            result = tool(box, tree)
            assert result.returncode == 0, result.stderr
            return api.get(DEPLOYMENT).checked()["spec"]["template"]

        def start(*, old, wait=True):
            return box.start_replica(wait=wait, env={"PYTHONPATH": str(release)} if old else {})

        old_pod, released_hooks = apply(old_tree), list(wire.hooks(api))
        variants.adopt(box, NAMESPACE)
        old = start(old=True)
        eventually(lambda: not attempt(api), 90)
        set_policy(box, {"windows": {"night": holds.shut()}})
        shop = holds.install(api, samples.kustomization("default/shop", labels=holds.NIGHT))

        with load(box, dry_run=False, pause=0.2, writers=1) as writes:
            assert apply(new_tree) != old_pod, "no rollout would start: give this version a new number"
            # The old pod alone, under hooks that it does not serve.
            eventually(lambda: calls_a_missing_route(api, old))
            api.apply(samples.resource_set("default/set")).checked()
            assert_denied(api.create(samples.kustomization("default/loop", "loop")), "cycle")
            assert "No replica of this version" in faults(box)["connection"]

            # The new pod is ready, and the API server still calls the old one.
            new = start(old=False, wait=False)
            box.balancer.ports.remove(new.port)
            new.wait_ready()
            eventually(lambda: OLD_REPLICA in new.probe("/readyz"), 90)
            assert "The upgrade is not complete" in faults(box)["connection"]
            assert not wire.hooks(api)[HOLD_GUARD_HOOK].get("rules")
            assert not holds.is_suspended(api, shop)
            writes.let_pass(5)

            box.balancer.ports.append(new.port)
            stop(old)
            holds.wait_held(api, shop)
        assert list(faults(box)) == ["replicas"], "there is no kubelet"

        assert wire.fluxward(box, "break-glass").returncode == 0
        apply(new_tree)
        on = [name for name, hook in wire.hooks(api).items() if not is_switched_off(hook)]
        assert on == ["probe.fluxward.io"]
        assert apply(old_tree) == old_pod
        assert list(wire.hooks(api)) == released_hooks
        start(old=True)
        stop(new)
        assert wire.fluxward(box, "break-glass", "--undo", "--force").returncode == 0
        eventually(
            lambda: "cycle" in api.create(samples.kustomization("default/a", "a"), dry_run=True).message
        )
        assert not holds.is_suspended(api, shop)


def test_selectors_that_aks_rewrote_under_the_release_take_one_forced_upgrade(tmp_path):
    """The test plays AKS's enforcer, which the release did not opt out of."""
    release = unpack_release(tmp_path / "release")
    with Sandbox(tmp_path / "cluster", crds=[], installed=False) as box:
        old_tree = variants.readdressed(release, tmp_path / "old", box.balancer.port)
        new_tree = variants.readdressed(ROOT, tmp_path / "new", box.balancer.port)
        assert helm(box, old_tree).returncode == 0
        term = {"key": "control-plane", "operator": "DoesNotExist"}
        rewrite = [{"op": "add", "path": "/webhooks/0/namespaceSelector/matchExpressions/-", "value": term}]
        for configuration in wire.CONFIGURATIONS:
            box.api.patch(configuration, rewrite, manager="admissionsenforcer").checked()

        assert 'conflict with "admissionsenforcer"' in helm(box, new_tree).stderr
        for flags in (["--force-conflicts"], []):
            result = helm(box, new_tree, *flags)
            assert result.returncode == 0, result.stderr
        assert "control-plane" not in json.dumps(wire.hooks(box.api))
