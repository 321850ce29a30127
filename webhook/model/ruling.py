"""What the policy does about a finding on a write."""

from typing import NamedTuple

from webhook.model.findings import Finding
from webhook.model.names import Action
from webhook.model.settings import Settings


class Ruling(NamedTuple):
    finding: Finding
    action: Action
    excused: bool = False
    """It is a violation, but one that the rest of the commit or upgrade should undo."""
    deferred: bool = False
    """An applier's dry run is warned, and its real write will be denied if nothing changes."""


def rule_on(
    finding: Finding, settings: Settings, *, new: bool = True, applier_dry_run: bool = False
) -> Ruling:
    """A finding that is not `new`, because the stored object has it too, never denies."""
    action = settings.action(finding)
    if action is not Action.ENFORCE:
        return Ruling(finding, action)
    deferred = new and applier_dry_run and not finding.rule.same_in_any_commit
    return Ruling(finding, Action.WARN if deferred or not new else action, deferred=deferred)
