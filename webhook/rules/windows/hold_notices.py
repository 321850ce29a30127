"""What the leader says in Events about holds. Holding a ready object makes no Event."""

from collections.abc import Iterator
from typing import NamedTuple

from webhook.model.findings import plain
from webhook.model.kube.duration import format_time
from webhook.model.stored.hold import describe_cause, hold_of
from webhook.rules.windows.held import allow_command
from webhook.rules.windows.holding import HoldDecision, HoldState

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
