"""What the address of a remote base, or of another source's folder, tells of the objects in it."""

import re

from webhook.model.kinds import CRD, Kind

# By convention these hold CRDs or an operator's own install, and never a Kustomization or a HelmRelease.
_INSTALL_BUNDLE = re.compile(
    r"\bcrds?\b.*\.ya?ml$"
    r"|/charts?/.*/crds\b"
    r"|/config/(?:crd|default)\b"
    r"|/fluxcd/flux-manifests\b"
    r"|/fluxcd/flux2/+manifests/(?:install|crds)\b"
)


def kinds_at(address: str) -> tuple[Kind, ...]:
    """Of the kinds that others wait for, those that can be there. Empty for any kind."""
    return (CRD,) if _INSTALL_BUNDLE.search(address) else ()
