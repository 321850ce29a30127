"""What `fluxward windows` says about each object: what is stored on it, beside what the leader should do."""

from dataclasses import dataclass

from webhook.model.names import WINDOW_LABEL
from webhook.model.objects import FluxObject, Target
from webhook.model.stored.hold import Allowance, Hold, hold_of, read_allowance
from webhook.model.stored.policy import PolicySpec
from webhook.rules.windows.hold_context import HoldContext
from webhook.rules.windows.holding import HoldDecision, HoldState, can_hold, plan_holds
from webhook.rules.windows.restrictions import Closure, freeze_reach, shut_namespace, window_source

TO_BE_HELD, TO_BE_RELEASED, SHARED = "to-be-held", "to-be-released", "shared"


@dataclass(frozen=True)
class HoldStatus:
    obj: FluxObject
    state: str
    """A HoldState, TO_BE_HELD or TO_BE_RELEASED while the leader has yet to act, or SHARED."""
    hold: Hold | None
    closure: Closure | None
    allowance: Allowance | None
    change: str | None
    """What waits behind its hold. None if that is unknown, or if it is not held."""
    reason: str = ""
    blockers: tuple[Target, ...] = ()
    covered_because: str = ""
    """Why the freeze or the window of `closure` applies to it."""

    @property
    def stalled(self) -> bool:
        return self.obj.progress.says("Stalled", "True")


@dataclass(frozen=True)
class HoldOverview:
    now: float
    policy: PolicySpec
    objects: list[HoldStatus]
    notes: list[str]
    """What could not be seen, and what keeps holds from working."""


def hold_statuses(context: HoldContext, *, trusted: bool) -> list[HoldStatus]:
    """It leaves out what is simply open. The decisions are `trusted` if their reader sees everything."""
    decisions = plan_holds(context, {})
    statuses = {target: _status_of(item, context, trusted=trusted) for target, item in decisions.items()}
    if trusted and can_hold(context.policy, context.now):
        for index in context.cluster.values():
            for obj in index.objects.values():
                statuses[obj.target] = statuses.get(obj.target) or _shared(obj, context)
    return [status for _, status in sorted(statuses.items()) if status]


def _status_of(decision: HoldDecision, context: HoldContext, *, trusted: bool) -> HoldStatus | None:
    obj, state = decision.obj, str(decision.state)
    hold, allowance = hold_of(obj), read_allowance(obj.annotations)
    change = context.waiting_change(obj) if hold else None
    recorded = Closure(hold.window, hold.freeze, hold.until) if hold and not hold.waiting else None
    if not trusted:
        state = HoldState.ALLOWED if not hold else HoldState.WAITING if hold.waiting else HoldState.HELD
        return HoldStatus(obj, state, hold, recorded, allowance, change) if hold or allowance else None
    if hold and decision.state not in (HoldState.HELD, HoldState.WAITING, HoldState.DELETING):
        state = TO_BE_RELEASED
    elif not hold and decision.state is HoldState.HELD:
        state = TO_BE_HELD
    elif decision.state is HoldState.OPEN and not decision.allowance:
        return None
    closure, because = decision.closure or recorded, _covered_because(decision, context)
    return HoldStatus(
        obj, state, hold, closure, decision.allowance, change, decision.reason, decision.blockers, because
    )


def _covered_because(decision: HoldDecision, context: HoldContext) -> str:
    obj, closure = decision.obj, decision.closure
    if closure is None:
        return ""
    for freeze in context.policy.freezes:
        if freeze.name == closure.freeze:
            reach = freeze_reach(obj, freeze)
            return str(reach) if reach and freeze.match.namespaces else "the freeze names no namespaces"
    if (source := window_source(obj, context.cluster, context.policy)) is None:
        return ""
    if source.holder is not obj:
        return f"it inherits the window from {source.holder.target}"
    return (
        f"the policy imposes the window, and {source.reach}"
        if source.reach
        else f"of its {WINDOW_LABEL} label"
    )


def _shared(obj: FluxObject, context: HoldContext) -> HoldStatus | None:
    """An owner of many namespaces, which can change one that is shut."""
    if obj.suspended or (found := shut_namespace(obj, context.policy, context.now)) is None:
        return None
    namespace, closure = found
    reason = f"it applies objects in {namespace}, but no workload, and it serves other namespaces too"
    return HoldStatus(obj, SHARED, None, closure, None, None, reason)
