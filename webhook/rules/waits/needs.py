"""Everything that an object needs in order to exist, to apply and to be ready, whatever its status says.

A cycle of these needs is a deadlock (deadlocks.py). The ones that are unmet just now lead to a root
cause (direct_causes.py).
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import NamedTuple

from webhook.model.objects import OWNER_LABELS, FluxObject, Target
from webhook.model.rule import Field
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.waits.waiting import edge_modes

Steps = tuple[tuple[Target, ...], ...]

_DEFINITIONS = ("CustomResourceDefinition", "Namespace")


class Milestone(IntEnum):
    SPECIFIED = -1
    """A Kustomization has its latest spec. Only `why` tells this from EXISTS, as it ships without that."""
    EXISTS = 0
    """With its latest spec."""
    DEFINED = 1
    """It has applied its CRDs and namespaces. Those go first, so they land even if the rest cannot."""
    APPLIED = 2
    READY = 3


class Goal(NamedTuple):
    target: Target
    milestone: Milestone


class Via(StrEnum):
    """Why one goal needs another."""

    ITSELF = "itself"
    """The same object's previous milestone."""
    OWNER = "applied by"
    DEPENDENCY = "depends on"
    SOURCE = "source"
    INPUT = "values"
    PREREQUISITE = "prerequisite"
    """A CRD or a namespace of something that it applies."""
    STEP = "earlier step"
    HEALTH = "health check"
    DELETION = "deletes"


class Need(NamedTuple):
    of: Goal
    via: Via
    goal: Goal
    field: Field = ()
    """Where the object of `of` asks for it. Empty if that follows from what is applied."""
    foreign: bool = False
    """A health check of something that the object does not apply."""


@dataclass
class RenderedContents:
    """Who applies what, where files tell. In a cluster only owner labels do."""

    steps: dict[Target, Steps] = field(default_factory=dict)
    """What each applier applies. All but a ResourceSet have one step."""
    prerequisites: dict[Target, tuple[Target, ...]] = field(default_factory=dict)

    @cached_property
    def owners(self) -> dict[Target, list[Target]]:
        found: dict[Target, list[Target]] = {}
        for owner, steps in self.steps.items():
            for target in {target for step in steps for target in step}:
                found.setdefault(target, []).append(owner)
        return found


class NeedsGraph:
    """`written` takes the place of the cluster's copy of that object."""

    def __init__(
        self,
        cluster: ClusterIndex,
        rendered: RenderedContents | None = None,
        written: FluxObject | None = None,
    ) -> None:
        self.cluster, self._rendered, self._written = cluster, rendered, written
        self._written_target = written.target if written else None

    def find(self, target: Target) -> FluxObject | None:
        return self._written if target == self._written_target else self.cluster.find(target)

    def needs(self, goal: Goal) -> Iterator[Need]:
        if goal.milestone <= Milestone.EXISTS:
            yield from self._to_exist(goal)
            return
        obj = self.find(goal.target)
        if obj and goal.milestone is Milestone.READY:
            yield Need(goal, Via.ITSELF, Goal(goal.target, Milestone.APPLIED))
            yield from self.to_be_ready(obj)
        elif goal.milestone is Milestone.APPLIED and (prerequisites := self._prerequisites(goal.target)):
            yield Need(goal, Via.ITSELF, Goal(goal.target, Milestone.DEFINED))
            for target in prerequisites:
                yield Need(goal, Via.PREREQUISITE, Goal(target, Milestone.EXISTS), ("spec", "path"))
        else:
            yield Need(goal, Via.ITSELF, Goal(goal.target, Milestone.EXISTS))
            yield from self._to_start(obj, goal) if obj else ()

    def owner(self, target: Target) -> Target | None:
        """The one object that must apply before this one can exist.

        Of two owners either would do. An object that applies itself, directly or not, was made by hand.
        """
        seen, above = set(), (first := self._sole_owner(target))
        while above and above not in seen:
            if above == target:
                return None
            seen.add(above)
            above = self._sole_owner(above)
        return first

    def _to_start(self, obj: FluxObject, goal: Goal) -> Iterator[Need]:
        for ref, mode in edge_modes(obj).items() if obj.dependencies else ():
            # Every mode needs it to have been ready once. A user's own readyExpr may pass at any time.
            needed = Goal(Target(obj.kind.name, ref), Milestone.READY if mode else Milestone.EXISTS)
            yield Need(goal, Via.DEPENDENCY, needed, ("spec", "dependsOn"))
        for item in obj.requirements:
            needed = Goal(item.target, Milestone.READY if item.ready else Milestone.EXISTS)
            yield Need(goal, Via.DEPENDENCY, needed, item.field)
        if self._rendered is None:
            return  # nothing else says who applies the rest, so it cannot be on a cycle
        # Bootstrapping makes the root's source together with the root.
        if obj.source and obj.target not in self._rendered.owners.get(obj.target, ()):
            yield Need(goal, Via.SOURCE, Goal(obj.source, Milestone.EXISTS), ("spec",))
        for value in obj.inputs:
            yield Need(goal, Via.INPUT, Goal(value.target, Milestone.EXISTS), tuple(value.field.split(".")))

    def _prerequisites(self, target: Target) -> tuple[Target, ...]:
        """Without any, an object is DEFINED and APPLIED at once, and only APPLIED is used."""
        return self._rendered.prerequisites.get(target, ()) if self._rendered else ()

    def to_be_ready(self, obj: FluxObject) -> Iterator[Need]:
        goal = Goal(obj.target, Milestone.READY)
        checked: dict[Target, Field]
        if obj.waits:  # it overrides healthChecks
            # What an owner skips is left out of its health check.
            applied = (item for item in self._applied_by(obj) if not self._is_skipped(item))
            checked = dict.fromkeys(applied, ("spec", "wait"))
        else:
            checked = dict.fromkeys(obj.health_checks, ("spec", "healthChecks"))
        checked |= {target: ("spec", "steps") for step in self._steps(obj)[:-1] for target in step}
        for target, where in checked.items():
            if target != goal.target:  # Flux leaves the object itself out
                milestone = Milestone.EXISTS if target.kind in obj.custom_health else Milestone.READY
                foreign = where[-1] == "healthChecks" and self._sole_owner(target) != goal.target
                yield Need(goal, Via.HEALTH, Goal(target, milestone), where, foreign)

    def _to_exist(self, goal: Goal) -> Iterator[Need]:
        owner = self.owner(goal.target)
        if owner is None:
            return
        goes_first = goal.target.kind in _DEFINITIONS and self._prerequisites(owner)
        yield Need(goal, Via.OWNER, Goal(owner, Milestone.DEFINED if goes_first else Milestone.APPLIED))
        steps = self._steps(applier) if (applier := self.find(owner)) else ()
        own = (
            next((number for number, step in enumerate(steps) if goal.target in step), 0) if steps[1:] else 0
        )
        for target in (target for step in steps[:own] for target in step):
            yield Need(goal, Via.STEP, Goal(target, Milestone.READY))

    def _steps(self, obj: FluxObject) -> Steps:
        return self._rendered.steps.get(obj.target, obj.steps) if self._rendered else obj.steps

    def _applied_by(self, obj: FluxObject) -> Iterator[Target]:
        target, written = obj.target, self._written
        if written and target in written.owners:
            yield written.target
        yield from (
            child.target for child in self.cluster.children(target) if child.target != self._written_target
        )
        yield from (item for step in self._steps(obj) for item in step)

    def _is_skipped(self, target: Target) -> bool:
        return bool((obj := self.find(target)) and obj.skipped)

    def _sole_owner(self, target: Target) -> Target | None:
        if self._rendered and (rendered := self._rendered.owners.get(target)):
            owners = tuple(rendered)
        elif obj := self.find(target):
            owners = obj.owners
        else:
            owners = tuple(self._named_in_sets.owners.get(target, ())) if target.kind in OWNER_LABELS else ()
        return owners[0] if len(owners) == 1 else None

    @cached_property
    def _named_in_sets(self) -> RenderedContents:
        """A ResourceSet's spec names objects that do not exist yet."""
        sets = [*self.cluster.resource_sets.values(), *filter(None, [self._written])]
        return RenderedContents({obj.target: obj.steps for obj in sets})
