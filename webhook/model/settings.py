"""The policy as it applies to one object: the cluster's settings with the matching overrides laid over."""

from dataclasses import dataclass, field

from webhook.model.findings import Finding
from webhook.model.names import Action, Mode
from webhook.model.policy import (
    DashboardPolicy,
    GraphPolicy,
    InjectPolicy,
    PolicySpec,
    StatusPolicy,
    Switch,
    WakePolicy,
)


@dataclass(frozen=True, slots=True)
class Settings:
    graph: GraphPolicy
    inject: InjectPolicy
    status: StatusPolicy
    dashboards: DashboardPolicy
    wake: WakePolicy
    audit: Switch
    actions: dict[str, Action]
    allowed_modes: frozenset[Mode]
    spec: PolicySpec = field(default_factory=PolicySpec)
    """The whole policy, for what no override changes."""

    def action(self, finding: Finding) -> Action:
        action = self.actions[finding.rule]
        return Action.WARN if finding.advisory and action is Action.ENFORCE else action
