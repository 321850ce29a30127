"""The objects that are never held, because the commit that ends a freeze must be able to land."""

from collections.abc import Iterator
from typing import NamedTuple

from webhook.kinds import FLUX_KINDS
from webhook.model.objects import FluxObject, Target
from webhook.rules.waits.readiness import is_failing
from webhook.rules.windows.hold_context import HoldContext


class _Prerequisite(NamedTuple):
    target: Target
    reason: str
    ready: bool = False
    """It must become ready. Otherwise it only has to apply."""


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
    dependencies = [Target(obj.kind.name, ref) for ref in obj.dependencies]
    for target in dependencies + [item.target for item in obj.requirements]:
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
