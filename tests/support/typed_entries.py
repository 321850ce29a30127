"""`dependsOn` as proposed for Flux 2.10. No released CRD has these fields, and no controller reads them."""

from webhook.sandbox.manifests import default_crds

API_VERSIONS = {"Kustomization": "kustomize.toolkit.fluxcd.io/v1", "HelmRelease": "helm.toolkit.fluxcd.io/v2"}
FIELDS = {"apiVersion": {"type": "string"}, "kind": {"type": "string"}, "ready": {"type": "boolean"}}


def flux_crds(crds=None):
    return [crd for crd in crds or default_crds() if crd["spec"]["names"]["kind"] in API_VERSIONS]


def widened_crds():
    """All of a sandbox's."""
    crds = default_crds()
    for version in (version for crd in flux_crds(crds) for version in crd["spec"]["versions"]):
        spec = version["schema"]["openAPIV3Schema"]["properties"]["spec"]
        spec["properties"]["dependsOn"]["items"]["properties"] |= FIELDS
    return crds


def entry(kind, ref, **more):
    namespace, name = ref.split("/")
    named = {"apiVersion": API_VERSIONS.get(kind, "v1"), "kind": kind, "name": name}
    return named | ({"namespace": namespace} if namespace else {}) | more


def on_ks(ref, **more):
    return entry("Kustomization", ref, **more)


def on_hr(ref, **more):
    return entry("HelmRelease", ref, **more)


def exists(name):
    return {"name": name, "ready": False}
