"""unserved-version: an object has an API version that the cluster's Flux does not serve."""

from collections.abc import Iterator, Sequence

from webhook.kinds import FLUX_KINDS
from webhook.kinds.sources import SOURCE_KINDS
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.names import Action
from webhook.model.rule import Rule
from webhook.rules.registry import declare

UNSERVED_VERSION = declare(
    Rule(
        "unserved-version",
        summary="Flux does not serve an object's API version",
        kinds=(*FLUX_KINDS, *SOURCE_KINDS),
        action=Action.ENFORCE,
        field=("apiVersion",),
    )
)

# From the CRDs of each release: for each version, newest first, the N of the Flux 2.N that serve it.
_STILL = 1000
_SOURCE_BETAS = {"v1beta2": range(8), "v1beta1": range(7)}
_NOTIFICATION_BETAS = {"v1beta2": range(9), "v1beta1": range(7)}
_IMAGE = {"v1": range(7, _STILL), "v1beta2": range(9), "v1beta1": range(7)}
_SERVED = {
    "kustomize": {"Kustomization": {"v1": range(_STILL), **_SOURCE_BETAS}},
    "helm": {"HelmRelease": {"v2": range(3, _STILL), "v2beta2": range(2, 8), "v2beta1": range(7)}},
    "source": {
        "GitRepository": {"v1": range(_STILL), **_SOURCE_BETAS},
        "HelmRepository": {"v1": range(3, _STILL), **_SOURCE_BETAS},
        "HelmChart": {"v1": range(3, _STILL), **_SOURCE_BETAS},
        "Bucket": {"v1": range(4, _STILL), **_SOURCE_BETAS},
        "OCIRepository": {"v1": range(6, _STILL), "v1beta2": range(8)},
    },
    "notification": {
        "Alert": {"v1beta3": range(2, _STILL), **_NOTIFICATION_BETAS},
        "Provider": {"v1beta3": range(2, _STILL), **_NOTIFICATION_BETAS},
        "Receiver": {"v1": range(_STILL), **_NOTIFICATION_BETAS},
    },
    "image": {"ImageRepository": _IMAGE, "ImagePolicy": _IMAGE, "ImageUpdateAutomation": _IMAGE},
}
_LAST_KNOWN = 9


def check_version(
    kind: Kind, ref: str, version: str, flux: tuple[int, int] | None, in_crd: Sequence[str] | None
) -> Iterator[Finding]:
    """`in_crd` has the versions that the kind's CRD serves, best first, if that is in the files."""
    known = _SERVED.get(kind.group.removesuffix(".toolkit.fluxcd.io"), {}).get(kind.name, {})
    if in_crd is not None:
        served, server = in_crd, "its CRD in the files"
    elif flux and flux[0] == 2 and (version in known or flux[1] <= _LAST_KNOWN):
        served, server = [name for name in known if flux[1] in known[name]], f"Flux 2.{flux[1]}"
    else:
        return
    if served and version not in served and "${" not in version:
        problem = f'{server} does not serve {version}, so the apply fails with "no matches for kind".'
        yield Finding.of(UNSERVED_VERSION, kind, ref, problem, f"Use {kind.group}/{served[0]}.")
