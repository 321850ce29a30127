"""What is said about holds: by `fluxward windows`, and by the leader in Events."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from webhook.model.findings import plain
from webhook.model.kube.duration import format_time
from webhook.model.names import WINDOW_LABEL
from webhook.model.objects import FluxObject, Target
from webhook.model.stored.hold import Allowance, Hold, describe_cause, hold_of, read_allowance
from webhook.model.stored.policy import PolicySpec
from webhook.rules.holds.context import HoldContext
from webhook.rules.holds.held import allow_command
from webhook.rules.holds.plan import HoldDecision, HoldState, can_hold, plan_holds
from webhook.rules.holds.restrictions import Closure, freeze_reach, shut_namespace, window_source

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


# A new install arms its hooks within moments, and that is not worth an Event on every object.
_UNPROTECTED_FOR = 10


class HoldNotice(NamedTuple):
    reason: str
    message: str
    warning: bool


def notices_of(decision: HoldDecision, now: float) -> Iterator[HoldNotice]:
    """The same words come on every pass, and are sent once."""
    obj, closure, state = decision.obj, decision.closure, decision.state
    if allowance := decision.allowance:
        who, until = allowance.by or "Someone with the verb bypass", format_time(allowance.until)
        yield HoldNotice(
            "Allowed", plain(f"{who} allowed it to ship until {until}: {allowance.reason}"), False
        )
    hold, ready = hold_of(obj), obj.progress.condition("Ready")
    if state is HoldState.HELD and hold and not hold.user_suspended and ready and ready.status == "False":
        message = (
            f"It is {hold.describe()} although it is not ready ({ready.reason}), and Flux does not retry "
            f"meanwhile. To let it go on, run: {allow_command(obj.kind, obj.ref)}"
        )
        yield HoldNotice("HeldNotReady", plain(message), True)
    if state is HoldState.HELD and hold and decision.reason and hold.until is None:
        yield HoldNotice("HeldWithoutWindow", plain(f"It stays held, because {decision.reason}."), True)
    unprotected = state is HoldState.UNPROTECTED and now > decision.since + _UNPROTECTED_FOR
    if closure and (unprotected or state is HoldState.EXEMPT):
        message = f"The {describe_cause(closure.window, closure.freeze)} does not hold it: {decision.reason}."
        yield HoldNotice("NotHeld", plain(message), unprotected)
