"""Reserved edges: keeping the graph equal to the cache plus the ledger, and retiring the ledger's entries.

docs/design.md has the argument. In short: an edge is in the ledger before its write is admitted.
The swap that takes it out again records the stored object's resourceVersion as *required* (the ledger's
field is `floors`), and a replica judges only once its watch has reached the required version.
"""

import asyncio
import logging
import secrets

from pydantic_core import PydanticSerializationError

from webhook.cluster.cache import Cache
from webhook.cluster.client import Client
from webhook.cluster.ledger.store import Ledger
from webhook.kinds import FLUX_KINDS, KINDS_BY_NAME
from webhook.model.kinds import Kind
from webhook.model.kube.raw import text, version_of
from webhook.model.stored.ledger import LedgerState, Reservation

log = logging.getLogger(__name__)

# A ConfigMap holds 1 MiB. Entries get half of it, and answers about commits the rest.
_MOST_BYTES = 512 * 1024
# What the reviews from one address may hold through one replica, since NAT can hide a forger among the nodes.
# The longest dependsOn that we admit takes 160 KiB, and two replicas' shares leave a quarter for the rest.
_SENDERS_SHARE = 192 * 1024
_ENTRY_OVERHEAD = 16

Key = tuple[Kind, str]


class Reservations:
    def __init__(self, client: Client, cache: Cache, ledger: Ledger, request_timeout: float) -> None:
        self._client, self._cache, self._ledger = client, cache, ledger
        self._request_timeout = request_timeout
        self._entries: dict[Key, list[Reservation]] = {}
        self._bytes = 0
        self._sizes_by_sender: dict[str, dict[str, int]] = {}
        cache.listeners.append(self._object_changed)
        ledger.on_change.append(self._ledger_changed)
        ledger.on_draft.append(self._retire_settled)

    def reserve(self, draft: LedgerState, entry: Reservation, sender: str = "") -> bool:
        """Add an entry to a draft of the ledger and its edges to the graph. False if the ledger is full."""
        try:
            size = _size(entry)
        except PydanticSerializationError:
            # A name that is not Unicode, which no API server sends. It must not fail the rest of the batch.
            return False
        senders = self._sizes_by_sender.setdefault(sender, {})
        held = sum(each for name, each in senders.items() if name in draft.entries)
        if self._bytes + size > _MOST_BYTES or held + size > _SENDERS_SHARE:
            return False
        # A retry gets an entry of its own, because its time in flight starts now.
        key, name = (KINDS_BY_NAME[entry.kind], entry.ref), secrets.token_hex(6)
        draft.entries[name], senders[name] = entry, size
        self._bytes += size
        self._entries.setdefault(key, []).append(entry)
        self._link(key)
        return True

    def is_behind(self, kind: Kind, state: LedgerState | None) -> bool:
        watch = self._cache.watches[kind]
        return not watch.served or (
            state is not None and watch.version < state.required_versions.get(kind.name, 0)
        )

    async def catch_up(self, kind: Kind) -> None:
        """Wait for the watch to reach the resourceVersion that the ledger requires."""
        watch, state = self._cache.watches[kind], self._ledger.state
        required = state.required_versions.get(kind.name, 0) if state else 0
        await (watch.reach(required) if watch.served else watch.refresh())
        if not watch.served:
            await asyncio.sleep(0.1)  # a new CRD takes a moment to show in discovery
        elif watch.version < required:
            # Even a new list is older than that, so the ledger is from a backup or from another cluster.
            log.warning(
                "the ledger requires a resourceVersion of %s ahead of the cluster: resetting it", kind
            )

            def reset(draft: LedgerState) -> None:
                if draft.required_versions.get(kind.name) == required:
                    draft.required_versions[kind.name] = self._newest(kind)

            await self._ledger.update(reset)

    async def confirm(self, kind: Kind, refs: list[str]) -> None:
        """Read objects live, and wait for the cache to be as new. It may have an edge that was removed."""
        index, watch = self._cache.cluster[kind], self._cache.watches[kind]
        cached = {ref: index.objects.get(ref) for ref in refs if ref in index}
        live = await asyncio.gather(*(self._client.get(kind, ref, metadata_only=True) for ref in cached))

        def caught_up() -> bool:
            return all(
                watch.version >= version_of(obj)
                if obj
                else cached[ref] is None or index.objects.get(ref) is not cached[ref]
                for ref, obj in zip(cached, live, strict=True)
            )

        await watch.catch_up(caught_up)

    async def run(self) -> None:
        """Every replica does this upkeep, so that none depends on another."""
        while True:
            await asyncio.sleep(1)
            if not (self._cache.synced and self._ledger.watch.synced):
                continue
            state = self._ledger.state
            if state and state.recovering and self._ledger.age(state.recovering) > self._request_timeout:
                await self._recover(state.recovering)
            if state is None or state.entries:
                await self._expire(state.entries if state else {})

    async def _expire(self, entries: dict[str, Reservation]) -> None:
        """Remove entries whose write has timed out, as when another webhook denied what we admitted."""
        overdue = {
            key: entry for key, entry in entries.items() if self._ledger.age(key) > self._request_timeout
        }
        required: dict[str, int] = {}
        objects = {(entry.kind, entry.ref) for entry in overdue.values() if entry.kind in KINDS_BY_NAME}
        for name, ref in sorted(objects):
            live = await self._client.get(KINDS_BY_NAME[name], ref, metadata_only=True)
            if live and text(live, "metadata", "uid") in {entry.uid for entry in overdue.values()}:
                required[name] = max(required.get(name, 0), version_of(live))

        def remove(draft: LedgerState) -> None:
            for key in overdue:
                draft.entries.pop(key, None)
            for name, version in required.items():
                _require(draft, name, version)

        await self._ledger.update(remove)

    async def _recover(self, token: str) -> None:
        """Each write in the lost ledger has now been stored or has timed out, so a new list has them all."""
        await asyncio.gather(*(watch.refresh() for watch in self._cache.watches.values()))

        def finish(draft: LedgerState) -> None:
            if draft.recovering == token:
                draft.recovering = ""
                # The lost ledger also listed the replicas, so one may have gone unnoticed with its notes.
                draft.notes_lost = self._ledger.version
                draft.required_versions = {kind.name: self._newest(kind) for kind in FLUX_KINDS}

        await self._ledger.update(finish)

    def _retire_settled(self, draft: LedgerState) -> None:
        for key, entry in list(draft.entries.items()):
            if entry.kind in KINDS_BY_NAME and self._is_settled(entry):
                del draft.entries[key]
                if obj := self._cache.cluster[KINDS_BY_NAME[entry.kind]].objects.get(entry.ref):
                    _require(draft, entry.kind, obj.version)
        self._mirror(draft)
        self._sizes_by_sender = {
            sender: kept
            for sender, sizes in self._sizes_by_sender.items()
            if (kept := {name: size for name, size in sizes.items() if name in draft.entries})
        }

    def _is_settled(self, entry: Reservation) -> bool:
        """Whether the object has changed, so that the write is in the cache or can no longer be stored."""
        kind = KINDS_BY_NAME[entry.kind]
        obj = self._cache.cluster[kind].objects.get(entry.ref)
        if entry.uid in self._cache.deleted:
            return True
        if obj is not None and obj.uid == entry.uid:
            return obj.version > entry.base
        return 0 < entry.base <= self._cache.watches[kind].version

    def _ledger_changed(self) -> None:
        self._mirror(self._ledger.state or LedgerState.empty())

    def _mirror(self, state: LedgerState) -> None:
        before, self._entries = self._entries, {}
        for entry in state.entries.values():
            if entry.kind in KINDS_BY_NAME:
                self._entries.setdefault((KINDS_BY_NAME[entry.kind], entry.ref), []).append(entry)
        self._bytes = sum(map(_size, state.entries.values()))
        for key in before.keys() | self._entries.keys():
            self._link(key)

    def _object_changed(self, kind: Kind, ref: str) -> None:
        if (kind, ref) in self._entries:
            self._link((kind, ref))

    def _link(self, key: Key) -> None:
        pending = (entry for entry in self._entries.get(key, ()) if not self._is_settled(entry))
        self._cache.cluster[key[0]].reserve(key[1], tuple(ref for entry in pending for ref in entry.added))

    def _newest(self, kind: Kind) -> int:
        """Only an object's own version may be required, as a watch is not sure to reach any other."""
        return max((obj.version for obj in self._cache.cluster[kind].objects.values()), default=0)


def _require(draft: LedgerState, kind: str, version: int) -> None:
    draft.required_versions[kind] = max(draft.required_versions.get(kind, 0), version)


def _size(entry: Reservation) -> int:
    return len(entry.model_dump_json().encode()) + _ENTRY_OVERHEAD
