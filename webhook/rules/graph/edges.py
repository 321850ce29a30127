"""Whether a write may add its `dependsOn` edges, by the cycle and depth rules."""

from typing import NamedTuple

from webhook.kinds.flux import dependencies_of
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, ref_of
from webhook.rules.graph.cycle import cycle_finding
from webhook.rules.graph.dependency_graph import Graph
from webhook.rules.graph.depth import depth_finding, long_chain_finding


class Change(NamedTuple):
    """What one write does to one object's dependencies."""

    kind: Kind
    ref: str
    old: tuple[str, ...]
    new: tuple[str, ...]
    added: tuple[str, ...]

    @classmethod
    def between(cls, kind: Kind, ref: str, old: tuple[str, ...], new: tuple[str, ...]) -> "Change":
        kept = frozenset(old)
        return cls(kind, ref, old, new, tuple([dependency for dependency in new if dependency not in kept]))


def change_of(kind: Kind, obj: Json, old: Json | None) -> Change:
    before = dependencies_of(kind, old) if old else ()
    return Change.between(kind, ref_of(obj), before, dependencies_of(kind, obj))


def violation(graph: Graph, change: Change, max_depth: int) -> Finding | None:
    """The cycle that the change closes, or the chain that it makes too deep.

    Only added edges count, so an older violation never blocks a write. An object that was too deep
    already may take an edge that leaves it no deeper, because a repair can need one: that finding is
    advisory, and its path is the older chain that excuses it.
    """
    added = change.added
    if not added:
        return None
    if way_back := graph.path(added, change.ref):
        return cycle_finding(change.kind, [change.ref, *way_back])
    if not graph.has_cycles:
        return _too_deep(graph, change, max_depth)
    # Chains are not measured through a stored cycle. This write may break one, so drop its removals first.
    with graph.assuming({change.ref: [ref for ref in change.old if ref in change.new]}):
        return _too_deep(graph, change, max_depth)


def _too_deep(graph: Graph, change: Change, max_depth: int) -> Finding | None:
    deepest = max(change.added, key=graph.below)
    if graph.above(change.ref) + graph.below(deepest) <= max_depth:
        return None
    # Compare with the object's older chains. An entry that leads back here is a cycle, not a chain.
    chains = [ref for ref in change.old if not graph.path([ref], change.ref)]
    older = max(chains, key=graph.below, default=None)
    if older and graph.below(older) >= graph.below(deepest):
        return depth_finding(change.kind, change.ref, _chain(graph, change.ref, older), max_depth, older=True)
    return depth_finding(change.kind, change.ref, _chain(graph, change.ref, deepest), max_depth)


def nearing_depth(graph: Graph, change: Change, warn_depth: int) -> Finding | None:
    """A warning for a change that leaves a chain longer than `warnDepth`."""
    deepest = max(change.added, key=graph.below)
    depth = graph.above(change.ref) + graph.below(deepest)
    return long_chain_finding(change.kind, change.ref, depth, warn_depth) if depth > warn_depth else None


def _chain(graph: Graph, ref: str, dependency: str) -> list[str]:
    return graph.chain_above(ref) + graph.chain_below(dependency)
