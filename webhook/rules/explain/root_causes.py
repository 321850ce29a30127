"""Following direct causes down to their root causes, and counting what each of those blocks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import arrows
from webhook.model.names import DEFERRED
from webhook.model.objects import OWNER_LABELS, FluxObject, Target
from webhook.rules.explain.causes import Category, Cause, is_young, unknown
from webhook.rules.explain.deletions import deferred_prunes
from webhook.rules.explain.direct_causes import DirectCauses
from webhook.rules.explain.pending_changes import with_pending_change
from webhook.rules.waits.deadlocks import Deadlock, cycle_through, deadlocks_among, named
from webhook.rules.waits.needs import Goal, Milestone, Need, Via
from webhook.rules.waits.states import State, is_checking_health, lags_source, state_of
from webhook.rules.waits.traversal import breadth_first, strong_components, way_back
from webhook.rules.waits.waiting import WaitContext

# How far to look for an example of what a cause blocks.
_EXAMPLE_GOALS = 200
_MOST_APPLIERS = 20
_MAY_BE_DEADLOCK = (
    "If a Kustomization that is blocked here applies it, that is a deadlock, which `fluxward check` finds."
)


@dataclass(eq=False)
class RootCause:
    cause: Cause
    goals: list[Goal] = field(default_factory=list)
    """Those that it holds up directly."""
    groups: list[list[Target]] = field(default_factory=list)
    """What it holds up, itself included. Causes share these lists, since thousands can have the same ones."""
    count: int = 0
    """How many objects it blocks."""
    spec_only: list[Target] = field(default_factory=list)
    """The Kustomizations that still ship their sources, and whose own specs it keeps from changing."""
    doubtful: bool = False
    """It is a missing object that may only be waiting for another cause to end."""

    @property
    def blocks(self) -> list[Target]:
        return sorted(target for group in self.groups for target in group if self.is_other(target))

    def is_other(self, target: Target) -> bool:
        """A failed object is not counted among what it blocks. The members of a deadlock are."""
        return target != self.cause.target or self.cause.category is Category.DEADLOCK


class WaitDiagnosis:
    """The root causes of some objects. Each object is visited once: a real graph has millions of paths."""

    def __init__(self, context: WaitContext, objects: Iterable[FluxObject], now: float | None = None) -> None:
        self.context, self.asked = context, [obj.target for obj in objects]
        self.causes: list[RootCause] = []
        """The one that blocks most first, and last those that are no fault."""
        self._direct_causes, self._now = DirectCauses(context, now), now
        self._blockers: dict[Target, list[Cause]] = {}
        self._needs: dict[Goal, list[Need]] = {}
        self._needed_by: dict[Goal, list[Goal]] = {}
        self._numbers: dict[tuple[Target, Category], int] = {}
        self._found: list[RootCause] = []
        # Sets of causes are the bits of an integer, so that a goal inherits thousands in one step.
        self._bits: dict[Goal, int] = {}
        self._object_bits: dict[Target, int] = {}
        self._unpacked: dict[int, list[RootCause]] = {}

    def run(self) -> "WaitDiagnosis":
        for _ in self.steps():
            pass
        return self

    def steps(self) -> Iterator[None]:
        """The same as `run`, for a caller that must pause now and then."""
        yield from self._follow(goal for target in self.asked for goal in self._goals_of(target))
        self._find_probable_deadlocks()
        for root in [root for root in self._found if root.cause.category is Category.MISSING]:
            self._doubt(root)
            yield
        counted = {goal.target for goal in self._needs} if len(self.asked) == 1 else self.asked
        groups: dict[int, list[Target]] = {}
        for target in counted:
            if bits := self._bits_of(target) if self.context.cluster.find(target) else 0:
                self._object_bits[target] = bits
                groups.setdefault(bits, []).append(target)
        for bits, group in groups.items():
            for root in self._unpack(bits):
                root.groups.append(group)
                root.count += len(group)
            yield
        wanted = 0
        for target in self.asked:
            own = self._object_bits.get(target, 0)
            spec = self._bits.get(Goal(target, Milestone.SPECIFIED), 0) & ~own
            wanted |= own | spec
            for root in self._unpack(spec):
                root.spec_only.append(target)
        for target in self.context.leftovers:
            if cause := self._direct_causes.of_leftover(target):
                wanted |= self._note(cause, [])
        for obj in filter(None, map(self.context.cluster.find, self.asked)):
            if DEFERRED in obj.annotations and (cause := deferred_prunes(obj, self._now)):
                wanted |= self._note(cause, [])
        for number, root in enumerate(self._found):
            own = self._object_bits.get(root.cause.target, 0) >> number & 1
            root.count -= bool(own and not root.is_other(root.cause.target))
            if root.cause.category is Category.MISSING and any(map(self._has_never_applied, root.groups)):
                root.cause = root.cause._replace(advice=f"{root.cause.advice} {_MAY_BE_DEADLOCK}")
            if root.cause.category is Category.FAILED:
                root.cause = root.cause._replace(since=self._failing_since(root.cause))
        self.causes = sorted(self._unpack(wanted), key=_rank)

    def revise(self, causes: dict[RootCause, Cause]) -> None:
        """Put in what has since been read about some causes."""
        for root, cause in causes.items():
            root.cause = cause
        self.causes.sort(key=_rank)

    def causes_of(self, target: Target) -> list[RootCause]:
        return self._unpack(self._object_bits.get(target, 0))

    def state(self, obj: FluxObject) -> State:
        state = state_of(obj, self.context)
        causes = (root.cause for root in self.causes_of(obj.target))
        stale = state is State.READY and any(cause.category is not Category.RUNNING for cause in causes)
        return State.STALE if stale else state

    def unmet_needs(self) -> Iterator[Need]:
        return (need for listed in self._needs.values() for need in listed if self._bits.get(need.goal))

    def way(self, root: RootCause) -> tuple[Target, list[Need]]:
        """An object that it blocks, and a shortest way from there to it: from the one asked about, if one."""
        if not root.goals:
            return root.cause.target, []
        alone = len(self.asked) == 1
        reached = breadth_first(
            root.goals, lambda goal: self._needed_by.get(goal, ()), None if alone else _EXAMPLE_GOALS
        )
        asked = set(self.asked) if len(self.asked) < _EXAMPLE_GOALS else self._object_bits
        nearest: dict[Target, Goal] = {}
        for goal in reached:
            if goal.target in asked:
                nearest.setdefault(goal.target, goal)
        goals = way_back(reached, next(reversed(nearest.values() or reached)))
        return goals[0].target, self._needs_along(goals)

    def _needs_along(self, goals: list[Goal]) -> list[Need]:
        needs = (next(need for need in self._needs[goal] if need.goal == to) for goal, to in pairwise(goals))
        return [need for need in needs if need.via is not Via.ITSELF]

    def _follow(self, starts: Iterable[Goal]) -> Iterator[None]:
        for group in strong_components(starts, self._links):
            if len(group) > 1 or any(need.goal == group[0] for need in self._needs[group[0]]):
                self._note_cycles(group)
            bits = 0
            for goal in group:
                bits |= self._bits.get(goal, 0)
                for need in self._needs[goal]:
                    bits |= self._bits.get(need.goal, 0)
            if not bits and self._needs[group[0]] and group[0].milestone >= Milestone.APPLIED:
                bits = self._note_unknown(group[0])
            for goal in group:
                if bits:
                    self._bits[goal] = bits
                    for need in self._needs[goal]:
                        self._needed_by.setdefault(need.goal, []).append(goal)
                else:
                    del self._needs[goal]  # most goals are met, and the leader's memory is limited
            yield

    def _links(self, goal: Goal) -> list[Goal]:
        if goal not in self._needs:
            needs = self._needs[goal] = []
            for item in self._direct_causes.of(goal):
                if isinstance(item, Need):
                    needs.append(item)
                else:
                    self._note(item, [goal])
        return [need.goal for need in self._needs[goal]]

    def _note(self, cause: Cause, goals: list[Goal]) -> int:
        """Returns its bit."""
        number = self._numbers.setdefault((cause.target, cause.category), len(self._found))
        if number == len(self._found):
            self._found.append(RootCause(cause))
        root = self._found[number]
        root.goals += goals
        if cause.since and cause.since < (root.cause.since or float("inf")):
            root.cause = root.cause._replace(since=cause.since)
        for goal in goals:
            self._bits[goal] = self._bits.get(goal, 0) | 1 << number
        return 1 << number

    def _note_unknown(self, goal: Goal) -> int:
        """It has an unmet need that leads to no cause. That must not pass for an all-clear."""
        obj = self.context.cluster.find(goal.target)
        return self._note(unknown(obj), [goal]) if obj else 0

    def _note_cycles(self, group: list[Goal]) -> None:
        if all(goal.milestone is Milestone.EXISTS for goal in group):
            return  # objects that apply each other exist already
        inside = set(group)
        deadlocks = list(deadlocks_among(group, self._needs.__getitem__))
        if not deadlocks:
            closing = min(
                need
                for goal in group
                for need in self._needs[goal]
                if need.goal in inside and need.via is not Via.ITSELF
            )
            deadlocks = [cycle_through(closing, self._needs.__getitem__)]
        for deadlock in deadlocks:
            cause = self._deadlock_cause(deadlock)
            if obj := self.context.cluster.find(cause.target):
                cause = with_pending_change(cause, obj, self.context)
            self._note(cause, [need.of for need in deadlock.steps])

    def _find_probable_deadlocks(self) -> None:
        """A missing object is a deadlock if what would apply it is itself blocked by its absence."""
        for root in [root for root in self._found if root.cause.category is Category.MISSING]:
            absent = root.cause.target
            applier = self._direct_causes.probable_applier(absent)
            if applier is None:
                continue
            start = Goal(applier, Milestone.APPLIED)
            reached = breadth_first([start], self._links, _EXAMPLE_GOALS)
            waiter = next(
                (goal for goal in root.goals if goal in reached and goal.milestone is Milestone.APPLIED), None
            )
            if waiter is None:
                continue
            goals, gone = way_back(reached, waiter)[::-1], Goal(absent, Milestone.EXISTS)
            needs = self._needs_along(goals)
            via = Via.DEPENDENCY if absent.kind in OWNER_LABELS else Via.INPUT
            cause = self._deadlock_cause(
                Deadlock.of([*needs, Need(waiter, via, gone), Need(gone, Via.OWNER, start)])
            )
            doubt = (
                f"{named(absent)} does not exist yet, so only its name says that {applier} applies it. "
                "`fluxward check` can confirm that."
            )
            root.cause = cause._replace(what=f"{cause.what} {doubt}")

    def _doubt(self, root: RootCause) -> None:
        """A cluster does not say who applies a missing object. Any that has yet to apply its source may."""
        cause, find = root.cause, self.context.cluster.find
        waiters = [obj for goal in root.goals[:_MOST_APPLIERS] if (obj := find(goal.target))]
        near = (item for obj in waiters for item in (obj, *map(find, obj.owners)) if item and item.source)
        behind = {target: None for obj in near for target in self._behind.get(obj.source, ())}
        appliers = {target: self._blockers_of(target) for target in sorted(behind)[:_MOST_APPLIERS]}
        free = [t for t, found in appliers.items() if all(item.target != cause.target for item in found)]
        coming = [t for t in free if all(item.category is Category.RUNNING for item in appliers[t])]
        if free:
            doubt = f"{(coming or free)[0]} has yet to apply its latest revision, and may bring it."
            root.cause, root.doubtful = cause._replace(what=f"{cause.what} {doubt}"), True
        if coming or (waiters and all(is_young(obj.created, self._now) for obj in waiters)):
            advice = f"It may still be coming up. If it stays missing: {cause.advice}"
            root.cause = root.cause._replace(category=Category.RUNNING, advice=advice)

    @cached_property
    def _behind(self) -> dict[Target | None, list[Target]]:
        """By source, the Kustomizations that have yet to apply it."""
        found: dict[Target | None, list[Target]] = {}
        for obj in self.context.cluster[KUSTOMIZATION].objects.values():
            is_behind = lags_source(obj, self.context) or not obj.progress.applied
            has_applied = is_checking_health(obj) and obj.progress.attempted == self.context.revision_for(obj)
            if is_behind and not (has_applied or obj.terminating):
                found.setdefault(obj.source, []).append(obj.target)
        return found

    def _blockers_of(self, applier: Target) -> list[Cause]:
        """What keeps it from applying, although nobody may have asked about it."""
        if applier not in self._blockers:
            found = self._blockers[applier] = []

            def links(goal: Goal) -> list[Goal]:
                direct = self._direct_causes.of(goal)
                found.extend(item for item in direct if isinstance(item, Cause))
                return [item.goal for item in direct if isinstance(item, Need)]

            breadth_first([Goal(applier, Milestone.APPLIED)], links, _EXAMPLE_GOALS)
        return self._blockers[applier]

    def _deadlock_cause(self, deadlock: Deadlock) -> Cause:
        objects = deadlock.objects
        conditions = (
            obj.progress.condition("Ready")
            for target in objects
            if (obj := self.context.cluster.find(target))
        )
        since = min((item.since for item in conditions if item and item.since), default=None)
        if deadlock.is_dependency_cycle:
            path = arrows([item.ref for item in (*objects, objects[0])])
            what = f"These are in a cycle, so none of them can go first: {path}."
            return Cause(
                what, "Remove one of these dependsOn entries.", objects[0], Category.DEADLOCK, "Cycle", since
            )
        what = f"This is a deadlock: {deadlock.words}."
        return Cause(
            what, deadlock.fix, objects[0], Category.DEADLOCK, "Deadlock", since, retry="No retry can end it."
        )

    def _failing_since(self, cause: Cause) -> float | None:
        """A retry resets the failed object's times, but not those of the dependents that wait for it."""
        waiters = self._needed_by.get(Goal(cause.target, Milestone.READY), ())
        said = (
            obj.progress.condition("Ready")
            for goal in waiters
            if (obj := self.context.cluster.find(goal.target))
        )
        times = [ready.since for ready in said if ready and f"'{cause.target.ref}'" in ready.message]
        return min(filter(None, (cause.since, *times)), default=None)

    def _has_never_applied(self, group: list[Target]) -> bool:
        found = (self.context.cluster.find(target) for target in group if target.kind == KUSTOMIZATION.name)
        return any(obj and not obj.progress.applied for obj in found)

    def _bits_of(self, target: Target) -> int:
        bits = 0
        for milestone in (Milestone.EXISTS, Milestone.APPLIED, Milestone.READY):
            bits |= self._bits.get(Goal(target, milestone), 0)
        return bits

    def _unpack(self, bits: int) -> list[RootCause]:
        if bits not in self._unpacked:
            digits = bin(bits)[:1:-1]
            self._unpacked[bits] = [self._found[at] for at, digit in enumerate(digits) if digit == "1"]
        return self._unpacked[bits]

    def _goals_of(self, target: Target) -> Iterator[Goal]:
        yield from (Goal(target, Milestone.READY), Goal(target, Milestone.EXISTS))
        if target.kind == KUSTOMIZATION.name and (obj := self.context.cluster.find(target)) and obj.labels:
            yield Goal(target, Milestone.SPECIFIED)


def _rank(root: RootCause) -> tuple[bool, bool, int, Target]:
    cause = root.cause
    return cause.routine or cause.category is Category.RUNNING, root.doubtful, -root.count, cause.target
