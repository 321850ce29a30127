"""The policy as it applies to one object, and what it then does about a finding."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from webhook.model.findings import Finding
from webhook.model.kube.raw import Json
from webhook.model.marks import ignored_rules
from webhook.model.names import IGNORE, Action, Mode
from webhook.model.stored.policy import (
    DashboardPolicy,
    GraphPolicy,
    InjectPolicy,
    PolicySpec,
    PrunePolicy,
    StatusPolicy,
    Switch,
    TenantPolicy,
    WakePolicy,
)


@dataclass(frozen=True, slots=True)
class Settings:
    graph: GraphPolicy
    inject: InjectPolicy
    status: StatusPolicy
    dashboards: DashboardPolicy
    prune: PrunePolicy
    tenants: TenantPolicy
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
        would_deny = (
            self.spec.audit_only and finding.declared.action is Action.ENFORCE and not finding.advisory
        )
        stands = action is Action.ENFORCE or would_deny or finding.declared.binds_tenants
        return action if stands else Action.OFF


class Ruling(NamedTuple):
    finding: Finding
    action: Action
    excused: bool = False
    """It is a violation, but one that the rest of the commit or upgrade should undo."""
    deferred: bool = False
    """An applier's dry run is warned, and its real write will be denied if nothing changes."""


def denies(rulings: Iterable[Ruling]) -> bool:
    return any(ruling.action is Action.ENFORCE for ruling in rulings)


def rule_on(
    finding: Finding, settings: Settings, *, new: bool = True, applier_dry_run: bool = False
) -> Ruling:
    """A finding that is not `new`, because the stored object has it too, never denies."""
    action = settings.action(finding)
    if action is not Action.ENFORCE:
        return Ruling(finding, action)
    deferred = new and applier_dry_run and not finding.declared.same_in_any_commit
    return Ruling(finding, Action.WARN if deferred or not new else action, deferred=deferred)
