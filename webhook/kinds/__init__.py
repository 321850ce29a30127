"""The kinds that fluxward knows, one file for each family. Code asks a kind's spec what it needs to know.

Other projects reuse these kind names, so the group always counts.
"""

from webhook.kinds import automation, grafana, helmrelease, kustomization, resourceset, sources
from webhook.kinds.flux import read_object
from webhook.kinds.spec import FluxKind, KindSpec, Reconciler, Rendering
from webhook.model.kinds import CONFIG_MAP, POLICY, SECRET, Kind
from webhook.model.kube.raw import Json, text
from webhook.model.objects import FluxObject

SPECS = {
    spec.kind: spec
    for spec in (
        kustomization.SPEC,
        helmrelease.SPEC,
        *sources.SPECS,
        *resourceset.SPECS,
        *grafana.SPECS,
        *automation.SPECS,
        KindSpec(kind=POLICY, judged=True),
        KindSpec(kind=CONFIG_MAP, rendering=Rendering(gives_variables=True, text_fields=("data.*",))),
        KindSpec(
            kind=SECRET,
            rendering=Rendering(gives_variables=True, confidential=True, text_fields=("stringData.*",)),
        ),
    )
}

_FLUX = {kind: spec.flux for kind, spec in SPECS.items() if spec.flux}
_RECONCILERS = {kind: spec.reconciler for kind, spec in SPECS.items() if spec.reconciler}
_JUDGED = {(kind.group, kind.name): kind for kind, spec in SPECS.items() if spec.judged}
_MOST_RESOURCES = 300

FLUX_KINDS = tuple(_FLUX)
"""The kinds that have a `dependsOn` graph."""
APPLIER_KINDS = tuple(_RECONCILERS)
"""Those and ResourceSet: the kinds that apply other objects."""
RESYNCING_KINDS = tuple(
    kind for kind, spec in SPECS.items() if spec.status_writes and spec.status_writes.stamps_resync
)
JUDGED_KINDS = tuple(_JUDGED.values())
KINDS_BY_NAME = {kind.name: kind for kind in SPECS}
"""For references that carry no group, such as a `sourceRef`."""


def spec_of(kind: Kind) -> KindSpec:
    return SPECS.get(kind) or KindSpec(kind=kind)


def rendering_of(name: str) -> Rendering:
    """For a reference that carries no group."""
    kind = KINDS_BY_NAME.get(name)
    return SPECS[kind].rendering if kind else Rendering()


def flux_kind(kind: Kind) -> FluxKind:
    """Only for one of FLUX_KINDS."""
    return _FLUX[kind]


def gives_up(kind: Kind) -> bool:
    """Whether an object stalls once its retries are used up, until someone resets it."""
    return kind in _FLUX and _FLUX[kind].gives_up


def reconciler_of(kind: Kind) -> Reconciler:
    """Only for one of APPLIER_KINDS."""
    return _RECONCILERS[kind]


def read_applier(kind: Kind, obj: Json) -> FluxObject:
    """Only for one of APPLIER_KINDS."""
    return read_object(kind, obj) if kind in _FLUX else resourceset.read_resource_set(obj)


def planned_children(resource_set: Json) -> list[FluxObject]:
    """The Kustomizations, HelmReleases and ResourceSets that a ResourceSet's spec names."""
    resources = resourceset.named_resources(resource_set)[:_MOST_RESOURCES]
    return [
        read_applier(kind, item) for item in resources if (kind := kind_of(item)) and kind in _RECONCILERS
    ]


def judged_kind(group: str, name: str) -> Kind | None:
    """The kind of that group and name, if fluxward has rules for it."""
    return _JUDGED.get((group, name))


def kind_of(obj: Json) -> Kind | None:
    """An object's kind, in any API version, if fluxward has rules for it."""
    return judged_kind(text(obj, "apiVersion").rpartition("/")[0], text(obj, "kind"))
