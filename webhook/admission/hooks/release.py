"""The Helm hooks. Helm makes no dry runs, but it stores a record of a release before it changes anything.

If that write is denied, the release stays as it is, and the waker takes back any failure that Flux counted.
Each of these hooks has rules only while the leader lists a release for it: see rules/helm/lists.py.
"""

import asyncio
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import ClassVar

from webhook.admission.hook import AdmissionHook, FailurePolicy, Match, Services
from webhook.admission.hooks.graph import GraphHook
from webhook.admission.hooks.mutate import MutateHook
from webhook.admission.hooks.policy import PolicyHook
from webhook.admission.hooks.window import WindowHook
from webhook.admission.releases import ReleaseValidator
from webhook.admission.write import CannotJudge, Ruling, Verdict, Write
from webhook.kinds import FLUX_KINDS
from webhook.kinds.resourceset import PROVIDER
from webhook.model import names
from webhook.model.findings import shorten
from webhook.model.kinds import POLICY, SECRET
from webhook.model.kube.raw import Json
from webhook.rules.helm.record import (
    PENDING_INSTALL,
    PENDING_UPGRADE,
    UnreadableRecord,
    read_record,
    record_key,
)

log = logging.getLogger(__name__)

# One record is unpacked at a time, and other reviews go on meanwhile.
_UNPACKER = ThreadPoolExecutor(1, "records")


def _records(*statuses: str) -> Json:
    pending = {"key": "status", "operator": "In", "values": list(statuses)}
    return AdmissionHook.selectors | {
        "objectSelector": {"matchLabels": {"owner": "helm"}, "matchExpressions": [pending]}
    }


class ReleaseHook(AdmissionHook):
    """Denies a Helm install or upgrade before it starts. It sees the secrets of the listed releases."""

    name = names.RELEASE_HOOK
    path = "/validate/release"
    failure_policy = FailurePolicy.IGNORE
    timeout = 10
    sees_secrets = True
    has_side_effects = True
    is_optional = True
    matches = (Match([SECRET], ("CREATE",)),)
    selectors: ClassVar = _records(PENDING_INSTALL, PENDING_UPGRADE)

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._validator = ReleaseValidator(
            services.client, services.cache, services.reservations, services.dry_runs, self._other_rules
        )

    def is_wanted(self) -> bool | None:
        return self.services.releases.has_releases(self.name)

    def is_enforcing(self, write: Write) -> bool:
        """A bug must not stop a release for good. Its writes are still judged."""
        return False

    async def review(self, write: Write) -> Verdict:
        if write.policy.spec.audit_only:
            return Verdict()
        deadline = time.monotonic() + write.timeout
        try:
            async with asyncio.timeout(write.timeout):
                loop = asyncio.get_running_loop()
                record = await loop.run_in_executor(_UNPACKER, read_record, write.object)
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

    async def _other_rules(self, write: Write) -> list[Ruling]:
        if write.kind == POLICY:
            return (await PolicyHook(self.services).review(write)).rulings
        mutated = any(write.kind in match.kinds for match in MutateHook.matches)
        rulings = (await MutateHook(self.services).judge(write))[1] if mutated else []
        if write.kind in (*FLUX_KINDS, PROVIDER):
            rulings += await WindowHook(self.services).judge_label(write)
        return rulings


class ReleaseGuardHook(ReleaseHook):
    """The same, for the upgrade of a release that owns Flux objects and is uninstalled if it fails."""

    name = names.RELEASE_GUARD_HOOK
    path = "/validate/release-guard"
    failure_policy = FailurePolicy.FAIL
    selectors: ClassVar = _records(PENDING_UPGRADE)


class HelmGraphHook(GraphHook):
    """Takes the graph hook's place for a release that is uninstalled if it fails, and fails open."""

    name = names.HELM_GRAPH_HOOK
    failure_policy = FailurePolicy.IGNORE
    is_optional = True
    is_first = is_essential = False

    def is_wanted(self) -> bool | None:
        return self.services.releases.has_releases(self.name)


class HelmWindowHook(WindowHook):
    """Takes the window hook's place for a release that is uninstalled if it fails, and fails open."""

    name = names.HELM_WINDOW_HOOK
    path = "/validate/helm-window"
    failure_policy = FailurePolicy.IGNORE
    is_optional = True
    is_essential = False

    def is_wanted(self) -> bool | None:
        return self.services.releases.has_releases(self.name)
