"""What holds up one object, and what to do about it, in plain words."""

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from webhook.kinds import flux_kind
from webhook.kinds.sources import HELM_CHART
from webhook.model.names import Mode
from webhook.model.objects import FluxObject, Target
from webhook.model.raw import name_of, namespace_of
from webhook.rules.graph.missing_dependency import missing_dependencies
from webhook.rules.lint import wait_deadlock
from webhook.rules.waits.readiness import edge_modes, is_behind, is_failing, passes
from webhook.rules.waits.waiting import (
    Lack,
    Obstacle,
    Wait,
    WaitContext,
    current,
    dependency_obstacles,
    input_obstacles,
    reported_inputs,
    reported_wait,
    repository_obstacle,
    source_obstacle,
)


class Cause(NamedTuple):
    what: str
    advice: str


def diagnose(obj: FluxObject, view: WaitContext) -> tuple[list[Cause], list[str]]:
    """What is wrong at this object, and the dependencies that hold it up. Both are empty if it is done."""
    if stopped := _stopped(obj, view):
        return [stopped], []
    wait = reported_wait(obj)
    if not wait:
        if is_failing(obj) and current(obj, "Ready"):
            return [_failed(obj), *_deadlocks(obj, view)], []
        if obj.progress.says("Ready", "Unknown"):
            return [_running(obj), *_deadlocks(obj, view)], []
        if passes(Mode.STRICT, obj) and not _old_revision(obj, view):
            return [], []

    objects = view.world[obj.kind].objects
    obstacles = list(dependency_obstacles(obj, view))
    held_by = [item.target.ref for item in obstacles if item.lack is not Lack.MISSING]
    absent = [item.target for item in obstacles if item.lack is Lack.MISSING]
    causes = [*_absent_dependencies(obj, absent, view), *_source(obj, view), *_inputs(obj, view)]
    if wait is Wait.DEPENDENCY and (ref := _refusing_expression(obj, alone=not obstacles)) and ref in objects:
        causes.append(_own_expression(obj, ref))
        held_by += [] if passes(Mode.STRICT, objects[ref]) else [ref]
    if wait and _failed_before_waiting(obj):
        causes.append(_failed(obj))
    return causes or ([] if held_by else [_unexplained(obj, view)]), held_by


def flux_says(obj: FluxObject) -> str:
    ready = obj.progress.condition("Ready")
    return ready.message if ready else ""


def _command(verb: str, target: Target) -> str:
    return shlex.join(
        ["flux", verb, target.kind.lower(), name_of(target.ref), "-n", namespace_of(target.ref)]
    )


def _events(target: Target) -> str:
    return shlex.join(
        ["flux", "events", "--for", f"{target.kind}/{name_of(target.ref)}", "-n", namespace_of(target.ref)]
    )


def _old_revision(obj: FluxObject, view: WaitContext) -> str:
    revision = view.revision_for(obj)
    if not is_behind(obj, obj, revision):
        return ""
    return f"It has applied {obj.progress.applied or 'nothing'}, and {obj.source} is at {revision}."


def _stopped(obj: FluxObject, view: WaitContext) -> Cause | None:
    if obj.terminating:
        return Cause(
            f"{obj.target} is being deleted.",
            f"Remove the dependsOn entries that name it. If it does not go, see: {_events(obj.target)}",
        )
    if obj.suspended:
        what = f"{obj.target} is suspended. {_old_revision(obj, view)}".strip()
        return Cause(what, f"Resume it: {_command('resume', obj.target)}")
    return None


def _failed_before_waiting(obj: FluxObject) -> bool:
    return obj.progress.says("Released", "False") and bool(current(obj, "Released"))


def _failed(obj: FluxObject) -> Cause:
    ready, released = obj.progress.condition("Ready"), obj.progress.condition("Released")
    if ready and ready.status == "False" and not reported_wait(obj):
        what = f"{obj.target} failed ({ready.reason}): {ready.message}"
    elif released and released.status == "False":
        what = f"{obj.target} failed ({released.reason}): {released.message}"
    else:
        what = f"{obj.target} failed on its last run, and is trying again."
    if flux_kind(obj.kind).gives_up and obj.progress.says("Stalled", "True"):
        again = f"{_command('reconcile', obj.target)} --reset"
        return Cause(what, f"Flux has given up. Commit a fix, or try the same again: {again}")
    return Cause(what, f"Fix that, and Flux tries again. Its events say more: {_events(obj.target)}")


def _running(obj: FluxObject) -> Cause:
    phase = obj.progress.condition("Reconciling")
    return Cause(
        f"{obj.target} is running: {phase.message if phase else flux_says(obj)}",
        f"Wait for it. If it takes too long, see: {_events(obj.target)}",
    )


def _deadlocks(obj: FluxObject, view: WaitContext) -> Iterator[Cause]:
    """An object that is stuck on its health checks may be checking one of its own dependents."""
    for other in view.world[obj.kind].objects.values() if obj.waits or obj.health_checks else ():
        for finding in wait_deadlock.check(other, view.world):
            if obj.ref in (finding.path[-1], finding.ref):
                yield Cause(f"This is a {finding.problem}", finding.fix)


def _unreadable(obj: FluxObject, target: Target) -> Cause:
    return Cause(
        f"{obj.target} needs {target}, which you may not read. Flux says: {flux_says(obj) or 'nothing yet'}",
        "Ask someone who may read it.",
    )


def _absent_dependencies(obj: FluxObject, absent: list[Target], view: WaitContext) -> Iterator[Cause]:
    yield from (_unreadable(obj, target) for target in absent if not view.sees(target))
    missing = [target.ref for target in absent if view.sees(target)]
    for finding in missing_dependencies(view.world, obj.kind, obj.ref, missing):
        yield Cause(f"A dependency of {obj.target} is missing: {finding.problem}", finding.fix)


def _source(obj: FluxObject, view: WaitContext) -> Iterator[Cause]:
    target, source = obj.artifact_source, view.source_of(obj)
    if target and not view.sees(target) and reported_wait(obj) is Wait.SOURCE:
        yield _unreadable(obj, target)
    obstacle = source_obstacle(obj, view)
    if obstacle is None:
        return
    # A HelmChart is only as good as its repository, which is the thing that the user wrote.
    repository = source.repository if source else obj.source if obj.chart_template else None
    if repository and view.sees(repository):
        obstacle = repository_obstacle(repository, view) or obstacle
    yield _source_cause(obj, obstacle, view)


def _source_cause(obj: FluxObject, obstacle: Obstacle, view: WaitContext) -> Cause:
    target, source = obstacle.target, view.sources.get(obstacle.target)
    if source is None and target.kind == HELM_CHART.name and obj.chart_template:
        return Cause(f"helm-controller has not made {target} for {obj.target}.", _controller_advice(obj))
    if source is None:
        return Cause(
            f"{target} is missing. It is the source of {obj.target}.", "Create it, or correct the reference."
        )
    if source.suspended:
        return Cause(f"{target}, the source of {obj.target}, is suspended.", "Set its spec.suspend to false.")
    if trouble := source.trouble:
        return Cause(
            f"{target}, the source of {obj.target}, failed ({trouble.reason}): {trouble.message}",
            f"Fix that, and Flux tries again. Its events say more: {_events(target)}",
        )
    return Cause(
        f"{target}, the source of {obj.target}, has no artifact for its latest spec yet.",
        f"Wait for it. If it takes too long, see: {_events(target)}",
    )


def _inputs(obj: FluxObject, view: WaitContext) -> Iterator[Cause]:
    for item, lack in input_obstacles(obj, view):
        if lack is Lack.MISSING:
            problem, fix = "does not exist", "Create it, or correct the name."
        else:
            problem, fix = f"has no key {item.key}", "Add the key, or correct valuesKey."
        yield Cause(
            f"{obj.target} is missing values: {item.field} names {item.target}, which {problem}.", fix
        )
    if reported_wait(obj) is Wait.VALUES:
        yield from (
            _unreadable(obj, item.target) for item in reported_inputs(obj) if not view.sees(item.target)
        )


def _refusing_expression(obj: FluxObject, *, alone: bool) -> str | None:
    """The dependency on which the user's own readyExpr fails. `alone` says that nothing else does."""
    custom = [ref for ref, mode in edge_modes(obj).items() if mode is None]
    named = [ref for ref in custom if f"'{ref}'" in flux_says(obj)]
    return next(iter(named or (custom if alone else [])), None)


def _own_expression(obj: FluxObject, ref: str) -> Cause:
    return Cause(
        f"{obj.target} waits for its own readyExpr to hold on {ref}: {dict(obj.ready_exprs)[ref]}",
        f"Bring {ref} to that state, or correct the expression.",
    )


def _controller_advice(obj: FluxObject) -> str:
    return f"Check that {flux_kind(obj.kind).controller} is running, and watches this namespace and shard."


def _unexplained(obj: FluxObject, view: WaitContext) -> Cause:
    wake = _command("reconcile", obj.target)
    if reported_wait(obj):
        return Cause(
            f"{obj.target} seems to have all that it needs. When Flux last looked, it said: {flux_says(obj)}",
            f"Flux will look again. To make it do so now: {wake}",
        )
    if passes(Mode.STRICT, obj):
        return Cause(
            f"{obj.target} is on an old revision. {_old_revision(obj, view)}",
            f"Flux should start on it at once, unless a cycle on that source stops it. To start it: {wake}",
        )
    return Cause(f"Flux has not looked at the latest spec of {obj.target}.", _controller_advice(obj))
