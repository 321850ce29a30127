"""How far one object has got, by its own status. `why` and `graph` both take their words from here."""

from enum import StrEnum

from webhook.kinds import reconciler_of, spec_of
from webhook.model.failure_messages import UnhealthyObject
from webhook.model.objects import FluxObject, Target
from webhook.model.stored.hold import hold_of
from webhook.rules.waits.summary import current, is_failing, summarize
from webhook.rules.waits.waiting import WaitContext, is_behind

_HEALTH_REASONS = ("HealthCheckFailed", "HealthCheckCanceled")


class State(StrEnum):
    PLAIN = ""
    """It comes from a file, and has no status."""
    READY = "ready"
    STALE = "stale"
    """Flux calls it ready, but its source or its owner keeps changes from reaching it."""
    PROGRESSING = "progressing"
    WAITING = "waiting"
    FAILED = "failed"
    SUSPENDED = "suspended"
    HELD = "held"
    MISSING = "missing"
    UNREADABLE = "unreadable"
    """The user may not read it."""


def state_of(obj: FluxObject | None, context: WaitContext) -> State:
    """Never STALE, which takes the whole cluster to tell: see `WaitDiagnosis.state`."""
    if obj is None:
        return State.MISSING
    if obj.suspended:
        hold = hold_of(obj)
        return State.HELD if hold and not hold.user_suspended else State.SUSPENDED
    if not (obj.uid or obj.progress.conditions):
        return State.PLAIN
    summary = summarize(obj)
    if summary.wait:
        return State.WAITING
    if summary.failed:
        return State.FAILED
    is_ready = reconciler_of(obj.kind).is_ready(obj)
    if summary.ready and is_ready and not (obj.terminating or lags_source(obj, context)):
        return State.READY
    return State.PROGRESSING


def lags_source(obj: FluxObject, context: WaitContext) -> bool:
    """A Kustomization has yet to finish its source's revision."""
    spec = spec_of(obj.kind)
    return bool(spec.flux) and is_behind(obj, obj, context.revision_for(obj))


def running_since(obj: FluxObject) -> float | None:
    """Reconciling stays True from a failed run into its retry, but Ready turns Unknown when a run starts."""
    ready, phase = obj.progress.condition("Ready"), obj.progress.condition("Reconciling")
    return ready.since or phase.since if ready and phase and summarize(obj).running else None


def is_retrying(obj: FluxObject) -> bool:
    """Its run is of what has failed before, and not of a later revision, chart or spec."""
    status = obj.progress
    if not (summarize(obj).running and current(obj, "Ready") and is_failing(obj)):
        return False
    if status.condition("Released"):
        return current(obj, "Released") is not None and status.chart_version in ("", status.attempted)
    return status.failed_revision in ("", status.attempted)


def is_checking_health(obj: FluxObject) -> bool:
    """It has applied, and is waiting for what it health-checks or has given up on that."""
    if not (obj.waits or obj.health_checks or obj.steps[1:]) or obj.suspended:
        return False
    if not summarize(obj).running:
        ready = current(obj, "Ready")
        return bool(ready and ready.status == "False" and (ready.reason in _HEALTH_REASONS or unhealthy(obj)))
    phase = obj.progress.condition("Reconciling")
    said = obj.progress.says("Healthy", "Unknown") or (phase and phase.message.startswith("Running health"))
    return bool(said or obj.steps or _retries_health_check(obj))  # a ResourceSet does not report this phase


def _retries_health_check(obj: FluxObject) -> bool:
    """A retry first applies again what it has applied before. Until then, Healthy still has the failure."""
    checks, since = obj.progress.condition("Healthy"), obj.progress.failing_since
    is_latest_failure = checks and checks.status == "False" and since and (checks.since or 0) >= since - 1
    return bool(is_latest_failure) and is_retrying(obj)


def unhealthy(obj: FluxObject) -> dict[Target, str]:
    """The objects on this cluster that its latest failure blames for their health, each with its status."""
    conditions = () if obj.remote else (current(obj, "Ready"), current(obj, "Released"))
    causes = (cause for condition in conditions if condition for cause in condition.causes)
    return {Target(item.kind, item.ref): item.status for item in causes if isinstance(item, UnhealthyObject)}


def still_blamed(context: WaitContext) -> dict[Target, dict[Target, str]]:
    """The next `blamed_before`. It keeps a root cause the same from one retry to the next."""
    found = {}
    for obj in context.cluster.all_objects():
        if obj.progress.last_run_failed:
            before = context.blamed_before.get(obj.target) if summarize(obj).running else None
            if blamed := before or unhealthy(obj):
                found[obj.target] = blamed
    return found
