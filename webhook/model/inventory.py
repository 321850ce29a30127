"""How Flux's inventories name an object: `namespace_name_group_kind`."""

from array import array
from collections.abc import Iterable, Iterator

from webhook.model.kube.raw import Json, entries, name_of, namespace_of, text

_RBAC = "rbac.authorization.k8s.io"
_WIDTH = 8

WITH_POD_TEMPLATE = (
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
FLUX_OBJECTS = ("_kustomize.toolkit.fluxcd.io_Kustomization", "_helm.toolkit.fluxcd.io_HelmRelease")


def entry_id(group: str, kind: str, ref: str) -> str:
    namespace, _, name = ref.partition("/")
    return f"{namespace}_{name.replace(':', '__') if group == _RBAC else name}_{group}_{kind}"


def parse_entry_id(entry: str) -> tuple[str, str, str]:
    """The group, the kind and the ref."""
    namespace, _, rest = entry.partition("_")
    name, group, kind = ["", "", *rest.rsplit("_", 2)][-3:]
    return group, kind, f"{namespace}/{name.replace('__', ':')}"


def home_namespace(group: str, kind: str, ref: str) -> str:
    """The namespace that an object lies in, or that it is."""
    return name_of(ref) if (group, kind) == ("", "Namespace") else namespace_of(ref)


def inventory_of(obj: Json) -> dict[str, str]:
    """Each entry's API version, by its id."""
    return {text(item, "id"): text(item, "v") for item in entries(obj, "status", "inventory", "entries")}


def fingerprints(ids: Iterable[str]) -> bytes:
    """Eight bytes for each id, which mean something only in this process. `in` finds one among many."""
    return array("q", map(hash, ids)).tobytes()


def each_fingerprint(members: bytes) -> Iterator[bytes]:
    return (members[start : start + _WIDTH] for start in range(0, len(members), _WIDTH))
