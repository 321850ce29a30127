"""Status writes that move only `lastResync`. The tests replay grafana-operator's, in both modes."""

import json
import time

import pytest

from tests.support.direct import Direct, review
from tests.support.helpers import eventually
from tests.support.resyncs import SYNCED, WRITERS, resync_by, status_of
from webhook.kinds import RESYNCING_KINDS
from webhook.kinds.grafana import DATASOURCE, GRAFANA_SERVICE_ACCOUNT
from webhook.model.names import STATUS_HEARTBEAT
from webhook.sandbox.samples import dashboard, datasource
from webhook.sandbox.storm import at, recorded_at, resync, status_at, synced


@pytest.fixture(params=["native", "webhook"])
def mode(request):
    return request.param


@pytest.fixture
def sandbox(by_mode, mode):
    return by_mode[mode]


@pytest.mark.parametrize("how", WRITERS)
@pytest.mark.parametrize("kind", RESYNCING_KINDS, ids=str)
def test_a_resync_succeeds_and_is_neither_stored_nor_watched(api, ns, kind, how):
    made = api.apply(dashboard(f"{ns}/d", kind=kind), manager="flux").checked()
    stored = resync_by(api, made, status_of(kind, 0), how)
    watch = api.watch(stored, stored["metadata"]["resourceVersion"], 60)
    for minute in (1, 2):
        assert resync_by(api, stored, status_of(kind, minute), how) == stored
    wanted = status_of(kind, 3) | {"uid": "new"}
    changed = resync_by(api, stored, wanted, how)
    assert changed["status"] == wanted
    assert json.loads(next(watch))["object"] == changed
    watch.close()


def test_one_heartbeat_a_period_drops_at_least_95_percent_at_a_60_s_resync(mode, sandbox, api, ns):
    before = sandbox.metric("fluxward_status_writes_total", result="dropped")
    stored, kept = synced(api, dashboard(f"{ns}/d")), []
    for minute in range(1, 121):
        stored = resync(api, stored, status_at(minute))
        if stored["status"]["lastResync"] == at(minute):
            kept.append(minute)
    assert 24 <= kept[0] <= 30
    assert kept == list(range(kept[0], 121, kept[0]))
    counted = sandbox.metric("fluxward_status_writes_total", result="dropped") - before
    assert counted == (120 - len(kept) if mode == "webhook" else 0)


def test_the_first_resync_after_someone_elses_update_is_stored_and_the_next_is_not(sandbox, api, ns):
    stored = synced(api, dashboard(f"{ns}/d"))
    edited = api.patch(stored, {"metadata": {"labels": {"a": "b"}}}, manager="kubectl-label").checked()
    time.sleep(1)  # the owners' times are in seconds
    sent = review(edited | {"status": status_at(1)}, edited, subResource="status")
    assert "patch" in Direct(sandbox).ask("/mutate/status", sent)
    stored = resync(api, edited, status_at(1))
    assert stored["status"] == status_at(1)
    assert "patch" not in Direct(sandbox).ask("/mutate/status", review(stored, edited, subResource="status"))
    assert resync(api, stored, status_at(2)) == stored


@pytest.mark.parametrize(
    "change",
    [
        {"hash": "new"},
        {"contentTimestamp": at(1)},
        {"conditions": [SYNCED | {"status": "False"}]},
        {"conditions": [SYNCED | {"message": "other"}]},
        {"conditions": [SYNCED | {"lastTransitionTime": at(1)}]},
        {"conditions": []},
        {"lastResync": at(-5)},
    ],
    ids=str,
)
def test_any_real_change_passes_whole(sandbox, api, ns, change):
    stored, wanted = synced(api, dashboard(f"{ns}/d")), status_at(1, **change)
    assert resync(api, stored, wanted)["status"] == wanted
    # The hook's matchConditions keep most of these from the rule, so ask it directly too.
    sent = review(stored | {"status": wanted}, stored, subResource="status")
    assert "patch" not in Direct(sandbox).ask("/mutate/status", sent)


def test_a_service_accounts_transition_time_moves_on_every_pass_and_says_nothing(api, ns):
    def status(minute, **changes):
        written = recorded_at(GRAFANA_SERVICE_ACCOUNT, minute)
        written["conditions"][0] |= {"lastTransitionTime": at(minute), **changes}
        return written

    stored = resync(api, api.apply(dashboard(f"{ns}/d", kind=GRAFANA_SERVICE_ACCOUNT)).checked(), status(0))
    assert resync(api, stored, status(1)) == stored
    assert resync(api, stored, status(2, status="False"))["status"] == status(2, status="False")


APPLIED = recorded_at(DATASOURCE, 0)["conditions"][0]


@pytest.mark.parametrize(
    ("spec", "before", "after", "is_stored"),
    [
        ({}, {}, {}, False),
        ({"valuesFrom": []}, {}, {}, False),
        ({"valuesFrom": [{"targetPath": "url"}]}, {}, {}, True),
        ({}, {"conditions": [APPLIED | {"observedGeneration": 0}]}, {}, True),
        ({}, {"conditions": [APPLIED | {"status": "False"}]}, {}, True),
        ({}, {"conditions": []}, {}, True),
        ({}, {"hash": ""}, {}, True),
        ({}, {}, {"hash": ""}, True),
        ({}, {}, {"uid": "new"}, True),
        ({}, {}, {"lastResync": at(31)}, True),
    ],
    ids=str,
)
def test_a_datasources_new_hash_says_nothing_only_if_its_content_cannot_have_changed(
    sandbox, api, ns, spec, before, after, is_stored
):
    first = recorded_at(DATASOURCE, 0) | before
    stored = resync(api, api.apply(datasource(f"{ns}/d", **spec)).checked(), first)
    wanted = first | {"lastResync": at(1), "hash": "reordered"} | after
    assert resync(api, stored, wanted)["status"] == (wanted if is_stored else first)
    sent = review(stored | {"status": wanted}, stored, subResource="status")
    assert ("patch" not in Direct(sandbox).ask("/mutate/status", sent)) == is_stored


@pytest.mark.parametrize(("heartbeat", "kept"), [("off", [1, 2, 3, 4]), ("2m", [2, 4]), ("2.5m", [3])])
def test_the_annotation_sets_the_heartbeat(api, ns, heartbeat, kept):
    stored = synced(api, dashboard(f"{ns}/d", annotations={STATUS_HEARTBEAT: heartbeat}))
    times = [
        resync_by(api, stored, status_at(minute), "merge")["status"]["lastResync"] for minute in range(1, 5)
    ]
    assert sorted(set(times) - {at(0)}) == [at(minute) for minute in kept]


def test_a_write_that_cannot_be_a_no_op_never_leaves_the_api_server(sandbox, api, ns):
    before = sandbox.metric("fluxward_review_duration_seconds_count", hook="status")
    stored = resync(api, synced(api, dashboard(f"{ns}/d")), status_at(1, hash="new"))
    resync(api, stored, status_at(45, hash="new"))
    assert sandbox.metric("fluxward_review_duration_seconds_count", hook="status") == before


def test_the_last_resync_metric_has_the_true_time_or_in_native_mode_the_stored_one(mode, sandbox, api, ns):
    def exported():
        name = "fluxward_grafana_last_resync_timestamp_seconds"
        return max(replica.metric(name, object_namespace=ns, name="d") for replica in sandbox.live_replicas())

    stored = synced(api, dashboard(f"{ns}/d"))
    start = eventually(exported)
    resync(api, stored, status_at(5))
    assert exported() == start + (5 * 60 if mode == "webhook" else 0)
    resync(api, stored, status_at(6, hash="new"))
    eventually(lambda: exported() == start + 6 * 60)
