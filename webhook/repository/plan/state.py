"""One side of a plan: the objects of a cluster, and who applies each."""

import json
from collections.abc import Iterator
from functools import cached_property, reduce
from typing import NamedTuple

from webhook.kinds import FLUX_KINDS, KINDS_BY_NAME
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.kinds.resourceset import RESOURCE_SET
from webhook.model.flux_status import Footprint, footprint_of
from webhook.model.inventory import entry_id, home_namespace
from webhook.model.kinds import CRD, POLICY
from webhook.model.kube.raw import Json, annotations_of, dig, labels_of, mapping, name_of, namespace_of, text
from webhook.model.objects import ApiKind, AppliedObject, Target
from webhook.model.stored.policy import PrunePolicy
from webhook.repository.contents import Cluster, Delivery
from webhook.repository.discovery.entry_points import assumed_kustomization
from webhook.repository.discovery.sources import BOOTSTRAP
from webhook.repository.render.checkout import confined
from webhook.repository.render.output import applied_object, tells
from webhook.repository.yaml.places import Manifest
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.policy import Policy, stricter

_OWNER_KINDS = (KUSTOMIZATION, RESOURCE_SET)


class ObjectKey(NamedTuple):
    """Equal for one object, whoever applies it."""

    remote: str
    """The kubeConfig that leads to it. Empty on the cluster itself."""
    group: str
    kind: str
    ref: str

    def __str__(self) -> str:
        return f"{self.kind} {self.ref.removeprefix('/')}"


class Placed(NamedTuple):
    """An object under one owner."""

    key: ObjectKey
    owner: Target
    manifest: Manifest

    @property
    def applied(self) -> AppliedObject:
        return applied_object(self.owner, self.manifest)

    @property
    def as_owner(self) -> Target | None:
        """Its name as an owner, if it is a Kustomization or a ResourceSet that runs on this cluster."""
        is_owner = self.manifest.kind in _OWNER_KINDS and not self.key.remote
        return Target(self.key.kind, self.key.ref) if is_owner else None


def key_of(owner: Target) -> ObjectKey:
    return ObjectKey("", KINDS_BY_NAME[owner.kind].group, owner.kind, owner.ref)


def is_suspended(manifest: Manifest) -> bool:
    if manifest.kind == RESOURCE_SET:
        return text(annotations_of(manifest.object), f"{RESOURCE_SET.group}/reconcile").lower() == "disabled"
    return dig(manifest.object, "spec", "suspend") is True


def path_of(applier: Manifest) -> str:
    return confined(text(applier.object, "spec", "path"))


def remote_of(applier: Json) -> str:
    config = mapping(applier, "spec", "kubeConfig")
    return f"{text(applier, 'metadata', 'namespace')} {json.dumps(config, sort_keys=True)}" if config else ""


class ClusterState:
    def __init__(
        self, cluster: Cluster, index: ClusterIndex, policy: Policy, base: "ClusterState | None" = None
    ) -> None:
        self.cluster, self.index, self.policy = cluster, index, policy
        self._base = base or self
        """What is pruned, and what goes with it, is as the base has it."""
        self.deliveries = cluster.deliveries or _as_one_delivery(list(cluster.manifests.values()))
        self.by_owner: dict[Target, dict[ObjectKey, Placed]] = {}
        self.objects: dict[ObjectKey, list[Placed]] = {}
        self._footprints: dict[Target, Footprint] = {}
        self._policies: dict[tuple[ObjectKey, Target], PrunePolicy] = {}

    def read(self, scopes: dict[ApiKind, bool]) -> None:
        """`scopes` says which kinds have namespaces. kustomize gives one to any that it does not know."""
        for owner, delivery in self.deliveries.items():
            remote, placed = remote_of(delivery.applier.object), self.by_owner.setdefault(owner, {})
            for manifest in delivery.objects:
                kind, ref = ApiKind(manifest.kind.group, manifest.kind.name), manifest.ref
                if kind not in scopes:
                    scopes[kind] = not _seems_global(kind)
                key = ObjectKey(remote, *kind, ref if scopes[kind] else f"/{name_of(ref)}")
                placed[key] = Placed(key, owner, manifest)
            for key, item in placed.items():
                self.objects.setdefault(key, []).append(item)

    def scopes(self) -> Iterator[tuple[ApiKind, bool]]:
        for delivery in self.deliveries.values():
            for manifest in delivery.objects:
                if manifest.kind is CRD:
                    yield defined_by(manifest), text(manifest.object, "spec", "scope") != "Cluster"

    def applier(self, owner: Target) -> Manifest | None:
        if held := self.objects.get(key_of(owner)):
            return held[0].manifest
        return self.deliveries[owner].applier if owner in self.deliveries else None

    def prunes(self, owner: Target) -> bool:
        """A root that no file holds is taken to prune, as the ones that Flux's installers make do."""
        applier = self.applier(owner)
        return applier is None or dig(applier.object, "spec", "prune") is not False

    def forces(self, item: Placed) -> bool:
        """Whether its owner deletes it when a change to it is refused."""
        applier, owner = self.deliveries[item.owner].applier.object, item.owner
        is_set = owner.kind == RESOURCE_SET.name
        by_owner = (
            tells(applier, owner, "force", "enabled") if is_set else dig(applier, "spec", "force") is True
        )
        return by_owner or tells(item.manifest.object, owner, "force", "enabled")

    def footprint(self, owner: Target) -> Footprint:
        if owner not in self._footprints:
            applier, ids = self.applier(owner), [entry_id(*key[1:]) for key in self.by_owner.get(owner, ())]
            namespace = text(applier.object, "spec", "targetNamespace") if applier else ""
            self._footprints[owner] = footprint_of(namespace, ids)
        return self._footprints[owner]

    def prune_policy(self, item: Placed) -> PrunePolicy:
        """As on the server, the strictest for anything that goes with it."""
        if not (self.policy.spec.overrides and item.manifest.kind in FLUX_KINDS):
            return self._own_policy(item)
        if item[:2] not in self._policies:
            self._policies[item[:2]] = found = self._own_policy(item)  # an owner may apply itself
            obj = item.manifest.object
            target = text(obj, "spec", "targetNamespace")
            children = self._base.by_owner.get(item.as_owner, {}).values() if item.as_owner else ()
            own = (found, self.policy.prune_settings(item.key.ref, labels_of(obj), target))
            self._policies[item[:2]] = reduce(stricter, (*own, *map(self.prune_policy, children)))
        return self._policies[item[:2]]

    def _own_policy(self, item: Placed) -> PrunePolicy:
        applier, key = self.applier(item.owner) or self._base.applier(item.owner), item.key
        namespace = home_namespace(key.group, key.kind, key.ref)
        return self.policy.prune_settings(
            item.owner.ref, labels_of(applier.object if applier else {}), namespace
        )

    def contents_of(self, container: Placed) -> list[Placed]:
        """What Kubernetes deletes with a Namespace or a CRD."""
        key = container.key
        if (key.group, key.kind) == ("", "Namespace"):
            return self._contained.get((key.remote, name_of(key.ref)), [])
        if container.manifest.kind == CRD:
            return self._contained.get((key.remote, defined_by(container.manifest)), [])
        return []

    @cached_property
    def _contained(self) -> dict[tuple[str, object], list[Placed]]:
        found: dict[tuple[str, object], list[Placed]] = {}
        for key, (item, *_) in self.objects.items():
            for container in (namespace_of(key.ref), ApiKind(key.group, key.kind)):
                found.setdefault((key.remote, container), []).append(item)
        return found


def defined_by(crd: Manifest) -> ApiKind:
    return ApiKind(text(crd.object, "spec", "group"), text(crd.object, "spec", "names", "kind"))


def _seems_global(kind: ApiKind) -> bool:
    """For a kind whose CRD is not in the files. Cluster API's kinds have namespaces, despite their names."""
    name = kind.name
    by_name = (
        (name.startswith("Cluster") and name != "Cluster") or name.endswith("Class") or "Clusterwide" in name
    )
    return (by_name and not kind.group.endswith("cluster.x-k8s.io")) or kind == (POLICY.group, POLICY.name)


def _as_one_delivery(manifests: list[Manifest]) -> dict[Target, Delivery]:
    """Files that were read as they are."""
    if not manifests:
        return {}
    delivery = Delivery(assumed_kustomization(manifests[0].file), manifests, assumed=True)
    return {Target(KUSTOMIZATION.name, BOOTSTRAP): delivery}
