"""Timing each revision, from its source's artifact to the last Kustomization that applies it."""

from collections.abc import Iterator

from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.objects import FluxObject, Target
from webhook.rules.waits.waiting import WaitContext


class Rollouts:
    """A revision that a newer one overtakes is not timed, nor one that was done when it was first seen."""

    def __init__(self) -> None:
        self._done: dict[Target, str] = {}
        """By source, the latest revision that needs no more timing."""

    def finished(self, context: WaitContext, now: float) -> Iterator[tuple[Target, float]]:
        """Each source whose revision has been rolled out since the last call, and how long it took."""
        readers: dict[Target, list[FluxObject]] = {}
        for obj in context.cluster[KUSTOMIZATION].objects.values():
            if obj.source and not obj.suspended:
                readers.setdefault(obj.source, []).append(obj)
        before, self._done = self._done, {}
        for target, objects in readers.items():
            source = context.sources.get(target)
            if source is None or source.fetched_at is None:
                continue
            if any(obj.progress.applied != source.revision for obj in objects):
                self._done[target] = before.get(target, "")
                continue
            self._done[target] = source.revision
            if before.get(target, source.revision) != source.revision:
                ready = (obj.progress.condition("Ready") for obj in objects)
                end = max((item.since for item in ready if item and item.since), default=now)
                yield target, max(0, end - source.fetched_at)
