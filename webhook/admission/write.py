"""A write under review, and what a hook answers."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.names import Action
from webhook.model.raw import Json, labels_of, text
from webhook.model.review import AdmissionRequest
from webhook.model.settings import Settings
from webhook.rules.graph.commits import Applier, applier_of
from webhook.rules.policy import Policy


class CannotJudge(Exception):
    """This replica cannot give a safe verdict just now. The text says why."""


class Ruling(NamedTuple):
    finding: Finding
    action: Action
    excused: bool = False
    """It is a violation, but one that the rest of the commit or upgrade should undo."""
    deferred: bool = False
    """An applier's dry run is warned, and its real write will be denied if nothing changes."""


@dataclass(slots=True)
class Verdict:
    rulings: list[Ruling] = field(default_factory=list)
    patch: list[Any] | None = None


@dataclass(slots=True)
class Write:
    """A create or an update, with the policy as it stood when the review arrived."""

    request: AdmissionRequest
    kind: Kind
    object: Json
    old: Json | None
    policy: Policy
    settings: Settings
    timeout: float
    """Seconds in which to answer."""

    @property
    def dry_run(self) -> bool:
        return bool(self.request.dry_run)

    @property
    def applier(self) -> Applier | None:
        user, manager = self.request.user_info.username, text(self.request.options, "fieldManager")
        return applier_of(user, manager, labels_of(self.object), self.policy.spec.graph.appliers)

    def rule(self, finding: Finding, *, new: bool = True) -> Ruling:
        """What the policy does about a finding. One that the stored object has too never denies."""
        action = self.settings.action(finding)
        if action is not Action.ENFORCE:
            return Ruling(finding, action)
        deferred = new and self.dry_run and not finding.rule.same_in_any_commit and self.applier is not None
        return Ruling(finding, Action.WARN if deferred or not new else action, deferred=deferred)
