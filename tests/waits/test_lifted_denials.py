"""A run that we denied is tried again once the policy allows it. The tests replay Flux with real denials."""

import time

import pytest

from tests.support import recordings
from tests.support.helpers import annotations, assert_denied, flux, owned_by, reconcile
from tests.support.incidents import fluxward
from tests.support.recordings import recorded
from tests.waits.stage import Stage
from tests.waits.states import fetched, repository, view_of
from webhook.model.kube.duration import format_time
from webhook.model.names import DEPENDENCY_MODE, REQUESTED_AT, RESET_AT, WINDOW_LABEL
from webhook.rules.explain.failures import failed
from webhook.sandbox import samples

LABEL = {WINDOW_LABEL: "night"}
NIGHT = {"night": []}
# Longer than the waker holds back a first wake-up.
SETTLE = 1.5


@pytest.fixture
def stage(api, ns):
    stage = Stage(api, ns)
    stage.put(repository(f"{ns}/fleet"), fetched())
    yield stage
    for make in (samples.kustomization, samples.helm_release, samples.resource_set):
        for obj in api.items(make(f"{ns}/any")):
            api.delete(obj)


def failure(reply, *others, ago=0):
    assert reply.status == 403
    ready = {"type": "Ready", "status": "False", "reason": "ReconciliationFailed", "message": reply.message}
    rest = {"observedGeneration": 1, "lastTransitionTime": format_time(time.time() - ago)}
    return {"conditions": [ready | item | rest for item in ({}, *others)]}


def assert_left_alone(stage, obj):
    before = stage.request(obj)
    time.sleep(SETTLE)
    stage.catch_up()
    assert stage.request(obj) == before


def test_a_root_is_woken_when_the_policy_gains_its_window_and_why_asks_for_no_commit(stage, api, ns, policy):
    commit = [samples.kustomization(f"{ns}/app", labels=LABEL | owned_by(f"{ns}/root"))]
    root = stage.layer("root", status=failure(reconcile(flux(api), commit)))
    advice = failed(*view_of(stage.live(root))).advice
    assert ('window "night"' in advice, "Commit" in advice) == (True, False)

    policy(windows={"other": []})
    assert_left_alone(stage, root)
    policy(windows=NIGHT)
    assert stage.woken(root).reason == "policy"
    assert reconcile(flux(api), commit) is None


def test_any_other_denial_is_tried_once_for_each_edit_that_could_lift_it(stage, api, ns, policy):
    strict = {"inject": {"allowedModes": []}}
    policy(**strict)
    child = samples.kustomization(f"{ns}/app", annotations={DEPENDENCY_MODE: "once"})
    # A denial that came well after the latest edit.
    status = failure(api.apply(child), ago=-60)
    root = stage.layer("root", status=status)
    assert_left_alone(stage, root)

    stage.report(root, status := failure(api.apply(child), ago=60))
    first = stage.woken(root)
    stage.handle(root, status)
    policy(**strict, status={"heartbeat": "1h"})
    assert_left_alone(stage, root)
    policy(inject={"allowedModes": ["once"]})
    assert stage.woken(root, after=first).reason == "policy"
    assert api.apply(child).ok


def test_a_release_that_our_denial_stalled_is_reset(stage, api, ns, policy):
    chart = {"interval": "1h", "url": "oci://charts.invalid/a"}
    stage.put(
        samples.sample("source.toolkit.fluxcd.io/v1", "OCIRepository", f"{ns}/chart", spec=chart), fetched()
    )
    denied = api.apply(samples.kustomization(f"{ns}/app", labels=LABEL))
    stalled = {"type": "Stalled", "status": "True", "reason": "RetriesExceeded", "message": "Failed"}
    release = stage.put(samples.helm_release(f"{ns}/release"), failure(denied, stalled))
    policy(lint={"unknown-window": "warn"})
    stage.woken(release)
    marks = annotations(stage.live(release))
    assert marks[RESET_AT] == marks[REQUESTED_AT]


@pytest.mark.parametrize("stalls", [True, False], ids=["stalled", "with-retries-left"])
def test_the_failure_that_a_denied_record_counted_is_taken_back_once(stage, ns, stalls):
    chart = {"interval": "1h", "url": "oci://charts.invalid/a"}
    stage.put(
        samples.sample("source.toolkit.fluxcd.io/v1", "OCIRepository", f"{ns}/chart", spec=chart), fetched()
    )
    status = recorded("upgrades/denied-on-full-history", {recordings.NAMESPACE: ns})
    # It came well after the latest edit of the policy, so no edit can have lifted it.
    fresh = {"observedGeneration": 1, "lastTransitionTime": format_time(time.time() + 60)}
    status["conditions"] = [
        item | fresh for item in status["conditions"] if stalls or item["type"] != "Stalled"
    ]
    suspended = stage.put(samples.helm_release(f"{ns}/suspended", suspend=True), status)
    uncounted = stage.put(samples.helm_release(f"{ns}/uncounted"), status | {"upgradeFailures": None})
    release = stage.put(samples.helm_release(f"{ns}/umbrella"), status)
    stage.woken(release)
    assert annotations(stage.live(release))[RESET_AT] == stage.request(release)
    stage.handle(release, status)
    time.sleep(SETTLE)  # with the next, this outlasts the least gap between two wake-ups
    assert_left_alone(stage, release)
    assert stage.live(release)["status"]["lastHandledReconcileAt"] == stage.request(release)
    assert (stage.request(suspended), stage.request(uncounted)) == ("", "")


def test_a_resource_set_is_woken_when_the_policy_gains_its_window(stage, api, ns, policy):
    denied = api.apply(samples.kustomization(f"{ns}/app", labels=LABEL))
    applier = stage.put(samples.resource_set(f"{ns}/set"), failure(denied))
    assert_left_alone(stage, applier)
    policy(windows=NIGHT)
    assert stage.woken(applier).reason == "policy"


def test_a_resource_set_is_woken_after_our_outage(stage, ns):
    conditions = recorded("failures/kustomization-own-outage")["conditions"]
    applier = stage.put(samples.resource_set(f"{ns}/set"), {"conditions": conditions})
    assert stage.woken(applier).reason == "outage"


def layer(ns, name, *dependencies, labels=(), **spec):
    return samples.kustomization(
        f"{ns}/{name}", *dependencies, labels=dict(labels) | owned_by(f"{ns}/root"), **spec
    )


def test_a_root_that_creates_the_policys_kustomization_is_not_stopped_by_a_label(stage, api, ns):
    assert reconcile(flux(api), [layer(ns, "app", labels=LABEL), layer(ns, "policy")]) is None
    typo = layer(ns, "app", labels={WINDOW_LABEL: "nihgt"})
    assert_denied(reconcile(flux(api), [typo, layer(ns, "policy")]), "[unknown-window]")


def test_nor_is_one_that_changes_it(stage, api, sandbox, ns, policy):
    assert reconcile(flux(api), [layer(ns, "other"), layer(ns, "policy")]) is None
    policy(labels=owned_by(f"{ns}/policy"))
    labelled = layer(ns, "app", labels=LABEL)
    unrelated = [labelled, layer(ns, "other", path="./v2"), layer(ns, "policy")]
    assert_denied(reconcile(flux(api), unrelated), "[unknown-window]")
    assert reconcile(flux(api), [labelled, layer(ns, "other"), layer(ns, "policy", path="./v2")]) is None


def test_nor_is_one_that_the_policys_kustomization_depends_on(stage, api, ns, policy):
    stage.layer("root")
    stage.layer("middle", "root")
    stage.layer("policy", "middle")
    policy(labels=owned_by(f"{ns}/policy"))
    assert reconcile(flux(api), [layer(ns, "app", labels=LABEL)]) is None


def test_why_names_the_denial_of_a_release_record_and_a_new_policy_wakes_the_release(
    sandbox, stage, ns, policy
):
    chart = {"interval": "1h", "url": "oci://charts.invalid/a"}
    stage.put(
        samples.sample("source.toolkit.fluxcd.io/v1", "OCIRepository", f"{ns}/chart", spec=chart), fetched()
    )
    [denied] = recorded("upgrades/denied", {recordings.NAMESPACE: ns})["conditions"]
    denied |= {"observedGeneration": 1, "lastTransitionTime": format_time(time.time())}
    release = stage.put(samples.helm_release(f"{ns}/umbrella"), {"conditions": [denied]})
    _, printed = fluxward(sandbox, "why", "hr/umbrella", "-n", ns)
    assert f"HelmRelease {ns}/umbrella: Denied" in printed
    assert f"{ns}/x -> {ns}/z -> {ns}/x" in printed
    policy(graph={"action": "warn"})
    assert stage.woken(release).reason == "policy"
