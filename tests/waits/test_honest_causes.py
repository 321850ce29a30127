"""Where a status is easy to misread: what is young, what is already fixed, and what cannot be known."""

import pytest

from tests.support import node
from tests.support.helpers import owned_by
from tests.support.recordings import recorded_incident
from tests.waits.states import (
    TIME,
    condition,
    fetched,
    ready,
    repository,
    running,
    stored,
    unready,
    view_of,
    waiting,
)
from webhook.kinds.health import ObjectHealth, read_controller
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.failure_messages import MissingKind
from webhook.model.kube.duration import format_time, parse_time
from webhook.model.kube.selectors import format_selector, parse_selector, selects
from webhook.model.names import HELD, Mode
from webhook.model.objects import Target
from webhook.model.stored.hold import Hold
from webhook.rules.explain.notices import notice
from webhook.rules.explain.pods import pod_trouble, with_events, with_log
from webhook.rules.explain.root_causes import WaitDiagnosis
from webhook.rules.graph.wrong_kind import wrong_kind
from webhook.rules.inject.modes import READY_EXPRS
from webhook.rules.waits.waiting import passes
from webhook.sandbox.flux import CONTROLLERS
from webhook.sandbox.samples import helm_release, kustomization, sample

ZERO = parse_time(TIME)
FLEET = stored(repository("n/fleet"), fetched("r2"))
SHARD = "sharding.fluxcd.io/key"


def layer(name, status, *dependencies, metadata=None, **spec):
    return stored(kustomization(f"n/{name}", *dependencies, **spec), status, **(metadata or {}))


def causes(*objects, age=600, **more):
    context = view_of(FLEET, *objects)[1]
    vars(context).update(more)
    return [
        root.cause for root in WaitDiagnosis(context, context.cluster.all_objects(), ZERO + age).run().causes
    ]


def incident(name):
    objects = recorded_incident(name, "n", ZERO)
    return sorted(objects, key=lambda obj: obj["kind"] not in ("Kustomization", "HelmRelease"))


@pytest.mark.parametrize(("age", "category"), [(5, "running"), (600, "queued")])
@pytest.mark.parametrize("status", [None, ready("r1"), waiting()], ids=["new", "old revision", "due"])
def test_what_flux_has_not_started_on_is_a_fault_only_after_a_minute(status, age, category):
    [cause] = causes(layer("app", status, metadata={"creationTimestamp": TIME}), age=age)
    assert (cause.category, "coming up" in cause.advice) == (category, age == 5)


def test_the_leader_has_no_warning_for_a_healthy_bootstrap_however_slow():
    """It reads no workload, and raises an Event for any lasting cause that is not `running`."""
    found = causes(*incident("bootstrap"), age=300)
    assert sorted((cause.reason, cause.category) for cause in found) == [
        ("Missing", "running"),
        ("Running", "running"),
    ]


def test_the_leader_tells_no_team_that_a_broken_root_blocks_it():
    context = view_of(*incident("root-broken"))[1]
    [root] = WaitDiagnosis(context, context.cluster.all_objects(), ZERO).run().causes
    told = [notice(context.cluster.find(target), root.cause) for group in root.groups for target in group]
    assert told == [None]


def test_a_missing_object_comes_after_the_failure_that_may_be_keeping_it_away():
    waiters = [layer(name, waiting(), "db") for name in "abc"]
    first, second = causes(*waiters, layer("infra", unready("BuildFailed")))
    assert (first.target.ref, second.category) == ("n/infra", "missing")
    assert "Kustomization n/infra has yet to apply its latest revision, and may bring it." in second.what


def test_a_run_of_a_later_revision_is_not_the_old_failure():
    def reason(revision):
        history = [{"lastReconciledStatus": "ReconciliationFailed", "metadata": {"revision": revision}}]
        return causes(layer("app", running(history=history, lastAttemptedRevision="r2")), age=5)[0].reason

    assert (reason("r2"), reason("r1")) == ("Retrying", "Running")


def test_a_failure_says_that_its_owner_has_a_revision_to_try():
    child = layer("app", unready("BuildFailed", lastAttemptedRevision="r2"), labels=owned_by("n/root"))
    cause = causes(child, layer("root", ready("r1")), age=5)[0]
    assert "Flux already has the revision r2 for Kustomization n/root" in cause.what
    assert cause.advice.startswith("If that change has no fix")


def test_a_wait_that_leads_nowhere_is_unknown_and_no_all_clear():
    """For a moment a Kustomization is ready while its history still has the failure, and `settled` waits."""
    settled = {"name": "db", "readyExpr": READY_EXPRS[KUSTOMIZATION, Mode.SETTLED]}
    db = layer("db", ready("r2", history=[{"lastReconciledStatus": "ReconciliationFailed"}]))
    assert [(item.target.ref, item.reason) for item in causes(layer("app", waiting(), settled), db)] == [
        ("n/app", "Unknown")
    ]


@pytest.mark.parametrize(
    ("shards", "reason", "words"),
    [
        (None, "OldRevision", f"It has the label {SHARD}=b."),
        ([f"!{SHARD}", f"{SHARD}=a"], "NoController", "Correct the label"),
        ([f"!{SHARD}", f"{SHARD} in (a, b)"], "OldRevision", "does not say why"),
        ([""], "OldRevision", "does not say why"),
    ],
)
def test_a_shard_is_blamed_only_if_no_controller_selects_it(shards, reason, words):
    deployments = (
        node.controller(f"kustomize-controller-{at}", f"--watch-label-selector={item}")
        for at, item in enumerate(shards or ())
    )
    controllers = {obj["metadata"]["name"]: read_controller(obj, CONTROLLERS) for obj in deployments}
    [cause] = causes(layer("app", ready("r1"), labels={SHARD: "b"}), controllers=controllers)
    assert (cause.reason, words in cause.advice) == (reason, True)


@pytest.mark.parametrize("words", ["a=1", "a==1,!c", "a,b!=1", "a in (1,3), b notin (1)", "c!=1", ""])
def test_a_selector_in_words(words):
    for selector in (parse_selector(words), parse_selector(format_selector(parse_selector(words)))):
        assert selects(selector, {"a": "1", "b": "2"})
        assert selects(selector, {"b": "1", "c": "1"}) == (not words)


@pytest.mark.parametrize(
    ("version", "served", "words"),
    [
        (
            "helm.toolkit.fluxcd.io/v2beta1",
            "helm.toolkit.fluxcd.io/v2",
            "as helm.toolkit.fluxcd.io/v2, and not as",
        ),
        ("example.test/v1", "example.test/v1", "by now"),
        ("example.test/v1", "", "split it in two"),
        ("example.test/v1", None, "Correct the apiVersion of Thing.example.test or"),
        ("policy/v1beta1", "", "This Kubernetes has no Thing"),
    ],
)
def test_the_advice_for_a_kind_that_is_not_served(version, served, words):
    status = unready("ReconciliationFailed", f'no matches for kind "Thing" in version "{version}"')
    group, _, number = version.partition("/")
    known = {} if served is None else {MissingKind(group, "Thing", number): served}
    assert words in causes(layer("app", status | {"lastAttemptedRevision": "r2"}), served=known)[0].advice


def test_a_deletion_leads_to_the_child_that_cannot_uninstall_and_never_to_an_older_error():
    deleted = {"deletionTimestamp": TIME, "finalizers": ["finalizers.fluxcd.io"]}
    parent = layer("app", unready("BuildFailed"), metadata=deleted)
    assert [item.reason for item in causes(parent)] == ["Deleting"]
    status = unready("UninstallFailed", "it timed out", condition("Released", "False", "UninstallFailed"))
    child = stored(helm_release("n/db", labels=owned_by("n/app")), status, **deleted)
    assert [(item.target.ref, item.reason) for item in causes(parent, child)] == [("n/db", "UninstallFailed")]


def test_once_keeps_passing_for_a_deployed_dependent_when_retries_fill_the_history():
    index = view_of(*incident("retry-on-failure"), stored(helm_release("n/new")))[1].cluster[HELM_RELEASE]
    db, app, new = (index.objects[f"n/{name}"] for name in ("db", "app", "new"))
    assert not db.progress.released
    assert [passes(Mode.ONCE, db, app), passes(Mode.ONCE, db, new), passes(Mode.SETTLED, db, app)] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("moved", [False, True])
def test_without_digest_tracking_a_change_waits_only_if_the_tag_has_moved(moved):
    release, *rest = incident("no-digest-tracking")
    release["spec"]["suspend"], release["metadata"]["annotations"] = (
        True,
        {HELD: Hold(window="night").encode()},
    )
    [source] = rest
    if moved:
        source["status"]["artifact"]["revision"] = f"latest@sha256:{'1' * 64}"
    [cause] = causes(release, source)
    assert ("is waiting" in cause.what, cause.routine) == (moved, not moved)


@pytest.mark.parametrize(
    ("objects", "words"),
    [
        (
            [layer("app", None), layer("infra", None, wait=True)],
            "Depend on Kustomization n/infra, which applies it.",
        ),
        ([layer("app", None), layer("infra", None)], "and have that one health-check it"),
        (
            [layer("app", None, labels=owned_by("n/infra")), layer("infra", None)],
            "a Kustomization of its own",
        ),
        ([layer("app", None), layer("infra", None, "app")], "a Kustomization of its own"),
        ([layer("infra", None)], "If it also applies this one, split it."),
    ],
    ids=["checked", "unchecked", "its parent", "its dependent", "not stored yet"],
)
def test_the_advice_for_a_dependency_on_a_release_makes_no_deadlock(objects, words):
    index = view_of(stored(helm_release("n/db", labels=owned_by("n/infra"))), *objects)[1].cluster
    assert words in wrong_kind(index, KUSTOMIZATION, "n/app", "n/db").fix
    assert "applies that release itself" in wrong_kind(index, KUSTOMIZATION, "n/infra", "n/db").fix


@pytest.mark.parametrize(
    ("named", "words"),
    [
        ("infra", "Remove the entry"),
        ("base", "Move the entry to Kustomization n/infra"),
        ("root", "not checked by it"),
    ],
)
def test_the_advice_for_a_dependency_on_a_kustomization_makes_no_deadlock(named, words):
    objects = [layer("infra", None, labels=owned_by("n/root")), layer("base", None), layer("root", None)]
    index = view_of(stored(helm_release("n/db", labels=owned_by("n/infra"))), *objects)[1].cluster
    assert words in wrong_kind(index, HELM_RELEASE, "n/db", f"n/{named}").fix


def pod(name, template, age, container, owner="web"):
    status = {"containerStatuses": [{"name": "main", "restartCount": 1, **container}]}
    metadata = {
        "creationTimestamp": format_time(ZERO - age),
        "ownerReferences": [{"name": f"{owner}-{template}"}],
    }
    return stored(
        sample("v1", "Pod", f"n/{name}", labels={"pod-template-hash": template}), status, **metadata
    )


def exited(seconds_ago, state):
    last = {"exitCode": 137, "reason": "Error", "finishedAt": format_time(ZERO - seconds_ago)}
    return {"state": state, "lastState": {"terminated": last}}


CRASHING = exited(5, {"waiting": {"reason": "CrashLoopBackOff"}})
STARTING = {"state": {"waiting": {"reason": "ContainerCreating"}}}
WEB = Target("Deployment", "n/web")


def test_the_pods_of_an_earlier_template_or_another_workload_are_not_blamed():
    pods = [
        pod("old", "a", 900, CRASHING),
        pod("new", "b", 5, STARTING),
        pod("alien", "b", 1, CRASHING, "web-2"),
    ]
    trouble = pod_trouble(WEB, pods, ZERO)
    assert (trouble.reason, trouble.failed) == ("NotStarted", False)
    assert pod_trouble(WEB, [*pods, pod("twin", "b", 9, CRASHING)], ZERO).target.ref == "n/twin"


@pytest.mark.parametrize(
    ("age", "container", "probe", "reason", "failed"),
    [
        (5, {"state": {"running": {}}}, "Readiness", "ProbeFailed", False),
        (120, {"state": {"running": {}}}, "Readiness", "ProbeFailed", False),
        (900, {"state": {"running": {}}}, "Startup", "ProbeFailed", False),
        (90_000, exited(80_000, {"running": {}}), "Readiness", "ProbeFailed", True),
        (90, exited(5, {"running": {}}), "Liveness", "CrashLoopBackOff", True),
    ],
    ids=["starting", "warming up", "within its startup probe", "an exit long ago", "killed by its probe"],
)
def test_a_failing_probe(age, container, probe, reason, failed):
    event = {"reason": "Unhealthy", "message": f"{probe} probe failed: refused"}
    trouble = with_events(pod_trouble(WEB, [pod("one", "a", age, container)], ZERO), [event], ZERO)
    assert (trouble.reason, trouble.failed, event["message"] in trouble.what) == (reason, failed, True)


def test_a_startup_probe_that_has_since_passed_is_not_why_a_pod_is_unready():
    event = {"reason": "Unhealthy", "message": "Startup probe failed: refused"}
    hung = pod("one", "a", 900, {"state": {"running": {}}, "started": True})
    trouble = with_events(pod_trouble(WEB, [hung], ZERO), [event], ZERO)
    assert (trouble.reason, "Startup" in trouble.what) == ("NotReady", False)


def scheduled(status, age):
    since = format_time(ZERO - age)
    return {"conditions": [{"type": "PodScheduled", "status": status, "lastTransitionTime": since}]}


@pytest.mark.parametrize(("age", "failed"), [(120, False), (400, True)])
def test_a_pod_may_wait_some_minutes_for_an_autoscaler_or_a_disk(age, failed):
    waiter = pod("one", "a", age, STARTING)
    attaching = {"reason": "FailedAttachVolume", "message": "Multi-Attach error"}
    assert with_events(pod_trouble(WEB, [waiter], ZERO), [attaching], ZERO).failed == failed
    waiter["status"] = scheduled("False", age)
    assert pod_trouble(WEB, [waiter], ZERO).failed == failed


@pytest.mark.parametrize(
    ("status", "reason"),
    [
        (scheduled("True", 400), "FailedMount"),
        (scheduled("True", 90), "NotStarted"),
        ({"conditions": [{"type": "PodReadyToStartContainers", "status": "True"}]}, "NotStarted"),
    ],
    ids=["its own", "of an earlier pod with its name", "mounted since"],
)
def test_an_event_that_no_longer_holds_is_not_the_cause(status, reason):
    waiter = pod("one", "a", 400, STARTING)
    waiter["status"] |= status
    event = {"reason": "FailedMount", "message": "not found", "lastTimestamp": format_time(ZERO - 100)}
    assert with_events(pod_trouble(WEB, [waiter], ZERO), [event], ZERO).reason == reason


def test_the_kubelets_apology_for_a_lost_log_is_not_the_containers_last_line():
    trouble = pod_trouble(WEB, [pod("one", "a", 90, CRASHING)], ZERO)
    lost = with_log(trouble, "unable to retrieve container logs for containerd://0123")
    assert (lost.what, lost.log) == (trouble.what, None)


def test_a_retry_that_is_still_applying_leads_to_the_workload_that_failed_before():
    history = [{"lastReconciledStatus": "HealthCheckFailed", "firstReconciled": TIME}]
    status = running(history=history) | {
        "conditions": [
            condition("Reconciling", "True", "Progressing", "Detecting drift"),
            condition("Ready", "Unknown", "Progressing"),
            condition("Healthy", "False", "HealthCheckFailed"),
        ]
    }
    read = {"inventories": {Target("Kustomization", "n/app"): (WEB,)}, "health": {WEB: ObjectHealth(False)}}
    [cause] = causes(layer("app", status, wait=True), age=5, **read)
    assert (cause.target, cause.category) == (WEB, "unhealthy")


@pytest.mark.parametrize(("age", "category"), [(40, "running"), (61, "starved")])
def test_starvation_is_a_guess_where_the_number_of_workers_is_unknown(age, category):
    busy = [layer(f"busy-{number}", running(), timeout="1h") for number in range(6)]
    found = causes(layer("new", None, metadata={"creationTimestamp": TIME}), *busy, age=age)
    [cause] = [item for item in found if item.reason == "WorkersStarved"]
    assert (cause.category, "a guess" in cause.what, "more than 6" in cause.advice) == (category, True, True)
