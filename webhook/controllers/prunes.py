"""Brings each deferred prune to its end, and lets Flux finish deleting a held object."""

import asyncio
import logging
from collections import Counter
from functools import partial

from webhook.cluster.client import ApiError
from webhook.cluster.prunes.steps import carry_out
from webhook.controllers.base import CLUSTER, Controller, Result
from webhook.model.kinds import Kind
from webhook.model.objects import Target
from webhook.rules.prunes.context import PruneContext
from webhook.rules.prunes.notices import prune_groups, prune_notices
from webhook.rules.prunes.steps import Step, involves, next_step
from webhook.rules.prunes.waits import PruneReason
from webhook.server import metrics

log = logging.getLogger(__name__)

# The hooks' notes on an owner's last run may still be on their way until it has been quiet for this long.
_QUIET = 0.4
# Nothing signals that a window has opened, or that some time has passed.
_SHORTEST_GAP, _LONGEST_GAP = 1.0, 5.0
_AT_ONCE = 8


class PruneController(Controller):
    """One prune can wait for any other, so they are all one target."""

    name = "prunes"
    turn = 2
    cpu_share, shortest_rest, longest_backoff = 1 / 10, 0.05, 5.0

    async def start(self) -> None:
        self._changed_at: dict[Target, float] = {}
        """The objects that are involved, each with the time of its latest change."""
        self._written: dict[Target, int] = {}
        """The version of each that was written to. While the cache has that one, it is not decided again."""
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self.listen(self.cache.listeners, self._on_change)
        self.on_stop.callback(metrics.DEFERRED_PRUNES.clear)
        self.on_stop.callback(metrics.DEFERRED_PRUNE_AGE.clear)
        for obj in self.cache.cluster.all_objects():
            self._on_change(obj.kind, obj.ref)

    def longest_rest(self) -> float:
        return _LONGEST_GAP

    def _on_change(self, kind: Kind, ref: str) -> None:
        target, was_busy = Target(kind.name, ref), bool(self._changed_at)
        self._written.pop(target, None)
        if (obj := self.cache.cluster.find(target)) and involves(obj):
            self._changed_at[target] = self.now()
        else:
            self._changed_at.pop(target, None)
        if was_busy or self._changed_at:
            self.queue.add(CLUSTER)

    async def reconcile(self, target: Target) -> Result:
        now, sources = self.now(), self.parts.causes.context.sources
        with self.measured():
            revisions = (
                {name: source.revision for name, source in sources.items()} if self._changed_at else {}
            )
            context = self.parts.prunes.context(now, revisions)
            self._report(context)
            targets = dict.fromkeys(
                (*self._changed_at, *(item.target for item in context.prunes if item.is_flux_object))
            )
            steps = list(filter(None, map(partial(self._decide, context), targets)))
        async with asyncio.TaskGroup() as group:
            for step in steps:
                group.create_task(self._write(context, step))
        if not self._changed_at:
            return None
        quiet = (at + _QUIET - now for at in self._changed_at.values() if at + _QUIET > now)
        return min(
            quiet, default=max(_SHORTEST_GAP, min(_LONGEST_GAP, (now - max(self._changed_at.values())) / 8))
        )

    def _decide(self, context: PruneContext, target: Target) -> Step | None:
        obj, changed_at = context.cluster.find(target), self._changed_at.get(target, 0)
        if obj is None or self._written.get(target) == obj.version or context.now < changed_at + _QUIET:
            return None
        return next_step(context, obj, changed_at)

    async def _write(self, context: PruneContext, step: Step) -> None:
        async with self._turns:
            self._written[step.obj.target] = step.obj.version
            try:
                await carry_out(self.client, context, step)
            except ApiError as error:
                self._written.pop(step.obj.target, None)
                if error.status not in (404, 409):
                    log.warning("cannot go on with the prunes of %s: %s", step.obj.target, error)

    def _report(self, context: PruneContext) -> None:
        counts, oldest = Counter[str](), dict[str, float]()
        for group in prune_groups(context):
            owner, reason = group.owner, group.reason
            counts[reason] += len(group.prunes)
            oldest[reason] = max(oldest.get(reason, 0), context.now - group.since)
            for notice in prune_notices(group, context.now):
                self.parts.events.announce(
                    owner.kind,
                    owner.ref,
                    owner.uid,
                    notice.reason,
                    notice.message,
                    warning=notice.warning,
                    renew=True,
                )
        for reason in PruneReason:
            metrics.DEFERRED_PRUNES.labels(reason).set(counts[reason])
            metrics.DEFERRED_PRUNE_AGE.labels(reason).set(oldest.get(reason, 0))
