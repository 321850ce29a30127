"""A resync storm, counted where it lands: on the stored objects and at real watchers."""

import json
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from webhook.model.kube.raw import Json, text, version_of
from webhook.sandbox import samples
from webhook.sandbox.api import Api
from webhook.sandbox.grafana import resync, status_at, synced

_WRITERS = 3
_LAST = "last"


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
