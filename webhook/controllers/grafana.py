"""The leader's watch on the Grafana kinds. It sees the status writes that are stored, which are few."""

import asyncio
from functools import partial

from webhook.cluster.cache import Cache
from webhook.cluster.client import Client
from webhook.cluster.resyncs import Resyncs
from webhook.cluster.watch import Watch
from webhook.kinds import RESYNCING_KINDS
from webhook.kinds.grafana import DASHBOARD
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, ref_of, text
from webhook.server import metrics

# Most clusters that lack these kinds lack them for good, and nothing urgent hangs on this watch.
_ABSENT_POLL = 60.0


class GrafanaWatch:
    """Every replica's cache has the dashboards already, so it watches only the other kinds."""

    def __init__(self, client: Client, cache: Cache, resyncs: Resyncs) -> None:
        self._client, self._cache, self._resyncs = client, cache, resyncs
        self._stored: dict[tuple[Kind, str], str] = {}

    async def run(self) -> None:
        watches = [
            Watch(
                self._client,
                kind,
                partial(self._put, kind),
                partial(self._drop, kind),
                absent_poll=_ABSENT_POLL,
            )
            for kind in RESYNCING_KINDS
            if kind != DASHBOARD
        ]
        for ref in self._cache.cluster.dashboards.by_ref:
            self._dashboard_changed(DASHBOARD, ref)
        self._cache.other_listeners[DASHBOARD].append(self._dashboard_changed)
        try:
            await asyncio.gather(*(watch.run() for watch in watches))
        finally:
            self._cache.other_listeners[DASHBOARD].remove(self._dashboard_changed)

    def _dashboard_changed(self, kind: Kind, ref: str) -> None:
        if dashboard := self._cache.cluster.dashboards.by_ref.get(ref):
            self._note(kind, ref, dashboard.last_resync)
        else:
            self._drop(kind, ref)

    def _put(self, kind: Kind, obj: Json) -> None:
        self._note(kind, ref_of(obj), text(obj, "status", "lastResync"))

    def _note(self, kind: Kind, ref: str, resync: str) -> None:
        before, self._stored[kind, ref] = self._stored.get((kind, ref)), resync
        if before not in (None, resync):
            metrics.STATUS_WRITES.labels(kind.name, "stored").inc()
        if before not in (None, resync) or not self._resyncs.knows(kind, ref):
            self._resyncs.record(kind, ref, resync)

    def _drop(self, kind: Kind, ref: str) -> None:
        self._stored.pop((kind, ref), None)
        self._resyncs.forget(kind, ref)
