"""Holds Kustomizations and HelmReleases outside their windows and during freezes, and releases them again."""

import asyncio
import logging
import math
import time
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from webhook import metrics
from webhook.cluster.cache import Cache
from webhook.cluster.client import ApiError, Client
from webhook.cluster.events import Events
from webhook.cluster.holds.reads import HoldReader
from webhook.cluster.policy import PolicySource
from webhook.cluster.tasks import Signal
from webhook.model.hold import hold_of
from webhook.model.kinds import Kind
from webhook.model.objects import Target, owners_of
from webhook.model.raw import Json, labels_of
from webhook.rules.windows.coverage import Coverage
from webhook.rules.windows.hold_context import HoldContext
from webhook.rules.windows.hold_notices import notices_of
from webhook.rules.windows.holding import HoldDecision, HoldPlan, HoldState, can_hold, has_record
from webhook.rules.windows.restrictions import Restrictions, next_boundary, restrictions_of

log = logging.getLogger(__name__)

# Each write makes Flux reconcile. A hundred go out at once, and the rest at this rate.
_BURST, _PER_SECOND, _AT_ONCE = 100, 25, 16
# Nothing signals the end of a grace period, or a change to a source or a namespace.
_BUSY_GAP, _LONGEST_GAP = 1.0, 5.0
_BUSY_STATES = (HoldState.FINISHING, HoldState.WAITING)
# Between passes it waits this many times a pass's own length, which holds it to a tenth of a core.
_REST = 10
_OBJECTS_BETWEEN_REVIEWS = 100
_RETRY_AFTER = 5.0


class _LastWrite(NamedTuple):
    version: int
    """Of the object that was written to. While the cache still has that one, the write is not repeated."""
    retry_at: float = math.inf


class HoldController:
    def __init__(
        self,
        client: Client,
        cache: Cache,
        policies: PolicySource,
        events: Events,
        configurations: Callable[[], list[Json]],
    ) -> None:
        self._client, self._cache, self._policies, self._events = client, cache, policies, events
        self._configurations, self._reader = configurations, HoldReader(client)
        self._decisions: dict[Target, HoldDecision] = {}
        self._attempts: dict[Target, _LastWrite] = {}
        self._due, self._enqueued = True, Signal()
        self._tokens, self._tokens_at = float(_BURST), time.monotonic()
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self._planning_seconds = 0.0
        self._busy = False
        """A write is due or has failed, or an object waits for a run or for another object."""

    async def run(self) -> None:
        self._cache.listeners.append(self._on_change)
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._follow_policy())
                await self._passes()
        finally:
            self._cache.listeners.remove(self._on_change)
            metrics.HOLDS.clear()
            metrics.HOLD_DELAY.clear()

    def _on_change(self, kind: Kind, ref: str) -> None:
        """The status writes of objects that are open, or have no window, need no pass."""
        obj, policy = self._cache.world[kind].objects.get(ref), self._policies.current.spec
        decision = self._decisions.get(Target(kind.name, ref))
        if self._busy or (decision and decision.closure) or (obj and has_record(obj)):
            self._enqueue()
        elif obj and can_hold(policy):
            known = decision.restrictions if decision else Restrictions()
            if restrictions_of(obj, self._cache.world, policy, time.time()) != known:
                self._enqueue()

    def _enqueue(self) -> None:
        self._due = True
        self._enqueued.fire()

    async def _follow_policy(self) -> None:
        while True:
            seen = self._policies.current
            await self._policies.changed.until(lambda: self._policies.current is not seen)  # noqa: B023
            self._enqueue()

    async def _passes(self) -> None:
        while True:
            self._due, self._planning_seconds, began = False, 0.0, time.time()
            # The defaults stand in for a policy that cannot be read, and they would end every freeze.
            policies = self._policies
            unknown = policies.problem and not policies.last_good and not policies.current.spec.audit_only
            self._busy = not unknown and await self._pass(began)
            moments = [
                began + (_BUSY_GAP if self._busy else _LONGEST_GAP),
                next_boundary(policies.current.spec, began),
            ]
            moments += [item.allowance.until for item in self._decisions.values() if item.allowance]
            next_pass = min(moment for moment in moments if moment and moment > began)
            await asyncio.sleep(min(_REST * self._planning_seconds, next_pass - time.time()))
            await self._enqueued.until(lambda: self._due, max(0.001, next_pass - time.time()))

    async def _pass(self, now: float) -> bool:
        """Returns whether something is still under way."""
        context = HoldContext(
            self._cache.world,
            self._policies.current.spec,
            now,
            Coverage.of(self._configurations()),
            owners_of(labels_of(self._policies.stored or {})),
        )
        decisions = self._decisions = await self._reader.decide(context, lambda: self._plan(context))
        self._attempts = {
            target: attempt
            for target, attempt in self._attempts.items()
            if target in decisions and decisions[target].obj.version == attempt.version
        }
        began = time.process_time()
        self._publish(now)
        writes = [(item, patch) for item in decisions.values() if (patch := self._patch(item, now))]
        writes.sort(key=lambda write: ("spec" not in write[1], self._depth(write[0])))
        self._planning_seconds += time.process_time() - began
        await asyncio.gather(*(self._write(*write) for write in writes[: self._take_tokens(len(writes))]))
        return bool(writes or self._attempts) or any(
            item.state in _BUSY_STATES for item in decisions.values()
        )

    async def _plan(self, context: HoldContext) -> dict[Target, HoldDecision]:
        plan = HoldPlan(context, self._decisions)
        objects = [obj for index in context.cluster.values() for obj in index.objects.values()]
        for start in range(0, len(objects), _OBJECTS_BETWEEN_REVIEWS):
            began = time.process_time()
            plan.add(objects[start : start + _OBJECTS_BETWEEN_REVIEWS])
            self._planning_seconds += time.process_time() - began
            await asyncio.sleep(0)
        began = time.process_time()
        decisions = plan.finish()
        self._planning_seconds += time.process_time() - began
        return decisions

    def _patch(self, decision: HoldDecision, now: float) -> Json | None:
        attempt = self._attempts.get(decision.obj.target)
        return None if attempt and now < attempt.retry_at else decision.patch()

    def _depth(self, decision: HoldDecision) -> tuple[bool, int]:
        """Objects with no owner come first, and dependencies before their dependents."""
        obj = decision.obj
        return bool(obj.owners), self._cache.world[obj.kind].graph.below(obj.ref)

    def _take_tokens(self, wanted: int) -> int:
        now = time.monotonic()
        self._tokens = min(_BURST, self._tokens + (now - self._tokens_at) * _PER_SECOND)
        taken = min(wanted, int(self._tokens))
        self._tokens, self._tokens_at = self._tokens - taken, now
        return taken

    async def _write(self, decision: HoldDecision, patch: Json) -> None:
        obj, action = decision.obj, _action(decision)
        self._attempts[obj.target] = _LastWrite(obj.version)
        try:
            async with self._turns:
                await self._client.patch(obj.kind, obj.ref, patch)
        except ApiError as error:
            # After a conflict, the change that caused it is on its way to the cache.
            self._attempts[obj.target] = _LastWrite(obj.version, time.time() + _RETRY_AFTER)
            if error.status not in (404, 409):
                metrics.HOLD_WRITES.labels(action, "failed").inc()
                log.warning("cannot %s %s: %s", action, obj.target, error)
        else:
            metrics.HOLD_WRITES.labels(action, "stored").inc()
            if action != "update":
                cause = hold.cause if (hold := decision.hold or hold_of(obj)) else ""
                log.info(action, extra={"fields": {"kind": obj.kind.name, "object": obj.ref, "cause": cause}})

    def _publish(self, now: float) -> None:
        counts, delays = Counter[HoldState](), {"hold": 0.0, "release": 0.0}
        for decision in self._decisions.values():
            obj = decision.obj
            counts[decision.state] += 1
            if (decision.state is HoldState.HELD) != (hold_of(obj) is not None) and not obj.terminating:
                action = "hold" if decision.state is HoldState.HELD else "release"
                delays[action] = max(delays[action], now - decision.since)
            for notice in notices_of(decision, now):
                self._events.announce(
                    obj.kind, obj.ref, obj.uid, notice.reason, notice.message, warning=notice.warning
                )
        for state in HoldState:
            metrics.HOLDS.labels(state).set(counts[state])
        for action, seconds in delays.items():
            metrics.HOLD_DELAY.labels(action).set(seconds)


def _action(decision: HoldDecision) -> str:
    held = hold_of(decision.obj) is not None
    if held == (decision.hold is not None):
        return "update"
    return "release" if held else "hold"
