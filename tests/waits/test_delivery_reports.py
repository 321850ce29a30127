"""The leader names a lasting root cause in an Event and in metrics. The tests play Flux's part."""

import time

import pytest

from tests.support.helpers import PASS_PATIENCE, events, eventually, flux, owned_by
from tests.support.recordings import replay
from tests.waits.states import fetched, ready, repository, stored, unready, view_of, waiting
from webhook.model.kube.duration import format_time, parse_time
from webhook.model.names import DEPENDENCY_MODE
from webhook.rules.explain.rollouts import Rollouts
from webhook.sandbox.samples import kustomization


def test_a_tenant_gets_one_event_with_no_error_and_no_name_from_a_strange_namespace(
    sandbox, stage, new_namespace
):
    infra = new_namespace("infra")
    db = stage.put(kustomization(f"{infra}/db"), unready("BuildFailed", "cannot parse hunter2"))
    stage.put(repository(f"{stage.ns}/fleet"), fetched())
    stage.layer("config", f"{infra}/db", status=waiting())
    stage.layer("app", "config", status=waiting())
    eventually(lambda: len(events(stage.api, stage.ns, "Blocked")) == 2, PASS_PATIENCE)
    stage.report(db, unready("BuildFailed", "cannot parse hunter3"))
    stage.layer("late", "app", status=waiting())
    eventually(lambda: len(events(stage.api, stage.ns, "Blocked")) == 3, PASS_PATIENCE)

    told = events(stage.api, stage.ns, "Blocked")
    assert sorted(event["involvedObject"]["name"] for event in told) == ["app", "config", "late"]
    for event in told:
        names_it = event["involvedObject"]["name"] == "config"
        assert (f"is blocked by Kustomization {infra}/db (BuildFailed)." in event["message"]) == names_it
        assert (infra in event["message"]) == names_it
        assert "hunter" not in event["message"]
    assert events(stage.api, infra) == []
    assert sandbox.metric("fluxward_root_causes", cause="failed") >= 1


def test_the_metric_counts_what_a_real_failure_blocks_until_it_is_gone(sandbox, api, ns):
    def blocked():
        return sandbox.metric(
            "fluxward_blocked_objects", cause="failed", kind="HelmRelease", object_namespace=ns
        )

    objects = replay(api, "chart-fails", ns)
    eventually(lambda: blocked() == 31, PASS_PATIENCE)
    for obj in objects:
        api.delete(obj)
    eventually(lambda: blocked() == 0, PASS_PATIENCE)


def test_a_denied_write_of_an_applier_gets_an_event_and_its_dry_run_none(api, ns):
    client, labels = flux(api), owned_by(f"{ns}/parent")
    api.apply(kustomization(f"{ns}/parent")).checked()
    api.apply(kustomization(f"{ns}/old", labels=labels)).checked()
    for name, dry_run in (("dry", True), ("old", False), ("new", False)):
        bad = kustomization(f"{ns}/{name}", labels=labels, annotations={DEPENDENCY_MODE: "sometimes"})
        assert client.apply(bad, dry_run=dry_run, manager="kustomize-controller").status == 403
    eventually(lambda: len(events(api, ns, "WriteDenied")) == 2, PASS_PATIENCE)
    told = {event["involvedObject"]["name"]: event["message"] for event in events(api, ns, "WriteDenied")}
    assert f"{ns}/old: annotation" in told["old"]
    assert f"{ns}/new: annotation" in told["parent"]


def test_the_leader_reports_a_denied_dry_run_from_the_appliers_status(api, ns):
    replay(api, "parent-denied", ns)
    [event] = eventually(lambda: events(api, ns, "WriteDenied"), PASS_PATIENCE)
    assert event["involvedObject"]["name"] == "apps"


def test_audit_only_counts_the_waiting_that_a_wake_up_would_end(sandbox, stage, policy):
    def counted():
        return sandbox.metric("fluxward_avoidable_wait_seconds_total", kind="Kustomization")

    policy(auditOnly=True)
    stage.layer("db", status=ready())
    before, app = counted(), stage.layer("app", "db", status=waiting())
    eventually(lambda: counted() > before, PASS_PATIENCE)
    assert stage.request(app) == ""


def test_a_rollout_is_timed_once_it_is_done(sandbox, stage):
    def count():
        return sandbox.metric("fluxward_rollout_duration_seconds_count", kind="GitRepository")

    source, before, revisions = stage.put(repository(f"{stage.ns}/fleet")), count(), iter(range(100))

    def commit():
        """The leader times no revision that was done when it first saw the source."""
        revision = f"r{next(revisions)}"
        stage.report(source, fetched(revision))
        stage.layer("app", status=ready(revision))
        time.sleep(1)
        return count() > before

    eventually(commit, PASS_PATIENCE)


@pytest.mark.parametrize("suspended", [False, True])
def test_a_rollout_ends_with_its_last_reader_that_is_not_suspended(suspended):
    source, rollouts = stored(repository("n/fleet"), fetched("r2")), Rollouts()
    zero = parse_time(source["status"]["artifact"]["lastUpdateTime"])

    def timed(*states):
        objects = []
        for number, (revision, seconds) in enumerate(states):
            status = ready(revision)
            status["conditions"][0]["lastTransitionTime"] = format_time(zero + seconds)
            objects.append(stored(kustomization(f"n/k{number}", suspend=suspended and number == 1), status))
        return [seconds for _, seconds in rollouts.finished(view_of(*objects, source)[1], zero + 999)]

    seen = [
        timed(("r1", 0), ("r1", 0)),
        timed(("r2", 5), ("r1", 0)),
        timed(("r2", 5), ("r2", 70)),
        timed(("r2", 600), ("r2", 70)),
    ]
    assert seen == ([[], [5], [], []] if suspended else [[], [], [70], []])
