"""A failed run as a root cause: its error, when it will be retried, and what mends it."""

import re

from webhook.kinds import gives_up, reconciler_of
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
from webhook.model.objects import FluxObject, Target
from webhook.model.stored.break_glass import BREAK_GLASS_ADVICE
from webhook.rules.explain.causes import Category, Cause, command, events_command, one_line
from webhook.rules.waits.summary import summarize

FLUXWARD = Target("Deployment", f"{names.NAMESPACE}/fluxward")
RETRYING = "Retrying"
"""The reason of a failure while its retry runs. The status has forgotten the real one then."""

_OUR_DENIAL = re.compile(r'admission webhook "[a-z-]+\.fluxward\.io" denied the request')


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
