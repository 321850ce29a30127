"""Kustomizations, HelmReleases and ResourceSets, cut down to what the rules read.

Helm values and templates are never kept, and of an inventory only its footprint.
"""

from dataclasses import dataclass
from typing import NamedTuple

from webhook.model.flux_status import NO_FOOTPRINT, FluxStatus, Footprint
from webhook.model.helm import Release
from webhook.model.kinds import Kind
from webhook.model.kube.raw import (
    Json,
    namespace_of,
)

# The label prefix that each applier puts on what it applies.
OWNER_LABELS = {
    "Kustomization": "kustomize.toolkit.fluxcd.io",
    "HelmRelease": "helm.toolkit.fluxcd.io",
    "ResourceSet": "resourceset.fluxcd.controlplane.io",
}


class Target(NamedTuple):
    """An object that another one names."""

    kind: str
    ref: str

    def __str__(self) -> str:
        return f"{self.kind} {self.ref}"

    def as_json(self) -> Json:
        """As the commands' JSON names an object."""
        return {"kind": self.kind, "object": self.ref.removeprefix("/")}


class Input(NamedTuple):
    """A ConfigMap or Secret that an object cannot be built without."""

    target: Target
    field: str
    key: str = ""


class Requirement(NamedTuple):
    """An object of any kind that another waits for, outside the `dependsOn` graph of its own kind."""

    target: Target
    """Its namespace is empty where the entry has none, and no default applies."""
    api_version: str
    field: tuple[str | int, ...]
    ready: bool = False
    """It must be ready. Otherwise it must exist, and pass `ready_expr` if there is one."""
    ready_expr: str = ""


class IgnoredPaths(NamedTuple):
    """An entry of a Kustomization's `spec.ignore`. Flux dry-runs those paths, and never applies them."""

    paths: tuple[str, ...]
    names: tuple[tuple[str, ...], ...]
    """The groups, kinds, namespaces and names that it selects. Each is empty if it may select any."""
    is_exact: bool
    """It has no pattern or selector, and covers all of `dependsOn` if it covers any."""

    def may_cover_edges(self, target: Target) -> bool:
        pairs = zip(
            self.names, (OWNER_LABELS[target.kind], target.kind, *target.ref.split("/")), strict=False
        )
        return all(not wanted or name in wanted for wanted, name in pairs) and any(
            path in ("", "/spec", "/spec/dependsOn") or path.startswith("/spec/dependsOn/")
            for path in self.paths
        )


@dataclass(slots=True)
class FluxObject:
    kind: Kind
    ref: str
    uid: str
    version: int
    generation: int
    labels: Json
    annotations: Json
    """Only fluxward's and Flux's `reconcile.fluxcd.io` ones."""
    other_annotations: int
    """A checksum of the rest. A user's readyExpr may read them."""
    terminating: bool
    prunable: bool
    dependencies: tuple[str, ...]
    ready_exprs: tuple[tuple[str, str], ...]
    source: Target | None
    """`sourceRef`, `chartRef`, or the `sourceRef` of a chart template."""
    chart_template: bool
    inputs: tuple[Input, ...]
    suspended: bool
    prunes: bool
    interval: float | None
    retry_interval: float | None
    timeout: float | None
    """A ResourceSet's is the sum over its steps."""
    waits: bool
    """Health-checks everything that it applies to this cluster."""
    health_checks: tuple[Target, ...]
    ambient_sops: bool
    progress: FluxStatus
    waited_on: int = 0
    """How many dependencies, ConfigMaps and Secrets it names, optional ones included."""
    remote: bool = False
    """It has a `kubeConfig`, so what it applies is on another cluster."""
    suspended_since: float | None = None
    custom_health: tuple[str, ...] = ()
    """The kinds whose health it judges by the user's own expressions."""
    requirements: tuple[Requirement, ...] = ()
    """The `dependsOn` entries that name another kind, or that have `ready: false`.

    A ResourceSet has all its entries here, and its `inputsFrom`. Its `dependencies` are empty.
    """
    input_selectors: tuple[Json, ...] = ()
    """The label selectors in a ResourceSet's `inputsFrom`."""
    steps: tuple[tuple[Target, ...], ...] = ()
    """What each step of a ResourceSet applies, as far as no template hides the names."""
    suspend_false: bool = False
    """It says `suspend: false`, and does not just leave the field out."""
    suspension_applied: bool = False
    """It is suspended, and a manifest that was applied server-side says so."""
    ignores: tuple[IgnoredPaths, ...] = ()
    skipped: bool = False
    """A label or an annotation makes its owner leave it as it is, and out of its health check."""
    optional_inputs: tuple[Target, ...] = ()
    footprint: Footprint = NO_FOOTPRINT
    created: float | None = None
    changed: float | None = None
    """When its spec was last written, if its status has yet to observe that."""
    finalizers: tuple[str, ...] = ()
    """Kept only once it has been deleted."""
    reconciled: float | None = None
    """When its controller last changed its status, by the API server's clock."""
    release: Release | None = None
    """Only a HelmRelease that deploys to this cluster has one."""
    deleted: float | None = None
    account: str = ""
    """Its `serviceAccountName`."""
    forces: bool = False
    """A Kustomization deletes what it cannot update, and makes it anew."""
    deletes_inventory: bool = False
    """A Kustomization takes its objects with it when it is deleted, unless it is suspended."""

    @property
    def may_be_uninstalled(self) -> bool:
        """Whether it would be left uninstalled if its next install or upgrade failed."""
        release = self.release
        return release is not None and (
            release.failed_upgrade_uninstalls
            or release.is_replaced
            or (release.failed_install_uninstalls and not self.progress.released)
        )

    @property
    def ignores_suspend(self) -> bool:
        """Its `spec.ignore` leaves the `spec.suspend` of what it applies to people."""
        return any("/spec/suspend" in rule.paths or "/spec" in rule.paths for rule in self.ignores)

    def owner(self, kind: str) -> str | None:
        return owner_of(self.labels, kind)

    @property
    def owners(self) -> tuple[Target, ...]:
        """What applied it, by its labels. There is more than one only if they fight over it."""
        return owners_of(self.labels)

    @property
    def target(self) -> Target:
        return Target(self.kind.name, self.ref)

    @property
    def artifact_source(self) -> Target | None:
        """What Flux fetches from: the source, or the HelmChart that it makes from a chart template."""
        if not (self.source and self.chart_template):
            return self.source
        return Target("HelmChart", f"{namespace_of(self.source.ref)}/{self.ref.replace('/', '-')}")


def owner_of(labels: Json, kind: str) -> str | None:
    """The Kustomization, HelmRelease or ResourceSet that applied an object, by its labels."""
    prefix = OWNER_LABELS[kind]
    namespace, name = labels.get(f"{prefix}/namespace"), labels.get(f"{prefix}/name")
    return f"{namespace}/{name}" if namespace and name else None


def owners_of(labels: Json) -> tuple[Target, ...]:
    if not labels:
        return ()
    return tuple([Target(kind, ref) for kind in OWNER_LABELS if (ref := owner_of(labels, kind))])


class ApiKind(NamedTuple):
    """Any kind, also one that fluxward knows nothing else about."""

    group: str
    name: str


class AppliedObject(NamedTuple):
    """One object that rendering a repository shows, and the Kustomization or ResourceSet that applies it."""

    owner: Target
    group: str
    kind: str
    ref: str
    """`/name` for an object with no namespace. It may hold an unresolved `${variable}`."""
    step: int = 0
    """The index of its step in a ResourceSet that has steps."""
    defines: ApiKind | None = None
    """The kind that a CustomResourceDefinition adds."""
    prunable: bool = True
    """False if a label or an annotation keeps its owner from deleting it."""
    overwrites: bool = True
    """False if a label or an annotation makes its owner leave an existing object as it is."""

    @property
    def target(self) -> Target:
        return Target(self.kind, self.ref)

    @property
    def group_kind(self) -> ApiKind:
        return ApiKind(self.group, self.kind)

    @property
    def identity(self) -> tuple[str, str, str]:
        """Equal for one object, whoever applies it."""
        return self.group, self.kind, self.ref
