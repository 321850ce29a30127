"""`fluxward doctor` on a real API server. There is no kubelet, so the tests write the pods' status."""

import asyncio
import base64
import json
from contextlib import ExitStack, contextmanager

import pytest

from tests.install import variants, wire
from tests.races.faults import SecondWebhook
from tests.support import holds
from tests.support.helpers import eventually, set_policy
from tests.support.native import wait_for_leader
from webhook.cli.doctor.certificate import check_certificate
from webhook.cli.doctor.diagnosis import InstallUnderTest
from webhook.cluster.client import Client
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.processes import free_port
from webhook.sandbox.storm import at
from webhook.server.tls.authority import issue
from webhook.server.tls.pair import FILES

ADMISSION = "admissionregistration.k8s.io/v1"
DEPLOYMENT = samples.sample("apps/v1", "Deployment", "fluxward-system/fluxward")


def report_replicas(box, ready, pods=2, updated=2):
    status = {"replicas": pods, "updatedReplicas": updated, "readyReplicas": ready}
    box.api.patch(DEPLOYMENT, {"status": status}, subresource="status").checked()


def doctor(box, *flags):
    """All that is not ok, as {check: "health: message fix"}."""
    result = wire.fluxward(box, "doctor", "-o", "json", *flags)
    found = {}
    for each in json.loads(result.stdout)["checks"]:
        # That note comes and goes while the leader follows the policy. tests/status/ tests it.
        if each["health"] != "ok" and (each["check"], each["health"]) != ("status", "note"):
            found[each["check"]] = found.get(each["check"], "") + "{health}: {message} {fix}".format(**each)
            assert each["fix"] or each["health"] == "note"
    assert result.returncode == any(word in str(found) for word in ("fault: ", "unchecked: "))
    return found


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("doctor")) as box:
        yield box


@pytest.fixture
def box(running):
    report_replicas(running, 2)
    eventually(lambda: not doctor(running), 90)
    return running


@contextmanager
def created(box, obj):
    box.api.create(obj).checked()
    try:
        yield obj
    finally:
        box.api.delete(obj)


def crd(name):
    return samples.sample("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"/{name}")


@contextmanager
def without_field(box, name, field):
    """The CRD as an older release has it. `field` is a path in the schema of the stored version's spec."""
    versions = box.api.get(crd(name)).checked()["spec"]["versions"]
    index = next(index for index, version in enumerate(versions) if version["storage"])
    path = f"/spec/versions/{index}/schema/openAPIV3Schema/properties/spec/properties/{field}"
    box.api.patch(crd(name), [{"op": "move", "from": path, "path": f"{path}Other"}]).checked()
    try:
        yield
    finally:
        box.api.patch(crd(name), {"spec": {"versions": versions}}).checked()


def test_a_healthy_install_passes_every_check_and_nothing_is_stored(box):
    wait_for_leader(box.api)
    result = wire.fluxward(box, "doctor")
    lines = result.stdout.splitlines()
    assert (result.returncode, lines[-1]) == (0, "fluxward is healthy.")
    assert lines[0].startswith("Cluster: context sandbox, server https://")
    checked = {line.split()[1] for line in lines if line.startswith("ok ")}
    assert {"replicas", "certificate", "connection", "hooks", "admission", "leader", "policy"} <= checked
    assert "Native mode is installed" in result.stdout
    assert box.api.items(samples.kustomization("default/")) == []


def said_of_pod(box, status, *events):
    """What doctor says of a pod with that container status. An Event is (reason, message, time)."""
    spec = box.api.get(DEPLOYMENT).checked()["spec"]["template"]["spec"]
    pod = samples.sample(
        "v1", "Pod", "fluxward-system/p", labels={"app.kubernetes.io/name": "fluxward"}, spec=spec
    )
    about = {"kind": "Pod", "namespace": "fluxward-system", "name": "p"}
    with ExitStack() as stack:
        stack.enter_context(created(box, pod))
        statuses = [{"name": "fluxward", "ready": False, **status}]
        box.api.patch(pod, {"status": {"containerStatuses": statuses}}, subresource="status").checked()
        for number, (reason, message, time) in enumerate(events):
            fields = {"involvedObject": about, "reason": reason, "message": message, "lastTimestamp": time}
            stack.enter_context(
                created(box, samples.sample("v1", "Event", f"fluxward-system/p.{number}", **fields))
            )
        found = doctor(box)
    assert list(found) == ["replicas"]
    return found["replicas"]


@pytest.mark.parametrize("updated", [1, 2], ids=["first", "last"])
def test_a_rollout_whose_new_pod_cannot_pull_its_image_is_a_fault_though_two_are_ready(box, updated):
    report_replicas(box, 2, pods=3, updated=updated)
    said = said_of_pod(box, {"state": {"waiting": {"reason": "ImagePullBackOff", "message": "not found"}}})
    assert said.startswith(f"fault: Of 3 replicas, 2 are ready and {updated} are up to date.")
    assert "Pod p says ImagePullBackOff: not found. Push the image" in said


def test_a_pod_that_runs_and_is_not_ready_is_named(box):
    report_replicas(box, 1)
    timeout = ("Unhealthy", "Readiness probe failed: context deadline exceeded", at(1))
    said = said_of_pod(box, {"state": {"running": {}}}, timeout)
    assert "In Pod p, the container fluxward is running, and is not ready. An Event says: Readiness" in said


@pytest.mark.parametrize(
    ("reason", "code", "killed_at", "words"),
    [
        ("Completed", 0, 11, "The kubelet restarted the pod p, because it failed its startup probe. Give"),
        ("OOMKilled", 137, 11, "exited with 137 (OOMKilled), and has been restarted 2 times. Raise"),
        ("Error", 2, 5, "exited with 2 (Error), and has been restarted 2 times. The log says"),
    ],
    ids=["its probe", "its memory", "itself, and a probe the run before"],
)
def test_what_ended_a_pod_is_named(box, reason, code, killed_at, words):
    report_replicas(box, 1)
    ended = {"reason": reason, "exitCode": code, "startedAt": at(10), "finishedAt": at(12)}
    waiting = {"waiting": {"reason": "CrashLoopBackOff"}}
    assert words in said_of_pod(
        box,
        {"state": waiting, "lastState": {"terminated": ended}, "restartCount": 2},
        ("Unhealthy", "Startup probe failed: connection refused", at(11)),
        ("Killing", "Container fluxward failed startup probe, will be restarted", at(killed_at)),
    )


def test_flux_objects_in_the_namespace_that_the_hooks_skip_are_named(box):
    with created(box, samples.helm_release("fluxward-system/stray")):
        found = doctor(box)
    assert list(found) == ["namespace"]
    assert "nothing checks writes to HelmRelease stray" in found["namespace"]


def test_a_deployment_that_is_scaled_to_zero_is_a_fault(box):
    box.api.patch(DEPLOYMENT, {"spec": {"replicas": 0}}).checked()
    try:
        found = doctor(box)
    finally:
        box.api.patch(DEPLOYMENT, {"spec": {"replicas": 2}}).checked()
    assert found["replicas"].startswith("fault: The Deployment fluxward-system/fluxward is scaled to zero.")
    assert found["replicas"].endswith("kubectl -n fluxward-system scale deployment/fluxward --replicas=2")


def test_what_refuses_the_pods_is_quoted(box):
    report_replicas(box, 0)
    failure = {"type": "ReplicaFailure", "status": "True", "message": "exceeded quota: pods"}
    box.api.patch(DEPLOYMENT, {"status": {"conditions": [failure]}}, subresource="status").checked()
    try:
        found = doctor(box)
    finally:
        box.api.patch(DEPLOYMENT, {"status": {"conditions": None}}, subresource="status").checked()
    assert found["replicas"].startswith("fault: Of 2 replicas, 0 are ready")
    assert "Pods cannot be created: exceeded quota: pods Lift what refuses the pods." in found["replicas"]


@pytest.mark.parametrize(
    ("lifetime", "own_key", "health", "words"),
    [
        (86400, True, "ok", "is good until"),
        (
            86400,
            False,
            "fault",
            "default/fluxward-tls is bad: tls.key is missing, encrypted, too weak, or not",
        ),
        (-1, True, "fault", "is bad: the API server would refuse tls.crt: certificate has expired"),
        (300, True, "fault", "The certificate in the Secret default/fluxward-tls expires at"),
    ],
)
def test_a_bad_or_expiring_certificate_is_a_fault(running, lifetime, own_key, health, words):
    """The Secret is in a namespace where no replica would replace it."""

    async def diagnose():
        async with await Client.connect(str(running.plane.kubeconfig)) as client:
            return [each async for each in check_certificate(InstallUnderTest(client, "default", {}))]

    pair, other = (issue(["fluxward.default.svc"], lifetime) for _ in range(2))
    files = zip(FILES, (pair.certificate, (pair if own_key else other).key, pair.ca), strict=True)
    data = {name: base64.b64encode(content).decode() for name, content in files}
    with created(running, samples.sample("v1", "Secret", "default/fluxward-tls", data=data)):
        [found] = asyncio.run(diagnose())
    assert found.health == health
    assert words in found.message


def test_crds_that_are_too_old_for_a_feature_are_notes(box):
    with (
        without_field(box, "helmreleases.helm.toolkit.fluxcd.io", "dependsOn/items/properties/readyExpr"),
        without_field(box, "resourcesetinputproviders.fluxcd.controlplane.io", "schedule"),
    ):
        found = doctor(box)
    assert found.keys() == {"flux", "operators"}
    assert found["flux"].startswith("note: The HelmRelease CRD has no readyExpr")
    assert found["operators"].startswith("note: The ResourceSetInputProvider CRD has no spec.schedule")


def test_grafana_operator_4_is_a_note(box):
    new, old = crd("grafanadashboards.grafana.integreatly.org"), crd("grafanadashboards.integreatly.org")
    new["spec"] = box.api.get(new).checked()["spec"]
    old["spec"] = new["spec"] | {"group": "integreatly.org"}
    with created(box, old):
        assert not doctor(box), "a CRD that is left over from version 4 does no harm"
        box.api.delete(new).checked()
        try:
            eventually(lambda: box.api.get(new).status == 404)
            found = doctor(box)
        finally:
            box.add_crds([new])
    assert found["operators"].startswith("note: grafana-operator 4 is installed")


def test_a_missing_hook_is_a_fault_even_if_it_is_never_armed(box):
    names = [f"{name}.fluxward.io" for name in ("flux-status", "status", "policy", "window-name")]
    stored = [box.api.get(each).checked()["webhooks"] for each in wire.CONFIGURATIONS]
    try:
        for each, hooks in zip(wire.CONFIGURATIONS, stored, strict=True):
            box.api.patch(each, {"webhooks": [hook for hook in hooks if hook["name"] not in names]}).checked()
        found = doctor(box)
    finally:
        for each, hooks in zip(wire.CONFIGURATIONS, stored, strict=True):
            box.api.patch(each, {"webhooks": hooks}).checked()
    assert list(found) == ["hooks"]
    assert found["hooks"].startswith(f"fault: These hooks are missing: {', '.join(names)}. Apply")


@pytest.mark.parametrize("reason", [{}, {"reason": "Forbidden"}], ids=["422", "403"])
def test_an_admission_policy_that_denies_the_dry_runs_is_named_and_stops_the_arming(box, reason):
    def disarmed_for_the_denial():
        box.api.patch(wire.CONFIGURATIONS[1], [{"op": "add", "path": "/webhooks/0/rules", "value": []}])
        return "ValidatingAdmissionPolicy 'teams'" in box.replicas[0].probe("/readyz")

    rule = {"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["CREATE"]}
    policy = samples.sample(ADMISSION, "ValidatingAdmissionPolicy", "/teams")
    policy["spec"] = {
        "matchConstraints": {"resourceRules": [rule | {"resources": ["configmaps", "kustomizations"]}]},
        "validations": [{"expression": "false", "message": "name a team", **reason}],
    }
    binding = samples.sample(ADMISSION, "ValidatingAdmissionPolicyBinding", "/teams")
    binding["spec"] = {"policyName": "teams", "validationActions": ["Deny"]}
    with created(box, policy), created(box, binding):
        found = eventually(lambda: (found := doctor(box)).keys() == {"connection", "admission"} and found)
        eventually(disarmed_for_the_denial)
        assert "not armed, so they check nothing: graph.fluxward.io." in doctor(box)["hooks"]
    for words in found.values():
        assert words.startswith("unchecked: The ValidatingAdmissionPolicy teams denied a dry run")
        assert "name a team" in words
    assert "Exempt the ConfigMap fluxward-probe, which has the label fluxward.io/probe" in found["connection"]
    assert "Exempt the Kustomization default/fluxward-doctor" in found["admission"]
    eventually(lambda: not doctor(box))


def test_another_webhook_that_denies_a_dry_run_is_named(box):
    with SecondWebhook(box, denies_all=True):
        found = eventually(lambda: doctor(box))
    assert found["admission"].startswith("unchecked: The webhook second.example.com denied a dry run")
    assert "Exempt the Kustomization default/fluxward-doctor" in found["admission"]
    eventually(lambda: not doctor(box))


def test_a_firewall_is_told_from_a_fault_of_the_replicas(box):
    wire.readdress(box, box.balancer.port, closed := free_port())
    try:
        found = eventually(lambda: (found := doctor(box)).keys() == {"connection", "admission"} and found)
        report_replicas(box, 0)
        with_no_pod = doctor(box)["connection"]
    finally:
        wire.readdress(box, closed, box.balancer.port)
    assert all(words in found["connection"] for words in ("connection refused", "port 9443", "break-glass"))
    assert "Every write that adds a dependency is refused" in found["admission"]
    assert "Fix the replicas first" in with_no_pod
    assert "GKE" not in with_no_pod


def test_a_mutating_hook_that_is_silently_skipped_is_a_fault(box):
    def select(selector):
        index = list(wire.hooks(box.api)).index("mutate.fluxward.io")
        patch = [{"op": "replace", "path": f"/webhooks/{index}/objectSelector", "value": selector}]
        box.api.patch(wire.CONFIGURATIONS[0], patch).checked()

    select({"matchLabels": {"no": "such"}})
    try:
        assert "without fluxward's annotations" in eventually(lambda: doctor(box))["admission"]
    finally:
        select({})


def test_audit_only_and_a_feature_gate_are_notes_and_no_faults(box):
    flux = samples.sample("apps/v1", "Deployment", "default/kc", labels={"app.kubernetes.io/part-of": "flux"})
    flux["spec"] = box.api.get(DEPLOYMENT).checked()["spec"]
    flux["spec"]["template"]["spec"]["containers"][0]["args"] = [
        "--feature-gates=AdditiveCELDependencyCheck=true"
    ]
    set_policy(box, {"auditOnly": True})
    try:
        with created(box, flux):
            found = doctor(box)
    finally:
        set_policy(box, None)
    assert {check: words[:5] for check, words in found.items()} == dict.fromkeys(
        ["admission", "policy", "flux"], "note:"
    )


def test_holds_are_named_and_are_a_fault_once_no_hook_protects_them(tmp_path):
    """Someone deletes the hooks while the pods are dead. Breaking the glass must still release the holds."""
    with Sandbox(tmp_path) as box:
        set_policy(box, {"windows": {"night": holds.shut()}})
        shop = holds.install(box.api, samples.kustomization("default/shop", labels=holds.NIGHT))
        holds.wait_held(box.api, shop)
        assert doctor(box)["holds"].startswith("note: A window or a freeze holds Kustomization default/shop.")

        box.replicas[0].process.end()
        box.api.patch(wire.CONFIGURATIONS[0], [{"op": "remove", "path": "/webhooks/0"}]).checked()
        found = doctor(box)
        assert "These hooks are missing: hold.fluxward.io." in found["hooks"]
        assert found["holds"].startswith("fault: No hook protects these held objects")

        for configuration in wire.CONFIGURATIONS:
            box.api.delete(configuration).checked()
        result = wire.fluxward(box, "break-glass")
        assert (result.returncode, "\n  Kustomization default/shop\n" in result.stdout) == (0, True)
        assert not holds.is_suspended(box.api, shop)
        assert "Check --context" in wire.fluxward(box, "break-glass").stderr


def test_a_chart_that_is_already_in_default_upgrades_is_armed_and_is_tried_from_another(tmp_path):
    with Sandbox(tmp_path, installed=False) as box:
        chart = variants.readdressed(variants.ROOT, tmp_path / "copy", box.balancer.port) / "charts/fluxward"
        (earlier := tmp_path / "earlier").mkdir()
        (earlier / "Chart.yaml").write_text("{apiVersion: v2, name: fluxward, version: 0.0.1}")
        for verb, folder in (("install", earlier), ("upgrade", chart)):
            result = variants.helm(tmp_path, verb, "fluxward", folder, f"--kubeconfig={box.plane.kubeconfig}")
            assert result.returncode == 0, result.stderr
        variants.adopt(box, "default")
        box.start_replica("--namespace=default")
        eventually(lambda: list(doctor(box, "--namespace=default")) == ["replicas"], 90)


def test_what_the_user_may_not_read_is_never_called_healthy(box):
    rbac = "rbac.authorization.k8s.io"
    rule = {"apiGroups": ["admissionregistration.k8s.io"], "resources": ["*"], "verbs": ["get"]}
    role = samples.sample(f"{rbac}/v1", "ClusterRole", "/viewer", rules=[rule])
    binding = samples.sample(
        f"{rbac}/v1", "ClusterRoleBinding", "/viewer", subjects=[{"kind": "User", "name": "v"}]
    )
    binding["roleRef"] = {"apiGroup": rbac, "kind": "ClusterRole", "name": "viewer"}
    with created(box, role), created(box, binding):
        eventually(lambda: box.api.as_user("v").get(wire.CONFIGURATIONS[0]).ok)
        found = doctor(box, "--as=v")
    assert {"certificate", "connection", "admission", "leader"} <= found.keys()
    assert {words.partition(":")[0] for words in found.values()} == {"unchecked"}
    assert all(words.endswith("Run this as a user who may do that.") for words in found.values())


def test_from_an_empty_cluster_to_dead_pods_each_fault_has_its_fix(tmp_path):
    with Sandbox(tmp_path, installed=False, replica_count=0) as box:
        assert "There is no MutatingWebhookConfiguration" in doctor(box)["hooks"]
        box.install()
        box.api.apply(samples.policy(windows={"night": [{"cron": "never"}]})).checked()
        found = doctor(box)
        assert "not armed" in found["hooks"]
        assert "fluxward-tls does not exist" in found["certificate"]
        assert "cycle was admitted" in found["admission"]
        assert "No replica leads" in found["leader"]
        assert "windows.night" in found["policy"]

        box.api.apply(samples.policy(lint={"from-a-later-release": "off"})).checked()
        assert doctor(box)["policy"].startswith("note: The policy is in force without")

        replica = box.start_replica("--shutdown-delay=0s")
        box.wait_for_hooks()
        replica.process.stop()
        wipe = [{"op": "remove", "path": "/webhooks/0/clientConfig/caBundle"}]
        box.api.patch(wire.CONFIGURATIONS[1], wipe).checked()
        assert "does not trust the Secret fluxward-system/fluxward-tls: graph." in doctor(box)["certificate"]
