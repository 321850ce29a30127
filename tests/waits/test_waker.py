"""The waker on a real API server. These tests play Flux's part, so they show no speed-up."""

from itertools import pairwise

from tests.support.flux_samples import CHAIN
from tests.support.helpers import eventually
from tests.waits.states import (
    TEMPLATE,
    chart,
    fetched,
    no_values,
    oci_helm_repository,
    ready,
    repository,
    running,
    unready,
    waiting,
)
from webhook.model.names import DEPENDENCY_MODE, REQUESTED_AT, REQUEUE_AFTER
from webhook.sandbox.samples import config_map, helm_release, sample


def test_each_level_of_a_chain_is_woken_once_when_the_one_below_has_the_revision(stage, sandbox):
    stage.put(repository(f"{stage.ns}/fleet"), fetched("r2"))
    counted = sandbox.metric("fluxward_wakeups_total", kind="Kustomization", reason="dependency")
    chain = [
        stage.layer(name, *below, status=waiting(lastAppliedRevision="r1") if below else ready("r1"))
        for name, below in CHAIN.items()
    ]
    for level, (below, above) in enumerate(pairwise(chain), 1):
        stage.catch_up()
        assert [stage.request(obj) for obj in chain[level:]] == [""] * (len(chain) - level)
        stage.handle(below, ready("r2"))
        assert stage.woken(above).streak == 1
    stage.handle(chain[-1], ready("r2"))

    settled = [stage.live(obj) for obj in chain]
    stage.catch_up()
    assert [stage.live(obj) for obj in chain] == settled
    assert sandbox.metric("fluxward_wakeups_total", kind="Kustomization", reason="dependency") >= counted + 4


def test_a_wake_up_changes_and_owns_one_annotation_and_nothing_else(stage):
    app = stage.layer("app", "db", status=waiting(), annotations={DEPENDENCY_MODE: "settled"})
    before = stage.live(app)
    stage.layer("db", status=running(lastAppliedRevision="r1"))
    stage.woken(app)

    after = stage.live(app)
    assert (after["spec"], after["metadata"]["generation"]) == (before["spec"], 1)
    assert after["metadata"]["annotations"] == before["metadata"]["annotations"] | {
        REQUESTED_AT: stage.request(app)
    }
    [owned] = [
        entry["fieldsV1"] for entry in after["metadata"]["managedFields"] if entry["manager"] == "fluxward"
    ]
    assert owned == {"f:metadata": {"f:annotations": {f"f:{REQUESTED_AT}": {}}}}


def test_objects_that_must_not_be_woken_get_no_write(stage):
    left = [
        stage.layer("suspended", "db", status=waiting(), suspend=True),
        stage.layer("off", "db", status=waiting(), annotations={REQUEUE_AFTER: "off"}),
        stage.layer("running", "db", status=running()),
        stage.layer("failed", "db", status=unready("HealthCheckFailed")),
        stage.layer("terminating", "db", status=waiting()),
    ]
    stage.api.patch(left[-1], {"metadata": {"finalizers": ["finalizers.fluxcd.io"]}}).checked()
    stage.api.delete(left[-1]).checked()
    before = [stage.live(obj) for obj in left]
    stage.layer("db", status=ready())
    stage.catch_up()
    assert [stage.live(obj) for obj in left] == before


def test_a_users_request_stands_until_flux_has_handled_it(stage):
    app = stage.layer("app", "db", status=waiting(), annotations={REQUESTED_AT: "mine"})
    stage.layer("db", status=ready())
    stage.catch_up()
    assert stage.request(app) == "mine"
    stage.handle(app)
    stage.woken(app)


def test_a_users_expression_is_tried_when_its_dependency_changes(stage):
    db = stage.layer("db", status=ready())
    app = stage.layer("app", {"name": "db", "readyExpr": "false"}, status=waiting(f"{stage.ns}/db"))
    stage.catch_up()
    assert stage.request(app) == ""
    stage.report(db, ready("r2"))
    stage.woken(app)


def test_a_release_is_woken_when_a_config_map_gains_its_key(stage):
    values = f"{stage.ns}/values"
    app = helm_release(f"{stage.ns}/app", valuesFrom=[{"kind": "ConfigMap", "name": "values"}])
    stage.put(config_map(values, {"other.yaml": ""}))
    stage.put(app, no_values(values, problem="key not found"))
    stage.catch_up()
    assert stage.request(app) == ""
    stage.put(config_map(values, {"values.yaml": ""}))
    assert stage.woken(app).reason == "values"


def test_a_source_that_arrives_wakes_what_flux_has_left_waiting(stage):
    app = stage.layer("app", status=unready("ArtifactFailed", "Source artifact not found"))
    release = stage.put(helm_release(f"{stage.ns}/app", chart=TEMPLATE), unready("SourceNotReady"))
    generated = stage.put(chart(f"{stage.ns}/{stage.ns}-app"), unready("SourceUnavailable"))
    stage.put(repository(f"{stage.ns}/fleet"), fetched())
    stage.put(oci_helm_repository(f"{stage.ns}/charts"))
    assert stage.woken(app).reason == stage.woken(generated).reason == "source"
    assert stage.request(release) == ""


def test_the_policy_switches_waking_off_and_on(stage, policy):
    policy(
        overrides=[
            {"match": {"namespaces": [stage.ns], "labels": {"wake": "no"}}, "wake": {"enabled": False}}
        ]
    )
    stage.layer("db", status=ready())
    app = stage.layer("app", "db", status=waiting(), labels={"wake": "no"})
    stage.catch_up()
    assert stage.request(app) == ""
    policy()
    stage.woken(app)


def test_a_refused_wake_up_is_tried_again(stage, api):
    group, name = "admissionregistration.k8s.io/v1", f"/{stage.ns}"
    rule = {
        "apiGroups": ["*"],
        "apiVersions": ["*"],
        "resources": ["kustomizations"],
        "operations": ["UPDATE"],
    }
    scope = {"resourceRules": [rule], "objectSelector": {"matchLabels": {"frozen": stage.ns}}}
    freeze = sample(
        group,
        "ValidatingAdmissionPolicy",
        name,
        spec={"matchConstraints": scope, "validations": [{"expression": "false"}]},
    )
    binding = sample(
        group,
        "ValidatingAdmissionPolicyBinding",
        name,
        spec={"policyName": stage.ns, "validationActions": ["Deny"]},
    )
    app = stage.layer("app", "db", status=waiting(), labels={"frozen": stage.ns})
    stage.put(freeze), stage.put(binding)
    eventually(lambda: not api.patch(app, {}, dry_run=True).ok)
    stage.layer("db", status=ready())
    stage.catch_up()
    assert stage.request(app) == ""

    api.delete(binding), api.delete(freeze)
    assert stage.woken(app).streak == 1
