"""A replica's record of what stored objects claim, for the audit and for Helm's rollbacks."""

import asyncio
import sys
from functools import partial

from cachetools import TTLCache

from webhook.cluster.client import Client
from webhook.cluster.policy import PolicySource
from webhook.cluster.watch import Watch
from webhook.kinds.claims import TENANT_KINDS, Claim, read_claims
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, ref_of
from webhook.model.sharing import shared
from webhook.rules.graph.index import INDEXED_KINDS, ClusterIndex
from webhook.rules.tenants.limits import has_tenant_rules

_MOST_FORMER = 4096
_FORMER_SECONDS = 30 * 60
_ABSENT_POLL = 60.0


class StoredClaims:
    """It fills the index's `claims`. The cache gives it the kinds that every replica watches anyway."""

    def __init__(self, client: Client, cluster: ClusterIndex) -> None:
        self._client, self._claims = client, cluster.claims
        self.former: TTLCache[tuple[Kind, str], tuple[Claim, ...]] = TTLCache(_MOST_FORMER, _FORMER_SECONDS)
        """What an object claimed before it was last changed or deleted."""

    def put(self, kind: Kind, raw: Json) -> None:
        self._set(kind, ref_of(raw), read_claims(kind, raw))

    def drop(self, kind: Kind, ref: str) -> None:
        self._set(kind, ref, ())

    async def run(self, policies: PolicySource) -> None:
        """Watch the other kinds for as long as the policy has a tenant rule."""
        kinds = [kind for kind in TENANT_KINDS if kind not in INDEXED_KINDS]
        await policies.changed.until(lambda: has_tenant_rules(policies.current.spec))
        try:
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(self._watch(kind).run()) for kind in kinds]
                await policies.changed.until(lambda: not has_tenant_rules(policies.current.spec))
                for task in tasks:
                    task.cancel()
        finally:
            for kind in kinds:
                self._claims[kind].clear()

    def _watch(self, kind: Kind) -> Watch:
        put, drop = partial(self.put, kind), partial(self.drop, kind)
        return Watch(self._client, kind, put, drop, label=f"claims/{kind}", absent_poll=_ABSENT_POLL)

    def _set(self, kind: Kind, ref: str, claims: tuple[Claim, ...]) -> None:
        stored = self._claims[kind]
        if (old := stored.get(ref, ())) == claims:
            return
        if old:
            self.former[kind, ref] = stored.pop(ref)
        if claims:
            stored[sys.intern(ref)] = _compact(claims)


def _compact(claims: tuple[Claim, ...]) -> tuple[Claim, ...]:
    """Thousands of objects claim the same, except for the objects that they name in other namespaces."""
    if not any(claim.name for claim in claims):
        return shared(claims)
    return tuple(
        Claim(item.use, shared(item.field), shared(item.value), sys.intern(item.name))
        if item.name
        else shared(item)
        for item in claims
    )
