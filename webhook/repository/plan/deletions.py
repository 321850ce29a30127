"""What Flux deletes of the objects that leave their owners, and what goes with those."""

from collections import deque
from functools import cached_property

from webhook.kinds import FLUX_KINDS
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.kinds.resourceset import RESOURCE_SET
from webhook.model.findings import Finding
from webhook.model.kube.raw import annotations_of, mapping, namespace_of, text
from webhook.model.names import Guard
from webhook.model.objects import ApiKind, Target
from webhook.repository.discovery.sources import source_of
from webhook.repository.plan.owners import OwnerRuns
from webhook.repository.plan.releases import is_release, release_of, target_namespace
from webhook.repository.plan.state import ClusterState, ObjectKey, Placed, is_suspended, key_of, remote_of
from webhook.repository.plan.steps import Deletion
from webhook.repository.render.checkout import confined
from webhook.repository.render.output import is_skipped, tells
from webhook.repository.render.variables import may_become
from webhook.repository.yaml.places import Manifest
from webhook.rules.holds.window_move import window_move_finding
from webhook.rules.prunes.data import holds_data

_BOOTSTRAP_FILES = ("gotk-components.yaml", "gotk-sync.yaml")
_GUARD = "prune.guard keeps it"


class Deletions:
    def __init__(self, before: ClusterState, after: ClusterState, owners: OwnerRuns) -> None:
        self._before, self._after, self._owners = before, after, owners
        self.deleted: dict[ObjectKey, tuple[Placed, Deletion]] = {}
        self.kept: dict[ObjectKey, tuple[Placed, str]] = {}
        """What leaves its owner and is not deleted, with the reason."""
        self.unknown: dict[Target, int] = {}
        """How many of an owner's objects may have gone into a part that was not rendered."""
        self._queue = deque[tuple[Placed, Deletion]]()

    def find(self) -> None:
        """Call `delete` first for what is deleted although it stays with its owner."""
        before, after = self._before, self._after
        for owner, placed in before.by_owner.items():
            if self._owners.runs(owner):
                if left := [item for key, item in placed.items() if key not in after.by_owner[owner]]:
                    self._prune(owner, left)
            elif not after.applier(owner) and all(
                it.owner == owner for it in before.objects.get(key_of(owner), ())
            ):
                for item in placed.values():
                    self.kept[item.key] = item, f"nothing in these files deletes {owner}"
        self._spread()
        for owner in before.deliveries:
            self._prune_with_old_spec(owner)
        self._spread()

    def delete(self, item: Placed, deletion: Deletion) -> None:
        known = self.deleted.get(item.key)
        if known is None or (deletion.sure and not known[1].sure):
            self.deleted[item.key] = item, deletion
            self._queue.append((item, deletion))

    def taker(self, item: Placed) -> Placed | None:
        """The object under its next owner. That one may not run yet."""
        found = [
            new for new in self._after.objects.get(item.key, ()) if new.owner not in self._owners.dropped
        ]
        return max(
            found, key=lambda new: (self._owners.runs(new.owner), new.owner == item.owner), default=None
        )

    def heir(self, item: Placed) -> Placed | None:
        """The HelmRelease that takes over a removed one's release."""
        return self._new_releases.get(release_of(item)) if is_release(item) and not self.taker(item) else None

    def _prune(self, owner: Target, left: list[Placed]) -> None:
        before, after = self._before, self._after
        old, new = before.deliveries[owner], after.deliveries[owner]
        is_kustomization = owner.kind == KUSTOMIZATION.name
        # A Kustomization can start on the new revision before its parent has updated its spec.
        prunes = (before.prunes(owner), after.prunes(owner))
        deletion = Deletion(f"it leaves {owner}", pruner=owner, guardable=is_kustomization)
        if new.assumed and not after.cluster.whole:
            deletion = Deletion(
                "it leaves these files, so what applies them may prune it", sure=False, guessed=True
            )
        elif prunes[0] != prunes[1] or self._owners.is_suspended_now(owner):
            why = f"it leaves {owner}, which may run before or after its own spec changes"
            deletion = deletion._replace(why=why, sure=False)
        elif not is_kustomization:
            deletion = deletion._replace(why=f"{owner} no longer makes it")
        for item in left:
            if remote_of(old.applier.object) != remote_of(new.applier.object):
                self.kept[item.key] = item, f"{owner} now has another kubeConfig"
            elif not any(prunes):
                self.kept[item.key] = item, f"{owner} has prune: false"
            elif not self.taker(item) and (new.unseen > old.unseen or self._may_be_renamed(item)):
                self.unknown[owner] = self.unknown.get(owner, 0) + 1
            else:
                self._give_up(item, deletion)

    def _give_up(self, item: Placed, deletion: Deletion) -> None:
        """Its owner deletes it, unless it is protected or has another owner's labels by then."""
        # The guard cannot tell a prune from the deletion that `force` makes.
        if item.key.remote or (not deletion.through and self._before.forces(item)):
            deletion = deletion._replace(guardable=False)
        if why := self._spared(item, deletion):
            self.kept[item.key] = item, why
            return
        taker = self.taker(item)
        if is_skipped(item.manifest.object, item.owner):
            # Flux reads the annotation from the stored object, and never applies a manifest that has it.
            why = f"{deletion.why}, and may be deleted if Flux applied it before it was told to skip it"
            deletion = deletion._replace(why=why, sure=False, guessed=True)
        elif taker and taker.owner != item.owner and self._owners.runs(taker.owner):
            is_late = not deletion.through and self._owners.follows(taker.owner, item.owner)
            if is_late or not _relabels(item, taker):
                deletion = deletion._replace(why=f"{deletion.why}, and {taker.owner} cannot adopt it in time")
            else:
                why = f"{deletion.why}, and {taker.owner} may not adopt it in time"
                deletion = deletion._replace(why=why, sure=False)
        self.delete(item, deletion)

    def _spared(self, item: Placed, deletion: Deletion) -> str:
        if tells(item.manifest.object, item.owner, "prune", "disabled"):
            return f"its own label or annotation keeps {item.owner} from deleting it"
        if item.manifest.file.name.endswith(_BOOTSTRAP_FILES) and self._has_operator:
            return "Flux Operator takes over what flux bootstrap installed"
        taker, pruner = self.taker(item), deletion.pruner
        if taker and taker.owner != item.owner and pruner and self._adopts_first(item, taker, pruner):
            return f"{taker.owner} adopts it before {pruner} prunes"
        successor = taker or self.heir(item)
        # The guard has to be in force already, since the policy may be applied after the prune.
        guards = {state.prune_policy(item).guard for state in (self._before, self._after)}
        is_guarded = (
            Guard.NONE not in guards
            and successor
            and successor.owner not in self._owners.paused
            and can_guard(item, successor, deletion, self._before, self._after)
            and not lost_to_a_hold(item, successor, deletion, self._before, self._after)
        )
        return _GUARD if is_guarded else ""

    def _adopts_first(self, item: Placed, taker: Placed, pruner: Target) -> bool:
        """The taker has to bring the object even if it runs with the spec that it had."""
        if not (_relabels(item, taker) and self._owners.runs(taker.owner)):
            return False
        old, new = (state.applier(taker.owner) for state in (self._before, self._after))
        paths = {_path(applier) for applier in (old, new) if applier}
        return taker.owner == pruner or (len(paths) == 1 and self._owners.follows(pruner, taker.owner))

    def _spread(self) -> None:
        while self._queue:
            self._cascade(*self._queue.popleft())

    def _cascade(self, item: Placed, deletion: Deletion) -> None:
        verb = "is deleted" if deletion.sure else "may be deleted"
        if owner := item.as_owner:
            guardable = deletion.guardable and owner.kind == KUSTOMIZATION.name
            below = deletion._replace(why=f"its owner {owner} {verb}", guardable=guardable, through=item)
            for child in self._before.by_owner.get(owner, {}).values():
                if why := orphaning(item):
                    self.kept.setdefault(child.key, (child, f"{owner} {why}"))
                elif child.key != item.key:
                    self._give_up(child, below)
        below = deletion._replace(
            why=f"{item.key} {verb} with all it holds", guardable=False, pruner=None, through=item
        )
        for child in self._before.contents_of(item):
            self.delete(child, below)
        if item.key[1:3] == ("", "Namespace"):
            for release in self._releases_in.get((item.key.remote, item.key.ref[1:]), ()):
                self.delete(release, below)

    def _prune_with_old_spec(self, owner: Target) -> None:
        """A Kustomization can see the new revision before its parent has changed its path or deleted it."""
        before, after = self._before, self._after
        old, new = before.deliveries[owner].applier, after.applier(owner)
        if old.kind != KUSTOMIZATION or is_suspended(old) or not before.prunes(owner):
            return
        if key_of(owner) in self.deleted:
            is_stale = bool(orphaning(self.deleted[key_of(owner)][0]))
        else:
            is_stale = new is not None and self._owners.runs(owner) and _path(old) != _path(new)
        parents = [item.owner for item in before.objects.get(key_of(owner), ())]
        if not (is_stale and parents and after.cluster.try_build) or self._owners.follows(owner, parents[0]):
            return
        if (built := after.cluster.try_build(old)) is None:
            return
        why = f"it leaves the old folder of {owner}, which may run on that once more"
        deletion = Deletion(
            why, "Leave the old folder as it is until a later commit.", False, False, owner, True
        )
        for item in before.by_owner[owner].values():
            rendered = item.manifest.rendered
            is_gone = rendered and rendered.build.objects[rendered.position].target not in built
            own = deletion._replace(guardable=not (item.key.remote or before.forces(item)))
            if is_gone and not self._spared(item, own):
                self.delete(item, own)

    def _may_be_renamed(self, item: Placed) -> bool:
        """Whether a name with an unresolved variable could be this object's on the other side."""
        old = item.key
        others = self._after.by_owner[item.owner] if "${" in old.ref else self._unnamed.get(item.owner, ())
        return any(
            new[:3] == old[:3]
            and new not in self._before.objects
            and (may_become(old.ref, new.ref) or may_become(new.ref, old.ref))
            for new in others
        )

    @cached_property
    def _unnamed(self) -> dict[Target, list[ObjectKey]]:
        return {
            owner: [key for key in keys if "${" in key.ref] for owner, keys in self._after.by_owner.items()
        }

    @cached_property
    def _new_releases(self) -> dict[object, Placed]:
        placed = (item for items in self._after.objects.values() for item in items if is_release(item))
        return {release_of(item): item for item in placed if item.owner not in self._owners.dropped}

    @cached_property
    def _releases_in(self) -> dict[tuple[str, str], list[Placed]]:
        found: dict[tuple[str, str], list[Placed]] = {}
        for item, *_ in self._before.objects.values():
            if is_release(item):
                found.setdefault((release_of(item)[0], target_namespace(item.manifest.object)), []).append(
                    item
                )
        return found

    @cached_property
    def _has_operator(self) -> bool:
        return any(
            key.kind == "FluxInstance" or (key.kind == "HelmRelease" and key.ref.endswith("/flux-instance"))
            for key in self._after.objects
        )


def can_guard(
    old: Placed, new: Placed, deletion: Deletion, before: ClusterState, after: ClusterState
) -> bool:
    """Whether `prune.guard` waits for the new owner. A root that no file holds is on the others' source."""
    giver, taker = before.applier(old.owner), after.applier(new.owner)
    if not (deletion.guardable and giver and taker and taker.kind == KUSTOMIZATION):
        return False
    sources = {source_of(it.object) for it in (giver, taker) if mapping(it.object, "spec", "sourceRef")}
    return len(sources) <= 1 and not is_suspended(taker) and not is_skipped(new.manifest.object, new.owner)


def lost_to_a_hold(
    old: Placed, new: Placed, deletion: Deletion, before: ClusterState, after: ClusterState
) -> Finding | None:
    """The server waits for a held new owner only if the object holds data, or lies where that one writes."""
    kind, namespace = ApiKind(old.key.group, old.key.kind), namespace_of(old.key.ref)
    written = {namespace_of(key.ref) for key in before.by_owner.get(new.owner, ())}
    is_awaited = (
        old.manifest.kind in FLUX_KINDS
        or holds_data(kind, annotations_of(old.manifest.object), before.prune_policy(old))
        or not written
        or namespace in written - {""}
    )
    if is_awaited and can_guard(old, new, deletion, before, after):
        return None
    return window_move_finding(
        new.manifest.kind, old.applied, new.applied, before.index, after.index, after.policy.spec
    )


def orphaning(owner: Placed) -> str:
    """Why deleting a Kustomization or a ResourceSet leaves its objects, or nothing if it deletes them."""
    spec = owner.manifest.object.get("spec")
    if is_suspended(owner.manifest):
        return "is deleted while it is suspended"
    if owner.manifest.kind == RESOURCE_SET:
        return ""
    policy = text(spec, "deletionPolicy") or "MirrorPrune"
    if policy == "MirrorPrune":
        return "" if isinstance(spec, dict) and spec.get("prune") is True else "has prune: false"
    return "has deletionPolicy: Orphan" if policy == "Orphan" else ""


def _path(applier: Manifest) -> str:
    return confined(text(applier.object, "spec", "path"))


def _relabels(item: Placed, taker: Placed) -> bool:
    """Flux Operator removes a Kustomization's labels, but kustomize-controller leaves a ResourceSet's."""
    return taker.applied.overwrites and (item.owner.kind, taker.owner.kind) != (
        RESOURCE_SET.name,
        KUSTOMIZATION.name,
    )
