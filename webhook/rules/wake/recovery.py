"""Whether the causes of a failure have gone, so that a wake-up would help the object that failed.

Only Flux has the denied object, so for most rules the one way to know is to let it try again.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Self

from webhook.kinds import APPLIER_KINDS, FLUX_KINDS, gives_up, reconciler_of
from webhook.kinds.health import WORKLOAD_KINDS
from webhook.kinds.sources import SOURCE_KINDS, Source
from webhook.model.digests import digest
from webhook.model.failure_messages import (
    FailureCause,
    MissingKind,
    MissingNamespace,
    MissingRight,
    OwnDenial,
    OwnRefusal,
    UnansweredWebhook,
    UnhealthyObject,
)
from webhook.model.kinds import NAMESPACE_KIND
from webhook.model.kube.duration import parse_time
from webhook.model.kube.raw import Json, entries, namespace_of
from webhook.model.names import Action
from webhook.model.objects import FluxObject, Target
from webhook.rules.holds.runs import is_remediating
from webhook.rules.policy import Policy
from webhook.rules.waits.summary import Summary, current, summarize
from webhook.rules.waits.waiting import WaitContext, source_obstacle
from webhook.rules.wake.waking import FIRST_RETRY, WakeRequest, is_clear_to_run, request_for

# No rule reads these, in the policy or in an override.
_UNJUDGED = ("status", "wake", "audit", "freezes")
# Flux reports a denial a little after we gave it, and the replica that gave it may have had an older policy.
_LAG = 10.0


@dataclass(frozen=True)
class PolicyVersion:
    policy: Policy = field(default_factory=Policy)
    identity: str = ""
    """The same for two policies that judge every write alike."""
    since: float = 0

    @classmethod
    def found(cls, policy: Policy, stored: Json | None) -> Self:
        """For a new leader, which has not seen the latest edit."""
        writes = (
            item for item in entries(stored, "metadata", "managedFields") if not item.get("subresource")
        )
        since = max((parse_time(item.get("time")) or 0 for item in writes), default=0)
        return cls(policy, _judging_digest(policy), since)

    def then(self, policy: Policy, now: float) -> Self:
        identity = _judging_digest(policy)
        return type(self)(policy, identity, self.since if identity == self.identity else now)

    def may_lift(self, denial: OwnDenial, denied_at: float | None) -> bool:
        if denial.window in self.policy.spec.windows:
            return True
        action = self.policy.settings(namespace_of(denial.ref), {}).actions.get(denial.rule)
        if denial.window and action is Action.ENFORCE:
            return False
        return denied_at is not None and self.since + _LAG > denied_at


def _judging_digest(policy: Policy) -> str:
    spec = policy.spec.model_dump(mode="json", exclude_unset=True)
    for layer in (spec, *spec.get("overrides", ())):
        for name in _UNJUDGED:
            layer.pop(name, None)
    return digest(spec)


Question = MissingKind | MissingRight | UnhealthyObject | OwnRefusal
"""What no watch tells us, so that we ask the API server: has this cause gone?"""

IS_SERVING = OwnRefusal("")
"""One answer does for all of our hooks, as they share a Service."""

_WATCHED_KINDS = frozenset(kind.name for kind in (*APPLIER_KINDS, *SOURCE_KINDS))
# The API server lists a new group a moment after it serves it. And helm-controller reports a failure a
# moment before it reports that it has stalled, or is rolling back.
_SETTLING = 0.25
# What we could not judge a moment ago, we may be unable to judge now.
_AFTER_CANNOT_JUDGE = 1.0
# The other replicas must have the new policy too.
_AFTER_POLICY = 1.0
_DEFAULT_INTERVAL = 600.0


class Recovery(StrEnum):
    """Why a failed object is woken."""

    KIND = "crd"
    NAMESPACE = "namespace"
    RIGHTS = "rights"
    HEALTH = "health"
    OUTAGE = "outage"
    WEBHOOK = "webhook"
    POLICY = "policy"


_REASONS = {
    MissingKind: Recovery.KIND,
    MissingNamespace: Recovery.NAMESPACE,
    MissingRight: Recovery.RIGHTS,
    UnhealthyObject: Recovery.HEALTH,
    UnansweredWebhook: Recovery.WEBHOOK,
    OwnDenial: Recovery.POLICY,
}
# We caused these, so they also get a ResourceSet woken, and a stalled release reset without a setting.
_OUR_DOING = (Recovery.OUTAGE, Recovery.POLICY)


@dataclass
class CauseIndex:
    """What is known of the causes of failures, beyond the objects in a WaitContext."""

    namespaces: set[str] = field(default_factory=set)
    """As `/name`."""
    has_all_namespaces: bool = False
    answers: dict[Question, bool] = field(default_factory=dict)
    reads_workloads: bool = False
    policy: PolicyVersion = field(default_factory=PolicyVersion)


class Outlook(NamedTuple):
    """How the causes of one failure stand."""

    gone: bool | None
    """None while an answer is outstanding."""
    awaits: tuple[Target | Question, ...] = ()
    """The causes that have gone, and the first that has not. Until that one goes, the rest do not matter."""


def recoverable_failure(obj: FluxObject, known: CauseIndex, *, reset_stalled: bool) -> Summary | None:
    """The object's failure, if we can tell when all of its causes have gone and may then wake it."""
    failure, reason = summarize(obj), failure_reason(obj)
    if reason is None or obj.remote or obj.suspended or obj.terminating:
        return None
    if failure.stalled:
        if not gives_up(obj.kind) or not (reset_stalled or reason in _OUR_DOING):
            return None
    elif current(obj, "Reconciling") and is_remediating(obj):  # Ready stays False meanwhile
        return None
    return failure if all(_can_tell(cause, obj, known) for cause in failure.causes) else None


def failure_reason(obj: FluxObject) -> Recovery | None:
    """None unless the object has failed in a way that we can explain, and may wake its kind for."""
    failure = summarize(obj)
    reason = _reason_for(failure) if failure.failed and failure.causes else None
    return reason if obj.kind in FLUX_KINDS or reason in _OUR_DOING else None


def is_counted_denial(obj: FluxObject) -> bool:
    """Such a release is reset although the denial stands. Helm has made room, so the next is not counted."""
    return obj.progress.counts_our_refusal and failure_reason(obj) is Recovery.POLICY


def _reason_for(failure: Summary) -> Recovery:
    reasons = [_REASONS[type(cause)] for cause in failure.causes if not isinstance(cause, OwnRefusal)]
    return Recovery.WEBHOOK if Recovery.WEBHOOK in reasons else next(iter(reasons), Recovery.OUTAGE)


def outlook(failure: Summary, context: WaitContext, known: CauseIndex) -> Outlook:
    awaits: list[Target | Question] = []
    for cause in failure.causes:
        if isinstance(cause, UnansweredWebhook):
            continue
        if isinstance(cause, OwnDenial):  # each change of the policy brings every waiter back
            if known.policy.may_lift(cause, failure.error.since if failure.error else None):
                continue
            return Outlook(False, tuple(awaits))
        awaits.append(awaited := _awaited(cause))
        gone = (
            _has_come(awaited, context, known) if isinstance(awaited, Target) else known.answers.get(awaited)
        )
        if not gone:
            return Outlook(gone, tuple(awaits))
    return Outlook(True, tuple(awaits))


def recovery_request(
    obj: FluxObject, failure: Summary, context: WaitContext, policy: str = ""
) -> WakeRequest | None:
    """For a failure whose causes have gone. None while something else would stop the run.

    `policy` identifies the one in force. A denial is tried once under each.
    """
    if not is_clear_to_run(obj, context) or source_obstacle(obj, context):
        return None
    reason = _reason_for(failure)
    causes = (
        [reason] if reason is Recovery.WEBHOOK else [_identity(cause, policy) for cause in failure.causes]
    )
    reset = failure.stalled or (obj.progress.counts_our_refusal and reason in _OUR_DOING)
    # A new spec or revision is a new attempt, and so is a release that has come to need a reset.
    attempt = [obj.uid, obj.generation, obj.progress.attempted, reset]
    if is_counted_denial(obj):  # Flux counts one for each release that fills the history
        attempt.append(obj.progress.release_digest)
    subjects = tuple(sorted({digest([attempt, str(cause)]) for cause in causes}))
    return request_for(obj, reason, [])._replace(
        evidence=subjects[0],
        subjects=subjects,
        grace=_grace(obj, failure, reason),
        reset=reset,
        retry_interval=obj.retry_interval or obj.interval or _DEFAULT_INTERVAL,
    )


def is_healthy(obj: FluxObject) -> bool:
    """Whether a Kustomization, HelmRelease or ResourceSet passes a health check."""
    ready = reconciler_of(obj.kind).is_ready(obj)
    return ready and not obj.terminating and not obj.progress.says("Reconciling", "True")


def _is_healthy_source(source: Source) -> bool:
    fetched = source.current and bool(source.revision) and not source.trouble
    return (fetched or source.static) and not source.terminating


def _can_tell(cause: FailureCause, obj: FluxObject, known: CauseIndex) -> bool:
    match cause:
        case UnhealthyObject(kind=kind, ref=ref):
            readable = kind in _WATCHED_KINDS or (known.reads_workloads and kind in WORKLOAD_KINDS)
            return readable and bool(namespace_of(ref))
        case MissingRight(user=user):
            # Flux acts only as an account of the object's namespace. A chart could name anyone, to learn
            # from a wake-up what they may do.
            return user.rpartition(":")[0] == f"system:serviceaccount:{namespace_of(obj.ref)}"
    return True


def _awaited(cause: MissingNamespace | Question) -> Target | Question:
    match cause:
        case MissingNamespace(name=name):
            return Target(NAMESPACE_KIND.name, f"/{name}")
        case UnhealthyObject(kind=kind, ref=ref):
            return Target(kind, ref) if kind in _WATCHED_KINDS else UnhealthyObject(kind, ref)
        case OwnRefusal():
            return IS_SERVING
    return cause


def _identity(cause: FailureCause, policy: str) -> object:
    """The same for every way in which Flux can word one cause."""
    if isinstance(cause, OwnDenial):
        return cause, policy
    return cause if isinstance(cause, UnansweredWebhook) else _awaited(cause)


def _has_come(target: Target, context: WaitContext, known: CauseIndex) -> bool | None:
    if not context.sees(target):
        return None
    if target.kind == NAMESPACE_KIND.name:
        return True if target.ref in known.namespaces else (False if known.has_all_namespaces else None)
    if source := context.sources.get(target):
        return _is_healthy_source(source)
    child = context.cluster.find(target)
    return child is not None and is_healthy(child)


def _grace(obj: FluxObject, failure: Summary, reason: Recovery) -> float:
    if reason is Recovery.WEBHOOK:
        return FIRST_RETRY
    if reason is Recovery.POLICY:
        return _AFTER_POLICY
    if any(isinstance(cause, OwnRefusal) and cause.answered for cause in failure.causes):
        return _AFTER_CANNOT_JUDGE
    may_stall = gives_up(obj.kind) and not failure.stalled
    return _SETTLING if may_stall or reason is Recovery.KIND else 0
