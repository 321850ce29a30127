"""Everything that the rules know about a cluster, whether it came from a watch or from files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from webhook.kinds import APPLIER_KINDS, FLUX_KINDS, planned_children, read_applier
from webhook.kinds.claims import TENANT_KINDS, Claim
from webhook.kinds.grafana import DASHBOARD, Dashboard, DashboardIndex, read_dashboard
from webhook.kinds.resourceset import PROVIDER, RESOURCE_SET
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, mapping, name_of, namespace_of, ref_of
from webhook.model.objects import FluxObject, Target
from webhook.model.sharing import shared
from webhook.rules.graph.dependency_graph import Graph

INDEXED_KINDS = (*APPLIER_KINDS, PROVIDER, DASHBOARD)


class KindIndex:
    """The objects of one kind and their graph.

    The graph also holds reserved edges: admitted, and not yet seen stored.
    """

    def __init__(self, objects: Iterable[FluxObject] = ()) -> None:
        self.objects = {obj.ref: obj for obj in objects}
        self.graph = Graph({ref: obj.dependencies for ref, obj in self.objects.items()})
        self.reserved: dict[str, tuple[str, ...]] = {}
        self.names_in: dict[str, dict[str, None]] = {}
        self.namespaces_with: dict[str, tuple[str, ...]] = {}
        self.owned: dict[Target, dict[str, None]] = {}
        """By owner."""
        self._by_record: dict[str, dict[str, None]] = {}
        self.with_other_needs = {
            ref for ref, obj in self.objects.items() if obj.health_checks or obj.requirements
        }
        """Those that wait for more than their dependencies and their children."""
        for ref, obj in self.objects.items():
            self._index(ref)
            self._change_owners(ref, (), obj.owners)
            self._change_record(None, obj)

    def __contains__(self, ref: str) -> bool:
        return ref in self.objects or ref in self.reserved

    def stored(self, ref: str) -> tuple[str, ...]:
        """An object's dependencies without the reserved ones."""
        obj = self.objects.get(ref)
        return obj.dependencies if obj else ()

    def put(self, obj: FluxObject) -> None:
        old = self.objects.get(obj.ref)
        if old is None:
            self._index(obj.ref)
        if old is None or old.labels != obj.labels:
            self._change_owners(obj.ref, old.owners if old else (), obj.owners)
        self._change_record(old, obj)
        self.objects[obj.ref] = obj
        others = self.with_other_needs
        (others.add if obj.health_checks or obj.requirements else others.discard)(obj.ref)
        self._link(obj.ref)

    def remove(self, ref: str) -> None:
        old = self.objects.pop(ref, None)
        if old is None:
            return
        self._change_owners(ref, old.owners, ())
        self._change_record(old, None)
        self.with_other_needs.discard(ref)
        namespace, name = namespace_of(ref), name_of(ref)
        del self.names_in[namespace][name]
        if not self.names_in[namespace]:
            del self.names_in[namespace]
        if others := tuple(other for other in self.namespaces_with.pop(name, ()) if other != namespace):
            self.namespaces_with[name] = others
        self._link(ref)

    def reserve(self, ref: str, dependencies: tuple[str, ...]) -> None:
        """Replace an object's reserved edges."""
        if dependencies:
            self.reserved[ref] = dependencies
        else:
            self.reserved.pop(ref, None)
        self._link(ref)

    def _link(self, ref: str) -> None:
        self.graph.set(ref, self.stored(ref) + self.reserved.get(ref, ()))

    def _change_owners(self, ref: str, old: tuple[Target, ...], new: tuple[Target, ...]) -> None:
        for owner in old:
            self.owned.get(owner, {}).pop(ref, None)
            if not self.owned.get(owner):
                self.owned.pop(owner, None)
        for owner in new:
            self.owned.setdefault(owner, {})[ref] = None

    def releasing(self, record: str) -> Iterator[FluxObject]:
        """The HelmReleases whose release Helm stores under that `namespace/name`."""
        if (obj := self.objects.get(record)) and obj.release and not obj.release.record:
            yield obj
        yield from (self.objects[ref] for ref in self._by_record.get(record, ()))

    def _change_record(self, old: FluxObject | None, new: FluxObject | None) -> None:
        if old and old.release and (record := old.release.record):
            del self._by_record[record][old.ref]
            if not self._by_record[record]:
                del self._by_record[record]
        if new and new.release and new.release.record:
            self._by_record.setdefault(new.release.record, {})[new.ref] = None

    def _index(self, ref: str) -> None:
        namespace, name = shared(namespace_of(ref)), name_of(ref)
        self.names_in.setdefault(namespace, {})[name] = None
        # This only feeds a hint, so a few namespaces are enough for a name that every tenant uses.
        self.namespaces_with[name] = (*self.namespaces_with.get(name, ())[:2], namespace)


class ClusterIndex(dict[Kind, KindIndex]):
    """The kinds that have a `dependsOn` graph, and beside them the other INDEXED_KINDS, which have none."""

    def __init__(self, kinds: Mapping[Kind, KindIndex], resource_sets: Iterable[FluxObject] = ()) -> None:
        super().__init__(kinds)
        self.resource_sets = {obj.ref: obj for obj in resource_sets}
        self.planned: dict[str, list[FluxObject]] = {}
        """The `planned_children` of each ResourceSet that has no children yet."""
        self.providers: dict[str, Json] = {}
        """The ResourceSetInputProviders, by `namespace/name`, without their exported inputs."""
        self.has_tenant_readers = False
        """Whether findings reach people who may not list these objects, as a replica's do."""
        self.typed_kinds: set[Kind] = set()
        """The kinds whose CRD is known to let `dependsOn` name another kind."""
        self.dashboards = DashboardIndex()
        self.claims: dict[Kind, dict[str, tuple[Claim, ...]]] = {kind: {} for kind in TENANT_KINDS}
        """By ref. `put` leaves it alone, since only an audit needs it."""
        self._by_name = {kind.name: index.objects for kind, index in self.items()}
        self._by_name[RESOURCE_SET.name] = self.resource_sets

    @property
    def has_other_needs(self) -> bool:
        """False if its objects are tied to each other by each kind's own graph alone."""
        return bool(self.resource_sets) or any(item.owned or item.with_other_needs for item in self.values())

    def find(self, target: Target) -> FluxObject | None:
        """A Kustomization, HelmRelease or ResourceSet."""
        objects = self._by_name.get(target.kind)
        return objects.get(target.ref) if objects else None

    def all_objects(self) -> list[FluxObject]:
        return [obj for objects in self._by_name.values() for obj in objects.values()]

    def refs(self) -> list[str]:
        """Of the objects of every kind."""
        return [*(obj.ref for obj in self.all_objects()), *self.providers, *self.dashboards.by_ref]

    def put(self, kind: Kind, raw: Json) -> None:
        """Keep what the rules read of an object of one of the INDEXED_KINDS."""
        if kind == DASHBOARD:
            self.dashboards.put(read_dashboard(raw))
        elif kind == PROVIDER:
            status = {key: value for key, value in mapping(raw, "status").items() if key != "exportedInputs"}
            self.providers[ref_of(raw)] = raw | {"status": status}
        else:
            self.add(obj := read_applier(kind, raw))
            if kind == RESOURCE_SET:
                self.planned.pop(obj.ref, None)
                if obj.steps[1:] and not self.children(obj.target):
                    self.planned[obj.ref] = planned_children(raw)

    def remove(self, kind: Kind, ref: str) -> None:
        if kind == DASHBOARD:
            self.dashboards.remove(ref)
        elif kind == PROVIDER:
            self.providers.pop(ref, None)
        elif kind == RESOURCE_SET:
            self.resource_sets.pop(ref, None)
            self.planned.pop(ref, None)
        else:
            self[kind].remove(ref)

    def outlines(self) -> Iterator[tuple[Kind, Json]]:
        """The objects that have no graph, as manifests with only the fields that were kept."""
        for obj in list(self.resource_sets.values()):
            yield RESOURCE_SET, _outline(obj, {})
        for provider in list(self.providers.values()):
            yield PROVIDER, provider
        for dashboard in list(self.dashboards.by_ref.values()):
            yield DASHBOARD, _outline(dashboard, {"resyncPeriod": dashboard.resync_period})

    def add(self, obj: FluxObject) -> None:
        if obj.kind in self:
            self[obj.kind].put(obj)
        else:
            self.resource_sets[obj.ref] = obj

    @contextmanager
    def assuming(self, objects: Sequence[FluxObject]) -> Iterator[None]:
        """Let these Kustomizations and HelmReleases be stored for the length of a `with` block."""
        before = [self.find(obj.target) for obj in objects]
        try:
            for obj in objects:
                self.add(obj)
            yield
        finally:
            for obj, old in zip(reversed(objects), reversed(before), strict=True):
                if old:
                    self.add(old)
                else:
                    self.remove(obj.kind, obj.ref)

    def children(self, owner: Target) -> list[FluxObject]:
        """The Kustomizations, HelmReleases and ResourceSets that carry the owner's labels."""
        found = [index.objects[ref] for index in self.values() for ref in index.owned.get(owner, ())]
        return found + [obj for obj in self.resource_sets.values() if obj.owner(owner.kind) == owner.ref]


def _outline(obj: FluxObject | Dashboard, spec: Json) -> Json:
    names = {"namespace": namespace_of(obj.ref), "name": name_of(obj.ref), "uid": obj.uid}
    return {"metadata": names | {"labels": obj.labels, "annotations": obj.annotations}, "spec": spec}


def index_of(objects: Iterable[FluxObject] = ()) -> ClusterIndex:
    listed = list(objects)
    kinds = {kind: KindIndex(obj for obj in listed if obj.kind == kind) for kind in FLUX_KINDS}
    return ClusterIndex(kinds, (obj for obj in listed if obj.kind == RESOURCE_SET))
