"""Asks Flux to reconcile a waiting or failed object as soon as what it lacked is there.

Each decision is made from the cluster's present state, so it does not matter which events were missed.
"""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from aiolimiter import AsyncLimiter

from webhook.cluster.client import ApiError
from webhook.controllers.base import Controller, Parts, Queue, Result, backoff, limiter
from webhook.controllers.waiters import AT_ONCE, Awaited, Poller, Waiter, WaiterIndex
from webhook.kinds.resourceset import RESOURCE_SET
from webhook.model.kinds import CRD, NAMESPACE_KIND, Kind
from webhook.model.kube.raw import name_of, namespace_of
from webhook.model.names import REQUESTED_AT, RESET_AT
from webhook.model.objects import FluxObject, Target
from webhook.rules.waits.summary import Summary, summarize
from webhook.rules.waits.waiting import awaited
from webhook.rules.wake.pacing import GUESSES, WakeHistory, next_wakeup
from webhook.rules.wake.recovery import (
    PolicyVersion,
    Recovery,
    failure_reason,
    is_counted_denial,
    outlook,
    recoverable_failure,
    recovery_request,
)
from webhook.rules.wake.relevance import HealthInput, expression_inputs
from webhook.rules.wake.waking import WakeRequest, least_gap, wake_requests
from webhook.server import metrics

log = logging.getLogger(__name__)

# A Flux controller runs four reconciles at once, each a fifth of a second at best: 20 a second.
_RATE, _BURST = 20, 100
# Guesses have a budget of their own, so that they never hold up a wake-up that will help.
_GUESS_RATE, _GUESS_BURST = 2, 10


class Waker(Controller):
    """The leader's takes every wait and failure. On the other replicas it takes only what we made fail.

    After a crash there is no leader until the old lease has run out, and only a replica itself knows that it
    could not judge. A wake-up carries a resourceVersion, so only one replica's is stored.
    """

    name = "waker"
    on_every_replica = True

    async def start(self) -> None:
        causes = self.parts.causes
        self._began, self._context, self._known = self.now(), causes.context, causes.known
        self._known.policy = PolicyVersion.found(self.policies.current, self.policies.stored)
        self._sender = _Sender(self.parts)
        self._poller = Poller(self.parts, lambda question: self._waiters.notify(question))
        self._waiters: WaiterIndex = WaiterIndex(self._context, self._poller, self.queue.add)
        causes.awaited = self._waiters.awaited
        self._wakeups = self._paced(limiter(at_once=_BURST, per_second=_RATE), guess=False)
        self._guesses = self._paced(limiter(at_once=_GUESS_BURST, per_second=_GUESS_RATE), guess=True)
        self.spawn(self._wakeups.run())
        self.spawn(self._guesses.run())
        for queue in self._poller.queues.values():
            self.spawn(queue.run())
        self.listen(self.cache.listeners, self._object_changed)
        self.listen(self.cache.other_listeners[RESOURCE_SET], self._object_changed)
        self.listen(causes.listeners, self._cause_changed)
        self._cause_changed(None)

    def targets(self) -> Iterable[Target]:
        return self._waiters.targets

    def policy_changed(self) -> None:
        self._known.policy = self._known.policy.then(self.policies.current, self.now())
        super().policy_changed()

    async def reconcile(self, target: Target) -> Result:
        due, now = self._plan(target), self.now()
        for wake, at in due.items():
            if at <= now:
                (self._guesses if wake.reason in GUESSES else self._wakeups).add(target)
        return min((at - now for at in due.values() if at > now), default=None)

    def _takes(self, obj: FluxObject) -> bool:
        """For an outage the cache is enough: Flux itself checks the source and values when it runs."""
        return _is_stuck(obj) if self.parts.causes.are_watched else failure_reason(obj) is Recovery.OUTAGE

    def _object_changed(self, kind: Kind, ref: str) -> None:
        obj = self.cache.cluster.find(target := Target(kind.name, ref))
        self._context.note_outcome(target, obj)
        if obj and self._takes(obj):
            self.queue.add(target)
        else:
            self._waiters.remove(target)
            self.queue.forget(target)
            if obj is None:
                self._sender.forget(target)
            # A Kustomization is Ready=Unknown during every try, also one that ends in the same wait.
            elif self._remembers(obj) and not (obj.progress.says("Ready", "Unknown") or _is_stuck(obj)):
                self._history(obj).end_wait(ready=obj.progress.says("Ready", "True"))
        self._waiters.object_changed(target)

    def _remembers(self, obj: FluxObject) -> bool:
        """It must also see the end of a failure for which another replica sent the wake-up."""
        return obj.target in self._sender or f":{Recovery.OUTAGE}:" in obj.annotations.get(REQUESTED_AT, "")

    def _cause_changed(self, target: Target | None) -> None:
        if target is None:
            for obj in self.cache.cluster.all_objects():
                self._object_changed(obj.kind, obj.ref)
        elif target.kind == CRD.name:
            self._poller.group_changed(name_of(target.ref).partition(".")[2])
        elif target.kind == NAMESPACE_KIND.name:
            self._waiters.notify(target)
        else:
            self._source_changed(target)

    def _source_changed(self, target: Target) -> None:
        self._waiters.object_changed(target)
        if target in self._sender:
            chart = self._context.sources.get(target)
            if chart is None:
                self._sender.forget(target)
            elif chart.current and not chart.trouble:
                self._sender.history(target, chart.request).end_wait(ready=True)

    def _plan(self, target: Target) -> dict[WakeRequest, float]:
        """The wake-ups that an object should get, each with its time."""
        obj = self.cache.cluster.find(target)
        if obj is None or not self._takes(obj):
            return {}
        settings = self.policies.current.settings(namespace_of(obj.ref), obj.labels)
        gap = least_gap(obj, settings)
        if gap and summarize(obj).wait:
            waiter, wakes = self._register(obj), list(wake_requests(obj, self._context))
        elif gap and (
            failure := recoverable_failure(obj, self._known, reset_stalled=settings.wake.reset_stalled)
        ):
            waiter, wakes = self._plan_recovery(obj, failure)
        else:
            self._waiters.put(target, frozenset())  # only a change to itself or to the policy can help it
            return {}
        now = self.now()
        waiter.first_seen = {wake.evidence: waiter.first_seen.get(wake.evidence, now) for wake in wakes}
        due = {wake: self._sender.due(wake, gap, waiter.first_seen[wake.evidence], now) for wake in wakes}
        return {wake: at for wake, at in due.items() if at is not None}

    def _plan_recovery(self, obj: FluxObject, failure: Summary) -> tuple[Waiter, list[WakeRequest]]:
        waiter = self._register(obj, *outlook(failure, self._context, self._known).awaits)
        # Registering drops the answers that are older than this failure.
        gone = outlook(failure, self._context, self._known).gone
        history = self._history(obj)
        history.lacked_at = self.now() if gone is False else max(history.lacked_at, self._known_lack(obj))
        if not (gone or is_counted_denial(obj)):
            return waiter, []
        wake = recovery_request(obj, failure, self._context, self._known.policy.identity)
        return waiter, [wake] if wake else []

    def _known_lack(self, obj: FluxObject) -> float:
        """When a cause stood unseen: a probe shows neither our refusal, nor one from before we began."""
        if failure_reason(obj) is not Recovery.OUTAGE:
            return 0
        ready = obj.progress.condition("Ready")
        failed_at = (ready and ready.since) or 0
        return max(self.parts.could_not_judge_at(), failed_at if failed_at < self._began else 0)

    def _register(self, obj: FluxObject, *causes: Awaited) -> Waiter:
        checked = (HealthInput(cause) for cause in causes if isinstance(cause, Target))
        awaits = frozenset((*awaited(obj, self._context), *expression_inputs(obj), *causes, *checked))
        return self._waiters.put(obj.target, awaits)

    def _history(self, obj: FluxObject) -> WakeHistory:
        return self._sender.history(obj.target, obj.annotations.get(REQUESTED_AT, ""))

    def _paced(self, writes: AsyncLimiter, *, guess: bool) -> Queue[Target]:
        return Queue(self.name, partial(self._wake, writes, guess=guess), AT_ONCE)

    async def _wake(self, writes: AsyncLimiter, target: Target, *, guess: bool) -> None:
        """The object may have changed while it waited, so it is judged again. Then it costs no write."""
        if wake := self._due(target, guess=guess):
            waits = not writes.has_capacity()
            await writes.acquire()
            if wake := self._due(target, guess=guess) if waits else wake:
                await self._sender.send(wake)
        self.queue.add(target)

    def _due(self, target: Target, *, guess: bool) -> WakeRequest | None:
        due, now = self._plan(target), self.now()
        return next(
            (wake for wake, at in due.items() if at <= now and (wake.reason in GUESSES) == guess), None
        )


def _is_stuck(obj: FluxObject) -> bool:
    return bool(summarize(obj).wait or failure_reason(obj))


@dataclass(slots=True)
class _Recipient:
    history: WakeHistory = field(default_factory=WakeHistory)
    version: int = 0
    """The resourceVersion that the latest patch was for. It is not patched twice."""
    errors: int = 0
    not_before: float = 0


class _Sender:
    """Writes wake-ups, and remembers them."""

    def __init__(self, parts: Parts) -> None:
        self._client, self._now = parts.client, parts.clock.now
        self._recipients: dict[Target, _Recipient] = {}

    def __contains__(self, target: Target) -> bool:
        return target in self._recipients

    def history(self, target: Target, request: str) -> WakeHistory:
        """`request` is the object's `requestedAt`. An object that was never woken takes no memory."""
        recipient = self._recipients.get(target) or _Recipient()
        recipient.history.read(request)
        if recipient.history.last:
            self._recipients[target] = recipient
        return recipient.history

    def forget(self, target: Target) -> None:
        self._recipients.pop(target, None)

    def due(self, wake: WakeRequest, gap: float, since: float, now: float) -> float | None:
        at = self.history(wake.target, wake.request).due(wake, gap, since, now)
        recipient = self._recipients.get(wake.target)
        if at is None or recipient is None:
            return at
        return None if recipient.version == wake.version else max(at, recipient.not_before)

    async def send(self, wake: WakeRequest) -> None:
        recipient = self._recipients.setdefault(wake.target, _Recipient())
        history = recipient.history
        before = history.last, dict(history.woken_for)
        wakeup = next_wakeup(wake, history.last, self._now())
        # Recorded first, as Flux's run can be seen before the patch returns.
        history.add(wakeup, wake.subjects)
        recipient.version = wake.version
        # helm-controller resets a release only if both annotations have the same value.
        annotations = dict.fromkeys((REQUESTED_AT, RESET_AT) if wake.reset else (REQUESTED_AT,), str(wakeup))
        # With the resourceVersion, the patch fails if Flux has started or a user has made a request.
        metadata = {"resourceVersion": str(wake.version), "annotations": annotations}
        try:
            await self._client.patch(wake.kind, wake.ref, {"metadata": metadata})
        except ApiError as error:
            history.restore(*before)
            if error.status not in (404, 409):
                log.warning("cannot wake %s: %s", wake.target, error)
                recipient.errors += 1
                recipient.version, recipient.not_before = 0, self._now() + backoff(recipient.errors, first=1)
        else:
            recipient.errors = 0
            metrics.WAKEUPS.labels(wake.kind.name, wake.reason).inc()
            log.info("%s %s (%s)", "reset" if wake.reset else "woke", wake.target, wake.reason)
