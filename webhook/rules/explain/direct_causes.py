"""Which of an object's needs are unmet just now: what blocks it, one step at a time."""

import re
from collections.abc import Iterator

from webhook.kinds import APPLIER_KINDS, reconciler_of
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.kinds.resourceset import GUARD_EXPR
from webhook.kinds.sources import SOURCE_CONTROLLER, SOURCE_KINDS
from webhook.model.kinds import CONFIG_MAP, SECRET
from webhook.model.kube.raw import name_of
from webhook.model.names import Mode
from webhook.model.objects import OWNER_LABELS, FluxObject, Requirement, Target
from webhook.rules.explain import causes, deletions, failures, input_causes
from webhook.rules.explain.causes import Category, Cause
from webhook.rules.explain.controller_causes import ControllerCauses, controller_deployment
from webhook.rules.explain.pending_changes import with_pending_change
from webhook.rules.prunes.steps import failed_on_our_refusal
from webhook.rules.waits.needs import Goal, Milestone, Need, NeedsGraph, Via
from webhook.rules.waits.states import (
    State,
    is_checking_health,
    is_retrying,
    lags_source,
    running_since,
    state_of,
    unhealthy,
)
from webhook.rules.waits.summary import Wait, summarize
from webhook.rules.waits.waiting import WaitContext, dependency_obstacles, edge_modes, passes

DirectCause = Cause | Need
"""A root cause, or an unmet need on another goal, which has direct causes of its own."""

# A commit can end these, so one that already waits may be the fix.
_MENDED_BY_COMMITS = (
    Category.FAILED,
    Category.DENIED,
    Category.UNHEALTHY,
    Category.MISSING,
    Category.EXPRESSION,
)
# Helm does not always name a workload when its wait is over. It may give only the error of its last request.
_LATE = re.compile("deadline|timed out|timeout")
_WATCHED = frozenset(kind.name for kind in (*APPLIER_KINDS, *SOURCE_KINDS, CONFIG_MAP, SECRET))


class DirectCauses:
    """`now` is None where no clock is at hand. Nothing is then called overdue."""

    def __init__(self, context: WaitContext, now: float | None = None) -> None:
        self._context, self._now, self._graph = context, now, NeedsGraph(context.cluster)
        self._controllers = ControllerCauses(context, now)

    def of(self, goal: Goal) -> list[DirectCause]:
        """Empty if the goal is met."""
        obj = self._context.cluster.find(goal.target)
        if obj is None:
            return list(self._of_absent(goal))
        if goal.milestone <= Milestone.EXISTS:
            return [] if obj.terminating else list(self._of_changes(goal, obj))
        if goal.milestone is Milestone.APPLIED and obj.terminating:
            return self._of_deletion(goal, obj)
        if goal.milestone is Milestone.APPLIED:
            found = list(self._of_apply(goal, obj))
        elif is_checking_health(obj) and not obj.terminating:
            found = self._of_health(goal, obj)
        else:
            done = state_of(obj, self._context) is State.READY
            return [] if done else [Need(goal, Via.ITSELF, Goal(goal.target, Milestone.APPLIED))]
        return [self._unless_overtaken(item, obj) if isinstance(item, Cause) else item for item in found]

    def of_leftover(self, target: Target) -> Cause | None:
        health = self._context.health.get(target)
        return (
            deletions.kept_by_finalizer(target, health, self._now) if health and health.terminating else None
        )

    def _unless_overtaken(self, cause: Cause, obj: FluxObject) -> Cause:
        is_mendable = cause.category in _MENDED_BY_COMMITS or cause.pods or cause.routine
        if not is_mendable or obj.suspended or self._controllers.absent(obj):
            return cause
        told = with_pending_change(cause, obj, self._context)
        return told if told.pending or cause.category is not Category.RUNNING else cause

    def _of_absent(self, goal: Goal) -> Iterator[DirectCause]:
        """A ResourceSet's spec can name an object that it has yet to apply."""
        for need in self._graph.needs(Goal(goal.target, Milestone.EXISTS)):
            if need.via is Via.OWNER:
                yield need
            else:
                yield from self._until_ready(need)

    def _of_changes(self, goal: Goal, obj: FluxObject) -> Iterator[DirectCause]:
        """A Kustomization ships what its source has, whatever has become of its owner."""
        if goal.milestone is Milestone.EXISTS:
            yield from input_causes.frozen_artifact(obj, self._context)
            source = self._context.source_of(obj)
            down = source and self._controllers.down(SOURCE_CONTROLLER, source.labels)
            yield from filter(None, [self._controllers.absent(obj), down])
            if obj.kind == KUSTOMIZATION:
                return
        # With the labels of two kinds of owner, either may be the one that has the change.
        owners = [self._graph.owner(obj.target)] if len(obj.owners) < 2 else list(obj.owners)
        for owner in filter(
            None, (self._context.cluster.find(item) for item in owners if item and item != obj.target)
        ):
            yield Need(goal, Via.OWNER, Goal(owner.target, Milestone.EXISTS))
            if self._withholds_changes(owner):
                yield Need(goal, Via.OWNER, Goal(owner.target, Milestone.APPLIED))

    def _withholds_changes(self, owner: FluxObject) -> bool:
        """An owner that has applied the latest revision withholds nothing while it is held or waits."""
        state = state_of(owner, self._context)
        if state in (State.SUSPENDED, State.FAILED) or lags_source(owner, self._context):
            return True
        caught_up = self._context.revision_for(owner) == owner.progress.applied != ""
        return state is not State.READY and not (
            caught_up and owner.progress.observed_generation == owner.generation
        )

    def _of_apply(self, goal: Goal, obj: FluxObject) -> Iterator[DirectCause]:
        state = state_of(obj, self._context)
        if cause := causes.stopped(obj, self._context, self._now):
            yield cause
        elif state is State.READY or is_checking_health(obj):
            return
        elif absent := self._controllers.absent(obj):
            yield absent
        elif summarize(obj).running:
            own = self._running(obj)
            if own.category is Category.RUNNING:  # Helm says nothing of its workloads until its timeout
                yield from [self._unless_failed(item) for item in self._unready_workloads(obj)] or [own]
            else:
                yield self._with_workload(own, obj)
        elif failed_on_our_refusal(obj):
            yield from filter(None, [deletions.deferred_prunes(obj, self._now)])
        elif state is State.FAILED:
            # A ResourceSet stalls when a provider is missing, where Flux would wait.
            providers = [item for item in obj.requirements if "inputsFrom" in item.field]
            found = [held for item in providers for held in self._of_requirement(goal, obj, item)]
            yield from found or [self._with_workload(failures.failed(obj, self._context), obj)]
        else:
            yield from list(self._of_start(goal, obj)) or [self._controllers.unexplained(obj)]

    def _of_deletion(self, goal: Goal, obj: FluxObject) -> list[DirectCause]:
        context = self._context
        if cause := self._controllers.absent(obj) or deletions.failed_uninstall(obj, context):
            return [cause]
        left = [target for target, owners in context.leftovers.items() if obj.target in owners]
        found: list[DirectCause] = [
            Need(goal, Via.DELETION, Goal(child.target, Milestone.APPLIED))
            for child in context.cluster.children(obj.target)
            if child.terminating and child is not obj
        ]
        found += filter(None, map(self.of_leftover, {*left, *context.inventories.get(obj.target, ())}))
        found += filter(None, [deletions.kept_by_fluxward(obj, self._now)])
        return found or [deletions.own_deletion(obj, self._now)]

    def _of_start(self, goal: Goal, obj: FluxObject) -> Iterator[DirectCause]:
        context, summary = self._context, summarize(obj)
        dependencies = list(self._of_dependencies(goal, obj))
        yield from dependencies
        yield from input_causes.absent_artifact(obj, context, self._now)
        # A dependency may be about to bring them.
        if summary.wait is Wait.VALUES or not dependencies:
            yield from input_causes.absent_inputs(obj, context)
        if summary.wait and summary.error:
            yield failures.failed(obj, context)

    def _of_dependencies(self, goal: Goal, obj: FluxObject) -> Iterator[DirectCause]:
        for item in obj.requirements:
            yield from self._of_requirement(goal, obj, item)
        obstacles = list(dependency_obstacles(obj, self._context))
        for target in obstacles:
            if not self._context.cluster.find(target):
                yield from self._of_missing(
                    goal, obj, target, input_causes.missing_dependency(obj, target, self._context)
                )
            else:
                yield Need(goal, Via.DEPENDENCY, Goal(target, Milestone.READY))
        custom = [ref for ref, mode in edge_modes(obj).items() if mode is None]
        blamed = [ref for ref in custom if f"'{ref}'" in causes.flux_says(obj)] or (
            [] if obstacles else custom
        )
        for ref in blamed[:1] if summarize(obj).wait is Wait.DEPENDENCY else ():
            if dependency := self._context.cluster[obj.kind].objects.get(ref):
                yield input_causes.own_expression(obj, dependency.target, dict(obj.ready_exprs)[ref])
                if not passes(Mode.STRICT, dependency):
                    yield Need(goal, Via.DEPENDENCY, Goal(dependency.target, Milestone.READY))

    def _of_requirement(self, goal: Goal, obj: FluxObject, item: Requirement) -> Iterator[DirectCause]:
        target = item.target
        name, said = target.ref.removeprefix("/"), causes.flux_says(obj)
        blamed = f"{target.kind}/{name} " in said or f"{name}'" in said
        # If it cannot evaluate an expression, the operator quotes that and names no entry.
        quoted = f"CEL expression '{causes.one_line(item.ready_expr or '')}'" in said
        health = self._context.health.get(target)
        if cause := input_causes.entry_without_namespace(obj, target):
            yield cause
        elif not self._knows(target):
            yield from [input_causes.unreadable(obj, target)] if blamed else []
        elif not self._exists(target):
            yield from self._of_missing(goal, obj, target, input_causes.missing_requirement(obj, item))
        elif item.ready:
            yield from self._until_ready(Need(goal, Via.DEPENDENCY, Goal(target, Milestone.READY)))
        elif item.ready_expr == GUARD_EXPR:
            if blamed or (quoted and not (health and health.ready)):
                yield input_causes.first_export(obj, target, health)
        elif item.ready_expr and (blamed or quoted):
            yield input_causes.own_expression(obj, target, item.ready_expr)

    def _of_missing(
        self, goal: Goal, obj: FluxObject, target: Target, missing: Cause
    ) -> Iterator[DirectCause]:
        if not self._context.sees(target):
            yield input_causes.unreadable(obj, target)
            return
        need = Need(goal, Via.DEPENDENCY, Goal(target, Milestone.EXISTS))
        owner = self._context.cluster.find(above) if (above := self._graph.owner(target)) else None
        if owner and state_of(owner, self._context) is not State.READY:
            yield need
            return
        # An apply stops at the first object that is refused, and names it. We may refuse any dry run of a
        # commit, and then name the object that is at fault, or the path that it is on.
        for parent in filter(None, map(self._context.cluster.find, obj.owners)):
            said = causes.flux_says(parent)
            ours = said.partition('.fluxward.io" denied the request')[2]
            is_named = f": {target}: " in ours or (
                f": {target.kind} " in ours and f" {target.ref} -> " in ours
            )
            if is_named or said.startswith(f"{target.kind}/{target.ref} "):
                yield Need(goal, Via.OWNER, Goal(parent.target, Milestone.APPLIED))
                return
        yield missing

    def probable_applier(self, target: Target) -> Target | None:
        """A cluster does not say who would apply a missing object. A Kustomization of its name often does."""
        index, name = self._context.cluster[KUSTOMIZATION], name_of(target.ref)
        for ref in (
            target.ref,
            *(f"{namespace}/{name}" for namespace in index.namespaces_with.get(name, ())),
        ):
            found = index.objects.get(ref)
            if (
                found
                and summarize(found).wait
                and (lags_source(found, self._context) or not found.progress.applied)
            ):
                return found.target
        return None

    def _of_health(self, goal: Goal, obj: FluxObject) -> list[DirectCause]:
        blamed = unhealthy(obj) or self._context.blamed_before.get(obj.target, {})
        checked = [
            need.goal.target
            for need in self._graph.to_be_ready(obj)
            if need.goal.milestone is Milestone.READY
        ]
        checked += self._context.inventories.get(obj.target, ())
        found: list[DirectCause] = []
        for target in dict.fromkeys((*blamed, *checked)):
            need = Need(
                goal,
                Via.HEALTH,
                Goal(target, Milestone.READY),
                ("spec", "wait" if obj.waits else "healthChecks"),
            )
            if target == obj.target or (target.kind in obj.custom_health and target not in blamed):
                continue
            if self._exists(target):
                found += self._until_ready(need)
            elif target in blamed or target in obj.health_checks:
                found += filter(None, [self._of_unseen_check(obj, target, blamed.get(target))])
        began = obj.progress.failing_since or running_since(obj)
        found = [_dated(item, began) for item in found]
        if not summarize(obj).running:
            return found or [failures.recovered(obj, self._context)]
        if absent := self._controllers.absent(obj):
            return [absent]
        own = self._running(obj)
        if own.category is Category.RUNNING:  # its timeout has not passed, so a slow workload is no fault yet
            found = [self._unless_failed(item) for item in found]
        return [*found, own] if own.category is Category.OVERRUN else found or [own]

    def _of_unseen_check(self, obj: FluxObject, target: Target, status: str | None) -> Cause | None:
        """`status` is what Flux said of it, if it failed. Other projects reuse names such as Bucket."""
        if cause := input_causes.entry_without_namespace(obj, target):
            return cause
        if status and target.kind not in OWNER_LABELS and target not in self._context.health:
            return input_causes.unread_health(obj, target, status)
        if self._knows(target):
            return input_causes.missing(obj, target, "a health check")
        return input_causes.unreadable(obj, target) if status else None

    def _unless_failed(self, item: DirectCause) -> DirectCause:
        if not isinstance(item, Cause):
            return item
        health = self._context.health.get(item.target)
        is_slow = item.category is Category.UNHEALTHY and health and not health.failed
        if is_slow or item.category is Category.MISSING:
            return item._replace(category=Category.RUNNING, advice="Its timeout has not passed. Wait for it.")
        return item

    def _until_ready(self, need: Need) -> Iterator[DirectCause]:
        context, target = self._context, need.goal.target
        if obj := context.cluster.find(target):
            if not reconciler_of(obj.kind).is_ready(obj):
                yield need
        elif (health := context.health.get(target)) and not health.ready:
            yield self.of_leftover(target) or input_causes.unhealthy_object(target, health)
        elif (source := context.sources.get(target)) and source.trouble:
            yield from filter(None, [input_causes.broken_source(target, source, context)])

    def _exists(self, target: Target) -> bool:
        context = self._context
        return (
            bool(context.cluster.find(target) or context.health.get(target))
            or target in context.sources
            or target in context.configs
        )

    def _knows(self, target: Target) -> bool:
        """Whether we can tell if it exists."""
        return self._context.sees(target) if target.kind in _WATCHED else target in self._context.health

    def _running(self, obj: FluxObject) -> Cause:
        serving = self._controllers.serving(reconciler_of(obj.kind).name, obj.labels)
        cause = causes.running(obj, next(map(controller_deployment, serving), None), self._now)
        retrying = cause.category is Category.RUNNING and is_retrying(obj)
        return failures.failed(obj, self._context) if retrying else cause

    def _unready_workloads(self, obj: FluxObject) -> list[Cause]:
        """Those that have failed come first."""
        targets = dict.fromkeys((*unhealthy(obj), *self._context.inventories.get(obj.target, ())))
        known = [(target, health) for target in targets if (health := self._context.health.get(target))]
        known.sort(key=lambda pair: not pair[1].failed)
        return [input_causes.unhealthy_object(target, health) for target, health in known if not health.ready]

    def _with_workload(self, cause: Cause, obj: FluxObject) -> Cause:
        """Helm says at most which workload was late. Any other failure has nothing to do with them."""
        is_late = unhealthy(obj) or cause.category is Category.OVERRUN or _LATE.search(cause.what)
        for late in self._unready_workloads(obj)[:1] if is_late else ():
            return cause._replace(what=f"{cause.what.rstrip('.')}. {late.what}", pods=late.pods, see=late.see)
        # After a rollback, the workloads that are ready are those of the release before.
        healths = [self._context.health.get(target) for target in unhealthy(obj)]
        has_caught_up = healths and all(health and health.ready for health in healths)
        if has_caught_up and summarize(obj).failed and not obj.progress.condition("Remediated"):
            return failures.recovered(obj, self._context)
        return cause


def _dated(item: DirectCause, since: float | None) -> DirectCause:
    """A workload that is late does not say since when."""
    return item._replace(since=since) if isinstance(item, Cause) and not item.since else item
