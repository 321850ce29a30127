"""What `prune.guard` will wait for, as far as the files tell. `rules/prunes` decides it on a cluster."""

from webhook.kinds import FLUX_KINDS
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import Finding
from webhook.model.kube.raw import annotations_of, mapping, namespace_of
from webhook.model.objects import ApiKind, Target
from webhook.repository.discovery.sources import source_of
from webhook.repository.plan.state import ClusterState, Placed, is_suspended, key_of, path_of
from webhook.repository.plan.steps import Deletion
from webhook.repository.render.output import is_skipped
from webhook.rules.holds.window_move import window_move_finding
from webhook.rules.prunes.data import holds_data, may_write


def can_guard(
    old: Placed, new: Placed, deletion: Deletion, before: ClusterState, after: ClusterState
) -> bool:
    """Whether the guard waits for the new owner."""
    giver, taker = before.applier(old.owner), after.applier(new.owner)
    if not (deletion.guardable and deletion.pruner and giver and taker and taker.kind == KUSTOMIZATION):
        return False
    if is_suspended(taker) or is_skipped(new.manifest.object, new.owner):
        return False
    if are_peers(deletion.pruner, new.owner, before, after):
        return True
    # On another source, only a Kustomization that has yet to apply anything is known to be behind. That
    # source may still be at the base, so the folder must hold the object there too, or not exist.
    root, path = before.cluster.root, path_of(taker)
    is_safe = path == path_of(giver) or not (root and (root / path).exists())
    return is_safe and _is_new_below_a_peer(deletion.pruner, new.owner, before, after)


def are_peers(pruner: Target, other: Target, before: ClusterState, after: ClusterState) -> bool:
    """Whether they read one source. A root that no file holds is taken to be on the other's."""
    appliers = filter(None, (before.applier(pruner), after.applier(other) or before.applier(other)))
    return len({source_of(it.object) for it in appliers if mapping(it.object, "spec", "sourceRef")}) <= 1


def _is_new_below_a_peer(pruner: Target, owner: Target, before: ClusterState, after: ClusterState) -> bool:
    seen = set()
    while owner not in seen and not before.applier(owner) and (placed := after.objects.get(key_of(owner))):
        seen.add(owner)
        owner = placed[0].owner
        if owner.kind == KUSTOMIZATION.name and are_peers(pruner, owner, before, after):
            return True
    return False


def lost_to_a_hold(
    old: Placed, new: Placed, deletion: Deletion, before: ClusterState, after: ClusterState
) -> Finding | None:
    """The server waits for a held new owner only if the object holds data, or lies where that one writes."""
    kind = ApiKind(old.key.group, old.key.kind)
    is_awaited = (
        old.manifest.kind in FLUX_KINDS
        or holds_data(kind, annotations_of(old.manifest.object), before.prune_policy(old))
        or may_write(before.footprint(new.owner), namespace_of(old.key.ref))
    )
    if is_awaited and can_guard(old, new, deletion, before, after):
        return None
    return window_move_finding(
        new.manifest.kind, old.applied, new.applied, before.index, after.index, after.policy.spec
    )
