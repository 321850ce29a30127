"""Which failures a wake-up would end, and when it may be sent. The statuses are those that Flux wrote."""

import copy
import json

import pytest

from tests.support import causes, recordings
from tests.support.recordings import recorded, recording
from tests.waits.states import (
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
from webhook.kinds.health import WORKLOAD_KINDS, is_healthy_workload
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.model.failure_messages import (
    CANNOT_JUDGE,
    MissingKind,
    MissingNamespace,
    MissingRight,
    OwnRefusal,
    UnansweredWebhook,
    UnhealthyObject,
)
from webhook.model.names import FIELD_MANAGER, REQUESTED_AT, RESET_AT
from webhook.model.objects import Target
from webhook.rules.inject.uninject import next_step
from webhook.rules.waits.summary import summarize
from webhook.rules.wake.pacing import WakeHistory, next_wakeup
from webhook.rules.wake.recovery import (
    IS_SERVING,
    CauseIndex,
    outlook,
    recoverable_failure,
    recovery_request,
)
from webhook.rules.wake.relevance import ExpressionInput, HealthInput, visible_state
from webhook.rules.wake.waking import wake_requests
from webhook.sandbox.samples import helm_release, kustomization, resource_set

TENANT = "system:serviceaccount:n:deployer"
START, GAP, RETRY_INTERVAL = 1_800_000_000.0, 2, 600

RECORDED = {
    "kustomization-no-crd": (MissingKind("example.com", "Widget", "v1"), False),
    "release-no-crd": (MissingKind("example.com", "Widget", "v1"), False),
    "kustomization-no-namespace": (MissingNamespace("late"), False),
    "release-no-namespace": (MissingNamespace("late"), True),
    "release-stalled-after-a-wait": (MissingNamespace("late"), True),
    "release-rolled-back": (MissingNamespace("late"), True),
    "kustomization-no-rights": (MissingRight(TENANT, "patch", "", "configmaps", "n", "app"), False),
    "release-no-rights": (MissingRight(TENANT, "list", "", "secrets", "n"), False),
    "kustomization-child-unhealthy": (UnhealthyObject("HelmRelease", "n/child", "Failed"), False),
    "release-workload-unhealthy": (UnhealthyObject("Deployment", "n/web", "InProgress"), True),
    "kustomization-own-outage": (OwnRefusal("graph.fluxward.io"), False),
    "release-own-outage": (OwnRefusal("graph.fluxward.io"), True),
    "kustomization-silent-webhook": (UnansweredWebhook("check.example.com"), False),
}


def failed(state, *dependencies, **spec):
    make = helm_release if state.startswith("release") else kustomization
    status = recorded(f"failures/{state}", {recordings.NAMESPACE: "n"})
    generation = recording(f"failures/{state}")["generation"]
    return stored(make("n/app", *dependencies, **spec), status, generation=generation)


def all_there():
    answers = {cause: True for cause, _ in RECORDED.values()} | {IS_SERVING: True}
    answers[UnhealthyObject("Deployment", "n/web")] = True
    return CauseIndex({"/late"}, has_all_namespaces=True, answers=answers, reads_workloads=True)


def request(*objects, known=None, reset_stalled=True):
    known = known or all_there()
    obj, context = view_of(*objects, hidden=["GitRepository", "OCIRepository"])
    failure = recoverable_failure(obj, known, reset_stalled=reset_stalled)
    return (
        recovery_request(obj, failure, context) if failure and outlook(failure, context, known).gone else None
    )


CHILD = stored(helm_release("n/child"), ready())


@pytest.mark.parametrize(
    ("refusal", "reset"),
    [
        ('Internal error occurred: failed calling webhook "release-guard.fluxward.io": EOF', True),
        (f'admission webhook "release.fluxward.io" denied the request: Secret n/a: {CANNOT_JUDGE}', True),
        ('Internal error occurred: failed calling webhook "check.example.com": EOF', False),
    ],
)
def test_a_retry_that_our_refusal_of_a_record_used_up_is_given_back(refusal, reset):
    status = recorded("upgrades/denied-on-full-history")
    status["conditions"] = [
        item
        | {"message": item["message"].partition("admission webhook")[0] + refusal, "observedGeneration": 1}
        for item in status["conditions"]
        if item["type"] != "Stalled"
    ]
    assert request(stored(helm_release("n/app"), status)).reset is reset


def test_every_recorded_failure_is_covered():
    assert set(recordings.read_states("failures")) == set(RECORDED)


@pytest.mark.parametrize("state", RECORDED)
def test_a_recorded_failure_is_read_and_woken_once_its_cause_has_gone(state):
    cause, out_of_retries = RECORDED[state]
    failure = summarize(view_of(failed(state))[0])
    assert (failure.causes, failure.stalled) == ((cause,), out_of_retries)
    assert request(failed(state), CHILD).reset == out_of_retries
    nothing = CauseIndex(has_all_namespaces=True, reads_workloads=True)
    assert (request(failed(state), known=nothing) is None) != isinstance(cause, UnansweredWebhook)


@pytest.mark.parametrize(
    "state", [state for state, (_, out_of_retries) in RECORDED.items() if out_of_retries]
)
def test_by_default_only_our_own_refusal_is_reset(state):
    assert bool(request(failed(state), reset_stalled=False)) == (state == "release-own-outage")


@pytest.mark.parametrize("state", RECORDED)
@pytest.mark.parametrize(
    "spec",
    [
        {"kubeConfig": {"secretRef": {"name": "other"}}},
        {"suspend": True},
        {"annotations": {REQUESTED_AT: "force"}},
    ],
    ids=["another cluster", "suspended", "a request is pending"],
)
def test_objects_that_are_left_alone(state, spec):
    assert request(failed(state, **spec), CHILD) is None


def test_a_resource_set_is_woken_only_for_a_failure_of_our_making():
    def woken(state, **marks):
        applier = stored(resource_set("n/app", **marks), failed(state)["status"])
        return bool(request(applier, CHILD))

    states = [state for state in RECORDED if state.startswith("kustomization")]
    assert list(filter(woken, states)) == ["kustomization-own-outage"]
    assert not woken("kustomization-own-outage", annotations={"fluxcd.controlplane.io/reconcile": "disabled"})


def test_a_resource_set_that_waits_is_left_to_its_operator():
    assert list(wake_requests(*view_of(stored(resource_set("n/app"), waiting())))) == []


def test_order_is_kept():
    app = failed("kustomization-no-namespace", "db")
    assert request(app, stored(kustomization("n/db"), running())) is None
    assert request(app, stored(kustomization("n/db"), ready()))


def test_a_release_is_not_woken_while_helm_rolls_it_back():
    app = failed("release-no-crd")
    app["status"]["conditions"] = [
        item for item in app["status"]["conditions"] if item["type"] != "Reconciling"
    ]
    app["status"]["conditions"].append(
        condition("Reconciling", "True", "Progressing", "Running 'rollback' action")
    )
    assert request(app) is None


def test_only_an_account_of_the_objects_own_namespace_is_asked_about():
    app = json.loads(json.dumps(failed("kustomization-no-rights")).replace(":n:", ":kube-system:"))
    assert recoverable_failure(view_of(app)[0], all_there(), reset_stalled=True) is None


def checking(*children):
    listed = ", ".join(f"{child} status: 'InProgress'" for child in children)
    return stored(kustomization("n/app"), unready("HealthCheckFailed", f"timeout waiting for: [{listed}]"))


def test_a_parent_waits_for_the_last_child():
    app = checking("HelmRelease/n/child", "Kustomization/n/db")
    assert request(app, CHILD) is None
    assert request(app, CHILD, stored(kustomization("n/db"), running())) is None
    assert request(app, CHILD, stored(kustomization("n/db"), ready(), generation=2)) is None
    assert request(app, CHILD, stored(kustomization("n/db"), ready())).reason == "health"


def test_a_child_that_we_cannot_read_leaves_the_parent_to_flux():
    assert request(checking("HelmRelease/n/child", "Certificate/n/web"), CHILD) is None
    known = all_there()
    known.reads_workloads = False
    assert request(checking("Deployment/n/web"), known=known) is None


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        ("Deployment", {"observedGeneration": 0}),
        ("Deployment", {"replicas": 2}),
        ("Deployment", {"updatedReplicas": 0}),
        ("Deployment", {"availableReplicas": 0}),
        ("Deployment", {"conditions": [condition("Progressing", "False", "ProgressDeadlineExceeded")]}),
        ("StatefulSet", {"readyReplicas": 0}),
        ("StatefulSet", {"updateRevision": "next"}),
        ("DaemonSet", {"numberReady": 1}),
        ("Job", {"conditions": [condition("Failed", "True", "BackoffLimitExceeded")]}),
        ("Job", {"conditions": []}),
    ],
)
def test_when_a_workload_is_healthy(kind, change):
    healthy = stored(causes.workload(kind, "n/web"), causes.HEALTHY[kind])
    assert is_healthy_workload(WORKLOAD_KINDS[kind], healthy)
    assert not is_healthy_workload(WORKLOAD_KINDS[kind], healthy | {"status": healthy["status"] | change})


def sent(history, wake, now):
    """Send it if it is due now, and say whether it was."""
    at = history.due(wake, GAP, now - wake.grace, now)
    if at is not None and at <= now:
        history.add(next_wakeup(wake, history.last, now), wake.subjects)
    return at is not None and at <= now


@pytest.mark.parametrize("state", [state for state in RECORDED if "webhook" not in state])
def test_a_wake_up_that_did_not_help_is_not_repeated_even_by_a_new_leader(state):
    history, wake = WakeHistory(), request(failed(state), CHILD)
    assert sent(history, wake, START)
    successor = WakeHistory()
    successor.read(str(history.last))
    assert not sent(history, wake, START + 86_400)
    assert not sent(successor, wake, START + 86_400)


def test_a_flapping_child_gets_its_parent_one_wake_up_in_each_retry_interval():
    """Flux names it alone at some times, and with a sibling at others."""
    sibling = stored(kustomization("n/db"), ready())
    wakes = [
        request(checking(*named), CHILD, sibling)
        for named in (["HelmRelease/n/child"], ["Kustomization/n/db", "HelmRelease/n/child"])
    ]
    history, times = WakeHistory(), []
    for second in range(0, 3 * RETRY_INTERVAL, 5):
        history.lacked_at = START + second - 1
        times += [second] * sent(history, wakes[second % 2], START + second)
    assert times == [0, RETRY_INTERVAL, 2 * RETRY_INTERVAL]


def test_the_next_cause_and_a_new_revision_wait_only_for_the_gap():
    history = WakeHistory()
    newer = failed("kustomization-no-crd")
    newer["status"]["lastAttemptedRevision"] = "r2"
    objects = [failed("kustomization-no-crd"), failed("kustomization-no-namespace"), newer]
    for number, obj in enumerate(objects):
        assert number == 0 or not sent(history, request(obj), START + number * GAP - 0.1)
        assert sent(history, request(obj), START + number * GAP)
    assert not sent(history, request(objects[1]), START + 86_400)


def test_an_object_that_keeps_naming_new_causes_falls_back_to_fluxs_pace():
    history, wake = WakeHistory(), request(failed("kustomization-no-rights"))
    count = sum(sent(history, wake._replace(subjects=(f"{n}",)), START + n * GAP) for n in range(100))
    assert count == 10


def test_a_release_is_reset_again_only_for_another_outage():
    for state, again in (("release-own-outage", True), ("release-no-namespace", False)):
        history, wake = WakeHistory(), request(failed(state))
        assert sent(history, wake, START)
        history.lacked_at = START + 86_399
        assert sent(history, wake, START + 86_400) == again


def test_an_outage_that_keeps_coming_back_gets_eight_tries_with_doubling_pauses():
    history, wake, times = WakeHistory(), request(failed("release-own-outage")), []
    for second in range(3 * RETRY_INTERVAL):
        history.lacked_at = START + second
        times += [second] * sent(history, wake, START + second)
    assert times == [0, 2, 6, 14, 30, 62, 126, 254]


def test_another_webhook_gets_four_retries():
    history, wake = WakeHistory(), request(failed("kustomization-silent-webhook"))
    times = [START]
    while (at := history.due(wake, GAP, times[-1], times[-1])) is not None and len(times) < 9:
        history.add(next_wakeup(wake, history.last, at), wake.subjects)
        times.append(at)
    assert [at - START for at in times[1:]] == [10, 30, 70, 150]


@pytest.mark.parametrize(("manager", "removed"), [(FIELD_MANAGER, True), ("flux", False)])
def test_uninstalling_takes_off_our_reset_and_no_one_elses(manager, removed):
    owned = {"f:metadata": {"f:annotations": {f"f:{RESET_AT}": {}}}}
    release = helm_release("n/app", annotations={RESET_AT: "now"})
    obj = stored(release, managedFields=[{"manager": manager, "operation": "Update", "fieldsV1": owned}])
    step = next_step(HELM_RELEASE, obj)
    assert bool(step and RESET_AT in step.patch["metadata"]["annotations"]) == removed


def states_of(obj):
    target, context = Target(obj["kind"], "n/db"), view_of(stored(kustomization("n/any")), obj)[1]
    return [visible_state(key, context) for key in (target, HealthInput(target), ExpressionInput(target))]


def test_dependents_do_not_see_a_change_of_phase_but_a_users_expression_may():
    before = stored(kustomization("n/db"), running())
    after = copy.deepcopy(before)
    after["metadata"]["resourceVersion"] = "2"
    assert states_of(before) == states_of(after)
    next(item for item in after["status"]["conditions"] if item["type"] == "Reconciling")["message"] = "Next"
    assert [old == new for old, new in zip(states_of(before), states_of(after), strict=True)] == [
        True,
        True,
        False,
    ]


def test_dependents_see_readiness_and_revisions():
    def seen(make, status, **metadata):
        return states_of(stored(make("n/db"), status, **metadata))[0]

    assert seen(kustomization, ready("r1")) not in (
        seen(kustomization, ready("r2")),
        seen(kustomization, running()),
    )
    assert (
        seen(repository, fetched("r1"))
        == seen(repository, fetched("r1"), version=2)
        != seen(repository, fetched("r2"))
    )
