"""The root causes that lie in an object's inputs: its source, its values, and other objects."""

from collections.abc import Iterator

from webhook.kinds.health import ObjectHealth
from webhook.kinds.sources import HELM_CHART, SOURCE_CONTROLLER, SOURCE_GROUP, Source
from webhook.model.kube.raw import namespace_of
from webhook.model.objects import FluxObject, Requirement, Target
from webhook.model.rule import field_name
from webhook.rules.explain.causes import Category, Cause, flux_says, is_young, one_line
from webhook.rules.explain.commands import command, describe_command
from webhook.rules.explain.controller_causes import controller_advice
from webhook.rules.graph.missing_dependency import missing_dependencies
from webhook.rules.lint.wait_deadlock import entries_without_namespace
from webhook.rules.waits.deadlocks import named
from webhook.rules.waits.summary import Wait, reported_inputs, summarize
from webhook.rules.waits.waiting import (
    WaitContext,
    input_obstacles,
    repository_obstacle,
    source_obstacle,
    waits_for_repository,
)

_BACKS_OFF = "source-controller backs off, and tries again within 15 minutes."
_STALLED = "source-controller has stalled on it, so a retry is unlikely to help."
_REMEDIES = {
    "InvalidChartReference": "Correct the chart's name or version.",
    "AuthenticationFailed": "Check the credentials that its spec names.",
}


def unreadable(obj: FluxObject, target: Target) -> Cause:
    said = flux_says(obj) or "nothing yet"
    what = f"{obj.target} needs {named(target)}, which you may not read. Flux says: {said}"
    advice = "Ask someone who may read it, or look for fluxward's Blocked Event."
    reason = "Missing" if "not found" in flux_says(obj) else "NotReady"
    return Cause(
        what,
        advice,
        target,
        Category.UNREADABLE,
        reason,
        _waiting_since(obj),
        see=describe_command(obj.target),
    )


def missing_dependency(obj: FluxObject, target: Target, context: WaitContext) -> Cause:
    if target.kind != obj.kind.name or obj.kind not in context.cluster:
        return missing(obj, target, "spec.dependsOn")
    finding = next(missing_dependencies(context.cluster, obj.kind, obj.ref, [target.ref]), None)
    if finding is None:  # it was admitted a moment ago, and is not stored yet
        return missing(obj, target, "spec.dependsOn")
    what = f"A dependency of {obj.target} is missing: {finding.problem}"
    return Cause(what, finding.fix, target, Category.MISSING, "Missing", _waiting_since(obj))


def missing(obj: FluxObject, target: Target, field: str) -> Cause:
    what = f"{named(target)} does not exist, and {obj.target} waits for it ({field})."
    return Cause(
        what, "Create it, or correct the name.", target, Category.MISSING, "Missing", _waiting_since(obj)
    )


def unhealthy_object(target: Target, health: ObjectHealth) -> Cause:
    """One that has not failed yet is still rolling out, as far as anyone can tell."""
    what = f"{named(target)} is not ready ({health.reason}): {one_line(health.message)}"
    advice = "Mend what it names." if health.failed else "Its status does not say why."
    see = describe_command(target, health.group)
    return Cause(
        what, advice, target, Category.UNHEALTHY, health.reason, health.since, see=see, pods=health.pods
    )


def unread_health(obj: FluxObject, target: Target, status: str) -> Cause:
    """Flux says that it failed a health check, and we have not read it."""
    if status == "NotFound":
        return missing(obj, target, "a health check")
    what = f"{named(target)} failed the health check of {obj.target} with the status {status}."
    advice = "It could not be read, so the reason is unknown. Ask someone who may read it."
    since = obj.progress.failing_since or _waiting_since(obj)
    return Cause(what, advice, target, Category.UNHEALTHY, "HealthCheckFailed", since)


def own_expression(obj: FluxObject, target: Target, expression: str) -> Cause:
    what = f"{obj.target} waits for its own readyExpr to hold on {target.ref}: {one_line(expression)}"
    advice = f"Bring {target.ref} to that state, or correct the expression."
    return Cause(what, advice, obj.target, Category.EXPRESSION, "ReadyExprFalse", _waiting_since(obj))


def first_export(obj: FluxObject, provider: Target, health: ObjectHealth | None) -> Cause:
    """A ResourceSet waits at our guard."""
    said = f" It says ({health.reason}): {one_line(health.message)}" if health and health.message else ""
    what = f"{provider} has not exported its inputs yet, and a ResourceSet waits for that.{said}"
    advice = f"Mend what stops it. To run it now: {command('force', provider)}"
    return Cause(what, advice, provider, Category.UNHEALTHY, "NoExport", _waiting_since(obj))


def entry_without_namespace(obj: FluxObject, target: Target) -> Cause | None:
    if namespace_of(target.ref):
        return None
    finding = next((found for found in entries_without_namespace(obj) if found.key == str(target)), None)
    if finding is None:
        return None
    what = f"{obj.target} hangs: {finding.problem}"
    return Cause(what, finding.fix, obj.target, Category.DEADLOCK, "NoNamespace", _waiting_since(obj))


def missing_requirement(obj: FluxObject, item: Requirement) -> Cause:
    cause = missing(obj, item.target, field_name(item.field))
    if namespace_of(item.target.ref):
        return cause
    return cause._replace(advice=f"{cause.advice} If its kind is namespaced, the entry needs a namespace.")


def absent_artifact(obj: FluxObject, context: WaitContext, now: float | None) -> Iterator[Cause]:
    """Why the object has nothing to apply from."""
    target, source = obj.artifact_source, context.source_of(obj)
    if target and not context.sees(target) and summarize(obj).wait is Wait.SOURCE:
        yield unreadable(obj, target)
    obstacle = source_obstacle(obj, context)
    if obstacle is None:
        return
    # A HelmChart is only as good as its repository, which is the thing that the user wrote.
    repository = source.repository if source else obj.source if obj.chart_template else None
    if repository and context.sees(repository):
        obstacle = repository_obstacle(repository, context) or obstacle
    target, source = obstacle, context.sources.get(obstacle)
    if source is None and target.kind == HELM_CHART.name and obj.chart_template:
        what = f"helm-controller has not made {target} for {obj.target}."
        advice = controller_advice("helm-controller", obj.labels)
        cause = Cause(what, advice, target, Category.QUEUED, "NotObserved", obj.changed or obj.created)
        yield _unless_young(cause, now)
    elif source is None:
        yield _missing_source(obj, target)
    elif broken := broken_source(target, source, context):
        yield broken
    else:
        what = f"{target} has no artifact for its latest spec yet."
        advice, see = (
            controller_advice(SOURCE_CONTROLLER, source.labels),
            describe_command(target, SOURCE_GROUP),
        )
        built_from = context.sources.get(source.repository) if source.repository else None
        since = max(
            filter(None, (source.changed, built_from.fetched_at if built_from else None)), default=None
        )
        yield _unless_young(Cause(what, advice, target, Category.QUEUED, "NoArtifact", since, see=see), now)


def _unless_young(cause: Cause, now: float | None) -> Cause:
    young = is_young(cause.since, now)
    return (
        cause._replace(category=Category.RUNNING, advice="It is coming up. Wait for it.") if young else cause
    )


def frozen_artifact(obj: FluxObject, context: WaitContext) -> Iterator[Cause]:
    """A source that fails or is suspended keeps its last artifact, and its users stay ready on that."""
    artifact = context.source_of(obj)
    repository = artifact.repository if artifact else None
    for target in dict.fromkeys(
        filter(None, (obj.source if obj.chart_template else repository, obj.artifact_source))
    ):
        source = context.sources.get(target)
        if source and (cause := broken_source(target, source, context)):
            yield cause
            return
        if source is None and target == obj.source and context.sees(target) and _has_delivered(obj):
            yield _missing_source(obj, target)
            return


def absent_inputs(obj: FluxObject, context: WaitContext) -> Iterator[Cause]:
    for item in input_obstacles(obj, context):
        if item.target not in context.configs:
            problem, fix, reason = "does not exist", "Create it, or correct the name.", "Missing"
        else:
            problem, fix, reason = (
                f"has no key {item.key}",
                "Add the key, or correct valuesKey.",
                "MissingKey",
            )
        what = f"{obj.target} is missing values: {item.field} names {item.target}, which {problem}."
        yield Cause(what, fix, item.target, Category.MISSING, reason, _waiting_since(obj))
    if summarize(obj).wait is Wait.VALUES:
        yield from (
            unreadable(obj, item.target) for item in reported_inputs(obj) if not context.sees(item.target)
        )


def _missing_source(obj: FluxObject, target: Target) -> Cause:
    what = f"{target} is missing. It is the source of {obj.target}."
    return Cause(
        what, "Create it, or correct the reference.", target, Category.MISSING, "Missing", _waiting_since(obj)
    )


def broken_source(target: Target, source: Source, context: WaitContext) -> Cause | None:
    kept = f" Its users stay on {source.revision}." if source.revision else ""
    if source.suspended:
        resume = command("resume", target)
        advice = f"Resume it: {resume}" if resume else "Set its spec.suspend to false."
        return Cause(
            f"{target} is suspended.{kept}",
            advice,
            target,
            Category.SUSPENDED,
            "Suspended",
            source.suspended_since,
        )
    trouble = source.trouble
    # A HelmChart that had to wait for its repository has no fault of its own.
    built_from = source.repository if waits_for_repository(source) else None
    if trouble is None or (built_from and context.sees(built_from)):
        return None
    what = f"{target} failed ({trouble.reason}): {one_line(trouble.message).rstrip('.')}.{kept}"
    again = command("reconcile", target)
    remedy = _REMEDIES.get(trouble.reason, "Check its address, reference and credentials, and the server.")
    advice = f"{remedy} To try again now: {again}" if again else remedy
    since, retry = source.failing_since or trouble.since, _STALLED if source.stalled else _BACKS_OFF
    return Cause(
        what,
        advice,
        target,
        Category.SOURCE,
        trouble.reason,
        since,
        retry=retry,
        see=describe_command(target, SOURCE_GROUP),
    )


def _has_delivered(obj: FluxObject) -> bool:
    return bool(obj.progress.applied or obj.progress.released)


def _waiting_since(obj: FluxObject) -> float | None:
    ready = obj.progress.condition("Ready")
    return ready.since if ready and ready.status == "False" else None
