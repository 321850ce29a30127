"""The leader's report on deliveries: an Event on each blocked object, and metrics of the root causes."""

from collections import Counter
from collections.abc import Iterator

from webhook.controllers.base import Controller, Result
from webhook.model.kube.raw import name_of, namespace_of
from webhook.model.objects import FluxObject, Target
from webhook.rules.explain.causes import Category, Cause
from webhook.rules.explain.notices import notice
from webhook.rules.explain.root_causes import RootCause, WaitDiagnosis
from webhook.rules.waits.states import State, state_of, still_blamed
from webhook.rules.waits.waiting import WaitContext
from webhook.server import metrics

# Stock Flux looks at a dependency this often, so a shorter wait is no news.
_LASTING = 30.0
# These bound the metric's series, and the Events of an object that thousands of causes reach.
_MOST_LABELLED, _MOST_EVENTS = 20, 3


class DeliveryReporter(Controller):
    name = "delivery"
    cpu_share, shortest_rest = 0.01, 2.0

    async def start(self) -> None:
        self._first_seen: dict[tuple[Target, Category], float] = {}
        self.on_stop.callback(metrics.BLOCKED.clear)
        self.on_stop.callback(metrics.ROOT_CAUSES.clear)

    async def reconcile(self, target: Target) -> Result:
        if self.parts.causes.are_watched:
            await self.in_steps(self._one_pass(self.parts.causes.context))
        return 0

    def _one_pass(self, context: WaitContext) -> Iterator[None]:
        """It yields after each small step."""
        now, context.blamed_before = self.now(), still_blamed(context)
        diagnosis = WaitDiagnosis(context, context.cluster.all_objects(), now)
        yield from diagnosis.steps()
        lasting = self._lasting(diagnosis, now)
        self._count(lasting)
        told: Counter[int] = Counter()
        for root in lasting:
            for group in root.groups:  # the objects of one group have the same causes
                told[id(group)] += 1
                for target in group if told[id(group)] <= _MOST_EVENTS else ():
                    if obj := self.cache.cluster.find(target):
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
        settings = self.policies.current.settings(namespace_of(obj.ref), obj.labels)
        if settings.audit.enabled and (words := notice(obj, cause)):
            self.parts.events.announce(obj.kind, obj.ref, obj.uid, *words, warning=True, renew=True)
