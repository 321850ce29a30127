"""Waiting and looping, for everything that runs beside the server."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from webhook.cluster.client import ApiError
from webhook.server import metrics

log = logging.getLogger(__name__)


class Signal:
    """Wakes whoever is waiting for some state to change."""

    def __init__(self) -> None:
        self._event = asyncio.Event()

    def fire(self) -> None:
        self._event.set()
        self._event.clear()

    async def until(self, condition: Callable[[], object], timeout: float | None = None) -> bool:
        """Wait for the condition to hold, and say whether it did in time."""
        if condition():
            return True
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                while not condition():
                    await self._event.wait()
        return bool(condition())


@contextmanager
def reporting_errors(name: str) -> Iterator[None]:
    """Log an API error or a bug, also from a task group, and go on."""
    try:
        yield
    except* ApiError as group:
        log.warning("%s: %s", name, _first(group))
    except* Exception:
        metrics.ERRORS.labels(name).inc()
        log.exception("%s failed", name)


async def keep_running(name: str, loop: Callable[[], Awaitable[None]], pause: float = 1) -> None:
    """Run a loop until cancelled, and start it again when it fails."""
    while True:
        with reporting_errors(name):
            await loop()
        await asyncio.sleep(pause)


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
