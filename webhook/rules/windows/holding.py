"""The state machine of a hold: from an object, the policy and the time, to the state that it should be in.

All that it needs is stored on the objects, so a new leader carries on where the last one stopped. Only the
start of a grace period is remembered from one plan to the next.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from webhook.kinds import flux_kind
from webhook.model import names
from webhook.model.hold import (
    BEFORE_HOLD,
    LONGEST_ALLOWANCE,
    Allowance,
    Hold,
    hold_of,
    read_allowance,
)
from webhook.model.objects import FluxObject, Target
from webhook.model.policy import PolicySpec
from webhook.model.raw import Json
from webhook.rules.windows.exemptions import exempt_objects
from webhook.rules.windows.held_deletion import pruning_patch
from webhook.rules.windows.hold_context import HoldContext
from webhook.rules.windows.release_order import release_blockers
from webhook.rules.windows.restrictions import Closure, Restrictions, closure_at, restrictions_of

# A run gets its own timeout and this much more to finish, but a long timeout must not defeat a window.
_GRACE_MARGIN, LONGEST_GRACE = 30, 15 * 60
LONGEST_ORDERING = 30
"""When every hold must go, a child waits this many seconds for its owner to apply."""
# The clock of whoever ran `fluxward allow` may be ahead of ours.
_CLOCK_SKEW = 3600


class HoldState(StrEnum):
    OPEN = "open"
    HELD = "held"
    FINISHING = "finishing"
    """It is shut, and will be held when its run ends."""
    WAITING = "waiting"
    """It is open, and stays held until its owner or a dependency has gone first."""
    ALLOWED = "allowed"
    NEW = "new"
    """It is shut, but has installed nothing yet."""
    EXEMPT = "exempt"
    UNPROTECTED = "unprotected"
    """It is shut, but the hooks would not protect a hold on it."""
    DELETING = "deleting"


@dataclass(frozen=True, slots=True)
class HoldDecision:
    obj: FluxObject
    state: HoldState
    since: float
    """When this leader first found it in that state."""
    restrictions: Restrictions
    closure: Closure | None
    hold: Hold | None = None
    """The hold that it should be under."""
    allowance: Allowance | None = None
    """The allowance that it should keep."""
    reason: str = ""
    """Why it is exempt or unprotected."""
    blockers: tuple[Target, ...] = ()

    def patch(self) -> Json | None:
        """The merge patch that brings the object there. It fails if the object has changed meanwhile."""
        if self.state is HoldState.DELETING:
            return pruning_patch(self.obj)
        return hold_patch(self.obj, self.hold, self.allowance)


def hold_patch(obj: FluxObject, hold: Hold | None, allowance: Allowance | None) -> Json | None:
    stored, annotations, spec = hold_of(obj), dict[str, str | None](), dict[str, bool | None]()
    if hold != stored or (hold is None and names.HELD in obj.annotations):
        annotations[names.HELD] = hold.encode() if hold else None
    if allowance != read_allowance(obj.annotations) or (not allowance and names.ALLOWED in obj.annotations):
        annotations[names.ALLOWED] = allowance.encode() if allowance else None
    if hold and not obj.suspended:
        spec["suspend"] = True
    elif stored and not hold and not stored.user_suspended:
        spec["suspend"] = None
    metadata = {"resourceVersion": str(obj.version), "annotations": annotations}
    return {"metadata": metadata, **({"spec": spec} if spec else {})} if annotations else None


def can_hold(policy: PolicySpec) -> bool:
    return not policy.audit_only and bool(policy.freezes or any(policy.windows.values()))


def has_record(obj: FluxObject) -> bool:
    return names.HELD in obj.annotations or names.ALLOWED in obj.annotations


class HoldPlan:
    """`add` every object, and then `finish`. In between, the caller may let other work run."""

    def __init__(self, context: HoldContext, earlier: Mapping[Target, HoldDecision]) -> None:
        self._context, self._earlier = context, earlier
        self._can_hold = can_hold(context.policy)
        self._closures: dict[Restrictions, Closure | None] = {}
        self._exempt: dict[Target, str] | None = None
        self._decisions: dict[Target, HoldDecision] = {}

    def add(self, objects: Iterable[FluxObject]) -> None:
        context = self._context
        for obj in objects:
            restrictions = Restrictions()
            if self._can_hold:
                restrictions = restrictions_of(obj, context.cluster, context.policy, context.now)
            if restrictions or has_record(obj):
                self._decisions[obj.target] = self._decide(obj, restrictions)

    def finish(self) -> dict[Target, HoldDecision]:
        """A decision for each object that has a window, a freeze or a record of ours."""
        decisions = self._decisions
        due = {
            target
            for target, decision in decisions.items()
            if (hold := hold_of(decision.obj)) and not hold.user_suspended and decision.hold is None
        }
        for target, blockers in release_blockers(due, self._context).items():
            decision = decisions[target]
            alone = decision.allowance is not None and decision.allowance.alone
            if blockers and not alone and decision.state in (HoldState.OPEN, HoldState.ALLOWED):
                decisions[target] = replace(
                    decision,
                    state=HoldState.WAITING,
                    since=self._since(decision.obj, HoldState.WAITING),
                    hold=hold_of(decision.obj),
                    blockers=tuple(blockers),
                )
        if self._context.policy.audit_only:
            self._end_long_waits()
        return decisions

    def _decide(self, obj: FluxObject, restrictions: Restrictions) -> HoldDecision:
        context = self._context
        if restrictions not in self._closures:
            self._closures[restrictions] = closure_at(restrictions, context.policy, context.now)
        closure, allowance = self._closures[restrictions], self._allowance(obj)
        state, reason = self._state(obj, closure, allowance)
        hold = _hold_for(obj, closure, context.now) if closure and state is HoldState.HELD else None
        return HoldDecision(
            obj, state, self._since(obj, state), restrictions, closure, hold, allowance, reason
        )

    def _state(
        self, obj: FluxObject, closure: Closure | None, allowance: Allowance | None
    ) -> tuple[HoldState, str]:
        coverage, held = self._context.coverage, hold_of(obj) is not None
        if obj.terminating:
            return HoldState.DELETING, ""
        if not obj.progress.installed:
            return HoldState.NEW if closure or held else HoldState.OPEN, ""
        if closure is None:
            return HoldState.OPEN, ""
        if reason := self._exemptions().get(obj.target):
            return HoldState.EXEMPT, reason
        if coverage.skips(obj):
            return HoldState.UNPROTECTED, "fluxward's hooks skip it"
        if allowance:
            return HoldState.ALLOWED, ""
        if not held and not coverage.armed:
            return HoldState.UNPROTECTED, "the hooks that protect a hold are not registered"
        in_grace = self._context.now < self._since(obj, HoldState.FINISHING) + grace_of(obj)
        return HoldState.FINISHING if _is_running(obj) and in_grace else HoldState.HELD, ""

    def _allowance(self, obj: FluxObject) -> Allowance | None:
        """Audit-only ends them all: while nothing is denied, anybody could write one."""
        allowance, now = read_allowance(obj.annotations), self._context.now
        if allowance is None or self._context.policy.audit_only:
            return None
        return allowance if now < allowance.until <= now + LONGEST_ALLOWANCE + _CLOCK_SKEW else None

    def _end_long_waits(self) -> None:
        """Audit-only must release everything, even behind an owner that never applies."""
        for target, decision in self._decisions.items():
            if decision.state is HoldState.WAITING and self._context.now >= decision.since + LONGEST_ORDERING:
                self._decisions[target] = replace(decision, hold=None)

    def _exemptions(self) -> dict[Target, str]:
        if self._exempt is None:
            self._exempt = exempt_objects(self._context)
        return self._exempt

    def _since(self, obj: FluxObject, state: HoldState) -> float:
        earlier = self._earlier.get(obj.target)
        if earlier is None or earlier.obj.uid != obj.uid:
            return self._context.now
        # If the write that holds it fails, its grace does not begin again.
        closing = {earlier.state, state} == {HoldState.FINISHING, HoldState.HELD}
        in_one_grace = closing and not earlier.obj.suspended
        return earlier.since if earlier.state is state or in_one_grace else self._context.now


def plan_holds(context: HoldContext, earlier: Mapping[Target, HoldDecision]) -> dict[Target, HoldDecision]:
    plan = HoldPlan(context, earlier)
    plan.add(obj for index in context.cluster.values() for obj in index.objects.values())
    return plan.finish()


def grace_of(obj: FluxObject) -> float:
    """How long a run may go on after closing time."""
    return min(flux_kind(obj.kind).timeout(obj) + _GRACE_MARGIN, LONGEST_GRACE)


def _is_running(obj: FluxObject) -> bool:
    """Ready is Unknown during a run. It is False while the object waits, and between failed tries."""
    return not obj.suspended and obj.progress.says("Ready", "Unknown")


def _hold_for(obj: FluxObject, closure: Closure, now: float) -> Hold:
    if (stored := hold_of(obj)) is None:
        # Suspending raises the generation. Flux then calls a ready object up to date, even if it was not.
        # After a run it stores Ready's generation a moment before the status's own.
        ready, observed = obj.progress.condition("Ready"), obj.progress.observed_generation
        behind = ready and ready.status == "True" and obj.generation not in (ready.generation, observed)
        stored = Hold(
            since=int(now),
            generation=obj.generation if obj.suspended or behind else obj.generation + 1,
            suspended_by=(BEFORE_HOLD,) if obj.suspended else (),
        )
    until = None if closure.until is None else int(closure.until)
    return replace(stored, window=closure.window, freeze=closure.freeze, until=until)
