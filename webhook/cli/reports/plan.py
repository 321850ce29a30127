"""A plan as the reports show it. Each step is said once, however many clusters have it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from webhook.repository.plan.steps import CommitPlan, PlanAction


class PlanLine(NamedTuple):
    action: PlanAction
    kind: str
    object: str
    owner: str
    reason: str
    diff: tuple[str, ...] = ()
    later: bool = False

    @property
    def label(self) -> str:
        return f"later {self.action}" if self.later else self.action

    @property
    def rank(self) -> tuple[bool, int]:
        return self.later, list(PlanAction).index(self.action)


def plan_lines(plan: CommitPlan | None) -> Iterator[PlanLine]:
    for later, steps in ((False, plan.steps), (True, plan.later)) if plan else ():
        for step in steps:
            key, owner = step.subject.key, step.subject.owner
            reason = f"on another cluster, {step.reason}" if key.remote else step.reason
            yield PlanLine(
                step.action, key.kind, key.ref.removeprefix("/"), str(owner), reason, step.diff, later
            )


def plan_totals(plans: Iterable[CommitPlan | None]) -> str:
    """One sentence, or nothing if there is no base. An object counts once for each cluster."""
    made = [plan for plan in plans if plan]
    counts = Counter(step.action for plan in made for step in plan.steps)
    parts = [f"{counts[action]} to {action}" for action in PlanAction if counts[action]] or ["no changes"]
    if later := sum(len(plan.later) for plan in made):
        parts.append(f"{later} more later")
    unseen = " in what was checked" if any(plan.partial for plan in made) else ""
    return f"Plan: {', '.join(parts)}{unseen}." if made else ""
