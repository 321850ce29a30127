"""missing-namespace: an object of a namespaced kind has no namespace, and Flux has no default."""

from collections.abc import Container

from webhook.kinds.health import is_known_namespaced
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.kinds.resourceset import RESOURCE_SET
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.names import Action
from webhook.model.objects import ApiKind, Target
from webhook.model.rule import Rule
from webhook.rules.registry import declare

MISSING_NAMESPACE = declare(
    Rule(
        "missing-namespace",
        summary="An object that needs a namespace has none",
        kinds=(KUSTOMIZATION, RESOURCE_SET),
        action=Action.ENFORCE,
        field=("metadata",),
    )
)

# Beside the kinds that fluxward reads. Charts install these CRDs, so the files rarely tell their scope.
_NAMESPACED = {
    "": ("ResourceQuota", "LimitRange", "Endpoints"),
    "autoscaling": ("HorizontalPodAutoscaler",),
    "policy": ("PodDisruptionBudget",),
    "networking.k8s.io": ("NetworkPolicy",),
    "rbac.authorization.k8s.io": ("Role", "RoleBinding"),
    "gateway.networking.k8s.io": ("Gateway", "HTTPRoute", "GRPCRoute", "ReferenceGrant"),
    "cert-manager.io": ("Certificate", "Issuer"),
    "external-secrets.io": ("ExternalSecret", "SecretStore"),
    "bitnami.com": ("SealedSecret",),
    "monitoring.coreos.com": ("ServiceMonitor", "PodMonitor", "PrometheusRule"),
}


def needs_namespace(kind: ApiKind, namespaced_crds: Container[ApiKind]) -> bool:
    return (
        kind in namespaced_crds
        or kind.name in _NAMESPACED.get(kind.group, ())
        or kind.group.endswith(".toolkit.fluxcd.io")
        or is_known_namespaced(f"{kind.group}/v1".removeprefix("/"), kind.name)
    )


def missing_namespace_finding(kind: Kind, name: str, owner: Target) -> Finding:
    problem = f'it has no namespace, so {owner} fails with "namespace not specified".'
    other = ", or that Kustomization's spec.targetNamespace" if owner.kind == KUSTOMIZATION.name else ""
    return Finding.of(MISSING_NAMESPACE, kind, f"/{name}", problem, f"Set metadata.namespace{other}.")
