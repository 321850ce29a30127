"""A status to replay for any kind that resyncs, and the ways to write it."""

from tests.support.recordings import read_states
from webhook.kinds.grafana import DASHBOARD
from webhook.sandbox.storm import MANAGER, recorded_at, resync

WRITERS = ("put", "merge", "apply")
SYNCED = recorded_at(DASHBOARD, 0)["conditions"][0]


def status_of(kind, minute):
    """The kind's recorded status, or a dashboard's while a new kind has no recording."""
    return recorded_at(kind if kind.name in read_states("grafana") else DASHBOARD, minute)


def resync_by(api, stored, status, how):
    if how == "put":
        return resync(api, stored, status)
    if how == "merge":
        return api.patch(stored, {"status": status}, subresource="status", manager=MANAGER).checked()
    metadata = {key: stored["metadata"][key] for key in ("name", "namespace")}
    applied = {key: stored[key] for key in ("apiVersion", "kind")} | {"metadata": metadata, "status": status}
    return api.apply(applied, subresource="status", manager=MANAGER).checked()
