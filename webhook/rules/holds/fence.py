"""The fence: whether a run may start. It rests on no leader, since every replica can decide it."""

from webhook.model.findings import Finding
from webhook.model.objects import FluxObject
from webhook.model.stored.hold import hold_of, mark_of
from webhook.rules.holds.context import HoldContext
from webhook.rules.holds.exemptions import has_worked
from webhook.rules.holds.held import run_refused
from webhook.rules.holds.plan import SHUT_STATES, HoldPlan
from webhook.rules.holds.runs import is_remediating


def is_never_fenced(obj: FluxObject) -> bool:
    """Stopping it would leave no workload, or half of one."""
    return obj.terminating or is_remediating(obj) or not has_worked(obj)


def is_marked_shut(obj: FluxObject, now: float) -> bool:
    """All that the API server can tell without a replica."""
    mark = mark_of(obj)
    return hold_of(obj) is not None or (mark is not None and mark.time <= now)


def refuse_run(obj: FluxObject, context: HoldContext) -> Finding | None:
    if is_never_fenced(obj):
        return None
    if hold := hold_of(obj):  # Flux read it a moment before it was suspended
        return run_refused(obj, f"it is {hold.describe()}")
    plan = HoldPlan(context, {})
    decision = plan.decide(obj)
    if decision and decision.closure and decision.state in SHUT_STATES:
        return run_refused(obj, f"it is {decision.closure.describe()}")
    if plan.overtaken_by(obj, decision):
        return run_refused(obj, "a dependency health-checks a held object, whose change must ship first")
    return None
