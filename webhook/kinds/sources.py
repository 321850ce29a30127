"""source-controller's kinds, and the ConfigMaps and Secrets that Flux objects take values from."""

import sys
from dataclasses import dataclass, field
from typing import NamedTuple

from webhook.kinds.flux import kept_labels, suspended_since, unobserved_since
from webhook.kinds.spec import KindSpec, Rendering
from webhook.model.flux_status import Condition, read_flux_status
from webhook.model.kinds import Kind
from webhook.model.kube.duration import parse_time
from webhook.model.kube.raw import (
    Json,
    annotations_of,
    dig,
    entries,
    integer,
    is_terminating,
    labels_of,
    mapping,
    text,
    version_of,
)
from webhook.model.names import REQUESTED_AT
from webhook.model.objects import Target
from webhook.model.sharing import shared


@dataclass(slots=True)
class Source:
    version: int
    generation: int
    revision: str
    """Of its artifact. Empty while it has none."""
    static: bool
    """An OCI HelmRepository, which is only an address and never has an artifact."""
    current: bool
    """Its latest spec has been reconciled and it has not stalled, which helm-controller insists on."""
    suspended: bool
    terminating: bool
    request: str
    handled_request: str
    trouble: Condition | None
    """Its Ready condition, if that is False."""
    repository: Target | None
    """What a HelmChart is built from."""
    fetched_at: float | None = None
    """When it got its artifact."""
    suspended_since: float | None = None
    failing_since: float | None = None
    """From FetchFailed, which a retry does not reset as it does Ready."""
    stalled: bool = False
    changed: float | None = None
    """When its spec was last written, if its status has yet to observe that."""
    labels: Json = field(default_factory=dict)


class Config(NamedTuple):
    """A ConfigMap or Secret, as far as its metadata tells."""

    version: int
    keys: tuple[str, ...] | None
    """From managedFields, which name the keys and hold no values. None if it has no managedFields."""
    watched_by_flux: bool


SOURCE_GROUP = "source.toolkit.fluxcd.io"
SOURCE_CONTROLLER = "source-controller"
HELM_CHART = Kind(SOURCE_GROUP, "HelmChart", "helmcharts")
HELM_REPOSITORY = Kind(SOURCE_GROUP, "HelmRepository", "helmrepositories")
EXTERNAL_ARTIFACT = Kind(SOURCE_GROUP, "ExternalArtifact", "externalartifacts")
ARTIFACT_GENERATOR = Kind("source.extensions.fluxcd.io", "ArtifactGenerator", "artifactgenerators")
"""It makes ExternalArtifacts."""

SPECS = (
    KindSpec(
        kind=Kind(SOURCE_GROUP, "GitRepository", "gitrepositories"),
        rendering=Rendering(is_git=True, omits_links=True, text_fields=("spec.ref.*",)),
        command="flux {} source git",
    ),
    KindSpec(
        kind=Kind(SOURCE_GROUP, "OCIRepository", "ocirepositories"),
        rendering=Rendering(text_fields=("spec.ref.*",)),
        command="flux {} source oci",
    ),
    KindSpec(kind=Kind(SOURCE_GROUP, "Bucket", "buckets"), command="flux {} source bucket"),
    KindSpec(kind=EXTERNAL_ARTIFACT, rendering=Rendering(is_generated=True)),
    KindSpec(kind=HELM_REPOSITORY, rendering=Rendering(is_chart_index=True), command="flux {} source helm"),
    KindSpec(kind=HELM_CHART, woken=True, command="flux {} source chart"),
)
SOURCE_KINDS = tuple(spec.kind for spec in SPECS)


def read_source(kind: Kind, obj: Json) -> Source:
    spec, generation = mapping(obj, "spec"), integer(obj, "metadata", "generation")
    progress = read_flux_status(mapping(obj, "status"), spec)
    stalled, fetch_failed = progress.says("Stalled", "True"), progress.condition("FetchFailed")
    reconciled = progress.observed_generation == generation and not stalled
    repository = f"{text(obj, 'metadata', 'namespace')}/{text(spec, 'sourceRef', 'name')}"
    return Source(
        version=version_of(obj),
        generation=generation,
        revision=shared(text(obj, "status", "artifact", "revision")),
        static=kind == HELM_REPOSITORY and spec.get("type") == "oci",
        current=reconciled or kind == EXTERNAL_ARTIFACT,
        suspended=spec.get("suspend") is True,
        terminating=is_terminating(obj),
        request=text(annotations_of(obj), REQUESTED_AT),
        handled_request=progress.handled_request,
        trouble=progress.condition("Ready") if progress.says("Ready", "False") else None,
        repository=Target(text(spec, "sourceRef", "kind"), repository) if kind == HELM_CHART else None,
        fetched_at=parse_time(dig(obj, "status", "artifact", "lastUpdateTime")),
        suspended_since=suspended_since(obj),
        failing_since=fetch_failed.since if fetch_failed else None,
        stalled=stalled,
        changed=unobserved_since(obj),
        labels=kept_labels(labels_of(obj)),
    )


def read_config(metadata_only: Json) -> Config:
    managers = entries(metadata_only, "metadata", "managedFields")
    keys = {
        sys.intern(name.removeprefix("f:"))
        for manager in managers
        for section in ("f:data", "f:stringData")
        for name in dig(manager, "fieldsV1", section) or ()
        if name.startswith("f:")
    }
    return Config(
        version=version_of(metadata_only),
        keys=tuple(sorted(keys)) if managers else None,
        watched_by_flux=labels_of(metadata_only).get("reconcile.fluxcd.io/watch") == "Enabled",
    )
