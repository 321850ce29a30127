"""The policy as it applies to one object: the cluster's settings with the matching overrides laid over."""

from dataclasses import dataclass, field

from webhook.model.findings import Finding
from webhook.model.marks import ignored_rules
from webhook.model.names import IGNORE, Action, Mode
from webhook.model.policy import (
    DashboardPolicy,
    GraphPolicy,
    InjectPolicy,
    PolicySpec,
    StatusPolicy,
    Switch,
    WakePolicy,
)
from webhook.model.raw import Json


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

    def action(self, finding: Finding, annotations: Json | None = None) -> Action:
        """With the object's annotations, a warning that `fluxward.io/ignore` names is off."""
        action = self.actions[finding.rule]
        if finding.advisory and action is Action.ENFORCE:
            action = Action.WARN
        if not annotations or IGNORE not in annotations or finding.rule not in ignored_rules(annotations):
            return action
        # Audit-only is there to show what would be denied.
        would_deny = self.spec.audit_only and finding.rule.action is Action.ENFORCE and not finding.advisory
        return action if action is Action.ENFORCE or would_deny else Action.OFF
