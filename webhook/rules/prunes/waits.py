"""What a prune waits for. The hook, the leader and the commands all ask this."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.model import names
from webhook.model.findings import first_few
from webhook.model.inventory import parse_entry_id
from webhook.model.kube.raw import name_of, namespace_of
from webhook.model.names import Guard
from webhook.model.objects import FluxObject
from webhook.model.stored.hold import hold_of, read_allowance
from webhook.rules.holds.fence import is_marked_shut
from webhook.rules.holds.restrictions import Closure, imposed_closure, namespace_closure
from webhook.rules.prunes.context import Prune, PruneContext, Stance, is_user_suspended
from webhook.rules.prunes.data import holds_data, may_write, needs_approval
from webhook.rules.prunes.peers import Delay, PendingPeer, has_applied_since, pending_peers
from webhook.rules.prunes.teardown import contents, goes_first

_MOST_NAMED = 3
WITH_ITS_OWNER = "whoever deleted its owner"


class PruneReason(StrEnum):
    """In the order in which they end."""

    FREEZE = "freeze"
    HELD_PEER = "held-peer"
    PEER = "peer"
    APPROVAL = "approval"
    ORDER = "order"
    POLICY = "policy"
    OWNER = "owner"
    """Nothing else keeps it, and Flux is to delete it."""


BY_A_HOLD = (PruneReason.FREEZE, PruneReason.HELD_PEER)


class PruneWait(NamedTuple):
    reason: PruneReason
    text: str
    """It follows "waits for"."""


def approve_command(owner: FluxObject) -> str:
    return f"fluxward prunes approve kustomization/{name_of(owner.ref)} -n {namespace_of(owner.ref)}"


def is_guarded(context: PruneContext, prune: Prune) -> bool:
    """Otherwise only a hold can keep it."""
    return prune.deferral.held or context.settings(prune).guard is not Guard.NONE


def approver(context: PruneContext, prune: Prune) -> str:
    """Approving the prune of a Kustomization, or deleting it by hand, approves that of everything in it."""
    if prune.deferral.approved_by or not prune.owner.terminating:
        return prune.deferral.approved_by
    if (inherited := context.prune_of(prune.owner)) and inherited.deferral.approved_by:
        return inherited.deferral.approved_by
    return WITH_ITS_OWNER if context.was_deleted_by_hand(prune.owner) else ""


def waits_of(context: PruneContext, prune: Prune) -> list[PruneWait]:
    """Empty if Flux may delete it now."""
    group, kind, ref = parse_entry_id(prune.entry)
    if prune.is_flux_object or ref.startswith("/"):
        return _waits(context, prune)
    # The name of any other object does not matter, and one commit can remove thousands.
    key = ("waits", prune.owner.ref, prune.owner.version, prune.deferral, group, kind, namespace_of(ref))
    if key not in context.memo:
        context.memo[key] = _waits(context, prune)
    return list(context.memo[key])


def _waits(context: PruneContext, prune: Prune) -> list[PruneWait]:
    if prune.deferral.deleted or context.stance in (Stance.HANDING_BACK, Stance.UNPROTECTED):
        return []
    if context.stance is Stance.FINISHING_MOVES:
        return list(_peer_waits(context, prune, guarded=True))
    if (obj := context.flux_object(prune)) and context.was_deleted_by_hand(obj):
        return [] if approver(context, prune) else list(_peer_waits(context, prune, guarded=True))
    waits = list(_own_waits(context, prune))
    if is_guarded(context, prune):
        across_owners = context.settings(prune).guard is not Guard.NONE
        first = list(goes_first(context, prune, across_owners=across_owners))
        first += (str(other) for other in contents(context, prune) if _stays(context, other))
        if first:
            named = first_few(list(dict.fromkeys(first)), _MOST_NAMED)
            waits.append(PruneWait(PruneReason.ORDER, f"{named} to go first"))
    return waits


def _own_waits(context: PruneContext, prune: Prune) -> Iterator[PruneWait]:
    if prune.deferral.deleted or approver(context, prune):
        return
    if closure := _closure(context, prune):
        yield PruneWait(PruneReason.FREEZE, f"its namespace to open, which is {closure.describe()}")
    yield from _peer_waits(context, prune, guarded=is_guarded(context, prune))
    if _needs_approval(context, prune):
        yield PruneWait(PruneReason.APPROVAL, "a person's approval")
    if context.stance is Stance.UNSURE:
        yield PruneWait(PruneReason.POLICY, "a valid FluxwardPolicy, or a minute without one")


def _stays(context: PruneContext, prune: Prune) -> bool:
    return prune.deferral.has_finalizers or any(_own_waits(context, prune))


def shown_waits(context: PruneContext, prune: Prune) -> list[PruneWait]:
    """Never empty."""
    owner, obj = prune.owner, context.flux_object(prune)
    if waits := waits_of(context, prune):
        return waits
    if prune.deferral.deleted or (obj and obj.terminating):
        return [PruneWait(PruneReason.OWNER, "its finalizers")]
    if (hold := hold_of(owner)) and not is_user_suspended(owner):
        reason = PruneReason.OWNER if hold.pruned else PruneReason.HELD_PEER
        return [PruneWait(reason, f"its owner, which is {hold.describe()}")]
    state = "which is suspended" if owner.suspended else "which deletes it in its next run"
    return [PruneWait(PruneReason.OWNER, f"its owner, {state}")]


def awaited_peers(context: PruneContext, prune: Prune, *, guarded: bool) -> list[PendingPeer]:
    """One frozen team must not stop a repository's pruning, so a held peer counts only where it matters."""
    if prune.owner.terminating and not prune.deferral.revision:
        return []  # they had applied before the owner was deleted
    obj, wish = context.flux_object(prune), {names.PRUNE: prune.deferral.wish}
    has_data = holds_data(prune.kind, wish, context.settings(prune)) or prune.is_flux_object
    is_release, is_remote = prune.target.kind == HELM_RELEASE.name, bool(obj and obj.remote)
    deferral = prune.deferral

    def counts(peer: PendingPeer) -> bool:
        if (peer.obj.kind == HELM_RELEASE and not is_release) or (peer.obj.remote and not is_remote):
            return False
        if peer.delay not in (Delay.SHUT, Delay.HELD):
            return guarded
        # It need not catch up with later commits too. With windows that never overlap, that would not end.
        if has_applied_since(peer.obj, deferral):
            return False
        may_adopt = has_data or may_write(peer.obj.footprint, prune.namespace)
        return may_adopt or (guarded and peer.delay is Delay.SHUT)

    change = (prune.owner.ref, deferral.since, deferral.revision, deferral.excused)
    key = ("awaited", change, prune.namespace, has_data, is_release, is_remote, guarded)
    if key not in context.memo:
        context.memo[key] = list(filter(counts, pending_peers(context, prune.owner, deferral.excused)))
    found: list[PendingPeer] = context.memo[key]
    return found


def _peer_waits(context: PruneContext, prune: Prune, *, guarded: bool) -> Iterator[PruneWait]:
    peers = [
        peer for peer in awaited_peers(context, prune, guarded=guarded) if peer.obj.target != prune.target
    ]
    held = [str(peer.obj.target) for peer in peers if peer.delay in (Delay.SHUT, Delay.HELD)]
    if held:
        named = first_few(held, _MOST_NAMED)
        yield PruneWait(PruneReason.HELD_PEER, f"{named}, which a hold keeps back, and which may adopt it")
    if others := [str(peer.obj.target) for peer in peers if peer.delay not in (Delay.SHUT, Delay.HELD)]:
        yield PruneWait(PruneReason.PEER, f"{first_few(others, _MOST_NAMED)} to apply the change")


def _needs_approval(context: PruneContext, prune: Prune) -> bool:
    """A renamed object takes nothing with it that its heir has. What is left asks for itself."""
    if prune.is_its_owner:  # nobody would be left to suspend it for, or to bring it back
        return is_guarded(context, prune)
    if not needs_approval(prune.kind, {names.PRUNE: prune.deferral.wish}, context.settings(prune)):
        return False
    obj = context.flux_object(prune)
    return not (obj and context.heir(obj))


def _closure(context: PruneContext, prune: Prune) -> Closure | None:
    """An owner that runs although it is shut itself has been allowed to, or is finishing."""
    policy, now, owner, obj = context.policy.spec, context.now, prune.owner, context.flux_object(prune)
    allowances = (read_allowance(item.annotations) for item in (owner, obj) if item)
    if owner.terminating and not prune.deferral.revision:
        return None
    if any(item and now < item.until for item in allowances) or (
        is_marked_shut(owner, now) and not owner.suspended
    ):
        return None
    if obj:
        return imposed_closure(obj, policy, now)
    if (key := ("closure", owner.ref, prune.namespace)) not in context.memo:
        context.memo[key] = prune.namespace and namespace_closure(prune.namespace, owner.labels, policy, now)
    return context.memo[key] or None
