"""What the leader tells a blocked object's readers. They may have no right to read the cause."""

from webhook.model.kube.raw import name_of, namespace_of
from webhook.model.objects import FluxObject, Target
from webhook.rules.explain.causes import Category, Cause
from webhook.rules.explain.failures import RETRYING
from webhook.rules.waits.deadlocks import named
from webhook.rules.waits.states import unhealthy

BLOCKED, WRITE_DENIED = "Blocked", "WriteDenied"
_LONGEST_REASON = 64


def notice(obj: FluxObject, cause: Cause) -> tuple[str, str] | None:
    """An Event's reason and message, or None if there is nothing new to tell.

    It has at most the cause's name and its one-word reason, and never its error.
    That also keeps the message the same from one retry to the next, so that there is one Event.
    """
    if cause.reason == RETRYING:
        return None
    if cause.target == obj.target and cause.category is Category.DENIED:
        return (
            WRITE_DENIED,
            f"fluxward denied a write by {obj.target}. Its Ready condition has the denial and the fix.",
        )
    if cause.target == obj.target and cause.category is not Category.DEADLOCK:
        return None
    command = f"fluxward why {obj.kind.name.lower()}/{name_of(obj.ref)} -n {namespace_of(obj.ref)}"
    if _may_name(obj, cause.target):
        is_word = cause.reason.isalnum() and len(cause.reason) <= _LONGEST_REASON
        blocker = f"{named(cause.target)} ({cause.reason if is_word else cause.category.title()})"
    else:
        blocker = f"something outside the namespaces that it names ({cause.category})"
    return BLOCKED, f"{obj.target} is blocked by {blocker}. For more, run: {command}"


def _may_name(obj: FluxObject, target: Target) -> bool:
    """A tenant is told only of the namespaces that the object names, in its spec, labels or status."""
    own = {
        obj.target,
        *filter(None, [obj.source]),
        *obj.owners,
        *(Target(obj.kind.name, ref) for ref in obj.dependencies),
        *(item.target for item in obj.requirements),
        *obj.health_checks,
        *unhealthy(obj),
    }
    namespaces = {namespace_of(item.ref) for item in own}
    namespaces |= {obj.footprint.target_namespace, *obj.footprint.namespaces}
    return target in own or namespace_of(target.ref) in namespaces - {""}
