"""A root cause, and the words for those that lie in a Kustomization, HelmRelease or ResourceSet."""

import re
import shlex
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from webhook.kinds import KINDS_BY_NAME, gives_up, reconciler_of, spec_of
from webhook.model import names
from webhook.model.failure_messages import (
    FailureCause,
    MissingKind,
    MissingNamespace,
    MissingRight,
    OwnDenial,
    OwnRefusal,
    UnansweredWebhook,
)
from webhook.model.kube.duration import format_duration
from webhook.model.kube.raw import name_of, namespace_of
from webhook.model.objects import FluxObject, Target
from webhook.model.stored.break_glass import BREAK_GLASS_ADVICE
from webhook.model.stored.hold import hold_of
from webhook.rules.holds.context import has_new_spec, last_attempt, was_attempted
from webhook.rules.lint.reconcile_overrun import overrun_seconds, reported_phase, timeout_of
from webhook.rules.waits.states import lags_source, running_since
from webhook.rules.waits.summary import current, summarize
from webhook.rules.waits.waiting import WaitContext

# Workers that are all busy for less than this are a normal rollout.
_STARVED_AFTER = 10
_MOST_NAMED = 8
FLUXWARD = Target("Deployment", f"{names.NAMESPACE}/fluxward")
RETRYING = "Retrying"
"""The reason of a failure while its retry runs. The status has forgotten the real one then."""
_OUR_DENIAL = re.compile(r'admission webhook "[a-z-]+\.fluxward\.io" denied the request')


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


def failed(obj: FluxObject) -> Cause:
    summary = summarize(obj)
    target, condition = obj.target, summary.error
    since = obj.progress.failing_since or (condition.since if condition else None)
    if condition is None:
        what = f"{target} failed on its last run, and is trying again."
        return Cause(
            what,
            f"Its events have the error: {events_command(target)}",
            target,
            reason=RETRYING,
            since=since,
        )
    what = f"{target} failed ({condition.reason}): {one_line(condition.message)}"
    cause = _with_retry(Cause(what, "", target, reason=condition.reason, since=since), obj)
    explained = summary.causes if summary.failed else ()
    if any(isinstance(item, OwnRefusal) for item in explained) and not obj.remote:
        return _outage(cause)
    if _OUR_DENIAL.search(condition.message):
        advice = "Commit the change that the denial asks for. `fluxward check` tries it before you push."
        if window := next((item.window for item in explained if isinstance(item, OwnDenial)), ""):
            advice = (
                f'If the policy is about to gain the window "{window}", wait: this is then tried again. '
                "Otherwise add the window, or correct the label."
            )
        return cause._replace(advice=advice, category=Category.DENIED, reason="Denied")
    remedy = next(filter(None, map(_remedy, explained)), "Commit a fix.")
    return cause._replace(advice=f"{remedy} {_again(obj)}")


def recovered(obj: FluxObject) -> Cause:
    """Its health checks failed, and would pass now."""
    cause = failed(obj)
    return cause._replace(advice=f"Nothing that it checks is known to be unready now. {_again(obj)}")


def _with_retry(cause: Cause, obj: FluxObject) -> Cause:
    ready, pause = obj.progress.condition("Ready"), obj.retry_interval or obj.interval
    if summarize(obj).stalled:
        return cause._replace(retry="Flux has given up, and will not try again.")
    if summarize(obj).running:
        return cause._replace(retry="Flux is trying again now.")
    if reconciler_of(obj.kind).backs_off:
        return cause._replace(retry="Flux backs off, and tries again within 15 minutes.")
    return cause._replace(retry_at=ready.since + pause) if ready and ready.since and pause else cause


def _again(obj: FluxObject) -> str:
    reset = " --reset" if gives_up(obj.kind) and summarize(obj).stalled else ""
    return f"To try again now: {command('reconcile', obj.target)}{reset}"


def _outage(cause: Cause) -> Cause:
    """One cause for every object that it hit, so it quotes none of them."""
    what = "fluxward did not answer the API server, or could not judge, so a write that needs it was refused."
    advice = f"{BREAK_GLASS_ADVICE} That breaks the glass, and needs no pod."
    retry = "fluxward sets these going again once it is back."
    return Cause(what, advice, FLUXWARD, Category.OUTAGE, "FluxwardUnavailable", cause.since, retry=retry)


def _remedy(cause: FailureCause) -> str:
    match cause:
        case MissingKind():
            kind = f"{cause.kind}.{cause.group}" if cause.group else cause.kind
            return f"The cluster lacks the kind {kind}: install its CRD, and depend on what applies that."
        case MissingNamespace():
            return f"Create the namespace {cause.name}, and depend on what applies that."
        case MissingRight():
            return f"Let {cause.user} {cause.verb} {cause.resource}."
        case UnansweredWebhook():
            return f"Bring the webhook {cause.webhook} back."
    return ""
