"""This replica's copy of the Kustomizations, HelmReleases, ResourceSets, providers and dashboards."""

import asyncio
from collections.abc import Callable
from functools import partial

from cachetools import FIFOCache

from webhook.cluster.claims import StoredClaims
from webhook.cluster.client import Client
from webhook.cluster.watch import Watch
from webhook.kinds import FLUX_KINDS
from webhook.kinds.flux import keeps_refused_prunes, supports_ready_expr, supports_typed_entries
from webhook.kinds.grafana import DASHBOARD
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.kinds.resourceset import PROVIDER, RESOURCE_SET
from webhook.model.helm import Inventory
from webhook.model.kinds import CRD, Kind
from webhook.model.kube.raw import Json, ref_of
from webhook.model.objects import FluxObject
from webhook.rules.graph.index import index_of
from webhook.rules.holds.patch import has_record
from webhook.server import metrics

# Far more deletions than can happen between a create's admission and its entry leaving the ledger.
_REMEMBERED_DELETIONS = 4096
# Most clusters that lack grafana-operator lack it for good.
_ABSENT_POLLS = {RESOURCE_SET: 5.0, PROVIDER: 5.0, DASHBOARD: 60.0}

Listener = Callable[[Kind, str], None]


class Cache:
    def __init__(self, client: Client) -> None:
        self.cluster = index_of()
        self.claims = StoredClaims(client, self.cluster)
        self.listeners: list[Listener] = []
        """Each is called with the kind and ref of a Kustomization or HelmRelease that changed or went."""
        self.other_listeners: dict[Kind, list[Listener]] = {kind: [] for kind in _ABSENT_POLLS}
        """The same for ResourceSets, providers and dashboards."""
        self.spec_listeners: list[Listener] = []
        """The same for every kind, but not for a write of a status that no rule reads."""
        self.deleted: FIFOCache[str, None] = FIFOCache(_REMEMBERED_DELETIONS)
        """The uids of recently deleted objects."""
        self.recorded: set[tuple[Kind, str]] = set()
        """The objects that are held, allowed or marked with a closing time."""
        self.first_inventories: dict[str, Inventory] = {}
        """By HelmRelease, the first that was seen of its latest release. A refused upgrade can spoil it."""
        self.has_ready_expr = dict.fromkeys(FLUX_KINDS, True)
        self.keeps_refused_prunes = False
        self.watches = {
            kind: Watch(client, kind, partial(self._put, kind), partial(self._drop, kind))
            for kind in FLUX_KINDS
        }
        self._crds = [
            Watch(client, CRD, partial(self._put_crd, kind), lambda _: None, name=kind.crd_name)
            for kind in FLUX_KINDS
        ]
        self.other_watches = [
            Watch(client, kind, partial(self._put_other, kind), partial(self._drop, kind), absent_poll=poll)
            for kind, poll in _ABSENT_POLLS.items()
        ]
        """No denial rests on their kinds, so a replica serves without waiting for their lists."""
        for kind, index in self.cluster.items():
            metrics.OBJECTS.labels(kind.name).set_function(index.objects.__len__)

    @property
    def synced(self) -> bool:
        return all(watch.synced for watch in (*self.watches.values(), *self._crds))

    async def until_synced(self) -> None:
        for watch in (*self.watches.values(), *self._crds):
            await watch.wait_synced()

    async def run(self) -> None:
        watches = (*self.watches.values(), *self._crds, *self.other_watches)
        await asyncio.gather(*(watch.run() for watch in watches))

    def _put(self, kind: Kind, raw: Json) -> None:
        objects, ref = self.cluster[kind].objects, ref_of(raw)
        old = objects.get(ref)
        self.cluster.put(kind, raw)
        obj = objects[ref]
        if old and old.uid != obj.uid:
            self.deleted[old.uid] = None
        (self.recorded.add if has_record(obj) else self.recorded.discard)((kind, obj.ref))
        status_only = old is not None and _intent(old) == _intent(obj)
        if not status_only:
            self.claims.put(kind, raw)
        self._tell(kind, obj.ref, status_only=status_only)

    def _put_other(self, kind: Kind, raw: Json) -> None:
        dashboards, ref = self.cluster.dashboards.by_ref, ref_of(raw)
        old = dashboards.get(ref)
        self.cluster.put(kind, raw)
        self.claims.put(kind, raw)
        resynced = kind == DASHBOARD and old is not None and old.differs_only_in_resync(dashboards[ref])
        self._tell(kind, ref, status_only=resynced)

    def _drop(self, kind: Kind, ref: str) -> None:
        if kind in self.cluster and (old := self.cluster[kind].objects.get(ref)):
            self.deleted[old.uid] = None
        self.cluster.remove(kind, ref)
        self.claims.drop(kind, ref)
        self.recorded.discard((kind, ref))
        self._tell(kind, ref)

    def _tell(self, kind: Kind, ref: str, *, status_only: bool = False) -> None:
        if kind == HELM_RELEASE:
            self._note_inventory(ref)
        for listener in self.other_listeners.get(kind, self.listeners):
            listener(kind, ref)
        for listener in () if status_only else self.spec_listeners:
            listener(kind, ref)

    def _note_inventory(self, ref: str) -> None:
        obj, first = self.cluster[HELM_RELEASE].objects.get(ref), self.first_inventories.get(ref)
        if obj is None or not obj.progress.release_digest:
            self.first_inventories.pop(ref, None)
        elif first is None or first.release_digest != obj.progress.release_digest:
            self.first_inventories[ref] = Inventory(obj.progress.release_digest, obj.footprint.children)

    def _put_crd(self, kind: Kind, crd: Json) -> None:
        self.has_ready_expr[kind] = supports_ready_expr(crd)
        if kind == KUSTOMIZATION:
            self.keeps_refused_prunes = keeps_refused_prunes(crd)
        typed = self.cluster.typed_kinds
        (typed.add if supports_typed_entries(crd) else typed.discard)(kind)
        if not self.watches[kind].served:
            self.watches[kind].request_list()


def _intent(obj: FluxObject) -> tuple[object, ...]:
    return obj.uid, obj.generation, obj.labels, obj.annotations, obj.other_annotations, obj.terminating
