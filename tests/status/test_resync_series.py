from webhook.cluster import resyncs
from webhook.kinds.grafana import DASHBOARD
from webhook.sandbox.storm import status_at
from webhook.server import metrics


def test_the_series_of_a_resync_goes_when_it_is_evicted_or_old(monkeypatch):
    monkeypatch.setattr(resyncs, "_MOST_SERIES", 2)
    known = resyncs.Resyncs()

    def record(name):
        known.record(DASHBOARD, f"bounded/{name}", status_at(0)["lastResync"])
        (family,) = metrics.LAST_RESYNC.collect()
        return {item.labels["name"] for item in family.samples if "bounded" in item.labels.values()}

    assert [record(name) for name in "abac"] == [{"a"}, {"a", "b"}, {"a", "b"}, {"a", "c"}]
    monkeypatch.setattr(resyncs, "_FORGET_AFTER", 0)
    assert record("d") == {"d"}
