"""Brings labelled providers up to date when their window is edited."""

import asyncio
import logging

from webhook.cluster.client import ApiError, Client
from webhook.cluster.policy import PolicySource
from webhook.cluster.watch import Watch
from webhook.controllers.audit import Audit
from webhook.kinds.resourceset import PROVIDER
from webhook.model.raw import Json, ref_of
from webhook.rules.inject.mutation import mutate
from webhook.rules.windows.label import window_of
from webhook.rules.windows.providers import schedule_digest

log = logging.getLogger(__name__)

_PASS_GAP = 0.5
_LONGEST_BACKOFF = 60.0


class WindowUpdater:
    """It sends an empty patch and lets the mutating hook do the rest.

    Writing the schedule itself would make fluxward its owner, and a user's own schedule would then conflict.
    """

    def __init__(self, client: Client, policies: PolicySource, audit: Audit) -> None:
        self._client, self._policies, self._audit = client, policies, audit
        self._labelled: dict[str, Json] = {}
        self._changes = 0

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(Watch(self._client, PROVIDER, self._put, self._drop).run())
            await self._passes()

    async def _passes(self) -> None:
        settled, backoff = None, _PASS_GAP
        while True:
            await asyncio.sleep(_PASS_GAP)
            state = (self._policies.current, self._changes)
            if state == settled:
                continue
            stale = [ref for ref, obj in self._labelled.items() if self._is_stale(obj)]
            for ref in stale:
                try:
                    await self._client.patch(PROVIDER, ref, {})
                except ApiError as error:
                    log.warning("cannot update the schedule of %s: %s", ref, error)
            if stale:
                await self._policies.changed.until(lambda: self._policies.current is not state[0], backoff)  # noqa: B023
                backoff = min(2 * backoff, _LONGEST_BACKOFF)
            else:
                settled, backoff = state, _PASS_GAP

    def _is_stale(self, obj: Json) -> bool:
        return schedule_digest(mutate(PROVIDER, obj, obj, self._policies.current).object) != schedule_digest(
            obj
        )

    def _put(self, obj: Json) -> None:
        obj.pop("status", None)
        self._labelled.pop(ref_of(obj), None)
        if window_of(obj):
            self._labelled[ref_of(obj)] = obj
        self._audit.others[PROVIDER, ref_of(obj)] = obj
        self._audit.enqueue()
        self._changes += 1

    def _drop(self, ref: str) -> None:
        self._labelled.pop(ref, None)
        self._audit.others.pop((PROVIDER, ref), None)
        self._audit.enqueue()
