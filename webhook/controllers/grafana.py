"""The leader's watch on the Grafana kinds. It sees the status writes that are stored, which are few."""

from collections.abc import Iterable
from functools import partial

from webhook.cluster.watch import Watch
from webhook.controllers.base import Controller
from webhook.kinds import RESYNCING_KINDS
from webhook.kinds.grafana import DASHBOARD
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, ref_of, text
from webhook.model.objects import Target
from webhook.server import metrics

# Most clusters that lack these kinds lack them for good, and nothing urgent hangs on this watch.
_ABSENT_POLL = 60.0


class GrafanaWatch(Controller):
    """Every replica's cache has the dashboards already, so it watches only the other kinds."""

    name = "grafana"
    turn = 20

    async def start(self) -> None:
        self._resyncs = self.parts.resyncs
        self._stored: dict[tuple[Kind, str], str] = {}
        for ref in self.cache.cluster.dashboards.by_ref:
            self._dashboard_changed(DASHBOARD, ref)
        self.listen(self.cache.other_listeners[DASHBOARD], self._dashboard_changed)
        for kind in RESYNCING_KINDS:
            if kind != DASHBOARD:
                put, drop = partial(self._put, kind), partial(self._drop, kind)
                await self.watch(Watch(self.client, kind, put, drop, absent_poll=_ABSENT_POLL))

    def targets(self) -> Iterable[Target]:
        """None. It counts writes as they come, since a queue would merge them."""
        return ()

    def _dashboard_changed(self, kind: Kind, ref: str) -> None:
        if dashboard := self.cache.cluster.dashboards.by_ref.get(ref):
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
