"""A failed run as a root cause: its error, when it will be retried, and what mends it."""

import re

from webhook.kinds import reconciler_of, spec_of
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
from webhook.model.flux_status import Condition
from webhook.model.objects import FluxObject, Target
from webhook.model.stored.break_glass import BREAK_GLASS_ADVICE
from webhook.rules.explain.causes import Category, Cause, command, events_command, one_line
from webhook.rules.waits.failures import reported_failure
from webhook.rules.waits.states import is_running
from webhook.rules.waits.waiting import reported_wait

FLUXWARD = Target("Deployment", f"{names.NAMESPACE}/fluxward")
RETRYING = "Retrying"
"""The reason of a failure while its retry runs. The status has forgotten the real one then."""

_OUR_DENIAL = re.compile(r'admission webhook "[a-z-]+\.fluxward\.io" denied the request')


def failed(obj: FluxObject) -> Cause:
    target, condition = obj.target, _failed_condition(obj)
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
    failure = reported_failure(obj)
    explained = failure.causes if failure else ()
    if any(isinstance(item, OwnRefusal) for item in explained) and not obj.remote:
        return _outage(cause, condition)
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
