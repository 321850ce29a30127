"""What a policy would hold on a cluster as it stands, now or at each object's next closing."""

from dataclasses import dataclass
from typing import NamedTuple

from webhook.model.objects import Target
from webhook.model.stored.policy import PolicySpec
from webhook.rules.holds.context import HoldContext
from webhook.rules.holds.plan import SHUT_STATES, plan_holds
from webhook.rules.holds.restrictions import Closure, closure_at, restrictions_of
from webhook.rules.holds.status import HoldOverview


class HoldOutlook(NamedTuple):
    """When an object cannot ship."""

    closure: Closure
    begins: float | None = None
    """None if it is held now."""
    behind: Target | None = None
    """It is open itself, and must not overtake this held object."""


@dataclass(frozen=True)
class HoldPreview:
    overview: HoldOverview
    """Under the proposed policy."""
    proposed: dict[Target, HoldOutlook]
    stored_policy: PolicySpec | None
    stored: dict[Target, HoldOutlook]
    """Under the cluster's own policy."""


def outlooks(context: HoldContext) -> dict[Target, HoldOutlook]:
    decisions, found = plan_holds(context, {}), {}
    shut = {target: item.closure for target, item in decisions.items() if item.state in SHUT_STATES}
    for target, decision in sorted(decisions.items()):
        behind = next((blocker for blocker in decision.blockers if blocker in shut), None)
        if closure := shut.get(behind or target):
            found[target] = HoldOutlook(closure, behind=behind)
        elif mark := decision.mark:
            restrictions = restrictions_of(decision.obj, context.cluster, context.policy, context.now)
            closure = closure_at(restrictions, context.policy, mark.time)
            found[target] = HoldOutlook(closure or Closure(mark.window, "", None), mark.time)
    return found
