"""Defaults are injected, follow the policy, and never take the place of what the user wrote."""

import json

import pytest

from tests.support.helpers import annotations, assert_denied, warned
from webhook.model.kube.duration import parse_duration
from webhook.model.names import DEPENDENCY_MODE, REQUEUE_AFTER, STATUS_HEARTBEAT
from webhook.sandbox.samples import dashboard, helm_release, kustomization


@pytest.mark.parametrize("make", [kustomization, helm_release])
def test_the_default_install_adds_annotations_and_leaves_the_spec(api, ns, make):
    obj = make(f"{ns}/a", "b")
    stored = api.apply(obj).checked()
    assert (annotations(stored)[DEPENDENCY_MODE], annotations(stored)[REQUEUE_AFTER]) == ("strict", "2s")
    assert obj["spec"].items() <= stored["spec"].items()


@pytest.mark.parametrize(
    ("dependencies", "values", "gap"), [(0, 0, "2s"), (1, 1, "3s"), (3, 1, "4s"), (40, 0, "5s")]
)
def test_requeue_after_rises_with_what_the_object_waits_on(api, ns, dependencies, values, gap):
    sources = [{"kind": "ConfigMap", "name": f"v{i}"} for i in range(values)]
    obj = helm_release(f"{ns}/a", *(f"d{i}" for i in range(dependencies)), valuesFrom=sources)
    assert annotations(api.apply(obj, dry_run=True).checked())[REQUEUE_AFTER] == gap


def test_heartbeats_are_spread_over_the_last_fifth_of_the_period(api, ns):
    stored = [api.apply(dashboard(f"{ns}/d{i}"), dry_run=True).checked() for i in range(20)]
    periods = {parse_duration(annotations(obj)[STATUS_HEARTBEAT]) for obj in stored}
    assert len(periods) > 15
    assert all(24 * 60 <= period <= 30 * 60 for period in periods)


def test_a_changed_default_reaches_an_object_on_its_next_write(api, ns, policy):
    obj = kustomization(f"{ns}/a", "b")
    api.apply(obj).checked()
    policy(inject={"dependencyMode": "once", "requeueAfter": "7s"})
    stored = api.apply(obj).checked()
    assert (annotations(stored)[DEPENDENCY_MODE], annotations(stored)[REQUEUE_AFTER]) == ("once", "7s")
    assert "readyExpr" in stored["spec"]["dependsOn"][0]


@pytest.mark.parametrize("flags", [["--server-side"], []], ids=["server-side", "client-side"])
def test_a_value_that_the_user_writes_stays_although_it_equals_our_default(sandbox, api, ns, policy, flags):
    for marks in ({}, {DEPENDENCY_MODE: "strict"}):
        manifest = json.dumps(kustomization(f"{ns}/a", annotations=marks))
        assert sandbox.plane.kubectl("apply", *flags, "-f-", stdin=manifest).returncode == 0
    policy(inject={"dependencyMode": "settled", "requeueAfter": "9s"})
    stored = api.patch(kustomization(f"{ns}/a"), {"spec": {"path": "./x"}}).checked()
    assert (annotations(stored)[DEPENDENCY_MODE], annotations(stored)[REQUEUE_AFTER]) == ("strict", "9s")


def test_a_default_is_ours_although_the_last_applied_file_has_another_value(sandbox, api, ns, policy):
    obj = kustomization(f"{ns}/a", annotations={REQUEUE_AFTER: "off"})
    assert sandbox.plane.kubectl("apply", "-f-", stdin=json.dumps(obj)).returncode == 0
    api.patch(obj, {"metadata": {"annotations": {REQUEUE_AFTER: None}}}).checked()
    policy(inject={"requeueAfter": "9s"})
    assert annotations(api.patch(obj, {"spec": {"path": "./x"}}).checked())[REQUEUE_AFTER] == "9s"


def test_a_value_removed_from_git_goes_back_to_the_default(api, ns):
    api.apply(kustomization(f"{ns}/a", annotations={REQUEUE_AFTER: "off"})).checked()
    assert annotations(api.apply(kustomization(f"{ns}/a")).checked())[REQUEUE_AFTER] == "2s"


@pytest.mark.parametrize(
    ("make", "name", "value", "valid"),
    [
        (kustomization, DEPENDENCY_MODE, "relaxed", "strict, settled or once"),
        (helm_release, DEPENDENCY_MODE, "once,db=sometimes", "strict, settled or once"),
        (kustomization, DEPENDENCY_MODE, "once,settled", "two modes"),
        (kustomization, REQUEUE_AFTER, "1d", 'a duration such as 5s or 1h30m, or "off"'),
        (helm_release, REQUEUE_AFTER, "-5s", "a duration"),
        (dashboard, STATUS_HEARTBEAT, "30", "a duration"),
    ],
)
def test_a_bad_value_is_denied_naming_the_valid_ones(api, ns, make, name, value, valid):
    assert_denied(api.apply(make(f"{ns}/a", annotations={name: value})), f"{ns}/a", name, valid)


def test_a_bad_value_that_is_already_stored_only_warns(api, ns, policy):
    obj = kustomization(f"{ns}/a", "b", annotations={DEPENDENCY_MODE: "relaxed"})
    policy(lint={"invalid-annotation": "off"})
    api.apply(obj).checked()
    policy()
    reply = api.patch(obj, {"spec": {"suspend": True}})
    assert warned(reply, "invalid-annotation")
    assert reply.body["spec"]["dependsOn"] == [{"name": "b"}]


def test_an_object_with_no_room_for_annotations_is_stored_as_it_came(api, ns):
    full = {"a": "x" * (256 * 1024 - 10)}
    assert annotations(api.create(kustomization(f"{ns}/a", annotations=full)).checked()) == full


def test_retry_interval_is_filled_in_where_unset_and_taken_out_again(api, ns, policy):
    policy(inject={"retryInterval": "2m"})
    unset = kustomization(f"{ns}/a", interval="1h")
    reply = api.apply(unset)
    assert (reply.checked()["spec"]["retryInterval"], reply.warnings) == ("2m", [])
    assert api.apply(kustomization(f"{ns}/b", retryInterval="9m")).checked()["spec"]["retryInterval"] == "9m"
    policy()
    assert "retryInterval" not in api.apply(unset).checked()["spec"]
