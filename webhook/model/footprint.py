"""Where a Kustomization or HelmRelease deploys, as far as its spec and its inventory tell."""

import sys
from collections.abc import Iterable
from typing import NamedTuple

from webhook.model.kube.raw import Json, dig, text

# An inventory names an object as `namespace_name_group_kind`.
_WITH_POD_TEMPLATE = (
    "__Pod",
    "__ReplicationController",
    "_apps_DaemonSet",
    "_apps_Deployment",
    "_apps_ReplicaSet",
    "_apps_StatefulSet",
    "_batch_CronJob",
    "_batch_Job",
    "_apps.openshift.io_DeploymentConfig",
    "_argoproj.io_Rollout",
    "_serving.knative.dev_Service",
)
_FLUX_OBJECTS = ("_kustomize.toolkit.fluxcd.io_Kustomization", "_helm.toolkit.fluxcd.io_HelmRelease")
_NOTABLE = _WITH_POD_TEMPLATE + _FLUX_OBJECTS


class Footprint(NamedTuple):
    target_namespace: str = ""
    namespaces: tuple[str, ...] = ()
    """Those of its namespaced objects."""
    workload_namespaces: tuple[str, ...] = ()
    """Those of its objects that have a pod template."""
    children: tuple[tuple[str, str], ...] = ()
    """The kind and `namespace/name` of each Kustomization and HelmRelease that it has applied."""


NO_FOOTPRINT = Footprint()


def read_footprint(spec: Json, status: Json) -> Footprint:
    """The namespaces of another cluster are not ours, so an object with a `kubeConfig` has none."""
    if spec.get("kubeConfig"):
        return NO_FOOTPRINT
    listed = dig(status, "inventory", "entries")
    ids = [entry.get("id") for entry in listed if type(entry) is dict] if isinstance(listed, list) else []
    return footprint_of(text(spec, "targetNamespace"), [item for item in ids if type(item) is str])


def footprint_of(target_namespace: str, ids: list[str]) -> Footprint:
    if not (target_namespace or ids):
        return NO_FOOTPRINT
    notable = [item for item in ids if item.endswith(_NOTABLE)]
    children = (item.split("_") for item in notable if item.endswith(_FLUX_OBJECTS))
    return Footprint(
        sys.intern(target_namespace),
        _namespaces(ids),
        _namespaces(item for item in notable if not item.endswith(_FLUX_OBJECTS)),
        tuple([(sys.intern(parts[-1]), sys.intern(f"{parts[0]}/{parts[1]}")) for parts in children]),
    )


def _namespaces(ids: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(sys.intern, sorted({item.partition("_")[0] for item in ids} - {""})))
