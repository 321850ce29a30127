"""What a deletion waits for."""

from webhook.kinds.health import ObjectHealth
from webhook.model.findings import first_few
from webhook.model.objects import FluxObject, Target
from webhook.rules.explain.causes import Category, Cause, is_young, one_line, see_prunes
from webhook.rules.explain.commands import describe_command
from webhook.rules.explain.failures import failed, remedy
from webhook.rules.holds.deletion import awaits_pruning
from webhook.rules.prunes.context import describe_entry, record_of
from webhook.rules.prunes.notices import OVERDUE_AFTER
from webhook.rules.prunes.steps import failed_on_our_refusal
from webhook.rules.waits.deadlocks import named
from webhook.rules.waits.summary import summarize
from webhook.rules.waits.waiting import WaitContext

_OF_FLUX = ("finalizers.fluxcd.io", "fluxcd.controlplane.io/finalizer")
_MOST_NAMED = 5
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


def deferred_prunes(owner: FluxObject, now: float | None) -> Cause | None:
    """It holds nothing else up, so it is routine until it is overdue."""
    record = record_of(owner)
    if not (record or failed_on_our_refusal(owner)):
        return None
    since = min((item.since for item in record.values()), default=None)
    unheld = min((item.since for item in record.values() if not item.held), default=None)
    is_overdue = bool(unheld and now and now > unheld + OVERDUE_AFTER)
    objects = first_few([describe_entry(entry) for entry in record], _MOST_NAMED) or "some objects"
    what = f"fluxward has deferred the prune of {objects} by {owner.target}."
    what += " That has lasted over an hour." * is_overdue
    advice = see_prunes(owner.ref)
    return Cause(
        what, advice, owner.target, Category.DEFERRED, "PruneDeferred", since, routine=not is_overdue
    )


def kept_by_fluxward(obj: FluxObject, now: float | None) -> Cause | None:
    if not (obj.suspended and awaits_pruning(obj)):
        return deferred_prunes(obj, now)
    what = f"{obj.target} is being deleted, and fluxward keeps its workload until that may go."
    advice = f"Check that fluxward is running. {see_prunes(obj.owner('Kustomization'))}"
    return _by_age(Cause(what, advice, obj.target, Category.DEFERRED, "PruneDeferred", obj.deleted), now)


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
