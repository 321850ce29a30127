"""The order in which holds end. Before its owner, a child could run a new chart with old values."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from functools import cache, partial

from webhook.kinds import FLUX_KINDS
from webhook.model.hold import hold_of
from webhook.model.names import Mode
from webhook.model.objects import FluxObject, Target
from webhook.rules.graph.dependency_graph import Graph
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.waits.readiness import DEPENDENCY_NOT_READY, edge_modes
from webhook.rules.windows.hold_context import HoldContext

# With these reasons Ready is False although nothing has failed: the run has yet to begin.
_NOT_BEGUN = (DEPENDENCY_NOT_READY, "SourceNotReady")

_Children = Callable[[Target], list[Target]]


def release_blockers(due: Set[Target], context: HoldContext) -> dict[Target, list[Target]]:
    """For each held object that is due to open, what it must wait for."""
    children_of = cache(partial(_unfinished_children, due=due, cluster=context.cluster))
    blockers = {
        target: list(dict.fromkeys(_blockers(obj, due, context, children_of)))
        for target in due
        if (obj := context.cluster.find(target)) is not None
    }
    for target in _cycle_breakers(blockers, context.cluster):
        blockers[target] = []
    return blockers


def held_predecessors(obj: FluxObject, cluster: ClusterIndex) -> list[FluxObject]:
    """Its owners and strict dependencies that are held. A change that waits for one must ship first."""
    earlier = _others((*obj.owners, *_strict_dependencies(obj)), obj, cluster)
    return [other for other in earlier if _will_resume(other)]


def unfinished_predecessors(obj: FluxObject, cluster: ClusterIndex) -> list[Target]:
    """What is not held, and would keep the object held if it were due to open now."""
    return list(_unfinished(obj, cluster, partial(_unfinished_children, due=set(), cluster=cluster)))


def _unfinished(obj: FluxObject, cluster: ClusterIndex, children_of: _Children) -> Iterator[Target]:
    for owner in _others(obj.owners, obj, cluster):
        if _is_yet_to_apply(owner) and not _fix_has_arrived(obj, owner):
            yield owner.target
    for dependency in _strict_dependencies(obj):
        yield from (child for child in children_of(dependency) if child != obj.target)


def _blockers(
    obj: FluxObject, due: Set[Target], context: HoldContext, children_of: _Children
) -> Iterator[Target]:
    cluster = context.cluster
    yield from _unfinished(obj, cluster, children_of)
    # A released dependency has a new generation, so from then on Flux itself makes its dependents wait.
    dependencies = (Target(obj.kind.name, ref) for ref in obj.dependencies)
    for other in _others((*obj.owners, *dependencies), obj, cluster):
        if other.target in due and _will_resume(other):
            yield other.target
    for other in held_predecessors(obj, cluster):
        if other.target not in due and context.waiting_change(other):
            yield other.target


def _unfinished_children(dependency: Target, due: Set[Target], cluster: ClusterIndex) -> list[Target]:
    """What a dependency health-checks, at any depth, and has yet to ship.

    Flux calls a held object up to date. So an owner passes its health check before its children are released,
    and Flux would let the owner's dependents overtake them.
    """
    obj = cluster.find(dependency)
    if obj is None:
        return []
    # A dependency that has failed stops its dependents by itself.
    failed = obj.progress.says("Ready", "False")
    seen, parents, found = {dependency}, [obj], []
    for parent in parents:  # the list grows meanwhile
        checked = [child.target for child in cluster.children(parent.target)] if parent.waits else []
        for child in _others(checked or parent.health_checks, parent, cluster):
            if child.target not in seen:
                seen.add(child.target)
                parents.append(child)
                if (child.target in due and _will_resume(child)) or not (failed or _has_shipped(child)):
                    found.append(child.target)
    return found


def _has_shipped(obj: FluxObject) -> bool:
    is_ready = obj.progress.says("Ready", "True") and obj.progress.observed_generation == obj.generation
    return is_ready or obj.suspended or obj.terminating


def _strict_dependencies(obj: FluxObject) -> list[Target]:
    return [Target(obj.kind.name, ref) for ref, mode in edge_modes(obj).items() if mode is Mode.STRICT]


def _others(targets: Iterable[Target], obj: FluxObject, cluster: ClusterIndex) -> list[FluxObject]:
    """The Kustomizations and HelmReleases among them, without the object itself."""
    found = (cluster.find(target) for target in targets if target != obj.target)
    return [other for other in found if other and other.kind in FLUX_KINDS]


def _will_resume(obj: FluxObject) -> bool:
    hold = hold_of(obj)
    return hold is not None and not hold.user_suspended and not obj.terminating


def _is_yet_to_apply(owner: FluxObject) -> bool:
    """Releasing it raised its generation, and it has neither applied nor failed at that generation."""
    status = owner.progress
    if owner.suspended or owner.terminating or status.observed_generation == owner.generation:
        return False
    ready, healthy = status.condition("Ready"), status.condition("Healthy")
    if healthy and healthy.generation == owner.generation:
        return False  # health checks come after the apply, and they may be waiting for this very child
    ended = ready and ready.generation == owner.generation and ready.status != "Unknown"
    return not (ready and ended and ready.reason not in _NOT_BEGUN)


def _fix_has_arrived(child: FluxObject, owner: FluxObject) -> bool:
    """An umbrella chart waits for a failed child within its upgrade, and shows no phase that says so."""
    hold = hold_of(child)
    rewritten = hold is not None and child.generation > hold.generation
    return rewritten and not child.progress.says("Ready", "True") and owner.progress.says("Ready", "Unknown")


def _cycle_breakers(blockers: Mapping[Target, list[Target]], cluster: ClusterIndex) -> list[Target]:
    """One held object in each cycle of waits, as when an owner depends on its own child."""
    waits = {target: others for target, others in blockers.items() if others}
    pending = [other for others in waits.values() for other in others]
    while pending:
        obj = cluster.find(target := pending.pop())
        ready = obj.progress.condition("Ready") if obj and not obj.suspended else None
        if obj and ready and ready.reason == DEPENDENCY_NOT_READY and target not in waits:
            waits[target] = [Target(obj.kind.name, ref) for ref in obj.dependencies]
            pending += waits[target]
    by_name = {str(target): target for target in blockers}
    graph = Graph({str(target): tuple(map(str, others)) for target, others in waits.items()})
    held = ([by_name[name] for name in cycle if name in by_name] for cycle in graph.cycles())
    return [min(members) for members in held if members]
