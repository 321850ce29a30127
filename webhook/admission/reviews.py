"""From a parsed review to its response. The uid, the encoding, logging and crash recovery are all here."""

import base64
import json
import logging
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from webhook.admission.batched_dry_run import resting_on_batch
from webhook.admission.hook import ANY_KIND, CREATE_OR_UPDATE, AdmissionHook, FailurePolicy
from webhook.admission.releases import endangered_release
from webhook.admission.write import CannotJudge, Ruling, Verdict, Write
from webhook.cluster.events import Events
from webhook.cluster.policy import PolicySource
from webhook.kinds import KINDS_BY_NAME
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.model.failure_messages import CANNOT_JUDGE
from webhook.model.findings import Finding, plain, shorten
from webhook.model.kinds import Kind
from webhook.model.kube.raw import annotations_of, labels_of, mapping, ref_of, text
from webhook.model.kube.review import AdmissionRequest, AdmissionResponse, Denial
from webhook.model.names import IGNORE, Action
from webhook.model.settings import denies
from webhook.rules.explain.notices import WRITE_DENIED
from webhook.rules.graph.advice import SPARED
from webhook.rules.graph.decision import spared
from webhook.server import metrics

log = logging.getLogger(__name__)

# The API server passes on 4,096 characters of warnings.
_MOST_WARNINGS = 15
# Flux copies a denial into a condition, whose message may have 32,768 characters.
_DENIAL_LIMIT = 20_000
_NOT_JUDGED = "WriteNotJudged"
_DECISIONS = {Action.ENFORCE: "denied", Action.WARN: "warned", Action.AUDIT: "audited"}


@dataclass
class RouteReviewer:
    """Answers the reviews that arrive on one route."""

    path: str
    hooks: Sequence[AdmissionHook]
    policies: PolicySource
    events: Events
    registered_failure_policy: Callable[[str], str]
    """A hook's failurePolicy in this cluster, by its name. Empty if it is not registered."""
    could_not_judge_at: float = 0
    """When it last asked a writer to retry, other than for a bug."""

    def __post_init__(self) -> None:
        self.shortest_timeout = min(hook.timeout for hook in self.hooks)
        self._hooks = {
            (kind.group, kind.name, match.subresource): (kind, hook)
            for hook in reversed(self.hooks)  # of two hooks for one kind, the first answers for both
            for match in hook.matches
            for kind in match.kinds
        }

    async def answer(self, request: AdmissionRequest, timeout: float) -> AdmissionResponse:
        found = self._hooks.get((request.kind.group, request.kind.kind, request.sub_resource or ""))
        obj = request.object if request.operation in CREATE_OR_UPDATE else None
        if request.operation == "DELETE" and (found := self._hooks.get((ANY_KIND.group, ANY_KIND.name, ""))):
            found, obj = (Kind(request.kind.group, request.kind.kind, ""), found[1]), request.old_object
        if found is None or obj is None:
            return AdmissionResponse(uid=request.uid, allowed=True)
        kind, hook = found
        if request.namespace and obj is request.object:
            mapping(obj, "metadata").setdefault("namespace", request.namespace)
        policy = self.policies.current
        settings = policy.settings(text(obj, "metadata", "namespace"), labels_of(obj))
        write = Write(request, kind, obj, request.old_object, policy, settings, timeout, self.policies)
        try:
            if write.dry_run:
                write = hook.services.batches.under_own_policy(write)
            verdict = await hook.review(write)
            if write.policy is not policy:
                verdict.rulings = [resting_on_batch(ruling) for ruling in verdict.rulings]
            if (
                denies(verdict.rulings)
                and hook.may_spare(write)
                and await endangered_release(hook.services, write)
            ):
                verdict.rulings = spared(verdict.rulings)
            return self._respond(hook, write, verdict)
        except CannotJudge as error:
            self.could_not_judge_at = time.time()
            return await self._ask_to_retry(hook, write, str(error))
        except Exception:
            metrics.ERRORS.labels(self.path.split("/")[1]).inc()
            log.exception("a rule failed", extra={"fields": _fields(write) | {"hook": hook.name}})
            return await self._after_crash(hook, write)

    async def _after_crash(self, hook: AdmissionHook, write: Write) -> AdmissionResponse:
        """Do what the API server would do if the hook were down, but deny with 403 instead of its 500."""
        failure_policy = self.registered_failure_policy(hook.name) or hook.failure_policy
        if failure_policy == FailurePolicy.FAIL and hook.is_enforcing(write):
            return await self._ask_to_retry(hook, write, "it ran into a bug, which its log shows")
        return AdmissionResponse(uid=write.request.uid, allowed=True)

    async def _ask_to_retry(self, hook: AdmissionHook, write: Write, reason: str) -> AdmissionResponse:
        subject, dry_run = f"{write.kind} {ref_of(write.object)}", str(write.dry_run).lower()
        if hook.may_spare(write) and (release := await endangered_release(hook.services, write)):
            metrics.DECISIONS.labels("cannot-judge", "excused", dry_run).inc()
            log.info("excused", extra={"fields": _fields(write) | {"rule": "cannot-judge"}})
            message = f"{subject}: fluxward could not judge this write: {reason}. {SPARED}"
            self.events.announce(HELM_RELEASE, release, "", _NOT_JUDGED, message, warning=True)
            return AdmissionResponse(uid=write.request.uid, allowed=True)
        metrics.DECISIONS.labels("cannot-judge", "denied", dry_run).inc()
        return _deny(hook, write, "cannot-judge", f"{subject}: {CANNOT_JUDGE}: {reason}. Please retry.")

    def _respond(self, hook: AdmissionHook, write: Write, verdict: Verdict) -> AdmissionResponse:
        if verdict.refusal:
            return AdmissionResponse(
                uid=write.request.uid, allowed=False, status=Denial(message=verdict.refusal)
            )
        response = AdmissionResponse(uid=write.request.uid, allowed=True)
        rulings = [ruling for ruling in verdict.rulings if not _is_ignored(write, ruling)]
        for ruling in rulings:
            _count(write, ruling)
        if denials := [ruling.finding for ruling in rulings if ruling.action is Action.ENFORCE]:
            message = " ".join(finding.message for finding in denials[:_MOST_WARNINGS])
            response = _deny(hook, write, denials[0].rule, message)
            self._report_denial(write, denials[0])
        elif verdict.patch:
            response.patch = base64.b64encode(json.dumps(verdict.patch).encode()).decode()
            response.patch_type = "JSONPatch"
        if warnings := [ruling.finding for ruling in rulings if ruling.action is Action.WARN]:
            response.warnings = [finding.warning for finding in warnings[:_MOST_WARNINGS]]
            if response.allowed and not write.dry_run:
                # Nobody reads the warnings that Flux receives.
                for finding in warnings[:_MOST_WARNINGS]:
                    self.events.report(finding, text(write.object, "metadata", "uid"))
        return response

    def _report_denial(self, write: Write, finding: Finding) -> None:
        """Nobody sees what an applier is told. A dry run must leave no trace, so the leader reports those."""
        applier = None if write.dry_run or write.request.sub_resource else write.applier
        if applier is None:
            return
        kind, ref = (
            (write.kind, ref_of(write.old))
            if write.old
            else (KINDS_BY_NAME[applier.owner_kind], applier.owner)
        )
        uid = text(write.old, "metadata", "uid")
        self.events.announce(kind, ref, uid, WRITE_DENIED, finding.message, warning=True, renew=True)


def reviewers_by_path(
    hooks: Iterable[AdmissionHook],
    policies: PolicySource,
    events: Events,
    registered_failure_policy: Callable[[str], str],
) -> dict[str, RouteReviewer]:
    routes: dict[str, list[AdmissionHook]] = {}
    for hook in hooks:
        for path in (hook.path, *hook.other_paths):
            routes.setdefault(path, []).append(hook)
    return {
        path: RouteReviewer(path, listed, policies, events, registered_failure_policy)
        for path, listed in routes.items()
    }


def _is_ignored(write: Write, ruling: Ruling) -> bool:
    if ruling.action is Action.ENFORCE:
        return False
    annotations = annotations_of(write.object)
    return IGNORE in annotations and write.settings.action(ruling.finding, annotations) is Action.OFF


def _deny(hook: AdmissionHook, write: Write, rule: str, message: str) -> AdmissionResponse:
    message = plain(shorten(message, _DENIAL_LIMIT))
    reason = {} if hook.sees_secrets else {"reason": shorten(message, 2000)}
    log.info("denied", extra={"fields": _fields(write) | {"rule": rule, **reason}})
    return AdmissionResponse(uid=write.request.uid, allowed=False, status=Denial(message=message))


def _count(write: Write, ruling: Ruling) -> None:
    if decision := "excused" if ruling.excused else _DECISIONS.get(ruling.action):
        metrics.DECISIONS.labels(ruling.finding.rule, decision, str(write.dry_run).lower()).inc()
    if ruling.excused and not write.dry_run:
        log.info("excused", extra={"fields": _fields(write) | {"rule": ruling.finding.rule}})


def _fields(write: Write) -> dict[str, object]:
    return {
        "kind": write.kind.name,
        "object": shorten(ref_of(write.object), 320),
        "user": shorten(write.request.user_info.username, 320),
        "operation": write.request.operation,
        "dry_run": write.dry_run,
    }
