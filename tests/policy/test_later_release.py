"""A stored policy with a field or a rule from a later release is used without it, and that is reported."""

import pytest

from tests.support.direct import Direct, review
from tests.support.helpers import assert_denied, eventually, warned
from webhook.model.names import Action
from webhook.model.rule import field_name
from webhook.model.stored.policy import PolicyError
from webhook.rules.policy import parse_policy, parse_stored_policy
from webhook.sandbox import samples


def test_unknown_fields_and_rules_are_left_out_at_any_depth():
    stored = samples.policy(
        later=1,
        graph={"maxDepth": 3, "later": {"a": 1}},
        lint={"later-rule": "later-action", "slow-retry": "off"},
        windows={"w": [{"cron": "@daily", "later": True}]},
        overrides=[{"lint": {"later-rule": "warn"}, "wake": {"enabled": False, "later": 1}}],
    )
    known = samples.policy(
        graph={"maxDepth": 3},
        lint={"slow-retry": "off"},
        windows={"w": [{"cron": "@daily"}]},
        overrides=[{"wake": {"enabled": False}}],
    )
    spec, ignored = parse_stored_policy(stored)
    assert spec == parse_policy(known)
    assert set(map(field_name, ignored)) == {
        "spec.later",
        "spec.graph.later",
        "spec.lint.later-rule",
        "spec.windows.w[0].later",
        "spec.overrides[0].lint.later-rule",
        "spec.overrides[0].wake.later",
    }
    assert stored["spec"]["later"] == 1


def test_an_override_with_an_unknown_condition_applies_to_nothing_instead_of_to_everything():
    loose = {"match": {"kinds": ["HelmRelease"], "names": []}, "graph": {"action": "off", "later": 1}}
    kept = {"match": {"namespaces": ["a"]}, "graph": {"action": "warn"}}
    spec, _ = parse_stored_policy(samples.policy(overrides=[loose, kept] * 6))
    assert [override.graph.action for override in spec.overrides] == [Action.WARN] * 6


def test_a_bad_value_in_a_known_field_is_still_invalid():
    with pytest.raises(PolicyError, match=r"spec\.status\.heartbeat"):
        parse_stored_policy(samples.policy(later=1, status={"heartbeat": "soon"}))


def test_a_replica_that_starts_on_such_a_policy_uses_it_and_reports_the_rest(sandbox, api, ns, policy):
    def status():
        return api.get(samples.policy()).body.get("status", {})

    # With auditOnly in force, the policy hook lets the unknown rule in, as a later release would.
    policy(auditOnly=True)
    policy(auditOnly=True, lint={"later-rule": "warn"})
    eventually(lambda: status().get("audit", {}).get("rules", {}).get("invalid-policy") == 1)
    [ready] = status()["conditions"]
    assert (ready["status"], ready["reason"]) == ("True", "PartlyInForce")
    assert "spec.lint.later-rule" in ready["message"]

    newcomer = sandbox.start_replica("--shutdown-delay=0", wait=False)
    sandbox.balancer.ports.remove(newcomer.port)
    try:
        newcomer.wait_ready()
        cycle = review(samples.kustomization(f"{ns}/a", "a"))
        assert Direct(sandbox, newcomer.port).ask("/validate", cycle)["allowed"]
        assert newcomer.metric("fluxward_policy_valid") == 1
        assert "spec.lint.later-rule" in newcomer.process.log.read_text()
    finally:
        newcomer.process.stop()


def test_a_stored_unknown_name_does_not_block_an_edit_and_a_new_one_is_denied(api, policy):
    policy(auditOnly=True)
    policy(lint={"later-rule": "warn"})
    edited = samples.policy(lint={"later-rule": "warn", "slow-retry": "off"})
    assert warned(api.apply(edited, dry_run=True), "invalid-policy")
    edited["spec"]["lint"]["slow-rety"] = "off"
    assert_denied(api.apply(edited, dry_run=True), "spec.lint.slow-rety")
