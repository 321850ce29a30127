"""Judging the graph that a whole commit or Helm upgrade will leave, and not the one on the way there."""

from webhook.model.findings import Finding
from webhook.model.kube.raw import namespace_of
from webhook.model.names import Action
from webhook.model.objects import Target
from webhook.model.settings import Settings
from webhook.model.stored.ledger import Note
from webhook.rules.graph.commits import Applier, Attempt, Commit
from webhook.rules.graph.edges import Change, violation
from webhook.rules.graph.index import ClusterIndex, KindIndex
from webhook.rules.graph.missing_dependency import missing_dependencies
from webhook.rules.policy import Policy

Edges = dict[str, tuple[str, ...]]


def commit_violation(
    cluster: ClusterIndex,
    change: Change,
    commit: Commit,
    applier: Applier,
    policy: Policy,
    settings: Settings,
    attempt: Attempt,
    *,
    later_steps: bool = False,
) -> Finding | None:
    """What the policy would deny in the graph that the whole commit leaves. `settings` are the write's.

    Every object of the commit counts, not only those on the reported cycle. Say that `z -> a` is stored, and
    the commit has `a -> z`, `m -> a` and `z -> m`. It removes `z -> a`, but leaves a cycle through `m`.

    With `later_steps`, an object of the owner that has had no dry run yet is assumed to lose its entries,
    unless the owner's spec spells them out.
    """
    kind, index = change.kind, cluster[change.kind]

    def is_proven(ref: str) -> bool:
        is_ignored = any(rule.may_cover_edges(Target(kind.name, ref)) for rule in attempt.ignores)
        return not (is_ignored or ref in commit.unproven)

    edges = {ref: _final(ref, note, index, proven=is_proven(ref)) for ref, note in commit.changes.items()}
    if later_steps:
        edges |= {
            ref: (*reserved, *attempt.planned.get(Target(kind.name, ref), ()))
            for ref, reserved in _without_stored_edges(index, applier).items()
            if not commit.has(ref)
        }
    edges[change.ref] = change.new
    if commit.exact and _prunes(cluster, applier):
        edges |= dict.fromkeys(_pruned(index, commit, applier, edges), ())
    with index.graph.assuming(edges):
        for ref, names in edges.items():
            if ref == change.ref:
                own, added = settings, change.added
            else:
                obj = index.objects.get(ref)
                own = policy.settings(namespace_of(ref), obj.labels if obj else {})
                added = Change.between(kind, ref, index.stored(ref), names).added
            unknown = () if later_steps else (name for name in added if not commit.has(name))
            found = violation(index.graph, Change.between(kind, ref, (), added), own.graph.max_depth)
            for finding in (found, *missing_dependencies(cluster, kind, ref, unknown)):
                if finding and own.action(finding) is Action.ENFORCE:
                    return finding
    return None


def _without_stored_edges(index: KindIndex, applier: Applier) -> Edges:
    return {
        ref: index.reserved.get(ref, ())
        for ref, obj in index.objects.items()
        if obj.dependencies and applier.owns(obj)
    }


def _final(ref: str, note: Note, index: KindIndex, *, proven: bool) -> tuple[str, ...]:
    """An object's edges after the noted write. The resourceVersion is no guide: status writes move it."""
    obj, noted, reserved = index.objects.get(ref), note.names or (), index.reserved.get(ref, ())
    if obj is None or (proven and obj.uid == note.uid and obj.generation <= note.generation):
        return (*noted, *reserved)
    # If the object has changed since its dry run, the noted write may be the one that changed it.
    # Its additions may still be to come, but its removals cannot be relied on.
    return (*obj.dependencies, *noted, *reserved)


def _prunes(cluster: ClusterIndex, applier: Applier) -> bool:
    owner = cluster.find(Target(applier.owner_kind, applier.owner))
    return owner is None or owner.prunes


def _pruned(index: KindIndex, commit: Commit, applier: Applier, edges: Edges) -> set[str]:
    """The owner's objects that left Git, and that nothing will depend on. Flux prunes them last.

    No cycle runs through such an object, so a wrong guess here can cost depth, but never a cycle.
    """
    gone = {
        ref
        for ref, obj in index.objects.items()
        if obj.prunable and applier.owns(obj) and not commit.has(ref)
    }
    with index.graph.assuming(edges):
        graph = index.graph
        needed = [ref for ref in gone if any(above not in gone for above in graph.dependents(ref))]
        while needed:
            if (ref := needed.pop()) in gone:
                gone.remove(ref)
                needed += graph.dependencies(ref)
    return gone
