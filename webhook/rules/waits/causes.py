"""A root cause, and the words for those that lie in a Kustomization, HelmRelease or ResourceSet."""

import re
import shlex
from enum import StrEnum
from typing import NamedTuple

from webhook.kinds import KINDS_BY_NAME, reconciler_of, spec_of
from webhook.model import names
from webhook.model.break_glass import BREAK_GLASS_ADVICE
from webhook.model.duration import format_duration
from webhook.model.failure_messages import (
    FailureCause,
    MissingKind,
    MissingNamespace,
    MissingRight,
    OwnRefusal,
    UnansweredWebhook,
)
from webhook.model.flux_status import Condition
from webhook.model.hold import hold_of
from webhook.model.objects import FluxObject, Target
from webhook.model.raw import name_of, namespace_of
from webhook.rules.lint.reconcile_overrun import overrun_seconds, reported_phase, timeout_of
from webhook.rules.waits.failures import reported_failure
from webhook.rules.waits.states import is_running, lags_source, running_since
from webhook.rules.waits.waiting import WaitContext, current, reported_wait

FLUXWARD = Target("Deployment", f"{names.NAMESPACE}/fluxward")

_OUR_DENIAL = re.compile(r'admission webhook "[a-z-]+\.fluxward\.io" denied the request')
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


def stopped(obj: FluxObject, view: WaitContext) -> Cause | None:
    target, hold = obj.target, hold_of(obj)
    if obj.terminating:
        advice = (
            f"Remove the dependsOn entries that name it. If it does not go, see: {events_command(target)}"
        )
        return Cause(f"{target} is being deleted.", advice, target, Category.DELETING, "Deleting")
    if not obj.suspended:
        return None
    behind, resume = _old_revision(obj, view), command("resume", target)
    if hold is None or hold.user_suspended:
        also = f" It is also {hold.describe()}." if hold else ""
        what = f"{target} is suspended.{also} {behind}".strip()
        return Cause(
            what, f"Resume it: {resume}", target, Category.SUSPENDED, "Suspended", obj.suspended_since
        )
    arguments = [f"{target.kind.lower()}/{name_of(obj.ref)}", "-n", namespace_of(obj.ref)]
    advice = f"Wait, or open it for a while: fluxward allow {shlex.join(arguments)} --for 1h --reason TEXT"
    pending = bool(behind) or 0 < hold.generation < obj.generation
    what = f"{target} is {hold.describe()}. {behind}".strip()
    return Cause(what, advice, target, Category.HELD, "Held", hold.since, hold.until, routine=not pending)


def failed(obj: FluxObject) -> Cause:
    target, condition = obj.target, _failed_condition(obj)
    since = obj.progress.failing_since or (condition.since if condition else None)
    if condition is None:
        what = f"{target} failed on its last run, and is trying again."
        return Cause(
            what,
            f"Its events have the error: {events_command(target)}",
            target,
            reason="Retrying",
            since=since,
        )
    what = f"{target} failed ({condition.reason}): {one_line(condition.message)}"
    cause = _with_retry(Cause(what, "", target, reason=condition.reason, since=since), obj)
    failure = reported_failure(obj)
    explained = failure.causes if failure else ()
    if any(isinstance(item, OwnRefusal) for item in explained) and not obj.remote:
        return _outage(cause, condition)
    if _OUR_DENIAL.search(condition.message):
        advice = "Commit the change that the denial asks for. `fluxward check` tries it before you push."
        return cause._replace(advice=advice, category=Category.DENIED, reason="Denied")
    remedy = next(filter(None, map(_remedy, explained)), "Commit a fix.")
    return cause._replace(advice=f"{remedy} {_again(obj)}")


def recovered(obj: FluxObject) -> Cause:
    """Its health checks failed, and would pass now."""
    cause = failed(obj)
    return cause._replace(advice=f"Nothing that it checks is known to be unready now. {_again(obj)}")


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


def starved(busy: list[FluxObject], now: float | None) -> Cause:
    """For objects that are due while at least as many others are running as the controller has workers."""
    controller = reconciler_of(busy[0].kind)
    since = max(filter(None, map(running_since, busy)), default=None)
    listed = ", ".join(sorted(obj.ref for obj in busy)[:_MOST_NAMED]) + ", ..." * (len(busy) > _MOST_NAMED)
    waiting = any(obj.waits or obj.health_checks for obj in busy)
    what = f"{controller.name} has no free worker: {len(busy)} {busy[0].kind}s are running ({listed})."
    advice = f"Raise {controller.name}'s --concurrent, which is {controller.workers} by default."
    if waiting:
        what += " Each keeps its worker while it waits for health checks."
        advice += " Or replace their wait with dependsOn."
    brief = now is not None and since is not None and now - since < _STARVED_AFTER
    category = Category.RUNNING if brief else Category.STARVED
    return Cause(
        what,
        advice,
        Target("Deployment", f"flux-system/{controller.name}"),
        category,
        "WorkersStarved",
        since,
    )


def queued(obj: FluxObject, view: WaitContext) -> Cause:
    """Nothing that we can see stands in its way."""
    target, wake = obj.target, command("reconcile", obj.target)
    if reported_wait(obj):
        what = f"{target} seems to have all that it needs. When Flux last looked, it said: {flux_says(obj)}"
        return Cause(
            what, f"Flux will look again. To make it do so now: {wake}", target, Category.QUEUED, "Due"
        )
    if current(obj, "Ready"):
        source = view.source_of(obj)
        what = f"{target} is on an old revision. {_old_revision(obj, view)}"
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


def _old_revision(obj: FluxObject, view: WaitContext) -> str:
    if not lags_source(obj, view):
        return ""
    applied = obj.progress.applied or "nothing"
    return f"It has applied {applied}, and {obj.source} is at {view.revision_for(obj)}."


def _failed_condition(obj: FluxObject) -> Condition | None:
    """After a Helm rollback, or during a later wait, only Released says what went wrong."""
    ready, released = obj.progress.condition("Ready"), obj.progress.condition("Released")
    remediated = obj.progress.condition("Remediated")
    own = ready and ready.status == "False" and not reported_wait(obj)
    if own and not (ready and remediated and remediated.reason == ready.reason):
        return ready
    return released if released and released.status == "False" else ready if own else None


def _has_given_up(obj: FluxObject) -> bool:
    return obj.progress.says("Stalled", "True")


def _with_retry(cause: Cause, obj: FluxObject) -> Cause:
    ready, pause = obj.progress.condition("Ready"), obj.retry_interval or obj.interval
    if _has_given_up(obj):
        return cause._replace(retry="Flux has given up, and will not try again.")
    if is_running(obj):
        return cause._replace(retry="Flux is trying again now.")
    if reconciler_of(obj.kind).backs_off:
        return cause._replace(retry="Flux backs off, and tries again within 15 minutes.")
    return cause._replace(retry_at=ready.since + pause) if ready and ready.since and pause else cause


def _again(obj: FluxObject) -> str:
    flux = spec_of(obj.kind).flux
    reset = " --reset" if flux and flux.gives_up and _has_given_up(obj) else ""
    return f"To try again now: {command('reconcile', obj.target)}{reset}"


def _outage(cause: Cause, condition: Condition) -> Cause:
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
