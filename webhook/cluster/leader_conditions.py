"""The match conditions that follow releases and the policy. Only the leader has them: caches can differ."""

import asyncio
import time
from functools import partial
from itertools import islice

from webhook.cluster.cache import Cache
from webhook.cluster.hooks import Registration
from webhook.cluster.ledger.store import Ledger
from webhook.cluster.policy import PolicySource
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.model.helm import Inventory
from webhook.model.kinds import Kind
from webhook.model.names import STATUS_HOOK
from webhook.model.stored.ledger import LedgerState
from webhook.rules.helm.lists import release_conditions
from webhook.rules.status.conditions import before_the_heartbeat
from webhook.rules.tenants.conditions import tenant_conditions

# Each new list makes the API server compile it. A new HelmRelease takes longer than this to get its chart.
_SHORTEST_GAP = 0.2
# Most status writes are not followed, and new releases with no Flux objects are listed many at a time.
_LONGEST_GAP = 10.0
_CPU_SHARE = 0.05
# They take 30 kB of the ledger.
_MOST_CHECKSUMS, _CHECKSUM_GAP = 1_000, 2.0


class LeaderConditions:
    def __init__(self, cache: Cache, policies: PolicySource, registration: Registration) -> None:
        self._cache, self._policies, self._registration = cache, policies, registration
        self.conditions: dict[str, str] = {}
        """By hook. It has no keys unless this replica leads."""
        self._is_stale = True
        cache.spec_listeners.append(self._object_changed)
        cache.listeners.append(self._status_changed)

    def is_set(self, hook: str) -> bool | None:
        """None unless this replica leads."""
        return bool(self.conditions[hook]) if self.conditions else None

    async def run(self) -> None:
        policy, due, known = None, 0.0, set[str]()
        try:
            while True:
                began = time.monotonic()
                if began > due:
                    self._is_stale, due = True, began + _LONGEST_GAP
                    known = set(self._cache.cluster[HELM_RELEASE].objects)
                if self._is_stale or policy is not self._policies.current:
                    self._is_stale, policy = False, self._policies.current
                    conditions = release_conditions(self._cache.cluster, policy, known)
                    # One hook leaves out the writes that another takes, so it is all of them or none.
                    whole = self._registration.has_hooks(conditions)
                    self.conditions = conditions if whole else dict.fromkeys(conditions, "")
                    self.conditions |= tenant_conditions(self._cache.cluster, policy)
                    # Breaking the glass takes it away, so that none is left for an earlier release.
                    is_off = self._registration.glass_broken
                    self.conditions[STATUS_HOOK] = "" if is_off else before_the_heartbeat(policy.spec)
                await asyncio.sleep(max(_SHORTEST_GAP, (time.monotonic() - began) / _CPU_SHARE))
        finally:
            self.conditions = {}

    async def keep_checksums(self, ledger: Ledger) -> None:
        """A refused record can spoil a release's inventory, and no replica's memory outlasts an outage."""
        while True:
            firsts = self._cache.first_inventories
            owners = (owner for index in self._cache.cluster.values() for owner in index.owned)
            refs = (owner.ref for owner in owners if owner.kind == HELM_RELEASE.name and owner.ref in firsts)
            wanted = {firsts[ref].key(ref): firsts[ref] for ref in islice(refs, _MOST_CHECKSUMS)}
            if ledger.state and ledger.state.inventories.keys() != wanted.keys():
                await ledger.update(partial(_list_checksums, wanted))
            await asyncio.sleep(_CHECKSUM_GAP)

    def _object_changed(self, _kind: Kind, _ref: str) -> None:
        self._is_stale = True

    def _status_changed(self, kind: Kind, ref: str) -> None:
        """Which hook may refuse a release that a failure uninstalls depends on how its last upgrade ended."""
        obj = self._cache.cluster[kind].objects.get(ref)
        if obj and obj.may_be_uninstalled:
            self._is_stale = True


def _list_checksums(wanted: dict[str, Inventory], draft: LedgerState) -> None:
    draft.inventories = {key: draft.inventories.get(key) or item.checksum for key, item in wanted.items()}
