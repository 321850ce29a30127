"""Our values stay ours when a tool copies them together with the record."""

import json

import pytest

from tests.support.helpers import annotations
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.names import DEPENDENCY_MODE, INJECTED, REQUEUE_AFTER
from webhook.rules.inject.mutation import mutate
from webhook.rules.policy import Policy, parse_policy
from webhook.sandbox.samples import dashboard, kustomization

RELAXED = {"dependencyMode": "once", "retryInterval": "2m"}


def restore(api, saved, *, managed_fields=True):
    """Velero creates the saved object under its own name, and then patches the old managedFields back."""
    api.delete(saved).checked()
    kept = ("name", "namespace", "labels", "annotations")
    metadata = {key: value for key, value in saved["metadata"].items() if key in kept}
    api.create(saved | {"metadata": metadata}, manager="velero-server").checked()
    if managed_fields:
        patch = {"metadata": {"managedFields": saved["metadata"]["managedFields"]}}
        api.patch(saved, patch, manager="velero-server").checked()


@pytest.mark.parametrize("managed_fields", [True, False])
def test_after_a_restore_the_policy_reaches_our_values_and_not_the_users(api, ns, policy, managed_fields):
    policy(inject=RELAXED)
    in_git = kustomization(f"{ns}/a", "b", annotations={REQUEUE_AFTER: "9s"})
    restore(api, api.apply(in_git).checked(), managed_fields=managed_fields)
    policy()
    for stored in (api.patch(in_git, {}).checked(), api.apply(in_git).checked()):
        assert (annotations(stored)[DEPENDENCY_MODE], annotations(stored)[REQUEUE_AFTER]) == ("strict", "9s")
        assert stored["spec"]["dependsOn"] == [{"name": "b"}]
        assert "retryInterval" not in stored["spec"]


def test_after_a_restore_a_dashboards_heartbeat_follows_the_policy(api, ns, policy):
    restore(api, api.apply(dashboard(f"{ns}/d")).checked())
    policy(status={"enabled": False})
    assert annotations(api.apply(dashboard(f"{ns}/d")).checked()) == {}


def test_a_value_that_git_declares_is_the_users_even_if_the_record_was_committed_too(api, ns, policy):
    marks = {DEPENDENCY_MODE: "once", INJECTED: json.dumps({"dependency-mode": "once"})}
    stored = api.apply(kustomization(f"{ns}/a", "b", annotations=marks)).checked()
    assert annotations(stored)[DEPENDENCY_MODE] == "once"


def test_an_expression_that_arrives_with_its_record_is_ours_although_the_policy_has_moved_on():
    """A backup is written over the live object, or a drift correction overtakes a policy edit."""
    obj = kustomization("n/a", "b")
    saved = mutate(KUSTOMIZATION, obj, None, Policy(parse_policy({"spec": {"inject": RELAXED}}))).object
    live = mutate(KUSTOMIZATION, obj, None, Policy()).object
    assert mutate(KUSTOMIZATION, saved, live, Policy()).object == live
