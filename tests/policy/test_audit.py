"""The leader reports on what is already stored: in the policy's status, in metrics and as Events."""

import json

import pytest

from tests.support.helpers import events, eventually, set_policy, store_anyway
from tests.support.recordings import recorded
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.samples import dashboard, kustomization
from webhook.sandbox.storm import at


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    """Its own cluster, which has a cycle before fluxward is installed."""
    with Sandbox(tmp_path_factory.mktemp("audit"), replica_count=2, installed=False) as running:
        for obj in (kustomization("default/a", "b"), kustomization("default/b", "a")):
            running.api.apply(obj).checked()
        running.install()
        set_policy(running, {})
        yield running
        assert running.metric("fluxward_internal_errors_total") == 0


def report(api):
    return api.get(samples.policy()).checked().get("status", {}).get("audit", {"rules": {}, "findings": []})


def reported(api, ref):
    return [finding["rule"] for finding in report(api)["findings"] if finding["object"] == ref]


def await_passes(sandbox, count=2):
    """Each write to a Kustomization brings on a pass."""
    for _ in range(count):
        before = sandbox.metric("fluxward_audit_timestamp_seconds")
        sandbox.api.apply(kustomization("default/changed", path=str(before))).checked()
        eventually(lambda before=before: sandbox.metric("fluxward_audit_timestamp_seconds") > before)


def test_an_older_cycle_is_reported_once_until_it_is_mended(sandbox, api):
    eventually(lambda: reported(api, "default/a") == ["cycle"])
    assert sandbox.metric("fluxward_audit_findings", rule="cycle") == 1
    (event,) = eventually(lambda: events(api, "default", "Cycle"))
    assert "default/a -> default/b -> default/a" in event["message"]
    assert event["involvedObject"]["uid"] == api.get(kustomization("default/a")).body["metadata"]["uid"]

    settled = api.get(samples.policy()).checked()
    await_passes(sandbox)
    assert events(api, "default", "Cycle") == [event]
    assert api.get(samples.policy()).checked() == settled

    api.apply(kustomization("default/b")).checked()
    eventually(lambda: "cycle" not in report(api)["rules"])
    assert sandbox.metric("fluxward_audit_findings", rule="cycle") == 0


def test_a_cycle_admitted_by_the_bypass_is_found(api, ns):
    store_anyway(api, kustomization(f"{ns}/a", "a"))
    eventually(lambda: reported(api, f"{ns}/a") == ["cycle"])
    api.apply(kustomization(f"{ns}/a")).checked()
    eventually(lambda: reported(api, f"{ns}/a") == [])


def test_a_warning_becomes_one_event_and_a_dry_run_none(sandbox, api, ns):
    api.apply(kustomization(f"{ns}/dry")).checked()
    api.apply(kustomization(f"{ns}/dry", interval="1h"), dry_run=True).checked()
    set_policy(sandbox, {"audit": {"enabled": False}})
    for number in range(4):
        api.apply(kustomization(f"{ns}/real", interval="1h", path=str(number))).checked()
    eventually(lambda: events(api, ns))
    assert reported(api, f"{ns}/real") == []
    set_policy(sandbox, {})
    eventually(lambda: reported(api, f"{ns}/real") == ["slow-retry"])
    await_passes(sandbox)
    assert [(event["involvedObject"]["name"], event["reason"]) for event in events(api, ns)] == [
        ("real", "SlowRetry")
    ]


def test_audit_is_silent_at_admission_and_off_is_silent_everywhere(sandbox, api, ns):
    set_policy(sandbox, {"lint": {"fast-resync": "audit", "slow-retry": "off"}})
    for obj in (kustomization(f"{ns}/k", interval="1h"), dashboard(f"{ns}/d", resyncPeriod="10s")):
        assert api.apply(obj).warnings == []
    eventually(lambda: reported(api, f"{ns}/d") == ["fast-resync"])
    assert "slow-retry" not in report(api)["rules"]
    eventually(lambda: events(api, ns, "FastResync"))
    set_policy(sandbox, {})


def test_a_stuck_run_is_flagged_while_it_is_stuck(api, ns):
    """The test replays the start of a build, long ago."""
    building = recorded("kustomization/building", {at(0): at(-(10**6))})
    obj = api.apply(kustomization(f"{ns}/a", timeout="1m")).checked()
    api.patch(obj, {"status": building}, subresource="status").checked()
    assert "building and decrypting" in eventually(lambda: events(api, ns, "ReconcileOverrun"))[0]["message"]


def test_the_status_is_bounded(api, ns):
    api.apply(kustomization(f"{ns}/a", *(f"absent-{number}" for number in range(80)))).checked()
    eventually(lambda: report(api)["rules"].get("missing-dependency") == 80)
    assert len(report(api)["findings"]) == 50


def test_a_new_leader_never_reports_less_than_is_there(sandbox, api, ns):
    set_policy(sandbox, {})
    api.apply(kustomization(f"{ns}/k", interval="1h")).checked()
    api.apply(dashboard(f"{ns}/d", resyncPeriod="10s")).checked()
    eventually(lambda: {"slow-retry", "fast-resync"} <= report(api)["rules"].keys())
    version = api.get(samples.policy()).checked()["metadata"]["resourceVersion"]

    leader = eventually(lambda: [each for each in sandbox.live_replicas() if each.metric("fluxward_leader")])[
        0
    ]
    [successor] = [each for each in sandbox.live_replicas() if each is not leader]
    leader.process.stop()
    eventually(lambda: "fluxward_audit_findings{" in successor.probe("/metrics"), 60)
    assert successor.metric("fluxward_audit_findings", rule="slow-retry") > 0
    assert successor.metric("fluxward_audit_findings", rule="fast-resync") > 0
    sandbox.start_replica()
    for line in api.watch(samples.policy(), version, seconds=1):
        assert {"slow-retry", "fast-resync"} <= json.loads(line)["object"]["status"]["audit"]["rules"].keys()
