"""wrong-kind: `dependsOn` names an object that exists only as the other kind."""

from webhook.kinds import FLUX_KINDS
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.raw import namespace_of
from webhook.model.names import Action
from webhook.model.objects import Target
from webhook.model.rule import Rule
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.registry import declare
from webhook.rules.waits.traversal import breadth_first

WRONG_KIND = declare(
    Rule(
        "wrong-kind",
        summary="A dependency names an object of the other kind",
        kinds=FLUX_KINDS,
        action=Action.WARN,
        field=("spec", "dependsOn"),
    )
)

# It keeps a review's time flat.
_MOST_SEARCHED = 200


def wrong_kind(index: ClusterIndex, kind: Kind, ref: str, dependency: str) -> Finding | None:
    """For a dependency that the object's own kind lacks."""
    other = next((other for other in index if other != kind and dependency in index[other]), None)
    if other is None:
        return None
    problem = f"dependsOn names {dependency}, which is a {other}."
    named = Target(other.name, dependency)
    fix = _for_layer(index, ref, named) if kind == KUSTOMIZATION else _for_release(index, ref, named)
    if kind in index.typed_kinds:
        fix = f"If you mean that one, give the entry its apiVersion and namespace, and kind: {other}."
    return Finding.of(WRONG_KIND, kind, ref, problem, fix, path=(ref, dependency))


def _for_layer(index: ClusterIndex, ref: str, release: Target) -> str:
    layer, applier = Target(KUSTOMIZATION.name, ref), _applier(index, release, ref)
    if applier is None:
        return "Depend on a Kustomization that applies and health-checks it, and does not apply this one."
    if applier == layer:
        return "This applies that release itself. Remove the entry, and split off what needs the release."
    # Until this one is stored, it is unknown whether it is a child of that one.
    if index.find(layer) is None:
        return f"Depend on {applier}, and have it check that release. If it also applies this one, split it."
    if _are_tied(index, layer, applier):
        return "Apply that release in a Kustomization of its own, with wait: true, and depend on that one."
    obj = index.find(applier)
    checks = obj and (obj.waits or release in obj.health_checks)
    more = "" if checks else ", and have that one health-check it"
    return f"Depend on {applier}, which applies it{more}."


def _for_release(index: ClusterIndex, ref: str, layer: Target) -> str:
    applier = _applier(index, Target(HELM_RELEASE.name, ref), ref)
    if applier == layer:
        return "Remove the entry: that Kustomization applies this release."
    if applier is None or _are_tied(index, applier, layer):
        return "Apply this release in a Kustomization that depends on that one, and is not checked by it."
    return f"Move the entry to {applier}, which applies this release."


def _applier(index: ClusterIndex, release: Target, reader: str) -> Target | None:
    """A tenant is told only of the namespaces that the object itself names."""
    obj = index.find(release)
    ref = obj.owner(KUSTOMIZATION.name) if obj else None
    named = map(namespace_of, (reader, release.ref))
    is_told = ref and (not index.has_tenant_readers or namespace_of(ref) in named)
    return Target(KUSTOMIZATION.name, ref) if ref and is_told else None


def _are_tied(index: ClusterIndex, dependent: Target, dependency: Target) -> bool:
    """Whether the dependency applies the dependent or waits for it, so that the edge could be a deadlock."""

    def waits_for(target: Target) -> list[Target]:
        obj = index.find(target)
        children = [child.target for child in index.children(target)]
        return (
            [*children, *obj.health_checks, *(Target(target.kind, ref) for ref in obj.dependencies)]
            if obj
            else []
        )

    return dependent in breadth_first([dependency], waits_for, _MOST_SEARCHED)
