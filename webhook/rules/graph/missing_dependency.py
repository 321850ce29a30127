"""missing-dependency: `dependsOn` names an object that does not exist."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from rapidfuzz import process
from rapidfuzz.distance import OSA

from webhook.kinds import FLUX_KINDS, KINDS_BY_NAME
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.raw import name_of, namespace_of
from webhook.model.names import Action
from webhook.model.objects import FluxObject, Requirement
from webhook.model.rule import Rule
from webhook.rules.graph.index import ClusterIndex, KindIndex
from webhook.rules.graph.wrong_kind import wrong_kind
from webhook.rules.registry import declare

MISSING_DEPENDENCY = declare(
    Rule(
        "missing-dependency",
        summary="A dependency does not exist",
        kinds=FLUX_KINDS,
        action=Action.WARN,
        field=("spec", "dependsOn"),
    )
)

# These keep a review's time flat, however many names there are and however many are missing.
_MOST_COMPARED = 2000
_MOST_SUGGESTED = 10


def missing_dependencies(
    cluster: ClusterIndex, kind: Kind, ref: str, dependencies: Iterable[str]
) -> Iterator[Finding]:
    """A finding for each one that is absent: wrong-kind where that fits, and else missing-dependency."""
    index, listed = cluster[kind], tuple(dependencies)
    absent = (dependency for dependency in listed if dependency not in index and dependency != ref)
    for count, dependency in enumerate(absent):
        if finding := wrong_kind(cluster, kind, ref, dependency):
            yield finding
            continue
        near = None
        if count < _MOST_SUGGESTED:
            near = near_ref(
                index, ref, dependency, _namespaces_to_try(cluster, kind, ref, dependency, listed)
            )
        problem, fix = _words(dependency, near)
        yield Finding.of(MISSING_DEPENDENCY, kind, ref, problem, fix, path=(ref, dependency))


def missing_requirements(
    cluster: ClusterIndex, obj: FluxObject, requirements: Iterable[Requirement]
) -> Iterator[Finding]:
    """The same for the entries outside the graph, where they name a Kustomization or a HelmRelease."""
    absent = (
        (kind, target)
        for target in dict.fromkeys(item.target for item in requirements)
        if (kind := KINDS_BY_NAME.get(target.kind)) and kind in cluster
        if namespace_of(target.ref) and target != obj.target and target.ref not in cluster[kind]
    )
    for count, (kind, target) in enumerate(absent):
        own, near = obj.ref if kind == obj.kind else "", None
        if count < _MOST_SUGGESTED:
            near = near_ref(cluster[kind], own, target.ref, [namespace_of(obj.ref)])
        problem, fix = _words(str(target), near)
        path = (obj.ref, target.ref)
        found = Finding.of(MISSING_DEPENDENCY, obj.kind, obj.ref, problem, fix, key=str(target), path=path)
        yield replace(found, dependency_kind=kind)


def _words(dependency: str, near: str | None) -> tuple[str, str]:
    problem = f"dependsOn names {dependency}, which does not exist, so Flux will wait for it."
    return problem, f"Did you mean {near}?" if near else "Create it, or remove the entry."


def _namespaces_to_try(
    cluster: ClusterIndex, kind: Kind, ref: str, dependency: str, listed: tuple[str, ...]
) -> Iterable[str]:
    """A tenant is told only of the namespaces that the object itself names."""
    if cluster.has_tenant_readers:
        return map(namespace_of, (ref, *listed, *cluster[kind].stored(ref)))
    return cluster[kind].namespaces_with.get(name_of(dependency), ())


def near_ref(index: KindIndex, ref: str, dependency: str, namespaces: Iterable[str]) -> str | None:
    """The same name in another namespace, or else a name in the same one that is a typo away."""
    namespace, name = namespace_of(dependency), name_of(dependency)
    for elsewhere in namespaces:
        if f"{elsewhere}/{name}" != ref and f"{elsewhere}/{name}" in index.objects:
            return f"{elsewhere}/{name}"
    names = list(islice(index.names_in.get(namespace, ()), _MOST_COMPARED))
    typos = min(2, len(name) // 3)
    for near, _, _ in process.extract(name, names, scorer=OSA.distance, score_cutoff=typos, limit=2):
        if f"{namespace}/{near}" != ref:
            return f"{namespace}/{near}"
    return None
