"""This replica's copy of the cluster's Kustomizations, HelmReleases and ResourceSets."""

import asyncio
from collections.abc import Callable
from functools import partial

from webhook.cluster.client import Client
from webhook.cluster.providers import ProviderCache
from webhook.cluster.watch import Watch
from webhook.kinds import FLUX_KINDS
from webhook.kinds.dashboard import read_dashboard
from webhook.kinds.flux import read_object, supports_ready_expr
from webhook.kinds.grafana import DASHBOARD
from webhook.kinds.resourceset import RESOURCE_SET, read_resource_set
from webhook.model.bounded import BoundedDict
from webhook.model.kinds import CRD, Kind
from webhook.model.kube.raw import Json
from webhook.model.objects import FluxObject
from webhook.rules.graph.index import index_of
from webhook.rules.holds.patch import has_record
from webhook.server import metrics

# Far more deletions than can happen between a create's admission and its entry leaving the ledger.
_REMEMBERED_DELETIONS = 4096
# Most clusters that lack grafana-operator lack it for good.
_ABSENT_POLL = 60.0


class Cache:
    def __init__(self, client: Client) -> None:
        self.cluster = index_of()
        self.listeners: list[Callable[[Kind, str], None]] = []
        """Each is called with the kind and `namespace/name` of an object that changed or went."""
        self.spec_listeners: list[Callable[[Kind, str], None]] = []
        """The same, but not for a write that changed only the status."""
        self.deleted: BoundedDict[str, None] = BoundedDict(_REMEMBERED_DELETIONS)
        """The uids of recently deleted objects."""
        self.recorded: set[tuple[Kind, str]] = set()
        """The objects that are held, allowed or marked with a closing time."""
        self.has_ready_expr = dict.fromkeys(FLUX_KINDS, True)
        self.watches = {
            kind: Watch(client, kind, partial(self._put, kind), partial(self._drop, kind))
            for kind in FLUX_KINDS
        }
        self._crds = [
            Watch(
                client, CRD, partial(self._put_crd, kind), lambda _: None, name=f"{kind.plural}.{kind.group}"
            )
            for kind in FLUX_KINDS
        ]
        self.set_listeners: list[Callable[[Kind, str], None]] = []
        """The same as `listeners`, for ResourceSets."""
        self.set_watch = Watch(client, RESOURCE_SET, self._put_set, self._drop_set)
        """No denial rests on ResourceSets, so a replica serves without waiting for their list."""
        self.providers = ProviderCache(client, self.cluster.providers)
        dashboards = self.cluster.dashboards
        self._dashboard_watch = Watch(
            client,
            DASHBOARD,
            lambda raw: dashboards.put(read_dashboard(raw)),
            dashboards.remove,
            absent_poll=_ABSENT_POLL,
        )
        for kind, index in self.cluster.items():
            metrics.OBJECTS.labels(kind.name).set_function(index.objects.__len__)

    @property
    def synced(self) -> bool:
        return all(watch.synced for watch in (*self.watches.values(), *self._crds))

    async def until_synced(self) -> None:
        for watch in (*self.watches.values(), *self._crds):
            await watch.wait_synced()

    async def run(self) -> None:
        watches = (
            *self.watches.values(),
            *self._crds,
            self.set_watch,
            self.providers.watch,
            self._dashboard_watch,
        )
        await asyncio.gather(*(watch.run() for watch in watches))

    def _put(self, kind: Kind, raw: Json) -> None:
        obj = read_object(kind, raw)
        self._note_deletion(kind, obj.ref, unless=obj.uid)
        old = self.cluster[kind].objects.get(obj.ref)
        self.cluster[kind].put(obj)
        (self.recorded.add if has_record(obj) else self.recorded.discard)((kind, obj.ref))
        self._tell(kind, obj.ref, status_only=old is not None and _intent(old) == _intent(obj))

    def _drop(self, kind: Kind, ref: str) -> None:
        self._note_deletion(kind, ref)
        self.cluster[kind].remove(ref)
        self.recorded.discard((kind, ref))
        self._tell(kind, ref)

    def _put_set(self, raw: Json) -> None:
        obj = read_resource_set(raw)
        self.cluster.add(obj)
        self._tell(RESOURCE_SET, obj.ref)

    def _drop_set(self, ref: str) -> None:
        self.cluster.resource_sets.pop(ref, None)
        self._tell(RESOURCE_SET, ref)

    def _note_deletion(self, kind: Kind, ref: str, unless: str = "") -> None:
        old = self.cluster[kind].objects.get(ref)
        if old and old.uid != unless:
            self.deleted[old.uid] = None

    def _tell(self, kind: Kind, ref: str, *, status_only: bool = False) -> None:
        for listener in self.listeners if kind in self.cluster else self.set_listeners:
            listener(kind, ref)
        for listener in () if status_only else self.spec_listeners:
            listener(kind, ref)

    def _put_crd(self, kind: Kind, crd: Json) -> None:
        self.has_ready_expr[kind] = supports_ready_expr(crd)
        if not self.watches[kind].served:
            self.watches[kind].request_list()


def _intent(obj: FluxObject) -> tuple[object, ...]:
    return obj.uid, obj.generation, obj.labels, obj.annotations, obj.other_annotations, obj.terminating
