"""The steps of a plan, from the two sides of a change."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from webhook.model.findings import first_few
from webhook.model.kube.raw import annotations_of, name_of
from webhook.model.names import Guard
from webhook.model.objects import ApiKind, Target
from webhook.repository.plan.content import changed_fields, surely_same, whole_object
from webhook.repository.plan.deletions import Deletions, orphaning
from webhook.repository.plan.owners import OwnerRuns
from webhook.repository.plan.releases import is_release, reinstall
from webhook.repository.plan.state import ClusterState, ObjectKey, Placed, is_suspended, key_of
from webhook.repository.plan.steps import CommitPlan, Deletion, PlanAction, PlanStep, Stranding
from webhook.repository.render.output import is_skipped, tells
from webhook.rules.lint.immutable_field import refused_fields
from webhook.rules.prunes.data import needs_approval

_FIELDS_NAMED = 4
# What a kustomize generator adds to a name.
_HASH = re.compile(r"-[24-9bcdfghkmt]{10}$")
_ORDER = {action: rank for rank, action in enumerate(PlanAction)}


class _Edit(NamedTuple):
    """An object that is on both sides, and differs."""

    old: Placed
    new: Placed
    fields: list[str]
    refused: tuple[str, ...] = ()
    deletion: Deletion | None = None


def make_plan(before: ClusterState, after: ClusterState) -> CommitPlan:
    scopes = dict([*before.scopes(), *after.scopes()])
    before.read(scopes)
    after.read(scopes)
    edits = {edit.new.key: edit for edit in _edits(before, after)}
    failing = {
        edit.new.owner: f"fails on {key}"
        for key, edit in edits.items()
        if edit.refused and edit.old.owner == edit.new.owner
    }
    now = _Planner(before, after, edits, failing)
    plan = CommitPlan(now.steps())
    if now.owners.stopped or any(
        is_release(edit.new) and is_suspended(edit.new.manifest) for edit in edits.values()
    ):
        listed = {(step.action, step.subject.key) for step in plan.steps}
        eventual = _Planner(before, after, edits, None).steps()
        plan.later = [step for step in eventual if (step.action, step.subject.key) not in listed]
    plan.notes = sorted(set(now.notes(plan.later)))
    plan.partial = any(item.hides for item in after.cluster.gaps) or any(
        item.hides for item in after.cluster.faults
    )
    return plan


def _edits(before: ClusterState, after: ClusterState) -> Iterator[_Edit]:
    for key, placed in after.objects.items():
        if key not in before.objects:
            continue
        new = placed[-1]
        old = before.by_owner.get(new.owner, {}).get(key) or before.objects[key][0]
        uninstall = reinstall(old, new, before, after) if is_release(new) else None
        if not uninstall and surely_same(old.manifest, new.manifest):
            continue
        if not new.applied.overwrites:
            continue
        was, now = whole_object(old), whole_object(new)
        fields, refused = (
            list(changed_fields(was, now)),
            refused_fields(ApiKind(key.group, key.kind), was, now),
        )
        if refused and (after.forces(new) or tells(old.manifest.object, new.owner, "force", "enabled")):
            why = f"{first_few(refused, _FIELDS_NAMED)} cannot be changed in place, and force is on"
            safe_way = "Turn force off, make a second object under a new name, and copy the data to it."
            yield _Edit(old, new, fields, deletion=Deletion(why, safe_way))
        elif fields or uninstall:
            yield _Edit(old, new, fields, refused, uninstall)


class _Planner:
    def __init__(
        self,
        before: ClusterState,
        after: ClusterState,
        edits: dict[ObjectKey, _Edit],
        failing: dict[Target, str] | None,
    ) -> None:
        """With no `failing`, nothing fails and nothing is suspended any longer."""
        self._before, self._after, self._edits = before, after, edits
        self.owners = OwnerRuns(before, after, failing)
        self._deletions = Deletions(before, after, self.owners)
        self._survivors: dict[Target, bool] = {}
        replaced = []
        for edit in edits.values():
            waits = failing is not None and is_release(edit.new) and is_suspended(edit.new.manifest)
            if edit.deletion and not waits and self.owners.runs(edit.new.owner):
                replaced.append((edit.old, edit.deletion))
        self._deletions.find(replaced)

    def steps(self) -> list[PlanStep]:
        deleted, kept = self._deletions.deleted, self._deletions.kept
        steps = [self._deleted(*found) for found in deleted.values()]
        steps += (self._kept(*found) for key, found in kept.items() if key not in deleted)
        moved = {step.subject.key for step in steps if step.action is PlanAction.MOVE}
        for key, edit in self._edits.items():
            is_tried = self.owners.runs(edit.new.owner) or edit.refused
            if is_tried and edit.fields and key not in deleted and key not in moved:
                steps.append(
                    PlanStep(
                        PlanAction.CHANGE, self._what_changes(key), edit.old, edit.new, None, edit.refused
                    )
                )
        steps += (
            PlanStep(PlanAction.CREATE, f"it is new in {item.owner}", None, item)
            for item in self._created
            if item.key not in moved and self._survives(item.owner)
        )
        return sorted(steps, key=lambda step: (_ORDER[step.action], step.subject.key[2:], step.subject.key))

    def notes(self, later: list[PlanStep]) -> Iterator[str]:
        before, after = self._before, self._after
        waiting = {item.owner for step in later for item in (step.old, step.new) if item}
        for owner, why in self.owners.stopped.items():
            if owner in waiting or (why == "cannot be built" and owner not in self.owners.dropped):
                yield f"{owner} {why}, so the plan has none of its changes."
        if pruner := self._deletions.stops_flux:
            yield f"{pruner} deletes Flux itself, so nothing tells how much else goes, or what comes back."
        for owner, count in self._deletions.unknown.items():
            yield f"{owner} no longer shows {count} of its objects, and deletes any that it does not make."
        for owner, delivery in after.deliveries.items():
            old = before.deliveries.get(owner)
            if old and self.owners.runs(owner):
                if old.broken or (is_suspended(old.applier) and not is_suspended(delivery.applier)):
                    yield f"{owner} did not run at the base, so it also catches up on earlier commits."
                if old.unseen > delivery.unseen:
                    yield f"{owner} loses a part that is unchecked, and may delete what that part held."
        for key, edit in self._edits.items():
            if (target := edit.new.as_owner) and target not in after.deliveries and edit.fields:
                yield f"{key} changes, but what it applies is unchecked."

    @cached_property
    def _created(self) -> list[Placed]:
        return [
            item
            for key, placed in self._after.objects.items()
            if key not in self._before.objects
            for item in [item for item in placed if item.owner not in self.owners.dropped][:1]
            if not is_skipped(item.manifest.object, item.owner)
        ]

    def _survives(self, owner: Target) -> bool:
        """Whether it runs, and is there in the end."""
        if owner not in self._survivors:
            self._survivors[owner] = False
            found = self._deletions.deleted.get(key_of(owner))
            self._survivors[owner] = self.owners.runs(owner) and (not found or self._returns(*found))
        return self._survivors[owner]

    def _returns(self, item: Placed, deletion: Deletion) -> bool:
        taker, container = self._deletions.taker(item), deletion.through
        if (
            container
            and not container.as_owner
            and not self._returns(*self._deletions.deleted[container.key])
        ):
            return False
        return (
            taker is not None
            and self._survives(taker.owner)
            and not is_skipped(taker.manifest.object, taker.owner)
        )

    def _deleted(self, item: Placed, deletion: Deletion) -> PlanStep:
        taker, heir, reason = self._deletions.taker(item), self._deletions.heir(item), deletion.why
        is_pruned = deletion.pruner is not None
        if is_release(item) and is_suspended(item.manifest) and is_pruned:
            if successor := taker or heir:
                return PlanStep(
                    PlanAction.MOVE,
                    f"{item.key} is suspended as it goes, so its release stays",
                    item,
                    successor,
                )
            reason = f"{reason}. It is suspended, so Flux deletes it and leaves its release running"
            return PlanStep(PlanAction.ORPHAN, reason, item, None, abandons=True)
        stranding = self._stranding(item)
        if stranding and is_release(item):
            if stranding.sure:
                reason = f"{reason}. {stranding}, so Flux deletes it and leaves its release running"
                return PlanStep(PlanAction.ORPHAN, reason, item, None, stranding=stranding)
            reason += f". Its release may stay, as {stranding}"
            deletion = deletion._replace(sure=False)
        action = PlanAction.RECREATE if self._returns(item, deletion) else PlanAction.DELETE
        successor = taker or heir or self._renamed(item)
        if heir:
            reason += f". That uninstalls the release that {heir.key} takes over"
        elif successor and not taker:
            reason += f". {successor.key} takes its place"
        elif taker and taker.owner in self.owners.stopped:
            reason += f". Its new owner {taker.owner} {self.owners.stopped[taker.owner]}"
        owner = item.as_owner
        if owner and owner not in self._before.deliveries and not orphaning(item):
            reason += ". All that it applies goes with it, and is unchecked"
        if self._needs_approval(item, deletion):
            reason += ". It waits for fluxward prunes approve"
        abandons = bool(owner) and is_suspended(item.manifest) and not taker
        stranding = None if taker or heir else stranding
        return PlanStep(action, reason, item, successor, deletion, abandons=abandons, stranding=stranding)

    def _stranding(self, item: Placed) -> Stranding | None:
        """It leaves nothing behind if all its objects are adopted, or go with their Namespace."""
        deletions, owner = self._deletions, item.as_owner
        stranding = deletions.stranded.get(item.key)
        if not (stranding and owner and owner in self._before.by_owner):
            return stranding
        for key, child in self._before.by_owner[owner].items():
            if not (deletions.taker(child) or (key in deletions.deleted and deletions.deleted[key][1].sure)):
                return stranding
        return None

    def _needs_approval(self, item: Placed, deletion: Deletion) -> bool:
        """A Kustomization that is only renamed does not ask. What its heir lacks asks for itself."""
        kind, annotations = ApiKind(*item.key[1:3]), annotations_of(item.manifest.object)
        policies = [state.prune_policy(item) for state in (self._before, self._after)]
        if item.as_owner == item.owner:
            return deletion.guardable and all(policy.guard is not Guard.NONE for policy in policies)
        if not (deletion.guardable and all(needs_approval(kind, annotations, policy) for policy in policies)):
            return False
        children = self._before.by_owner.get(item.as_owner, {}) if item.as_owner else {}
        return not any(map(self._deletions.taker, children.values()))

    def _kept(self, item: Placed, why: str) -> PlanStep:
        taker = self._deletions.taker(item) or self._deletions.heir(item)
        if taker is None:
            return PlanStep(PlanAction.ORPHAN, f"it stays in the cluster, as {why}", item, None)
        if taker.key != item.key:
            return PlanStep(
                PlanAction.MOVE, f"it takes over the release of {item.key}, and {why}", item, taker
            )
        reason = why if taker.owner == item.owner else f"it comes from {item.owner}, and {why}"
        edit = self._edits.get(item.key)
        if edit and edit.fields:
            reason += f". Also, {self._what_changes(item.key)}"
        return PlanStep(PlanAction.MOVE, reason, item, taker, None, edit.refused if edit else ())

    def _what_changes(self, key: ObjectKey) -> str:
        edit = self._edits[key]
        if edit.refused:
            fields = first_few(edit.refused, _FIELDS_NAMED)
            return f"{fields} cannot be changed in place, so {edit.new.owner} fails"
        return f"{first_few(edit.fields, _FIELDS_NAMED)} {'changes' if len(edit.fields) == 1 else 'change'}"

    def _renamed(self, item: Placed) -> Placed | None:
        """The new object that it has become, in another namespace or with another affix."""
        return next(
            (found[0] for mark in _likenesses(item) if len(found := self._alike.get(mark, [])) == 1), None
        )

    @cached_property
    def _alike(self) -> dict[object, list[Placed]]:
        kinds = {key[:3] for key in self._deletions.deleted}
        found: dict[object, list[Placed]] = {}
        for item in self._created:
            for mark in _likenesses(item) if item.key[:3] in kinds else ():
                found.setdefault(mark, []).append(item)
        return found


def _likenesses(item: Placed) -> Iterator[object]:
    key, manifest = item.key, item.manifest
    name = _HASH.sub("", name_of(key.ref))
    yield key[:3], item.owner, name
    if not manifest.template and (written := manifest.written("metadata", "name")):
        yield key[:3], manifest.file.name, str(written)
    yield key[:3], name
