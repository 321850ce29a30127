"""The leader's report on deliveries: an Event on each blocked object, and metrics of waits and rollouts."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Iterator

from webhook.cluster.cache import Cache
from webhook.cluster.events import Events
from webhook.cluster.policy import PolicySource
from webhook.model.kube.raw import name_of, namespace_of
from webhook.model.objects import FluxObject, Target
from webhook.rules.explain.causes import Category, Cause
from webhook.rules.explain.notices import notice
from webhook.rules.explain.rollouts import Rollouts
from webhook.rules.explain.root_causes import RootCause, WaitDiagnosis
from webhook.rules.waits.states import State, state_of, still_blamed
from webhook.rules.waits.summary import summarize
from webhook.rules.waits.waiting import WaitContext
from webhook.rules.wake.waking import wake_requests
from webhook.server import metrics

# Stock Flux looks at a dependency this often, so a shorter wait is no news.
_LASTING = 30.0
_SHORTEST_GAP = 2.0
# A pass waits this many times its own length, which holds each of the two loops to 1% of a core.
_REST = 100
_STEPS_BETWEEN_REVIEWS = 100
# These bound the metric's series, and the Events of an object that thousands of causes reach.
_MOST_LABELLED, _MOST_EVENTS = 20, 3


class DeliveryReporter:
    """`context` gives what the waker knows of the sources, or None while it knows nothing."""

    def __init__(
        self, cache: Cache, policies: PolicySource, events: Events, context: Callable[[], WaitContext | None]
    ) -> None:
        self._cache, self._policies, self._events, self._context = cache, policies, events, context
        self._first_seen: dict[tuple[Target, Category], float] = {}

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._report_causes())
                await self._time_waits()
        finally:
            metrics.BLOCKED.clear()
            metrics.ROOT_CAUSES.clear()

    async def _report_causes(self) -> None:
        while True:
            context, spent, began = self._context(), 0.0, time.thread_time()
            for count, _ in enumerate(self._one_pass(context) if context else (), 1):
                if count % _STEPS_BETWEEN_REVIEWS == 0:
                    spent += time.thread_time() - began
                    await asyncio.sleep(0)
                    began = time.thread_time()
            await asyncio.sleep(max(_SHORTEST_GAP, _REST * spent))

    def _one_pass(self, context: WaitContext) -> Iterator[None]:
        """It yields after each small step."""
        now, context.blamed_before = time.time(), still_blamed(context)
        diagnosis = WaitDiagnosis(context, context.cluster.all_objects(), now)
        yield from diagnosis.steps()
        lasting = self._lasting(diagnosis, now)
        self._count(lasting)
        told: Counter[int] = Counter()
        for root in lasting:
            for group in root.groups:  # the objects of one group have the same causes
                told[id(group)] += 1
                for target in group if told[id(group)] <= _MOST_EVENTS else ():
                    if obj := self._cache.cluster.find(target):
                        self._tell(obj, root.cause, context)
                    yield

    def _lasting(self, diagnosis: WaitDiagnosis, now: float) -> list[RootCause]:
        """A cause must also be seen twice, since the watches of different kinds are not in step."""
        roots = {
            (root.cause.target, root.cause.category): root
            for root in diagnosis.causes
            if root.cause.category is not Category.RUNNING
        }
        before = self._first_seen
        self._first_seen = {key: before.get(key, now) for key in roots}
        return [
            root
            for key, root in roots.items()
            if key in before and now - min(before[key], root.cause.since or now) >= _LASTING
        ]

    def _count(self, roots: list[RootCause]) -> None:
        counts = Counter(root.cause.category for root in roots if not root.cause.routine)
        for category in Category:
            metrics.ROOT_CAUSES.labels(category).set(counts[category])
        metrics.BLOCKED.clear()
        for rank, root in enumerate(root for root in roots if root.count):
            kind, ref = root.cause.target if rank < _MOST_LABELLED else ("", "")
            metrics.BLOCKED.labels(root.cause.category, kind, namespace_of(ref), name_of(ref)).inc(root.count)

    def _tell(self, obj: FluxObject, cause: Cause, context: WaitContext) -> None:
        # A ready object under a held owner is the windows at work, and would get an Event every day.
        if cause.category is Category.HELD and state_of(obj, context) is not State.WAITING:
            return
        settings = self._policies.current.settings(namespace_of(obj.ref), obj.labels)
        if settings.audit.enabled and (words := notice(obj, cause)):
            self._events.announce(obj.kind, obj.ref, obj.uid, *words, warning=True, renew=True)

    async def _time_waits(self) -> None:
        rollouts, sampled = Rollouts(), time.monotonic()
        while True:
            began, since, sampled = time.thread_time(), sampled, time.monotonic()
            if context := self._context():
                for source, seconds in rollouts.finished(context, time.time()):
                    metrics.ROLLOUTS.labels(source.kind).observe(seconds)
                if self._policies.current.spec.audit_only:
                    self._count_avoidable(context, sampled - since)
            await asyncio.sleep(max(_SHORTEST_GAP, _REST * (time.thread_time() - began)))

    def _count_avoidable(self, context: WaitContext, seconds: float) -> None:
        """Each object that the waker would wake just now stands for the time since the last sample."""
        for kind, index in context.cluster.items():
            waiting = (obj for obj in index.objects.values() if summarize(obj).wait)
            count = sum(any(request.certain for request in wake_requests(obj, context)) for obj in waiting)
            metrics.AVOIDABLE_WAIT.labels(kind.name).inc(count * seconds)
