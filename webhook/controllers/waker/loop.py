"""Asks Flux to reconcile a waiting or failed object as soon as what it lacked is there.

Each decision is made from the cluster's present state, so it does not matter which events were missed.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any

from webhook.cluster.cache import Cache
from webhook.cluster.client import Client
from webhook.cluster.policy import PolicySource
from webhook.cluster.tasks import Signal
from webhook.controllers.waker.cause_watcher import CauseWatcher
from webhook.controllers.waker.poller import Poller
from webhook.controllers.waker.queue import PacedQueue
from webhook.controllers.waker.sender import Sender
from webhook.controllers.waker.source_watcher import SourceWatcher
from webhook.controllers.waker.waiters import Awaited, Waiter, WaiterIndex
from webhook.kinds.resourceset import RESOURCE_SET
from webhook.model.kinds import Kind
from webhook.model.kube.raw import namespace_of
from webhook.model.names import REQUESTED_AT
from webhook.model.objects import FluxObject, Target
from webhook.rules.policy import Policy
from webhook.rules.waits.summary import Summary, summarize
from webhook.rules.waits.waiting import WaitContext, awaited
from webhook.rules.wake.pacing import GUESSES, WakeHistory
from webhook.rules.wake.recovery import (
    CauseIndex,
    PolicyVersion,
    Recovery,
    failure_reason,
    outlook,
    recoverable_failure,
    recovery_request,
)
from webhook.rules.wake.relevance import HealthInput, expression_inputs
from webhook.rules.wake.waking import WakeRequest, least_gap, wake_requests

# A Flux controller runs four reconciles at once, each a fifth of a second at best: 20 a second.
_RATE, _BURST = 20, 100
# Guesses have a budget of their own, so that they never hold up a wake-up that will help.
_GUESS_RATE, _GUESS_BURST = 2, 10
_PLANS_BETWEEN_REVIEWS = 50


async def _assume_serving() -> bool:
    return True


class Waker:
    """The leader's. It takes every wait, and every failure but those that OutageWaker takes."""

    def __init__(
        self,
        client: Client,
        cache: Cache,
        policies: PolicySource,
        *,
        secrets: bool,
        workloads: bool = False,
        is_serving: Callable[[], Awaitable[bool]] = _assume_serving,
    ) -> None:
        self.context: WaitContext | None = None
        """What it knows of the cluster, while it runs."""
        self._client, self._cache, self._policies = client, cache, policies
        self._secrets, self._workloads, self._is_serving = secrets, workloads, is_serving

    async def run(self) -> None:
        self._started = time.time()
        self._stale: dict[Target, None] = {}
        self._enqueued = Signal()
        policy = PolicyVersion.found(self._policies.current, self._policies.stored)
        self._known = CauseIndex(reads_workloads=self._workloads, policy=policy)
        self._sender = Sender(self._client)
        self._poller = Poller(self._client, self._known.answers, self._notify, self._is_serving)
        self._sources = SourceWatcher(
            self._client, self._cache.cluster, self._source_changed, secrets=self._secrets
        )
        self.context = self._context = self._sources.context
        self._waiters = WaiterIndex(self._context, self._poller, self._enqueue)
        self._wakeups = PacedQueue(_RATE, _BURST, partial(self._wake, guess=False))
        self._guesses = PacedQueue(_GUESS_RATE, _GUESS_BURST, partial(self._wake, guess=True))
        self._cache.listeners.append(self._object_changed)
        self._cache.other_listeners[RESOURCE_SET].append(self._object_changed)
        try:
            async with asyncio.TaskGroup() as group:
                for loop in (self._poller.run, self._wakeups.run, self._guesses.run, self._follow_policy):
                    group.create_task(loop())
                await self._start_watches(group.create_task)
                for obj in self._cache.cluster.all_objects():
                    self._object_changed(obj.kind, obj.ref)
                await self._plan_forever()
        finally:
            self._cache.listeners.remove(self._object_changed)
            self._cache.other_listeners[RESOURCE_SET].remove(self._object_changed)
            self._waiters.clear()
            self.context = None

    async def _start_watches(self, start: Callable[[Coroutine[Any, Any, None]], object]) -> None:
        causes = CauseWatcher(self._client, self._known, self._notify, self._poller.group_changed)
        for watching in (causes.run(), self._sources.run(), self._sources.look_for(self._waiters.awaited)):
            start(watching)
        await self._sources.listed()

    def _takes(self, obj: FluxObject) -> bool:
        return bool(summarize(obj).wait) or failure_reason(obj) not in (None, Recovery.OUTAGE)

    def _object_changed(self, kind: Kind, ref: str) -> None:
        obj = self._cache.cluster.find(target := Target(kind.name, ref))
        self._context.note_outcome(target, obj)
        if obj and self._takes(obj):
            self._enqueue(target)
        else:
            self._waiters.remove(target)
            if obj is None:
                self._sender.forget(target)
            # A Kustomization is Ready=Unknown during every try, also one that ends in the same wait.
            elif not obj.progress.says("Ready", "Unknown") and self._remembers(obj):
                self._history(obj).end_wait(ready=obj.progress.says("Ready", "True"))
        self._waiters.object_changed(target)

    def _remembers(self, obj: FluxObject) -> bool:
        return obj.target in self._sender

    def _source_changed(self, target: Target | None) -> None:
        """None stands for all of them."""
        if target is None:
            self._waiters.notify_all()
            return
        self._waiters.object_changed(target)
        if target in self._sender:
            chart = self._context.sources.get(target)
            if chart is None:
                self._sender.forget(target)
            elif chart.current and not chart.trouble:
                self._sender.history(target, chart.request).end_wait(ready=True)

    def _notify(self, awaited: Awaited) -> None:
        self._waiters.notify(awaited)

    async def _follow_policy(self) -> None:
        while True:
            await self._policies.changed.until(partial(self._policy_is_not, self._known.policy.policy))
            self._known.policy = self._known.policy.then(self._policies.current, time.time())
            self._waiters.notify_all()

    def _policy_is_not(self, policy: Policy) -> bool:
        return self._policies.current is not policy

    def _enqueue(self, target: Target) -> None:
        self._stale[target] = None
        self._enqueued.fire()

    async def _plan_forever(self) -> None:
        while True:
            await self._enqueued.until(lambda: self._stale)
            stale, self._stale = self._stale, {}
            for count, target in enumerate(stale, 1):
                for wake in self._plan(target):
                    (self._guesses if wake.reason in GUESSES else self._wakeups).add(target)
                if count % _PLANS_BETWEEN_REVIEWS == 0:
                    await asyncio.sleep(0)

    def _plan(self, target: Target) -> list[WakeRequest]:
        """The wake-ups that are due for an object. A timer brings it back for those that are not yet."""
        obj = self._cache.cluster.find(target)
        if obj is None or not self._takes(obj):
            return []
        settings = self._policies.current.settings(namespace_of(obj.ref), obj.labels)
        gap = least_gap(obj, settings)
        if gap and summarize(obj).wait:
            waiter, wakes = self._register(obj), list(wake_requests(obj, self._context))
        elif gap and (
            failure := recoverable_failure(obj, self._known, reset_stalled=settings.wake.reset_stalled)
        ):
            waiter, wakes = self._plan_recovery(obj, failure)
        else:
            self._waiters.put(target, frozenset())  # only a change to itself or to the policy can help it
            return []
        now = time.time()
        waiter.first_seen = {wake.evidence: waiter.first_seen.get(wake.evidence, now) for wake in wakes}
        due = {wake: self._sender.due(wake, gap, waiter.first_seen[wake.evidence], now) for wake in wakes}
        if later := [at - now for at in due.values() if at is not None and at > now]:
            waiter.timer = asyncio.get_running_loop().call_later(min(later), self._enqueue, target)
        return [wake for wake, at in due.items() if at is not None and at <= now]

    def _plan_recovery(self, obj: FluxObject, failure: Summary) -> tuple[Waiter, list[WakeRequest]]:
        waiter = self._register(obj, *outlook(failure, self._context, self._known).awaits)
        # Registering drops the answers that are older than this failure.
        gone = outlook(failure, self._context, self._known).gone
        history = self._history(obj)
        history.lacked_at = time.time() if gone is False else max(history.lacked_at, self._known_lack(obj))
        wake = recovery_request(obj, failure, self._context, self._known.policy.identity) if gone else None
        return waiter, [wake] if wake else []

    def _known_lack(self, obj: FluxObject) -> float:
        """When a cause stood, if we know that without having seen it."""
        return 0

    def _register(self, obj: FluxObject, *causes: Awaited) -> Waiter:
        checked = (HealthInput(cause) for cause in causes if isinstance(cause, Target))
        awaits = frozenset((*awaited(obj, self._context), *expression_inputs(obj), *causes, *checked))
        return self._waiters.put(obj.target, awaits)

    def _history(self, obj: FluxObject) -> WakeHistory:
        return self._sender.history(obj.target, obj.annotations.get(REQUESTED_AT, ""))

    async def _wake(self, target: Target, *, guess: bool) -> bool:
        """The object may have changed while it was queued, so it is judged again."""
        wake = next((wake for wake in self._plan(target) if (wake.reason in GUESSES) == guess), None)
        if wake is None:
            return False
        await self._sender.send(wake)
        self._enqueue(target)
        return True
