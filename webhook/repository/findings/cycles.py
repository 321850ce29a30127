"""Which cycles to report, and which `dependsOn` entry each is blamed on. A tangle has tens of thousands."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path

from webhook.kinds import FLUX_KINDS
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.raw import namespace_of
from webhook.repository.yaml.places import Place
from webhook.rules.graph.cycle import CYCLE, cycle_finding
from webhook.rules.graph.dependency_graph import Edge, Graph
from webhook.rules.graph.edges import Change, violation
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.policy import Policy

MOST_CYCLES_A_GROUP = 10

_Node = tuple[Kind, str]


def few_cycles(findings: list[Finding], action_of: Callable[[Finding], Hashable]) -> list[Finding]:
    """Keep the shortest few of each group of cycles that share objects, and all other findings."""
    cycles = sorted((item for item in findings if item.rule == CYCLE.name), key=lambda item: len(item.path))
    if len(cycles) <= MOST_CYCLES_A_GROUP:
        return findings
    leaders: dict[_Node, _Node] = {}

    def leader(node: _Node) -> _Node:
        while (above := leaders.setdefault(node, node)) != node:
            leaders[node] = node = leaders[above]
        return node

    for cycle in cycles:
        for ref in cycle.path[1:-1]:
            leaders[leader((cycle.kind, ref))] = leader((cycle.kind, cycle.ref))
    kept, counts = [item for item in findings if item.rule != CYCLE.name], Counter[Hashable]()
    for cycle in cycles:
        group = (leader((cycle.kind, cycle.ref)), action_of(cycle))
        counts[group] += 1
        if counts[group] <= MOST_CYCLES_A_GROUP:
            kept.append(cycle)
    return kept


def new_cycles(cluster: ClusterIndex, base: ClusterIndex, reported: list[Finding]) -> Iterator[Finding]:
    """Cycles through the edges that the base lacks. An old cycle among the same objects could mask them."""
    named = {
        (item.kind, edge) for item in reported if item.rule == CYCLE.name for edge in pairwise(item.path)
    }
    for kind, index in cluster.items():
        for ref, obj in index.objects.items() if index.graph.has_cycles else ():
            old = set(base[kind].stored(ref))
            added = [to for to in obj.dependencies if to not in old and (kind, (ref, to)) not in named]
            if added and (path := index.graph.path(added, ref)):
                named.update((kind, edge) for edge in pairwise([ref, *path]))
                yield cycle_finding(kind, [ref, *path])


def masked_by_stored(
    cluster: ClusterIndex,
    stored: ClusterIndex,
    written: Iterable[_Node],
    policy: Policy,
    reported: list[Finding],
) -> list[Finding]:
    """Only one cycle is reported for each group of objects, and one chain below each object.

    Those may be ones that the cluster has already, so look for new ones separately.
    """
    found: list[Finding] = []
    named = {(item.rule, item.kind, edge) for item in reported for edge in pairwise(item.path)}
    for kind, ref in (key for key in written if key[0] in FLUX_KINDS):
        obj, before = cluster[kind].objects[ref], stored[kind]
        limit = policy.settings(namespace_of(ref), obj.labels).graph.max_depth
        new = violation(
            cluster[kind].graph, Change.between(kind, ref, before.stored(ref), obj.dependencies), limit
        )
        if new and not new.advisory:
            edges = {
                (new.rule, kind, edge) for edge in pairwise(new.path) if edge[1] not in before.stored(edge[0])
            }
            if edges.isdisjoint(named):
                found.append(new)
                named |= edges
    return found


# A checkout writes its files in one go, so a smaller gap says nothing about which one was edited.
_EDITED_LATER_SECONDS = 1


def newest_edge(places: Mapping[Edge, Place], graph: Graph) -> Edge:
    """The entry of a cycle or a chain that was most likely added last.

    That is the one in the file edited last. Failing that, a cycle usually closes when something basic
    comes to depend on what is built on it: the object that most others depend on, or the one written first.
    """
    edited = {edge: _edited_at(at.file) for edge, at in places.items()}
    newest = max(edited.values())
    recent = (edge for edge in places if edited[edge] > newest - _EDITED_LATER_SECONDS)
    return max(recent, key=lambda edge: (len(graph.dependents(edge[0])), -places[edge].line))


def _edited_at(file: str) -> float:
    try:
        return Path(file).stat().st_mtime
    except OSError:  # standard input, or a file that only the base revision has
        return 0
