"""What docs/status-writes.md says, on the real grafana-operator and kustomize-controller."""

import json
from itertools import pairwise
from operator import eq

import pytest

from tests.support.flux_history import History
from tests.support.helpers import eventually
from tests.support.native import wait_for_mode, without_the_right
from tests.support.programs import need_operator
from tests.support.recording import assert_recorded
from webhook.kinds import RESYNCING_KINDS
from webhook.kinds.grafana import GRAFANA_GROUP
from webhook.model.kube.duration import parse_duration, parse_time
from webhook.model.kube.raw import dig, entries, text
from webhook.model.names import STATUS_HEARTBEAT
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.operators import GrafanaOperator
from webhook.sandbox.stand_ins import PLAYLIST_API

FAST = {"resyncPeriod": "1s"}
RULE = {"uid": "up", "title": "up", "condition": "A", "data": [{}], "for": "1m"}
SPECS = {
    "GrafanaAlertRuleGroup": {
        "folderUID": "alerts",
        "interval": "1m",
        "rules": [RULE | {"execErrState": "OK", "noDataState": "OK"}],
    },
    "GrafanaContactPoint": {"receivers": [{"type": "email", "settings": {"addresses": "a@example.com"}}]},
    "GrafanaDashboard": {"json": '{"title": "Traffic"}'},
    "GrafanaDatasource": samples.datasource("n/metrics")["spec"],
    "GrafanaFolder": {},
    "GrafanaLibraryPanel": {"json": '{"name": "Requests"}'},
    "GrafanaManifest": {
        "template": {"apiVersion": PLAYLIST_API, "kind": "Playlist", "metadata": {"name": "a"}}
    },
    "GrafanaMuteTiming": {"name": "never", "time_intervals": [{}]},
    "GrafanaNotificationPolicy": {"route": {"receiver": "default"}},
    "GrafanaNotificationTemplate": {"name": "short"},
    "GrafanaServiceAccount": {"instanceName": "grafana", "role": "Viewer"},
}
RESYNC_METRIC = "fluxward_grafana_last_resync_timestamp_seconds"


class Resyncing:
    """One namespace under grafana-operator. Its objects are deleted afterwards, to stop their resyncs."""

    def __init__(self, operator, ns):
        self.sandbox, self.api, self.ns = operator.sandbox, operator.sandbox.api, ns
        self.grafana, self.objects = operator.grafana, []
        operator.add_instance(f"{ns}/grafana")

    def add(self, obj):
        """Apply it, and return it once the operator has written a status and added its finalizer."""
        self.objects.append(self.api.apply(obj).checked())
        return eventually(lambda: dig(live := self.live(obj), "metadata", "finalizers") and live, 90)

    def live(self, obj):
        return self.api.get(obj).checked()

    def last_resync(self, obj):
        labels = {"kind": obj["kind"], "object_namespace": self.ns, "name": obj["metadata"]["name"]}
        return max(replica.metric(RESYNC_METRIC, **labels) for replica in self.sandbox.live_replicas())

    def resyncs(self, obj, times=2):
        """Wait for that many more, stored or not, and return the object as it is then stored."""
        for _ in range(times):
            last = self.last_resync(obj)
            eventually(lambda last=last: self.last_resync(obj) > last, 90)
        return self.live(obj)


@pytest.fixture(scope="module")
def webhook_mode(grafana_operator):
    """Only the webhook sees each resync, which lets a test wait for one."""
    with without_the_right(grafana_operator.sandbox.api):
        yield


@pytest.fixture
def cluster(grafana_operator, webhook_mode, ns):
    made = Resyncing(grafana_operator, ns)
    yield made
    for obj in made.objects:
        made.api.delete(obj)


def condition(obj):
    return entries(obj, "status", "conditions")[0]


def of_kind(kind, ref, **marks):
    spec = FAST | SPECS[kind] | ({} if "instanceName" in SPECS[kind] else {"instanceSelector": {}})
    return samples.sample(f"{GRAFANA_GROUP}/v1beta1", kind, ref, spec=spec, **marks)


def test_no_resync_of_any_kind_is_stored_and_the_metric_has_the_true_time(cluster):
    cluster.grafana.folders["alerts"] = {"uid": "alerts", "title": "Alerts"}
    added = [
        cluster.add(of_kind(kind.name, f"{cluster.ns}/a")) for kind in RESYNCING_KINDS if kind.name in SPECS
    ]
    for obj in added:
        before = cluster.resyncs(obj, 1)
        assert condition(before)["reason"] == "ApplySuccessful", condition(before)["message"]
        assert cluster.resyncs(before) == before
        assert cluster.last_resync(before) > parse_time(before["status"]["lastResync"])
        assert_recorded(f"grafana/{obj['kind']}", before)
    for obj in added:
        cluster.api.delete(obj)
    eventually(lambda: not any(cluster.api.get(obj).ok for obj in added), what="the operator's clean-up")


def test_the_retries_of_a_failure_are_not_stored(cluster):
    rules = of_kind("GrafanaAlertRuleGroup", f"{cluster.ns}/a")
    rules["spec"]["folderUID"] = "absent"
    # A failure is retried at growing gaps, so watch it while they are short.
    before = cluster.resyncs(cluster.add(rules), 1)
    assert condition(before)["reason"] == "ApplyFailed"
    assert cluster.resyncs(before, 1) == before


def test_a_time_that_goes_backwards_is_stored(cluster):
    """The stored time is from an operator whose clock was ahead."""
    obj, future = cluster.add(samples.dashboard(f"{cluster.ns}/d", **FAST)), "2999-01-01T00:00:00Z"
    stored = cluster.api.patch(obj, {"status": {"lastResync": future}}, subresource="status").checked()
    assert stored["status"]["lastResync"] == future
    eventually(lambda: cluster.live(obj)["status"]["lastResync"] < future)


def test_at_least_95_percent_of_the_resyncs_of_ten_datasources_are_dropped(cluster):
    sources = [samples.datasource(f"{cluster.ns}/d{number}", **FAST) for number in range(10)]
    for source in sources:
        cluster.add(source)

    def dropped():
        return cluster.sandbox.metric(
            "fluxward_status_writes_total", kind="GrafanaDatasource", result="dropped"
        )

    history, before = History(cluster.api, sources[0]), dropped()
    eventually(lambda: dropped() - before + len(history.seen) >= 143, 120)
    print(f"{len(history.seen)} stored, {dropped() - before:.0f} dropped")
    assert len(history.seen) <= 7


def test_each_edit_of_a_datasource_is_stored_and_reaches_grafana_also_when_it_is_taken_back(cluster):
    ref, hashes = f"{cluster.ns}/metrics", []
    uid = cluster.add(samples.datasource(ref, **FAST))["metadata"]["uid"]
    for url in ("http://a.invalid", "http://b.invalid", "http://a.invalid"):
        edited = samples.datasource(ref, **FAST)
        edited["spec"]["datasource"]["url"] = url
        wanted = cluster.api.apply(edited).checked()["metadata"]["generation"]
        eventually(lambda: condition(cluster.live(edited))["observedGeneration"] == wanted)  # noqa: B023
        assert cluster.grafana.datasources[uid]["url"] == url
        hashes.append(cluster.resyncs(edited)["status"]["hash"])
    assert all(earlier != later for earlier, later in pairwise(hashes))


def test_a_datasource_that_was_deleted_in_grafana_still_comes_back(cluster):
    uid = cluster.add(samples.datasource(f"{cluster.ns}/metrics", **FAST))["metadata"]["uid"]
    del cluster.grafana.datasources[uid]
    eventually(lambda: uid in cluster.grafana.datasources)


def test_a_changed_secret_is_never_hidden(cluster):
    def set_password(value):
        cluster.api.apply(
            samples.sample("v1", "Secret", f"{cluster.ns}/db", stringData={"P": value})
        ).checked()

    source = {"secretKeyRef": {"name": "db", "key": "P"}}
    obj = samples.datasource(f"{cluster.ns}/db", **FAST)
    obj["spec"]["valuesFrom"] = [{"targetPath": "secureJsonData.password", "valueFrom": source}]
    obj["spec"]["datasource"]["secureJsonData"] = {"password": "${P}"}
    set_password("first")
    uid = cluster.add(obj)["metadata"]["uid"]
    for password in ("second", "first"):
        before = cluster.live(obj)["status"]["hash"]
        set_password(password)
        eventually(lambda: cluster.grafana.datasources[uid]["secureJsonData"] == {"password": password})  # noqa: B023
        assert cluster.resyncs(obj)["status"]["hash"] != before


def test_a_changed_dashboard_and_a_failure_are_stored(cluster):
    before = cluster.add(samples.dashboard(f"{cluster.ns}/d", **FAST))
    cluster.api.apply(samples.dashboard(f"{cluster.ns}/d", 2000, **FAST)).checked()
    eventually(lambda: cluster.live(before)["status"]["hash"] != before["status"]["hash"])
    cluster.api.delete(samples.sample(before["apiVersion"], "Grafana", f"{cluster.ns}/grafana")).checked()
    eventually(lambda: "NoMatchingInstance" in json.dumps(cluster.live(before)["status"]["conditions"]))


def test_a_new_content_timestamp_is_stored(cluster):
    """The stand-in serves the dashboard's JSON too."""
    cluster.grafana.folders["served"] = {"uid": "served", "title": "Served"}
    spec = {
        "instanceSelector": {},
        "url": f"{cluster.grafana.url}/api/folders/served",
        "contentCacheDuration": "2s",
    }
    before = cluster.add(samples.dashboard(f"{cluster.ns}/d") | {"spec": spec | FAST})
    first = before["status"]["contentTimestamp"]
    eventually(lambda: cluster.live(before)["status"]["contentTimestamp"] > first)


def test_one_write_is_stored_in_each_heartbeat(cluster):
    obj = samples.dashboard(f"{cluster.ns}/d", annotations={STATUS_HEARTBEAT: "4s"}, **FAST)
    cluster.add(obj)
    history = History(cluster.api, obj)
    eventually(lambda: len(history.seen) >= 3, 90)
    times = [parse_time(seen.obj["status"]["lastResync"]) for seen in history.seen]
    assert all(later - earlier >= 4 for earlier, later in pairwise(times))


def test_the_policy_turns_it_off(cluster, policy):
    before = cluster.add(samples.dashboard(f"{cluster.ns}/d", **FAST))
    policy(status={"enabled": False})
    eventually(lambda: cluster.live(before)["status"]["lastResync"] > before["status"]["lastResync"])


def test_a_floor_slows_the_operator_and_flux_sees_no_drift(cluster, site, policy):
    policy(dashboards={"minResyncPeriod": "4s"})
    obj = samples.dashboard(f"{cluster.ns}/d", annotations={STATUS_HEARTBEAT: "off"}, **FAST)
    site.commit({"dashboards/d.yaml": obj})
    root = site.apply(site.kustomization("dashboards"))
    cluster.objects.append(obj)
    site.until(lambda: dig(site.live(obj), "metadata", "finalizers"))
    history = History(cluster.api, obj)
    site.request(root)
    eventually(lambda: len(history.seen) >= 2, 90)
    assert {seen.obj["metadata"]["generation"] for seen in history.seen} == {1}
    assert 4 <= parse_duration(cluster.live(obj)["spec"]["resyncPeriod"]) <= 5
    first, second = (parse_time(seen.obj["status"]["lastResync"]) for seen in history.seen[:2])
    assert second - first >= 4

    policy()
    site.request(root)
    assert parse_duration(cluster.live(obj)["spec"]["resyncPeriod"]) == 1


@pytest.mark.parametrize("dropping", [False, True])
def test_status_flux_hides_only_the_phases_of_a_kustomizations_run(site, policy, dropping):
    policy(status={"flux": dropping})
    site.commit(site.layers(["db"], 0))
    db = site.reaches(site.apply(site.kustomization("db")), "ReconciliationSucceeded")
    history = History(site.api, db)

    def phases_of_a_run():
        start = len(history.seen)
        site.request(db)
        handled = text(site.live(db), "status", "lastHandledReconcileAt")
        history.first("the run", lambda seen: seen.obj["status"].get("lastHandledReconcileAt") == handled)
        stored = [item for seen in history.seen[start:] for item in seen.obj["status"]["conditions"]]
        return {item["message"].split()[0] for item in stored if item["type"] == "Reconciling"}

    wanted = {"Fetching"} if dropping else {"Fetching", "Building", "Detecting"}
    site.until(lambda: phases_of_a_run() == wanted)
    site.reaches(db, "ReconciliationSucceeded")


@pytest.fixture
def own_cluster(tmp_path, flux_bin):
    """A sandbox with one replica, for a test that stops it."""
    need_operator(GrafanaOperator)
    with Sandbox(tmp_path) as sandbox:
        wait_for_mode(sandbox.api, "native")  # the operator would write to the probes
        with GrafanaOperator(sandbox) as operator:
            yield Resyncing(operator, "default")


def during_four_resyncs(cluster, clock, read):
    """What `read` gives before and after. `clock` is an object whose every resync is stored."""
    before = read()
    for _ in range(4):
        last = cluster.live(clock)
        eventually(lambda last=last: cluster.live(clock) != last, 90)
    return before, read()


def test_in_native_mode_no_resync_is_stored_even_with_no_replica(own_cluster):
    cluster = own_cluster
    clock = cluster.add(of_kind("GrafanaFolder", "default/clock", annotations={STATUS_HEARTBEAT: "off"}))
    kinds = ("GrafanaDashboard", "GrafanaFolder", "GrafanaDatasource", "GrafanaServiceAccount")
    added = [cluster.add(of_kind(kind, "default/a")) for kind in kinds]
    cluster.sandbox.replicas[0].process.end()
    eventually(lambda: eq(*during_four_resyncs(cluster, clock, lambda: [*map(cluster.live, added)])), 90)
    del cluster.grafana.dashboards[added[0]["status"]["uid"]]
    eventually(lambda: cluster.grafana.dashboards, what="the operator, which still resyncs")
