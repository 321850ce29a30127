"""A Helm action's own timeout counts, and so does that of a ResourceSet's step."""

import pytest

from webhook.kinds.flux import read_object
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.resourceset import read_resource_set
from webhook.model.kube.duration import parse_time
from webhook.rules.explain.causes import running
from webhook.rules.lint import reconcile_overrun
from webhook.sandbox.samples import helm_release
from webhook.sandbox.storm import at


def status(message):
    both = {"reason": "Progressing", "message": message, "lastTransitionTime": at(0)}
    conditions = [
        both | {"type": "Reconciling", "status": "True"},
        both | {"type": "Ready", "status": "Unknown"},
    ]
    return {"status": {"conditions": conditions}}


def release(message):
    return read_object(HELM_RELEASE, helm_release("n/a", timeout="5s") | status(message))


def audited(obj, minute):
    return [
        found.detail for found in reconcile_overrun.check(obj, parse_time(at(minute)), phase_is_current=True)
    ]


def explained(obj, minute):
    return running(obj, None, parse_time(at(minute)))


@pytest.mark.parametrize("action", ["install", "upgrade", "test", "rollback", "uninstall"])
def test_a_helm_action_overruns_only_its_own_timeout(action):
    obj = release(f"Running '{action}' action with timeout of 20m0s")
    assert audited(obj, 39) == []
    assert explained(obj, 39).category != "overrun"
    (detail,) = audited(obj, 41)
    assert f"its timeout of 20m, and is still in the {action}" in detail
    assert "over twice its timeout of 20m" in explained(obj, 41).what


def test_outside_an_action_a_release_has_its_general_timeout():
    (detail,) = audited(release("Fulfilling prerequisites"), 1)
    assert "its timeout of 5s" in detail


def test_a_resource_set_has_the_sum_of_its_steps_timeouts():
    metadata = {
        "name": "a",
        "namespace": "n",
        "annotations": {"fluxcd.controlplane.io/reconcileTimeout": "1m"},
    }
    steps = [{"name": "migrate", "timeout": "20m"}, {"name": "deploy"}]
    obj = read_resource_set(
        {"metadata": metadata, "spec": {"steps": steps}} | status("Reconciliation in progress")
    )
    assert explained(obj, 41).category != "overrun"
    assert "over twice its timeout of 21m" in explained(obj, 43).what
