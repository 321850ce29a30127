"""Which values the uninstall takes for ours. test_uninstall.py has the same rule on a real API server."""

import json

import pytest

from tests.support.recordings import recorded
from webhook.kinds.grafana import DASHBOARD
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.kinds.resourceset import PROVIDER
from webhook.model import names
from webhook.rules.inject.mutation import mutate
from webhook.rules.inject.uninject import next_step
from webhook.rules.policy import Policy, parse_policy
from webhook.sandbox import samples

SPEC = {
    "inject": {"dependencyMode": "once", "retryInterval": "1m"},
    "dashboards": {"minResyncPeriod": "5m"},
    "windows": {"night": [{"cron": "0 1 * * *", "window": "3h"}]},
}
POLICY = Policy(parse_policy({"spec": SPEC}))
WINDOWED = samples.provider("a/x", labels={names.WINDOW_LABEL: "night"})


def mutated(kind, obj):
    old = obj | {"status": recorded("provider/exported")} if kind == PROVIDER else None
    return json.loads(json.dumps(mutate(kind, obj, old, POLICY).object))


def owned(manager, *path):
    fields = {}
    for step in reversed(path):
        fields = {f"f:{step}": fields}
    return {"manager": manager, "operation": "Update", "apiVersion": "v1", "fieldsV1": fields}


@pytest.mark.parametrize(
    ("kind", "obj", "edit"),
    [
        (KUSTOMIZATION, samples.kustomization("a/x"), {"retryInterval": "2m"}),
        (
            KUSTOMIZATION,
            samples.kustomization("a/x", "y"),
            {"dependsOn": [{"name": "y", "readyExpr": "true"}]},
        ),
        (DASHBOARD, samples.dashboard("a/x", resyncPeriod="30s"), {"resyncPeriod": "45s"}),
        (PROVIDER, WINDOWED, {"schedule": [{"cron": "0 2 * * *"}]}),
    ],
)
def test_a_value_that_the_user_changed_while_we_were_down_stays(kind, obj, edit):
    stored = mutated(kind, obj)
    assert edit.keys() <= next_step(kind, stored).patch["spec"].keys()
    stored["spec"] |= edit
    assert edit.keys().isdisjoint(next_step(kind, stored).patch.get("spec", {}))


@pytest.mark.parametrize(("manager", "goes"), [(names.FIELD_MANAGER, True), ("flux", False)])
def test_only_our_own_reconcile_request_goes(manager, goes):
    obj = samples.kustomization("a/x", annotations={names.REQUESTED_AT: "now"})
    obj["metadata"]["managedFields"] = [owned(manager, "metadata", "annotations", names.REQUESTED_AT)]
    step = next_step(KUSTOMIZATION, obj)
    assert bool(step and names.REQUESTED_AT in step.patch["metadata"]["annotations"]) is goes


@pytest.mark.parametrize(
    "record", ["", "not json", "[]", '{"readyExpr": 7, "resyncPeriod": [], "owners": 1}']
)
@pytest.mark.parametrize("kind", [KUSTOMIZATION, DASHBOARD, PROVIDER])
def test_a_spoilt_record_goes_and_takes_nothing_with_it(kind, record):
    obj = samples.kustomization("a/x", "y", annotations={names.INJECTED: record, names.REQUEUE_AFTER: "2s"})
    assert next_step(kind, obj).patch == {
        "metadata": {"resourceVersion": "", "annotations": {names.INJECTED: None}}
    }


def test_the_first_owner_is_remembered_when_a_lagging_hook_injects_again():
    stored = mutated(KUSTOMIZATION, samples.kustomization("a/x", "y"))
    stored["metadata"]["managedFields"] = [owned("a-script", "spec", "dependsOn")]
    note = next_step(KUSTOMIZATION, stored).patch["metadata"]["annotations"][names.INJECTED]
    again = mutated(KUSTOMIZATION, samples.kustomization("a/x", "y", annotations={names.INJECTED: note}))
    again["metadata"]["managedFields"] = [owned(names.FIELD_MANAGER, "spec", "dependsOn")]
    assert "a-script" in note
    assert next_step(KUSTOMIZATION, again).patch["metadata"]["annotations"][names.INJECTED] == note
