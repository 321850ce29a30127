"""`fluxward why` with no object, and the waits other than `dependsOn`. The tests play Flux's part."""

import json
import re
import time

import pytest

from tests.support.causes import HEALTHY
from tests.support.helpers import eventually, owned_by
from tests.support.incidents import deployment, fluxward
from tests.waits.stage import Stage
from tests.waits.states import TIME, fetched, ready, repository, running, stored, unready, view_of, waiting
from webhook.cli.reports.root_causes import is_blocked
from webhook.kinds.health import read_controller
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.kube.duration import format_time, parse_time
from webhook.model.kube.raw import name_of, ref_of
from webhook.model.names import HELD
from webhook.model.objects import Target
from webhook.model.stored.hold import Hold
from webhook.rules.explain.notices import notice
from webhook.rules.explain.root_causes import WaitDiagnosis
from webhook.rules.waits.states import still_blamed
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import CONTROLLERS
from webhook.sandbox.processes import LOOPBACK, free_port
from webhook.sandbox.samples import helm_release, kustomization, namespace, sample

NOW = parse_time(TIME) + 20
FLEET = stored(repository("n/fleet"), fetched("r2"))
CHART = stored(sample("source.toolkit.fluxcd.io/v1", "OCIRepository", "n/chart", spec={}), fetched())
RELEASE = stored(helm_release("n/app", labels=owned_by("n/parent")), ready())
LATE = "timeout waiting for: [HelmRelease/n/app status: 'InProgress']"


def diagnose(*objects):
    context = view_of(*objects, FLEET, CHART)[1]
    return WaitDiagnosis(context, context.cluster.all_objects(), NOW).run()


def causes(*objects):
    return [(root.cause.target.ref, root.cause.reason, root.count) for root in diagnose(*objects).causes]


def layer(name, status, *dependencies, **spec):
    return stored(kustomization(f"n/{name}", *dependencies, **spec), status)


def test_each_cause_comes_once_and_the_one_that_blocks_most_first():
    objects = [
        layer("a", unready("BuildFailed")),
        layer("b", unready("ReconciliationFailed")),
        layer("left", waiting(), "b"),
        layer("right", waiting(), "b"),
        layer("top", waiting(), "left", "right", "a"),
        layer("fine", ready("r2")),
    ]
    assert causes(*objects) == [("n/b", "ReconciliationFailed", 3), ("n/a", "BuildFailed", 1)]
    assert [target.ref for target in diagnose(*objects).causes[0].blocks] == ["n/left", "n/right", "n/top"]


def test_a_root_that_applies_itself_blocks_nothing():
    assert causes(layer("root", ready("r2"), labels=owned_by("n/root"), wait=True)) == []


@pytest.mark.parametrize(
    ("parent", "count"),
    [
        (layer("parent", unready("BuildFailed")), 1),
        (layer("parent", unready("HealthCheckFailed", LATE), wait=True), 0),
        (layer("parent", running(observedGeneration=1, lastAppliedRevision="r2")), 0),
    ],
    ids=["failed before applying", "failed after applying", "a routine run"],
)
def test_a_parent_blocks_its_child_only_while_it_withholds_a_change(parent, count):
    [(_, _, blocked)] = causes(parent, RELEASE)
    assert blocked == count


@pytest.mark.parametrize(("applied", "blocked"), [("r1", True), ("r2", False)])
def test_a_hold_blocks_only_when_a_change_waits_and_is_never_resumed(applied, blocked):
    hold = {HELD: Hold(window="night", until=NOW + 3600).encode()}
    diagnosis = diagnose(layer("parent", ready(applied), suspend=True, annotations=hold), RELEASE)
    [root] = diagnosis.causes
    assert (root.cause.reason, root.count, root.cause.retry_at, is_blocked(diagnosis)) == (
        "Held",
        blocked,
        NOW + 3600,
        blocked,
    )
    assert 'held by window "night"' in root.cause.what
    assert "fluxward allow kustomization/parent -n n" in root.cause.advice


def test_a_hold_that_the_user_has_also_suspended_needs_resuming():
    hold = {HELD: Hold(window="night", suspended_by=("by-hand",)).encode()}
    [root] = diagnose(layer("parent", ready("r1"), suspend=True, annotations=hold)).causes
    assert "flux resume" in root.cause.advice
    assert "also held" in root.cause.what


@pytest.mark.parametrize(
    ("busy", "shard", "reason"),
    [(4, None, "WorkersStarved"), (3, None, "NotObserved"), (4, "b", "NotObserved")],
)
def test_workers_are_starved_only_by_enough_runs_of_the_same_controller(busy, shard, reason):
    others = [
        layer(f"busy-{number}", running(), labels=shard and {"sharding.fluxcd.io/key": shard})
        for number in range(busy)
    ]
    assert causes(layer("new", None), *others)[0][1] == reason


def test_a_parent_whose_children_have_recovered_is_told_to_retry():
    [root] = diagnose(
        layer("parent", unready("HealthCheckFailed", LATE), wait=True, retryInterval="5m"), RELEASE
    ).causes
    assert root.cause.retry_at == parse_time(TIME) + 300
    assert "flux reconcile kustomization parent -n n" in root.cause.advice


def waiting_container(reason, message):
    container = {"name": "one", "image": "", "imageID": "", "ready": False, "restartCount": 0}
    return {"containerStatuses": [container | {"state": {"waiting": {"reason": reason, "message": message}}}]}


def test_a_failed_release_is_explained_by_its_workloads_pod(sandbox, stage):
    ns = stage.ns
    template = stage.put(deployment(f"{ns}/web"))["spec"]["template"]
    pod = sample("v1", "Pod", f"{ns}/web-1", spec=template["spec"], **template["metadata"])
    stage.put(pod, waiting_container("ImagePullBackOff", "no such image"))
    error = f"Helm install failed: timeout waiting for: [Deployment/{ns}/web status: 'InProgress']"
    stage.put(helm_release(f"{ns}/web"), unready("InstallFailed", error))
    assert "Pod web-1 says ImagePullBackOff: no such image" in fluxward(sandbox, "why", "hr/web", "-n", ns)[1]


def test_a_release_whose_workload_came_up_after_its_timeout_needs_no_commit(sandbox, stage):
    stage.put(deployment(f"{stage.ns}/web"), HEALTHY["Deployment"])
    error = f"Helm install failed: timeout waiting for: [Deployment/{stage.ns}/web status: 'InProgress']"
    stage.put(helm_release(f"{stage.ns}/web"), unready("InstallFailed", error))
    assert "Fix:    Nothing that it checks" in fluxward(sandbox, "why", "hr/web", "-n", stage.ns)[1]


def test_a_release_that_still_waits_for_a_crashing_pod_is_not_just_running(sandbox, stage):
    def found():
        answer = json.loads(fluxward(sandbox, "why", "hr/web", "-n", stage.ns, "-o", "json")[1])
        return [(cause["kind"], cause["reason"], cause["category"]) for cause in answer["causes"]]

    status, web = running().for_kind("HelmRelease"), deployment(f"{stage.ns}/web")
    for item in status["conditions"]:
        item["lastTransitionTime"] = format_time(time.time())
    web["metadata"]["labels"] = owned_by(f"{stage.ns}/web", "helm.toolkit.fluxcd.io")
    template = stage.put(web)["spec"]["template"]
    stage.put(helm_release(f"{stage.ns}/web"), status)
    pod = stage.put(sample("v1", "Pod", f"{stage.ns}/web-1", spec=template["spec"], **template["metadata"]))
    assert found() == [("Deployment", "InProgress", "running")]
    stage.report(pod, waiting_container("CrashLoopBackOff", "back-off 20s"))
    assert found() == [("Deployment", "CrashLoopBackOff", "unhealthy")]


def test_a_long_error_keeps_its_middle(sandbox, stage):
    stage.layer("app", status=unready("BuildFailed", f"{'before ' * 80}the point{' after' * 80}"))
    assert "before the point after" in fluxward(sandbox, "why", "ks/app", "-n", stage.ns)[1]


@pytest.fixture
def tenant(stage):
    """A user who may read the Kustomizations and HelmReleases of one namespace, and nothing else."""
    group, kinds, user = "rbac.authorization.k8s.io", (KUSTOMIZATION, HELM_RELEASE), f"tenant-{stage.ns}"
    rules = [
        {"apiGroups": [kind.group], "resources": [kind.plural], "verbs": ["get", "list"]} for kind in kinds
    ]
    stage.put(sample(f"{group}/v1", "Role", f"{stage.ns}/read", rules=rules))
    binding = {
        "roleRef": {"apiGroup": group, "kind": "Role", "name": "read"},
        "subjects": [{"kind": "User", "name": user}],
    }
    stage.put(sample(f"{group}/v1", "RoleBinding", f"{stage.ns}/read", **binding))
    eventually(lambda: stage.api.as_user(user).get(kustomization(f"{stage.ns}/none")).status == 404)
    return "--as", user


def test_a_tenants_rights_are_enough_and_what_is_hidden_is_never_called_fine(sandbox, stage, tenant, capsys):
    stage.layer("calm", "infra/base", status=ready())
    status, out = fluxward(sandbox, "why", "-n", stage.ns, "--exit-code", *tenant)
    assert (status, out.splitlines()[0]) == (
        3,
        f"Nothing that you can see is blocked in namespace {stage.ns} (1 ready).",
    )
    assert f"GitRepository {stage.ns}/fleet" in out

    stage.layer("app", "infra/db", status=waiting("infra/db"))
    status, out = fluxward(sandbox, "why", "-n", stage.ns, "--exit-code", "-o", "json", *tenant)
    [cause] = json.loads(out)["causes"]
    assert (status, cause["object"], cause["category"]) == (1, "infra/db", "unreadable")
    assert cause["blocks"] == [{"kind": "Kustomization", "object": f"{stage.ns}/app"}]

    tree = fluxward(sandbox, "graph", "-n", stage.ns, *tenant)[1].replace(" *", "")
    assert "infra/base [unreadable]" in tree
    assert f"{stage.ns}/app [waiting]" in tree
    assert fluxward(sandbox, "why", "-A", *tenant)[0] == 2
    assert "forbidden" in capsys.readouterr().err


def test_with_no_namespace_it_reads_the_whole_cluster(sandbox, stage):
    stage.layer("db", status=unready("BuildFailed"))
    for flags in ((), ("-A",)):
        status, out = fluxward(sandbox, "why", "-o", "json", *flags)
        assert status == 0
        assert f"{stage.ns}/db" in [cause["object"] for cause in json.loads(out)["causes"]]


def test_a_failure_is_as_old_as_the_wait_of_its_dependents_although_a_retry_reset_its_time():
    retried = unready("BuildFailed")
    for item in retried["conditions"]:
        item["lastTransitionTime"] = format_time(NOW - 1)
    [root] = diagnose(layer("db", retried), layer("app", waiting("n/db"), "db")).causes
    assert root.cause.since == parse_time(TIME)


def test_an_object_with_two_owners_is_blocked_by_either():
    labels = owned_by("n/parent") | owned_by("n/umbrella", "helm.toolkit.fluxcd.io")
    child = stored(helm_release("n/app", labels=labels), ready())
    assert causes(layer("parent", ready("r1"), suspend=True), child) == [("n/parent", "Suspended", 1)]


def test_a_held_release_says_that_a_new_chart_waits():
    marks = {HELD: Hold(window="night").encode()}
    held = stored(helm_release("n/app", suspend=True, annotations=marks), ready(lastAttemptedRevision="r0"))
    diagnosis = diagnose(held)
    assert is_blocked(diagnosis)
    assert "r1 is waiting" in diagnosis.causes[0].cause.what


def causes_under(controller, status, *objects):
    context = view_of(*objects, FLEET, CHART)[1]
    context.controllers[name_of(ref_of(controller))] = read_controller(
        stored(controller, status), CONTROLLERS
    )
    roots = WaitDiagnosis(context, context.cluster.all_objects(), NOW).run().causes
    return [(root.cause.target.ref, root.cause.reason, root.count) for root in roots]


@pytest.mark.parametrize(
    ("name", "replicas", "reason", "count"),
    [("kustomize-controller", 0, "ScaledToZero", 5), ("helm-controller", 1, "Unavailable", 1)],
)
def test_a_controller_with_no_pod_is_the_one_cause_of_all_that_it_has_left(name, replicas, reason, count):
    objects = [layer("parent", ready("r2")), RELEASE]
    if name == "kustomize-controller":
        objects += [layer("new", None), layer("behind", ready("r1")), layer("cut-off", running())]
    found = causes_under(deployment(f"flux-system/{name}", replicas), {"observedGeneration": 1}, *objects)
    assert found == [(f"flux-system/{name}", reason, count)]


@pytest.mark.parametrize(("busy", "reason"), [(5, "NotObserved"), (6, "WorkersStarved")])
def test_the_number_of_workers_is_the_deployments(busy, reason):
    controller = deployment("flux-system/kustomize-controller", 1, "--concurrent=6", "--concurrent-ssa=2")
    objects = [layer("new", None), *(layer(f"busy-{number}", running()) for number in range(busy))]
    assert causes_under(controller, {"observedGeneration": 1, "readyReplicas": 1}, *objects)[0][1] == reason


def test_a_crashed_source_controller_is_named_although_every_status_says_ready(tmp_path):
    """In a cluster of its own, where it blocks no other test's objects."""
    with Sandbox(tmp_path, installed=False) as sandbox:
        stage = Stage(sandbox.api, "flux-system")
        stage.put(namespace("flux-system"))
        stage.put(repository("flux-system/fleet"), fetched())
        stage.layer("app", status=ready())
        assert fluxward(sandbox, "why", "--exit-code")[0] == 0

        controller = stage.put(deployment("flux-system/source-controller"), {"observedGeneration": 1})
        template = controller["spec"]["template"]
        pod = sample("v1", "Pod", "flux-system/one", spec=template["spec"], **template["metadata"])
        stage.put(pod, waiting_container("CrashLoopBackOff", "back-off 5m0s"))
        status, out = fluxward(sandbox, "why", "--exit-code")
    assert (status, out.splitlines()[0]) == (1, "1 root cause in the cluster (1 stale).")
    assert "Deployment flux-system/source-controller: CrashLoopBackOff, blocks 1 object" in out


def late(*names):
    listed = ", ".join(f"{name} status: 'InProgress'" for name in names)
    return unready("HealthCheckFailed", f"timeout waiting for: [{listed}]")


def test_the_leader_keeps_blaming_a_workload_while_a_retry_hides_it():
    """Otherwise the cause would change with every retry, and the alert would never fire."""
    retrying = running(history=[{"lastReconciledStatus": "HealthCheckFailed"}])
    blamed, seen = {}, []
    for status in (late("Deployment/n/web"), retrying, retrying, ready("r2"), retrying):
        context = view_of(layer("web", status, wait=True), FLEET)[1]
        context.blamed_before = blamed
        context.blamed_before = blamed = still_blamed(context)
        roots = WaitDiagnosis(context, context.cluster.all_objects(), NOW).run().causes
        seen += [(root.cause.target.kind, root.cause.category) for root in roots]
    assert seen == [("Deployment", "unhealthy")] * 3 + [("Kustomization", "failed")]


def test_a_retry_brings_no_second_event():
    retrying = running(history=[{"lastReconciledStatus": "ReconciliationFailed"}])
    said = []
    for status in (unready("ReconciliationFailed"), retrying):
        diagnosis = diagnose(layer("app", waiting(), "db"), layer("db", status))
        said.append(notice(diagnosis.context.cluster.all_objects()[0], diagnosis.causes[0].cause))
    assert [bool(words) for words in said] == [True, False]


def told(name, *objects):
    diagnosis = diagnose(*objects)
    obj = diagnosis.context.cluster.find(Target(KUSTOMIZATION.name, f"n/{name}"))
    [root] = diagnosis.causes_of(obj.target)
    return notice(obj, root.cause)[1]


def test_an_event_names_only_what_lies_in_a_namespace_that_its_object_names():
    objects = [
        layer("near", waiting(), "rival/gateway"),
        layer("far", waiting(), "near"),
        stored(kustomization("rival/gateway", "merger"), waiting()),
        stored(kustomization("rival/merger"), unready("BuildFailed")),
        stored(repository("rival/fleet"), fetched()),
    ]
    assert "blocked by Kustomization rival/merger (BuildFailed)." in told("near", *objects)
    assert not re.search("rival|merger|BuildFailed", told("far", *objects))
    assert "(failed)" in told("far", *objects)


def test_an_event_names_an_object_without_a_namespace_only_if_its_own_object_does():
    objects = [layer("checks", late("Namespace/merger"), wait=True), layer("app", waiting(), "checks")]
    assert "blocked by Namespace merger" in told("checks", *objects)
    assert "merger" not in told("app", *objects)


def custom_kind(group, kind, *versions, **spec):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    plural = f"{kind.lower()}s"
    served = [{"name": name, "served": True, "storage": name == "v1", "schema": schema} for name in versions]
    spec |= {
        "group": group,
        "scope": "Cluster",
        "names": {"kind": kind, "plural": plural},
        "versions": served,
    }
    return sample("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"/{plural}.{group}", spec=spec)


def test_a_cluster_scoped_object_with_the_name_of_a_flux_kind_gives_its_own_error(sandbox, stage):
    group = f"{stage.ns}.test"
    sandbox.add_crds([custom_kind(group, "Bucket", "v1")])
    status = {"conditions": [{"type": "Ready", "status": "False", "reason": "Denied", "message": "no quota"}]}
    stage.put(sample(f"{group}/v1", "Bucket", "/logs", status=status))
    stage.put(repository(f"{stage.ns}/fleet"), fetched())
    checks = [{"apiVersion": f"{group}/v1", "kind": "Bucket", "name": "logs"}]
    stage.layer("app", status=late("Bucket/logs"), healthChecks=checks)
    [cause] = json.loads(fluxward(sandbox, "why", "-n", stage.ns, "-o", "json")[1])["causes"]
    assert cause["message"] == "Bucket logs is not ready (Denied): no quota"


def test_an_api_that_is_down_does_not_stop_the_answer(sandbox, stage, request):
    group = f"{stage.ns}.test"
    nobody = {
        "clientConfig": {"url": f"https://{LOOPBACK}:{free_port()}"},
        "conversionReviewVersions": ["v1"],
    }
    crd = custom_kind(group, "Widget", "v1", "v2")
    sandbox.add_crds([crd])
    request.addfinalizer(lambda: stage.put(crd))
    widget = stage.put(sample(f"{group}/v1", "Widget", "/one"))
    stage.put(custom_kind(group, "Widget", "v1", "v2", conversion={"strategy": "Webhook", "webhook": nobody}))
    eventually(lambda: stage.api.get(widget | {"apiVersion": f"{group}/v2"}).status == 500)
    checks = [{"apiVersion": f"{group}/v2", "kind": "Widget", "name": "one"}]
    stage.layer("app", status=late("Widget/one"), healthChecks=checks)
    status, out = fluxward(sandbox, "why", "ks/app", "-n", stage.ns)
    assert (status, "Widget one failed the health check" in out) == (0, True)
    assert "could not read Widget one" in out


@pytest.mark.parametrize(
    ("denial", "root"),
    [
        ("Kustomization n/b: this cluster has no window", "n/parent"),
        ("Kustomization n/a: dependency cycle: n/a -> n/b -> n/a.", "n/parent"),
        ("Kustomization n/bb: dependency cycle: n/bb -> n/bb.", "n/b"),
    ],
)
def test_a_missing_child_is_found_in_the_denied_dry_run_of_another_object(denial, root):
    said = 'Kustomization/n/z dry-run failed: admission webhook "graph.fluxward.io" denied the request: '
    parent = layer("parent", unready("ReconciliationFailed", said + denial))
    found = causes(parent, layer("a", waiting(), "b", labels=owned_by("n/parent")))
    assert found[0][0] == "n/parent"  # which may also be about to apply what is missing
    assert ("n/b" in [ref for ref, *_ in found]) == (root == "n/b")
