"""Which objects hold data, and which deletions wait. The server and the plan of `check` share this."""

from webhook.model import names
from webhook.model.flux_status import Footprint
from webhook.model.kinds import POLICY
from webhook.model.kube.raw import Json, text
from webhook.model.names import Guard
from webhook.model.objects import ApiKind
from webhook.model.stored.policy import PrunePolicy

CONFIRM, ALLOW = "confirm", "allow"
"""The values of the annotation `fluxward.io/prune`."""

DATA_KINDS = (
    "Namespace",
    "PersistentVolumeClaim",
    "PersistentVolume",
    "apiextensions.k8s.io/CustomResourceDefinition",
    "apps/StatefulSet",
    "kustomize.toolkit.fluxcd.io/Kustomization",
    "helm.toolkit.fluxcd.io/HelmRelease",
)
RIGHTS = ("Namespace", "ServiceAccount", "Role", "RoleBinding")
"""The guard keeps these for an applier that is leaving their namespace, whoever prunes them."""


def holds_data(kind: ApiKind, annotations: Json, policy: PrunePolicy) -> bool:
    """The object's own annotation decides over its kind."""
    if (wish := text(annotations, names.PRUNE)) in (CONFIRM, ALLOW):
        return wish == CONFIRM
    return f"{kind.group}/{kind.name}".removeprefix("/") in (*DATA_KINDS, *policy.kinds)


def needs_approval(kind: ApiKind, annotations: Json, policy: PrunePolicy) -> bool:
    if policy.guard is Guard.CONFIRM:  # deleting the policy would hand everything else back to Flux
        return holds_data(kind, annotations, policy) or kind == (POLICY.group, POLICY.name)
    return policy.guard is Guard.MOVES and text(annotations, names.PRUNE) == CONFIRM


def may_write(peer: Footprint, namespace: str) -> bool:
    """Whether a held peer is waited for, though the object holds no data."""
    return not peer.members or namespace in (*peer.namespaces, peer.target_namespace or None)
