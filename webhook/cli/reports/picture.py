"""What every drawing shows of one kind's graph, whatever its format."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from webhook.cli.reports.terminal import counted
from webhook.model.findings import arrows
from webhook.model.kinds import Kind
from webhook.model.kube.duration import format_duration
from webhook.model.names import Mode
from webhook.model.objects import FluxObject, Target
from webhook.rules.graph.dependency_graph import Edge, Graph
from webhook.rules.graph.index import KindIndex, index_of
from webhook.rules.lint.shared_source_chain import STOCK_WAIT
from webhook.rules.waits.states import State, state_of
from webhook.rules.waits.waiting import WaitContext, edge_modes

FILLS = {
    State.PLAIN: "#f6f8fa",
    State.READY: "#d3f5dc",
    State.STALE: "#ffe3c2",
    State.PROGRESSING: "#d8ecff",
    State.WAITING: "#fff2bf",
    State.FAILED: "#ffd8d3",
    State.SUSPENDED: "#dfe3e8",
    State.HELD: "#e8dcff",
    State.UNREADABLE: "#ffffff",
    State.MISSING: "#ffffff",
}
INK, LINE, CYCLE, LONGEST = "#1f2328", "#8c959f", "#cf222e", "#0969da"


@dataclass
class Picture:
    kind: Kind
    cluster: str
    graph: Graph
    states: dict[str, State]
    """Every object, and every dependency that does not exist, in name order."""
    labels: dict[Edge, str] = field(default_factory=dict)
    """For each edge that is not a strict `dependsOn` entry."""

    @cached_property
    def edges(self) -> list[Edge]:
        return sorted(self.graph.edges())

    @cached_property
    def longest(self) -> list[str]:
        """Dependent first. Empty if nothing depends on anything."""
        chain = self.graph.longest_chain()
        return chain if len(chain) > 1 else []

    @cached_property
    def on_longest(self) -> set[str | Edge]:
        return {*self.longest, *pairwise(self.longest)}

    @cached_property
    def cycle_edges(self) -> set[Edge]:
        """Every edge that lies on some cycle."""
        found: set[Edge] = set()
        for cycle in self.graph.cycles():
            if (cycle[0], cycle[1]) not in found:
                group = reach(cycle[:1], self.graph.dependencies) & reach(cycle[:1], self.graph.dependents)
                found |= {(ref, to) for ref in group for to in self.graph.dependencies(ref) if to in group}
        return found

    @cached_property
    def in_cycles(self) -> set[str]:
        return {ref for ref, _ in self.cycle_edges}

    @property
    def title(self) -> str:
        count = sum(state not in (State.MISSING, State.UNREADABLE) for state in self.states.values())
        return f"{self.cluster}: {counted(count, self.kind.name)}"

    @property
    def wait(self) -> str:
        """Stock Flux notices that a dependency is ready only at its next retry, once for each edge."""
        if not self.longest:
            return ""
        lost = format_duration(STOCK_WAIT * (len(self.longest) - 1))
        return f"Longest path: {len(self.longest)} objects. Stock Flux adds up to {lost} along it."

    @property
    def cycle_notes(self) -> list[str]:
        return [f"Cycle: {arrows(cycle)}" for cycle in self.graph.cycles()]

    def colour(self, item: str | Edge) -> str:
        """Of an object's border, or of an edge."""
        if item in self.in_cycles or item in self.cycle_edges:
            return CYCLE
        return LONGEST if item in self.on_longest else LINE


def picture_of(
    kind: Kind,
    index: KindIndex,
    cluster: str,
    focus: Callable[[str], bool] | None,
    state: Callable[[Target], State] | None = None,
) -> Picture:
    """With a focus, only those objects, what they wait for and what waits for them.

    Without `state`, each object's state is what its own status says.
    """
    kept, nothing = focused(index.graph, index.objects, focus), WaitContext(index_of())
    states = {
        ref: state(Target(kind.name, ref)) if state else state_of(index.objects.get(ref), nothing)
        for ref in kept
    }
    labels = {
        (obj.ref, ref): label for obj in index.objects.values() for ref, label in mode_labels(obj).items()
    }
    return Picture(kind, cluster, Graph(kept), states, labels)


def mode_labels(obj: FluxObject) -> dict[str, str]:
    """By dependency, for those that are not strict."""
    return {ref: mode or "readyExpr" for ref, mode in edge_modes(obj).items() if mode is not Mode.STRICT}


def focused(
    graph: Graph, objects: Iterable[str], focus: Callable[[str], bool] | None
) -> dict[str, list[str]]:
    """The objects to draw, in order, each with its edges."""
    refs = {*objects, *(dependency for _, dependency in graph.edges())}
    if focus:
        chosen = list(filter(focus, refs))
        refs = reach(chosen, graph.dependencies) | reach(chosen, graph.dependents)
    return {ref: sorted(refs.intersection(graph.dependencies(ref))) for ref in sorted(refs)}


def reach(starts: Iterable[str], links: Callable[[str], Iterable[str]]) -> set[str]:
    found = set(starts)
    queue = list(found)
    while queue:
        new = set(links(queue.pop())) - found
        found |= new
        queue += new
    return found
