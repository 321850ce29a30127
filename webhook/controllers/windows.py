"""Gives each labelled provider its schedule once it has exported, and again when its window is edited."""

import asyncio
import logging

from webhook.cluster.client import ApiError, Client
from webhook.cluster.policy import PolicySource
from webhook.cluster.providers import ProviderCache
from webhook.cluster.tasks import Signal
from webhook.controllers.audit import Audit
from webhook.kinds.resourceset import PROVIDER
from webhook.model.raw import Json
from webhook.rules.inject.mutation import mutate
from webhook.rules.windows.label import window_of
from webhook.rules.windows.providers import schedule_digest

log = logging.getLogger(__name__)

_PASS_GAP = 0.2
_LONGEST_BACKOFF = 60.0


class WindowUpdater:
    """It sends an empty patch and lets the mutating hook do the rest.

    Writing the schedule itself would make fluxward its owner, and a user's own schedule would then conflict.
    """

    def __init__(
        self, client: Client, policies: PolicySource, audit: Audit, providers: ProviderCache | None = None
    ) -> None:
        """Without a running `providers`, it watches them itself."""
        self._client, self._policies, self._audit = client, policies, audit
        self._providers, self._runs_watch = providers or ProviderCache(client, {}), providers is None
        self._due: set[str] = set()
        self._enqueued = Signal()

    async def run(self) -> None:
        self._providers.listeners.append(self._enqueue)
        self._audit.watches.append(self._providers.watch)
        try:
            async with asyncio.TaskGroup() as group:
                if self._runs_watch:
                    group.create_task(self._providers.watch.run())
                group.create_task(self._follow_policy())
                await self._passes()
        finally:
            self._providers.listeners.remove(self._enqueue)

    def _enqueue(self, ref: str) -> None:
        if obj := self._providers.objects.get(ref):
            self._audit.others[PROVIDER, ref] = obj
        else:
            self._audit.others.pop((PROVIDER, ref), None)
        self._audit.enqueue()
        self._due.add(ref)
        self._enqueued.fire()

    async def _follow_policy(self) -> None:
        while True:
            policy = self._policies.current
            for ref in self._providers.objects:
                self._enqueue(ref)
            await self._policies.changed.until(lambda: self._policies.current is not policy)  # noqa: B023

    async def _passes(self) -> None:
        """A patch changes nothing if it reaches a replica with an older policy, so each is checked later."""
        patched: set[str] = set()
        backoff = _PASS_GAP
        while True:
            if await self._enqueued.until(lambda: self._due, backoff if patched else None):
                due, self._due, backoff = self._due, set(), _PASS_GAP
            else:
                due, backoff = patched, min(2 * backoff, _LONGEST_BACKOFF)
            patched = (patched - due) | {ref for ref in sorted(due) if await self._update(ref)}
            await asyncio.sleep(_PASS_GAP)

    async def _update(self, ref: str) -> bool:
        """Says whether the provider needed a patch."""
        obj = self._providers.objects.get(ref)
        if obj is None or not self._is_stale(obj):
            return False
        try:
            await self._client.patch(PROVIDER, ref, {})
        except ApiError as error:
            log.warning("cannot update the schedule of %s: %s", ref, error)
        return True

    def _is_stale(self, obj: Json) -> bool:
        wanted = mutate(PROVIDER, obj, obj, self._policies.current).object if window_of(obj) else obj
        return schedule_digest(wanted) != schedule_digest(obj)
