"""What etcd and the network do: versioned objects, watches that lag, and replies that are lost."""

import asyncio
from bisect import bisect_right
from collections import defaultdict

from webhook.cluster.client import ApiError
from webhook.model.kube.raw import ref_of, version_of


class Storage:
    """Stored objects are never changed in place, so readers can share them."""

    def __init__(self):
        self.version = 1
        self.objects = defaultdict(dict)
        self.events = defaultdict(list)
        self.waiters = defaultdict(list)

    def put(self, kind, obj):
        self.objects[kind][ref_of(obj)] = stored = self._announce(kind, "MODIFIED", obj)
        return stored

    def delete(self, kind, ref):
        if obj := self.objects[kind].pop(ref, None):
            self._announce(kind, "DELETED", obj)

    def _announce(self, kind, event, obj):
        self.version += 1
        obj = obj | {"metadata": obj["metadata"] | {"resourceVersion": str(self.version)}}
        self.events[kind].append((self.version, {"type": event, "object": obj}))
        for waiter in self.waiters.pop(kind, ()):
            if not waiter.done():
                waiter.set_result(None)
        return obj


class SimulatedConnection:
    """One replica's way to the storage, with the methods of `webhook.cluster.client.Client`."""

    def __init__(self, storage, rng, tally):
        self._storage, self._rng, self._tally = storage, rng, tally
        self.heal()

    def heal(self):
        self.cut = False
        self.lost_replies = 0.0
        """The share of writes that are stored although the replica is told that they failed."""
        self.lag = defaultdict(float)
        """By kind, about how many seconds its watch is behind."""

    async def get(self, kind, ref, *, metadata_only=False):
        return await self._call(lambda: self._storage.objects[kind].get(ref))

    async def create(self, kind, obj):
        return await self.replace(kind, ref_of(obj), obj)

    async def replace(self, kind, ref, obj):
        def swap():
            stored = self._storage.objects[kind].get(ref)
            if version_of(obj) != (version_of(stored) if stored else 0):
                self._tally["ledger conflicts"] += 1
                raise ApiError(409 if stored else 404, "conflict")
            stored = self._storage.put(kind, obj)
            if self._rng.random() < self.lost_replies:
                self._tally["lost replies"] += 1
                raise ApiError(0, "the reply was lost")
            return stored

        return await self._call(swap)

    async def latest_version(self, kind, namespace="", **_):
        return await self._call(lambda: self._storage.version)

    async def pages(self, kind, namespace="", **_):
        yield await self._call(
            lambda: {
                "metadata": {"resourceVersion": str(self._storage.version)},
                "items": list(self._storage.objects[kind].values()),
            }
        )

    async def list(self, kind, namespace="", **_):
        async for page in self.pages(kind, namespace):
            for obj in page["items"]:
                yield obj

    async def watch(self, kind, namespace, *, query, **_):
        events = self._storage.events[kind]
        sent = bisect_right(events, query["resourceVersion"], key=lambda event: event[0])
        while True:
            if sent == len(events):
                waiter = asyncio.get_running_loop().create_future()
                self._storage.waiters[kind].append(waiter)
                await waiter
            due = len(events)
            if lag := self.lag[kind]:
                await asyncio.sleep(lag * self._rng.uniform(0.5, 1))
            if self.cut:
                raise ApiError(0, "the connection was cut")
            for _, event in events[sent:due]:
                yield event
            sent = due

    async def _call(self, operation):
        """Either the request or its reply is slow, so that a reply can be out of date when it arrives."""
        delay = self._rng.uniform(0.001, 0.02)
        if self.cut:
            await asyncio.sleep(0.5)
            raise ApiError(0, "the connection was cut")
        if self._rng.random() < 0.5:
            await asyncio.sleep(delay)
            return operation()
        result = operation()
        await asyncio.sleep(delay)
        return result
