"""What every drawing shows of one kind's graph, whatever its format."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import pairwise

from webhook.model.duration import format_duration
from webhook.model.findings import arrows
from webhook.model.kinds import Kind
from webhook.model.objects import FluxObject
from webhook.reports.terminal import counted
from webhook.rules.graph.dependency_graph import Edge, Graph
from webhook.rules.graph.index import KindIndex
from webhook.rules.lint.shared_source_chain import STOCK_WAIT


class State(StrEnum):
    PLAIN = ""
    READY = "ready"
    PROGRESSING = "progressing"
    WAITING = "waiting"
    FAILED = "failed"
    SUSPENDED = "suspended"
    MISSING = "missing"


FILLS = {
    State.PLAIN: "#f6f8fa",
    State.READY: "#d3f5dc",
    State.PROGRESSING: "#d8ecff",
    State.WAITING: "#fff2bf",
    State.FAILED: "#ffd8d3",
    State.SUSPENDED: "#dfe3e8",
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
        count = sum(state is not State.MISSING for state in self.states.values())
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


def picture_of(kind: Kind, topology: KindIndex, cluster: str, focus: Callable[[str], bool] | None) -> Picture:
    """With a focus, only those objects, what they wait for and what waits for them."""
    graph = topology.graph
    refs = {*topology.objects, *(dependency for _, dependency in graph.edges())}
    if focus:
        chosen = list(filter(focus, refs))
        refs = reach(chosen, graph.dependencies) | reach(chosen, graph.dependents)
    kept = {ref: sorted(refs.intersection(graph.dependencies(ref))) for ref in sorted(refs)}
    return Picture(kind, cluster, Graph(kept), {ref: _state(topology.objects.get(ref)) for ref in kept})


def reach(starts: Iterable[str], links: Callable[[str], Iterable[str]]) -> set[str]:
    found = set(starts)
    queue = list(found)
    while queue:
        new = set(links(queue.pop())) - found
        found |= new
        queue += new
    return found


def _state(obj: FluxObject | None) -> State:
    if obj is None:
        return State.MISSING
    if obj.suspended:
        return State.SUSPENDED
    ready = obj.progress.condition("Ready")
    if ready is None:
        return State.PROGRESSING if obj.uid else State.PLAIN
    if ready.status == "False":
        return State.WAITING if ready.reason == "DependencyNotReady" else State.FAILED
    is_stale = 0 < ready.generation < obj.generation
    return State.READY if ready.status == "True" and not is_stale else State.PROGRESSING
