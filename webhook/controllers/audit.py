"""The audit: the webhook's rules over what is already stored, and the policy's status."""

import asyncio
import logging
import math
from collections import Counter

from webhook.cluster.client import JSON_PATCH, ApiError
from webhook.controllers.base import CLUSTER, Controller, Queue, Result
from webhook.model.findings import Finding
from webhook.model.kinds import POLICY
from webhook.model.kube.raw import dig, text
from webhook.model.names import POLICY_NAME, Action
from webhook.model.objects import Target
from webhook.model.stored.policy_status import policy_status
from webhook.rules.checks import audit_cluster
from webhook.rules.lint.invalid_policy import ignored_field_finding
from webhook.rules.registry import all_rules
from webhook.server import metrics

log = logging.getLogger(__name__)

# Passes also come by the clock: a stuck run changes nothing, and status writes are too many to follow.
_LONGEST_GAP = 15.0
_SHORTEST_GAP = 1.0
# A kind that cannot be listed must not keep the findings about the others from being reported.
_LONGEST_START = 60.0

Found = dict[Finding, tuple[Action, str]]


class Audit(Controller):
    name = "audit"
    cpu_share, shortest_rest = 0.02, _SHORTEST_GAP

    async def start(self) -> None:
        self._seen: Found | None = None
        self._reported: Found | None = None
        """None until two passes are over. The last leader's report stands until then."""
        self._status = Queue(self.name, self._publish)
        """Apart, so that a policy's validity is not kept waiting by the rest after a pass."""
        self._status.add(CLUSTER)
        self.spawn(self._status.run())
        self.listen(self.cache.spec_listeners, lambda _kind, _ref: self.queue.add(CLUSTER))
        self.on_stop.callback(metrics.VIOLATIONS.clear)

    def followed_policy(self) -> object:
        return self.policies.stored

    def policy_changed(self) -> None:
        self._status.add(CLUSTER)
        self.queue.add(CLUSTER)

    def longest_rest(self) -> float:
        return _SHORTEST_GAP if self._reported is None else math.inf

    async def reconcile(self, target: Target) -> Result:
        if self._seen is None:
            await asyncio.gather(*(watch.wait_synced(_LONGEST_START) for watch in self.cache.other_watches))
            self._seen = await self._check_all()
            return 0
        found = await self._check_all()
        with self.measured():
            # The cycle in the middle of a commit lasts for milliseconds. Only what stays is reported.
            self._reported = {finding: found[finding] for finding in found if finding in self._seen}
            self._seen = found
            for finding, (_, uid) in self._reported.items():
                self.parts.events.report(finding, uid)
            counts = Counter(finding.rule for finding in self._reported)
        for rule in all_rules():
            metrics.VIOLATIONS.labels(rule).set(counts[rule])
        metrics.AUDITED_AT.set(self.now())
        self._status.add(CLUSTER)
        return 0 if len(self._reported) < len(found) else _LONGEST_GAP

    async def _check_all(self) -> Found:
        policy, found = self.policies.current, Found()
        settings, uid = policy.settings("", {}), text(self.policies.stored, "metadata", "uid")
        for field in self.policies.ignored if settings.audit.enabled else ():
            finding = ignored_field_finding(f"/{POLICY_NAME}", field)
            if (action := settings.action(finding)) is not Action.OFF:
                found[finding] = (action, uid)
        batches = audit_cluster(self.cache.cluster, policy, self.now())
        await self.in_steps(
            found.update({item.finding: (item.action, item.uid) for item in batch}) for batch in batches
        )
        return found

    async def _publish(self, _: Target) -> None:
        """Only a status that differs is written."""
        policies, stored = self.policies, self.policies.stored
        if stored is None:
            return
        findings = {finding: action for finding, (action, _) in (self._reported or {}).items()}
        status = policy_status(
            stored, policies.problem, policies.last_good, findings, self.now(), policies.ignored
        )
        if self._reported is None:
            status["audit"] = dig(stored, "status", "audit")
            if status["audit"] is None:
                return
        if status != stored.get("status"):
            version = text(stored, "metadata", "resourceVersion")
            patch = [
                {"op": "replace", "path": "/metadata/resourceVersion", "value": version},
                {"op": "add", "path": "/status", "value": status},
            ]
            try:
                await self.client.patch(
                    POLICY, f"/{POLICY_NAME}", patch, content_type=JSON_PATCH, subresource="status"
                )
            except ApiError as error:
                if error.status not in (404, 409):
                    log.warning("cannot write the policy's status: %s", error)
