"""List, watch and list again: keeping a copy of one kind up to date."""

import asyncio
import logging
import random
import time
from collections.abc import Callable, Coroutine
from contextlib import aclosing, suppress
from typing import Any

from webhook.cluster.client import ApiError, Client
from webhook.cluster.tasks import Signal, keep_running
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, entries, ref_of, version_of
from webhook.server import metrics

log = logging.getLogger(__name__)

# The server ends each watch after about this long, and the client gives up soon after, so a dead
# connection cannot go unnoticed for longer.
_WATCH_SECONDS = 90
# Longer than a connection attempt, so a watch that lasted this long had reached the server.
_SHORTEST_WATCH = 10
_LONGEST_BACKOFF = 3.0
# A watch is resumed if the server is back within this time, which is too short to restore it from a backup.
_LONGEST_DISCONNECT = 5.0
_RECONNECT_GAP = 0.2
_OBJECTS_BETWEEN_REVIEWS = 50
# A healthy watch is milliseconds behind. One that is silent for this long while we wait may be dead.
_PATIENCE = 2.0


class Watch:
    """Calls `put(obj)` for each object that appears or changes, and `drop(ref)` for each that goes.

    It keeps no objects itself. A kind that the cluster lacks reads as empty, and is picked up later.
    """

    def __init__(
        self,
        client: Client,
        kind: Kind,
        put: Callable[[Json], None],
        drop: Callable[[str], None],
        *,
        namespace: str = "",
        name: str = "",
        unless_named: str = "",
        metadata_only: bool = False,
        absent_poll: float = 5.0,
        label: str = "",
    ) -> None:
        self.kind = kind
        self.synced = False
        """A first list has finished."""
        self.served = False
        """The cluster has the kind."""
        self.version = 0
        """Every change up to this resourceVersion has been passed on."""
        self.changed = Signal()
        self._client, self._put, self._drop = client, put, drop
        self._namespace, self._metadata_only, self._absent_poll = namespace, metadata_only, absent_poll
        selector = f"metadata.name={name}" if name else f"metadata.name!={unless_named}"
        self._query = {"fieldSelector": selector} if name or unless_named else {}
        self._label = label or (f"{kind}/{name}" if name else kind.name)
        self._versions: dict[str, int] = {}
        self._heard = time.monotonic()
        self._list_requested, self._list_request = False, Signal()
        self._listing = True
        """A list is under way, or the next thing to happen."""
        self._list_seconds = 0.0
        self._awaited = (0, 0)
        """The version that `reach` was last given, and how many lists had begun when it first was."""
        self._lists_started = self._last_list_finished = 0

    async def run(self) -> None:
        metrics.WATCH_AGE.labels(self._label).set_function(lambda: time.monotonic() - self._heard)
        try:
            await keep_running(f"watching {self._label}", self._follow)
        finally:
            with suppress(KeyError):
                metrics.WATCH_AGE.remove(self._label)

    async def wait_synced(self, timeout: float | None = None) -> bool:
        return await self.changed.until(lambda: self.synced, timeout)

    def request_list(self) -> None:
        self._list_requested = self._listing = True
        self._list_request.fire()

    async def refresh(self) -> None:
        """Return once a list that began after this call has been passed on."""
        started = self._lists_started
        self.request_list()
        await self.changed.until(lambda: self._last_list_finished > started)

    async def catch_up(self, caught_up: Callable[[], bool]) -> None:
        """Wait for changes that are known to be stored: until `caught_up`, or until a new list is in."""
        started = self._lists_started

        def done() -> bool:
            return caught_up() or self._last_list_finished > started

        while not await self.changed.until(done, _PATIENCE):
            if self._is_stalled():
                self.request_list()

    async def reach(self, version: int) -> bool:
        """Wait until every change up to a resourceVersion has been passed on.

        False if a new list shows that the cluster itself has not got that far, as after a restore. The
        list counts even if it outlasts the caller who set it off.
        """
        if self._awaited[0] != version:
            self._awaited = (version, self._lists_started)
        started = self._awaited[1]

        def done() -> bool:
            return self.version >= version or self._last_list_finished > started

        while not await self.changed.until(done, _PATIENCE):
            if self._is_stalled() or await self._is_ahead_of_cluster(version):
                self.request_list()
        return self.version >= version

    def _is_stalled(self) -> bool:
        """Whether a new list would be quicker than waiting.

        A list is out of date when it ends, and only the watch can close that gap. If a list were requested
        during a list, or during the events after it, a busy cluster would be listed without end.
        """
        silence = time.monotonic() - self._heard
        return not self._listing and silence >= max(_PATIENCE, min(self._list_seconds, _WATCH_SECONDS))

    async def _is_ahead_of_cluster(self, version: int) -> bool:
        if self._listing:
            return False
        latest = await self._client.latest_version(self.kind, self._namespace, query=self._query)
        return latest < version and not self._listing

    async def _follow(self) -> None:
        backoff = 0.1
        while True:
            try:
                await self._list()
                backoff = 0.1
                await self._until_relist(self._stream() if self.served else asyncio.sleep(self._absent_poll))
            except ApiError as error:
                self._listing = True
                # The server may have been restored from a backup meanwhile. A watch from a version that it
                # has not reached would hang in silence, so this leads to a new list.
                log.log(
                    logging.INFO if error.status == 410 else logging.WARNING, "%s: %s", self._label, error
                )
                await asyncio.sleep(max(backoff, min(error.retry_after, _LONGEST_BACKOFF)))
                backoff = min(2 * backoff, _LONGEST_BACKOFF)

    async def _until_relist(self, work: Coroutine[Any, Any, None]) -> None:
        requested = self._list_request.until(lambda: self._list_requested)
        tasks = [asyncio.create_task(work), asyncio.create_task(requested)]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
        finally:
            for task in tasks:
                task.cancel()

    async def _list(self) -> None:
        """Objects are updated in place, a page at a time, so a relist never holds a second copy."""
        self._list_requested, self._listing, began = False, True, time.monotonic()
        self._lists_started += 1
        gone, version = set(self._versions), 0
        try:
            async for page in self._client.pages(
                self.kind, self._namespace, query=self._query, metadata_only=self._metadata_only
            ):
                version = version_of(page)
                await self._pass_on_page(page, gone)
                del page  # or two would be in memory while the next is parsed
            metrics.RELISTS.labels(self._label).inc()
        except ApiError as error:
            if error.status != 404:
                raise
            self._client.forget_version(self.kind)
            if self.served:
                # Perhaps only this version is gone. Ask again before calling the kind absent.
                self.served = False
                raise
        for ref in gone:
            self._forget(ref)
        self.synced, self.served = True, version > 0
        self._last_list_finished = self._lists_started
        self._listing, self._list_seconds = self._list_requested, time.monotonic() - began
        self._advance(version)

    async def _pass_on_page(self, page: Json, gone: set[str]) -> None:
        for count, obj in enumerate(entries(page, "items"), 1):
            gone.discard(ref_of(obj))
            self._pass_on(obj)
            if count % _OBJECTS_BETWEEN_REVIEWS == 0:
                await asyncio.sleep(0)

    async def _stream(self) -> None:
        """Resume a watch that ran its course, was throttled, or lost its connection for a moment.

        The server also ends a watch that cannot keep up. That one is resumed too: a list would cost more.
        """
        while True:
            seconds, started, version = _WATCH_SECONDS + random.randrange(30), time.monotonic(), self.version
            try:
                await self._watch_once(seconds)
            except ApiError as error:
                if error.status == 429:
                    await asyncio.sleep(_LONGEST_BACKOFF)
                    continue
                timed_out = time.monotonic() - started >= seconds
                if error.status or timed_out or not self._has_worked(started, version):
                    raise
                await self._reconnect(error)
            else:
                if not self._has_worked(started, version):
                    raise ApiError(410, "the server ended the watch early")
            self._heard = time.monotonic()

    def _has_worked(self, started: float, version: int) -> bool:
        """Whether the watch that began at that time and version reached the server."""
        return self.version != version or time.monotonic() - started >= _SHORTEST_WATCH

    async def _reconnect(self, lost: ApiError) -> None:
        """Wait for the server to answer again. Raises if only a new list is safe."""
        try:
            async with asyncio.timeout(_LONGEST_DISCONNECT):
                latest = await self._latest_version_once_reachable()
        except TimeoutError:
            raise lost from None
        if latest < self.version:
            raise ApiError(410, "the cluster has gone back to an earlier resourceVersion")

    async def _latest_version_once_reachable(self) -> int:
        while True:
            try:
                return await self._client.latest_version(self.kind, self._namespace, query=self._query)
            except ApiError as error:
                if error.status:
                    raise
            await asyncio.sleep(_RECONNECT_GAP)

    async def _watch_once(self, seconds: int) -> None:
        query = self._query | {"resourceVersion": self.version}
        events = self._client.watch(
            self.kind,
            self._namespace,
            query=query,
            seconds=seconds,
            metadata_only=self._metadata_only,
        )
        async with aclosing(events):
            async for event in events:
                obj = event["object"]
                if event["type"] == "DELETED":
                    self._forget(ref_of(obj))
                elif event["type"] != "BOOKMARK":
                    self._pass_on(obj)
                self._advance(version_of(obj))
                del event, obj  # the next may be minutes away

    def _pass_on(self, obj: Json) -> None:
        ref, version = ref_of(obj), version_of(obj)
        if self._versions.get(ref) != version:
            self._put(obj)
            self._versions[ref] = version

    def _forget(self, ref: str) -> None:
        if self._versions.pop(ref, None) is not None:
            self._drop(ref)

    def _advance(self, version: int) -> None:
        self.version, self._heard = version, time.monotonic()
        self.changed.fire()
