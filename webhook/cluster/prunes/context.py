"""What a replica knows that bears on pruning, for the hook and for the leader alike."""

import asyncio
import json
import time
from collections.abc import Mapping

from webhook.cluster.cache import Cache
from webhook.cluster.client import Client
from webhook.cluster.hooks import Registration
from webhook.cluster.policy import PolicySource
from webhook.kinds import FLUX_KINDS
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model import names
from webhook.model.kinds import Kind
from webhook.model.kube.raw import entries, name_of, namespace_of, version_of
from webhook.model.objects import OWNER_LABELS, Target
from webhook.model.stored.hold import hold_of
from webhook.rules.holds.context import PolicyStanding
from webhook.rules.holds.plan import LONGEST_ORDERING
from webhook.rules.holds.restrictions import shuts_by
from webhook.rules.policy import Policy
from webhook.rules.prunes.context import FirstFailure, PruneContext, Stance
from webhook.rules.prunes.peers import note_failure, note_outage

# The hook is registered this long before a window shuts.
_LEAD = 60
_OWNER = (
    "'kustomize.toolkit.fluxcd.io/namespace' in oldObject.metadata.labels"
    " && oldObject.metadata.labels['kustomize.toolkit.fluxcd.io/namespace']"
    " + '/' + oldObject.metadata.labels['kustomize.toolkit.fluxcd.io/name']"
)


class LivePrunes:
    def __init__(
        self, client: Client, cache: Cache, policies: PolicySource, registration: Registration
    ) -> None:
        self._client, self._cache, self._policies, self._registration = client, cache, policies, registration
        self._failing: dict[str, FirstFailure] = {}
        self._kept: set[tuple[Kind, str]] = set()
        """The objects that are held, or have deferred prunes."""
        self._forced: set[str] = set()
        self._unjudged: set[str] = set()
        self._policy, self._audit_only_since = Policy(), 0.0
        self._shuts_soon = (0.0, False)
        self._latest: PruneContext | None = None
        cache.listeners.append(self._object_changed)

    def context(self, now: float, revisions: Mapping[Target, str] | None = None) -> PruneContext:
        policy, standing = self._current_policy()
        stance = Stance.GUARDING
        if policy.spec.audit_only and not self._registration.is_active(names.HOLD_GUARD_HOOK):
            stance = Stance.UNPROTECTED
        elif policy.spec.audit_only:
            is_early = now < self._audit_only_since + LONGEST_ORDERING
            stance = Stance.FINISHING_MOVES if is_early else Stance.HANDING_BACK
        elif standing is PolicyStanding.UNKNOWN and not policy.guards_prunes():
            stance = Stance.UNSURE
        return PruneContext(
            self._cache.cluster, policy, now, stance, revisions or {}, self._failing, self._unjudged
        )

    def recent_context(self) -> PruneContext:
        """For the hook, which a large prune calls thousands of times while nothing changes."""
        now, latest = time.time(), self._latest
        if latest is None or now > latest.now + 1 or latest.policy is not self._current_policy()[0]:
            latest = self._latest = self.context(now)
        return latest

    def is_hook_wanted(self) -> bool | None:
        (policy, standing), now = self._current_policy(), time.time()
        if now > self._shuts_soon[0]:
            self._shuts_soon = now + _LEAD / 4, shuts_by(policy.spec, now, now + _LEAD)
        has_holds = self._kept or self._unjudged or self._shuts_soon[1]
        if not policy.spec.audit_only and (policy.guards_prunes() or has_holds):
            return True
        return None if standing is PolicyStanding.UNKNOWN else False

    def conditions(self) -> dict[str, str]:
        """What forced owners delete never reaches the hook, so `force` works during an outage too."""
        if not self._cache.synced or (wanted := self.is_hook_wanted()) is None:
            return {}
        listed = json.dumps(sorted(self._forced)) if wanted and self._forced else ""
        return {names.PRUNE_HOOK: listed and f"!({_OWNER} in {listed})"}

    async def catch_up(self, owner: str) -> None:
        """Return once the cache has the owner's latest status, and each child that it made or deleted."""
        prefix = OWNER_LABELS[KUSTOMIZATION.name]
        children = {
            "labelSelector": f"{prefix}/name={name_of(owner)},{prefix}/namespace={namespace_of(owner)}"
        }

        async def read(kind: Kind) -> None:
            if not self._cache.watches[kind].served:
                return
            pages = self._client.pages(kind, query=children, metadata_only=True)
            found = [item async for page in pages for item in entries(page, "items")]
            if kind == KUSTOMIZATION:
                found += filter(None, [await self._client.get(kind, owner, metadata_only=True)])
            await self._cache.watches[kind].reach(max(map(version_of, found), default=0))

        await asyncio.gather(*map(read, FLUX_KINDS))

    def _current_policy(self) -> tuple[Policy, PolicyStanding]:
        """A gap in the policy, as when it moves between Kustomizations, lets nothing go."""
        spec, _, standing = self._policies.for_holds()
        if spec is not self._policy.spec:
            if spec.audit_only and not self._policy.spec.audit_only:
                self._audit_only_since = time.time()
            self._policy, self._shuts_soon = Policy(spec), (0, False)
        return self._policy, standing

    def _object_changed(self, kind: Kind, ref: str) -> None:
        obj, self._latest = self._cache.cluster[kind].objects.get(ref), None
        is_kept = obj is not None and (names.DEFERRED in obj.annotations or hold_of(obj) is not None)
        (self._kept.add if is_kept else self._kept.discard)((kind, ref))
        if kind != KUSTOMIZATION:
            return
        (self._forced.add if obj and obj.forces and not obj.terminating else self._forced.discard)(ref)
        if obj is None:
            self._failing.pop(ref, None)
            self._unjudged.discard(ref)
        else:
            note_outage(self._unjudged, obj)
            note_failure(self._failing, obj, time.time() if self._cache.synced else 0)
