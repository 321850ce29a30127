"""A kind, and the kinds of Kubernetes and of fluxward itself. The operators' kinds are in `kinds/`."""

from typing import NamedTuple


class Kind(NamedTuple):
    group: str
    name: str
    plural: str

    def __str__(self) -> str:
        return self.name

    @property
    def crd_name(self) -> str:
        return f"{self.plural}.{self.group}"


POLICY = Kind("fluxward.io", "FluxwardPolicy", "fluxwardpolicies")

CONFIG_MAP = Kind("", "ConfigMap", "configmaps")
SECRET = Kind("", "Secret", "secrets")
NAMESPACE_KIND = Kind("", "Namespace", "namespaces")
POD = Kind("", "Pod", "pods")
SERVICE = Kind("", "Service", "services")
DEPLOYMENT = Kind("apps", "Deployment", "deployments")
EVENT = Kind("", "Event", "events")
LEASE = Kind("coordination.k8s.io", "Lease", "leases")
CRD = Kind("apiextensions.k8s.io", "CustomResourceDefinition", "customresourcedefinitions")
MUTATING_HOOKS = Kind(
    "admissionregistration.k8s.io", "MutatingWebhookConfiguration", "mutatingwebhookconfigurations"
)
VALIDATING_HOOKS = Kind(
    "admissionregistration.k8s.io", "ValidatingWebhookConfiguration", "validatingwebhookconfigurations"
)
MUTATING_POLICY = Kind("admissionregistration.k8s.io", "MutatingAdmissionPolicy", "mutatingadmissionpolicies")
MUTATING_POLICY_BINDING = Kind(
    "admissionregistration.k8s.io", "MutatingAdmissionPolicyBinding", "mutatingadmissionpolicybindings"
)
