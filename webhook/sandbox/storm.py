"""A storm of grafana-operator's status writes, replayed on a clock of our own and counted where it lands."""

import json
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from webhook.kinds.grafana import DASHBOARD
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, text, version_of
from webhook.sandbox import samples
from webhook.sandbox.api import Api, Reply
from webhook.sandbox.processes import wait_for
from webhook.sandbox.recordings import DEMO

MANAGER = "grafana-operator"
_WRITERS = 3
_LAST = "last"


def at(minute: float) -> str:
    return (datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=minute)).strftime("%Y-%m-%dT%H:%M:%SZ")


def recorded_at(kind: Kind, minute: float) -> Json:
    """The status that the operator wrote when it had applied an object of that kind."""
    return DEMO.recorded(f"grafana/{kind.name}") | {"lastResync": at(minute)}


def status_at(minute: float, **changes: Any) -> Json:
    """A dashboard's."""
    return recorded_at(DASHBOARD, minute) | changes


def _applied(api: Api, obj: Json) -> Reply:
    return api.apply(obj)


def _created(api: Api, obj: Json) -> Reply:
    return api.create(obj, manager="kubectl-create")


def _applied_by_client(api: Api, obj: Json) -> Reply:
    copy = {"annotations": {"kubectl.kubernetes.io/last-applied-configuration": json.dumps(obj)}}
    return api.create(obj | {"metadata": obj["metadata"] | copy}, manager="kubectl-client-side-apply")


AS_FLUX_DOES = "server-side apply"
MAKERS = {AS_FLUX_DOES: _applied, "create": _created, "client-side apply": _applied_by_client}


def synced(api: Api, obj: Json, made_by: str = AS_FLUX_DOES) -> Json:
    """Make the object, and give it its first status."""
    return resync(api, MAKERS[made_by](api, obj).checked(), status_at(0))


def resync(api: Api, stored: Json, status: Json) -> Json:
    """Write a status as the operator does, and return the object as the API server answers it."""
    return once_available(
        partial(api.replace, stored | {"status": status}, subresource="status", manager=MANAGER)
    )


def once_available(write: Callable[[], Reply]) -> Json:
    """A MutatingAdmissionPolicy answers 503 until it has read a kind's schema, which it does every 5 s."""
    return wait_for("the API server", lambda: None if (reply := write()).status == 503 else reply).checked()


@dataclass
class Toll:
    writes: int = 0
    stored: int = 0
    watch_events: int = 0
    watch_bytes: int = 0


class Storm:
    """Dashboards that each resync once a minute, on a clock that runs as fast as the writes go."""

    def __init__(self, api: Api, namespace: str, count: int, size: int, made_by: str = AS_FLUX_DOES) -> None:
        self._api, self._namespace, self._minute = api, namespace, 0
        dashboards = [samples.dashboard(f"{namespace}/dashboard-{number}", size) for number in range(count)]
        with ThreadPoolExecutor(_WRITERS) as pool:
            self.dashboards = list(pool.map(partial(synced, api, made_by=made_by), dashboards))

    def run(self, minutes: int, watchers: int) -> Toll:
        toll, lock = Toll(), threading.Lock()
        marker = self._api.create(samples.dashboard(f"{self._namespace}/{_LAST}")).checked()

        def count(lines: Iterator[bytes]) -> None:
            for line in lines:
                if (
                    line.startswith(b'{"type":"DELETED"')
                    and text(json.loads(line), "object", "metadata", "name") == _LAST
                ):
                    return
                with lock:
                    toll.watch_events += 1
                    toll.watch_bytes += len(line)

        watches = [self._api.watch(marker, str(version_of(marker)), 1800) for _ in range(watchers)]
        threads = [threading.Thread(target=count, args=[lines], daemon=True) for lines in watches]
        for thread in threads:
            thread.start()
        with ThreadPoolExecutor(_WRITERS) as pool:
            for _ in range(minutes):
                self._minute += 1
                before, self.dashboards = self.dashboards, list(pool.map(self._resync, self.dashboards))
                toll.writes += len(before)
                toll.stored += sum(
                    version_of(a) != version_of(b) for a, b in zip(before, self.dashboards, strict=True)
                )
        # Watches are in order, so a watcher that has seen this has seen the whole storm.
        self._api.delete(marker).checked()
        for thread in threads:
            thread.join()
        return toll

    def _resync(self, stored: Json) -> Json:
        return resync(self._api, stored, status_at(self._minute))
