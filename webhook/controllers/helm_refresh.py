"""Keeps our values current on the objects that Helm has applied.

kustomize-controller writes an object again when the policy changes what we inject. Helm does not, until the
chart changes that object. Until then the policy would not reach it, and a release with drift detection in
`warn` mode would report our values as drift on every interval.
"""

import asyncio
import logging

from webhook.cluster.cache import Cache
from webhook.cluster.client import ApiError, Client
from webhook.cluster.policy import PolicySource
from webhook.cluster.refresh import refresh
from webhook.kinds import FLUX_KINDS
from webhook.kinds.grafana import DASHBOARD
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.resourceset import RESOURCE_SET
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, ref_of, text
from webhook.model.objects import OWNER_LABELS
from webhook.rules.inject.mutation import mutate

log = logging.getLogger(__name__)

# WindowUpdater does the same for providers.
_KINDS = (*FLUX_KINDS, RESOURCE_SET, DASHBOARD)
_APPLIED_BY_HELM = {"labelSelector": f"{OWNER_LABELS[HELM_RELEASE.name]}/name"}
# Between policy edits an object is out of date only if Helm wrote it while the mutate hook did not answer.
_LONGEST_GAP = 30 * 60.0
_WRITE_GAP = 0.05
# A patch changes nothing if it reaches a replica with an older policy, or before the hook has its CA bundle.
_RETRY_GAPS = (1, 2, 4, 8, 16, 32, 64)


class HelmRefresher:
    def __init__(self, client: Client, cache: Cache, policies: PolicySource, own_namespace: str) -> None:
        self._client, self._cache, self._policies = client, cache, policies
        self._own_namespace = own_namespace

    async def run(self) -> None:
        while True:
            await self._follow_one_policy()

    async def _follow_one_policy(self) -> None:
        policy = self._policies.current
        stale = [(kind, ref) for kind in _KINDS for ref in await self._find_stale(kind)]
        for gap in _RETRY_GAPS:
            stale = [(kind, ref) for kind, ref in stale if not await self._refresh(kind, ref)]
            if not stale or await self._policies.changed.until(
                lambda: self._policies.current is not policy, gap
            ):
                break
        else:
            log.warning("the mutate hook did not update %s %s, and %d others", *stale[0], len(stale) - 1)
        await self._policies.changed.until(lambda: self._policies.current is not policy, _LONGEST_GAP)

    async def _find_stale(self, kind: Kind) -> list[str]:
        return [
            ref_of(obj)
            async for obj in self._client.list(kind, query=_APPLIED_BY_HELM)
            if text(obj, "metadata", "namespace") != self._own_namespace and self._is_stale(kind, obj)
        ]

    async def _refresh(self, kind: Kind, ref: str) -> bool:
        """Whether the object is now up to date, or gone."""
        await asyncio.sleep(_WRITE_GAP)
        try:
            stored = await refresh(self._client, kind, ref)
        except ApiError as error:
            if error.status != 404:
                log.warning("cannot update our values on %s %s: %s", kind, ref, error)
            return error.status == 404
        return not self._is_stale(kind, stored)

    def _is_stale(self, kind: Kind, obj: Json) -> bool:
        ready_expr = self._cache.has_ready_expr.get(kind, True)
        return mutate(kind, obj, obj, self._policies.current, ready_expr=ready_expr).object is not obj
