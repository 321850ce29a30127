"""Which objects hold data, and which deletions need a person."""

from webhook.model import names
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


def holds_data(kind: ApiKind, annotations: Json, policy: PrunePolicy) -> bool:
    """The object's own annotation decides over its kind."""
    if (wish := text(annotations, names.PRUNE)) in (CONFIRM, ALLOW):
        return wish == CONFIRM
    return f"{kind.group}/{kind.name}".removeprefix("/") in (*DATA_KINDS, *policy.kinds)


def needs_approval(kind: ApiKind, annotations: Json, policy: PrunePolicy) -> bool:
    if policy.guard is Guard.CONFIRM:  # deleting the policy would hand everything else back to Flux
        return holds_data(kind, annotations, policy) or kind == (POLICY.group, POLICY.name)
    return policy.guard is Guard.MOVES and text(annotations, names.PRUNE) == CONFIRM
