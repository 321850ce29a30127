"""The FluxwardPolicy in the cluster: its schema, bad edits, and what each action does."""

import json
from pathlib import Path

import pytest

from scripts.policy_crd import crd_yaml
from tests.support.direct import Direct, review
from tests.support.helpers import annotations, assert_denied, eventually, flux, owned_by, reconcile, warned
from webhook.model.names import DEPENDENCY_MODE, REQUEUE_AFTER
from webhook.sandbox import samples
from webhook.sandbox.samples import kustomization

ROOT = Path(__file__).parents[2]


def test_the_shipped_crd_is_the_models():
    assert (ROOT / "manifests/base/crd.yaml").read_text() == crd_yaml(), "run `make manifests`"


def test_kubectl_explain_describes_the_fields(sandbox):
    text = eventually(lambda: sandbox.plane.kubectl("explain", "fluxwardpolicy.spec.graph.maxDepth").stdout)
    assert "The most objects on one dependsOn path. Default: 50." in text


def test_a_bare_off_in_yaml_means_off(sandbox, api, ns, policy):
    manifest = """
        apiVersion: fluxward.io/v1alpha1
        kind: FluxwardPolicy
        metadata: {name: default}
        spec: {graph: {action: off}, inject: {requeueAfter: off}}
    """
    assert sandbox.plane.kubectl("apply", "-f-", stdin=manifest).stderr == ""
    reply = eventually(lambda: (reply := api.apply(kustomization(f"{ns}/a", "a"), dry_run=True)).ok and reply)
    assert reply.warnings == []
    eventually(lambda: annotations(api.apply(kustomization(f"{ns}/b")).body)[REQUEUE_AFTER] == "off")


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ({"status": {"heartbeat": "1d"}}, ["spec.status.heartbeat", '"1d"']),
        ({"lint": {"slow-rety": "warn"}}, ["spec.lint.slow-rety", "slow-retry"]),
        ({"windows": {"night": [{"cron": "0 25 * * *"}]}}, ["spec.windows.night[0].cron", "hour '25'"]),
        (
            {"windows": {"w": [{"cron": "@daily", "timeZone": "Europe/Berln"}]}},
            ["[0].timeZone", "Europe/Berln"],
        ),
        ({"windows": {"w": [{"cron": "@daily", "window": "1m"}]}}, ["spec.windows.w[0].window", "4m"]),
        (
            {"overrides": [{}, {"inject": {"requeueAfter": "soon"}}]},
            ["spec.overrides[1].inject.requeueAfter"],
        ),
    ],
)
def test_a_bad_policy_is_denied_naming_the_field(api, spec, words):
    assert_denied(api.apply(samples.policy(**spec)), "FluxwardPolicy default", *words)


def test_a_policy_with_another_name_is_told_that_it_does_nothing(api):
    other = samples.policy() | {"metadata": {"name": "other"}}
    assert warned(api.apply(other, dry_run=True), "invalid-policy")


def test_a_bad_policy_that_gets_stored_leaves_the_last_good_one_in_force(sandbox, api, ns, policy):
    def ready():
        return api.get(samples.policy()).body.get("status", {}).get("conditions", [{}])[0]

    policy(graph={"maxDepth": 1}, lint={"invalid-policy": "warn"})
    eventually(lambda: ready().get("status") == "True")
    policy(graph={"maxDepth": 9}, status={"heartbeat": "soon"})
    eventually(lambda: ready()["status"] == "False")
    assert "spec.status.heartbeat" in ready()["message"]
    assert_denied(api.apply(kustomization(f"{ns}/a", "b")), "limit of 1")

    newcomer = sandbox.start_replica("--shutdown-delay=0", wait=False)
    sandbox.balancer.ports.remove(newcomer.port)
    try:
        newcomer.wait_ready()
        answer = Direct(sandbox, newcomer.port).ask("/validate", review(kustomization(f"{ns}/a", "b")))
        assert "limit of 1" in answer["status"]["message"]
        assert newcomer.metric("fluxward_policy_valid") == 0
    finally:
        newcomer.process.stop()


@pytest.mark.parametrize(("action", "warnings"), [("warn", 1), ("audit", 0), ("off", 0)])
def test_the_other_actions_admit_a_cycle(api, ns, policy, action, warnings):
    policy(graph={"action": action})
    assert len(warned(api.apply(kustomization(f"{ns}/a", "a")), "cycle")) == warnings
    api.delete(kustomization(f"{ns}/a"))


def test_injection_can_be_turned_off_alone(api, ns, policy):
    policy(inject={"enabled": False})
    assert annotations(api.apply(kustomization(f"{ns}/a")).checked()) == {}
    assert_denied(api.apply(kustomization(f"{ns}/a", "a")), "cycle")


def test_a_namespace_may_choose_only_the_allowed_modes(api, ns, policy):
    def choosing(name, value):
        return kustomization(f"{ns}/{name}", "b", annotations={DEPENDENCY_MODE: value})

    api.apply(choosing("older", "once")).checked()
    policy(overrides=[{"match": {"namespaces": [ns]}, "inject": {"allowedModes": ["settled"]}}])
    assert_denied(api.apply(choosing("a", "settled,b=once")), "does not allow once", "strict or settled")
    assert api.apply(choosing("a", "settled")).ok
    reply = api.apply(choosing("older", "once"))
    assert warned(reply, "mode-not-allowed")
    assert reply.body["spec"]["dependsOn"] == [{"name": "b"}]


def test_an_enforced_lint_rule_denies_only_new_violations(api, ns, policy):
    older = api.apply(kustomization(f"{ns}/older", interval="2h")).checked()
    policy(lint={"slow-retry": "enforce"})
    assert_denied(api.apply(kustomization(f"{ns}/new", interval="1h")), "[slow-retry]")
    assert warned(api.patch(older, {"spec": {"suspend": True, "interval": "1h"}}), "slow-retry")


def test_enforcing_missing_dependency_does_not_wedge_a_commit_that_brings_it(api, ns, policy):
    """The test plays kustomize-controller."""
    policy(lint={"missing-dependency": "enforce"})
    assert_denied(api.apply(kustomization(f"{ns}/a", "z")), "[missing-dependency]")
    labels = owned_by(f"{ns}/root")
    commit = [kustomization(f"{ns}/a", "z", labels=labels), kustomization(f"{ns}/z", labels=labels)]
    assert any(reconcile(flux(api), commit) is None for _ in range(2))


def test_a_denial_is_one_json_line_in_the_log(sandbox, api, ns):
    api.apply(kustomization(f"{ns}/a", "a"))
    lines = [line for replica in sandbox.replicas for line in replica.process.log.read_text().splitlines()]
    (line,) = (json.loads(line) for line in lines if f'"{ns}/a"' in line)
    assert (line["message"], line["rule"], line["user"], line["dry_run"]) == (
        "denied",
        "cycle",
        "admin",
        False,
    )


def test_what_a_policy_edit_does_to_an_object_is_not_held_against_its_next_write(api, ns, policy):
    policy(inject={"retryInterval": "2m"}, lint={"slow-retry": "enforce"})
    obj = api.apply(kustomization(f"{ns}/a", interval="1h")).checked()
    policy(lint={"slow-retry": "enforce"})
    assert warned(api.patch(obj, {"spec": {"suspend": True}}), "slow-retry")
