"""The order in which holds end. Before its owner, a child could run a new chart with old values."""

from collections.abc import Iterator, Mapping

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


def release_blockers(due: Mapping[Target, bool], context: HoldContext) -> dict[Target, list[Target]]:
    """For each held object that is due to open, what it must wait for.

    `due` maps each of them to whether it opens alone, which is without waiting for what stays held.
    """
    blockers = {
        target: list(_blockers(obj, due, context))
        for target in due
        if (obj := context.cluster.find(target)) is not None
    }
    for target in _cycle_breakers(blockers, context.cluster):
        blockers[target] = []
    return blockers


def held_predecessors(obj: FluxObject, cluster: ClusterIndex) -> list[FluxObject]:
    """Its owners and strict dependencies that are held. A change that waits for one must ship first."""
    strict = [Target(obj.kind.name, ref) for ref, mode in edge_modes(obj).items() if mode is Mode.STRICT]
    earlier = (cluster.find(target) for target in (*obj.owners, *strict) if target != obj.target)
    return [other for other in earlier if other and _will_resume(other)]


def _blockers(obj: FluxObject, due: Mapping[Target, bool], context: HoldContext) -> Iterator[Target]:
    # A released dependency has a new generation, so from then on Flux itself makes its dependents wait.
    for target in (*obj.owners, *(Target(obj.kind.name, ref) for ref in obj.dependencies)):
        other = context.cluster.find(target)
        if other is None or other.kind not in FLUX_KINDS or target == obj.target:
            continue
        applying = target in obj.owners and _is_yet_to_apply(other) and not _fix_has_arrived(obj, other)
        if applying or (target in due and _will_resume(other)):
            yield target
    if not due[obj.target]:
        shut = (other for other in held_predecessors(obj, context.cluster) if other.target not in due)
        yield from (other.target for other in shut if context.waiting_change(other))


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
