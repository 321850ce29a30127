"""Replays grafana-operator's status writes, on a clock of our own so that an hour takes a moment."""

from datetime import UTC, datetime, timedelta
from typing import Any

from webhook.kinds.grafana import DASHBOARD
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json
from webhook.sandbox.api import Api
from webhook.sandbox.recordings import recorded

WRITERS = ("put", "merge", "apply")
_MANAGER = "grafana-operator"


def at(minute: float) -> str:
    return (datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=minute)).strftime("%Y-%m-%dT%H:%M:%SZ")


def recorded_at(kind: Kind, minute: float) -> Json:
    """The status that the operator wrote when it had applied an object of that kind."""
    return recorded(f"grafana/{kind.name}") | {"lastResync": at(minute)}


SYNCED: Json = recorded_at(DASHBOARD, 0)["conditions"][0]


def status_at(minute: float, **changes: Any) -> Json:
    """A dashboard's."""
    return recorded_at(DASHBOARD, minute) | changes


def synced(api: Api, obj: Json) -> Json:
    """Apply the object as Flux does, and give it its first status."""
    return resync(api, api.apply(obj).checked(), status_at(0))


def resync(api: Api, stored: Json, status: Json, how: str = "put") -> Json:
    """Write a status, and return the object as the API server answers it. The operator uses PUT."""
    if how == "put":
        return api.replace(stored | {"status": status}, subresource="status", manager=_MANAGER).checked()
    if how == "merge":
        return api.patch(stored, {"status": status}, subresource="status", manager=_MANAGER).checked()
    metadata = {key: stored["metadata"][key] for key in ("name", "namespace")}
    applied = {
        "apiVersion": stored["apiVersion"],
        "kind": stored["kind"],
        "metadata": metadata,
        "status": status,
    }
    return api.apply(applied, subresource="status", manager=_MANAGER).checked()
