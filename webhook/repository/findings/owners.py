"""The rules that read the inventory: who applies what, and from which source."""

from collections import Counter
from collections.abc import Iterator

from webhook.kinds import FLUX_KINDS, KINDS_BY_NAME
from webhook.kinds.sources import EXTERNAL_ARTIFACT, SOURCE_GROUP
from webhook.model.findings import Finding
from webhook.model.kube.raw import Json, dig, entries, name_of, namespace_of, text
from webhook.model.objects import ApiKind, AppliedObject, Target
from webhook.repository.contents import Cluster
from webhook.repository.discovery.sources import BOOTSTRAP
from webhook.repository.findings.absent import Absence
from webhook.repository.findings.shape import is_dns_label
from webhook.repository.render.kustomization import is_kustomization
from webhook.repository.render.variables import may_become
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.lint.missing_source import missing_source_finding, near_source
from webhook.rules.lint.namespace_renamed import namespace_renamed_finding
from webhook.rules.lint.two_owners import shared_objects, two_owners_finding
from webhook.rules.waits.needs import RenderedContents

_SOURCE_FIELDS = (("spec", "sourceRef"), ("spec", "chartRef"), ("spec", "chart", "spec", "sourceRef"))


def check_owners(cluster: Cluster, cluster_index: ClusterIndex, absence: Absence) -> Iterator[Finding]:
    yield from _two_owners(cluster, cluster_index)
    yield from _renamed_namespaces(cluster, cluster_index)
    if cluster.whole or cluster.topmost:
        yield from _missing_sources(cluster, cluster_index, absence)


def _two_owners(cluster: Cluster, cluster_index: ClusterIndex) -> Iterator[Finding]:
    for items in shared_objects(cluster.inventory):
        # The owner that is assumed for the entry folder may really be the other one.
        is_assumed = not all(cluster_index.find(item.owner) for item in items)
        files = {cluster.inventory[item].file.name for item in items}
        if not (is_assumed and len(files) == 1):
            places = {item: str(cluster.inventory[item].place()) for item in items}
            yield two_owners_finding(cluster.inventory[items[0]].kind, places)


def _renamed_namespaces(cluster: Cluster, cluster_index: ClusterIndex) -> Iterator[Finding]:
    for item, manifest in cluster.inventory.items():
        owner = cluster_index.find(item.owner) if (item.group, item.kind) == ("", "Namespace") else None
        applier = cluster.manifests.get((owner.kind, owner.ref)) if owner else None
        target = text(applier.object, "spec", "targetNamespace") if applier else ""
        if (
            owner
            and target
            and (written := str(manifest.written("metadata", "name"))) != target
            and is_dns_label(written)
        ):
            # A kustomization.yaml with the same `namespace` means to rename it.
            overlays = (file for file in manifest.editors if is_kustomization(file) and file.documents)
            if not any(text(file.documents[0].value, "namespace") == target for file in overlays):
                place = str(manifest.place())
                yield namespace_renamed_finding(owner, written, target, place, prunable=item.prunable)


def _missing_sources(cluster: Cluster, cluster_index: ClusterIndex, absence: Absence) -> Iterator[Finding]:
    """People often make a source by hand, so one that no file defines is wrong only beside a near name."""
    defined = {
        Target(item.kind, f"{namespace_of(item.ref) or cluster.namespace}/{name_of(item.ref)}")
        for item in cluster.inventory
        if item.group == SOURCE_GROUP
    }
    for manifest in cluster.inventory.values():
        names = (text(artifact, "name") for artifact in entries(manifest.object, "spec", "artifacts"))
        # What a pathPattern captures is as unknown here as a variable.
        names = (name.replace("${", "{").replace("{", "${") for name in names)
        defined |= {Target(EXTERNAL_ARTIFACT.name, f"{namespace_of(manifest.ref)}/{name}") for name in names}
    readers = [obj for kind in FLUX_KINDS for obj in cluster_index[kind].objects.values() if obj.source]
    uses = Counter(obj.source for obj in readers)
    # Bootstrap makes its source, and a typo is rarer than the name that it was meant to be.
    made = {source for source in (*uses, *cluster.own_sources) if source and source.ref == BOOTSTRAP}
    if not any(source.ref == BOOTSTRAP for source in defined):
        defined |= {source for source in made if uses[source] == max(uses[other] for other in made)}
    defined |= {source for source in cluster.own_sources if uses[source] > 1}
    unnamed = [source for source in defined if "${" in source.ref]
    if not made and cluster.whole:
        defined.add(Target("GitRepository", BOOTSTRAP))
    for obj in readers:
        wanted, written = obj.source, cluster.manifests.get((obj.kind, obj.ref))
        if not (wanted and written) or wanted in defined or "${" in str(wanted):
            continue
        if any(source.kind == wanted.kind and may_become(source.ref, wanted.ref) for source in unnamed):
            continue
        near, kind = near_source(wanted, defined), KINDS_BY_NAME.get(wanted.kind)
        is_typo = near and namespace_of(near.ref) == namespace_of(wanted.ref) and near.ref != wanted.ref
        is_sure = is_typo or name_of(wanted.ref) == name_of(BOOTSTRAP)
        if near and (is_sure or not (kind and absence.may_be_hidden(kind, wanted.ref, obj.target))):
            yield missing_source_finding(obj, near, (*source_field(written.object), "name"))


def source_field(obj: Json) -> tuple[str, ...]:
    return next((field for field in _SOURCE_FIELDS if dig(obj, *field)), _SOURCE_FIELDS[0])


# These are there before Flux first runs, whoever applies them afterwards.
_BOOTSTRAPPED_GROUPS = ("toolkit.fluxcd.io", "fluxcd.controlplane.io")
_BOOTSTRAPPED_NAMESPACES = ("", "default", "kube-system", "kube-public", "flux-system")


def rendered_contents(cluster: Cluster) -> RenderedContents:
    applied: dict[Target, list[AppliedObject]] = {}
    for item in (*cluster.inventory, *cluster.chart_crds):
        applied.setdefault(item.owner, []).append(item)
    crds = {item.defines: item.target for items in applied.values() for item in items if item.defines}
    contents = RenderedContents()
    for owner, items in applied.items():
        steps: list[list[Target]] = [[] for _ in range(1 + max(item.step for item in items))]
        for item in items:
            steps[item.step].append(item.target)
        contents.steps[owner] = tuple(map(tuple, steps))
        # An applier puts its own CRDs and namespaces first.
        own = {item.target for item in items}
        needed = {target for item in items for target in _prerequisites(item, crds)}
        contents.prerequisites[owner] = tuple(sorted(needed - own))
    return contents


def _prerequisites(item: AppliedObject, crds: dict[ApiKind, Target]) -> Iterator[Target]:
    if item.group_kind in crds and not item.group.endswith(_BOOTSTRAPPED_GROUPS):
        yield crds[item.group_kind]
    if namespace_of(item.ref) not in _BOOTSTRAPPED_NAMESPACES:
        yield Target("Namespace", f"/{namespace_of(item.ref)}")
