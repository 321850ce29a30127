"""Finding cycles of needs, and saying each step of one in words."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from webhook.kinds import FLUX_KINDS
from webhook.model.objects import OWNER_LABELS, Target
from webhook.rules.waits.needs import Goal, Milestone, Need, NeedsGraph, Via
from webhook.rules.waits.traversal import breadth_first, strong_components, way_back

Needs = Callable[[Goal], Iterable[Need]]

# Each one costs a search of its group, and nobody mends more than this many at once.
_MOST_IN_A_GROUP = 20
_FLUX_NAMES = frozenset(kind.name for kind in FLUX_KINDS)
_WORDS = {
    Via.OWNER: "is applied by",
    Via.DEPENDENCY: "depends on",
    Via.SOURCE: "reads the source",
    Via.INPUT: "needs",
    Via.PREREQUISITE: "applies an object that needs",
    Via.STEP: "comes in a later step than",
    Via.HEALTH: "health-checks",
    Via.DELETION: "waits for the deletion of",
}


@dataclass(frozen=True)
class Deadlock:
    steps: tuple[Need, ...]
    """Each leads to the object of the next, and the last to that of the first."""

    @classmethod
    def of(cls, needs: Iterable[Need]) -> "Deadlock":
        """It starts at the step that is most likely the mistake."""
        steps = [need for need in needs if need.via is not Via.ITSELF]
        first = min(range(len(steps)), key=lambda at: (_innocence(steps, at), steps[at].of))
        return cls((*steps[first:], *steps[:first]))

    def starting_at(self, need: Need) -> "Deadlock":
        first = self.steps.index(need)
        return Deadlock(self.steps[first:] + self.steps[:first])

    @property
    def objects(self) -> list[Target]:
        return [need.of.target for need in self.steps]

    @property
    def is_dependency_cycle(self) -> bool:
        """It is made of one kind's `dependsOn` alone, which the rule `cycle` covers."""
        return all(_is_plain_dependency(need) for need in self.steps)

    @property
    def has_typed_entry(self) -> bool:
        """One step is a Kustomization's or a HelmRelease's entry that is outside its kind's graph."""
        return any(
            need.via is Via.DEPENDENCY
            and need.of.target.kind in _FLUX_NAMES
            and isinstance(need.field[-1], int)
            for need in self.steps
            if need.field
        )

    @property
    def may_be_bootstrapped(self) -> bool:
        """It runs through something that people make by hand beforehand, such as a Secret or a CRD."""
        return any(target.kind not in OWNER_LABELS for target in self.objects)

    @property
    def words(self) -> str:
        said = (f"{_WORDS[need.via]} {named(need.goal.target)}" for need in self.steps)
        return f"{named(self.objects[0])} {', which '.join(said)}"

    @property
    def fix(self) -> str:
        vias = {need.via for need in self.steps}
        applied = (need for need in self.steps if need.via in (Via.OWNER, Via.STEP))
        # A chart's CRD moves with its release.
        moved = next((need.of.target for need in applied if not _is_chart_crd(need)), None)
        choices = ["remove a dependsOn entry"] if Via.DEPENDENCY in vias else []
        choices += [f"apply {named(moved)} earlier"] if moved else []
        fields = {need.field[-1] for need in self.steps if need.via is Via.HEALTH and need.field}
        choices += [f"drop the {name}" for name in ("wait", "healthChecks") if name in fields]
        sentence = ", or ".join(choices) or "reorder the steps"
        return f"{sentence[0].upper()}{sentence[1:]}."


def named(target: Target) -> str:
    """A cluster-scoped object has no namespace to show."""
    return f"{target.kind} {target.ref.removeprefix('/')}"


def all_deadlocks(graph: NeedsGraph) -> Iterator[list[Deadlock]]:
    """A list for each group of goals. Most are empty, and let a caller on an event loop take a pause."""
    objects = graph.cluster.all_objects()
    starts = (Goal(obj.target, Milestone.READY) for obj in objects)
    for group in strong_components(starts, lambda goal: [need.goal for need in graph.needs(goal)]):
        yield list(deadlocks_among(group, graph.needs)) if len(group) > 1 else []


def deadlocks_among(goals: Collection[Goal], needs: Needs) -> Iterator[Deadlock]:
    """Enough of them that no other is left once the first step of each is taken out."""
    inside = set(goals)
    edges = {goal: [need for need in needs(goal) if need.goal in inside] for goal in sorted(goals)}
    for _ in range(_MOST_IN_A_GROUP):
        on_cycles = (need for need in _on_cycles(edges, edges) if need.via is not Via.ITSELF)
        closing = min((need for need in on_cycles if not _is_plain_dependency(need)), default=None)
        if closing is None:
            return
        deadlock = cycle_through(closing, edges.__getitem__)
        edges[deadlock.steps[0].of].remove(deadlock.steps[0])
        if not deadlock.is_dependency_cycle:
            yield deadlock


def deadlocks_through(target: Target, graph: NeedsGraph, limit: int) -> Iterator[Deadlock]:
    """One for each need of the object that is on a cycle, among the `limit` goals nearest to it."""
    edges: dict[Goal, list[Need]] = {}

    def links(goal: Goal) -> list[Goal]:
        edges[goal] = list(graph.needs(goal))
        return [need.goal for need in edges[goal]]

    start = Goal(target, Milestone.READY)
    breadth_first([start], links, limit)
    if not any(
        need.goal.target == target and need.via is not Via.ITSELF
        for listed in edges.values()
        for need in listed
    ):
        return
    seen: set[Deadlock] = set()
    for need in _on_cycles([start], edges):
        if need.of.target == target and need.via is not Via.ITSELF:
            deadlock = cycle_through(need, lambda goal: edges.get(goal, ()))
            if target in deadlock.objects and deadlock not in seen and not deadlock.is_dependency_cycle:
                seen.add(deadlock)
                own = next(step for step in deadlock.steps if step.of.target == target)
                yield deadlock.starting_at(own)


def cycle_through(need: Need, needs: Needs) -> Deadlock:
    """A shortest cycle that takes this need, less any part that is not to blame. There must be one."""
    came_from = breadth_first([need.goal], lambda goal: (item.goal for item in needs(goal)))
    way = way_back(came_from, need.of)[::-1]
    rest = (next(item for item in needs(goal) if item.goal == to) for goal, to in pairwise(way))
    return Deadlock.of(_without_detours([need, *rest]))


def _without_detours(needs: list[Need]) -> list[Need]:
    """Leaves out each stretch from one milestone of an object to an earlier one.

    The object needs its earlier milestone anyway, so removing a wait on that stretch would end nothing.
    An example is a parent that health-checks a release, which is applied by that parent.
    """
    steps = [need for need in needs if need.via is not Via.ITSELF]
    while True:
        places: dict[Target, int] = {}
        for at, step in enumerate(steps):
            if (before := places.setdefault(step.of.target, at)) != at:
                descends = steps[before].of.milestone > step.of.milestone
                steps = steps[:before] + steps[at:] if descends else steps[before:at]
                break
        else:
            return steps


def _on_cycles(starts: Iterable[Goal], edges: dict[Goal, list[Need]]) -> Iterator[Need]:
    for group in strong_components(starts, lambda goal: [need.goal for need in edges.get(goal, ())]):
        inside = set(group)
        yield from (need for goal in group for need in edges.get(goal, ()) if need.goal in inside)


def _is_chart_crd(need: Need) -> bool:
    return (need.of.target.kind, need.goal.target.kind) == ("CustomResourceDefinition", "HelmRelease")


def _is_plain_dependency(need: Need) -> bool:
    kind = need.of.target.kind
    return need.via is Via.DEPENDENCY and kind in _FLUX_NAMES and need.goal.target.kind == kind


def _innocence(steps: list[Need], at: int) -> int:
    """Low for a step that asks to wait for something that, by the step before, comes after its object."""
    need, before = steps[at], steps[at - 1]
    if need.via in (Via.OWNER, Via.STEP):
        return 4
    if need.via is Via.HEALTH:
        return -1 if need.foreign else 3
    return {Via.OWNER: 0, Via.STEP: 0, Via.HEALTH: 1}.get(before.via, 2)
