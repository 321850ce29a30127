"""One state of the cluster, as pruning sees it: what is deferred, what is leaving, and who lists what."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property, reduce
from typing import Any, NamedTuple

from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model import names
from webhook.model.inventory import (
    FLUX_OBJECTS,
    each_fingerprint,
    entry_id,
    fingerprints,
    home_namespace,
    parse_entry_id,
)
from webhook.model.kinds import POLICY
from webhook.model.kube.raw import namespace_of
from webhook.model.objects import ApiKind, FluxObject, Target
from webhook.model.stored.deferred import Deferral, Record, read_deferred
from webhook.model.stored.hold import read_hold
from webhook.model.stored.policy import PrunePolicy
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.policy import Policy, stricter

_GRANTS = ("_Role", "_RoleBinding", "_ClusterRole", "_ClusterRoleBinding")
_POLICY = entry_id(POLICY.group, POLICY.name, f"/{names.POLICY_NAME}")


class Stance(Enum):
    GUARDING = auto()
    UNSURE = auto()
    """No good policy has been seen yet, so nothing that waits may go."""
    FINISHING_MOVES = auto()
    """Everything is being handed back to Flux, and what moves has a few more seconds to arrive."""
    HANDING_BACK = auto()
    UNPROTECTED = auto()
    """The same, and no hook keeps a held object's finalizer any more."""


class FirstFailure(NamedTuple):
    """Flux's status does not say since when a build has failed, so a replica notes what it sees."""

    time: float = 0
    revision: str = ""


class Prune(NamedTuple):
    """One object that a Kustomization wants to delete."""

    owner: FluxObject
    entry: str
    """Its id in the inventory."""
    deferral: Deferral

    @property
    def kind(self) -> ApiKind:
        return ApiKind(*parse_entry_id(self.entry)[:2])

    @property
    def target(self) -> Target:
        return Target(*parse_entry_id(self.entry)[1:])

    @property
    def namespace(self) -> str:
        return home_namespace(*parse_entry_id(self.entry))

    @property
    def is_flux_object(self) -> bool:
        return self.entry.endswith(FLUX_OBJECTS)

    @property
    def is_its_owner(self) -> bool:
        """As when the Kustomization that Flux was bootstrapped with leaves its own folder."""
        return self.target == self.owner.target

    @property
    def may_be_back(self) -> bool:
        """The owner has gone on to another revision, and has not tried to delete it at that one."""
        return not self.owner.terminating and self.deferral.revision != self.owner.progress.attempted

    def __str__(self) -> str:
        return describe_entry(self.entry)


def describe_entry(entry: str) -> str:
    _, kind, ref = parse_entry_id(entry)
    return f"{kind} {ref.removeprefix('/')}"


def entry_of(obj: FluxObject) -> str:
    return entry_id(obj.kind.group, obj.kind.name, obj.ref)


def record_of(owner: FluxObject) -> Record:
    return read_deferred(owner.annotations)


def is_user_suspended(obj: FluxObject) -> bool:
    hold = read_hold(obj.annotations)
    return obj.suspended and (hold is None or hold.user_suspended)


def takes_its_objects(obj: FluxObject) -> bool:
    """Whether deleting it deletes what it has applied."""
    return (obj.kind == HELM_RELEASE or obj.deletes_inventory) and not is_user_suspended(obj)


def may_delete(owner: FluxObject) -> bool:
    return takes_its_objects(owner) if owner.terminating else owner.prunes


@dataclass
class PruneContext:
    """It remembers what it has worked out, so make a new one when the cluster changes."""

    cluster: ClusterIndex
    policy: Policy
    now: float
    stance: Stance = Stance.GUARDING
    revisions: Mapping[Target, str] = field(default_factory=dict)
    """The latest revision of each source, where that is known."""
    failing: Mapping[str, FirstFailure] = field(default_factory=dict)
    """The Kustomizations that have not been ready since they failed."""
    unjudged: Container[str] = ()
    """Those whose last prune met an outage of ours. A hold that has ended since may have been in its way."""
    memo: dict[object, Any] = field(default_factory=dict)

    @property
    def kustomizations(self) -> dict[str, FluxObject]:
        return self.cluster[KUSTOMIZATION].objects

    @property
    def is_handing_back(self) -> bool:
        return self.stance not in (Stance.GUARDING, Stance.UNSURE)

    def settings(self, prune: Prune) -> PrunePolicy:
        """The strictest for anything that goes with it, since that is not asked again."""
        found = [self.policy.prune_settings(prune.owner.ref, prune.owner.labels, prune.namespace)]
        if overrides := self.policy.spec.overrides:
            if obj := self.flux_object(prune):
                if (key := ("settings", obj.target)) not in self.memo:
                    self.memo[key] = reduce(stricter, self._settings_below(obj))
                found.append(self.memo[key])
            found += (item.prune for item in overrides if prune.entry == _POLICY)
        return reduce(stricter, found)

    def _settings_below(self, top: FluxObject) -> Iterator[PrunePolicy]:
        seen = {top.target}
        for obj in (objects := [top]):  # the list grows meanwhile
            footprint, record = obj.footprint, record_of(obj)
            namespaces = {footprint.target_namespace, *footprint.namespaces, *footprint.own_namespaces}
            for namespace in sorted(namespaces | {Prune(obj, *item).namespace for item in record.items()}):
                yield self.policy.prune_settings(obj.ref, obj.labels, namespace)
            if _POLICY in record or fingerprints([_POLICY]) in footprint.members:
                yield from (item.prune for item in self.policy.spec.overrides)
            objects += (new := [child for child in self._children(obj) if child.target not in seen])
            seen.update(child.target for child in new)

    @cached_property
    def prunes(self) -> list[Prune]:
        owners = (obj for obj in self.kustomizations.values() if names.DEFERRED in obj.annotations)
        return [Prune(owner, *item) for owner in owners for item in record_of(owner).items()]

    def flux_object(self, prune: Prune) -> FluxObject | None:
        return self.cluster.find(prune.target) if prune.is_flux_object else None

    def parent(self, obj: FluxObject) -> FluxObject | None:
        ref = obj.owner(KUSTOMIZATION.name)
        return self.kustomizations.get(ref) if ref and (KUSTOMIZATION.name, ref) != obj.target else None

    def pruning_parent(self, obj: FluxObject) -> FluxObject | None:
        """None if Flux would never delete it."""
        parent = self.parent(obj)
        return parent if parent and may_delete(parent) and obj.prunable else None

    def prune_of(self, obj: FluxObject) -> Prune | None:
        """The deferred prune of a Kustomization or HelmRelease."""
        return self.flux_prunes.get(obj.target)

    @cached_property
    def flux_prunes(self) -> dict[Target, Prune]:
        return {prune.target: prune for prune in self.prunes if prune.is_flux_object}

    def was_deleted_by_hand(self, obj: FluxObject) -> bool:
        """Flux would have taken it out of its parent's inventory, or have had it back from the record."""
        if not obj.terminating:
            return False
        if prune := self.prune_of(obj):  # what was pruned in an outage is recorded with no version
            return bool(prune.deferral.version) and not prune.deferral.returns
        parent = self.pruning_parent(obj)
        return parent is None or obj.target in parent.footprint.children

    @cached_property
    def leaving(self) -> dict[Target, FluxObject | None]:
        """Each Kustomization and HelmRelease that is on its way out, with the one that takes it along."""
        objects = [obj for index in self.cluster.values() for obj in index.objects.values()]
        found = [obj for obj in objects if obj.terminating or self._is_pruned(obj)]
        if not found:
            return {}
        leaving: dict[Target, FluxObject | None] = dict.fromkeys(obj.target for obj in found)
        for obj in found:  # the list grows meanwhile
            for child in self._children(obj) if takes_its_objects(obj) else ():
                is_taken = child.prunable and child is not obj and not self._has_moved(child, obj)
                if is_taken and leaving.get(child.target) is None:
                    found += [] if child.target in leaving else [child]
                    leaving[child.target] = obj
        staying = [obj for obj in objects if obj.footprint.children and obj.target not in leaving]
        for obj in staying:  # this one too
            for child in self._children(obj):
                is_adopted = entry_of(child) not in record_of(obj) and not child.terminating
                if is_adopted and child.target in leaving:
                    del leaving[child.target]
                    staying.append(child)
        return leaving

    def _is_pruned(self, obj: FluxObject) -> bool:
        prune = self.prune_of(obj)
        return prune is not None and not (prune.is_its_owner or self._has_moved(obj, prune.owner))

    def _has_moved(self, obj: FluxObject, owner: FluxObject) -> bool:
        """Its labels name a new owner at once, whose inventory does so only at the end of that run."""
        parent = self.parent(obj)
        if owner.kind != KUSTOMIZATION or parent is None or parent is owner:
            return False
        return not (parent.terminating or self.prune_of(parent) or entry_of(obj) in record_of(parent))

    def _children(self, obj: FluxObject) -> Iterator[FluxObject]:
        deferred = (
            Target(*parse_entry_id(item)[1:]) for item in record_of(obj) if item.endswith(FLUX_OBJECTS)
        )
        return filter(None, map(self.cluster.find, (*map(Target._make, obj.footprint.children), *deferred)))

    def adopter(self, entry: str, owner: FluxObject, *, in_doubt: bool = False) -> FluxObject | None:
        """Another of the owner's kind that stays, and has the object in its inventory without pruning it."""
        if owner.remote:
            return None
        namespace, key = entry.partition("_")[0], fingerprints([entry])
        others: list[FluxObject] | None = self.memo.get(("writers", owner.kind, namespace))
        if others is None:
            others = self.memo["writers", owner.kind, namespace] = [
                obj
                for obj in self.cluster[owner.kind].objects.values()
                if (not namespace or namespace in obj.footprint.namespaces) and obj.target not in self.leaving
            ]
        listers = (obj for obj in others if key in obj.footprint.members and obj.ref != owner.ref)
        for obj in listers:
            # Anyone can list what they have Flux skip. A tenant must not keep its rights that way.
            if entry.endswith(_GRANTS) and namespace_of(obj.ref) != namespace_of(owner.ref):
                continue
            deferral = record_of(obj).get(entry)
            if deferral is None or (in_doubt and Prune(obj, entry, deferral).may_be_back):
                return obj
        return None

    def sharing_release(self, obj: FluxObject) -> list[FluxObject]:
        found = self.cluster[obj.kind].releasing(obj.release.record or obj.ref) if obj.release else ()
        return [other for other in found if other.ref != obj.ref]

    def heir(self, obj: FluxObject) -> FluxObject | None:
        """What it was renamed to: a HelmRelease of the same release, or a Kustomization of its objects."""
        if obj.kind == HELM_RELEASE:
            return next(
                (other for other in self.sharing_release(obj) if other.target not in self.leaving), None
            )
        others = self.cluster[obj.kind].objects.values()
        if (listed := self.memo.get("listed")) is None:
            listed = self.memo["listed"] = {
                key: other
                for other in others
                if other.target not in self.leaving
                for key in each_fingerprint(other.footprint.members)
            }
        heirs = (listed.get(key) for key in each_fingerprint(obj.footprint.members))
        return next((other for other in heirs if other and other.ref != obj.ref), None)
