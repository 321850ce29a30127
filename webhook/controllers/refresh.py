"""Sends an empty patch to each object that `mutate` would change, and the mutate hook does the rest.

Flux writes an object again when the policy changes what we inject. That leaves a provider that has exported
or whose window was edited, a ResourceSet from before the first window, and whatever Helm applied: Helm
writes an object only when the chart changes it, and meanwhile reports our values as drift.
"""

import logging
from collections.abc import Iterator

from webhook.cluster.client import ApiError
from webhook.controllers.base import Again, Controller, Queue, Result, limiter
from webhook.kinds import FLUX_KINDS, KINDS_BY_NAME
from webhook.kinds.grafana import DASHBOARD
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.resourceset import PROVIDER, RESOURCE_SET
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, namespace_of, ref_of
from webhook.model.objects import OWNER_LABELS, Target
from webhook.rules.inject.mutation import mutate
from webhook.rules.providers.guard import missing_guards, wants_guards
from webhook.rules.schedule.window import window_of

log = logging.getLogger(__name__)

# The cache keeps too little of these kinds for `mutate`, so they are listed. No ref stands for the list.
_LISTS = [Target(kind.name, "") for kind in (*FLUX_KINDS, RESOURCE_SET, DASHBOARD)]
_APPLIED_BY_HELM = {"labelSelector": f"{OWNER_LABELS[HELM_RELEASE.name]}/name"}
# Between policy edits a listed object is stale only if Helm wrote it while the mutate hook did not answer.
_LIST_EVERY = 30 * 60.0
# With the backoff these span two minutes. After them a listed object waits for the next list.
_MOST_TRIES = 10


class Refresher(Controller):
    """A patch changes nothing if it reaches a replica with an older policy, so each is checked afterwards."""

    name = "refresh"

    async def start(self) -> None:
        self._writes = limiter(at_once=100, per_second=20)
        self._listed = Queue(self.name, self._reconcile_listed)
        """Apart, so that no provider waits behind thousands of these."""
        self.listen(self.cache.other_listeners[PROVIDER], self.enqueue)
        self.listen(self.cache.other_listeners[RESOURCE_SET], self.enqueue)
        self.spawn(self._listed.run())
        self._list_all()

    def targets(self) -> Iterator[Target]:
        yield from (Target(PROVIDER.name, ref) for ref in self.cache.cluster.providers)
        yield from (Target(RESOURCE_SET.name, ref) for ref in self.cache.cluster.resource_sets)

    def policy_changed(self) -> None:
        super().policy_changed()
        self._list_all()

    async def reconcile(self, target: Target) -> Result:
        if target.kind == PROVIDER.name:
            obj = self.cache.cluster.providers.get(target.ref)
            is_stale = obj is not None and bool(window_of(obj)) and self._would_change(PROVIDER, obj)
        else:
            is_stale = self._lacks_a_guard(target.ref)
        if not is_stale:
            return None
        await self._patch(target)
        return Again.WITH_BACKOFF  # until the cache shows that it has worked

    def _list_all(self) -> None:
        for target in _LISTS:
            self._listed.add(target)

    async def _reconcile_listed(self, target: Target) -> Result:
        kind = KINDS_BY_NAME[target.kind]
        if not target.ref:
            async for obj in self.client.list(kind, query=_APPLIED_BY_HELM):
                if namespace_of(ref_of(obj)) != self.parts.own_namespace and self._would_change(kind, obj):
                    self._listed.forget(found := Target(kind.name, ref_of(obj)))
                    self._listed.add(found)
            return _LIST_EVERY
        if self._listed.failures.get(target) == _MOST_TRIES:
            log.warning("the mutate hook did not update %s", target)
            return None
        stored = await self._patch(target)
        return Again.WITH_BACKOFF if stored and self._would_change(kind, stored) else None

    async def _patch(self, target: Target) -> Json | None:
        """None if the object has gone."""
        await self._writes.acquire()
        try:
            return await self.client.refresh(KINDS_BY_NAME[target.kind], target.ref)
        except ApiError as error:
            if error.status == 404:
                return None
            raise ApiError(error.status, f"cannot update our values on {target}: {error}") from None

    def _would_change(self, kind: Kind, obj: Json) -> bool:
        ready_expr = self.cache.has_ready_expr.get(kind, True)
        return mutate(kind, obj, obj, self.policies.current, ready_expr=ready_expr).object is not obj

    def _lacks_a_guard(self, ref: str) -> bool:
        """It never takes one away: the commit that added it may be about to bring the first window."""
        reader = self.cache.cluster.resource_sets.get(ref)
        if reader is None or reader.terminating or namespace_of(ref) == self.parts.own_namespace:
            return False
        return wants_guards(self.policies.current.spec) and bool(missing_guards(reader))
