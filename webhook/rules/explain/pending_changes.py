"""A change that Flux has and has not tried yet. It may be the fix, so nobody should be told to commit one."""

from webhook.kinds import FLUX_KINDS, flux_kind, reconciler_of
from webhook.model.kube.duration import format_time
from webhook.model.objects import FluxObject, Target
from webhook.rules.explain.causes import COMMIT_A_FIX, Cause
from webhook.rules.holds.context import was_attempted
from webhook.rules.lint.reconcile_overrun import timeout_of
from webhook.rules.waits.summary import current, summarize
from webhook.rules.waits.traversal import breadth_first
from webhook.rules.waits.waiting import WaitContext


def with_pending_change(cause: Cause, obj: FluxObject, context: WaitContext) -> Cause:
    """`obj` is held up by the cause. The change is its own, or one of whatever applies it."""

    def owners(target: Target) -> list[Target]:
        return list(found.owners) if (found := context.cluster.find(target)) else []

    above = filter(None, map(context.cluster.find, breadth_first([obj.target], owners)))
    pending = [(item, change) for item in above if (change := _untried(item, context))]
    for item, change in pending:
        if ends := _end_of_checks(item):
            controller = reconciler_of(item.kind).name
            words = (
                f"Flux already has {change}, which waits until the health check of {item.target} ends, at "
                f"{format_time(ends)} at the latest. ({controller} would not wait with the feature gate "
                "CancelHealthCheckOnNewRevision.) If that change has the fix, commit nothing more."
            )
            return cause._replace(pending=words, retry_at=ends)
    for item, change in pending[:1]:
        what = (
            f"{cause.what.rstrip('.')}. Flux already has {change} for {item.target}, and has yet to try it."
        )
        advice = cause.advice.replace(COMMIT_A_FIX, "If that change has no fix, commit one.")
        return cause._replace(what=what, advice=advice)
    return cause


def _untried(obj: FluxObject, context: WaitContext) -> str:
    ready, source = obj.progress.condition("Ready"), context.source_of(obj)
    if ready is None or obj.kind not in FLUX_KINDS or obj.suspended:
        return ""
    if current(obj, "Ready") is None:
        return "a new spec"
    attempted = obj.progress.attempted_digest or obj.progress.attempted
    if not (source and source.revision and attempted) or was_attempted(source.revision, attempted):
        return ""
    # Some failures, such as a missing path, come before Flux notes the revision.
    is_older = (ready.since or 0) < (source.fetched_at or 0)
    return f"the revision {source.revision}" if is_older or not summarize(obj).failed else ""


def _end_of_checks(obj: FluxObject) -> float | None:
    """Helm waits for its workloads as part of an action."""
    is_checking = obj.progress.says("Healthy", "Unknown") or flux_kind(obj.kind).timeout_bounds_run
    phase = obj.progress.condition("Healthy") or obj.progress.condition("Reconciling")
    if not (summarize(obj).running and is_checking and phase and phase.since):
        return None
    return phase.since + timeout_of(obj)
