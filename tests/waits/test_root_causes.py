"""`fluxward why` with no object, and the waits other than `dependsOn`. The tests play Flux's part."""

import json

import pytest

from tests.support.helpers import eventually, owned_by
from tests.support.incidents import fluxward
from tests.waits.states import TIME, fetched, ready, repository, running, stored, unready, view_of, waiting
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.duration import format_time, parse_time
from webhook.model.hold import Hold
from webhook.model.names import HELD
from webhook.reports.root_causes import is_blocked
from webhook.rules.waits.root_causes import WaitDiagnosis
from webhook.sandbox.samples import helm_release, kustomization, sample

NOW = parse_time(TIME) + 20
FLEET = stored(repository("n/fleet"), fetched("r2"))
CHART = stored(sample("source.toolkit.fluxcd.io/v1", "OCIRepository", "n/chart", spec={}), fetched())
RELEASE = stored(helm_release("n/app", labels=owned_by("n/parent")), ready())
LATE = "timeout waiting for: [HelmRelease/n/app status: 'InProgress']"


def diagnose(*objects):
    view = view_of(*objects, FLEET, CHART)[1]
    return WaitDiagnosis(view, view.world.all_objects(), NOW).run()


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


def test_a_failed_release_is_explained_by_its_workloads_pod(sandbox, stage):
    ns, labels = stage.ns, {"app": "web"}
    pod = {"containers": [{"name": "web", "image": "web.invalid/web"}]}
    template = {"metadata": {"labels": labels}, "spec": pod}
    stage.put(
        sample(
            "apps/v1",
            "Deployment",
            f"{ns}/web",
            spec={"selector": {"matchLabels": labels}, "template": template},
        )
    )
    state = {"waiting": {"reason": "ImagePullBackOff", "message": "no such image"}}
    container = {"name": "web", "image": "", "imageID": "", "ready": False, "restartCount": 0, "state": state}
    stage.put(sample("v1", "Pod", f"{ns}/web-1", labels=labels, spec=pod), {"containerStatuses": [container]})
    late = f"Helm install failed: timeout waiting for: [Deployment/{ns}/web status: 'InProgress']"
    stage.put(helm_release(f"{ns}/web"), unready("InstallFailed", late))
    assert "Pod web-1 says ImagePullBackOff: no such image" in fluxward(sandbox, "why", "hr/web", "-n", ns)[1]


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
        0,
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
