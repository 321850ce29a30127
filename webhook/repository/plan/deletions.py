"""What Flux deletes of the objects that leave their owners, and what goes with those."""

from collections import deque
from collections.abc import Sequence
from functools import cached_property

from webhook.kinds import FLUX_KINDS
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.kinds.resourceset import RESOURCE_SET
from webhook.model.kube.raw import text
from webhook.model.names import Guard
from webhook.model.objects import Target
from webhook.repository.plan.accounts import Accounts
from webhook.repository.plan.guard import are_peers, can_guard, lost_to_a_hold
from webhook.repository.plan.owners import OwnerRuns
from webhook.repository.plan.releases import is_release, release_of, target_namespace
from webhook.repository.plan.state import (
    ClusterState,
    ObjectKey,
    Placed,
    is_suspended,
    key_of,
    path_of,
    remote_of,
)
from webhook.repository.plan.steps import Deletion, Stranding
from webhook.repository.render.output import is_skipped, tells
from webhook.repository.render.variables import may_become
from webhook.rules.prunes.data import RIGHTS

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
        self.stranded: dict[ObjectKey, Stranding] = {}
        self.stops_flux: Target | None = None
        """The Kustomization whose pruning deletes kustomize-controller, which cuts that pruning short."""
        self._queue = deque[tuple[Placed, Deletion]]()

    def find(self, replaced: Sequence[tuple[Placed, Deletion]]) -> None:
        """`replaced` is deleted although it stays with its owner."""
        self._follow(replaced)
        accounts = Accounts(self._before)
        for key, (item, deletion) in self.deleted.items():
            if key[:3] == ("", "apps", "Deployment") and key.ref.endswith("/kustomize-controller"):
                self.stops_flux = self._origin(item, deletion)[1].pruner
            if stranding := self._stranding(item, deletion, accounts):
                self.stranded[key] = stranding
        if self.stranded or self.stops_flux:  # what Flux sets out to delete decides what it still can
            for found in (self.deleted, self.kept, self.unknown):
                found.clear()
            self._follow(replaced)

    def _follow(self, replaced: Sequence[tuple[Placed, Deletion]]) -> None:
        before, after = self._before, self._after
        for item, deletion in replaced:
            self._delete(item, deletion)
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

    def _delete(self, item: Placed, deletion: Deletion) -> None:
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

    def _origin(self, item: Placed, deletion: Deletion) -> tuple[Placed, Deletion]:
        """The object that is pruned, and takes this one with it."""
        seen = {item.key}
        while (above := deletion.through) and above.key not in seen:
            seen.add(above.key)
            item, deletion = self.deleted[above.key]
        return item, deletion

    def _is_guarded(self, item: Placed, deletion: Deletion) -> bool:
        """The guard has to be in force already, since the policy may be applied after the prune."""
        pruned, states = self._origin(item, deletion)[0], (self._before, self._after)
        return deletion.guardable and all(it.prune_policy(pruned).guard is not Guard.NONE for it in states)

    def _stranding(self, item: Placed, deletion: Deletion, accounts: Accounts) -> Stranding | None:
        """A Kustomization deletes an applier just before its account, and waits for neither."""
        if is_release(item):
            home = ObjectKey("", "", "Namespace", f"/{target_namespace(item.manifest.object)}")
            is_moot = is_suspended(item.manifest) or (home in self.deleted and not release_of(item)[0])
        else:
            is_moot = not item.as_owner or bool(orphaning(item))
        if is_moot or not (deletion.pruner or deletion.through):
            return None
        for need, loss in filter(None, map(self.deleted.get, accounts.needed_by(item))):
            if not self._outlasts(need, loss, item, deletion):
                is_final = need.key.kind == "ServiceAccount" and loss.sure and not self.taker(need)
                pruner, other = deletion.pruner, None if loss.through else loss.pruner
                is_first = pruner and other and self._owners.follows(pruner, other)
                return Stranding(need, bool(is_final and is_first))
        return None

    def _outlasts(self, need: Placed, loss: Deletion, item: Placed, deletion: Deletion) -> bool:
        """Whether the guard keeps it until the applier has gone."""
        if loss.through and not loss.through.as_owner:
            need, loss = self.deleted[loss.through.key]
        if not (loss.pruner and deletion.pruner and item.manifest.kind in FLUX_KINDS):
            return False
        return (
            deletion.guardable
            and self._is_guarded(need, loss)
            and (need.key.kind in RIGHTS or need.owner == item.owner)
            and are_peers(loss.pruner, deletion.pruner, self._before, self._after)
        )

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
        if owner == self.stops_flux:
            why = f"{deletion.why}, which may stop before it gets that far"
            deletion = deletion._replace(why=why, sure=False)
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
        if item.key.remote or (not deletion.through and self._is_forced(item)):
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
        self._delete(item, deletion)

    def _is_forced(self, item: Placed) -> bool:
        return any(item.owner in it.deliveries and it.forces(item) for it in (self._before, self._after))

    def _spared(self, item: Placed, deletion: Deletion) -> str:
        if tells(item.manifest.object, item.owner, "prune", "disabled"):
            return f"its own label or annotation keeps {item.owner} from deleting it"
        if item.manifest.file.name.endswith(_BOOTSTRAP_FILES) and self._has_operator:
            return "Flux Operator takes over what flux bootstrap installed"
        taker, pruner = self.taker(item), deletion.pruner
        if taker and taker.owner != item.owner and pruner and self._adopts_first(item, taker, pruner):
            return f"{taker.owner} adopts it before {pruner} prunes"
        successor = taker or self.heir(item)
        is_guarded = (
            successor
            and self._is_guarded(item, deletion)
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
        paths = {path_of(applier) for applier in (old, new) if applier}
        return taker.owner == pruner or (len(paths) == 1 and self._owners.follows(pruner, taker.owner))

    def _spread(self) -> None:
        while self._queue:
            self._cascade(*self._queue.popleft())

    def _cascade(self, item: Placed, deletion: Deletion) -> None:
        verb = "is deleted" if deletion.sure else "may be deleted"
        if owner := item.as_owner:
            # Nothing is left to adopt the objects of one that prunes itself.
            guardable = deletion.guardable and owner.kind == KUSTOMIZATION.name and owner != item.owner
            below = deletion._replace(why=f"its owner {owner} {verb}", guardable=guardable, through=item)
            why, stranding = orphaning(item), self.stranded.get(item.key)
            if stranding and stranding.sure:
                why = f"cannot delete it once {stranding.need.key} has gone"
            elif stranding:
                below = below._replace(why=f"{below.why}, but may leave it, as {stranding}", sure=False)
            for child in self._before.by_owner.get(owner, {}).values():
                if why:
                    self.kept.setdefault(child.key, (child, f"{owner} {why}"))
                elif child.key != item.key:
                    self._give_up(child, below)
        below = deletion._replace(
            why=f"{item.key} {verb} with all it holds", guardable=False, pruner=None, through=item
        )
        for child in self._before.contents_of(item):
            self._delete(child, below)
        if item.key[1:3] == ("", "Namespace"):
            for release in self._releases_in.get((item.key.remote, item.key.ref[1:]), ()):
                self._delete(release, below)

    def _prune_with_old_spec(self, owner: Target) -> None:
        """A Kustomization can see the new revision before its parent has changed its path or deleted it."""
        before, after = self._before, self._after
        old, new = before.deliveries[owner].applier, after.applier(owner)
        if old.kind != KUSTOMIZATION or is_suspended(old) or not before.prunes(owner):
            return
        if key_of(owner) in self.deleted:
            is_stale = bool(orphaning(self.deleted[key_of(owner)][0]))
        else:
            is_stale = new is not None and self._owners.runs(owner) and path_of(old) != path_of(new)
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
            own = deletion._replace(guardable=not (item.key.remote or self._is_forced(item)))
            if is_gone and not self._spared(item, own):
                self._delete(item, own)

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


def _relabels(item: Placed, taker: Placed) -> bool:
    """Flux Operator removes a Kustomization's labels, but kustomize-controller leaves a ResourceSet's."""
    return taker.applied.overwrites and (item.owner.kind, taker.owner.kind) != (
        RESOURCE_SET.name,
        KUSTOMIZATION.name,
    )
