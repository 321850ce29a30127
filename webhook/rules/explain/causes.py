"""A root cause, and the words for those that lie in a Kustomization, HelmRelease or ResourceSet."""

import shlex
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from webhook.kinds.health import PodQuery
from webhook.model.kube.duration import format_duration
from webhook.model.kube.raw import name_of, namespace_of
from webhook.model.objects import FluxObject, Target
from webhook.model.stored.hold import hold_of
from webhook.rules.explain.commands import command, describe_command, logs_command
from webhook.rules.holds.context import has_new_spec, last_attempt, was_attempted
from webhook.rules.lint.reconcile_overrun import overrun_seconds, reported_phase, timeout_of
from webhook.rules.waits.states import lags_source, running_since
from webhook.rules.waits.waiting import WaitContext

COMMIT_A_FIX, TRY_AGAIN = "Commit a fix.", "To try again now: "
# Twice the time after which stock Flux looks at a dependency again.
_YOUNG = 60


class Category(StrEnum):
    """The sorts of root cause. They are few, so that they can label a metric."""

    FAILED = "failed"
    DENIED = "denied"
    OUTAGE = "outage"
    SUSPENDED = "suspended"
    HELD = "held"
    DELETING = "deleting"
    DEFERRED = "deferred"
    SOURCE = "source"
    MISSING = "missing"
    UNHEALTHY = "unhealthy"
    EXPRESSION = "expression"
    DEADLOCK = "deadlock"
    STARVED = "starved"
    OVERRUN = "overrun"
    QUEUED = "queued"
    RUNNING = "running"
    """Nothing is known to be wrong, and the wait should end by itself."""
    UNREADABLE = "unreadable"


class Cause(NamedTuple):
    what: str
    """It may quote the object's own error, which is not for other namespaces."""
    advice: str
    target: Target = Target("", "")
    category: Category = Category.FAILED
    reason: str = ""
    """One word: Flux's own where it gives one."""
    since: float | None = None
    retry_at: float | None = None
    retry: str = ""
    """What becomes of it if nobody acts, where there is no `retry_at`."""
    routine: bool = False
    """It is in order, and keeps nothing from the object itself."""
    see: str = ""
    """A command that shows more."""
    pods: PodQuery | None = None
    """Those of the workload behind it. They are read only if the cause is shown."""
    pending: str = ""
    """Of a later change that already waits, and may be the fix."""

    @property
    def fix(self) -> str:
        if not self.pending or self.advice.startswith(COMMIT_A_FIX) or self.category is Category.RUNNING:
            return self.pending or self.advice
        return f"{self.pending} Otherwise: {self.advice}"


def is_young(since: float | None, now: float | None) -> bool:
    """What is this new is coming up, and no fault."""
    return bool(since and now and now - since < _YOUNG)


def flux_says(obj: FluxObject) -> str:
    ready = obj.progress.condition("Ready")
    return one_line(ready.message) if ready else ""


def one_line(message: str) -> str:
    """Line breaks become spaces. Text with other control characters is left for the report to escape."""
    joined = " ".join(message.split())
    return joined if joined.isprintable() else message


def see_prunes(owner: str | None) -> str:
    scope = f" -n {shlex.quote(namespace_of(owner))}" if owner else ""
    return f"See what it waits for, and how to end that: fluxward prunes{scope}"


def stopped(obj: FluxObject, context: WaitContext, now: float | None) -> Cause | None:
    target, hold = obj.target, hold_of(obj)
    if not obj.suspended:
        return None
    behind, resume = old_revision(obj, context), command("resume", target)
    if hold is None or hold.user_suspended:
        also = f" It is also {hold.describe()}." if hold else ""
        what = f"{target} is suspended.{also} {behind}".strip()
        return Cause(
            what, f"Resume it: {resume}", target, Category.SUSPENDED, "Suspended", obj.suspended_since
        )
    if hold.pruned:
        what = f"{target} has left Git, and is suspended until it is pruned or adopted."
        return Cause(
            what,
            see_prunes(obj.owner("Kustomization")),
            target,
            Category.DEFERRED,
            "PruneDeferred",
            hold.since,
            routine=True,
        )
    arguments = [f"{target.kind.lower()}/{name_of(obj.ref)}", "-n", namespace_of(obj.ref)]
    advice = f"Wait, or open it for a while: fluxward allow {shlex.join(arguments)} --for 1h --reason TEXT"
    revision, attempted = context.revision_for(obj), last_attempt(obj)
    pending = behind or (
        f"{revision} is waiting." if revision and not was_attempted(revision, attempted) else ""
    )
    pending = pending or ("A spec change is waiting." if has_new_spec(obj) else "")
    if now and hold.until and hold.until <= now:
        hold = replace(hold, waiting=True, until=None)
    if hold.waiting:
        advice = f"See what it waits for, and that fluxward is running: fluxward windows -n {arguments[2]}"
    what = f"{target} is {hold.describe()}. {pending}".strip()
    return Cause(what, advice, target, Category.HELD, "Held", hold.since, hold.until, routine=not pending)


def running(obj: FluxObject, controller: Target | None, now: float | None) -> Cause:
    """`controller` is the Deployment that runs it, if that is known."""
    target, since = obj.target, running_since(obj)
    if now and (took := overrun_seconds(obj, now)):
        phase = reported_phase(obj)
        where = f" The last phase that it reported is {phase}." if phase else ""
        what = (
            f"{target} has been running for {format_duration(round(took))}, over twice its timeout of "
            f"{format_duration(timeout_of(obj))}.{where}"
        )
        advice = "Read its controller's log, and restart that if it hangs."
        if obj.ambient_sops:
            advice = f"Give SOPS a secretRef, so that it does not ask a key server. {advice}"
        see = logs_command(controller) if controller else describe_command(target)
        retry = "Not before this run ends."
        return Cause(what, advice, target, Category.OVERRUN, "Overrun", since, retry=retry, see=see)
    said = obj.progress.condition("Reconciling")
    what = f"{target} is running: {one_line(said.message) if said else flux_says(obj)}"
    see = describe_command(target)
    return Cause(what, "Wait for it.", target, Category.RUNNING, "Running", since, routine=True, see=see)


def old_revision(obj: FluxObject, context: WaitContext) -> str:
    if not lags_source(obj, context):
        return ""
    applied = obj.progress.applied or "nothing"
    return f"It has applied {applied}, and {obj.source} is at {context.revision_for(obj)}."


def unknown(obj: FluxObject) -> Cause:
    what = f"{obj.target} is not ready, and what it waits for is unknown. Flux says: {flux_says(obj)}"
    advice = f"To have Flux look again: {command('reconcile', obj.target)}"
    return Cause(what, advice, obj.target, Category.QUEUED, "Unknown", see=describe_command(obj.target))
