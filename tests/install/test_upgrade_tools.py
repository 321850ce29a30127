"""An upgrade from the last release and the way back, with the commands that the manual gives.

The test plays the Deployment controller. test_upgrade.py has the raced writes and the stored formats.
"""

import json
import sys

import pytest

from tests.install import variants, wire
from tests.install.container import run
from tests.install.load import attempt, load
from tests.install.variants import ROOT
from tests.support import holds
from tests.support.helpers import annotations, assert_denied, eventually, set_policy
from tests.support.native import stored_policies, wait_for_leader
from tests.support.release import FIRST_RELEASE, unpack_release
from webhook.cluster.hooks import LISTED
from webhook.model.names import ALLOWED, NAMESPACE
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


def suspend(api, obj, value=True):
    """As `flux suspend` and `flux resume` do."""
    return api.patch(obj, {"spec": {"suspend": value}}, manager="")


def calls_a_missing_route(api, replica, held):
    """The fence fails closed, so the run of a held object is refused all the same."""
    refused = not holds.start_run(api, held).ok
    return refused and replica.metric("fluxward_refused_requests_total", code="404") > 0


def apply(tool, box, tree):
    result = tool(box, tree)
    assert result.returncode == 0, result.stdout + result.stderr
    return box.api.get(DEPLOYMENT).checked()["spec"]["template"]


def new_held(api, name):
    obj = holds.install(api, samples.kustomization(f"default/{name}", labels=holds.NIGHT))
    holds.wait_held(api, obj)
    return obj


def start(box, release=None, *, wait=True):
    """A replica of that unpacked release, or of the checkout."""
    env = {"PYTHONPATH": str(release)} if release else {}
    return box.start_replica("--shutdown-delay=1s", wait=wait, env=env)


def stop(replica):
    assert replica.metric("fluxward_internal_errors_total") == 0
    replica.process.terminate()
    assert replica.process.wait(60) == 0


@pytest.mark.parametrize("tool", [kubectl, helm])
def test_no_write_fails_and_no_hold_is_lost_during_an_upgrade_and_the_way_back(tmp_path, tool):
    release = unpack_release(tmp_path / "release")
    with Sandbox(tmp_path / "cluster", installed=False) as box:
        api = box.api
        old_tree = variants.readdressed(release, tmp_path / "old", box.balancer.port)
        new_tree = variants.readdressed(ROOT, tmp_path / "new", box.balancer.port)

        def new_records(version):
            """A held object, one that may ship, and one that a person suspended during its hold."""
            held, allowed, suspended = (
                new_held(api, f"{name}-{version}") for name in ("shop", "fix", "paused")
            )
            flags = [
                "--namespace=default",
                "--for=1h",
                "--reason=a fix",
                f"--kubeconfig={box.plane.kubeconfig}",
            ]
            tree = release if version == "old" else ROOT
            run(sys.executable, "-m", "webhook", "allow", f"ks/fix-{version}", *flags, cwd=tree)
            allowance = annotations(holds.wait_released(api, allowed))[ALLOWED]
            suspend(api, suspended).checked()
            return held, allowed, allowance, suspended

        def assert_all_survive():
            assert_denied(api.create(samples.kustomization("default/loop", "loop")), "cycle")
            for held, allowed, allowance, suspended in records:
                assert not holds.hold_on(api, held).user_suspended
                assert holds.is_suspended(api, held)
                assert_denied(suspend(api, held, False), "[held]")
                assert annotations(api.get(allowed).checked())[ALLOWED] == allowance
                assert not holds.is_suspended(api, allowed)
                assert holds.hold_on(api, suspended).user_suspended

        old_pod, released_hooks = apply(tool, box, old_tree), list(wire.hooks(api))
        variants.adopt(box, NAMESPACE)
        old = start(box, release)
        eventually(lambda: not attempt(api), 90)
        set_policy(box, {"windows": {"night": holds.shut()}})
        records = [new_records("old")]
        shop, paused_later = records[0][0], new_held(api, "paused-later")

        with load(box, dry_run=False, pause=0.2, writers=1) as writes:
            assert apply(tool, box, new_tree) != old_pod, (
                "no rollout would start: give this version a new number"
            )
            # The old pod alone. It does not arm the hooks that it does not serve.
            api.apply(samples.resource_set("default/set")).checked()
            assert_all_survive()
            assert "suspension.fluxward.io" in faults(box)["hooks"]

            # The new pod has armed them, and the API server still calls the old one.
            new = start(box, wait=False)
            box.balancer.ports.remove(new.port)
            new.wait_ready()
            holds.wait_fenced(api)
            eventually(lambda: calls_a_missing_route(api, old, shop))
            api.apply(samples.resource_set("default/set", inputsFrom=[{"name": "absent"}])).checked()
            suspend(api, paused_later).checked()
            assert holds.start_run(api, records[0][1]).ok, "the object with an allowance may ship"
            assert_all_survive()
            writes.let_pass(5)

            box.balancer.ports.append(new.port)
            stop(old)
            # Once it has held something, the new leader has also been through what the old one left.
            records.append(new_records("new"))
            assert_all_survive()
            assert list(faults(box)) == ["replicas"], "there is no kubelet"

            assert apply(tool, box, old_tree) == old_pod
            assert list(wire.hooks(api)) == released_hooks
            start(box, release)
            assert_all_survive()
            stop(new)
            new_held(api, "back")
            assert_all_survive()

        set_policy(box, {"windows": {"night": holds.OPEN}})
        for held, _, _, suspended in records:
            holds.wait_released(api, held, suspended)
            assert (holds.is_suspended(api, held), holds.is_suspended(api, suspended)) == (False, True)
        assert holds.wait_released(api, paused_later)["spec"]["suspend"]


@pytest.mark.parametrize("tool", [kubectl, helm])
def test_the_changelogs_way_back_leaves_the_last_release_as_it_was(tmp_path, tool):
    release = unpack_release(tmp_path / "release")
    with Sandbox(tmp_path / "cluster", installed=False) as box:
        api = box.api
        old_tree = variants.readdressed(release, tmp_path / "old", box.balancer.port)
        new_tree = variants.readdressed(ROOT, tmp_path / "new", box.balancer.port)

        def conditions():
            return {name: hook.get("matchConditions") for name, hook in wire.hooks(api).items()}

        apply(tool, box, old_tree)
        variants.adopt(box, NAMESPACE)
        released = conditions()
        apply(tool, box, new_tree)
        new = start(box)
        eventually(lambda: not attempt(api), 90)
        set_policy(box, {"windows": {"night": holds.shut()}})
        shop, kept = new_held(api, "shop"), new_held(api, "kept")
        wait_for_leader(api)
        eventually(lambda: LISTED in json.dumps(conditions()))

        suspend(api, kept).checked()
        broken = wire.fluxward(box, "break-glass")
        assert broken.returncode == 0, broken.stdout + broken.stderr
        assert (holds.is_suspended(api, shop), holds.is_suspended(api, kept)) == (False, True)
        apply(tool, box, old_tree)
        start(box, release)
        stop(new)
        eventually(lambda: wire.fluxward(box, "break-glass", "--undo").returncode == 0, 90)

        eventually(lambda: not attempt(api), 90)
        holds.wait_held(api, shop)
        assert (conditions(), stored_policies(api)) == (released, [])
        assert holds.is_suspended(api, kept)


def test_selectors_that_aks_rewrote_under_the_first_release_take_one_forced_upgrade(tmp_path):
    """The test plays AKS's enforcer, which that release did not opt out of."""
    release = unpack_release(tmp_path / "release", FIRST_RELEASE)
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
