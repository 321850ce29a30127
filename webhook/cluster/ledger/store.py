"""The ledger's ConfigMap: reading it, and changing it by compare-and-swap."""

import asyncio
import logging
import random
import secrets
import time
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from pydantic import ValidationError

from webhook.cluster.client import ApiError, Client
from webhook.cluster.tasks import Signal
from webhook.cluster.watch import Watch
from webhook.model.kinds import CONFIG_MAP
from webhook.model.kube.raw import Json, text, version_of
from webhook.model.stored.ledger import LedgerState
from webhook.server import metrics

log = logging.getLogger(__name__)

LEDGER_NAME = "fluxward-ledger"
_KEY = "ledger.json"

Result = TypeVar("Result")


class Ledger:
    """Edits that arrive while a swap is under way go into the next one together."""

    def __init__(self, client: Client, namespace: str, armed: Callable[[], Awaitable[bool]]) -> None:
        self.state: LedgerState | None = None
        """The latest that this replica has seen. None while the ledger is missing or unreadable."""
        self.version = 0
        self.changed = Signal()
        self.on_change: list[Callable[[], None]] = []
        self.on_draft: list[Callable[[LedgerState], None]] = []
        """Upkeep that goes along with every swap."""
        self.watch = Watch(
            client, CONFIG_MAP, self._watched, self._lost, namespace=namespace, name=LEDGER_NAME
        )
        self.client, self._namespace, self._armed = client, namespace, armed
        self._ref = f"{namespace}/{LEDGER_NAME}"
        self._first_seen: dict[str, float] = {}
        self._queue: list[tuple[Callable[[LedgerState], Any], asyncio.Future[Any]]] = []
        self._swapping: asyncio.Task[None] | None = None

    def age(self, key: str) -> float:
        """Seconds since this replica first saw an entry, an ask, a recovery or a loss. It may be older."""
        return time.monotonic() - self._first_seen.get(key, time.monotonic())

    async def update(self, edit: Callable[[LedgerState], Result]) -> Result:
        """Apply an edit to the latest state and store it. After a conflict the edit runs again.

        An edit that changes nothing writes nothing, so its result may rest on a state that is behind.
        """
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._queue.append((edit, future))
        if self._swapping is None or self._swapping.done():
            self._swapping = asyncio.create_task(self._swap_all())
        return await future

    async def reload(self) -> None:
        version = self.version
        obj = await self.client.get(CONFIG_MAP, self._ref)
        # After a restore the live version can be lower than ours, and still counts. But if the watch has
        # delivered a newer one or a deletion during this read, keep that.
        if self.version == version or (obj and version_of(obj) > self.version > 0):
            self._adopt(obj)

    async def _swap_all(self) -> None:
        conflicts = 0
        while batch := [(edit, future) for edit, future in self._queue if not future.done()]:
            self._queue = []
            try:
                results = await self._swap([edit for edit, _ in batch])
                if results is None:
                    self._queue[:0] = batch
                    conflicts += 1
                    # Replicas that keep colliding spread out, by up to 50 ms.
                    await asyncio.sleep(random.uniform(0, min(0.05, 0.004 * (conflicts - 1))))
                    await self.reload()
                    continue
                conflicts = 0
                for (_, future), result in zip(batch, results, strict=True):
                    if not future.done():
                        future.set_result(result)
            except Exception as error:
                for _, future in batch:
                    if not future.done():
                        future.set_exception(error)
                self._announce()  # so that listeners drop what they took from the draft that was not stored
        self._queue = []

    async def _swap(self, edits: list[Callable[[LedgerState], Any]]) -> list[Any] | None:
        """The edits' results once they are stored, or None to try again on a newer state."""
        state, version = self.state, self.version
        if state is None:
            await self._start_afresh()
            return None
        draft = state.draft()
        for upkeep in self.on_draft:
            upkeep(draft)
        results = [edit(draft) for edit in edits]
        return results if draft == state or await self._store(draft, version) else None

    async def _start_afresh(self) -> None:
        """Make a new ledger. If the graph hook is armed, one was lost, and writes may be in flight."""
        version, state = self.version, LedgerState.empty()
        if await self._armed():
            state.recovering = secrets.token_hex(8)
        if await self._store(state, version) and state.recovering:
            log.warning("the ledger was missing or unreadable: new edges wait for one request timeout")

    async def _store(self, state: LedgerState, version: int) -> bool:
        metadata = {"name": LEDGER_NAME, "namespace": self._namespace}
        data = {_KEY: state.model_dump_json()}
        try:
            if version:
                # One empty entry turns off field tracking, which is a third of the cost of this write.
                guarded = metadata | {"resourceVersion": str(version), "managedFields": [{}]}
                obj = await self.client.replace(CONFIG_MAP, self._ref, {"metadata": guarded, "data": data})
            else:
                obj = await self.client.create(CONFIG_MAP, {"metadata": metadata, "data": data})
        except ApiError as error:
            if error.status == 409 or (error.status == 404 and version):
                metrics.LEDGER_WRITES.labels("conflict").inc()
                return False
            raise
        metrics.LEDGER_WRITES.labels("stored").inc()
        was_deleted_since = version and not self.version
        if version_of(obj) > self.version and not was_deleted_since:
            self._adopt(obj, state)
        return True

    def _watched(self, obj: Json) -> None:
        if version_of(obj) > self.version:
            self._adopt(obj)

    def _lost(self, _: str) -> None:
        self._adopt(None)

    def _adopt(self, obj: Json | None, state: LedgerState | None = None) -> None:
        self.version = version_of(obj) if obj else 0
        try:
            self.state = state or LedgerState.model_validate_json(text(obj, "data", _KEY))
        except ValidationError:
            self.state = None
        now = time.monotonic()
        known = self.state or LedgerState.empty()
        keys = [*known.entries, *known.asks, known.recovering, str(known.notes_lost)]
        self._first_seen = {key: self._first_seen.get(key, now) for key in keys}
        metrics.LEDGER_ENTRIES.set(len(known.entries))
        metrics.LEDGER_RECOVERING.set(self.state is None or bool(self.state.recovering))
        self._announce()

    def _announce(self) -> None:
        for listener in self.on_change:
            listener()
        self.changed.fire()
