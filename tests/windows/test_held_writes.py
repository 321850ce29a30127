"""Writes to a held object, through the API server. Flux's own writes are replayed from recordings."""

import json

import pytest
import yaml

from tests.support import flux_samples
from tests.support.flux_writes import replay
from tests.support.helpers import PASS_PATIENCE, annotations, assert_denied, events, eventually, flux, warned
from tests.support.holds import (
    NIGHT,
    OPEN,
    freeze,
    hold_on,
    install,
    is_suspended,
    shut,
    tenant,
    wait_held,
    wait_released,
)
from webhook.model.kube.raw import dig, entries
from webhook.model.names import ALLOWED, FIELD_MANAGER, HELD, REQUESTED_AT, WINDOW_LABEL
from webhook.model.stored.hold import BY_HAND, Hold
from webhook.rules.holds.deletion import FLUX_FINALIZER
from webhook.sandbox import samples


@pytest.fixture
def night(policy):
    policy(windows={"night": shut(), "any-time": OPEN})
    return lambda window, **spec: policy(windows={"night": window, "any-time": OPEN}, **spec)


@pytest.fixture
def app(api, ns, night):
    """A ready Kustomization that its parent applied, and that is held."""
    obj = samples.kustomization(f"{ns}/app")
    replay(api, "apply", obj, dry_run=False).checked()
    install(api, obj)
    wait_held(api, obj)
    return obj


def drift(api, name, obj):
    """Whether Flux's dry run differs from the stored object in labels, annotations or spec."""
    reply, live = replay(api, name, obj), api.get(obj).checked()
    assert [warning for warning in reply.warnings if warning.endswith("[held]")] == []
    paths = [("metadata", "labels"), ("metadata", "annotations"), ("spec",)]
    return any(dig(reply.checked(), *path) != dig(live, *path) for path in paths)


def suspend_owners(api, obj):
    fields = entries(api.get(obj).checked(), "metadata", "managedFields")
    return [entry["manager"] for entry in fields if dig(entry, "fieldsV1", "f:spec", "f:suspend") is not None]


def test_the_parents_routine_dry_run_shows_no_drift_and_costs_no_call_to_the_hold_hooks(sandbox, api, app):
    def calls():
        return [
            sandbox.metric("fluxward_review_duration_seconds_count", hook=hook)
            for hook in ("hold", "hold-guard")
        ]

    before = calls()
    assert not drift(api, "apply", app)
    assert calls() == before
    assert not drift(api, "apply-suspend-false", app)
    assert calls() == [before[0] + 1, before[1]]


def test_suspend_false_from_git_lifts_nothing_and_neither_does_dropping_it(api, app, night):
    for name in ("apply-suspend-false", "apply"):
        replay(api, name, app, dry_run=False).checked()
        assert hold_on(api, app).suspended_by == ()
    night(OPEN)
    assert "suspend" not in wait_released(api, app)["spec"]


def test_suspend_true_from_git_is_drift_and_outlasts_the_hold_until_git_drops_it(api, app, night):
    assert drift(api, "apply-suspend-true", app)
    replay(api, "apply-suspend-true", app, dry_run=False).checked()
    assert not drift(api, "apply-suspend-true", app)
    assert suspend_owners(api, app) == ["kustomize-controller"]

    night(OPEN)
    assert wait_released(api, app)["spec"]["suspend"] is True
    assert "suspend" not in replay(api, "apply", app, dry_run=False).checked()["spec"]


@pytest.mark.parametrize("later", ["apply", "apply-suspend-false"])
def test_git_can_take_its_suspension_back_during_the_hold(api, app, later):
    replay(api, "apply-suspend-true", app, dry_run=False).checked()
    assert drift(api, later, app)
    replay(api, later, app, dry_run=False).checked()
    assert hold_on(api, app).suspended_by == ()


def test_flux_suspend_outlasts_the_hold_and_the_parents_applies(api, app, night):
    assert "will stay suspended after the hold" in warned(replay(api, "flux-suspend", app), "held")[0]
    assert not drift(api, "apply", app)
    assert hold_on(api, app).suspended_by == (BY_HAND,)
    night(OPEN)
    assert wait_released(api, app)["spec"]["suspend"] is True


@pytest.mark.parametrize(("account", "recorded"), [("flux-operator", ()), ("nightly-job", (BY_HAND,))])
def test_the_empty_patch_of_flux_operators_migration_is_no_suspension(api, app, account, recorded):
    flux(api, account).patch(app, {}, manager="").checked()
    assert hold_on(api, app).suspended_by == recorded


@pytest.mark.parametrize(
    ("manager", "annotation", "recorded"),
    [
        ("flux-operator-ctl", None, True),
        ("flux-operator-mcp", None, True),
        ("", "example.com/suspended-by", True),
        ("", "example.com/team", False),
        ("some-controller", None, False),
    ],
)
def test_other_tools_can_suspend_a_held_object(api, app, manager, annotation, recorded):
    api.patch(
        app, {"metadata": {"annotations": {annotation: "ann"}}} if annotation else {}, manager=manager
    ).checked()
    assert hold_on(api, app).user_suspended == recorded


def test_an_owner_that_ignores_suspend_is_shown_that_field_as_its_only_drift(api, ns, night):
    """With a changed record too, it would apply its `suspend: false` although it ignores the field."""
    app = samples.kustomization(f"{ns}/app")
    night(OPEN)
    replay(api, "apply-suspend-false", app, dry_run=False).checked()
    api.patch(install(api, app), {"spec": {"suspend": True}}, manager="flux").checked()
    night(shut())
    wait_held(api, app)
    dry_run = replay(api, "apply-suspend-false", app).checked()
    assert (dry_run["spec"]["suspend"], annotations(dry_run)) == (False, annotations(api.get(app).body))
    replay(api, "apply-suspend-false", app, dry_run=False).checked()
    assert hold_on(api, app).suspended_by == ()


def test_flux_resume_takes_back_only_the_users_suspension(api, ns, app):
    replay(api, "flux-suspend", app).checked()
    assert "it stays suspended" in warned(replay(api, "flux-resume", app), "held")[0]
    assert hold_on(api, app).suspended_by == ()
    assert_denied(
        replay(api, "flux-resume", app), 'window "night"', f"fluxward allow kustomization/app -n {ns}"
    )


def test_kubectl_can_suspend_a_held_object_and_its_other_empty_writes_do_not(sandbox, api, ns, app):
    def kubectl(*arguments, stdin=None):
        result = sandbox.plane.kubectl(*arguments, f"--namespace={ns}", stdin=stdin)
        assert result.returncode == 0, result.stderr
        return hold_on(api, app).suspended_by

    for _ in range(2):
        assert kubectl("annotate", "--overwrite", "kustomization/app", "team=a") == ()
    manifest = samples.kustomization(f"{ns}/app", labels=NIGHT, suspend=True)
    assert kubectl("apply", "-f-", stdin=yaml.safe_dump(manifest)) == ("kubectl-client-side-apply",)
    del manifest["spec"]["suspend"]
    assert kubectl("apply", "-f-", stdin=yaml.safe_dump(manifest)) == ()
    assert kubectl("patch", "kustomization/app", "--type=merge", '-p={"spec":{"suspend":true}}') == (BY_HAND,)


def test_a_tenant_cannot_lift_an_imposed_window(api, ns, night):
    overrides = [
        {"match": {"namespaces": [ns]}, "window": "night"},
        {"match": {"labels": {"tier": "dev"}}, "window": "any-time"},
    ]
    night(shut(), overrides=overrides)
    web = install(api, samples.helm_release(f"{ns}/web"))
    hold, client = wait_held(api, web), tenant(api, ns)
    generation = api.get(web).checked()["metadata"]["generation"]
    allowance = json.dumps({"until": freeze(ns)["until"]})

    relabelled = client.patch(web, {"metadata": {"labels": {WINDOW_LABEL: "any-time", "tier": "dev"}}})
    assert 'imposes the window "night"' in warned(relabelled, "window-overridden")[0]
    for marks in ({HELD: None}, {HELD: Hold(suspended_by=(BY_HAND,)).encode()}, {ALLOWED: allowance}):
        assert "is ignored" in warned(client.patch(web, {"metadata": {"annotations": marks}}), "held")[0]
        as_our_command = client.patch(web, {"metadata": {"annotations": marks}}, manager=FIELD_MANAGER)
        assert_denied(as_our_command, "verb bypass")
    assert_denied(client.patch(web, {"spec": {"suspend": False}}, manager="kubectl-patch"), "fluxward allow")
    assert_denied(
        client.patch(
            web, {"spec": {"suspend": None}, "metadata": {"annotations": None}}, manager="kubectl-edit"
        )
    )
    assert client.patch(web, {"spec": {"suspend": False}}, manager="helm-controller").ok
    assert warned(client.apply(samples.helm_release(f"{ns}/web", suspend=False), manager="terraform"), "held")

    live = api.get(web).checked()
    assert (hold_on(api, web), live["metadata"]["generation"]) == (hold, generation)
    assert ALLOWED not in annotations(live)


def test_flux_has_the_verb_bypass_and_still_cannot_grant_an_allowance(api, ns, app):
    marks = {ALLOWED: json.dumps({"until": freeze(ns)["until"]})}
    for name in ("app", "new"):
        obj = samples.kustomization(f"{ns}/{name}", labels=NIGHT, annotations=marks)
        assert ALLOWED not in annotations(flux(api).apply(obj, manager="kustomize-controller").checked())


@pytest.mark.parametrize("make", [samples.kustomization, flux_samples.release])
def test_flux_cannot_let_go_of_a_deleted_object_until_it_has_seen_it_unsuspended(api, ns, night, make):
    obj = install(api, make(f"{ns}/web", labels=NIGHT))
    wait_held(api, obj)
    if make is flux_samples.release:
        # An umbrella chart applies it with the field manager that also removes the finalizer.
        replay(api, "helm-apply-suspend-false", obj).checked()
        assert hold_on(api, obj).suspended_by == ()
    api.delete(obj).checked()
    assert replay(api, f"{obj['kind'].lower()}-finalizer", obj).checked()["metadata"]["finalizers"]
    eventually(lambda: not is_suspended(api, obj))

    # Each of these may come from a reconcile that read the object while it was suspended.
    for _ in range(3):
        kept = replay(api, f"{obj['kind'].lower()}-finalizer", obj).checked()
        assert (kept["metadata"]["finalizers"], "suspend" in kept["spec"]) == ([FLUX_FINALIZER], False)
        api.patch(obj, {"metadata": {"annotations": {HELD: None, REQUESTED_AT: "by a receiver"}}}).checked()
    echo = {"lastHandledReconcileAt": annotations(kept)[REQUESTED_AT]}
    api.patch(obj, {"status": echo}, subresource="status").checked()
    replay(api, f"{obj['kind'].lower()}-finalizer", obj).checked()
    assert api.get(obj).status == 404


def test_the_leader_lets_flux_prune_a_deleted_object_and_a_person_can_remove_its_finalizer(api, app):
    api.delete(app).checked()
    eventually(lambda: not is_suspended(api, app))
    assert REQUESTED_AT in annotations(api.get(app).checked())
    api.patch(app, {"metadata": {"finalizers": None}}, manager="kubectl-patch").checked()
    assert api.get(app).status == 404


def test_an_object_that_the_user_suspended_too_is_deleted_as_on_stock_flux(api, app):
    replay(api, "flux-suspend", app).checked()
    api.delete(app).checked()
    replay(api, "kustomization-finalizer", app).checked()
    assert api.get(app).status == 404


@pytest.mark.parametrize("suspended_by", [(), (BY_HAND,)])
def test_a_restored_copy_loses_our_hold_and_keeps_the_users_suspension(api, ns, night, suspended_by):
    record = {HELD: Hold(window="night", suspended_by=suspended_by).encode()}
    copy = samples.kustomization(f"{ns}/copy", labels=NIGHT, annotations=record, suspend=True)
    for stored in (api.create(copy).checked(), api.apply(copy).checked()):
        assert (HELD in annotations(stored), "suspend" in stored["spec"]) == (False, bool(suspended_by))


@pytest.mark.parametrize("make", [samples.kustomization, samples.helm_release])
def test_an_unknown_window_is_denied_but_a_stored_label_keeps_working(api, ns, night, policy, make):
    assert_denied(api.apply(make(f"{ns}/typo", labels={WINDOW_LABEL: "nihgt"})), "any-time, night")
    obj = install(api, make(f"{ns}/stored", labels=NIGHT))
    wait_held(api, obj)

    policy(windows={})
    eventually(lambda: events(api, ns, "UnknownWindow"), PASS_PATIENCE)
    assert hold_on(api, obj).until is None
    assert warned(api.apply(make(f"{ns}/stored", labels=NIGHT, interval="5m")), "unknown-window")
    api.apply(make(f"{ns}/stored")).checked()
    assert "suspend" not in wait_released(api, obj)["spec"]


def test_a_commit_that_adds_a_window_may_use_it_before_the_policy_has_arrived(api, ns, policy):
    owner = {"kustomize.toolkit.fluxcd.io/name": "root", "kustomize.toolkit.fluxcd.io/namespace": ns}
    commit = [
        samples.policy(labels=owner, windows={"new": OPEN}),
        samples.kustomization(f"{ns}/app", labels=owner | {WINDOW_LABEL: "new"}),
    ]
    client = flux(api)
    for obj in commit:
        client.apply(obj, dry_run=True, manager="kustomize-controller").checked()
    assert client.apply(commit[1], manager="kustomize-controller").ok
