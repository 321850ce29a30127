"""What is not held although its window is shut: what must come up, and what ends a freeze."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from webhook.kinds import FLUX_KINDS
from webhook.model.objects import FluxObject, Target
from webhook.model.stored.hold import hold_of, mark_of
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.holds.context import HoldContext
from webhook.rules.waits.summary import DEPENDENCY_NOT_READY, is_failing
from webhook.rules.waits.waiting import checked_dependencies


class _Prerequisite(NamedTuple):
    target: Target
    reason: str
    ready: bool = False
    """It must become ready. Otherwise it only has to apply."""


def has_worked(obj: FluxObject) -> bool:
    """Whether it has come up on this cluster. A status that was restored from a backup does not show that."""
    status = obj.progress
    if not status.installed:
        return False
    is_ready = status.says("Ready", "True")
    if status.last_success and obj.created and status.last_success < obj.created:
        # Helm leaves the history as it is if it finds that the release was restored too.
        confirmed = is_ready and not status.condition("Reconciling") and (obj.reconciled or 0) >= obj.created
        return confirmed or _was_marked(obj)
    return bool(status.applied) or status.released or is_ready or _was_marked(obj)


def _was_marked(obj: FluxObject) -> bool:
    """Only what has worked here is marked or held. Retries can push a good release out of the history."""
    hold = hold_of(obj)
    return (hold.since or 0) >= (obj.created or 0) if hold else mark_of(obj) is not None


def needed_to_come_up(cluster: ClusterIndex, may_open: Callable[[FluxObject], bool]) -> dict[Target, str]:
    """What first installs are waiting for, as far as `may_open` agrees, with the reasons.

    A Kustomization needs its dependency at the source's latest revision, which a held one never reaches.
    """
    waiting = [
        (obj, obj)
        for index in cluster.values()
        for obj in index.objects.values()
        if (obj.dependencies or obj.requirements or obj.waits or obj.health_checks)
        and not obj.suspended
        and not has_worked(obj)
    ]
    reasons: dict[Target, str] = {}
    for obj, first in waiting:  # the list grows meanwhile
        for other in _awaited(obj, cluster):
            if other.target not in reasons and has_worked(other) and may_open(other):
                reasons[other.target] = f"it is new too, and {first.target} needs it in order to come up"
                waiting.append((other, first))
    return reasons


def _awaited(obj: FluxObject, cluster: ClusterIndex) -> Iterator[FluxObject]:
    ready = obj.progress.condition("Ready")
    if ready is None or ready.reason == DEPENDENCY_NOT_READY:
        found = map(cluster.find, checked_dependencies(obj))
        yield from (other for other in found if other and other.kind in FLUX_KINDS)
    elif ready.status != "True":
        yield from (
            child for child in health_checked(obj, cluster) if not child.progress.says("Ready", "True")
        )


def health_checked(obj: FluxObject, cluster: ClusterIndex) -> list[FluxObject]:
    """The Kustomizations and HelmReleases in its health check. A former child still has its labels."""
    targets = map(Target._make, obj.footprint.children) if obj.waits else obj.health_checks
    found = (cluster.find(target) for target in targets if target != obj.target)
    return [item for item in found if item and item.kind in FLUX_KINDS and not (obj.waits and item.skipped)]


def exempt_objects(context: HoldContext) -> dict[Target, str]:
    """What applies the policy or fluxward, and all that this needs in order to apply, with the reasons."""
    needs = [_Prerequisite(target, "it applies the FluxwardPolicy") for target in context.policy_appliers]
    needs += [_Prerequisite(target, "it applies fluxward") for target in context.coverage.appliers]
    reasons: dict[Target, str] = {}
    seen: set[tuple[Target, bool]] = set()
    for need in needs:  # the list grows meanwhile, so the nearest reason is found first
        obj = context.cluster.find(need.target)
        if obj is not None and (need.target, need.ready) not in seen:
            seen.add((need.target, need.ready))
            reasons.setdefault(need.target, need.reason)
            needs += _needs_of(obj, context, must_be_ready=need.ready)
    return reasons


def _needs_of(obj: FluxObject, context: HoldContext, *, must_be_ready: bool) -> Iterator[_Prerequisite]:
    needed = f"{obj.target}, which a change to the policy or to fluxward needs"
    for owner in obj.owners:
        yield _Prerequisite(owner, f"it applies {needed}")
    for target in (
        checked_dependencies(obj) if obj.kind in FLUX_KINDS else [item.target for item in obj.requirements]
    ):
        yield _Prerequisite(target, f"it is a dependency of {needed}", ready=True)
    for target in filter(None, (obj.source, *(item.target for item in obj.inputs))):
        for applier in context.appliers_of(target):
            yield _Prerequisite(applier, f"it applies {target} for {needed}")
    if must_be_ready and obj.kind in FLUX_KINDS and is_failing(obj):
        # A held object that is ready passes a health check, so only the others are in the way. Anybody can
        # put an owner's labels on an object, so those count only while the owner is failing.
        checked = context.cluster.children(obj.target) if obj.waits else []
        for child in checked + [found for item in obj.health_checks if (found := context.cluster.find(item))]:
            if not child.progress.says("Ready", "True"):
                yield _Prerequisite(
                    child.target, f"it is not ready, and is health-checked by {needed}", ready=True
                )
