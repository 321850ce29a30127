"""The root cause that is an object's own failure: what mends it, and when Flux tries again."""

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
from webhook.model.kube.duration import parse_duration
from webhook.model.objects import FluxObject, Target
from webhook.model.stored.break_glass import BREAK_GLASS_ADVICE
from webhook.rules.explain.causes import COMMIT_A_FIX, TRY_AGAIN, Category, Cause, one_line
from webhook.rules.explain.commands import command, describe_command
from webhook.rules.waits.summary import current, summarize
from webhook.rules.waits.waiting import WaitContext

FLUXWARD = Target("Deployment", f"{names.NAMESPACE}/fluxward")
RETRYING = "Retrying"
"""The reason of a failure while its retry runs. The status has forgotten the real one then."""
_OUR_DENIAL = re.compile(r'admission webhook "[a-z-]+\.fluxward\.io" denied the request')
# The Reconciling message of a release with the strategy RetryOnFailure.
_RETRY_AFTER = "retrying after "


def failed(obj: FluxObject, context: WaitContext) -> Cause:
    summary = summarize(obj)
    target, condition = obj.target, summary.error
    since = obj.progress.failing_since or (condition.since if condition else None)
    if condition is None:
        what = f"{target} failed on its last run, and is trying again."
        advice = "Its status no longer has the error. Its recent Events do."
        return Cause(what, advice, target, reason=RETRYING, since=since, see=describe_command(target))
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
    return cause._replace(advice=f"{remedy(obj, context) or COMMIT_A_FIX} {_again(obj)}")


def recovered(obj: FluxObject, context: WaitContext) -> Cause:
    """Its health checks failed, and would pass now."""
    advice = f"Nothing that it checks is known to be unready now. {_again(obj)}"
    return failed(obj, context)._replace(advice=advice)


def remedy(obj: FluxObject, context: WaitContext) -> str:
    """Empty if its error names nothing that it lacks."""
    summary = summarize(obj)
    lacked = summary.causes if summary.failed else ()
    return next(filter(None, (_remedy(item, obj, context) for item in lacked)), "")


def _remedy(cause: FailureCause, obj: FluxObject, context: WaitContext) -> str:
    match cause:
        case MissingKind():
            return _for_kind(cause, obj, None if obj.remote else context.served.get(cause))
        case MissingNamespace():
            return f"Create the namespace {cause.name}, here or in something that this depends on."
        case MissingRight():
            where = f" in the namespace {cause.namespace}" if cause.namespace else ""
            return f"Let {cause.user} {cause.verb} {cause.resource}{where}. Flux names one right at a time."
        case UnansweredWebhook():
            return f"Bring the webhook {cause.webhook} back."
    return ""


def _for_kind(lacked: MissingKind, obj: FluxObject, served: str | None) -> str:
    """A cluster does not record what a failed object would apply, so it may have the CRD's chart itself."""
    kind, wanted = f"{lacked.kind}.{lacked.group}".rstrip("."), f"{lacked.group}/{lacked.version}".lstrip("/")
    if served and (served == wanted or not lacked.version):
        return f"The cluster serves the kind {kind} by now."
    if served:
        return f"The cluster serves {lacked.kind} as {served}, and not as {wanted}: use that apiVersion."
    if "." not in lacked.group:
        return f"This Kubernetes has no {lacked.kind} in {wanted}: correct or replace that object."
    if served is None:
        start = f"Correct the apiVersion of {kind} or, if the cluster lacks that kind, install its CRD"
    else:
        start = f"The cluster lacks the kind {kind}: install its CRD"
    return (
        f"{start}, and depend on what applies that. If the CRD comes from a release or an operator that "
        f"this {obj.kind} itself applies, split it in two: Flux applies nothing until it knows every kind."
    )


def _with_retry(cause: Cause, obj: FluxObject) -> Cause:
    ready, pause = obj.progress.condition("Ready"), obj.retry_interval or obj.interval
    if summarize(obj).stalled:
        return cause._replace(retry="Flux has given up, and will not try again.")
    if summarize(obj).running:
        return cause._replace(retry="Flux is trying again now.")
    if (phase := current(obj, "Reconciling")) and phase.message.startswith(_RETRY_AFTER):
        ready, pause = phase, parse_duration(phase.message.removeprefix(_RETRY_AFTER))
    elif reconciler_of(obj.kind).backs_off:
        return cause._replace(retry="Flux backs off, and tries again within 15 minutes.")
    return cause._replace(retry_at=ready.since + pause) if ready and ready.since and pause else cause


def _again(obj: FluxObject) -> str:
    reset = " --reset" if gives_up(obj.kind) and summarize(obj).stalled else ""
    return f"{TRY_AGAIN}{command('reconcile', obj.target)}{reset}"


def _outage(cause: Cause) -> Cause:
    """One cause for every object that it hit, so it quotes none of them."""
    what = "fluxward did not answer the API server, or could not judge, so a write that needs it was refused."
    advice = f"{BREAK_GLASS_ADVICE} That breaks the glass, and needs no pod."
    retry = "fluxward sets these going again once it is back."
    return Cause(what, advice, FLUXWARD, Category.OUTAGE, "FluxwardUnavailable", cause.since, retry=retry)
