"""A queue that hands out work at a limited rate."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from webhook.cluster.tasks import Signal

_AT_ONCE = 8

Item = TypeVar("Item", bound=Hashable)


class PacedQueue(Generic[Item]):
    """First in, first out, each target once. A token bucket: `burst` at once, then `rate` a second."""

    def __init__(self, rate: float, burst: int, work: Callable[[Item], Awaitable[bool]]) -> None:
        """`work` says whether it did anything. If not, it costs no token."""
        self._rate, self._burst, self._work = rate, burst, work
        self._tokens, self._counted = float(burst), time.monotonic()
        self._queued: dict[Item, None] = {}
        self._added = Signal()

    def add(self, target: Item) -> None:
        self._queued[target] = None
        self._added.fire()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            for _ in range(_AT_ONCE):
                group.create_task(self._serve())

    async def _serve(self) -> None:
        while True:
            await self._added.until(lambda: self._queued)
            now = time.monotonic()
            self._tokens = min(self._burst, self._tokens + (now - self._counted) * self._rate)
            self._counted = now
            if self._tokens < 1:
                await asyncio.sleep((1 - self._tokens) / self._rate)
                continue
            target = next(iter(self._queued))
            del self._queued[target]
            self._tokens -= 1
            if not await self._work(target):
                self._tokens += 1
