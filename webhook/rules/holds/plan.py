"""The state machine of a hold: from an object, the policy and the time, to the state that it should be in.

The leader brings each object to that state, and the fence refuses a run by it. All that it needs is stored
on the objects, so a new leader carries on where the last one stopped.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, cached_property

from webhook.kinds import flux_kind
from webhook.model.kube.raw import Json
from webhook.model.objects import FluxObject, Target
from webhook.model.stored.hold import (
    LONGEST_ALLOWANCE,
    Allowance,
    Hold,
    Mark,
    hold_of,
    mark_of,
    read_allowance,
)
from webhook.model.stored.policy import PolicySpec
from webhook.rules.holds.context import HoldContext, PolicyStanding
from webhook.rules.holds.exemptions import exempt_objects, has_worked, needed_to_come_up
from webhook.rules.holds.order import Blocker, ReleaseOrder, cycle_breakers, will_resume
from webhook.rules.holds.patch import has_record, hold_patch, new_hold
from webhook.rules.holds.restrictions import (
    Closure,
    Restrictions,
    closure_at,
    next_closing,
    restrictions_of,
    window_name,
)
from webhook.rules.holds.runs import is_under_way, run_deadline

LONGEST_ORDERING = 30
"""When every hold must go, a child waits this many seconds for its owner to apply."""
LONGEST_IDLE_WAIT = 5 * 60
"""A child waits this long for an owner that neither runs, nor waits for anything that does."""
# Most waits are over by then, and need no write to say so.
_WAIT_WORTH_RECORDING = 5
# The clock of whoever ran `fluxward allow` may be ahead of ours.
_CLOCK_SKEW = 3600


class HoldState(StrEnum):
    OPEN = "open"
    HELD = "held"
    FINISHING = "finishing"
    """It is shut, and will be held when its run ends."""
    STALLED = "stalled"
    """It is shut, and only fenced: the new generation of a suspension would make Helm try it again."""
    WAITING = "waiting"
    """It is open, and stays held until its owner or a dependency has gone first."""
    ALLOWED = "allowed"
    NEW = "new"
    """It is shut, but has yet to come up, or is as new as something that needs it in order to."""
    EXEMPT = "exempt"
    UNPROTECTED = "unprotected"
    """It is shut, but the hooks would not protect a hold on it."""
    DELETING = "deleting"
    """It is being deleted, or its prune is deferred. `rules/prunes/` decides what becomes of it."""


SHUT_STATES = (HoldState.HELD, HoldState.FINISHING, HoldState.STALLED)
_OPEN_STATES = (HoldState.OPEN, HoldState.ALLOWED)


@dataclass(frozen=True, slots=True)
class HoldDecision:
    obj: FluxObject
    state: HoldState
    since: float
    """When this leader first found it in that state."""
    closure: Closure | None
    hold: Hold | None = None
    """The hold that it should be under."""
    allowance: Allowance | None = None
    """The allowance that it should keep."""
    mark: Mark | None = None
    """The mark that it should have."""
    reason: str = ""
    """Why it is exempt, unprotected or new, or why it is held with no window that the policy has."""
    blockers: tuple[Target, ...] = ()
    idle_since: float | None = None
    """Since when nothing that it waits for has been moving."""
    expires: float = math.inf
    """When it must be decided again, even if no object changes and no window opens or shuts."""

    @property
    def is_due(self) -> bool:
        return self.hold is None and self.state is not HoldState.DELETING and will_resume(self.obj)

    def patch(self, context: HoldContext) -> Json | None:
        if self.state is HoldState.DELETING:
            return None
        return hold_patch(self.obj, context.cluster, context.now, self.hold, self.allowance, self.mark)


def can_hold(policy: PolicySpec, now: float) -> bool:
    has_freeze = any(now < freeze.ends for freeze in policy.freezes)
    return not policy.audit_only and (has_freeze or any(policy.windows.values()))


class HoldPlan:
    """The decisions at one moment: `decide` for each object by itself, and then `order` among them."""

    def __init__(self, context: HoldContext, earlier: Mapping[Target, HoldDecision]) -> None:
        self._context, self._earlier, self._now = context, earlier, context.now
        self._can_hold = can_hold(context.policy, context.now)
        self._closure_at = cache(lambda restrictions, at: closure_at(restrictions, context.policy, at))
        self._next_closing = cache(lambda restrictions, at: next_closing(restrictions, context.policy, at))

    @cached_property
    def exempt(self) -> dict[Target, str]:
        return exempt_objects(self._context)

    @cached_property
    def needed(self) -> dict[Target, str]:
        return needed_to_come_up(self._context.cluster, self._may_open_for_others) if self._can_hold else {}

    def decide(self, obj: FluxObject) -> HoldDecision | None:
        """None for an object that has no window, no freeze and no record of ours."""
        restrictions = self._restrictions(obj)
        if not (restrictions or has_record(obj)):
            return None
        closure, gap = self._closure_at(restrictions, self._now), self._gap(obj, restrictions)
        stored, allowance = hold_of(obj), self._allowance(obj)
        if gap:
            closure = self._recorded_closure(obj, closure)
        state, reason = self._state(obj, closure, allowance)
        hold = mark = None
        if closure and state is HoldState.HELD:
            until = None if closure.until is None else int(closure.until)
            hold = replace(
                new_hold(obj, self._now), window=closure.window, freeze=closure.freeze, until=until
            )
        elif closure and state in SHUT_STATES:
            mark = Mark(min(_marked_time(obj), int(self._now)), closure.window)
        elif state in _OPEN_STATES and self._why_never_held(obj) is None:
            mark = self._next_mark(obj, restrictions, allowance, has_gap=bool(gap))
        if stored and stored.written_by and not hold and not self._context.policy.audit_only:
            hold, mark = stored, None  # for the few seconds until it is known whose suspension that is
        ends = (mark and mark.time, allowance and allowance.until, run_deadline(obj) if closure else None)
        expires = min((end for end in ends if end and end > self._now), default=math.inf)
        since = self._since(obj, state)
        return HoldDecision(obj, state, since, closure, hold, allowance, mark, reason or gap, expires=expires)

    def order(self, decisions: Mapping[Target, HoldDecision]) -> Iterator[HoldDecision | None]:
        """The decisions that waiting for another object changes. At each None, other work may run."""
        cluster = self._context.cluster

        def is_due(obj: FluxObject) -> bool:
            return (decision := decisions.get(obj.target)) is not None and decision.is_due

        order = ReleaseOrder(self._context, is_due, lambda obj: _is_shut(decisions.get(obj.target)))
        blockers: dict[Target, list[Blocker]] = {}
        for decision in [item for item in decisions.values() if item.is_due and _keeps_order(item)]:
            is_exempt = decision.obj.target in self.exempt and not self._context.policy.audit_only
            if not is_exempt and (found := order.blockers(decision.obj)):
                blockers[decision.obj.target] = found
            yield None
        for target in cycle_breakers(blockers, cluster):
            blockers.pop(target, None)
        for obj in self._dependents_of_health_checks() if self._can_hold else ():
            could_run = is_due(obj) or not obj.suspended
            if could_run and (child := self._overtaken(obj, decisions.get(obj.target), order)):
                blockers[obj.target] = list(dict.fromkeys([*blockers.get(obj.target, ()), Blocker(child)]))
            yield None
        for target, found in blockers.items():
            if (waiter := cluster.find(target)) is not None:
                yield self._waiting(waiter, decisions.get(target), found)

    def overtaken_by(self, obj: FluxObject, decision: HoldDecision | None) -> Target | None:
        """For the fence, which decides on one object: what a run of it would overtake."""
        order = ReleaseOrder(self._context, lambda _: False, lambda other: _is_shut(self.decide(other)))
        return self._overtaken(obj, decision, order) if self._can_hold else None

    def _overtaken(self, obj: FluxObject, own: HoldDecision | None, order: ReleaseOrder) -> Target | None:
        if (own and not _keeps_order(own)) or obj.terminating or not self._context.coverage.armed:
            return None
        child = order.would_overtake(obj)
        if not (shut := child and self._context.cluster.find(child)) or self._why_never_held(obj):
            return None
        is_coming_up = self._was_shut_since(shut, obj.created) and obj.target in self.needed
        return None if is_coming_up else child

    def _dependents_of_health_checks(self) -> Iterable[FluxObject]:
        for index in self._context.cluster.values():
            checks = [obj for obj in index.objects.values() if obj.health_checks or obj.footprint.children]
            refs = {ref: None for obj in checks for ref in index.graph.dependents(obj.ref)}
            # No graph leads back along an entry of another kind, so each object that has one is looked at.
            refs |= {ref: None for ref in sorted(index.with_other_needs) if index.objects[ref].requirements}
            yield from filter(None, map(index.objects.get, refs))

    def _waiting(
        self, obj: FluxObject, own: HoldDecision | None, found: list[Blocker]
    ) -> HoldDecision | None:
        now, earlier, since = self._now, self._earlier.get(obj.target), self._since(obj, HoldState.WAITING)
        idle_since = None
        if all(blocker.idle for blocker in found):
            idle_since = (earlier and earlier.idle_since) or now
        # Audit-only must release everything, even behind an owner that never applies.
        limit = since + LONGEST_ORDERING if self._context.policy.audit_only else math.inf
        limit = min(limit, (idle_since or math.inf) + LONGEST_IDLE_WAIT)
        hold, mark = hold_of(obj), own.mark if own else None
        if now >= limit or (hold is None and (is_under_way(obj, now) or self._is_stalled(obj))):
            hold = None
        elif hold is None or (now >= since + _WAIT_WORTH_RECORDING and (hold.until or math.inf) > now):
            hold = replace(new_hold(obj, self._now), freeze="", until=None, waiting=True)
        ends = (limit, since + _WAIT_WORTH_RECORDING, run_deadline(obj) or 0)
        return HoldDecision(
            obj,
            HoldState.WAITING,
            since,
            own.closure if own else None,
            hold,
            own.allowance if own else None,
            None if hold else mark,
            blockers=tuple(blocker.target for blocker in found),
            idle_since=idle_since,
            expires=min((end for end in ends if end > now), default=math.inf),
        )

    def _restrictions(self, obj: FluxObject) -> Restrictions:
        if not self._can_hold:
            return Restrictions()
        return restrictions_of(obj, self._context.cluster, self._context.policy, self._now)

    def _gap(self, obj: FluxObject, restrictions: Restrictions) -> str:
        """Why the policy no longer says when a held or marked object opens, or nothing if it does."""
        context, record = self._context, hold_of(obj) or mark_of(obj)
        if context.policy.audit_only or record is None:
            return ""
        if context.standing is PolicyStanding.UNKNOWN and not restrictions:
            return "the FluxwardPolicy is invalid, or has been gone for less than a minute"
        has_windows = context.standing is PolicyStanding.STORED or context.policy.windows
        if restrictions.window or not (record.window and has_windows):
            return ""
        name = window_name(obj, context.cluster, context.policy)
        if not name or name in context.policy.windows:
            return ""
        return "the policy no longer has its window. Add that again, or change the label"

    def _next_mark(
        self, obj: FluxObject, restrictions: Restrictions, allowance: Allowance | None, *, has_gap: bool
    ) -> Mark | None:
        start = max(self._now, allowance.until if allowance else 0)
        closing, record = self._next_closing(restrictions, start), hold_of(obj) or mark_of(obj)
        if not (has_gap and record):
            return None if closing is None else Mark(int(closing), restrictions.window)
        # The last closing that was known still counts.
        known = max(start, record.time) if isinstance(record, Mark) else start
        return Mark(int(min(known, closing or math.inf)), record.window)

    def _recorded_closure(self, obj: FluxObject, closure: Closure | None) -> Closure | None:
        context, hold = self._context, hold_of(obj)
        if not (closure or hold or _marked_time(obj) <= self._now):
            return None
        if hold and context.standing is PolicyStanding.UNKNOWN:
            return Closure(hold.window, hold.freeze, hold.until)
        name = window_name(obj, context.cluster, context.policy)
        return Closure(name, closure.freeze if closure else "", None)

    def _state(
        self, obj: FluxObject, closure: Closure | None, allowance: Allowance | None
    ) -> tuple[HoldState, str]:
        coverage, held = self._context.coverage, hold_of(obj)
        if obj.terminating or (held and held.pruned):
            return HoldState.DELETING, ""
        if closure is None:
            return HoldState.NEW if held and not has_worked(obj) else HoldState.OPEN, ""
        if never := self._why_never_held(obj):
            return never
        if allowance:
            return HoldState.ALLOWED, ""
        if not held and not coverage.armed:
            return HoldState.UNPROTECTED, "the hooks that protect a hold are not registered"
        if self._was_shut_since(obj, obj.created) and (reason := self.needed.get(obj.target)):
            return HoldState.NEW, reason
        if is_under_way(obj, self._now):
            return HoldState.FINISHING, ""
        return HoldState.STALLED if self._is_stalled(obj) else HoldState.HELD, ""

    def _why_never_held(self, obj: FluxObject) -> tuple[HoldState, str] | None:
        if not has_worked(obj):
            return HoldState.NEW, "it has yet to come up"
        if reason := self.exempt.get(obj.target):
            return HoldState.EXEMPT, reason
        if self._context.coverage.skips(obj):
            return HoldState.UNPROTECTED, "fluxward's hooks skip it"
        return None

    def _is_stalled(self, obj: FluxObject) -> bool:
        """Once a change is waiting, Helm will start afresh whether we suspend it or not."""
        stalled = obj.progress.condition("Stalled")
        if not (stalled and flux_kind(obj.kind).gives_up and stalled.generation == obj.generation):
            return False
        return self._context.coverage.fenced and not obj.suspended and not self._context.waiting_change(obj)

    def _may_open_for_others(self, obj: FluxObject) -> bool:
        """An object that has been open once is not new, so no first install can get it past its window."""
        is_open = self._closure_at(self._restrictions(obj), self._now) is None
        return is_open or self._was_shut_since(obj, obj.created)

    def _was_shut_since(self, obj: FluxObject, moment: float | None) -> bool:
        restrictions = self._restrictions(obj)
        closure = self._closure_at(restrictions, self._now)
        at_first = self._closure_at(restrictions, moment) if closure and moment else None
        return closure is not None and at_first is not None and at_first.until == closure.until

    def _allowance(self, obj: FluxObject) -> Allowance | None:
        """Audit-only ends them all: while nothing is denied, anybody could write one."""
        allowance, now = read_allowance(obj.annotations), self._now
        if allowance is None or self._context.policy.audit_only:
            return None
        return allowance if now < allowance.until <= now + LONGEST_ALLOWANCE + _CLOCK_SKEW else None

    def _since(self, obj: FluxObject, state: HoldState) -> float:
        earlier = self._earlier.get(obj.target)
        return (
            earlier.since if earlier and earlier.obj.uid == obj.uid and earlier.state is state else self._now
        )


def plan_holds(context: HoldContext, earlier: Mapping[Target, HoldDecision]) -> dict[Target, HoldDecision]:
    """A decision for each object that has a window, a freeze or a record of ours, or that has to wait."""
    plan = HoldPlan(context, earlier)
    objects = (obj for index in context.cluster.values() for obj in index.objects.values())
    own = {decision.obj.target: decision for decision in filter(None, map(plan.decide, objects))}
    return own | {decision.obj.target: decision for decision in filter(None, plan.order(own))}


def _marked_time(obj: FluxObject) -> float:
    return mark.time if (mark := mark_of(obj)) else math.inf


def _is_shut(decision: HoldDecision | None) -> bool:
    """What a user has suspended keeps nothing back on stock Flux."""
    if decision is None or decision.state not in SHUT_STATES:
        return False
    return not decision.obj.suspended or will_resume(decision.obj)


def _keeps_order(decision: HoldDecision) -> bool:
    return decision.state in _OPEN_STATES and not (decision.allowance and decision.allowance.alone)
