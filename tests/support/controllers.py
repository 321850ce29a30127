"""Runs controllers in the test's own process, on a clock that jumps to the next timer."""

import asyncio
import math
import selectors
from contextlib import asynccontextmanager

from webhook.cluster.cache import Cache
from webhook.cluster.causes import Causes
from webhook.cluster.client import Client
from webhook.cluster.events import Events
from webhook.cluster.policy import PolicySource
from webhook.cluster.resyncs import Resyncs
from webhook.controllers.base import Clock, Parts
from webhook.controllers.manager import run_in_turn
from webhook.kinds import KINDS_BY_NAME
from webhook.model.names import NAMESPACE
from webhook.model.stored.policy import PolicySpec
from webhook.sandbox import samples

BEGINNING = 1_900_000_000


class _JumpingSelector(selectors.DefaultSelector):
    """Time stands still while the API server answers, and jumps when nothing else is left to do."""

    now, open_requests = 0.0, 0

    def select(self, timeout=None):
        if self.open_requests:
            return super().select(timeout if timeout == 0 else 0.01)
        self.now = math.nextafter(self.now + timeout, math.inf)  # or a rounding error could stop it for good
        return super().select(0)


class _RecordedEvents(Events):
    def __init__(self):
        super().__init__(None)
        self.told = {}

    def announce(self, kind, ref, uid, reason, message, **_):
        self.told[ref] = reason


class Rig:
    """The test feeds the cache and the policy in place of their watches.

    With a kubeconfig, controllers can send requests to that API server. A watch would stop the clock.
    """

    def __init__(self, kubeconfig=None):
        self._selector, self._running = _JumpingSelector(), []
        self._loop = asyncio.SelectorEventLoop(self._selector)
        self._loop.time = lambda: self._selector.now
        self.cpu = 0.0
        self.requests = []
        """The time, method and path of each."""
        self._client = kubeconfig and self._connect(kubeconfig)
        cache = Cache(self._client)
        self.parts = Parts(
            self._client,
            cache,
            PolicySource(self._client, PolicySpec(), lambda spec: spec, self._loop.time),
            _RecordedEvents(),
            holds=None,
            prunes=None,
            causes=Causes(cache.cluster, reads_secrets=False, reads_workloads=False),
            resyncs=Resyncs(),
            registration=None,
            own_namespace=NAMESPACE,
            is_serving=None,
            could_not_judge_at=lambda: 0,
            clock=Clock(lambda: BEGINNING + self.seconds, lambda: self.cpu),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        if self._client:
            self._complete(self._client.__aexit__())
        self._loop.close()

    @property
    def seconds(self):
        return self._selector.now

    def start(self, *controllers):
        self._running.append(self._loop.create_task(run_in_turn(controllers, self.parts)))
        self.wait(0)

    def stop(self):
        while self._running:
            task = self._running.pop()
            task.cancel()
            self._loop.run_until_complete(asyncio.wait([task]))

    def wait(self, seconds):
        """A moment more than that, so that all that is due by then has happened."""
        self._loop.run_until_complete(asyncio.sleep(seconds + 1e-6))

    def put(self, obj):
        kind, cache = KINDS_BY_NAME[obj["kind"]], self.parts.cache
        (cache._put if kind in cache.cluster else cache._put_other)(kind, obj)

    def set_policy(self, **spec):
        self.parts.policies._put(samples.policy(**spec))

    def lead(self):
        """As a leader that has listed the sources, and found none."""
        self.parts.causes.are_watched = True
        self.parts.causes.tell(None)

    def times_of(self, method, path=""):
        return [round(at, 3) for at, sent, to in self.requests if sent == method and path in to]

    def _complete(self, work):
        self._selector.open_requests += 1
        try:
            return self._loop.run_until_complete(work)
        finally:
            self._selector.open_requests -= 1

    def _connect(self, kubeconfig):
        client = self._complete(Client.connect(str(kubeconfig)))
        send = client._send

        @asynccontextmanager
        async def counted(method, path, *rest):
            self.requests.append((self.seconds, method, path))
            self._selector.open_requests += 1
            try:
                async with send(method, path, *rest) as response:
                    yield response
            finally:
                self._selector.open_requests -= 1

        client._send = counted
        return client
