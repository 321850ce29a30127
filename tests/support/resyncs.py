"""A status to replay for any kind that resyncs, and the ways to write it."""

from functools import partial

from tests.support.recordings import read_states
from webhook.kinds.grafana import DASHBOARD
from webhook.sandbox.storm import MANAGER, once_available, recorded_at, resync

WRITERS = ("put", "merge", "apply")
SYNCED = recorded_at(DASHBOARD, 0)["conditions"][0]


def status_of(kind, minute):
    """The kind's recorded status, or a dashboard's while a new kind has no recording."""
    return recorded_at(kind if kind.name in read_states("grafana") else DASHBOARD, minute)


def resync_by(api, stored, status, how):
    if how == "put":
        return resync(api, stored, status)
    options = {"subresource": "status", "manager": MANAGER}
    if how == "merge":
        return once_available(partial(api.patch, stored, {"status": status}, **options))
    metadata = {key: stored["metadata"][key] for key in ("name", "namespace")}
    applied = {key: stored[key] for key in ("apiVersion", "kind")} | {"metadata": metadata, "status": status}
    return once_available(partial(api.apply, applied, **options))
