"""What reading files yields: each cluster's objects, what is broken, and what could not be checked."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from webhook.kinds.flux import dependencies_of
from webhook.model.kinds import POLICY, Kind
from webhook.model.kube.raw import dig
from webhook.model.objects import AppliedObject, Target
from webhook.repository.flux_setup import FluxSetup
from webhook.repository.yaml.places import Manifest, Place


class FileRule(StrEnum):
    """Errors that only files can have. No policy changes them."""

    INVALID_FILE = "invalid-file"
    BUILD_FAILED = "build-failed"
    UNSET_VARIABLE = "unset-variable"
    """Only a warning for a Flux that is not in strict mode."""


class Fault(NamedTuple):
    rule: FileRule
    message: str
    place: Place
    ref: str = ""
    hides: bool = True
    """It kept objects from being read."""
    suspended: bool = False
    """Its Kustomization is suspended, so Flux does not meet it yet."""
    key: tuple[str, ...] = ()
    """What identifies it when a list is reordered, if its message has a position in that list."""


class Reason(StrEnum):
    REMOTE_BASE = "remote-base"
    OTHER_SOURCE = "other-source"
    OTHER_CLUSTER = "other-cluster"
    UNRESOLVED_VARIABLE = "unresolved-variable"
    PLUGIN = "plugin"
    GENERATED = "generated"
    NOT_BUILT = "not-built"
    DUPLICATE = "duplicate"
    SYMLINK = "symlink"
    ENCODING = "encoding"


class Unchecked(NamedTuple):
    """Something that was not checked."""

    reason: Reason
    message: str
    place: Place
    hides: bool = True
    """Objects of this cluster may live there. The other fields narrow down which ones."""
    namespace: str = ""
    kinds: tuple[Kind, ...] = ()
    refs: tuple[str, ...] = ()
    """With `${...}` for each part that is unknown."""
    applier: str = ""
    """The Kustomization that would apply them."""
    address: str = ""
    """The URL of a remote base or file, without credentials."""


class Unreached(NamedTuple):
    """A Flux object in a file that no cluster applies. A file that does not parse has no kind and no ref."""

    kind: str
    ref: str
    place: Place


class Skip(StrEnum):
    TEMPLATE = "template"
    SOPS = "sops"
    OTHER = "other"
    NOT_APPLIED = "not-applied"


class Delivery(NamedTuple):
    """What one Kustomization or ResourceSet applies, to this cluster or to another."""

    applier: Manifest
    objects: list[Manifest]
    assumed: bool = False
    """No file holds the applier as it is in the cluster."""
    broken: bool = False
    """Its build fails, so `objects` may lack any."""
    unseen: int = 0
    """How many of its parts were left out, such as remote bases."""


@dataclass
class Cluster:
    entry: str
    namespace: str = "default"
    """For objects that name none."""
    manifests: dict[tuple[Kind, str], Manifest] = field(default_factory=dict)
    others: list[Manifest] = field(default_factory=list)
    """The objects in loose files that only the tenant rules judge."""
    faults: list[Fault] = field(default_factory=list)
    gaps: list[Unchecked] = field(default_factory=list)
    root: Path | None = None
    """The repository's root, if `spec.path` was followed."""
    whole: bool = False
    """Known to start at the cluster's own entry, and so to hold all that this repository gives it."""
    files: set[Path] = field(default_factory=set)
    """Every file that went into a build."""
    rendered: set[str] = field(default_factory=set)
    """The Kustomizations whose every object was seen."""
    failed_files: set[Path] = field(default_factory=set)
    """The files that went into a build that failed."""
    inventory: dict[AppliedObject, Manifest] = field(default_factory=dict)
    """Every rendered object. One of a kind that nothing here reads is cut down to its metadata."""
    topmost: bool = False
    """The whole repository was searched, and nothing in it applies the entry."""
    from_folder: bool = False
    """Its objects are all that a folder holds, and not just some files that were named."""
    flux: FluxSetup = field(default_factory=FluxSetup)
    own_sources: set[Target] = field(default_factory=set)
    """The sources that stand for this repository."""
    sources_read: set[Target] = field(default_factory=set)
    try_build: Callable[[Manifest], set[Target] | None] | None = None
    """What some other Kustomization would build from these files, before variables. None if it fails."""
    remote_files: set[Path] = field(default_factory=set)
    """The files that a Kustomization with `kubeConfig` applies to another cluster."""
    deliveries: dict[Target, Delivery] = field(default_factory=dict)
    """By owner, for each one that was rendered."""
    chart_crds: list[AppliedObject] = field(default_factory=list)
    """The CRDs in this repository's charts, each with the HelmRelease that installs it as its owner."""
    further_roots: list[str] = field(default_factory=list)
    """The files and overlays that nothing applies, and that were followed as if they were applied by hand."""
    doubtful_files: set[str] = field(default_factory=set)
    """Those that were reached only from further roots which may just as well be left over."""
    unbuilt: list[Manifest] = field(default_factory=list)
    """The Kustomizations in a folder whose `spec.path` could not be followed."""

    def add(self, manifest: Manifest) -> None:
        """Of two definitions the later one stands, as with kubectl."""
        if manifest.kind != POLICY and dig(manifest.object, "metadata", "namespace") in (None, ""):
            manifest.move_to(self.namespace)
        kind = manifest.kind
        earlier = self.manifests.get((kind, manifest.ref))
        if earlier and dependencies_of(kind, earlier.object) != dependencies_of(kind, manifest.object):
            message = (
                f"{kind} {manifest.ref} is defined again, with other dependencies, at {manifest.place()}"
            )
            self.gaps.append(Unchecked(Reason.DUPLICATE, message, earlier.place(), hides=False))
        self.manifests[kind, manifest.ref] = manifest

    def absorb(self, other: "Cluster") -> None:
        for manifest in other.manifests.values():
            self.add(manifest)
        self.others += other.others
        self.faults += other.faults
        self.gaps += other.gaps
        self.files |= other.files
        self.unbuilt += other.unbuilt
        for owner, delivery in other.deliveries.items():
            if known := self.deliveries.get(owner):
                delivery = known._replace(
                    objects=known.objects + delivery.objects,
                    broken=known.broken or delivery.broken,
                    unseen=known.unseen + delivery.unseen,
                )
            self.deliveries[owner] = delivery
        self.sources_read |= other.sources_read
        self.flux.typed_entries |= other.flux.typed_entries
        self.flux.crds |= other.flux.crds


class Shortfall(NamedTuple):
    """Why so little was checked that the check cannot pass."""

    problem: str
    fix: str


@dataclass
class Contents:
    clusters: list[Cluster] = field(default_factory=list)
    skipped: dict[str, Skip] = field(default_factory=dict)
    unreached: list[Unreached] = field(default_factory=list)
    shortfall: Shortfall | None = None
