"""What `fluxward windows` says about each object: what is stored on it, beside what the leader should do."""

from dataclasses import dataclass

from webhook.model.hold import Allowance, Hold, hold_of, read_allowance
from webhook.model.objects import FluxObject, Target
from webhook.model.policy import PolicySpec
from webhook.rules.windows.holding import HoldDecision, HoldState
from webhook.rules.windows.restrictions import Closure

TO_BE_HELD, TO_BE_RELEASED = "to-be-held", "to-be-released"


@dataclass(frozen=True)
class HoldStatus:
    obj: FluxObject
    state: str
    """A HoldState, or TO_BE_HELD or TO_BE_RELEASED while the leader has yet to act."""
    hold: Hold | None
    closure: Closure | None
    allowance: Allowance | None
    change: str | None
    """What waits behind its hold. None if that is unknown, or if it is not held."""
    reason: str = ""
    blockers: tuple[Target, ...] = ()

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


def status_of(decision: HoldDecision, change: str | None, *, trusted: bool) -> HoldStatus | None:
    """None for an object that is simply open. A decision is `trusted` if its reader sees everything."""
    obj, state = decision.obj, str(decision.state)
    hold, allowance = hold_of(obj), read_allowance(obj.annotations)
    recorded = Closure(hold.window, hold.freeze, hold.until) if hold else None
    if not trusted:
        state = HoldState.HELD if hold else HoldState.ALLOWED
        return HoldStatus(obj, state, hold, recorded, allowance, change) if hold or allowance else None
    if hold and decision.state not in (HoldState.HELD, HoldState.WAITING, HoldState.DELETING):
        state = TO_BE_RELEASED
    elif not hold and decision.state is HoldState.HELD:
        state = TO_BE_HELD
    elif decision.state is HoldState.OPEN and not decision.allowance:
        return None
    closure = decision.closure or recorded
    return HoldStatus(
        obj, state, hold, closure, decision.allowance, change, decision.reason, decision.blockers
    )
