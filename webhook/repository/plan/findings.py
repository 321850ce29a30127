"""The findings in a plan: data that is deleted, workloads left behind, and changes that cannot apply."""

from collections.abc import Iterator

from webhook.kinds import KINDS_BY_NAME
from webhook.model.findings import Finding
from webhook.model.kube.raw import annotations_of, text
from webhook.model.names import PRUNE
from webhook.model.objects import ApiKind
from webhook.repository.plan.deletions import orphaning
from webhook.repository.plan.guard import can_guard, lost_to_a_hold
from webhook.repository.plan.releases import is_release, release_of
from webhook.repository.plan.state import ClusterState, ObjectKey, Placed
from webhook.repository.plan.steps import DESTRUCTIVE, CommitPlan, Deletion, PlanStep, Stranding
from webhook.repository.yaml.places import Manifest
from webhook.rules.lint.immutable_field import immutable_field_finding
from webhook.rules.prunes.data import ALLOW, CONFIRM, holds_data
from webhook.rules.prunes.data_loss import DELETES_DATA, LOSES_DATA, ORPHANS_WORKLOAD

_IF_MEANT = f"If its data can go, annotate it {PRUNE}: {ALLOW}."


def plan_findings(
    plan: CommitPlan, before: ClusterState, after: ClusterState
) -> Iterator[tuple[Finding, Manifest]]:
    """Each with the manifest to point at. What only waits counts too, as no later check would see it."""
    steps = {step.subject.key: step for step in (*plan.later, *plan.steps) if step.action in DESTRUCTIVE}
    with_data = {key for key, step in steps.items() if _holds_data(step, before, after)}
    later = {step.subject.key for step in plan.later} - {
        step.subject.key for step in plan.steps if step.deletion
    }
    for key in sorted(with_data - _spoken_for(steps, with_data, before)):
        step = steps[key]
        yield _data_finding(step, before, after, waits=key in later), _shown(step).manifest
    for step in (*plan.steps, *plan.later):
        old, new = step.old, step.new
        if step.refused and new:
            obj = new.manifest.object
            yield immutable_field_finding(new.manifest.kind, obj, step.refused, new.owner), new.manifest
        if old and (step.abandons or step.stranding):
            yield _orphans_finding(old.manifest, step.stranding), old.manifest
        if (
            step.deletion
            and step.deletion.pruner
            and old
            and new
            and old.key == new.key
            and old.owner != new.owner
            and (finding := lost_to_a_hold(old, new, step.deletion, before, after))
        ):
            yield finding, new.manifest


def _orphans_finding(manifest: Manifest, stranding: Stranding | None) -> Finding:
    problem = "it is removed while it is suspended, so what it applied stays in the cluster with no owner."
    fix = "To delete that too, resume it in an earlier commit."
    if stranding:
        stays = "stays" if stranding.sure else "can stay"
        problem = f"it is removed, and {stranding}, so what it applied {stays} in the cluster."
        fix = f"To delete that too, remove {stranding.need.key} in a later commit."
    return Finding.of(ORPHANS_WORKLOAD, manifest.kind, manifest.ref, problem, fix)


def _shown(step: PlanStep) -> Placed:
    return step.new if step.new and step.new.key == step.subject.key else step.subject


def _holds_data(step: PlanStep, before: ClusterState, after: ClusterState) -> bool:
    """The change itself may add the annotation, or the kind."""
    old = step.subject
    annotations = annotations_of(old.manifest.object) | annotations_of(
        step.new.manifest.object if step.new else {}
    )
    kind = ApiKind(old.key.group, old.key.kind)
    return any(holds_data(kind, annotations, state.prune_policy(old)) for state in (before, after))


def _spoken_for(
    steps: dict[ObjectKey, PlanStep], with_data: set[ObjectKey], before: ClusterState
) -> set[ObjectKey]:
    """The owners that take nothing with them, or that take something which gets a finding of its own."""
    takes_any, takes_data = set[ObjectKey](), set[ObjectKey]()
    for key, step in steps.items():
        if step.deletion and (above := step.deletion.through) and above.as_owner:
            takes_any.add(above.key)
            takes_data |= {above.key} if key in with_data else set()
    quiet = set()
    for key in with_data:
        item = steps[key].subject
        if (owner := item.as_owner) and text(annotations_of(item.manifest.object), PRUNE) != CONFIRM:
            delivery = before.deliveries.get(owner)
            is_seen = delivery and not (delivery.broken or delivery.unseen)
            if orphaning(item) or key in takes_data or (is_seen and key not in takes_any):
                quiet.add(key)
    return quiet


def _data_finding(step: PlanStep, before: ClusterState, after: ClusterState, *, waits: bool) -> Finding:
    old, deletion, manifest = step.subject, step.deletion, _shown(step).manifest
    assert deletion
    verb = "uninstalled" if is_release(old) else "deleted"
    fate = (
        f"{'will' if deletion.sure else 'can'} be {verb}{' once Flux gets to this change' if waits else ''}"
    )
    if step.new:
        problem = f"it is still in Git, but {fate}: {step.reason}."
        guard = can_guard(old, step.new, deletion, before, after)
        fix = f"{deletion.safe_way or _safe_way(old, step.new, deletion, guard=guard)} {_IF_MEANT}"
        return Finding.of(LOSES_DATA, manifest.kind, manifest.ref, problem, fix, advisory=deletion.guessed)
    problem = f"it leaves Git, and {fate} with any data in it: {step.reason}."
    return Finding.of(
        DELETES_DATA, manifest.kind, manifest.ref, problem, f"To keep it, {_protect(old, deletion)}."
    )


def _safe_way(old: Placed, new: Placed, deletion: Deletion, *, guard: bool) -> str:
    first = f"To keep it, {_protect(old, deletion)}"
    if old.key != new.key:
        if not (is_release(old) and release_of(old) == release_of(new)):
            return f"{first}, and copy its data to {new.key} afterwards."
        first = "To keep it, first merge spec.suspend: true on it"
    return f"{first}{', or prune.guard: moves in the policy' if guard else ''}."


def _protect(old: Placed, deletion: Deletion) -> str:
    """The annotation on an object does nothing against its Namespace or its CRD."""
    target = deletion.through if deletion.through and not deletion.through.as_owner else old
    mark = f"the annotation {KINDS_BY_NAME[target.owner.kind].group}/prune: disabled"
    return f"first merge {mark} on {'it' if target is old else target.key}"
