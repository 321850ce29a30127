"""A root cause, and the words for those that lie in a Kustomization, HelmRelease or ResourceSet."""

import shlex
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from webhook.kinds import KINDS_BY_NAME, reconciler_of, spec_of
from webhook.model.kube.duration import format_duration
from webhook.model.kube.raw import name_of, namespace_of
from webhook.model.objects import FluxObject, Target
from webhook.model.stored.hold import hold_of
from webhook.rules.holds.context import has_new_spec, last_attempt, was_attempted
from webhook.rules.lint.reconcile_overrun import overrun_seconds, reported_phase, timeout_of
from webhook.rules.waits.states import lags_source, running_since
from webhook.rules.waits.summary import current, summarize
from webhook.rules.waits.waiting import WaitContext

# Workers that are all busy for less than this are a normal rollout.
_STARVED_AFTER = 10
_MOST_NAMED = 8


class Category(StrEnum):
    """The sorts of root cause. They are few, so that they can label a metric."""

    FAILED = "failed"
    DENIED = "denied"
    OUTAGE = "outage"
    SUSPENDED = "suspended"
    HELD = "held"
    DELETING = "deleting"
    SOURCE = "source"
    MISSING = "missing"
    UNHEALTHY = "unhealthy"
    EXPRESSION = "expression"
    DEADLOCK = "deadlock"
    STARVED = "starved"
    OVERRUN = "overrun"
    QUEUED = "queued"
    RUNNING = "running"
    """Nothing is wrong, and the wait should end by itself."""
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


def flux_says(obj: FluxObject) -> str:
    ready = obj.progress.condition("Ready")
    return one_line(ready.message) if ready else ""


def one_line(message: str) -> str:
    """Line breaks become spaces. Text with other control characters is left for the report to escape."""
    joined = " ".join(message.split())
    return joined if joined.isprintable() else message


def command(verb: str, target: Target) -> str:
    """The upstream command, or nothing for a kind that has none."""
    template = spec_of(KINDS_BY_NAME[target.kind]).command
    arguments = shlex.join([name_of(target.ref), "-n", namespace_of(target.ref)])
    return template and f"{template.format(verb)} {arguments}"


def events_command(target: Target) -> str:
    kind = KINDS_BY_NAME.get(target.kind)
    program = "flux" if kind and spec_of(kind).command.startswith("flux ") else "kubectl"
    scope = ["-n", namespace_of(target.ref)] if namespace_of(target.ref) else []
    return shlex.join([program, "events", "--for", f"{target.kind}/{name_of(target.ref)}", *scope])


def stopped(obj: FluxObject, context: WaitContext, now: float | None) -> Cause | None:
    target, hold = obj.target, hold_of(obj)
    if obj.terminating:
        advice = (
            "Remove any dependsOn entry that names it. If it stays, a finalizer may be keeping something "
            f"that it applied: {events_command(target)}"
        )
        return Cause(f"{target} is being deleted.", advice, target, Category.DELETING, "Deleting")
    if not obj.suspended:
        return None
    behind, resume = _old_revision(obj, context), command("resume", target)
    if hold is None or hold.user_suspended:
        also = f" It is also {hold.describe()}." if hold else ""
        what = f"{target} is suspended.{also} {behind}".strip()
        return Cause(
            what, f"Resume it: {resume}", target, Category.SUSPENDED, "Suspended", obj.suspended_since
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


def running(obj: FluxObject, now: float | None) -> Cause:
    target, since = obj.target, running_since(obj)
    if now and (took := overrun_seconds(obj, now)):
        phase = reported_phase(obj)
        where = f" The last phase that it reported is {phase}." if phase else ""
        what = (
            f"{target} has been running for {format_duration(round(took))}, over twice its timeout of "
            f"{format_duration(timeout_of(obj))}.{where}"
        )
        controller = reconciler_of(obj.kind).name
        advice = (
            f"Read the log, and restart it if it hangs: kubectl -n flux-system logs deployment/{controller}"
        )
        if obj.ambient_sops:
            advice = f"Give SOPS a secretRef, so that it does not ask a key server. {advice}"
        return Cause(
            what, advice, target, Category.OVERRUN, "Overrun", since, retry="Not before this run ends."
        )
    said = obj.progress.condition("Reconciling")
    what = f"{target} is running: {one_line(said.message) if said else flux_says(obj)}"
    advice = f"Wait for it. If it takes too long, see: {events_command(target)}"
    return Cause(what, advice, target, Category.RUNNING, "Running", since, routine=True)


def controller_deployment(name: str) -> Target:
    return Target("Deployment", f"flux-system/{name}")


def controller_down(name: str, context: WaitContext) -> Cause | None:
    controller, target = context.controllers.get(name), controller_deployment(name)
    if controller is None or (down := controller.down) is None:
        return None
    what = f"{name} is not running, so the statuses that it wrote are old. {one_line(down.message)}"
    advice = f"Bring it back. To see why it stopped: kubectl -n flux-system describe deployment/{name}"
    return Cause(what, advice, target, Category.UNHEALTHY, down.reason, down.since)


def starved(busy: list[FluxObject], workers: int, now: float | None) -> Cause:
    """For objects that are due while at least as many others are running as the controller has workers."""
    controller = reconciler_of(busy[0].kind)
    since = max(filter(None, map(running_since, busy)), default=None)
    listed = ", ".join(sorted(obj.ref for obj in busy)[:_MOST_NAMED]) + ", ..." * (len(busy) > _MOST_NAMED)
    waiting = any(obj.waits or obj.health_checks for obj in busy)
    what = f"{controller.name} has no free worker: {len(busy)} {busy[0].kind}s are running ({listed})."
    advice = f"Raise {controller.name}'s --concurrent to more than {workers}."
    if waiting:
        what += " Each keeps its worker while it waits for health checks."
        advice += " Or replace their wait with dependsOn."
    brief = now is not None and since is not None and now - since < _STARVED_AFTER
    category = Category.RUNNING if brief else Category.STARVED
    return Cause(what, advice, controller_deployment(controller.name), category, "WorkersStarved", since)


def queued(obj: FluxObject, context: WaitContext) -> Cause:
    """Nothing that we can see stands in its way."""
    target, wake = obj.target, command("reconcile", obj.target)
    if summarize(obj).wait:
        what = f"{target} seems to have all that it needs. When Flux last looked, it said: {flux_says(obj)}"
        return Cause(
            what, f"Flux will look again. To make it do so now: {wake}", target, Category.QUEUED, "Due"
        )
    if current(obj, "Ready"):
        source = context.source_of(obj)
        what = f"{target} is on an old revision. {_old_revision(obj, context)}"
        advice = (
            f"Flux should start on it at once, unless a cycle on that source stops it. To start it: {wake}"
        )
        return Cause(
            what, advice, target, Category.QUEUED, "OldRevision", source.fetched_at if source else None
        )
    what = f"Flux has not looked at the latest spec of {target}."
    return Cause(what, controller_advice(obj), target, Category.QUEUED, "NotObserved")


def controller_advice(obj: FluxObject) -> str:
    return f"Check that {reconciler_of(obj.kind).name} is running, and watches this namespace and shard."


def _old_revision(obj: FluxObject, context: WaitContext) -> str:
    if not lags_source(obj, context):
        return ""
    applied = obj.progress.applied or "nothing"
    return f"It has applied {applied}, and {obj.source} is at {context.revision_for(obj)}."
