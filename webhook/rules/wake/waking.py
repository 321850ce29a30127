"""Which waiting objects a wake-up would help now.

recovery.py does the same for failed objects, and pacing.py says when each wake-up may be sent.
"""

from collections.abc import Iterator
from typing import NamedTuple

from webhook.kinds import FLUX_KINDS
from webhook.kinds.sources import HELM_CHART
from webhook.model import names
from webhook.model.digests import digest
from webhook.model.kinds import Kind
from webhook.model.kube.duration import positive_duration
from webhook.model.objects import FluxObject, Target
from webhook.model.settings import Settings
from webhook.rules.inject.flux import tuned_seconds
from webhook.rules.waits.summary import Wait, reported_inputs, summarize
from webhook.rules.waits.waiting import (
    WaitContext,
    dependency_obstacles,
    edge_modes,
    input_obstacles,
    passes,
    repository_obstacle,
    source_obstacle,
    typed_obstacles,
    waits_for_repository,
)

RETRY = "retry"

# Where Flux is probably about to act by itself, it gets this long to do so. A second request would
# make it run the object twice.
_FLUX_GOES_FIRST = 1.5
FIRST_RETRY = 10.0


class WakeRequest(NamedTuple):
    """A wake-up that would help one object."""

    kind: Kind
    ref: str
    version: int
    """The resourceVersion that the decision rests on."""
    request: str
    """The present value of `requestedAt`."""
    reason: str
    """A `Wait`, a `Recovery`, or `RETRY` if what the object waits for is hidden from us."""
    evidence: str
    """A digest of the things waited for. While it stays the same, another wake-up is a mere repeat."""
    grace: float = 0
    """How long the same evidence must stand first."""
    certain: bool = True
    """We know that Flux's check should pass, and so a repeat is worth trying."""
    follow_up: bool = False
    """Worth sending only if the evidence has changed since a wake-up earlier in this wait."""
    subjects: tuple[str, ...] = ()
    """Of a failure: a digest of each cause, together with the spec and revision that it made fail."""
    reset: bool = False
    """The release has run out of retries, or we cost it one, so its count of failures is reset too."""
    retry_interval: float = 0
    """Of a failure: how long Flux itself waits before it tries again."""

    @property
    def target(self) -> Target:
        return Target(self.kind.name, self.ref)


def least_gap(obj: FluxObject, settings: Settings) -> float | None:
    """Seconds, or None for no waking. An object that is older than our install has no annotation."""
    if not settings.wake.enabled:
        return None
    for value in (obj.annotations.get(names.REQUEUE_AFTER), settings.inject.requeue_after):
        if value == names.OFF:
            return None
        if seconds := positive_duration(value):
            return seconds
    return tuned_seconds(obj.waited_on)


def wake_requests(obj: FluxObject, context: WaitContext) -> Iterator[WakeRequest]:
    """For the object itself, and for the HelmChart that it installs from. Never for a ResourceSet."""
    summary = summarize(obj)
    wait = summary.wait
    if wait is None or obj.kind not in FLUX_KINDS or obj.suspended or obj.terminating:
        return
    yield from _chart_requests(obj, context)
    # A wait can hide a failed release, and a wake-up would start that again.
    if summary.error or summary.stalled or not is_clear_to_run(obj, context):
        return
    if wait is Wait.DEPENDENCY:
        yield _dependency_request(obj, context)
    elif wait is Wait.VALUES:
        yield _values_request(obj, context)
    elif (source := context.source_of(obj)) and not source_obstacle(obj, context):
        # Flux's own watch sees a first artifact. It misses a source that comes back with the same revision.
        yield request_for(obj, wait, [source.generation, source.revision])._replace(grace=_FLUX_GOES_FIRST)


def is_clear_to_run(obj: FluxObject, context: WaitContext) -> bool:
    """No request is pending, and its dependencies and values are there."""
    return not (
        is_requested(obj)
        or any(dependency_obstacles(obj, context))
        or any(typed_obstacles(obj, context))
        or any(input_obstacles(obj, context))
        or _would_slip_past(obj, context)
    )


def _would_slip_past(obj: FluxObject, context: WaitContext) -> bool:
    """A failed build leaves no history, so `settled` would wrongly pass while that dependency retries."""
    return any(
        mode is names.Mode.SETTLED and Target(obj.kind.name, ref) in context.retrying
        for ref, mode in edge_modes(obj).items()
    )


def is_requested(obj: FluxObject) -> bool:
    """Flux has a run queued or under way. Overwriting the request would also cancel a user's `--force`."""
    return obj.annotations.get(names.REQUESTED_AT, "") not in ("", obj.progress.handled_request)


def request_for(obj: FluxObject, reason: str, evidence: list[object]) -> WakeRequest:
    request = obj.annotations.get(names.REQUESTED_AT, "")
    return WakeRequest(obj.kind, obj.ref, obj.version, request, reason, digest([obj.generation, *evidence]))


def _dependency_request(obj: FluxObject, context: WaitContext) -> WakeRequest:
    objects, modes = context.cluster[obj.kind].objects, edge_modes(obj)
    custom = [objects[ref] for ref, mode in modes.items() if mode is None]
    ruled = [objects[ref] for ref, mode in modes.items() if mode]
    strict = [item for item in ruled if modes[item.ref] is names.Mode.STRICT]
    present, unseen = [], False
    for entry in obj.requirements:
        other = context.cluster.find(entry.target)
        if other is None:  # it is of a kind that we do not watch
            unseen = True
        elif entry.ready:
            ruled.append(other)
            strict.append(other)
        elif entry.ready_expr:
            custom.append(other)
        else:
            present.append(other)
    # Strict readiness counts in every mode: Flux's gate AdditiveCELDependencyCheck demands it as well.
    seen = [
        [item.uid, item.generation, item.progress.applied, passes(names.Mode.STRICT, item)] for item in ruled
    ]
    seen += [[item.uid] for item in present]
    wake = request_for(
        obj, Wait.DEPENDENCY, [context.revision_for(obj), seen, [appearance(item) for item in custom]]
    )

    # A dependency that has a run coming will be unready again by the time that Flux looks.
    unsteady = any(map(is_requested, strict))
    if unsteady or any(item.progress.says("Ready", "Unknown") for item in custom):
        wake = wake._replace(grace=_FLUX_GOES_FIRST)
    if not (custom or unseen):
        return wake
    ready = obj.progress.condition("Ready")
    held_by_a_rule = any(ready and f"'{item.ref}'" in ready.message for item in (*ruled, *present))
    changed = any(item.version > obj.version for item in (*custom, *ruled))
    return wake._replace(certain=False, follow_up=not (changed or held_by_a_rule))


def appearance(obj: FluxObject) -> list[object]:
    """What a user's readyExpr is likely to read. Our wake-ups must not count, or each would cause another."""
    progress = obj.progress
    conditions = [[item.type, item.status, item.reason, item.message] for item in progress.conditions]
    status = [
        conditions,
        progress.observed_generation,
        progress.applied,
        progress.attempted,
        progress.released,
    ]
    return [obj.uid, obj.generation, obj.labels, obj.other_annotations, status]


def _values_request(obj: FluxObject, context: WaitContext) -> WakeRequest:
    blamed = reported_inputs(obj) or obj.inputs
    configs = [context.configs.get(item.target) for item in blamed]
    versions = [config.version if config else 0 for config in configs]
    seen = [config for config in configs if config]
    if len(seen) < len(configs):
        return request_for(obj, RETRY, [versions])._replace(grace=FIRST_RETRY)
    return request_for(obj, Wait.VALUES, [versions])._replace(
        grace=_FLUX_GOES_FIRST if all(config.watched_by_flux for config in seen) else 0,
        certain=all(config.keys is not None for config in seen),
    )


def _chart_requests(obj: FluxObject, context: WaitContext) -> Iterator[WakeRequest]:
    target, chart = obj.artifact_source, context.source_of(obj)
    if not (target and chart and chart.repository and waits_for_repository(chart)):
        return
    if chart.suspended or chart.terminating or chart.request not in ("", chart.handled_request):
        return
    if repository_obstacle(chart.repository, context):
        return
    repository = context.sources[chart.repository]
    evidence = digest([chart.generation, repository.generation, repository.revision])
    # source-controller rebuilds charts when a repository gets an artifact, which an OCI one never does.
    grace = 0 if repository.static else _FLUX_GOES_FIRST
    yield WakeRequest(HELM_CHART, target.ref, chart.version, chart.request, Wait.SOURCE, evidence, grace)
