"""Whose DELETE this is, and whether it may pass. It names no field manager, no owner and no revision."""

from typing import NamedTuple

from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model import names
from webhook.model.inventory import entry_id, fingerprints
from webhook.model.kube.duration import parse_time
from webhook.model.kube.raw import Json, annotations_of, dig, labels_of, namespace_of, ref_of, text
from webhook.model.objects import ApiKind, FluxObject, owner_of
from webhook.model.stored.deferred import Deferral
from webhook.model.stored.hold import hold_of
from webhook.rules.holds.deletion import finalizers_of
from webhook.rules.prunes.context import Prune, PruneContext, is_user_suspended, record_of
from webhook.rules.prunes.data import ALLOW, CONFIRM
from webhook.rules.prunes.peers import HEALTH_CHECKS, excusable
from webhook.rules.prunes.teardown import dependents_of
from webhook.rules.prunes.waits import (
    BY_A_HOLD,
    PruneReason,
    PruneWait,
    approver,
    awaited_peers,
    is_guarded,
    waits_of,
)

LONGEST_FINALIZING = 5 * 60
"""What a custom resource's operator has, before it is deleted too."""

_FEW_PEERS = 20
_CONTROLLER = "kustomize-controller"
_FORCE = "kustomize.toolkit.fluxcd.io/force"
# The finalizers of these groups belong to Kubernetes and to Flux, which outlast any teardown.
_NO_OPERATOR = (".k8s.io", ".toolkit.fluxcd.io")


class DeleteRequest(NamedTuple):
    """All that is kept of the object, which may be a Secret."""

    entry: str
    version: str
    owner: str
    """By its labels. Flux deletes only what has its own, but a new owner can change them at that moment."""
    wish: str = ""
    has_finalizers: bool = False
    forced: bool = False
    deleted: float | None = None


class DeleteVerdict(NamedTuple):
    waits: list[PruneWait]
    """Empty if it is admitted."""
    note: Deferral | None = None
    """What the owner's record is to say of it. None takes it out."""


def read_delete(kind: ApiKind, obj: Json) -> DeleteRequest:
    labels, annotations = labels_of(obj), annotations_of(obj)
    is_custom = "." in kind.group and not kind.group.endswith(_NO_OPERATOR)
    return DeleteRequest(
        entry=entry_id(kind.group, kind.name, ref_of(obj)),
        version=text(obj, "apiVersion").rpartition("/")[2],
        owner=owner_of(labels, KUSTOMIZATION.name) or "",
        wish=wish if (wish := text(annotations, names.PRUNE)) in (CONFIRM, ALLOW) else "",
        has_finalizers=is_custom and bool(finalizers_of(obj)),
        forced=any(text(marks, _FORCE).lower() == "enabled" for marks in (labels, annotations)),
        deleted=parse_time(dig(obj, "metadata", "deletionTimestamp")),
    )


def listers(context: PruneContext, deletion: DeleteRequest) -> list[FluxObject]:
    """The Kustomizations that could be pruning it. The one in its labels comes first."""
    key, labelled = fingerprints([deletion.entry]), context.kustomizations.get(deletion.owner)
    found = [obj for obj in context.kustomizations.values() if key in obj.footprint.members]
    return [*filter(None, [labelled]), *(obj for obj in found if obj is not labelled)]


def is_pruning(owner: FluxObject) -> bool:
    """Whether it is at a point at which Flux deletes."""
    phase = owner.progress.condition("Reconciling")
    checks_health = phase is not None and phase.message.startswith(HEALTH_CHECKS)
    applies = owner.progress.says("Ready", "Unknown") and not checks_health
    return (owner.terminating or applies) and not owner.remote


def _acts_as(owner: FluxObject, user: str) -> bool:
    """With --default-service-account, an owner that names no account has one in its own namespace."""
    accounts = f"system:serviceaccount:{namespace_of(owner.ref)}:"
    if owner.account:
        return user == accounts + owner.account
    return user.startswith(accounts) or user.endswith(_CONTROLLER)


def pruner_of(context: PruneContext, deletion: DeleteRequest, user: str) -> FluxObject | None:
    """None also if it may be `force`, which recreates an object with the very same request."""
    key = fingerprints([deletion.entry])
    for obj in listers(context, deletion):
        is_its = key in obj.footprint.members or deletion.entry in record_of(obj)
        if is_its and is_pruning(obj) and _acts_as(obj, user):
            return None if (deletion.forced or obj.forces) and not obj.terminating else obj
    return None


def prune_for(context: PruneContext, owner: FluxObject, deletion: DeleteRequest) -> Prune:
    """As it is recorded, or as it would be."""
    deferral = record_of(owner).get(deletion.entry)
    if deferral is None and owner.terminating:
        deferral = Deferral(deletion.version, int(owner.deleted or context.now))
    elif deferral is not None and owner.terminating and deferral.returns:
        deferral = deferral._replace(revision="")  # only the leader knows its source's latest revision
    elif deferral is None:
        ready = owner.progress.condition("Ready")
        began = int((ready and ready.since) or context.now)
        deferral = Deferral(
            deletion.version, began, owner.progress.attempted, excused=excusable(context, owner)
        )
    elif not owner.terminating:
        deferral = deferral._replace(revision=owner.progress.attempted)
    prune = Prune(
        owner,
        deletion.entry,
        deferral._replace(wish=deletion.wish, has_finalizers=deletion.has_finalizers, returns=0),
    )
    obj, own = context.flux_object(prune), context.prune_of(owner) if owner.terminating else None
    held = (
        deferral.held
        or bool(obj and (hold := hold_of(obj)) and not hold.pruned)
        or bool(own and own.deferral.held)
        or owner.ref in context.unjudged
    )
    return prune._replace(deferral=prune.deferral._replace(held=held, approved_by=approver(context, prune)))


def judge_delete(context: PruneContext, owner: FluxObject, deletion: DeleteRequest) -> DeleteVerdict:
    prune = prune_for(context, owner, deletion)
    obj = context.flux_object(prune)
    waits = [] if deletion.deleted else waits_of(context, prune)
    if any(wait.reason in BY_A_HOLD for wait in waits):
        prune = prune._replace(deferral=prune.deferral._replace(held=True))
    if not is_guarded(context, prune):
        # What a hold keeps must not go with its Namespace or its CRD, or lose the rights that it needs.
        prune = prune._replace(deferral=prune.deferral._replace(held=True))
        waits = waits_of(context, prune) if context.prunes and not deletion.deleted else []
        order = [wait for wait in waits if wait.reason is PruneReason.ORDER]
        return DeleteVerdict(order, prune.deferral if order else record_of(owner).get(deletion.entry))
    if not deletion.deleted and (other := _new_owner(context, owner, deletion)):
        waits = [PruneWait(PruneReason.PEER, f"nothing more, as {other.target} has adopted it")]
    elif not (waits or deletion.deleted) and (back := _may_have_applied(context, owner, deletion)):
        waits = [PruneWait(PruneReason.PEER, f"{back}, which this change may bring back")]
    elif obj and not (waits or deletion.deleted or prune.is_its_owner or _is_stopped(obj)):
        waits = [PruneWait(PruneReason.ORDER, "fluxward to suspend it, so that it takes nothing back")]
    if waits:
        return DeleteVerdict(waits, prune.deferral)
    stored = record_of(owner).get(deletion.entry)
    if obj:  # it stays in the record until it is gone
        return DeleteVerdict(
            [],
            stored
            if deletion.deleted
            else prune.deferral._replace(returns=max(stored.returns if stored else 0, 1)),
        )
    began = prune.deferral.deleted or deletion.deleted or int(context.now)
    if deletion.has_finalizers and context.now < began + LONGEST_FINALIZING:
        return DeleteVerdict([], prune.deferral._replace(deleted=began))
    return DeleteVerdict(
        [], stored if owner.terminating else None
    )  # whoever empties that record must wake it


def bearing(deletion: DeleteRequest, verdict: DeleteVerdict) -> tuple[bool, str]:
    """Of the notes on one kind, those with the same bearing hold back the same later deletes.

    A Namespace may wait for an approval or a held peer only because something in it does.
    """
    keeps_namespace = any(
        wait.reason in (PruneReason.APPROVAL, PruneReason.HELD_PEER) for wait in verdict.waits
    )
    return deletion.has_finalizers, deletion.entry.partition("_")[0] if keeps_namespace else ""


def is_worth_waiting(
    context: PruneContext, owner: FluxObject, deletion: DeleteRequest, verdict: DeleteVerdict
) -> bool:
    """Whether the refusal may turn into an admission while the owner's run goes on."""
    if verdict.note is None or [wait.reason for wait in verdict.waits] != [PruneReason.PEER]:
        return False
    prune = Prune(owner, deletion.entry, verdict.note)
    peers = awaited_peers(context, prune, guarded=True)
    is_behind_it = not dependents_of(context, owner).isdisjoint(peer.obj.target for peer in peers)
    is_hopeless = prune.is_flux_object or is_behind_it or _new_owner(context, owner, deletion)
    return 0 < len(peers) <= _FEW_PEERS and not is_hopeless


def is_held_for_pruning(obj: FluxObject) -> bool:
    hold = hold_of(obj)
    return hold is not None and hold.pruned


def _is_stopped(obj: FluxObject) -> bool:
    return is_user_suspended(obj) or is_held_for_pruning(obj)


def _new_owner(context: PruneContext, owner: FluxObject, deletion: DeleteRequest) -> FluxObject | None:
    labelled = context.kustomizations.get(deletion.owner) if deletion.owner != owner.ref else None
    return labelled or context.adopter(deletion.entry, owner, in_doubt=True)


def _may_have_applied(context: PruneContext, owner: FluxObject, deletion: DeleteRequest) -> Prune | None:
    """A child that this run may have brought back, which only the inventory at the run's end will show."""
    stored = record_of(owner).get(deletion.entry)
    if stored and stored.revision == owner.progress.attempted:
        return None
    children = (prune for prune in context.flux_prunes.values() if prune.owner is owner)
    return next((prune for prune in children if prune.may_be_back and prune.entry != deletion.entry), None)
