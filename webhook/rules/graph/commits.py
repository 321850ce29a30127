"""Judging an applier's whole commit, so that turning an edge round is not denied for ever.

Flux dry-runs every object against the stored state, then writes them in name order and stops at the
first error. A valid commit can pass through a cycle on the way, but its dry runs say where it will end.
"""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.ledger import Note, Notes
from webhook.model.names import Action
from webhook.model.objects import FluxObject, owner_of
from webhook.model.policy import OWNER_NAMESPACE
from webhook.model.raw import Json, integer, namespace_of, text
from webhook.model.settings import Settings
from webhook.rules.graph.edges import Change, violation
from webhook.rules.graph.index import ClusterIndex, KindIndex
from webhook.rules.graph.missing_dependency import missing_dependencies
from webhook.rules.inject.draft import digest
from webhook.rules.policy import Policy

_OWNER_KINDS = {
    "kustomize-controller": KUSTOMIZATION.name,
    "helm-controller": HELM_RELEASE.name,
    "flux-operator": "ResourceSet",
}
_SERVICE_ACCOUNT = "system:serviceaccount:"


class Applier(NamedTuple):
    """A Flux controller at work on the objects of one owner."""

    user: str
    owner_kind: str
    owner: str

    @property
    def is_helm(self) -> bool:
        return self.owner_kind == HELM_RELEASE.name

    def owns(self, obj: FluxObject | None) -> bool:
        return obj is not None and obj.owner(self.owner_kind) == self.owner

    def scope(self, kind: Kind) -> str:
        return digest([*self, kind.name])


class Commit(NamedTuple):
    changes: dict[str, Note]
    seen: frozenset[str]
    """Digests of the names of all its objects."""
    exact: bool
    """The notes are of one reconcile, so an object that has none is no longer in Git."""
    doomed: bool
    """One of its writes will be denied by another rule."""

    def has(self, ref: str) -> bool:
        return digest(ref) in self.seen

    def announces(self, change: Change) -> bool:
        """Whether the dry runs included this very write."""
        note = self.changes.get(change.ref)
        return note is not None and set(note.names or ()) == set(change.new)


def applier_of(user: str, manager: str, labels: Json, allowed: Iterable[str]) -> Applier | None:
    """A person's `flux diff` has the same field manager as Flux, so the user counts too."""
    kind = _OWNER_KINDS.get(manager)
    owner = owner_of(labels, kind) if kind else None
    if not (kind and owner):
        return None
    home = (
        user.removeprefix(_SERVICE_ACCOUNT).partition(":")[0] if user.startswith(_SERVICE_ACCOUNT) else None
    )
    for pattern in allowed:
        if pattern == OWNER_NAMESPACE:
            matches = home == namespace_of(owner)
        else:
            matches = fnmatchcase(user, pattern) or (home is not None and fnmatchcase(home, pattern))
        if matches:
            return Applier(user, kind, owner)
    return None


def note_of(change: Change, old: Json | None) -> Note:
    return Note(
        uid=text(old, "metadata", "uid"),
        generation=integer(old, "metadata", "generation"),
        names=None if change.new == change.old else change.new,
    )


def merge_notes(answers: list[Notes]) -> Commit:
    """The latest note on each object, leaving out reconciles that ended in a denial."""
    refused = max((answer.refused for answer in answers), default=0)
    noted: list[tuple[int, float, str, tuple[str, Note] | None]] = []
    for answer in answers:
        noted += [(note.stamp, note.age, digest(ref), (ref, note)) for ref, note in answer.objects.items()]
        noted += [(stamp, age, key, None) for key, (stamp, age) in answer.unchanged.items()]
    noted.sort(key=lambda item: -item[1])
    latest = {key: change for stamp, _, key, change in noted if stamp > refused}
    doomed = any(answer.doomed > refused for answer in answers)
    return Commit(dict(filter(None, latest.values())), frozenset(latest), refused > 0, doomed)


def runs_through_owner(finding: Finding, topology: KindIndex, applier: Applier) -> bool:
    return any(ref != finding.ref and applier.owns(topology.objects.get(ref)) for ref in finding.path)


def commit_violation(
    world: ClusterIndex, change: Change, commit: Commit, applier: Applier, policy: Policy, settings: Settings
) -> Finding | None:
    """What the policy would deny in the graph that the whole commit leaves. `settings` are the write's.

    Every note counts. With `z -> a` stored, excusing part of `a -> z, m -> a, z -> m` would leave a cycle.
    """
    kind, topology = change.kind, world[change.kind]
    edges = {ref: _final(ref, note, topology) for ref, note in commit.changes.items()} | {
        change.ref: change.new
    }
    if commit.exact and _prunes(world, applier):
        edges |= dict.fromkeys(_pruned(topology, commit, applier, edges), ())
    with topology.graph.assuming(edges):
        for ref, names in edges.items():
            obj = topology.objects.get(ref)
            own = (
                settings
                if ref == change.ref
                else policy.settings(namespace_of(ref), obj.labels if obj else {})
            )
            added = (
                change.added
                if ref == change.ref
                else Change.between(kind, ref, topology.stored(ref), names).added
            )
            limit = own.graph.max_depth
            absent = missing_dependencies(world, kind, ref, (name for name in added if not commit.has(name)))
            for finding in (violation(topology.graph, Change.between(kind, ref, (), added), limit), *absent):
                if finding and own.action(finding) is Action.ENFORCE:
                    return finding
    return None


def helm_may_reverse(world: ClusterIndex, change: Change, applier: Applier, settings: Settings) -> bool:
    """Whether the write is valid once the release's other stored edges go. Helm makes no dry runs."""
    release = world[HELM_RELEASE].objects.get(applier.owner)
    if release and release.progress.installing:
        return False  # a first install has no older edges
    topology = world[change.kind]
    others = {
        ref: topology.reserved.get(ref, ())
        for ref, obj in topology.objects.items()
        if obj.dependencies and applier.owns(obj)
    }
    with topology.graph.assuming(others):
        finding = violation(topology.graph, change, settings.graph.max_depth)
    return finding is None or settings.action(finding) is not Action.ENFORCE


def _final(ref: str, note: Note, topology: KindIndex) -> tuple[str, ...]:
    """An object's edges after the noted write. The resourceVersion is no guide: status writes move it."""
    obj, noted, reserved = topology.objects.get(ref), note.names or (), topology.reserved.get(ref, ())
    if obj is None:
        return (*noted, *reserved) if reserved or not note.uid else ()
    if obj.uid == note.uid and obj.generation <= note.generation:
        return (*noted, *reserved)
    # It has changed since, by the noted write or by another. Additions may be to come; removals may not.
    return (*obj.dependencies, *noted, *reserved)


def _prunes(world: ClusterIndex, applier: Applier) -> bool:
    owner = (
        world[KUSTOMIZATION].objects.get(applier.owner) if applier.owner_kind == KUSTOMIZATION.name else None
    )
    return owner is None or owner.prunes


def _pruned(
    topology: KindIndex, commit: Commit, applier: Applier, edges: dict[str, tuple[str, ...]]
) -> set[str]:
    """The owner's objects that left Git, and that nothing will depend on. Flux prunes them last.

    No cycle runs through such an object, so a wrong guess here can cost depth, but never a cycle.
    """
    gone = {
        ref
        for ref, obj in topology.objects.items()
        if obj.prunable and applier.owns(obj) and not commit.has(ref)
    }
    with topology.graph.assuming(edges):
        graph = topology.graph
        needed = [ref for ref in gone if any(above not in gone for above in graph.dependents(ref))]
        while needed:
            if (ref := needed.pop()) in gone:
                gone.remove(ref)
                needed += graph.dependencies(ref)
    return gone
