"""What every controller shares: the queue, backoff, pacing, following the policy, and the clock.

A controller says what to reconcile and when to come back. All waiting is done here, on the event loop's
timers, so a test that gives it a `Clock` and a loop with fake time waits for nothing.
"""

import asyncio
import itertools
import math
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Coroutine, Hashable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from enum import Enum
from functools import partial
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from aiolimiter import AsyncLimiter

from webhook.cluster.cache import Cache
from webhook.cluster.causes import Causes
from webhook.cluster.client import Client
from webhook.cluster.events import Events
from webhook.cluster.holds.context import LiveHolds
from webhook.cluster.hooks import Registration
from webhook.cluster.policy import PolicySource
from webhook.cluster.prunes.context import LivePrunes
from webhook.cluster.resyncs import Resyncs
from webhook.cluster.tasks import Signal, reporting_errors
from webhook.cluster.watch import Watch
from webhook.model.kinds import Kind
from webhook.model.objects import Target

_FIRST_BACKOFF, _LONGEST_BACKOFF = 0.2, 60.0
_STEPS_BETWEEN_REVIEWS = 50
LONGEST_TURN = 1.0
"""A controller or a watch that is slow to start holds up the next one for this long."""

CLUSTER = Target("", "")
"""The one target of a controller that goes over the whole cluster at once."""

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


class Again(Enum):
    WITH_BACKOFF = 0


Result = float | Again | None
"""When to come back: in so many seconds, after a pause that doubles each time, or only when enqueued."""


class Clock(NamedTuple):
    now: Callable[[], float] = time.time
    cpu: Callable[[], float] = time.thread_time


@dataclass(frozen=True)
class Parts:
    """What a replica gives its controllers."""

    client: Client
    cache: Cache
    policies: PolicySource
    events: Events
    holds: LiveHolds
    prunes: LivePrunes
    causes: Causes
    resyncs: Resyncs
    registration: Registration
    own_namespace: str
    is_serving: Callable[[], Awaitable[bool]]
    could_not_judge_at: Callable[[], float]
    clock: Clock = field(default_factory=Clock)


def backoff(failures: int, first: float = _FIRST_BACKOFF, longest: float = _LONGEST_BACKOFF) -> float:
    return min(first * 2.0 ** min(failures - 1, 32), longest)


def limiter(*, at_once: int, per_second: float) -> AsyncLimiter:
    return AsyncLimiter(at_once, at_once / per_second)


class Queue(Generic[Key]):
    """First in, first out. A key is in it once, and is never worked on twice at a time.

    Work that raises is logged and comes back with a backoff, and the other keys go on.
    """

    def __init__(
        self,
        name: str,
        work: Callable[[Key], Awaitable[Result]],
        workers: int = 1,
        longest_backoff: float = _LONGEST_BACKOFF,
    ) -> None:
        self.failures: dict[Key, int] = {}
        """How many times in a row each key has backed off."""
        self.is_urgent = False
        """Something urgent has been added since the latest work began."""
        self._name, self._work, self._workers, self._longest_backoff = name, work, workers, longest_backoff
        self._ready: OrderedDict[Key, None] = OrderedDict()
        self._running: dict[Key, bool] = {}
        """Whether each has been added again meanwhile."""
        self._timers: dict[Key, asyncio.TimerHandle] = {}
        self._rest, self._changed = 0.0, Signal()

    def add(self, key: Key, *, urgent: bool = False) -> None:
        """Something urgent ends a rest."""
        self.is_urgent |= urgent
        if key in self._running:
            self._running[key] = True
        elif urgent or key not in self._ready:
            self._ready[key] = None
            self._changed.fire()

    def forget(self, key: Key) -> None:
        """Drop its timer and its backoff."""
        self.failures.pop(key, None)
        self._stop_timer(key)

    def rest(self, seconds: float) -> None:
        """Work calls this to hold its worker back afterwards."""
        self._rest = seconds

    async def until_idle(self) -> None:
        await self._changed.until(lambda: not (self._ready or self._running))

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(self._workers):
                    group.create_task(self._serve())
        finally:
            for key in list(self._timers):
                self._stop_timer(key)

    async def _serve(self) -> None:
        for count in itertools.count(1):
            await self._changed.until(lambda: self._ready)
            await self._take(self._ready.popitem(last=False)[0])
            if rest := self._rest:
                self._rest = 0
                await self._changed.until(lambda: self.is_urgent, rest)
            if count % _STEPS_BETWEEN_REVIEWS == 0:
                await asyncio.sleep(0)

    async def _take(self, key: Key) -> None:
        self._stop_timer(key)
        self._running[key] = self.is_urgent = False
        again: Result = Again.WITH_BACKOFF
        with reporting_errors(self._name):
            again = await self._work(key)
        failures = self.failures.pop(key, 0) + 1
        if again is Again.WITH_BACKOFF:
            self.failures[key], again = failures, backoff(failures, longest=self._longest_backoff)
        if self._running.pop(key):
            self._ready[key] = None
        elif again is not None:
            self._timers[key] = asyncio.get_running_loop().call_later(again, self.add, key)
        self._changed.fire()

    def _stop_timer(self, key: Key) -> None:
        if timer := self._timers.pop(key, None):
            timer.cancel()


class Controller:
    """Subclass it in a file of this package, and the manager finds it. Each leader makes a new one."""

    name: ClassVar[str]
    """For the log and for `fluxward_internal_errors_total`."""
    turn: ClassVar[int] = 10
    """A new leader starts the lowest first."""
    on_every_replica: ClassVar[bool] = False
    cpu_share: ClassVar[float] = math.inf
    """After each reconcile it rests, so that its `measured` work takes no more of a core than this."""
    shortest_rest: ClassVar[float] = 0
    longest_backoff: ClassVar[float] = _LONGEST_BACKOFF

    def __init__(self, parts: Parts) -> None:
        self.parts, self.now = parts, parts.clock.now
        self.client, self.cache, self.policies = parts.client, parts.cache, parts.policies
        self.queue = Queue(self.name, self._reconcile_and_rest, longest_backoff=self.longest_backoff)
        self.on_stop = ExitStack()
        self._group, self._started, self._spent = asyncio.TaskGroup(), asyncio.Event(), 0.0

    async def start(self) -> None:
        """The place to `listen`, `watch` and `spawn`. Nothing is reconciled until it returns."""

    def targets(self) -> Iterable[Target]:
        """What is reconciled at the start, and after each change of the policy."""
        return (CLUSTER,)

    async def reconcile(self, target: Target) -> Result:
        """Act on the present state, whatever brought the target here. It may no longer exist."""
        raise NotImplementedError

    def followed_policy(self) -> object:
        """The policy has changed when this has."""
        return self.policies.current

    def policy_changed(self) -> None:
        for target in self.targets():
            self.queue.forget(target)
            self.queue.add(target)

    def longest_rest(self) -> float:
        return math.inf

    def enqueue(self, kind: Kind, ref: str) -> None:
        self.queue.add(Target(kind.name, ref))

    def listen(self, listeners: list[Item], listener: Item) -> None:
        listeners.append(listener)
        self.on_stop.callback(listeners.remove, listener)

    def spawn(self, loop: Coroutine[Any, Any, None]) -> None:
        self._group.create_task(loop)

    async def watch(self, watch: Watch) -> None:
        """Returns after its first list, so that watches open their connections in turn."""
        self.spawn(watch.run())
        await watch.wait_synced(LONGEST_TURN)

    @contextmanager
    def measured(self) -> Iterator[None]:
        """Counts against `cpu_share`. Await nothing in it."""
        began = self.parts.clock.cpu()
        try:
            yield
        finally:
            self._spent += self.parts.clock.cpu() - began

    async def in_steps(self, steps: Iterable[Item]) -> list[Item]:
        """Measured work, with reviews answered in between."""
        results, left = list[Item](), iter(steps)
        while True:
            with self.measured():
                batch = list(itertools.islice(left, _STEPS_BETWEEN_REVIEWS))
            results += batch
            if len(batch) < _STEPS_BETWEEN_REVIEWS:
                return results
            await asyncio.sleep(0)

    async def run(self) -> None:
        """Until it is cancelled. Call it once."""
        with self.on_stop:
            async with self._group:
                seen = self.followed_policy()
                await self.start()
                for target in self.targets():
                    self.queue.add(target)
                self.spawn(self.queue.run())
                self._started.set()
                while True:
                    await self.policies.changed.until(partial(self._follows_other_than, seen))
                    seen = self.followed_policy()
                    self.policy_changed()

    async def until_settled(self) -> None:
        await self._started.wait()
        await self.queue.until_idle()

    def _follows_other_than(self, policy: object) -> bool:
        return self.followed_policy() != policy

    async def _reconcile_and_rest(self, target: Target) -> Result:
        self._spent = 0
        try:
            return await self.reconcile(target)
        finally:
            rest = max(self.shortest_rest, self._spent / self.cpu_share)
            self.queue.rest(min(rest, self.longest_rest()))
