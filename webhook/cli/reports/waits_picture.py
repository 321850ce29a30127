"""One picture of every kind, with all the ways in which the objects wait for each other."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from webhook.cli.reports.picture import Picture, focused, mode_labels
from webhook.cli.reports.terminal import counted
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.objects import OWNER_LABELS, FluxObject, Target
from webhook.rules.explain.causes import Category
from webhook.rules.explain.root_causes import WaitDiagnosis
from webhook.rules.graph.dependency_graph import Edge, Graph
from webhook.rules.waits.deadlocks import all_deadlocks
from webhook.rules.waits.needs import Goal, Milestone, Need, NeedsGraph, Via
from webhook.rules.waits.states import State

_STATES = {
    Category.MISSING: State.MISSING,
    Category.SUSPENDED: State.SUSPENDED,
    Category.UNREADABLE: State.UNREADABLE,
    Category.QUEUED: State.PROGRESSING,
    Category.RUNNING: State.PROGRESSING,
}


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
    if obj and obj.dependencies:
        return mode_labels(obj).get(need.goal.target.ref, "")
    return "" if need.goal.milestone is Milestone.READY else "exists"


def _cause_label(goal: Goal, target: Target, needs: NeedsGraph) -> str:
    obj = needs.find(goal.target)
    if goal.milestone is Milestone.READY:
        return Via.HEALTH
    if obj and any(item.target == target for item in obj.inputs):
        return Via.INPUT
    return Via.SOURCE if obj and target in (obj.source, obj.artifact_source) else Via.PREREQUISITE
