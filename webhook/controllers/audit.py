"""The audit: the webhook's rules over what is already stored, and the policy's status."""

import asyncio
import logging
import time
from collections import Counter

from webhook.cluster.cache import Cache
from webhook.cluster.client import JSON_PATCH, ApiError, Client
from webhook.cluster.events import Events
from webhook.cluster.policy import PolicySource
from webhook.cluster.tasks import Signal
from webhook.model.findings import Finding
from webhook.model.kinds import POLICY
from webhook.model.kube.raw import dig, text
from webhook.model.names import POLICY_NAME, Action
from webhook.model.stored.policy_status import policy_status
from webhook.rules.checks import audit_cluster
from webhook.rules.lint.invalid_policy import ignored_field_finding
from webhook.rules.registry import all_rules
from webhook.server import metrics

log = logging.getLogger(__name__)

# Passes also come by the clock: a stuck run changes nothing, and status writes are too many to follow.
_LONGEST_GAP = 15.0
_SHORTEST_GAP = 1.0
# A pass over a large cluster waits this many times its own length, which holds it to 2% of a core.
_REST = 50
_OBJECTS_BETWEEN_REVIEWS = 50
# A kind that cannot be listed must not keep the findings about the others from being reported.
_LONGEST_START = 60.0

Found = dict[Finding, tuple[Action, str]]


class Audit:
    def __init__(self, client: Client, cache: Cache, policies: PolicySource, events: Events) -> None:
        self._client, self._cache, self._policies, self._events = client, cache, policies, events
        self._due, self._enqueued = True, Signal()
        self._reported: Found | None = None
        """None until two passes are over. The last leader's report stands until then."""

    def enqueue(self, *_: object) -> None:
        self._due = True
        self._enqueued.fire()

    async def run(self) -> None:
        self._cache.spec_listeners.append(self.enqueue)
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._follow_policy())
                await self._passes()
        finally:
            self._cache.spec_listeners.remove(self.enqueue)
            metrics.VIOLATIONS.clear()

    async def _follow_policy(self) -> None:
        while True:
            stored = self._policies.stored
            await self._publish()
            await self._policies.changed.until(lambda: self._policies.stored is not stored)  # noqa: B023
            self.enqueue()

    async def _first_pass(self) -> Found:
        await asyncio.gather(*(watch.wait_synced(_LONGEST_START) for watch in self._cache.other_watches))
        found = await self._check_all()
        await asyncio.sleep(_SHORTEST_GAP)
        return found

    async def _passes(self) -> None:
        seen, self._due = await self._first_pass(), True
        while True:
            await self._enqueued.until(lambda: self._due, _LONGEST_GAP)
            self._due, began = False, time.process_time()
            found = await self._check_all()
            # The cycle in the middle of a commit lasts for milliseconds. Only what stays is reported.
            self._reported = {finding: found[finding] for finding in found if finding in seen}
            self._due |= len(self._reported) < len(found)
            seen = found
            for finding, (_, uid) in self._reported.items():
                self._events.report(finding, uid)
            counts = Counter(finding.rule for finding in self._reported)
            for rule in all_rules():
                metrics.VIOLATIONS.labels(rule).set(counts[rule])
            metrics.AUDITED_AT.set_to_current_time()
            spent = time.process_time() - began
            await self._publish()
            await asyncio.sleep(max(_SHORTEST_GAP, _REST * spent))

    async def _check_all(self) -> Found:
        policy, found = self._policies.current, Found()
        settings, uid = policy.settings("", {}), text(self._policies.stored, "metadata", "uid")
        for field in self._policies.ignored if settings.audit.enabled else ():
            finding = ignored_field_finding(f"/{POLICY_NAME}", field)
            if (action := settings.action(finding)) is not Action.OFF:
                found[finding] = (action, uid)
        for count, batch in enumerate(audit_cluster(self._cache.cluster, policy, time.time())):
            found.update({item.finding: (item.action, item.uid) for item in batch})
            if count % _OBJECTS_BETWEEN_REVIEWS == 0:
                await asyncio.sleep(0)
        return found

    async def _publish(self) -> None:
        """Only a status that differs is written."""
        policies, stored = self._policies, self._policies.stored
        if stored is None:
            return
        findings = {finding: action for finding, (action, _) in (self._reported or {}).items()}
        status = policy_status(
            stored, policies.problem, policies.last_good, findings, time.time(), policies.ignored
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
                await self._client.patch(
                    POLICY, f"/{POLICY_NAME}", patch, content_type=JSON_PATCH, subresource="status"
                )
            except ApiError as error:
                if error.status not in (404, 409):
                    log.warning("cannot write the policy's status: %s", error)
