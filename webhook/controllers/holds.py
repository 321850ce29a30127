"""Holds Kustomizations and HelmReleases outside their windows and during freezes, and releases them again.

A pass decides only the objects that have changed, and then sends all of its writes. So holding ten times as
many objects costs ten times as much, and nothing while they wait.
"""

import asyncio
import logging
import math
from collections import Counter
from functools import partial
from typing import NamedTuple

from webhook.cluster.client import ApiError
from webhook.cluster.holds.release import giving_up_suspend
from webhook.controllers.base import CLUSTER, Controller, Parts, Result, limiter
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json
from webhook.model.objects import FluxObject, Target
from webhook.model.stored.hold import hold_of, read_allowance
from webhook.rules.holds.context import HoldContext
from webhook.rules.holds.plan import SHUT_STATES, HoldDecision, HoldPlan, HoldState, can_hold
from webhook.rules.holds.restrictions import next_boundary
from webhook.rules.holds.status import notices_of
from webhook.server import metrics

log = logging.getLogger(__name__)

# Each write to a spec makes Flux reconcile. A hundred go out at once, and the rest at this rate.
_BURST, _PER_SECOND, _AT_ONCE = 100, 25, 16
# Waking up for each write and each of its events alone costs more than the write.
_TOGETHER = 20
# A write to annotations alone wakes nobody. This many go out in one pass.
_MOST_ANNOTATED = 200
# Nothing signals a change to a source or a namespace, or the end of a gap in the policy.
_LONGEST_GAP = 5.0
_DECIDED_IN_EVERY_PASS = (HoldState.STALLED, HoldState.UNPROTECTED)
_LONGEST_REST = 3.0
_RETRY_AFTER = 5.0


class _LastWrite(NamedTuple):
    version: int
    """Of the object that was written to. While the cache still has that one, the write is not repeated."""
    retry_at: float = math.inf


class HoldController(Controller):
    """One object's hold depends on its owners and dependencies, so the whole plan is one target."""

    name = "holds"
    turn = 0
    cpu_share, shortest_rest, longest_backoff = 1 / 40, 0.001, 1.0

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self._holds, self._reader = parts.holds, parts.holds.reader()
        self._own: dict[Target, HoldDecision] = {}
        """Each object's decision by itself."""
        self._waiting: dict[Target, HoldDecision] = {}
        """Those that the order replaces."""
        self._changed: set[Target] = set()
        self._unwritten: dict[Target, Json] = {}
        self._attempts: dict[Target, _LastWrite] = {}
        self._inputs: object = None
        """All that bears on every decision at once, as the last pass saw it."""
        self._exceptions: dict[Target, str] = {}
        self._owners: dict[Target, object] = {}
        """What each owner's window depends on, as it was last seen."""
        self._boundary = math.inf
        self._writes = limiter(at_once=_BURST, per_second=_PER_SECOND)
        self._turns = asyncio.Semaphore(_AT_ONCE)

    async def start(self) -> None:
        self.listen(self.cache.listeners, self._on_change)
        self.listen(self._holds.registration.on_change, self.policy_changed)
        self.on_stop.callback(metrics.HOLDS.clear)
        self.on_stop.callback(metrics.HOLD_DELAY.clear)

    def followed_policy(self) -> object:
        return self.policies.for_holds()

    def policy_changed(self) -> None:
        self.queue.add(CLUSTER, urgent=True)

    def longest_rest(self) -> float:
        return max(self.shortest_rest, min(_LONGEST_REST, self._boundary - self.now()))

    def _on_change(self, kind: Kind, ref: str) -> None:
        if not (self._own or self._is_in_use):
            return
        target = Target(kind.name, ref)
        self._changed.add(target)
        obj, decision = self._holds.cluster.find(target), self._own.get(target)
        is_urgent = bool(obj and decision and _is_awaited_by_a_person(obj, decision.obj))
        self.queue.add(CLUSTER, urgent=is_urgent)

    @property
    def _is_in_use(self) -> bool:
        return bool(self.cache.recorded) or can_hold(self.policies.for_holds().spec, self.now())

    async def reconcile(self, target: Target) -> Result:
        try:
            next_pass = await self._pass(self.now())
        except Exception:
            self._inputs = None  # some were left out, or decided without what could not be read
            raise
        return next_pass - self.now()

    async def _pass(self, now: float) -> float:
        """Returns the time of the next one."""
        context, changed, self._changed = self._holds.context(now), self._changed, set()
        await self._reader.decide(context, lambda: self._plan(context, changed))
        await self.in_steps(map(partial(self._follow_up, context), changed))
        self._publish(now)
        await self._write_all(now)
        moments = [now + _LONGEST_GAP, self._boundary, *(item.retry_at for item in self._attempts.values())]
        moments += (item.expires for item in (*self._own.values(), *self._waiting.values()))
        has_backlog = not self._unwritten.keys() <= self._attempts.keys()
        return now if has_backlog else min(moment for moment in moments if moment > now)

    async def _plan(self, context: HoldContext, changed: set[Target]) -> None:
        """Brings the decisions up to date, and adds to `changed` each object that this touches."""
        plan = HoldPlan(context, self._own)
        with self.measured():
            changed |= self._affected(context, plan, changed)
        if context.unread:
            return  # it is not known yet what is exempt
        await self.in_steps(map(partial(self._decide, plan), changed))
        ordered = await self.in_steps(HoldPlan(context, self._waiting).order(self._own))
        if not context.unread:
            changed.update(self._waiting)
            self._waiting = {decision.obj.target: decision for decision in ordered if decision}
            changed.update(self._waiting)

    def _affected(self, context: HoldContext, plan: HoldPlan, changed: set[Target]) -> set[Target]:
        """What must be decided again although it has not changed itself."""
        inputs, now = (context.policy, context.standing, context.coverage), context.now
        before, self._exceptions = self._exceptions, plan.needed | plan.exempt if self._is_in_use else {}
        if inputs != self._inputs or now >= self._boundary:
            self._inputs, self._boundary = inputs, next_boundary(context.policy, now) or math.inf
            objects = (obj for index in context.cluster.values() for obj in index.objects.values())
            return {*self._own, *(obj.target for obj in objects)}
        timed = {
            target
            for target, decision in self._own.items()
            if now >= decision.expires or decision.state in _DECIDED_IN_EVERY_PASS
        }
        return timed | self._heirs(changed) | (before.keys() ^ self._exceptions.keys())

    def _heirs(self, changed: set[Target]) -> set[Target]:
        """What may inherit another window than before."""
        heirs = set[Target]()
        owners = [target for target in changed if self._passes_on_something_new(target)]
        for owner in owners:  # the list grows meanwhile
            found = {child.target for child in self._holds.cluster.children(owner)} - heirs
            heirs |= found
            owners += found
        return heirs

    def _passes_on_something_new(self, owner: Target) -> bool:
        cluster, before = self._holds.cluster, self._owners.pop(owner, None)
        if not any(owner in index.owned for index in cluster.values()):
            return False
        obj = cluster.find(owner)
        if obj:
            self._owners[owner] = obj.labels, obj.footprint
        return obj is None or self._owners[owner] != before

    def _decide(self, plan: HoldPlan, target: Target) -> None:
        obj = self._holds.cluster.find(target)
        if decision := obj and plan.decide(obj):
            self._own[target] = decision
        else:
            self._own.pop(target, None)

    def _decision(self, target: Target) -> HoldDecision | None:
        return self._waiting.get(target) or self._own.get(target)

    def _follow_up(self, context: HoldContext, target: Target) -> None:
        """Note the write and send the Events that a new decision calls for."""
        decision, attempt = self._decision(target), self._attempts.get(target)
        if attempt and (decision is None or decision.obj.version != attempt.version):
            del self._attempts[target]
        if decision and (patch := decision.patch(context)):
            self._unwritten[target] = patch
        else:
            self._unwritten.pop(target, None)
        if decision is None:
            return
        obj = decision.obj
        for notice in notices_of(decision, context.now):
            self.parts.events.announce(
                obj.kind, obj.ref, obj.uid, notice.reason, notice.message, warning=notice.warning
            )

    async def _write_all(self, now: float) -> None:
        """Specs go first, owners before their children. A boundary or a person's request cuts it short."""
        to_specs, to_annotations = list[tuple[HoldDecision, Json]](), list[tuple[HoldDecision, Json]]()
        for target, patch in self._unwritten.items():
            attempt, decision = self._attempts.get(target), self._decision(target)
            if decision and not (attempt and now < attempt.retry_at):
                (to_specs if "spec" in patch else to_annotations).append((decision, patch))
        to_specs.sort(key=lambda write: self._rank(write[0]))
        async with asyncio.TaskGroup() as group:
            for count, (decision, patch) in enumerate(to_specs + to_annotations[:_MOST_ANNOTATED]):
                if "spec" in patch and count % _TOGETHER == 0:
                    await self._writes.acquire(min(_TOGETHER, len(to_specs) - count))
                if count >= _AT_ONCE and (self.queue.is_urgent or self.now() >= self._boundary):
                    break
                await self._turns.acquire()
                group.create_task(self._write(decision, patch)).add_done_callback(
                    lambda _: self._turns.release()
                )

    def _rank(self, decision: HoldDecision) -> tuple[bool, bool, int]:
        """What a person is waiting for comes first, and dependencies before their dependents."""
        obj = decision.obj
        return not decision.allowance, bool(obj.owners), self._holds.cluster[obj.kind].graph.below(obj.ref)

    async def _write(self, decision: HoldDecision, patch: Json) -> None:
        obj, action, client = decision.obj, _action(decision), self.client
        self._attempts[obj.target] = _LastWrite(obj.version)
        if self._holds.cluster.find(obj.target) is not obj:
            return  # it has changed, so the next pass decides it again
        try:
            await client.patch(obj.kind, obj.ref, await giving_up_suspend(client, obj, patch))
        except ApiError as error:
            # After a conflict, the change that caused it is on its way to the cache.
            self._attempts[obj.target] = _LastWrite(obj.version, self.now() + _RETRY_AFTER)
            if error.status not in (404, 409):
                metrics.HOLD_WRITES.labels(action, "failed").inc()
                log.warning("cannot %s %s: %s", action, obj.target, error)
        else:
            metrics.HOLD_WRITES.labels(action, "stored").inc()
            if action != "update":
                cause = hold.cause if (hold := decision.hold or hold_of(obj)) else ""
                log.info(action, extra={"fields": {"kind": obj.kind.name, "object": obj.ref, "cause": cause}})

    def _publish(self, now: float) -> None:
        counts = Counter(item.state for item in (self._own | self._waiting).values())
        delays = {"hold": 0.0, "release": 0.0}
        for decision in filter(None, map(self._decision, self._unwritten.keys() | self._waiting.keys())):
            is_late = (decision.state is HoldState.HELD) != (hold_of(decision.obj) is not None)
            if is_late and not (decision.state is HoldState.DELETING or self._waits_for_a_window(decision)):
                action = "hold" if decision.state is HoldState.HELD else "release"
                delays[action] = max(delays[action], now - decision.since)
        for state in HoldState:
            metrics.HOLDS.labels(state).set(counts[state])
        for action, seconds in delays.items():
            metrics.HOLD_DELAY.labels(action).set(seconds)

    def _waits_for_a_window(self, decision: HoldDecision) -> bool:
        return any(item.state in SHUT_STATES for item in filter(None, map(self._own.get, decision.blockers)))


def _is_awaited_by_a_person(obj: FluxObject, before: FluxObject) -> bool:
    return read_allowance(obj.annotations) != read_allowance(before.annotations)


def _action(decision: HoldDecision) -> str:
    held = hold_of(decision.obj) is not None
    if held == (decision.hold is not None):
        return "update"
    return "release" if held else "hold"
