"""Findings on single objects of a batch, and whether the rest of the commit could still lift them.

Flux's real write is judged by the policy and the objects that are stored when its turn comes. It stops at a
denial, but what it wrote before may bring a new policy, so that its next attempt passes.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from webhook.kinds import KINDS_BY_NAME
from webhook.model.findings import Finding
from webhook.model.kube.raw import Json, labels_of, namespace_of, text
from webhook.model.names import WINDOW_LABEL, Action
from webhook.model.objects import FluxObject, Target, owners_of
from webhook.model.settings import Settings
from webhook.model.stored.policy import PolicySpec
from webhook.rules.graph.batch import POLICY_TARGET, DryRun, Forecast, write_order, written_before
from webhook.rules.graph.commits import Applier
from webhook.rules.graph.index import ClusterIndex, index_of
from webhook.rules.lint.wait_deadlock import undone_by
from webhook.rules.policy import Policy, policy_in_force
from webhook.rules.registry import Context, all_rules, run_flux_checks
from webhook.rules.schedule.unknown_window import UNKNOWN_WINDOW
from webhook.rules.waits.policy_route import policy_route


class Objection(NamedTuple):
    """A finding that will deny an object's real write, unless the commit lifts it."""

    rule: str
    target: Target
    detail: str
    labels: Json
    """The object's, since they select its settings."""
    rests_on_stored: bool = False
    """It is about other objects as they are stored, and takes no account of the commit's changes to them."""

    @classmethod
    def of(cls, finding: Finding, labels: Json, *, rests_on_stored: bool = False) -> "Objection":
        target = Target(finding.kind.name, finding.ref)
        return cls(finding.rule, target, finding.detail, labels, rests_on_stored)


def is_strict(policy: Policy) -> bool:
    """Whether it enforces more than usual. No lint that is enforced by default looks at other objects."""
    layers = (policy.spec, *policy.spec.overrides)
    enforced = (name for layer in layers for name, action in layer.lint.items() if action is Action.ENFORCE)
    return any(all_rules()[name].action is not Action.ENFORCE for name in enforced)


def policy_among(runs: Mapping[Target, DryRun]) -> Policy | None:
    """The new policy that a batch has dry-run. An invalid one leaves the old in force."""
    run = runs.get(POLICY_TARGET)
    return _read_policy(run.policy) if run and run.policy else None


@lru_cache(maxsize=4)
def _read_policy(spec: str) -> Policy | None:
    found = policy_in_force({"spec": json.loads(spec)}).spec
    return Policy(found) if found else None


def identity(finding: Finding) -> tuple[str, bool, str]:
    """A write is never denied for a finding whose identity the stored object has too."""
    return finding.rule, finding.advisory, finding.key


def first_objection(
    cluster: ClusterIndex, changed: Iterable[FluxObject], since: Target, policy: Policy, applier: Applier
) -> Objection | None:
    """By the rules that look at other objects: each changed object from `since` on, after those before it."""
    written = sorted(changed, key=lambda obj: write_order(obj.target))
    for count, obj in enumerate(written):
        if not written_before(obj.target, since):
            with cluster.assuming(written[:count]):
                if finding := _new_denial(cluster, obj, policy, applier):
                    return Objection.of(finding, obj.labels)
    return None


def _new_denial(cluster: ClusterIndex, obj: FluxObject, policy: Policy, applier: Applier) -> Finding | None:
    settings = policy.settings(namespace_of(obj.ref), obj.labels)

    def enforced(of: FluxObject, among: ClusterIndex) -> list[Finding]:
        found = run_flux_checks(of, Context(among, settings))
        return [finding for finding in found if settings.action(finding) is Action.ENFORCE]

    if not (found := enforced(obj, cluster)):
        return None
    known = enforced(obj, index_of())  # an outline is too little to judge an object by itself
    if stored := cluster.find(obj.target):
        known += enforced(stored, cluster) + enforced(replace(stored, ready_exprs=obj.ready_exprs), cluster)
    undone = undone_by(obj, cluster, lambda target, _: applier.owns(cluster.find(target)))
    older = set(map(identity, known))
    return next((item for item in found if identity(item) not in older and item.key not in undone), None)


@dataclass
class PolicyOutlook:
    """What the dry runs so far say about the policy that a commit will end under."""

    cluster: ClusterIndex
    applier: Applier
    runs: Mapping[Target, DryRun]
    current: Policy
    stored: Json | None

    @cached_property
    def policy(self) -> Policy:
        return policy_among(self.runs) or self.current

    def standing(self, objections: Iterable[Objection]) -> Sequence[Finding]:
        """Those that no dry run has put in doubt."""
        return [
            Finding.of(all_rules()[item.rule], KINDS_BY_NAME[item.target.kind], item.target.ref, item.detail)
            for item in objections
            if self._is_judged_alike(item) and not (item.rests_on_stored and self._follows_a_change(item))
        ]

    def settle(self, finding: Finding, reviewed: Target) -> Forecast:
        """What another policy may allow is certain once the commit is seen to bring no other."""
        if finding.declared.same_in_any_commit:
            return Forecast(finding)
        newcomers = (item for item in self._new_appliers if item.ref not in (finding.ref, *finding.path))
        may_bring_first = self.stored is None and any(written_before(item, reviewed) for item in newcomers)
        if may_bring_first or self._changes_a_carrier:
            return Forecast()
        return Forecast(None, self.unseen) if self.unseen else Forecast(finding)

    def settle_window(self, finding: Finding, *, has_all: bool, can_wait: bool) -> Forecast:
        """A new applier that comes later even excuses the real write, so this needs every dry run."""
        target = Target(finding.kind.name, finding.ref)
        if self._changes_a_carrier or any(written_before(target, item) for item in self._new_appliers):
            return Forecast()
        stays = bool(owners_of(labels_of(self.stored or {}))) and not self.unseen
        if not (has_all or (stays and not can_wait)):
            return Forecast(None, self.unseen | {POLICY_TARGET})
        return Forecast(finding) if stays or not self._new_appliers else Forecast()

    @cached_property
    def _carriers(self) -> set[Target]:
        """The owner's objects through which its commit could change the policy."""
        route = policy_route(self.cluster, self.stored)
        carriers = {target for target in route if self.applier.owns(self.cluster.find(target))}
        owner = Target(self.applier.owner_kind, self.applier.owner)
        return carriers | {POLICY_TARGET} if owner in owners_of(labels_of(self.stored or {})) else carriers

    @property
    def unseen(self) -> frozenset[Target]:
        return frozenset(self._carriers - self.runs.keys())

    @property
    def _changes_a_carrier(self) -> bool:
        runs = filter(None, map(self.runs.get, (*self._carriers, POLICY_TARGET)))
        return any(run.changes_spec and not run.policy for run in runs)

    @property
    def _new_appliers(self) -> list[Target]:
        return [target for target, run in self.runs.items() if run.is_new_applier]

    def _is_judged_alike(self, item: Objection) -> bool:
        before, after = (
            policy.settings(namespace_of(item.target.ref), item.labels)
            for policy in (self.current, self.policy)
        )
        if item.rule != UNKNOWN_WINDOW.name:
            return before is after or _only(before, item.rule) == _only(after, item.rule)
        is_unknown = text(item.labels, WINDOW_LABEL) not in self.policy.spec.windows
        return is_unknown and after.actions[item.rule] is Action.ENFORCE

    def _follows_a_change(self, item: Objection) -> bool:
        group, *_ = write_order(item.target)
        return any(
            run.changes_spec and (group,) < write_order(target) < write_order(item.target)
            for target, run in self.runs.items()
        )


def _only(settings: Settings, rule: str) -> Settings:
    """Without what cannot bear on that rule."""
    spec = PolicySpec().model_copy(
        update={"windows": settings.spec.windows, "freezes": settings.spec.freezes}
    )
    return replace(
        settings,
        actions={rule: settings.actions[rule]},
        spec=spec,
        graph=spec.graph,
        status=spec.status,
        wake=spec.wake,
    )
