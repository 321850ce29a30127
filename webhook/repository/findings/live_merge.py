"""The graph that a cluster would hold once the files are applied."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from webhook.kinds import FLUX_KINDS
from webhook.kinds.flux import read_object
from webhook.kinds.grafana import DASHBOARD
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.flux_status import footprint_of
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, labels_of, name_of, namespace_of
from webhook.model.objects import FluxObject, Target, owner_of
from webhook.model.stored.policy import PolicySpec
from webhook.repository.contents import Cluster
from webhook.repository.discovery.sources import BOOTSTRAP
from webhook.rules.graph.index import ClusterIndex, index_of

_Key = tuple[Kind, str]


class Live(NamedTuple):
    """What a cluster holds now."""

    cluster: ClusterIndex
    policy: PolicySpec | None = None
    without_ready_expr: frozenset[Kind] = frozenset()


def merge_live(
    cluster: Cluster, written: Iterable[FluxObject], live: Live, may_be_unnamed: Callable[[Kind, str], bool]
) -> ClusterIndex:
    """`may_be_unnamed` says whether an object could be one whose name has an unresolved variable."""
    objects = {(obj.kind, obj.ref): obj for obj in live.cluster.all_objects()}
    absent = {key for key in objects if key not in cluster.manifests and not may_be_unnamed(*key)}
    applied: dict[Target, list[str]] = {}
    for item in cluster.inventory:
        applied.setdefault(item.owner, []).append(f"{item.ref.replace('/', '_', 1)}_{item.group}_{item.kind}")
    for new in written:
        if not new.remote:
            new.footprint = footprint_of(new.footprint.target_namespace, applied.get(new.target, []))
        if stored := objects.get((new.kind, new.ref)):
            new.progress = stored.progress
            if not new.owner(KUSTOMIZATION.name):
                new.labels = stored.labels | new.labels
        objects[new.kind, new.ref] = new
    for key in list(_pruned(objects, absent, cluster.rendered)):
        del objects[key]
    targets = {obj.target for obj in objects.values() if "${" in obj.ref}
    for obj in objects.values():
        # An unresolved name is an edge only to an object that is written the same way.
        obj.dependencies = tuple(to for to in obj.dependencies if "${" not in to or (obj.kind, to) in objects)
        if obj.requirements and obj.kind in FLUX_KINDS:
            obj.requirements = tuple(
                item for item in obj.requirements if "${" not in str(item.target) or item.target in targets
            )
    if cluster.root and any(
        BOOTSTRAP in obj.dependencies for obj in objects.values() if obj.kind == KUSTOMIZATION
    ):
        metadata = {"namespace": namespace_of(BOOTSTRAP), "name": name_of(BOOTSTRAP)}
        objects.setdefault((KUSTOMIZATION, BOOTSTRAP), read_object(KUSTOMIZATION, {"metadata": metadata}))
    cluster_index = index_of(objects.values())

    def stays(labels: Json) -> bool:
        """The files stand for all that a Kustomization applies, if it prunes."""
        ref = owner_of(labels, KUSTOMIZATION.name) or ""
        return not (ref in cluster.rendered and _prunes(objects.get((KUSTOMIZATION, ref))))

    providers = live.cluster.providers.items()
    cluster_index.providers |= {ref: raw for ref, raw in providers if stays(labels_of(raw))}
    for dashboard in (item for item in live.cluster.dashboards.by_ref.values() if stays(item.labels)):
        cluster_index.dashboards.put(dashboard)
    for manifest in (item for item in cluster.manifests.values() if item.kind == DASHBOARD):
        cluster_index.put(DASHBOARD, manifest.object)
    return cluster_index


def _prunes(owner: FluxObject | None) -> bool:
    return bool(owner and owner.prunes and not owner.suspended)


def _pruned(objects: dict[_Key, FluxObject], absent: set[_Key], rendered: set[str]) -> Iterator[_Key]:
    """Stored objects that their Kustomization no longer yields, and what those applied in turn."""
    left: dict[str | None, list[FluxObject]] = {}
    for obj in (objects[key] for key in absent):
        if obj.prunable and (obj.kind, obj.ref) != (KUSTOMIZATION, obj.owner(KUSTOMIZATION.name)):
            left.setdefault(obj.owner(KUSTOMIZATION.name), []).append(obj)
    owners = list(rendered)
    while owners:
        owner = objects.get((KUSTOMIZATION, owners.pop()))
        if owner and _prunes(owner):
            gone = left.pop(owner.ref, [])
            yield from ((obj.kind, obj.ref) for obj in gone)
            owners += [obj.ref for obj in gone if obj.kind == KUSTOMIZATION]
