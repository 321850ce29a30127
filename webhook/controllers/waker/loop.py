"""Asks Flux to reconcile a waiting object as soon as what it waits for is there.

Each decision is made from the cluster's present state, so it does not matter which events were missed.
"""

import asyncio
import logging
import time
from dataclasses import dataclass, field
from functools import partial

from webhook import metrics
from webhook.cluster.cache import Cache
from webhook.cluster.client import ApiError, Client
from webhook.cluster.policy import PolicySource
from webhook.cluster.tasks import Signal
from webhook.controllers.waker.queue import PacedQueue
from webhook.controllers.waker.source_watcher import SourceWatcher
from webhook.kinds import KINDS_BY_NAME
from webhook.model.kinds import Kind
from webhook.model.names import REQUESTED_AT
from webhook.model.objects import FluxObject, Target
from webhook.model.raw import namespace_of
from webhook.rules.policy import Policy
from webhook.rules.waits.pacing import Wakeup, due, next_wakeup, read_wakeup
from webhook.rules.waits.waiting import awaited, reported_wait
from webhook.rules.waits.waking import RETRY, WakeRequest, least_gap, wake_requests

log = logging.getLogger(__name__)

# A Flux controller runs four reconciles at once, each a fifth of a second at best: 20 a second.
_RATE, _BURST = 20, 100
# Retries are guesses. They have a budget of their own, so that they never hold up a wake-up that will help.
_RETRY_RATE, _RETRY_BURST = 2, 10
_LONGEST_ERROR_PAUSE = 60.0
_PLANS_BETWEEN_REVIEWS = 50


@dataclass(slots=True)
class _Waiter:
    awaits: frozenset[Target] = frozenset()
    first_seen: dict[str, float] = field(default_factory=dict)
    """By evidence."""
    timer: asyncio.TimerHandle | None = None


@dataclass(slots=True)
class _Sent:
    """What this leader has sent to one object."""

    last: Wakeup | None = None
    version: int = 0
    """The resourceVersion that the latest patch was for. It is not patched twice."""
    error_pause: float = 0
    not_before: float = 0


class Waker:
    def __init__(self, client: Client, cache: Cache, policies: PolicySource, *, secrets: bool) -> None:
        self._client, self._cache, self._policies, self._secrets = client, cache, policies, secrets

    async def run(self) -> None:
        self._waiters: dict[Target, _Waiter] = {}
        self._awaited_by: dict[Target, set[Target]] = {}
        self._sent: dict[Target, _Sent] = {}
        self._stale: dict[Target, None] = {}
        self._stirred = Signal()
        self._supplies = SourceWatcher(
            self._client, self._cache.world, self._supply_changed, secrets=self._secrets
        )
        self._wakeups = PacedQueue(_RATE, _BURST, partial(self._wake, retries=False))
        self._retries = PacedQueue(_RETRY_RATE, _RETRY_BURST, partial(self._wake, retries=True))
        self._cache.listeners.append(self._object_changed)
        try:
            async with asyncio.TaskGroup() as group:
                for loop in (self._supplies.run, self._wakeups.run, self._retries.run, self._follow_policy):
                    group.create_task(loop())
                group.create_task(self._supplies.look_for(self._awaited_by))
                await self._supplies.listed()
                for kind, topology in self._cache.world.items():
                    for ref in topology.objects:
                        self._object_changed(kind, ref)
                await self._plan_forever()
        finally:
            self._cache.listeners.remove(self._object_changed)
            for target in list(self._waiters):
                self._release(target)

    def _object_changed(self, kind: Kind, ref: str) -> None:
        target, obj = Target(kind.name, ref), self._cache.world[kind].objects.get(ref)
        self._supplies.view.note_outcome(target, obj)
        if obj and reported_wait(obj):
            self._stir(target)
        else:
            self._release(target)
            if obj is None:
                self._sent.pop(target, None)
            # A Kustomization is Ready=Unknown during every try, also one that ends in the same wait.
            elif not obj.progress.says("Ready", "Unknown"):
                self._note_end_of_wait(target)
        self._supply_changed(target)

    def _supply_changed(self, target: Target | None) -> None:
        """None stands for all of them."""
        for waiter in self._waiters if target is None else self._awaited_by.get(target, ()):
            self._stir(waiter)
        if target in self._sent and target.kind not in KINDS_BY_NAME:
            chart = self._supplies.view.sources.get(target)
            if chart is None:
                del self._sent[target]
            elif chart.current and not chart.trouble:
                self._note_end_of_wait(target)

    def _note_end_of_wait(self, target: Target) -> None:
        if (sent := self._sent.get(target)) and sent.last:
            sent.last = sent.last._replace(streak=0)

    async def _follow_policy(self) -> None:
        while True:
            await self._policies.changed.until(partial(self._policy_is_not, self._policies.current))
            self._supply_changed(None)

    def _policy_is_not(self, policy: Policy) -> bool:
        return self._policies.current is not policy

    def _stir(self, target: Target) -> None:
        self._stale[target] = None
        self._stirred.fire()

    async def _plan_forever(self) -> None:
        while True:
            await self._stirred.until(lambda: self._stale)
            stale, self._stale = self._stale, {}
            for count, target in enumerate(stale, 1):
                for call in self._plan(target):
                    (self._retries if call.reason == RETRY else self._wakeups).add(target)
                if count % _PLANS_BETWEEN_REVIEWS == 0:
                    await asyncio.sleep(0)

    def _plan(self, target: Target) -> list[WakeRequest]:
        """The calls that are due for an object. A timer brings it back for those that are not yet."""
        obj = self._cache.world[KINDS_BY_NAME[target.kind]].objects.get(target.ref)
        if obj is None or not reported_wait(obj):
            return []
        waiter = self._hold(obj)
        gap = least_gap(obj, self._policies.current.settings(namespace_of(obj.ref), obj.labels))
        if gap is None:
            return []
        now, calls = time.time(), list(wake_requests(obj, self._supplies.view))
        waiter.first_seen = {call.evidence: waiter.first_seen.get(call.evidence, now) for call in calls}
        times = {}
        for call in calls:
            sent = self._sent.get(call.target) or _Sent()
            at = due(call, gap, sent.last or read_wakeup(call.request), waiter.first_seen[call.evidence], now)
            if at is not None and sent.version != call.version:
                times[call] = max(at, sent.not_before)
        if later := [at - now for at in times.values() if at > now]:
            waiter.timer = asyncio.get_running_loop().call_later(min(later), self._stir, target)
        return [call for call, at in times.items() if at <= now]

    def _hold(self, obj: FluxObject) -> _Waiter:
        """Note what the object waits for, so that a change to any of it brings the object back."""
        waiter = self._waiters.setdefault(obj.target, _Waiter())
        if waiter.timer:
            waiter.timer.cancel()
        awaits = frozenset(awaited(obj, self._supplies.view))
        self._index(obj.target, waiter, awaits)
        return waiter

    def _release(self, target: Target) -> None:
        if waiter := self._waiters.pop(target, None):
            if waiter.timer:
                waiter.timer.cancel()
            self._index(target, waiter, frozenset())

    def _index(self, target: Target, waiter: _Waiter, awaits: frozenset[Target]) -> None:
        for added in awaits - waiter.awaits:
            self._awaited_by.setdefault(added, set()).add(target)
        for removed in waiter.awaits - awaits:
            self._awaited_by[removed].remove(target)
            if not self._awaited_by[removed]:
                del self._awaited_by[removed]
        waiter.awaits = awaits

    async def _wake(self, target: Target, *, retries: bool) -> bool:
        """The object may have changed while it was queued, so it is judged again."""
        call = next((call for call in self._plan(target) if (call.reason == RETRY) == retries), None)
        if call is None:
            return False
        sent = self._sent.setdefault(call.target, _Sent())
        before = sent.last
        wakeup = next_wakeup(call, before or read_wakeup(call.request), time.time())
        sent.last, sent.version = wakeup, call.version
        # With the resourceVersion, the patch fails if Flux has started or a user has made a request.
        metadata = {"resourceVersion": str(call.version), "annotations": {REQUESTED_AT: str(wakeup)}}
        try:
            await self._client.patch(call.kind, call.ref, {"metadata": metadata})
        except ApiError as error:
            sent.last = before
            if error.status not in (404, 409):
                log.warning("cannot wake %s: %s", call.target, error)
                sent.error_pause = min(max(1, 2 * sent.error_pause), _LONGEST_ERROR_PAUSE)
                sent.version, sent.not_before = 0, time.time() + sent.error_pause
        else:
            sent.error_pause = 0
            metrics.WAKEUPS.labels(call.kind.name, call.reason).inc()
            log.info("woke %s (%s)", call.target, call.reason)
        self._stir(target)
        return True
