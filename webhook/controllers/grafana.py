"""The leader's watch on the Grafana kinds. It sees the status writes that are stored, which are few."""

import asyncio
from functools import partial

from webhook.cluster.client import Client
from webhook.cluster.resyncs import Resyncs
from webhook.cluster.watch import Watch
from webhook.controllers.audit import Audit
from webhook.kinds import RESYNCING_KINDS
from webhook.kinds.grafana import DASHBOARD
from webhook.model import names
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, annotations_of, dig, mapping, ref_of, text
from webhook.server import metrics

# Most clusters that lack these kinds lack them for good, and nothing urgent hangs on this watch.
_ABSENT_POLL = 60.0


class GrafanaWatch:
    def __init__(self, client: Client, resyncs: Resyncs, audit: Audit) -> None:
        self._client, self._resyncs, self._audit = client, resyncs, audit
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
        ]
        self._audit.watches += watches
        await asyncio.gather(*(watch.run() for watch in watches))

    def _put(self, kind: Kind, obj: Json) -> None:
        key, resync = (kind, ref_of(obj)), text(obj, "status", "lastResync")
        before, self._stored[key] = self._stored.get(key), resync
        if before not in (None, resync):
            metrics.STATUS_WRITES.labels(kind.name, "stored").inc()
        if before not in (None, resync) or not self._resyncs.knows(*key):
            self._resyncs.record(kind, obj)
        if kind == DASHBOARD and self._audit.others.get(key) != (audited := _without_content(obj)):
            self._audit.others[key] = audited
            self._audit.enqueue()

    def _drop(self, kind: Kind, ref: str) -> None:
        self._stored.pop((kind, ref), None)
        self._resyncs.forget(kind, ref)
        if self._audit.others.pop((kind, ref), None):
            self._audit.enqueue()


def _without_content(dashboard: Json) -> Json:
    metadata = {
        key: mapping(dashboard, "metadata").get(key) for key in ("name", "namespace", "uid", "labels")
    }
    heartbeat = {names.STATUS_HEARTBEAT: annotations_of(dashboard).get(names.STATUS_HEARTBEAT)}
    return {
        "metadata": metadata | {"annotations": heartbeat},
        "spec": {"resyncPeriod": dig(dashboard, "spec", "resyncPeriod")},
    }
