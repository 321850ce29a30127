"""What the leader tells a blocked object's readers. They may have no right to read the cause."""

from webhook.model.kube.raw import name_of, namespace_of
from webhook.model.objects import FluxObject
from webhook.rules.explain.causes import Category, Cause
from webhook.rules.explain.failed_runs import RETRYING
from webhook.rules.waits.deadlocks import named

BLOCKED, WRITE_DENIED = "Blocked", "WriteDenied"
_LONGEST_REASON = 64


def notice(obj: FluxObject, cause: Cause) -> tuple[str, str] | None:
    """An Event's reason and message, or None if there is nothing new to tell.

    It has the cause's name and its one-word reason, and never its error, which may be another tenant's.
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
    reason = (
        cause.reason
        if cause.reason.isalnum() and len(cause.reason) <= _LONGEST_REASON
        else cause.category.title()
    )
    return BLOCKED, f"{obj.target} is blocked by {named(cause.target)} ({reason}). For more, run: {command}"
