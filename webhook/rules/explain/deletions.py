"""What a deletion waits for."""

from webhook.kinds.health import ObjectHealth
from webhook.model.objects import FluxObject, Target
from webhook.rules.explain.causes import Category, Cause, is_young, one_line
from webhook.rules.explain.commands import describe_command
from webhook.rules.explain.failures import failed, remedy
from webhook.rules.waits.deadlocks import named
from webhook.rules.waits.summary import summarize
from webhook.rules.waits.waiting import WaitContext

_OF_FLUX = ("finalizers.fluxcd.io", "fluxcd.controlplane.io/finalizer")
_UNINSTALL_FAILED = "UninstallFailed"
_ADVICE = (
    "Bring back the controller that handles it, or see what that waits for. Only if that is gone for good, "
    "remove the finalizer, which skips its cleanup."
)


def failed_uninstall(obj: FluxObject, context: WaitContext) -> Cause | None:
    """Any other error in the status of a deleted object is from before its deletion."""
    error = summarize(obj).error
    if error is None or error.reason != _UNINSTALL_FAILED:
        return None
    what = f"{obj.target} is being deleted, and cannot uninstall its release: {one_line(error.message)}"
    advice = (
        f"{remedy(obj, context) or 'Mend what the error names.'} Do not remove its finalizer, which would "
        "leave the release running."
    )
    cause = failed(obj, context)
    return Cause(what, advice, obj.target, Category.DELETING, error.reason, obj.deleted, retry=cause.retry)


def own_deletion(obj: FluxObject, now: float | None) -> Cause:
    """Nothing that it applied is known to keep it."""
    if obj.finalizers and not any(name in _OF_FLUX for name in obj.finalizers):
        health = ObjectHealth(False, since=obj.deleted, finalizers=obj.finalizers)
        return kept_by_finalizer(obj.target, health, now)
    what = f"{obj.target} is being deleted, and Flux has not finished removing what it applied."
    advice = "Its status does not say why. Its Events, or its controller's log, may."
    see = describe_command(obj.target)
    return _by_age(Cause(what, advice, obj.target, Category.DELETING, "Deleting", obj.deleted, see=see), now)


def kept_by_finalizer(target: Target, health: ObjectHealth, now: float | None) -> Cause:
    kept = f", and waits for the finalizer {', '.join(health.finalizers)}" if health.finalizers else ""
    what = f"{named(target)} is being deleted{kept}. {one_line(health.message)}".strip()
    advice = _ADVICE if health.finalizers else "See what it waits for."
    see = describe_command(target, health.group)
    return _by_age(Cause(what, advice, target, Category.DELETING, "Terminating", health.since, see=see), now)


def _by_age(cause: Cause, now: float | None) -> Cause:
    young = is_young(cause.since, now)
    return cause._replace(category=Category.RUNNING, advice="Wait for it.") if young else cause
