"""Leader election on a Lease.

`kubernetes.aio` has a LeaseLock, but it cannot create a Lease and goes on leading past expiry. Expiry is
measured here on each replica's own monotonic clock, from when it last saw the Lease change.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from webhook.cluster.client import ApiError, Client
from webhook.cluster.tasks import keep_running
from webhook.cluster.watch import Watch
from webhook.model.kinds import LEASE
from webhook.model.kube.raw import Json, integer, mapping, text, version_of
from webhook.server import metrics

log = logging.getLogger(__name__)

LEASE_NAME = "fluxward-leader"
_DURATION = 15
# Counted from before the last good renewal was sent, so leading stops 5 s before anyone may take over.
_GIVE_UP_AFTER = 10.0
_RENEW_EVERY = 4.0


class Election:
    def __init__(self, client: Client, namespace: str, identity: str) -> None:
        self._client, self._namespace, self._identity = client, namespace, identity
        self._ref = f"{namespace}/{LEASE_NAME}"
        self._lease: Json | None = None
        self._seen_at = time.monotonic()
        self._watch = Watch(
            client, LEASE, self._see, lambda _: self._see(None), namespace=namespace, name=LEASE_NAME
        )

    async def run(self, duties: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Run `duties` whenever this replica leads. When cancelled, stop them and hand over."""
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._watch.run())
                group.create_task(keep_running("leader election", lambda: self._campaign(duties), 0.2))
        finally:
            with suppress(ApiError, TimeoutError):
                async with asyncio.timeout(2):
                    await self._release()

    async def _campaign(self, duties: Callable[[], Coroutine[Any, Any, None]]) -> None:
        while not await self._watch.changed.until(self._is_free, 0.5):
            pass
        clock = asyncio.get_running_loop().time
        sent = clock()
        if not await self._claim():
            return
        log.info("leading")
        metrics.LEADER.set(1)
        work = asyncio.create_task(duties())
        try:
            async with asyncio.timeout_at(sent + _GIVE_UP_AFTER) as deadline:
                pause = _RENEW_EVERY
                while not await self._watch.changed.until(lambda: self._holder() != self._identity, pause):
                    sent, pause = clock(), 0.5
                    with suppress(ApiError):
                        if await self._claim():
                            deadline.reschedule(sent + _GIVE_UP_AFTER)
                            pause = _RENEW_EVERY
        except TimeoutError:
            log.warning("could not renew the lease")
        finally:
            work.cancel()
            metrics.LEADER.set(0)
            log.info("no longer leading")
            await asyncio.wait([work])

    def _holder(self) -> str:
        return text(self._lease, "spec", "holderIdentity")

    def _is_free(self) -> bool:
        duration = integer(self._lease, "spec", "leaseDurationSeconds") or _DURATION
        expired = time.monotonic() - self._seen_at > duration
        return self._watch.synced and (expired or self._holder() in ("", self._identity))

    async def _claim(self) -> bool:
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        spec = mapping(self._lease, "spec") | {"renewTime": now, "leaseDurationSeconds": _DURATION}
        if self._holder() != self._identity:
            transitions = integer(spec, "leaseTransitions") + 1
            spec |= {"holderIdentity": self._identity, "acquireTime": now, "leaseTransitions": transitions}
        return await self._write(spec)

    async def _release(self) -> None:
        # A renewal that was cut short may have been stored, so the first try can conflict.
        while self._holder() == self._identity:
            await self._write(mapping(self._lease, "spec") | {"holderIdentity": ""})

    async def _write(self, spec: Json) -> bool:
        try:
            if self._lease:
                self._see(await self._client.replace(LEASE, self._ref, self._lease | {"spec": spec}))
            else:
                metadata = {"name": LEASE_NAME, "namespace": self._namespace}
                self._see(await self._client.create(LEASE, {"metadata": metadata, "spec": spec}))
        except ApiError as error:
            if error.status not in (404, 409):
                raise
            self._lease, self._seen_at = await self._client.get(LEASE, self._ref), time.monotonic()
            return False
        return True

    def _see(self, lease: Json | None) -> None:
        if lease is None or self._lease is None or version_of(lease) > version_of(self._lease):
            self._lease, self._seen_at = lease, time.monotonic()
