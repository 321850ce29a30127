"""The Helm hooks. Helm makes no dry runs, but it stores a record of a release before it changes anything.

If that write is denied, the release stays as it is, and the waker takes back any failure that Flux counted.
The leader gives each of these hooks its rules, and a list of releases: see rules/helm/lists.py.
"""

import asyncio
import logging
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import ClassVar

from webhook.admission.hook import CREATE_OR_UPDATE, AdmissionHook, FailurePolicy, Match, Services
from webhook.admission.hooks.graph import GraphHook
from webhook.admission.hooks.mutate import MutateHook
from webhook.admission.hooks.policy import PolicyHook
from webhook.admission.hooks.tenant import tenant_denials
from webhook.admission.hooks.window import WindowHook
from webhook.admission.releases import ReleaseValidator
from webhook.admission.write import CannotJudge, Ruling, Verdict, Write
from webhook.kinds import FLUX_KINDS, JUDGED_KINDS
from webhook.kinds.claims import TENANT_KINDS
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.resourceset import PROVIDER
from webhook.model import names
from webhook.model.findings import shorten
from webhook.model.kinds import POLICY, SECRET
from webhook.model.kube.raw import Json
from webhook.model.objects import FluxObject
from webhook.rules.helm.record import (
    PENDING_INSTALL,
    PENDING_UPGRADE,
    UnreadableRecord,
    read_record,
    record_key,
)
from webhook.rules.helm.upgrade import HELM_MANAGER
from webhook.rules.tenants.limits import has_tenant_rules

log = logging.getLogger(__name__)

# One record is unpacked at a time, and other reviews go on meanwhile.
_UNPACKER = ThreadPoolExecutor(1, "records")


def _records(*statuses: str) -> Json:
    pending = {"key": "status", "operator": "In", "values": list(statuses)}
    return AdmissionHook.selectors | {
        "objectSelector": {"matchLabels": {"owner": "helm"}, "matchExpressions": [pending]}
    }


class ReleaseHook(AdmissionHook):
    """Denies a Helm install or upgrade before it starts. It sees the secrets of the release."""

    name = names.RELEASE_HOOK
    path = "/validate/release"
    failure_policy = FailurePolicy.IGNORE
    timeout = 10
    sees_secrets = True
    has_side_effects = True
    is_optional = True
    matches = (Match([SECRET], ("CREATE",)),)
    selectors: ClassVar = _records(PENDING_INSTALL, PENDING_UPGRADE)
    conditions: ClassVar[Mapping[str, str]] = {
        # Helm names no field manager here, so the API server takes the program's name.
        "by-helm-controller": f"""
            has(object.metadata.managedFields)
            && object.metadata.managedFields.exists(entry, entry.manager == '{HELM_MANAGER}')
        """,
    }

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._validator = ReleaseValidator(
            services.client, services.cache, services.reservations, services.dry_runs, self._other_rules
        )

    def is_wanted(self) -> bool | None:
        return self.services.conditions.is_set(self.name)

    def is_enforcing(self, write: Write) -> bool:
        """A bug must not stop a release for good. Its writes are still judged."""
        return False

    async def review(self, write: Write) -> Verdict:
        if write.policy.spec.audit_only:
            return Verdict()
        deadline = time.monotonic() + write.timeout
        kinds = (*JUDGED_KINDS, *TENANT_KINDS) if has_tenant_rules(write.policy.spec) else JUDGED_KINDS
        try:
            async with asyncio.timeout(write.timeout):
                loop = asyncio.get_running_loop()
                record = await loop.run_in_executor(_UNPACKER, read_record, write.object, kinds)
        except UnreadableRecord as error:
            fields = {"release": shorten(record_key(write.object), 320), "reason": str(error)}
            log.warning("a Helm release is judged write by write", extra={"fields": fields})
            return Verdict()
        except TimeoutError:
            if self.can_refuse_writes() and not self._validator.is_endangered_by_refusal(write):
                raise CannotJudge("it has too many release records to read") from None
            return Verdict()
        left = replace(write, timeout=deadline - time.monotonic())
        return Verdict(await self._validator.judge(left, record))

    async def _other_rules(self, write: Write, earlier: Sequence[FluxObject]) -> list[Ruling]:
        if write.kind == POLICY:
            return (await PolicyHook(self.services).review(write)).rulings
        is_mutated = any(write.kind in match.kinds for match in MutateHook.matches)
        mutated, rulings = write.object, list[Ruling]()
        if is_mutated:
            mutated, rulings, _ = await MutateHook(self.services).judge(write, earlier)
        rulings += tenant_denials(replace(write, object=mutated))
        if write.kind in (*FLUX_KINDS, PROVIDER):
            rulings += await WindowHook(self.services).judge_label(write)
        return rulings


class ReleaseGuardHook(ReleaseHook):
    """The same, for the upgrade of a release that owns Flux objects and is uninstalled if it fails."""

    name = names.RELEASE_GUARD_HOOK
    path = "/validate/release-guard"
    failure_policy = FailurePolicy.FAIL
    selectors: ClassVar = _records(PENDING_UPGRADE)
    conditions: ClassVar = {}


class RemediationHook(AdmissionHook):
    """During an outage, refuses an edit after which a refused write would uninstall a listed release."""

    name = names.REMEDIATION_HOOK
    path = "/validate/remediation"
    failure_policy = FailurePolicy.FAIL
    timeout = 10
    is_optional = True
    matches = (Match([HELM_RELEASE], CREATE_OR_UPDATE),)
    conditions: ClassVar = {
        # As `may_be_uninstalled` has it. Flux uninstalls a release whose name, namespace or chart changes.
        "now-uninstalls": """
            [oldObject, object].map(o, o != null && has(o.spec) && ['install', 'upgrade'].exists(a,
            a in o.spec && has(o.spec[a].remediation)
            && !(has(o.spec[a].strategy) && o.spec[a].strategy.name == 'RetryOnFailure')
            && [o.spec[a].remediation].exists(r, (has(r.retries) && r.retries != 0
            || has(r.remediateLastFailure) && r.remediateLastFailure)
            && (a == 'upgrade' ? has(r.strategy) && r.strategy == 'uninstall'
            : !(has(o.status) && has(o.status.history)
            && o.status.history.exists(h, h.status in ['deployed', 'superseded'])))))) == [false, true]
            || oldObject != null && oldObject.?status.?history.hasValue()
            && [[oldObject, object].map(o, [o.?spec.?releaseName, o.?spec.?targetNamespace,
            o.?spec.?storageNamespace, o.?spec.?chart.?spec.?chart, o.?spec.?chartRef.?name])]
            .exists(targets, targets[0] != targets[1])
        """,
    }

    def is_wanted(self) -> bool | None:
        return self.services.conditions.is_set(self.name)

    async def review(self, write: Write) -> Verdict:
        return Verdict()


class HelmGraphHook(GraphHook):
    """Takes the graph hook's place for a release that a failure might uninstall, and fails open."""

    name = names.HELM_GRAPH_HOOK
    failure_policy = FailurePolicy.IGNORE
    is_optional = True
    is_first = is_essential = False

    def is_wanted(self) -> bool | None:
        return self.services.conditions.is_set(self.name)


class HelmWindowHook(WindowHook):
    """Takes the window hook's place for a release that a failure might uninstall, and fails open."""

    name = names.HELM_WINDOW_HOOK
    path = "/validate/helm-window"
    failure_policy = FailurePolicy.IGNORE
    is_optional = True
    is_essential = False

    def is_wanted(self) -> bool | None:
        return self.services.conditions.is_set(self.name)
