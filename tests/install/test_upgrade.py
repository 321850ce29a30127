"""The last release beside this version, and then alone again, on what each of them has stored."""

import json
from contextlib import ExitStack

import pytest

from tests.install import wire
from tests.install.load import attempt
from tests.install.populated import FLUX, POLICY, objects
from tests.install.raced import assert_no_raced_cycle_is_stored
from tests.races.faults import spread_from
from tests.support.helpers import annotations, eventually, set_policy
from tests.support.release import FIRST_RELEASE, unpack_release
from tests.support.windows import apply_and_export
from webhook import __version__
from webhook.model import names
from webhook.model.kube.raw import ref_of
from webhook.sandbox import manifests, samples
from webhook.sandbox.balancer import Balancer
from webhook.sandbox.cluster import Sandbox

LEDGER = samples.sample("v1", "ConfigMap", "fluxward-system/fluxward-ledger")


class Rollout:
    """Plays Flux and the Deployment controller."""

    def __init__(self, box, release, cleanup):
        self.box, self.release, self.cleanup = box, release, cleanup

    def apply_manifests(self, *, old):
        with pytest.MonkeyPatch.context() as patch:
            if old:
                patch.setattr(manifests, "shipped_root", lambda: self.release)
            self.box.install()

    def start(self, *, old):
        replica = self.box.start_replica(
            "--shutdown-delay=1s", env={"PYTHONPATH": str(self.release)} if old else {}
        )
        is_new = replica.metric("fluxward_build_info", version=__version__)
        assert is_new == (not old), "it runs the other version's code"
        return replica

    def spread_reviews(self):
        """The API server keeps its connections to the earlier replica. A new address makes it open others."""
        balancer = Balancer([replica.port for replica in self.box.live_replicas()])
        self.cleanup.callback(balancer.close)
        wire.readdress(self.box, self.box.balancer.port, balancer.port)

    def stop(self, replica):
        assert replica.metric("fluxward_internal_errors_total") == 0
        replica.process.terminate()
        assert replica.process.wait(60) == 0
        assert [line for line in wire.log_lines(replica) if line["level"] == "error"] == []
        if self.box.live_replicas():
            eventually(lambda: self.box.metric("fluxward_leader") == 1, 60)


def reapplied(api, ns):
    """What Flux would compare after applying everything again. Any change in it is drift."""
    strict = samples.helm_release(f"{ns}/strict", "db", annotations={names.DEPENDENCY_MODE: "strict"})
    listed = [obj for obj, _ in objects(ns) if obj["kind"] != "HelmRelease"]
    stored = [api.apply(obj, manager=FLUX).checked() for obj in (*listed, strict)]
    return {ref_of(obj): (obj["metadata"]["generation"], annotations(obj), obj["spec"]) for obj in stored}


def relaxed_release(api):
    """The first release had another readyExpr for HelmReleases, which must be taken for ours."""
    stored = api.apply(samples.helm_release("default/relaxed", "db"), manager=FLUX).checked()
    assert "ownReadyExpr" not in annotations(stored)[names.INJECTED]
    assert stored["spec"]["dependsOn"][0]["readyExpr"]
    return annotations(stored), stored["spec"]


def populated(api, ns):
    api.create(samples.namespace(ns)).checked()
    for obj, manager in objects(ns):
        if obj["kind"] == "ResourceSetInputProvider":
            apply_and_export(api, obj, manager).checked()
    stored = reapplied(api, ns)
    assert "readyExpr" in stored[f"{ns}/own"][2]["dependsOn"][0]
    assert stored[f"{ns}/windowed"][2]["schedule"]
    return stored


def race_on_each_replica(box):
    for replica in box.live_replicas():
        with spread_from(box, replica):
            assert_no_raced_cycle_is_stored(box.api)


def hook_updates(box):
    lines = [line["message"] for replica in box.live_replicas() for line in wire.log_lines(replica)]
    return sum(line.endswith("WebhookConfiguration") and line.startswith("updated") for line in lines)


def test_an_upgrade_and_a_rollback_store_no_cycle_and_change_nothing(tmp_path):
    release = unpack_release(tmp_path / "release")
    with Sandbox(tmp_path / "cluster", replica_count=0, installed=False) as box, ExitStack() as cleanup:
        api, rollout = box.api, Rollout(box, release, cleanup)
        rollout.apply_manifests(old=True)
        released_hooks, old = list(wire.hooks(api)), rollout.start(old=True)
        box.wait_for_hooks()
        set_policy(box, POLICY)
        written = {"by-old": populated(api, "by-old")}
        as_released = relaxed_release(api)
        secret, ledger = api.get(wire.SECRET).checked(), api.get(LEDGER).checked()["metadata"]["uid"]

        def assert_works_and_nothing_changed():
            eventually(lambda: not attempt(api))
            race_on_each_replica(box)
            for ns, before in written.items():
                assert reapplied(api, ns) == before
            assert relaxed_release(api) == as_released
            assert api.get(wire.SECRET).checked() == secret
            stored = api.get(LEDGER).checked()
            assert stored["metadata"]["uid"] == ledger
            assert not json.loads(stored["data"]["ledger.json"])["recovering"]
            assert all(replica.metric("fluxward_policy_valid") for replica in box.live_replicas())
            assert hook_updates(box) < 20, "the two versions keep undoing each other's hooks"

        rollout.apply_manifests(old=False)
        new = rollout.start(old=False)
        rollout.spread_reviews()
        assert_works_and_nothing_changed()

        rollout.stop(old)
        eventually(lambda: new.probe("/readyz") == "ok\n", 60)
        written["by-new"] = populated(api, "by-new")
        assert_works_and_nothing_changed()

        rollout.apply_manifests(old=True)
        assert list(wire.hooks(api)) == released_hooks
        rollout.start(old=True)
        rollout.spread_reviews()
        assert_works_and_nothing_changed()

        rollout.stop(new)
        assert_works_and_nothing_changed()
        assert box.metric("fluxward_internal_errors_total") == 0


def test_a_cluster_as_the_first_release_left_it_opens(tmp_path):
    """The two do not run side by side, so the old pod stops first."""
    release = unpack_release(tmp_path / "release", FIRST_RELEASE)
    with Sandbox(tmp_path / "cluster", replica_count=0, installed=False) as box, ExitStack() as cleanup:
        api, rollout = box.api, Rollout(box, release, cleanup)
        rollout.apply_manifests(old=True)
        old = rollout.start(old=True)
        box.wait_for_hooks()
        set_policy(box, POLICY)
        written, as_released = populated(api, "by-old"), relaxed_release(api)
        secret, ledger = api.get(wire.SECRET).checked(), api.get(LEDGER).checked()["metadata"]["uid"]
        rollout.stop(old)

        rollout.apply_manifests(old=False)
        new = rollout.start(old=False)
        box.wait_for_hooks()
        race_on_each_replica(box)
        assert reapplied(api, "by-old") == written
        assert relaxed_release(api) != as_released
        assert api.get(wire.SECRET).checked() == secret
        stored = api.get(LEDGER).checked()
        assert stored["metadata"]["uid"] == ledger
        assert not json.loads(stored["data"]["ledger.json"])["recovering"]
        assert new.metric("fluxward_policy_valid")
        rollout.stop(new)
