"""A storm of grafana-operator's status writes, replayed on a clock of our own and counted where it lands."""

import json
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from webhook.kinds.grafana import DASHBOARD
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, text, version_of
from webhook.sandbox import samples
from webhook.sandbox.api import Api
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


def synced(api: Api, obj: Json) -> Json:
    """Apply the object as Flux does, and give it its first status."""
    return resync(api, api.apply(obj).checked(), status_at(0))


def resync(api: Api, stored: Json, status: Json) -> Json:
    """Write a status as the operator does, and return the object as the API server answers it."""
    return api.replace(stored | {"status": status}, subresource="status", manager=MANAGER).checked()


@dataclass
class Toll:
    writes: int = 0
    stored: int = 0
    watch_events: int = 0
    watch_bytes: int = 0


class Storm:
    """Dashboards that each resync once a minute, on a clock that runs as fast as the writes go."""

    def __init__(self, api: Api, namespace: str, count: int, size: int) -> None:
        self._api, self._namespace, self._minute = api, namespace, 0
        dashboards = [samples.dashboard(f"{namespace}/dashboard-{number}", size) for number in range(count)]
        with ThreadPoolExecutor(_WRITERS) as pool:
            self.dashboards = list(pool.map(partial(synced, api), dashboards))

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
