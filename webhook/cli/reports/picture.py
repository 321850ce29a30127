"""What a drawing shows, whatever its format: one kind's graph, or all the waits of every kind."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise

from webhook.cli.reports.terminal import counted
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import arrows
from webhook.model.kinds import Kind
from webhook.model.kube.duration import format_duration
from webhook.model.names import Mode
from webhook.model.objects import OWNER_LABELS, FluxObject, Target
from webhook.rules.explain.causes import Category
from webhook.rules.explain.root_causes import WaitDiagnosis
from webhook.rules.graph.dependency_graph import Edge, Graph
from webhook.rules.graph.index import KindIndex, index_of
from webhook.rules.lint.shared_source_chain import STOCK_WAIT
from webhook.rules.waits.deadlocks import all_deadlocks
from webhook.rules.waits.needs import Goal, Milestone, Need, NeedsGraph, Via
from webhook.rules.waits.states import State, state_of
from webhook.rules.waits.traversal import breadth_first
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
_STATES = {
    Category.MISSING: State.MISSING,
    Category.SUSPENDED: State.SUSPENDED,
    Category.UNREADABLE: State.UNREADABLE,
    Category.QUEUED: State.PROGRESSING,
    Category.RUNNING: State.PROGRESSING,
}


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
        graph, found = self.graph, set[Edge]()
        for cycle in graph.cycles():
            if (cycle[0], cycle[1]) not in found:
                group = breadth_first(cycle[:1], graph.dependencies).keys() & breadth_first(
                    cycle[:1], graph.dependents
                )
                found |= {(ref, to) for ref in group for to in graph.dependencies(ref) if to in group}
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
        refs = {*breadth_first(chosen, graph.dependencies), *breadth_first(chosen, graph.dependents)}
    return {ref: sorted(refs.intersection(graph.dependencies(ref))) for ref in sorted(refs)}


@dataclass
class WaitsPicture(Picture):
    """Objects are named `Kind namespace/name`. Edges can go round without a deadlock, so those are given."""

    stuck_edges: set[Edge] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    @cached_property
    def longest(self) -> list[str]:
        return []

    @cached_property
    def cycle_edges(self) -> set[Edge]:
        return self.stuck_edges.intersection(self.edges)

    @property
    def title(self) -> str:
        return f"{self.cluster}: every wait of {counted(len(self.states), 'object')}"

    @property
    def cycle_notes(self) -> list[str]:
        return self.notes


def waits_picture(
    objects: Iterable[FluxObject],
    needs: NeedsGraph,
    cluster: str,
    focus: Callable[[str], bool] | None,
    state: Callable[[Target], State],
    diagnosis: WaitDiagnosis | None,
) -> WaitsPicture:
    """Sources, values and workloads would swamp it, so only those that cause trouble are drawn."""
    drawn = {obj.target: obj for obj in objects}
    deadlocks = [item for item in chain.from_iterable(all_deadlocks(needs)) if item.objects[0] in drawn]
    steps = [need for deadlock in deadlocks for need in deadlock.steps]
    labels: dict[tuple[Target, Target], str] = {}
    for need in chain(*(_drawn_needs(obj, needs) for obj in drawn.values()), steps):
        labels.setdefault((need.of.target, need.goal.target), _label(need, drawn.get(need.of.target)))
    states = {target: state(target) for target in (*drawn, *chain.from_iterable(labels))}
    for root in diagnosis.causes if diagnosis else ():
        if (target := root.cause.target) not in drawn and not needs.find(target):
            states[target] = _STATES.get(root.cause.category, State.FAILED)
            for goal in root.goals:
                states.setdefault(goal.target, state(goal.target))
                labels.setdefault((goal.target, target), _cause_label(goal, target, needs))

    edges: dict[str, list[str]] = {}
    for above, below in labels:
        edges.setdefault(str(above), []).append(str(below))
    names = {str(target): target for target in states}
    kept = focused(Graph(edges), names, focus and (lambda name: focus(names[name].ref)))
    stuck = {(str(need.of.target), str(need.goal.target)) for need in steps}
    notes = [f"Deadlock: {item.words}." for item in deadlocks if str(item.objects[0]) in kept]
    for kind, index in needs.cluster.items():
        plain = Picture(kind, cluster, index.graph, {})
        stuck |= {(f"{kind} {above}", f"{kind} {below}") for above, below in plain.cycle_edges}
        notes += [
            note
            for note, cycle in zip(plain.cycle_notes, index.graph.cycles(), strict=True)
            if f"{kind} {cycle[0]}" in kept
        ]
    shown = {(str(above), str(below)): label for (above, below), label in labels.items() if label}
    return WaitsPicture(
        KUSTOMIZATION, cluster, Graph(kept), {name: states[names[name]] for name in kept}, shown, stuck, notes
    )


def _drawn_needs(obj: FluxObject, needs: NeedsGraph) -> Iterator[Need]:
    """An owner that health-checks its child has one line to it, and none back."""
    for milestone in Milestone:
        for need in needs.needs(Goal(obj.target, milestone)):
            other = needs.find(need.goal.target)
            checks_it = other and (other.waits or obj.target in other.health_checks)
            if need.via is Via.ITSELF or (need.via is Via.OWNER and (checks_it or not other)):
                continue
            if need.via is Via.DEPENDENCY or need.goal.target.kind in OWNER_LABELS:
                yield need


def _label(need: Need, obj: FluxObject | None) -> str:
    if need.via is not Via.DEPENDENCY:
        return need.via
    target = need.goal.target
    if obj and target.kind == obj.kind.name and target.ref in obj.dependencies:
        return mode_labels(obj).get(target.ref, "")
    return "" if need.goal.milestone is Milestone.READY else "exists"


def _cause_label(goal: Goal, target: Target, needs: NeedsGraph) -> str:
    obj = needs.find(goal.target)
    if goal.milestone is Milestone.READY:
        return Via.HEALTH
    if obj and any(item.target == target for item in obj.inputs):
        return Via.INPUT
    return Via.SOURCE if obj and target in (obj.source, obj.artifact_source) else Via.PREREQUISITE
