"""Which objects a wake-up would help."""

import pytest

from tests.inject.statuses import TABLE
from tests.support.typed_entries import exists, on_hr
from tests.waits.states import (
    TEMPLATE,
    TIME,
    chart,
    condition,
    fetched,
    holder,
    no_values,
    oci_helm_repository,
    ready,
    repository,
    running,
    stored,
    unready,
    view_of,
    waiting,
)
from webhook.kinds.flux import read_object
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.names import REQUESTED_AT, REQUEUE_AFTER, Mode
from webhook.rules.inject.modes import READY_EXPRS
from webhook.rules.policy import Policy, parse_policy
from webhook.rules.waits.waiting import awaited, passes
from webhook.rules.wake.waking import least_gap, wake_requests
from webhook.sandbox.samples import helm_release, kustomization

DB = stored(kustomization("n/db"), ready())
APP = kustomization("n/app", "db")
FLEET = stored(repository("n/fleet"), fetched())
VALUES = [{"kind": "ConfigMap", "name": "values"}]
RELEASE = helm_release("n/app", valuesFrom=VALUES)


def calls(*objects, hidden=()):
    return list(wake_requests(*view_of(*objects, hidden=hidden)))


def reasons(*objects, hidden=()):
    return [call.reason for call in calls(*objects, hidden=hidden)]


def in_mode(mode):
    return kustomization("n/app", {"name": "db", "readyExpr": READY_EXPRS[KUSTOMIZATION, mode]})


@pytest.mark.parametrize(
    ("kind", "dependency", "once", "settled"),
    [pytest.param(kind, *row, id=f"{kind}, {state}") for kind, state, *row in TABLE],
)
def test_the_waker_agrees_with_the_expressions_that_flux_evaluates(kind, dependency, once, settled):
    obj = read_object(kind, dependency)
    assert [passes(Mode.ONCE, obj), passes(Mode.SETTLED, obj)] == [once, settled]


def test_a_dependent_is_due_at_once_when_its_dependency_is_ready():
    [call] = calls(stored(APP, waiting()), DB, FLEET)
    assert (call.ref, call.reason, call.grace) == ("n/app", "dependency", 0)


@pytest.mark.parametrize(
    "db",
    [
        stored(kustomization("n/other"), ready()),
        stored(helm_release("n/db"), ready()),
        stored(kustomization("n/db")),
        stored(kustomization("n/db"), running(lastAppliedRevision="r1", observedGeneration=1)),
        stored(kustomization("n/db"), ready(), generation=2),
        stored(kustomization("n/db"), ready("r0")),
    ],
    ids=["missing", "of the other kind", "new", "running", "edited since", "on an old revision"],
)
def test_strict_holds_back_for_a_dependency_that_is(db):
    assert calls(stored(APP, waiting()), db, FLEET) == []


def test_revisions_count_only_on_the_same_source_and_in_strict():
    behind = stored(kustomization("n/db"), ready("r0"))
    assert calls(stored(in_mode(Mode.SETTLED), waiting()), behind, FLEET)
    elsewhere = stored(kustomization("m/db"), ready("r0"))
    assert calls(stored(kustomization("n/app", "m/db"), waiting()), elsewhere, FLEET)
    shared = kustomization("m/db", sourceRef={"kind": "GitRepository", "name": "fleet", "namespace": "n"})
    assert not calls(stored(kustomization("n/app", "m/db"), waiting()), stored(shared, ready("r0")), FLEET)


def test_every_dependency_must_pass():
    assert not calls(stored(kustomization("n/app", "db", "cache"), waiting()), DB, FLEET)


@pytest.mark.parametrize(
    "app",
    [
        stored(kustomization("n/app", "db", suspend=True), waiting()),
        stored(APP, waiting(), deletionTimestamp=TIME),
        stored(APP, running()),
        stored(APP, ready()),
        stored(APP),
        stored(APP, waiting(), generation=2),
        stored(APP, waiting("", condition("Stalled", "True", "InvalidCELExpression"))),
        stored(APP, waiting(lastHandledReconcileAt="1"), annotations={REQUESTED_AT: "2"}),
        stored(APP, unready("AccessDenied", "cross-namespace references have been blocked")),
        stored(APP, unready("HealthCheckFailed", "ConfigMap/n/x status: 'NotFound'")),
        stored(APP, unready("BuildFailed", "kustomize build failed: base not found")),
        stored(APP, unready("ArtifactFailed", "kustomization path not found: stat")),
        stored(APP, unready("ArtifactFailed", "failed to download archive")),
    ],
    ids=[
        "suspended",
        "terminating",
        "running",
        "ready",
        "new",
        "edited since",
        "stalled",
        "requested by a user",
        "denied access",
        "unhealthy",
        "unbuildable",
        "without its path",
        "unable to download",
    ],
)
def test_an_object_is_left_alone_while_it_is(app):
    assert calls(app, DB, FLEET) == []


def test_a_failed_release_is_not_restarted_until_its_spec_changes():
    db = stored(helm_release("n/db"), ready())
    for generation, expected in ((1, []), (2, ["dependency"])):
        status = {
            "conditions": [
                condition("Ready", "False", "DependencyNotReady", generation=generation),
                condition("Released", "False", "UpgradeFailed", generation=1),
            ]
        }
        assert reasons(stored(helm_release("n/app", "db"), status, generation=generation), db) == expected


def test_a_dependency_with_a_run_coming_gets_a_moment_to_start_it():
    asked = stored(kustomization("n/db"), ready(), annotations={REQUESTED_AT: "now"})
    assert calls(stored(APP, waiting()), asked, FLEET)[0].grace > 0


def test_settled_is_not_woken_while_a_failed_build_is_retried():
    retrying = stored(kustomization("n/db"), running(lastAppliedRevision="r1"))
    app, context = view_of(stored(in_mode(Mode.SETTLED), waiting()), retrying, FLEET)
    outcomes = []
    for status in (unready("BuildFailed"), running(), ready(), running()):
        db = read_object(KUSTOMIZATION, stored(kustomization("n/db"), status))
        context.note_outcome(db.target, db)
        outcomes.append(bool(list(wake_requests(app, context))))
    assert outcomes == [False, False, True, True]


def test_a_users_expression_is_tried_only_after_a_change_that_it_could_read():
    app = stored(kustomization("n/app", {"name": "db", "readyExpr": "false"}), waiting("n/db"), version=5)

    def call(**metadata):
        return calls(app, stored(kustomization("n/db"), unready("BuildFailed"), **metadata), FLEET)[0]

    assert call(version=4).follow_up
    assert not call(version=6).follow_up
    assert not call(version=6).certain
    assert call(annotations={REQUESTED_AT: "ours"}).evidence == call().evidence
    assert call(annotations={"approved": "yes"}).evidence != call().evidence
    assert call(labels={"version": "2"}).evidence != call().evidence


def test_values_need_the_object_and_the_key():
    app = stored(RELEASE, no_values("n/values"))
    assert reasons(app) == []
    assert reasons(app, holder("Secret", "n/values", "values.yaml")) == []
    assert reasons(app, holder("ConfigMap", "n/values", "other.yaml")) == []
    assert reasons(app, holder("ConfigMap", "n/values", "values.yaml")) == ["values"]


def test_bad_values_keep_their_backoff():
    app = stored(RELEASE, no_values("n/values", problem="error converting YAML to JSON"))
    assert reasons(app, holder("ConfigMap", "n/values", "values.yaml")) == []


def test_the_longest_names_do_not_push_the_cause_out_of_a_message():
    name = "v" * 253
    app = helm_release("n/app", valuesFrom=[{"kind": "ConfigMap", "name": name}])
    assert reasons(stored(app, no_values(f"n/{name}")), holder("ConfigMap", f"n/{name}", "values.yaml"))


def test_missing_values_hold_back_a_wake_up_for_a_dependency_unless_they_are_optional():
    db = stored(helm_release("n/db"), ready())
    assert not calls(stored(helm_release("n/app", "db", valuesFrom=VALUES), waiting()), db)
    optional = [VALUES[0] | {"optional": True}]
    assert calls(stored(helm_release("n/app", "db", valuesFrom=optional), waiting()), db)


def test_an_unwatched_secret_is_retried_only_when_it_is_the_thing_that_flux_lacks():
    app = helm_release("n/app", valuesFrom=[*VALUES, {"kind": "Secret", "name": "values"}])
    there = holder("ConfigMap", "n/values", "values.yaml")
    assert reasons(stored(app, no_values("n/values", "Secret")), there, hidden=["Secret"]) == ["retry"]
    assert reasons(stored(app, no_values("n/values")), there, hidden=["Secret"]) == ["values"]


def test_flux_goes_first_where_it_has_a_watch_of_its_own():
    labelled = holder("ConfigMap", "n/values", "values.yaml", labels={"reconcile.fluxcd.io/watch": "Enabled"})
    assert calls(stored(RELEASE, no_values("n/values")), labelled)[0].grace > 0
    sourceless = stored(kustomization("n/app"), unready("ArtifactFailed", "Source artifact not found"))
    assert calls(sourceless, stored(repository("n/fleet"))) == []
    assert calls(sourceless, FLEET)[0].grace > 0


def test_a_chart_that_waits_for_its_repository_is_woken_and_not_its_release():
    app = stored(helm_release("n/app", chart=TEMPLATE), unready("SourceNotReady"))
    charts, lacking = stored(oci_helm_repository("n/charts")), unready("SourceUnavailable")
    [call] = calls(app, stored(chart("n/n-app"), lacking), charts)
    assert (call.kind.name, call.ref, call.grace) == ("HelmChart", "n/n-app", 0)

    assert not calls(app, stored(chart("n/n-app"), lacking))
    assert not calls(app, stored(chart("n/n-app", suspend=True), lacking), charts)
    assert not calls(app, stored(chart("n/n-app"), lacking, annotations={REQUESTED_AT: "now"}), charts)
    assert not calls(app, stored(chart("n/n-app"), unready("ChartPullError")), charts)


@pytest.mark.parametrize(
    ("value", "policy", "gap"),
    [
        ("7s", {}, 7),
        ("off", {}, None),
        (None, {}, 2),
        ("soon", {}, 2),
        (None, {"inject": {"requeueAfter": "9s"}}, 9),
        (None, {"inject": {"requeueAfter": "off"}}, None),
        ("7s", {"inject": {"requeueAfter": "off"}}, 7),
        ("7s", {"wake": {"enabled": False}}, None),
        ("7s", {"auditOnly": True}, None),
    ],
)
def test_the_least_gap_comes_from_the_annotation_and_then_the_policy(value, policy, gap):
    obj = read_object(HELM_RELEASE, helm_release("n/app", "db", annotations=value and {REQUEUE_AFTER: value}))
    assert least_gap(obj, Policy(parse_policy({"spec": policy})).settings("n", {})) == gap


@pytest.mark.parametrize(
    ("entry", "db", "expected"),
    [
        (on_hr("n/db"), stored(helm_release("n/db"), ready()), ["dependency"]),
        (on_hr("n/db"), stored(helm_release("n/db"), running()), []),
        (on_hr("n/db"), DB, []),
        (on_hr("n/db", ready=False), stored(helm_release("n/db"), running()), ["dependency"]),
        (exists("db"), stored(kustomization("n/db"), running()), ["dependency"]),
        (exists("other"), DB, []),
    ],
)
def test_a_typed_entry_is_awaited_as_flux_would_await_it(entry, db, expected):
    app = stored(kustomization("n/app", entry), waiting())
    assert reasons(app, db, FLEET) == expected
    assert f"n/{entry['name']}" in [target.ref for target in awaited(*view_of(app, db, FLEET))]


def test_a_wait_for_a_kind_that_is_not_watched_is_left_to_flux():
    app = stored(kustomization("n/app", on_hr("n/db", apiVersion="apps.example.test/v1")), waiting())
    [call] = calls(app, FLEET)
    assert (call.certain, call.follow_up) == (False, True)
