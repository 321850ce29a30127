"""The rules on what an owner applies, and on how the files set Flux up."""

from collections.abc import Iterator
from dataclasses import replace

from webhook.kinds import FLUX_KINDS, reconciler_of
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.kinds.sources import EXTERNAL_ARTIFACT, SOURCE_CONTROLLER, SOURCE_KINDS
from webhook.model.controllers import FluxController
from webhook.model.findings import Finding
from webhook.model.kinds import CONFIG_MAP, SECRET, Kind
from webhook.model.kube.raw import dig, labels_of, name_of, namespace_of, text
from webhook.model.objects import AppliedObject, Target
from webhook.repository.contents import Cluster
from webhook.repository.findings.owners import source_field
from webhook.repository.findings.schema import served_versions
from webhook.repository.flux_setup import FluxSetup
from webhook.repository.yaml.places import Manifest
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.lint.hashed_name import by_unhashed_name, check_inputs
from webhook.rules.lint.missing_health_check import check_other_kinds
from webhook.rules.lint.missing_namespace import missing_namespace_finding, needs_namespace
from webhook.rules.lint.no_such_shard import check_shard
from webhook.rules.lint.sops_not_decrypted import check_decryption
from webhook.rules.lint.source_denied import check_source
from webhook.rules.lint.unserved_version import check_version

_PROGRAMS = {kind: reconciler_of(kind).name for kind in FLUX_KINDS}
_PROGRAMS |= {kind: SOURCE_CONTROLLER for kind in SOURCE_KINDS if kind != EXTERNAL_ARTIFACT}


def check_applied(cluster: Cluster, cluster_index: ClusterIndex) -> Iterator[Finding]:
    for item, finding in _on_objects(cluster):
        yield from _as_sure_as_it_is(finding, item.owner, cluster, cluster_index)
    for manifest in cluster.manifests.values() if not cluster.inventory else ():
        yield from _unserved(manifest, cluster.flux)
    yield from _on_references(cluster, cluster_index)


def _on_objects(cluster: Cluster) -> Iterator[tuple[AppliedObject, Finding]]:
    namespaced_crds = {
        item.defines
        for item, manifest in cluster.inventory.items()
        if item.defines and text(manifest.object, "spec", "scope") == "Namespaced"
    }
    for item, manifest in cluster.inventory.items():
        kind, found = manifest.kind, list[Finding]()
        is_bare = manifest.namespace_assumed or not namespace_of(item.ref)
        if is_bare and item.overwrites and needs_namespace(item.group_kind, namespaced_crds):
            found.append(missing_namespace_finding(kind, name_of(item.ref), item.owner))
        if kind in (SECRET, CONFIG_MAP) and item.overwrites and item.owner.kind == KUSTOMIZATION.name:
            owner = cluster.manifests.get((KUSTOMIZATION, item.owner.ref))
            found += check_decryption(kind, manifest.object, owner.object) if owner else ()
        if "fluxcd" in item.group:
            found += _unserved(manifest, cluster.flux)
            found += check_shard(kind, item.ref, labels_of(manifest.object), _controllers(kind, cluster.flux))
        yield from ((item, finding) for finding in found)


def _as_sure_as_it_is(
    finding: Finding, owner: Target, cluster: Cluster, cluster_index: ClusterIndex
) -> Iterator[Finding]:
    """What is out of view may add a `targetNamespace` or a `decryption` to the owner, or a patch."""
    applier, is_entire = cluster_index.find(owner), cluster.whole or cluster.topmost
    if applier and applier.suspended:
        yield replace(finding.with_note(f"Flux will meet this once {owner.ref} is resumed."), advisory=True)
    elif (applier and is_entire and not cluster.flux.mutates_flux_objects) or finding.field == (
        "apiVersion",
    ):
        yield finding
    elif applier or cluster.whole:
        yield replace(finding, advisory=True)


def _unserved(manifest: Manifest, flux: FluxSetup) -> Iterator[Finding]:
    """The CRD has the last word, except that `--flux-version` may ask about an upgrade."""
    kind, version = manifest.kind, text(manifest.object, "apiVersion").rpartition("/")[2]
    crd = flux.crd_of(kind)
    found = list(check_version(kind, manifest.ref, version, None, list(served_versions(crd)))) if crd else []
    if not found and (flux.version_given or not crd):
        found += check_version(kind, manifest.ref, version, flux.version, None)
    return iter(found)


def _on_references(cluster: Cluster, cluster_index: ClusterIndex) -> Iterator[Finding]:
    inputs = {
        item.target for item in cluster.inventory if not item.group and item.kind in ("ConfigMap", "Secret")
    }
    # An ExternalSecret, a SealedSecret or the like usually makes a Secret of its own name.
    inputs |= {Target(SECRET.name, item.ref) for item in cluster.inventory if item.kind.endswith(SECRET.name)}
    hashed, names = by_unhashed_name(inputs), dict[tuple[str, str], set[str]]()
    for item in cluster.inventory:
        names.setdefault((item.kind, namespace_of(item.ref)), set()).add(name_of(item.ref))
    for kind in FLUX_KINDS:
        controllers = _controllers(kind, cluster.flux)
        for obj in cluster_index[kind].objects.values():
            if manifest := cluster.manifests.get((kind, obj.ref)):
                for finding in check_inputs(obj, hashed):
                    yield replace(finding, advisory=finding.advisory or obj.suspended)
                yield from check_other_kinds(obj, names)
                field = source_field(manifest.object)
                if dig(manifest.object, *field, "namespace") and not manifest.namespace_assumed:
                    yield from check_source(obj, controllers, (*field, "namespace"))


def _controllers(kind: Kind, flux: FluxSetup) -> list[FluxController]:
    return [item for item in flux.controllers.values() if item.program == _PROGRAMS.get(kind)]
