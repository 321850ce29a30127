"""The tenant hooks. They have rules only while the policy has a tenant rule: see rules/tenants/conditions.py.

They validate, so they see an object as every mutating webhook has left it.
"""

from collections.abc import Iterator
from typing import ClassVar

from webhook.admission.hook import CREATE_OR_UPDATE, AdmissionHook, FailurePolicy, Match
from webhook.admission.write import Ruling, Verdict, Write
from webhook.kinds.claims import TENANT_KINDS, Claim, read_claims
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.sources import HELM_CHART
from webhook.model.findings import Finding
from webhook.model.kube.raw import labels_of, namespace_of, ref_of
from webhook.model.names import TENANT_HOOK, TENANT_WARNING_HOOK, Action
from webhook.model.objects import owner_of
from webhook.rules.tenants.conditions import CHART_WRITER, may_write_for
from webhook.rules.tenants.limits import EarlierClaims, is_bound, violations

_ACCOUNT = "system:serviceaccount:"


def tenant_denials(write: Write) -> list[Ruling]:
    """For an applier's dry run they are deferred."""
    return [write.rule(finding) for finding, is_denied in _findings(write) if is_denied]


def _findings(write: Write, former: tuple[Claim, ...] = ()) -> Iterator[tuple[Finding, bool]]:
    """Each with whether it is enforced, and worse than what was stored."""
    kind = write.kind
    if kind == HELM_CHART and write.user == CHART_WRITER:
        return
    earlier = EarlierClaims((*former, *(read_claims(kind, write.old) if write.old else ())))
    for claim, finding in violations(
        kind, ref_of(write.object), read_claims(kind, write.object), write.settings
    ):
        yield finding, write.settings.action(finding) is Action.ENFORCE and not earlier.cover(claim)


class TenantHook(AdmissionHook):
    """Denies a write that newly breaks an enforced tenant rule. The leader adds the CEL that picks those."""

    name = TENANT_HOOK
    path = "/validate/tenant"
    failure_policy = FailurePolicy.FAIL
    timeout = 10
    has_side_effects = True
    is_optional = True
    matches = (Match(TENANT_KINDS, CREATE_OR_UPDATE),)
    conditions: ClassVar = {
        "changes-what-it-asks-for": """
            oldObject == null || object.?spec != oldObject.?spec
            || object.metadata.?annotations != oldObject.metadata.?annotations
        """
    }

    def is_wanted(self) -> bool | None:
        return self.services.conditions.is_set(self.name)

    async def review(self, write: Write) -> Verdict:
        self.services.batches.recognise_diff(write)
        rulings = tenant_denials(write)
        if rulings and rulings[0].deferred and (dry_run := await self.services.batches.join(write)):
            rulings[:1] = await dry_run.after_deferral(rulings[0], can_wait=False)
        return Verdict(rulings)

    def may_spare(self, write: Write) -> bool:
        """A tenant can pose as any release, so a tenant's may only put back what has just been stored."""
        release = owner_of(labels_of(write.object), HELM_RELEASE.name) or ""
        homes, is_helms = [namespace_of(release)], True
        if write.user.startswith(_ACCOUNT):
            namespace, _, name = write.user.removeprefix(_ACCOUNT).partition(":")
            homes, is_helms = [*homes, namespace], may_write_for(release, namespace, name)
        if release and is_helms and not any(is_bound(write.policy.settings(home, {})) for home in homes):
            return True
        former = self.services.cache.claims.former.get((write.kind, ref_of(write.object)), ())
        return not any(is_denied for _, is_denied in _findings(write, former))


class TenantWarningHook(TenantHook):
    """Warns of a tenant rule that is not enforced, or that the stored object breaks too."""

    name = TENANT_WARNING_HOOK
    path = "/validate/tenant-warning"
    failure_policy = FailurePolicy.IGNORE
    timeout = 2

    async def review(self, write: Write) -> Verdict:
        findings = (finding for finding, is_denied in _findings(write) if not is_denied)
        return Verdict([write.rule(finding, new=False) for finding in findings])
