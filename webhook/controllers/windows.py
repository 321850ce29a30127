"""Gives each labelled provider its schedule once it has exported, and again when its window is edited.

It also guards each ResourceSet that was written before the policy had a window, or in an outage.
"""

import asyncio
import logging

from webhook.cluster.cache import Cache
from webhook.cluster.client import ApiError, Client
from webhook.cluster.policy import PolicySource
from webhook.cluster.refresh import refresh
from webhook.cluster.tasks import Signal
from webhook.kinds.resourceset import PROVIDER, RESOURCE_SET
from webhook.model.kinds import Kind
from webhook.model.kube.raw import namespace_of
from webhook.rules.inject.mutation import mutate
from webhook.rules.providers.guard import missing_guards, wants_guards
from webhook.rules.providers.schedules import schedule_digest
from webhook.rules.schedule.window import window_of

log = logging.getLogger(__name__)

_PASS_GAP = 0.2
_LONGEST_BACKOFF = 60.0


class WindowUpdater:
    """It sends an empty patch and lets the mutating hook do the rest.

    Writing the schedule itself would make fluxward its owner, and a user's own schedule would then conflict.
    """

    def __init__(self, client: Client, policies: PolicySource, cache: Cache, own_namespace: str) -> None:
        self._client, self._policies, self._cache = client, policies, cache
        self._providers, self._own_namespace = cache.cluster.providers, own_namespace
        self._due: set[tuple[Kind, str]] = set()
        self._enqueued = Signal()

    async def run(self) -> None:
        self._cache.other_listeners[PROVIDER].append(self._enqueue)
        self._cache.other_listeners[RESOURCE_SET].append(self._enqueue)
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._follow_policy())
                await self._passes()
        finally:
            self._cache.other_listeners[PROVIDER].remove(self._enqueue)
            self._cache.other_listeners[RESOURCE_SET].remove(self._enqueue)

    def _enqueue(self, kind: Kind, ref: str) -> None:
        self._due.add((kind, ref))
        self._enqueued.fire()

    async def _follow_policy(self) -> None:
        while True:
            policy = self._policies.current
            for ref in self._providers:
                self._enqueue(PROVIDER, ref)
            for ref in self._cache.cluster.resource_sets:
                self._enqueue(RESOURCE_SET, ref)
            await self._policies.changed.until(lambda: self._policies.current is not policy)  # noqa: B023

    async def _passes(self) -> None:
        """A patch changes nothing if it reaches a replica with an older policy, so each is checked later."""
        patched: set[tuple[Kind, str]] = set()
        backoff = _PASS_GAP
        while True:
            if await self._enqueued.until(lambda: self._due, backoff if patched else None):
                due, self._due, backoff = self._due, set(), _PASS_GAP
            else:
                due, backoff = patched, min(2 * backoff, _LONGEST_BACKOFF)
            patched = (patched - due) | {key for key in due if await self._update(*key)}
            await asyncio.sleep(_PASS_GAP)

    async def _update(self, kind: Kind, ref: str) -> bool:
        """Says whether the object needed a patch."""
        if not (self._has_stale_schedule(ref) if kind == PROVIDER else self._lacks_a_guard(ref)):
            return False
        try:
            await refresh(self._client, kind, ref)
        except ApiError as error:
            log.warning("cannot update our values on %s %s: %s", kind, ref, error)
        return True

    def _has_stale_schedule(self, ref: str) -> bool:
        obj = self._providers.get(ref)
        if obj is None or not window_of(obj):
            return False
        wanted = mutate(PROVIDER, obj, obj, self._policies.current).object
        return schedule_digest(wanted) != schedule_digest(obj)

    def _lacks_a_guard(self, ref: str) -> bool:
        """It never takes one away: the commit that added it may be about to bring the first window."""
        reader = self._cache.cluster.resource_sets.get(ref)
        if reader is None or reader.terminating or namespace_of(ref) == self._own_namespace:
            return False
        return wants_guards(self._policies.current.spec) and bool(missing_guards(reader))
