"""The MutatingAdmissionPolicies come and go with the cluster's API, the glass and the install."""

import json
import signal

import pytest

from tests.install import wire
from tests.support import native
from tests.support.collectors import collectors
from tests.support.helpers import eventually, set_policy
from tests.support.native import PATIENCE, stored_policies, wait_for_mode, who_drops
from tests.support.programs import alpha_api_server
from tests.support.release import unpack_release
from webhook.model.names import NAMESPACE
from webhook.sandbox import samples, tools
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.control_plane import WITHOUT_NATIVE_POLICIES
from webhook.sandbox.manifests import load_documents
from webhook.sandbox.storm import resync, status_at, synced

GATE_OFF = ("--feature-gates=MutatingAdmissionPolicy=false",)
ALPHA = ("--feature-gates=MutatingAdmissionPolicy=true", f"--runtime-config={native.GROUP}/v1alpha1=true")


def doctor(box):
    checks = json.loads(wire.fluxward(box, "doctor", "-o", "json").stdout)["checks"]
    (found,) = (item for item in checks if item["check"] == "status")
    return f"{found['health']}: {found['message']}"


def restart(box, flags=()):
    box.plane.api_server.end()
    box.plane.flags = flags
    box.plane.start_api_server()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("life")) as box:
        synced(box.api, samples.dashboard("default/synced"))
        yield box
        assert box.metric("fluxward_internal_errors_total") == 0


@pytest.fixture
def box(running):
    wait_for_mode(running.api, "native")
    return running


def test_with_no_replica_they_act_until_the_glass_is_broken_and_again_after_the_undo(box):
    box.replicas[0].process.send_signal(signal.SIGSTOP)
    try:
        folder = samples.dashboard("default/folder") | {"kind": "GrafanaFolder"}
        stored = synced(box.api, folder)
        assert resync(box.api, stored, status_at(1)) == stored
        assert "fluxward-status, fluxward-status-whole" in wire.fluxward(box, "break-glass").stdout
        assert stored_policies(box.api) == []
        wait_for_mode(box.api, "nobody")
    finally:
        box.replicas[0].process.send_signal(signal.SIGCONT)
    eventually(lambda: len(wire.hooks(box.api)["status.fluxward.io"]["matchConditions"]) == 2, PATIENCE)
    assert (stored_policies(box.api), "switched off" in doctor(box)) == ([], True)
    eventually(lambda: wire.fluxward(box, "break-glass", "--undo").returncode == 0)
    wait_for_mode(box.api, "native")


def test_a_policy_that_drops_nothing_leaves_none(box):
    set_policy(box, {"auditOnly": True})
    eventually(lambda: not stored_policies(box.api))
    eventually(lambda: "switched off" in doctor(box))
    set_policy(box, None)


def test_a_policy_too_long_for_cel_is_left_to_the_webhook(box):
    overrides = [{"match": {"namespaces": [f"team-{n}"]}, "status": {"enabled": False}} for n in range(2000)]
    native.put_in_force(box, "native", overrides=overrides[:300])
    set_policy(box, {"overrides": overrides})
    wait_for_mode(box.api, "webhook")
    set_policy(box, None)


def test_the_account_can_write_no_other_policy(box):
    account = box.api.as_user(f"system:serviceaccount:{NAMESPACE}:fluxward")
    for obj in native.wait_for_leader(box.api):
        other = samples.sample(obj["apiVersion"], obj["kind"], "/other", spec=obj["spec"])
        assert (account.create(other).status, account.apply(other).status) == (403, 403)


def test_without_the_right_the_webhook_does_the_work(box):
    with native.without_the_right(box.api):
        set_policy(box, {})
        wait_for_mode(box.api, "webhook")
        assert doctor(box).startswith("note: Webhook mode")
        eventually(lambda: "refused a policy" in box.replicas[0].process.log.read_text(), PATIENCE)
    set_policy(box, None)


def test_what_the_released_component_installed_is_taken_over(box, tmp_path):
    """It went by the annotation alone, and `kubectl apply` would never delete it."""
    ours = {(obj["kind"], obj["metadata"]["name"]): obj["spec"] for obj in stored_policies(box.api)}
    path = unpack_release(tmp_path) / "manifests/components/native-status/policy.yaml"
    for obj in load_documents(path.read_text()):
        box.api.apply(obj, manager="kubectl").checked()

    def is_taken_over():
        return ours == {
            (obj["kind"], obj["metadata"]["name"]): obj["spec"] for obj in stored_policies(box.api)
        }

    eventually(is_taken_over, PATIENCE)


def test_it_follows_the_cluster_both_ways_with_no_restart(tmp_path):
    with Sandbox(tmp_path, api_server_flags=WITHOUT_NATIVE_POLICIES) as box:
        synced(box.api, samples.dashboard("default/synced"))
        assert (who_drops(box.api), doctor(box)[:16]) == ("webhook", "ok: Webhook mode")

        restart(box, GATE_OFF)
        eventually(lambda: len(stored_policies(box.api)) == 4, PATIENCE)
        assert (who_drops(box.api), doctor(box)[:18]) == ("webhook", "note: Webhook mode")
        assert "ignored a dry run" in doctor(box)

        restart(box)
        wait_for_mode(box.api, "native")
        assert doctor(box).startswith("ok: Native mode: ")

        restart(box, WITHOUT_NATIVE_POLICIES)
        wait_for_mode(box.api, "webhook")
        assert (len(box.live_replicas()), box.metric("fluxward_internal_errors_total")) == (1, 0)


def test_it_uses_the_alpha_api_and_follows_an_upgrade_to_the_beta(tmp_path, monkeypatch, request):
    if not request.config.getoption("--no-cluster"):
        monkeypatch.setenv(tools.variable("kube-apiserver"), str(alpha_api_server()))
    with Sandbox(tmp_path, api_server_flags=ALPHA) as box:
        wait_for_mode(box.api, "native")
        assert "v1alpha1" in doctor(box)

        monkeypatch.delenv(tools.variable("kube-apiserver"))
        restart(box)
        native.put_in_force(box, "native")
        assert "v1beta1" in doctor(box)


def test_the_garbage_collector_deletes_them_with_the_webhook_configuration(tmp_path):
    """That is all that `kubectl delete`, Helm without its hooks, or a prune by Flux has in common."""
    with Sandbox(tmp_path) as box, collectors(box):
        wait_for_mode(box.api, "native")
        box.replicas[0].process.end()
        assert len(stored_policies(box.api)) == 4
        box.api.delete(wire.CONFIGURATIONS[0]).checked()
        eventually(lambda: not stored_policies(box.api), PATIENCE)


def test_uninstall_deletes_them_with_no_garbage_collector(tmp_path):
    with Sandbox(tmp_path) as box:
        wait_for_mode(box.api, "native")
        box.replicas[0].process.end()
        assert wire.uninstall(box, "--yes").returncode == 0
        assert stored_policies(box.api) == []
