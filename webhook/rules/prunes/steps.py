"""The next writes that bring deferred prunes to their end. Flux does all the deleting, with its own rights.

A deferred object is taken out of its owner's inventory, so that the owner turns ready, and put back when it
may go. The record forgets an object only when an inventory has it, or when Flux has had it back twice. So the
writes can stop anywhere, and nothing is lost.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.model import names
from webhook.model.inventory import fingerprints
from webhook.model.kube.raw import Json
from webhook.model.objects import FluxObject, Target
from webhook.model.stored.deferred import Deferral, encode_deferred
from webhook.model.stored.hold import hold_of, read_allowance
from webhook.rules.holds.deletion import awaits_pruning, prune_request, pruning_patch
from webhook.rules.holds.patch import hold_patch, new_hold
from webhook.rules.holds.runs import is_under_way
from webhook.rules.prunes.context import (
    Prune,
    PruneContext,
    Stance,
    entry_of,
    is_user_suspended,
    may_delete,
    record_of,
    takes_its_objects,
)
from webhook.rules.prunes.deletes import LONGEST_FINALIZING, is_held_for_pruning, is_pruning
from webhook.rules.prunes.peers import APPLIED_AND_PRUNED, HEALTH_CHECKS, PRUNE_FAILED, excusable
from webhook.rules.prunes.teardown import is_given_up
from webhook.rules.prunes.waits import awaited_peers, waits_of

_REQUEST = "fluxward-defer-"
# A run that Flux began from a stale copy can overwrite what was put back, so once proves nothing.
_MOST_RETURNS = 2
# Flux stores a run's conditions a moment before its inventory.
_STATUS_LAG = 5
_LONGEST_PAUSE = 10 * 60


@dataclass
class Step:
    """Writes to one object, which fail if it has changed: first to its status, and then to the rest."""

    obj: FluxObject
    inventory: dict[str, str | None] = field(default_factory=dict)
    """The API version of each entry to put back, and None for each to take out."""
    hands_over: bool = False
    """`handover` says what to write to the status, once the whole inventory has been read."""
    patch: Json | None = None
    wakes: list[FluxObject] = field(default_factory=list)
    """Others that must run again."""


def wake_patch(obj: FluxObject) -> Json:
    request = (
        prune_request(obj.version) if obj.terminating else {names.REQUESTED_AT: f"{_REQUEST}{obj.version}"}
    )
    return {"metadata": {"annotations": request}}


def failed_on_our_refusal(obj: FluxObject) -> bool:
    ready = obj.progress.condition("Ready")
    return bool(ready and ready.reason == PRUNE_FAILED and f'{names.PRUNE_HOOK}" denied' in ready.message)


def involves(obj: FluxObject) -> bool:
    """Whether `next_step` can have anything to do for it, unless it is in another's record."""
    return (
        names.DEFERRED in obj.annotations
        or is_held_for_pruning(obj)
        or (obj.suspended and awaits_pruning(obj))
        or failed_on_our_refusal(obj)
    )


def next_step(context: PruneContext, obj: FluxObject, polled: float = 0) -> Step | None:
    """`polled` is when the object last changed."""
    if obj.terminating and obj.suspended and awaits_pruning(obj):
        return _deleted_while_held(context, obj)
    return _suspension(context, obj) or _owners_step(context, obj, polled)


def last_step(context: PruneContext, obj: FluxObject) -> Step | None:
    """For when fluxward leaves, and cannot wait for Flux to be idle or to confirm anything."""
    if obj.terminating and obj.suspended and awaits_pruning(obj):
        return Step(obj, hands_over=True, patch=pruning_patch(obj))
    if names.DEFERRED not in obj.annotations:
        return None
    left = (item for item in record_of(obj).items() if not (item[1].deleted or context.adopter(item[0], obj)))
    returned: dict[str, str | None] = {entry: deferral.version for entry, deferral in left}
    return Step(obj, returned, patch=_record_patch(obj, {}, wake=True))


def _suspension(context: PruneContext, obj: FluxObject) -> Step | None:
    """If it ran while it waits, it would take back what its heir has adopted."""
    prune, hold = context.prune_of(obj), hold_of(obj)
    waits = prune is not None and obj.target in context.leaving and context.parent(obj) is prune.owner
    wanted = waits and context.stance is not Stance.UNPROTECTED
    if obj.terminating or wanted == is_held_for_pruning(obj):
        return None
    if wanted and (context.is_handing_back or is_user_suspended(obj) or is_under_way(obj, context.now)):
        return None
    # Without the flag it is an ordinary hold, which ends unless a window or a freeze needs it.
    hold, allowance = replace(new_hold(obj, context.now), pruned=wanted), read_allowance(obj.annotations)
    return Step(obj, patch=hold_patch(obj, context.cluster, context.now, hold, allowance))


def _deleted_while_held(context: PruneContext, obj: FluxObject) -> Step | None:
    prune, parent = context.prune_of(obj), None if context.is_handing_back else context.pruning_parent(obj)
    if _may_yet_be_dropped(context, obj):
        return None
    if is_back(context, obj):
        if prune is None and parent is not None:
            return _recording(context, parent, obj)  # so that it is woken once the object has gone
    elif prune is not None:
        if waits_of(context, prune):
            return None
    elif parent is not None and not context.was_deleted_by_hand(obj):
        return _recording(context, parent, obj)  # its prune passed while we were down
    elif parent is not None and is_pruning(parent) and not parent.terminating:
        return None
    return Step(obj, hands_over=True, patch=pruning_patch(obj))


def is_back(context: PruneContext, obj: FluxObject) -> bool:
    """A Kustomization has applied it since it was deleted, as after a revert, which cannot cancel that."""
    return any(_applied_since_deletion(context, obj, margin=1))


def _may_yet_be_dropped(context: PruneContext, obj: FluxObject) -> bool:
    """An inventory that lists it may be about to change."""
    return any(context.now < at + _STATUS_LAG for at in _applied_since_deletion(context, obj, margin=0))


def _applied_since_deletion(context: PruneContext, obj: FluxObject, margin: int) -> Iterator[float]:
    for other in _listers(context, obj.target):
        at = _applied_at(other)
        if at and at >= (obj.deleted or at) + margin and other.target not in context.leaving:
            yield at


def _applied_at(obj: FluxObject) -> float | None:
    ready, phase = obj.progress.condition("Ready"), obj.progress.condition("Reconciling")
    if ready and ready.reason in APPLIED_AND_PRUNED:
        return ready.since
    return phase.since if phase and phase.message.startswith(HEALTH_CHECKS) else None


def _recording(context: PruneContext, parent: FluxObject, obj: FluxObject) -> Step:
    since, wish = int(obj.deleted or context.now), obj.annotations.get(names.PRUNE, "")
    deferral = Deferral(
        "", since, parent.progress.attempted, wish, held=True, excused=excusable(context, parent)
    )
    return Step(
        parent, patch=_record_patch(parent, {**record_of(parent), entry_of(obj): deferral}, wake=False)
    )


def handover(
    context: PruneContext, obj: FluxObject, inventory: Mapping[str, str]
) -> tuple[Json, list[FluxObject]]:
    """The status with which Flux spares what others have adopted of a deleted object, and those others."""
    # Charts share the CRDs in their `crds/`, so one in common shows no adoption.
    shared = (
        entry
        for entry in inventory
        if obj.kind != HELM_RELEASE or not entry.endswith("_CustomResourceDefinition")
    )
    adopted = {entry: other for entry in shared if (other := context.adopter(entry, obj))}
    stays = is_back(context, obj)
    if obj.kind == HELM_RELEASE:
        # helm-controller uninstalls nothing then, but still deletes the HelmChart that it made.
        is_kept = stays or adopted or context.heir(obj) or _is_outlived(context, obj)
        return {"storageNamespace": None} if is_kept else {}, []
    kept = {} if stays else {entry: version for entry, version in inventory.items() if entry not in adopted}
    heirs = {other.ref: other for other in adopted.values()}
    return inventory_status(kept) if kept != inventory else {}, list(heirs.values())


def _is_outlived(context: PruneContext, release: FluxObject) -> bool:
    """When a rename is reverted, both names can be on their way out. Only the last may uninstall."""
    return any(
        other.progress.release_digest and takes_its_objects(other)
        for other in context.sharing_release(release)
        if not other.terminating
    )


def inventory_status(inventory: Mapping[str, str | None]) -> Json:
    return {"inventory": {"entries": [{"id": entry, "v": v} for entry, v in inventory.items() if v]}}


def _is_idle(owner: FluxObject) -> bool:
    request = owner.annotations.get(names.REQUESTED_AT, "")
    is_running = owner.progress.says("Ready", "Unknown") and not (owner.terminating or owner.suspended)
    return not is_running and (owner.suspended or request in ("", owner.progress.handled_request))


def _owners_step(context: PruneContext, owner: FluxObject, polled: float) -> Step | None:
    record, step = record_of(owner), Step(owner)
    if names.DEFERRED in owner.annotations and not (record and may_delete(owner)):
        # A child that it has deleted already must not come to look as if a person had.
        children = ((item, context.flux_object(Prune(owner, *item))) for item in record.items())
        going = dict(item for item, obj in children if obj and obj.terminating and not owner.terminating)
        is_same = bool(going) and going == record
        return None if is_same else Step(owner, patch=_record_patch(owner, going, wake=owner.terminating))
    if not _is_idle(owner) or (owner.terminating and _may_yet_be_dropped(context, owner)):
        return None
    is_reverted = _is_reverted(context, owner)
    kept: dict[str, Deferral] = {}
    for entry, deferral in record.items():
        child = context.flux_object(Prune(owner, entry, deferral))
        # It must go without them, so that it can be made anew. A child that is going must be gone by then.
        if is_reverted and not (child and child.terminating):
            if fingerprints([entry]) in owner.footprint.members:
                step.inventory[entry], kept[entry] = None, deferral._replace(returns=0)
        elif (after := _advance(context, Prune(owner, entry, deferral), step, polled)) is not None:
            kept[entry] = after
    is_done = owner.terminating and bool(record) and not kept
    # A refusal that no replica lived to record is repeated, and so is one that a guard no longer gives.
    is_retry = failed_on_our_refusal(owner) and not (owner.suspended or owner.terminating)
    wake = bool(step.inventory) or is_done or any(item is owner for item in step.wakes)
    step.wakes = list({item.ref: item for item in step.wakes if item is not owner}.values())
    pause = min(max(_STATUS_LAG, (polled - (owner.progress.failing_since or polled)) / 2), _LONGEST_PAUSE)
    if wake or kept != record or (is_retry and context.now >= polled + pause):
        step.patch = _record_patch(owner, kept, wake=(wake or is_retry) and not owner.suspended)
    return step if step.patch else None


def _is_reverted(context: PruneContext, obj: FluxObject) -> bool:
    """It is being deleted, though it is back in Git, or what takes it along is."""
    seen: set[Target] = set()
    while obj.terminating and obj.target not in seen and (prune := context.prune_of(obj)):
        if is_back(context, obj):
            return True
        seen.add(obj.target)
        obj = prune.owner
    return False


def _advance(context: PruneContext, prune: Prune, step: Step, polled: float) -> Deferral | None:
    """Adds to the step what this object needs. Returns what the record is to say of it, if anything."""
    owner, entry, deferral = prune
    obj, ready = context.flux_object(prune), owner.progress.condition("Ready")
    is_listed, outcome = fingerprints([entry]) in owner.footprint.members, ready.reason if ready else ""
    is_refused = is_listed and (owner.terminating or (outcome == PRUNE_FAILED and not prune.may_be_back))
    is_in_git = is_listed and not owner.terminating and outcome in APPLIED_AND_PRUNED
    if obj and obj.terminating:
        is_over = context.is_handing_back or prune.is_its_owner or is_given_up(context, prune, obj)
        return None if is_over else deferral
    if prune.is_flux_object and obj is None:
        step.wakes += (other for other in _listers(context, prune.target) if not other.terminating)
        return None
    if (other := context.adopter(entry, owner)) and not _may_drop_it_too(context, prune, other):
        if is_refused:
            step.inventory[entry] = None
        step.wakes.append(other)  # until it has run again, the object may have the old owner's labels
        return None
    if deferral.returns:
        if is_in_git or (owner.terminating and obj is None):
            return None
        if (is_listed and not owner.terminating) or owner.suspended:
            return deferral  # Flux has not got as far as pruning it
        if deferral.deleted or deferral.returns >= _MOST_RETURNS:
            return None
    elif deferral.deleted:
        if context.is_handing_back or context.now > deferral.deleted + LONGEST_FINALIZING:
            return None
        # We may not read its kind. But if it is still there, Flux deletes it again, and the hook sees that.
        if owner.suspended or context.now < polled + (context.now - deferral.deleted) / 3:
            return deferral
    elif owner.suspended or waits_of(context, prune) or not _may_be_deleted(context, obj):
        if is_refused:
            step.inventory[entry] = None
        if is_in_git:
            step.wakes.append(owner)  # in case it was put back by a leader that then died
        return None if is_in_git else deferral
    step.inventory[entry] = deferral.version
    if not (is_listed or owner.terminating) and outcome in (*APPLIED_AND_PRUNED, PRUNE_FAILED):
        deferral = deferral._replace(revision=owner.progress.attempted)
    return deferral._replace(returns=deferral.returns + 1)


def _may_drop_it_too(context: PruneContext, prune: Prune, other: FluxObject) -> bool:
    """Flux would then delete it for neither of them, if it has the first one's labels."""
    is_behind = any(peer.obj is other for peer in awaited_peers(context, prune, guarded=True))
    return is_behind and bool(waits_of(context, prune))


def _listers(context: PruneContext, child: Target) -> Iterator[FluxObject]:
    return (obj for obj in context.kustomizations.values() if child in obj.footprint.children)


def _may_be_deleted(context: PruneContext, obj: FluxObject | None) -> bool:
    """Flux orphans the workload of a suspended object, unless our hooks keep its finalizer."""
    if obj is None or is_user_suspended(obj):
        return True
    if context.stance is Stance.UNPROTECTED:
        return not obj.suspended
    is_elsewhere = (prune := context.prune_of(obj)) is None or context.parent(obj) is not prune.owner
    return context.is_handing_back or is_elsewhere or is_held_for_pruning(obj)


def _record_patch(owner: FluxObject, record: Mapping[str, Deferral], *, wake: bool) -> Json:
    request = wake_patch(owner)["metadata"]["annotations"] if wake else {}
    annotations = {names.DEFERRED: encode_deferred(record), **request}
    return {"metadata": {"resourceVersion": str(owner.version), "annotations": annotations}}
