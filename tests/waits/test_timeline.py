"""`fluxward timeline` on what real Flux wrote in a rollout, and on the histories that tell less."""

import json
import re
from xml.etree import ElementTree

import pytest

from tests.support.incidents import fluxward
from tests.support.recordings import recorded_incident, replay
from tests.waits.states import (
    fetched,
    ready,
    repository,
    running,
    stored,
    unready,
    view_of,
    waiting,
)
from webhook.cli.reports.timeline import timeline_json, timeline_text
from webhook.cli.reports.waterfall import draw_waterfall
from webhook.model.kube.duration import format_time, parse_time
from webhook.model.kube.raw import ref_of
from webhook.model.names import HELD, REQUESTED_AT, SHUTS_AT
from webhook.model.objects import Target
from webhook.model.stored.hold import Hold, Mark
from webhook.rules.explain.timeline import read_run_history, timeline_of
from webhook.rules.wake.pacing import Wakeup
from webhook.sandbox.samples import kustomization

SOURCE = stored(repository("n/fleet"), fetched("r2"))
ZERO = parse_time(SOURCE["status"]["artifact"]["lastUpdateTime"])


def timeline(*objects, now=ZERO + 600):
    _, context = view_of(*objects)
    histories = {Target(obj["kind"], ref_of(obj)): read_run_history(obj) for obj in objects}
    return timeline_of(Target("GitRepository", "n/fleet"), context, histories, now)


def entry(end, seconds, *, first=None, total=1, status="ReconciliationSucceeded"):
    return {
        "firstReconciled": format_time(ZERO + (end if first is None else first)),
        "lastReconciled": format_time(ZERO + end),
        "lastReconciledDuration": f"{seconds}s",
        "lastReconciledStatus": status,
        "totalReconciliations": total,
        "metadata": {"revision": "r2"},
    }


def done(name, *dependencies, history):
    return stored(kustomization(f"n/{name}", *dependencies), ready("r2", history=history))


def rows(*objects):
    data = timeline_json(timeline(*objects, SOURCE))
    return {item["object"][2:]: item for item in data["objects"]}, data


def text(found):
    return "\n".join("".join(piece for piece, _ in line) for line in timeline_text(found))


def test_waiting_is_told_from_working_and_the_slower_branch_is_critical():
    found, data = rows(
        done("base", history=[entry(10, 10)]),
        done("quick", "base", history=[entry(12, 2)]),
        done("slow", "base", history=[entry(100, 70)]),
        done("app", "quick", "slow", history=[entry(125, 5)]),
    )
    times = {
        name: (row["waitingSeconds"], row["idleSeconds"], row["workingSeconds"])
        for name, row in found.items()
    }
    assert times == {"base": (0, 0, 10), "quick": (10, 0, 2), "slow": (30, 20, 70), "app": (120, 20, 5)}
    assert [item["object"] for item in data["criticalPath"]] == ["n/base", "n/slow", "n/app"]
    assert [(item["seconds"], item["advice"][:22]) for item in data["savings"]] == [
        (70, "Kustomization n/slow d"),
        (40, "n/slow, n/app sat idle"),
    ]


def test_what_later_runs_overwrote_is_unknown_and_never_counted_as_idle():
    objects = [
        done("unchanged", history=[entry(590, 1, first=-9000, total=7)]),
        done("again", "unchanged", history=[entry(595, 1, first=60, total=2)]),
        done("app", "unchanged", history=[entry(80, 5)]),
    ]
    found, data = rows(*objects)
    assert [(found[name]["known"], found[name]["workingSeconds"]) for name in ("unchanged", "again")] == [
        ("nothing", None),
        ("end", None),
    ]
    assert (found["app"]["idleSeconds"], data["seconds"]) == (None, 80)
    report = text(timeline(*objects, SOURCE))
    assert "in at least 1m20s" in report
    assert "Part of the path is no longer known" in report
    assert "sat idle" not in report


@pytest.mark.parametrize(("total", "changed"), [(2, True), (5, None)])
def test_a_revert_is_never_called_unchanged(total, changed):
    """It reuses an old entry. So does a later revision that changes nothing, and only the count tells."""
    history = [entry(9, 9, first=-900, total=total) | {"digest": "good"}, entry(-60, 1) | {"digest": "bad"}]
    found, data = rows(done("db", history=history), done("app", "db", history=[entry(10, 1)]))
    assert (found["db"]["changed"], found["db"]["workingSeconds"]) == (changed, 9)
    assert "changed nothing" not in str(data["savings"])


def test_failed_tries_count_from_the_first():
    history = [entry(125, 5), entry(65, 2, first=4, total=2, status="ReconciliationFailed")]
    found, data = rows(done("app", history=history))
    assert (found["app"]["waitingSeconds"], found["app"]["workingSeconds"], found["app"]["failures"]) == (
        2,
        123,
        2,
    )
    assert "retryInterval" in data["savings"][0]["advice"]


@pytest.mark.parametrize(
    ("status", "state"), [(unready("BuildFailed"), "failed"), (running(), "progressing")]
)
def test_a_rollout_that_is_stuck_says_so(status, state):
    objects = [stored(kustomization("n/db"), status), stored(kustomization("n/app", "db"), waiting("n/db"))]
    found, data = rows(*objects)
    assert (data["finished"], found["db"]["state"], found["app"]["state"]) == (False, state, "waiting")
    assert [item["object"] for item in data["criticalPath"]] == ["n/db", "n/app"]
    report = text(timeline(*objects, SOURCE))
    assert "2 of 2 objects have not finished it" in report
    assert report.endswith(
        "path:\n- Kustomization n/db has not finished. `fluxward why` says what holds it up."
    )
    ElementTree.fromstring("".join(draw_waterfall(timeline(*objects, SOURCE))))


def test_the_svg_of_a_real_rollout_has_a_row_for_each_object_and_stays_on_the_page():
    found = timeline(
        *sorted(recorded_incident("rollout", "n", ZERO), key=lambda obj: obj["kind"] != "Kustomization")
    )
    found.revision = "<script>&"
    svg = "".join(draw_waterfall(found))
    root = ElementTree.fromstring(svg)
    assert not re.search("<script|href", svg)
    assert len(root.findall(".//{*}g/{*}title")) == len(found.rows) == 7
    bars = root.findall(".//{*}g/{*}g/{*}rect")
    assert all(float(bar.get("x")) + float(bar.get("width")) <= 1000 for bar in bars)
    assert {bar.findtext("{*}title").partition(":")[0] for bar in bars} >= {
        "waiting",
        "working",
        "health checks",
    }


def test_it_reads_a_real_rollout_from_a_cluster(sandbox, api, ns, capsys):
    replay(api, "rollout", ns)
    status, out = fluxward(sandbox, "timeline", "-n", ns, "-o", "json")
    path = [item["object"].partition("/")[2] for item in json.loads(out)["criticalPath"]]
    assert (status, path) == (0, ["crds", "operators", "databases", "postgres", "shop"])
    assert "sat idle after a dependency was ready" in fluxward(sandbox, "timeline", "git/fleet", "-n", ns)[1]
    for argument, words in (("pod/fleet", "is not a kind of source"), ("flet", 'reads the source "flet"')):
        assert fluxward(sandbox, "timeline", argument, "-n", ns)[0] == 2
        assert words in capsys.readouterr().err


def test_a_held_object_says_until_when():
    marks = {HELD: Hold(window="night", until=ZERO + 3600).encode()}
    held = stored(kustomization("n/db", suspend=True, annotations=marks), ready("r1"))
    report = text(timeline(held, stored(kustomization("n/app", "db"), waiting("n/db")), SOURCE))
    assert f'held by window "night" until {format_time(ZERO + 3600)}' in report


def recorded_rollout(name):
    return timeline(
        *sorted(recorded_incident(name, "n", ZERO), key=lambda obj: obj["kind"] != "Kustomization")
    )


def test_a_revert_waited_for_the_bad_commits_health_check():
    found = recorded_rollout("rollout-of-a-revert")
    [row] = found.rows
    assert (row.busy_before, row.idle < 5) == (True, True)
    assert "CancelHealthCheckOnNewRevision" in timeline_json(found)["savings"][0]["advice"]


def test_the_wait_in_a_freeze_that_has_ended_is_unknown():
    report = text(recorded_rollout("rollout-after-a-freeze"))
    assert "n/base, n/app started late for a reason that is unknown" in report
    assert not re.search("waking|--concurrent", report)


def test_a_late_start_under_a_window_is_not_put_down_to_a_retry():
    base, app = done("base", history=[entry(1, 1)]), done("app", "base", history=[entry(21, 1)])
    app["metadata"] |= {"uid": "one", "annotations": {SHUTS_AT: Mark(ZERO + 3600, "night").encode("one")}}
    assert "Whether that was the wait is unknown" in rows(base, app)[1]["savings"][0]["advice"]


def test_a_source_that_lost_its_storage_had_no_rollout():
    found = recorded_rollout("storage-lost")
    assert (timeline_json(found)["seconds"], timeline_json(found)["savings"]) == (None, [])
    assert "When it was rolled out is unknown." in text(found)


@pytest.mark.parametrize(
    ("others", "words"), [(4, "If it has no more than those, raise --concurrent"), (3, "is unknown")]
)
def test_workers_are_blamed_only_if_enough_others_ran_meanwhile(others, words):
    busy = [done(f"busy-{number}", history=[entry(20, 20)]) for number in range(others)]
    assert words in rows(*busy, done("late", history=[entry(21, 1)]))[1]["savings"][0]["advice"]


def test_waking_is_not_advised_where_fluxward_wakes():
    base, app = done("base", history=[entry(1, 1)]), done("app", "base", history=[entry(21, 1)])
    woken = {REQUESTED_AT: str(Wakeup(ZERO, "dependency", "0" * 10, 1))}
    elsewhere = stored(kustomization("elsewhere/app", annotations=woken), ready("r1"))
    assert "waking ends that" in rows(base, app, elsewhere)[1]["savings"][0]["advice"]
    app["metadata"]["annotations"] = woken
    assert "is unknown" in rows(base, app)[1]["savings"][0]["advice"]
