"""A write under review, and what a hook answers."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from webhook.cluster.policy import PolicySource
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, labels_of, text
from webhook.model.kube.review import AdmissionRequest
from webhook.model.names import Action
from webhook.model.objects import owner_of
from webhook.model.settings import Ruling as Ruling
from webhook.model.settings import Settings, rule_on
from webhook.rules.graph.advice import DELETE_POLICY_FIRST
from webhook.rules.graph.commits import Applier, applier_of
from webhook.rules.graph.edges import Change, change_of
from webhook.rules.policy import Policy


class CannotJudge(Exception):
    """This replica cannot give a safe verdict just now. The text says why."""


@dataclass(slots=True)
class Verdict:
    rulings: list[Ruling] = field(default_factory=list)
    patch: list[Any] | None = None
    refusal: str = ""
    """A denial that is no rule's, and so is neither counted nor logged."""


@dataclass
class Write:
    """A request, with the policy as it stood when the review arrived. A delete's object is the stored one."""

    request: AdmissionRequest
    kind: Kind
    object: Json
    old: Json | None
    policy: Policy
    settings: Settings
    timeout: float
    """Seconds in which to answer."""
    policies: PolicySource | None = None
    diffed: Applier | None = None
    """For `flux diff`: the applier whose part the person plays."""

    @cached_property
    def change(self) -> Change:
        """Of a Kustomization or a HelmRelease."""
        return change_of(self.kind, self.object, self.old)

    @property
    def dry_run(self) -> bool:
        return bool(self.request.dry_run)

    @property
    def manager(self) -> str:
        return text(self.request.options, "fieldManager")

    @property
    def user(self) -> str:
        return self.request.user_info.username

    @cached_property
    def applier(self) -> Applier | None:
        return self.applier_among(self.policy.spec.graph.appliers)

    def applier_among(self, allowed: Iterable[str]) -> Applier | None:
        return applier_of(self.user, self.manager, labels_of(self.object), allowed)

    @property
    def stored_policy(self) -> Json | None:
        return self.policies.stored if self.policies else None

    @property
    def policy_after_pruning(self) -> Policy | None:
        """If the writer also applies the FluxwardPolicy: the policy that deleting it would put in force."""
        if not (self.policies and self.policies.stored and (applier := self.applier)):
            return None
        owner = owner_of(labels_of(self.policies.stored), applier.owner_kind)
        return self.policies.without_stored if owner == applier.owner else None

    def rule(self, finding: Finding, *, new: bool = True) -> Ruling:
        """What the policy does about a finding. One that the stored object has too never denies."""
        in_commit = self.dry_run and bool(self.applier or self.diffed)
        ruling = rule_on(finding, self.settings, new=new, applier_dry_run=in_commit)
        after = self.policy_after_pruning if ruling.action is Action.ENFORCE else None
        if after and after.settings_for(self.object).action(finding) is not Action.ENFORCE:
            return ruling._replace(finding=finding.with_note(DELETE_POLICY_FIRST))
        return ruling
