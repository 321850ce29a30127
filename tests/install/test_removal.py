"""Helm or Flux removes fluxward while an object is held. The tests run the Job, as there is no kubelet."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.install import variants, wire
from tests.install.load import attempt
from tests.support import flux_samples, holds
from tests.support.helpers import annotations, eventually, set_policy
from tests.support.native import wait_for_leader
from webhook.model.inventory import inventory_of
from webhook.model.kube.duration import format_time
from webhook.model.kube.raw import entries
from webhook.model.names import DEFERRED, FIELD_MANAGER, NAMESPACE
from webhook.model.stored.deferred import Deferral, encode_deferred
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import Flux, ready_condition

JOB = samples.sample("batch/v1", "Job", f"{NAMESPACE}/fluxward-uninstall")
JOBS_ROLE = samples.sample("rbac.authorization.k8s.io/v1", "ClusterRole", "/fluxward-uninstall")
CRD = samples.sample("apiextensions.k8s.io/v1", "CustomResourceDefinition", "/fluxwardpolicies.fluxward.io")
DEPLOYMENT = samples.sample("apps/v1", "Deployment", f"{NAMESPACE}/fluxward")
RESTRICTED = samples.namespace(NAMESPACE)
RESTRICTED["metadata"]["labels"] = {"pod-security.kubernetes.io/enforce": "restricted"}
APP = samples.kustomization("default/app", labels=holds.NIGHT)
READER = samples.resource_set("default/set", inputsFrom=[{"name": "versions"}])
ORDERS = "default_orders__PersistentVolumeClaim"


def hold_something(box):
    set_policy(box, {"windows": {"night": holds.shut()}})
    assert "dependsOn" in box.api.apply(READER).checked()["spec"]
    holds.wait_held(box.api, holds.install(box.api, APP))


def start_and_hold(box):
    variants.adopt(box, NAMESPACE)
    replica = box.start_replica()
    eventually(lambda: not attempt(box.api), 90)
    hold_something(box)
    return replica


def defer_a_prune(box):
    """As a leader leaves it. The owner is suspended, so that the Job does not wait for Flux to run it."""
    owner = box.api.apply(samples.kustomization("default/db", suspend=True)).checked()
    record = encode_deferred({ORDERS: Deferral("v1", 1)})
    box.api.patch(owner, {"metadata": {"annotations": {DEFERRED: record}}}, manager=FIELD_MANAGER).checked()
    return owner


def run_job(box):
    """With its own arguments and account, once the API server has admitted its pod."""
    eventually(lambda: box.api.get(JOB).ok, 90)
    template = box.api.get(JOB).checked()["spec"]["template"]
    pod = samples.sample("v1", "Pod", f"{NAMESPACE}/job", spec=template["spec"])
    box.api.create(pod, dry_run=True).checked()
    policies = box.api.items(samples.sample("networking.k8s.io/v1", "NetworkPolicy", f"{NAMESPACE}/any"))
    labels = template["metadata"]["labels"].items()
    (own,) = (
        item["spec"] for item in policies if item["spec"]["podSelector"]["matchLabels"].items() <= labels
    )
    assert {"port": 6443, "protocol": "TCP"} in own["egress"][0]["ports"]
    assert not box.api.get(DEPLOYMENT).checked()["spec"]["selector"]["matchLabels"].items() <= labels

    token = box.plane.account_token(NAMESPACE, template["spec"]["serviceAccountName"])
    kubeconfig = box.plane.write_kubeconfig(box.state / "job", token)
    (container,) = template["spec"]["containers"]
    assert [mount["mountPath"] for mount in container["volumeMounts"]] == ["/tmp"]
    command = [sys.executable, "-m", "webhook", *container["args"], f"--kubeconfig={kubeconfig}"]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    assert_nothing_is_left_on_objects(box)

    now = format_time(2_000_000_000)
    conditions = [{"type": name, "status": "True"} for name in ("SuccessCriteriaMet", "Complete")]
    status = {"conditions": conditions, "succeeded": 1, "startTime": now, "completionTime": now}
    box.api.patch(JOB, {"status": status}, subresource="status").checked()


def assert_nothing_is_left_on_objects(box):
    for obj in (APP, READER):
        stored = box.api.get(obj).checked()
        assert [key for key in annotations(stored) if key.startswith("fluxward.io/")] == []
        assert not {"suspend", "dependsOn"} & {key for key, value in stored["spec"].items() if value}


def is_gone(box, obj):
    reply = box.api.get(obj)
    return reply.status == 404 or "deletionTimestamp" in reply.body["metadata"]


@pytest.mark.parametrize("pods", ["running", "down"])
def test_helm_uninstall_releases_the_holds_and_takes_back_what_was_injected(tmp_path, pods):
    with Sandbox(tmp_path, installed=False) as box, ThreadPoolExecutor() as pool:
        chart = variants.readdressed(variants.ROOT, tmp_path / "copy", box.balancer.port) / "charts/fluxward"
        flags = [f"--kubeconfig={box.plane.kubeconfig}", f"--namespace={NAMESPACE}", "--timeout=2m"]
        box.api.apply(RESTRICTED).checked()
        installed = variants.helm(box.state, "install", "fluxward", chart, *flags)
        assert installed.returncode == 0, installed.stderr
        replica = start_and_hold(box)
        policies = wait_for_leader(box.api)
        assert not box.api.get(JOBS_ROLE).ok, "the Job's rights exist only during the uninstall"
        if pods == "down":
            replica.process.end()
            owner = defer_a_prune(box)

        uninstalling = pool.submit(variants.helm, box.state, "uninstall", "fluxward", *flags)
        run_job(box)
        leader = box.api.as_user(f"system:serviceaccount:{NAMESPACE}:fluxward")
        assert leader.patch(APP, {"spec": {"suspend": True}}).status == 403
        assert uninstalling.result().returncode == 0, uninstalling.result().stderr
        assert_nothing_is_left_on_objects(box)
        if pods == "down":
            assert list(inventory_of(box.api.get(owner).checked())) == [ORDERS]
        parts = [*wire.CONFIGURATIONS, wire.SECRET, DEPLOYMENT, CRD, JOB, JOBS_ROLE, *policies]
        assert [obj["kind"] for obj in parts if not is_gone(box, obj)] == []


def test_a_chart_that_is_only_rendered_has_no_job_which_would_run_when_it_is_applied(tmp_path):
    assert "Job" not in [obj["kind"] for obj in variants.render_chart(tmp_path, {})]


def test_flux_may_prune_a_component_but_nothing_of_the_base():
    def kept(objects):
        keys = ("kustomize.toolkit.fluxcd.io/prune", "fluxcd.controlplane.io/prune")
        return [obj for obj in objects if [annotations(obj).get(key) for key in keys] == ["disabled"] * 2]

    base = variants.render([])
    assert kept(base) == base
    assert len(kept(variants.render(variants.VARIANTS["everything"]))) == len(base)


@pytest.mark.usefixtures("flux_bin")
def test_deleting_the_helm_release_runs_the_job(tmp_path):
    with (
        Sandbox(tmp_path, installed=False) as box,
        Flux(box, controllers=["source-controller", "helm-controller"]) as flux,
    ):
        chart = variants.readdressed(variants.ROOT, tmp_path / "copy", box.balancer.port) / "charts/fluxward"
        paths = [path for path in chart.rglob("*") if path.is_file()]
        flux.commit("default/fleet", {f"chart/{path.relative_to(chart)}": path.read_text() for path in paths})
        box.api.apply(RESTRICTED).checked()
        release = flux_samples.release(
            "default/fluxward", targetNamespace=NAMESPACE, install={"disableWait": True}
        )
        box.api.apply(release).checked()
        eventually(lambda: ready_condition(box.api.get(release).body).get("status") == "True", 120)
        start_and_hold(box)

        box.api.delete(release).checked()
        run_job(box)
        eventually(lambda: box.api.get(release).status == 404, 120)
        assert is_gone(box, CRD)
        assert_nothing_is_left_on_objects(box)


@pytest.mark.usefixtures("flux_bin")
@pytest.mark.parametrize("removal", ["it leaves Git", "its Kustomization is deleted"])
def test_flux_does_not_prune_us_so_that_the_command_can_release_the_holds(tmp_path, removal):
    with (
        Sandbox(tmp_path) as box,
        Flux(box, controllers=["source-controller", "kustomize-controller"]) as flux,
    ):
        owner = samples.kustomization("default/fluxward", path="install", prune=True)
        # Flux may not prune the second while the hold lasts, as it might have moved to the held app.
        other, near = samples.config_map("kube-public/other"), samples.config_map("default/near")
        files = {f"install/{number}.yaml": obj for number, obj in enumerate([*box.objects, other, near])}
        files["app/config.yaml"] = samples.sample("v1", "ConfigMap", "default/app")
        revision = flux.commit("default/fleet", files)
        app = samples.kustomization("default/app", labels=holds.NIGHT, path="app")
        set_policy(box, {"windows": {"night": holds.OPEN}})
        for obj in (owner, app):
            box.api.apply(obj).checked()
            flux.wait_applied(revision, f"default/{obj['metadata']['name']}")
        set_policy(box, {"windows": {"night": holds.shut()}})
        box.api.apply(READER).checked()
        holds.wait_held(box.api, app)

        if removal == "it leaves Git":
            empty = {"install/kustomization.yaml": "resources: []\n"}
            flux.commit("default/fleet", dict.fromkeys(name for name in files if "install" in name) | empty)
            eventually(lambda: not entries(box.api.get(owner).body, "status", "inventory", "entries"), 90)
        else:
            box.api.delete(owner).checked()
            eventually(lambda: box.api.get(owner).status == 404, 90)
        assert (is_gone(box, other), is_gone(box, near)) == (True, removal != "it leaves Git")
        assert [obj["kind"] for obj in box.objects if is_gone(box, obj)] == []

        result = wire.uninstall(box, "--yes")
        assert result.returncode == 0, result.stderr
        eventually(lambda: is_gone(box, near), 90)
        assert_nothing_is_left_on_objects(box)
