"""The leader and every command read one cluster alike: the same objects, policy and findings."""

import json

import pytest
import yaml

from tests.support.helpers import eventually, set_policy
from tests.support.holds import freeze, play, wait_held
from tests.support.incidents import fluxward
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.samples import dashboard, kustomization

GOOD = {
    "lint": {
        "slow-retry": "enforce",
        "fast-resync": "audit",
        "wait-deadlock": "warn",
        "invalid-policy": "warn",
    },
    "freezes": [freeze("cold", name="winter")],
}
INVALID = {"lint": {"slow-retry": "off"}, "status": {"heartbeat": "soon"}}
OPERATOR = "fluxcd.controlplane.io/v1"
STEPS = [
    {"name": "first", "resources": [kustomization("default/early", "late")]},
    {"name": "second", "resources": [kustomization("default/late")]},
]
TWINS = [dashboard(f"default/{name}", json='{"uid": "one"}') for name in ("left", "right")]
OBJECTS = [
    kustomization("default/loop", "loop"),
    kustomization("default/orphan", "absent"),
    kustomization("default/slow", interval="1h"),
    kustomization("cold/app"),
    dashboard("default/fast", resyncPeriod="10s"),
    *TWINS,
    samples.sample(OPERATOR, "ResourceSet", "default/stepped", spec={"wait": True, "steps": STEPS}),
    samples.sample(
        OPERATOR, "ResourceSet", "default/typo", spec={}, annotations={"fluxward.io/ignroe": "cycle"}
    ),
]
EXPECTED = {
    ("cycle", "default/loop", "error"),
    ("missing-dependency", "default/orphan", "warning"),
    ("slow-retry", "default/slow", "error"),
    ("fast-resync", "default/fast", "note"),
    ("duplicate-dashboard-uid", "default/left", "warning"),
    ("duplicate-dashboard-uid", "default/right", "warning"),
    ("wait-deadlock", "default/stepped", "warning"),
    ("unknown-annotation", "default/typo", "warning"),
}
SEVERITIES = {"enforce": "error", "warn": "warning", "audit": "note"}


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    """Its faults are older than fluxward, and its stored policy has been made invalid."""
    with Sandbox(tmp_path_factory.mktemp("reading"), replica_count=1, installed=False) as running:
        for obj in (samples.namespace("cold"), *OBJECTS):
            running.api.apply(obj).checked()
        play(running.api, kustomization("cold/app"))
        running.install()
        set_policy(running, GOOD)
        eventually(lambda: policy_status(running).get("inForce"))
        set_policy(running, INVALID)
        eventually(lambda: policy_status(running)["conditions"][0]["status"] == "False")
        yield running


def policy_status(sandbox):
    return sandbox.api.get(samples.policy()).checked().get("status", {})


def report(sandbox, *arguments):
    return json.loads(fluxward(sandbox, *arguments, "-o", "json")[1])


def verdicts(findings):
    return {
        (item["rule"], item["object"], item.get("severity") or SEVERITIES[item["action"]])
        for item in findings
    }


def check(sandbox, folder, objects):
    (folder / "all.yaml").write_text(
        "---\n".join(yaml.safe_dump(json.loads(json.dumps(obj))) for obj in objects)
    )
    return report(sandbox, "check", str(folder / "all.yaml"), "--cluster")["findings"]


def test_the_leader_audit_and_check_agree_on_every_finding_under_the_last_good_policy(
    sandbox, tmp_path, capsys
):
    eventually(lambda: verdicts(policy_status(sandbox)["audit"]["findings"]) == EXPECTED)
    leader, command = policy_status(sandbox)["audit"]["findings"], report(sandbox, "audit")["findings"]
    assert verdicts(leader) == verdicts(command) == EXPECTED
    assert {item["message"] for item in leader} == {item["message"] for item in command}
    assert "is invalid, so its last valid one is used: spec.status.heartbeat" in capsys.readouterr().err

    # `check` judges a change, so it only warns of a stored cycle. It renders a set, so it can name the child.
    in_files = {("cycle", "default/loop", "warning"), ("wait-deadlock", "default/early", "warning")}
    in_files |= {item for item in EXPECTED if item[0] not in ("cycle", "wait-deadlock")}
    assert verdicts(check(sandbox, tmp_path, OBJECTS)) == in_files


def test_check_finds_a_stored_dashboard_with_the_uid_of_one_in_the_files(sandbox, tmp_path):
    (finding,) = check(sandbox, tmp_path, TWINS[:1])
    assert "is also that of default/right" in finding["message"]


def test_why_windows_and_doctor_see_the_same_objects_and_policy(sandbox):
    causes = {cause["object"] for cause in report(sandbox, "why")["causes"]}
    assert {"default/loop", "default/absent"} <= causes
    wait_held(sandbox.api, kustomization("cold/app"))
    windows = fluxward(sandbox, "windows")[1]
    assert ("cold/app" in windows, "winter" in windows, "hidden from you" in windows) == (True, True, False)
    doctor = {item["check"]: item["message"] for item in report(sandbox, "doctor")["checks"]}
    assert doctor["holds"] == "A window or a freeze holds Kustomization cold/app."
    assert "spec.status.heartbeat" in doctor["policy"]
