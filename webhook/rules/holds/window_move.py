"""window-move: a change moves an object to an owner that can be held while its old owner prunes it."""

from webhook.kinds import FLUX_KINDS, KINDS_BY_NAME
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.names import Action
from webhook.model.objects import AppliedObject, FluxObject, Target
from webhook.model.rule import Rule
from webhook.model.stored.policy import PolicySpec
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.holds.restrictions import Restrictions, restrictions_of
from webhook.rules.registry import declare

WINDOW_MOVE = declare(
    Rule(
        "window-move",
        summary="An object moves to an owner with another window",
        kinds=(KUSTOMIZATION,),
        action=Action.ENFORCE,
        field=("metadata", "name"),
    )
)


def window_move_finding(
    kind: Kind,
    old: AppliedObject,
    new: AppliedObject,
    before: ClusterIndex,
    after: ClusterIndex,
    policy: PolicySpec,
) -> Finding | None:
    """For a move in which the old owner may delete the object."""
    pruned_under = _restrictions(_stored_owner(old.owner, before, after), after, policy)
    hold = _restrictions(_stored_owner(new.owner, before, after), after, policy).beyond(pruned_under)
    if not hold:
        return None
    problem = (
        f"it moves from {old.owner}, which prunes it, to {new.owner}, which {hold} can hold. "
        "It would be deleted until that hold ends."
    )
    group = KINDS_BY_NAME[old.owner.kind].group
    fix = f"First merge the annotation {group}/prune: disabled on it, and then move it."
    return Finding.of(WINDOW_MOVE, kind, new.ref, problem, fix, key=str(new.owner))


def _stored_owner(owner: Target, before: ClusterIndex, after: ClusterIndex) -> FluxObject | None:
    """An owner that is being created or deleted is not held, but whatever applies it may be."""
    seen = set()
    while (obj := after.find(owner) or before.find(owner)) and not (after.find(owner) and before.find(owner)):
        seen.add(owner)
        owner = Target(KUSTOMIZATION.name, obj.owner(KUSTOMIZATION.name) or "")
        if owner in seen:
            return None
    return obj


def _restrictions(obj: FluxObject | None, cluster: ClusterIndex, policy: PolicySpec) -> Restrictions:
    return restrictions_of(obj, cluster, policy) if obj and obj.kind in FLUX_KINDS else Restrictions()
