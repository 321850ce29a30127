"""The order in which things go: custom resources, then dependents, then what those needed in order to go."""

from collections.abc import Iterator
from typing import NamedTuple

from webhook.model.kube.raw import namespace_of
from webhook.model.objects import FluxObject, Target
from webhook.rules.prunes.context import Prune, PruneContext
from webhook.rules.prunes.data import RIGHTS

# Two owners can see one change at different revisions, if commits follow each other closely.
_SAME_CHANGE = 60
STUCK_AFTER = 10 * 60
"""An approved prune no longer waits for something that has been terminating for this long."""


class _Prerequisites(NamedTuple):
    """Of an object's being gone."""

    begun: set[Target]
    """These must have begun to go."""
    gone: set[Target]


def goes_first(context: PruneContext, prune: Prune, *, across_owners: bool) -> Iterator[str]:
    """What must be gone before it is deleted. It leaves out whatever waits for this prune in turn."""
    if prune.deferral.has_finalizers:
        return
    for other in _with_finalizers(context):
        related = other.owner.source == prune.owner.source if across_owners else other.owner is prune.owner
        is_circle = prune.target in _prerequisites(context, other.owner).begun
        if related and _is_same_change(other, prune) and not is_circle:
            yield str(other)
    for obj in _appliers(context, prune, across_owners=across_owners):
        needs = _prerequisites(context, obj)
        is_circle = prune.target in needs.begun if prune.is_flux_object else prune.owner.target in needs.gone
        if not (is_circle or is_given_up(context, prune, obj)):
            yield str(obj.target)


def is_given_up(context: PruneContext, prune: Prune, obj: FluxObject) -> bool:
    return bool(prune.deferral.approved_by) and context.now > (obj.deleted or context.now) + STUCK_AFTER


def contents(context: PruneContext, container: Prune) -> list[Prune]:
    """The deferred objects that would go with a Namespace or a CRD."""
    kind, ref = container.target
    if kind == "Namespace":
        return [other for other in context.prunes if other.entry.startswith(f"{ref[1:]}_")]
    if kind != "CustomResourceDefinition":
        return []
    # Its name has the plural, which only begins like the kind.
    plural, _, group = ref[1:].partition(".")
    in_group = (other for other in context.prunes if other.kind.group == group)
    return [other for other in in_group if plural.startswith(other.kind.name.lower()[:-1])]


def _with_finalizers(context: PruneContext) -> list[Prune]:
    if "finalizers" not in context.memo:
        context.memo["finalizers"] = [item for item in context.prunes if item.deferral.has_finalizers]
    found: list[Prune] = context.memo["finalizers"]
    return found


def _is_same_change(other: Prune, prune: Prune) -> bool:
    """What has long been waiting for something else holds back no later prune."""
    theirs, own = other.deferral, prune.deferral
    return theirs.revision == own.revision or theirs.since >= own.since - _SAME_CHANGE


def _appliers(context: PruneContext, prune: Prune, *, across_owners: bool) -> Iterator[FluxObject]:
    """The Kustomizations and HelmReleases on their way out that may need it until they are gone."""
    obj, namespace = context.flux_object(prune), prune.namespace
    dependents = dependents_of(context, obj or prune.owner) if context.leaving else set()
    for other in filter(None, map(context.cluster.find, context.leaving)):
        theirs = context.prune_of(other)
        is_recent = theirs is not None and _is_same_change(theirs, prune)
        # Revoking a right must not hang on an older prune that nobody approves, so an approval passes that.
        is_passed = bool(prune.deferral.approved_by) and not _is_due(context, other, prune)
        if obj is not None:
            needed = other.target in dependents
        else:
            is_sibling = is_recent and theirs is not None and theirs.owner is prune.owner
            uses = namespace in (namespace_of(other.ref), *other.footprint.namespaces)
            needed = (
                (uses and prune.kind.name in RIGHTS and not is_passed)
                or (is_sibling and (uses or not namespace))
                or (is_recent and across_owners and other.target in dependents)
            )
        if needed and other is not obj:
            yield other


def _is_due(context: PruneContext, obj: FluxObject | None, prune: Prune) -> bool:
    """Whether it, or what takes it along, is being deleted or has left Git in the same change."""
    seen: set[Target] = set()
    while obj and obj.target not in seen:
        theirs = context.prune_of(obj)
        if obj.terminating or (theirs and _is_same_change(theirs, prune)):
            return True
        seen.add(obj.target)
        obj = context.leaving.get(obj.target)
    return False


def dependents_of(context: PruneContext, obj: FluxObject) -> set[Target]:
    if (key := ("dependents", obj.target)) not in context.memo:
        graph, seen = context.cluster[obj.kind].graph, {obj.ref}
        for ref in (refs := [obj.ref]):  # the list grows meanwhile
            refs += (new := [other for other in graph.dependents(ref) if other not in seen])
            seen.update(new)
        context.memo[key] = {Target(obj.kind.name, ref) for ref in refs[1:]}
    found: set[Target] = context.memo[key]
    return found


def _prerequisites(context: PruneContext, first: FluxObject) -> _Prerequisites:
    """It goes after its children. It begins to go after its parent has begun, and after its dependents."""
    if (key := ("prerequisites", first.target)) not in context.memo:
        begun, gone = set[Target](), {first.target}
        for target in (work := [first.target]):  # the list grows meanwhile
            later = list(_taken_along(context).get(target, ()))
            obj = context.cluster.find(target)
            while obj and obj.target in context.leaving and obj.target not in begun:
                begun.add(obj.target)
                later += dependents_of(context, obj) & context.leaving.keys()
                obj = context.leaving[obj.target]
            work += (new := [item for item in dict.fromkeys(later) if item not in gone])
            gone.update(new)
        context.memo[key] = _Prerequisites(begun, gone)
    found: _Prerequisites = context.memo[key]
    return found


def _taken_along(context: PruneContext) -> dict[Target, list[Target]]:
    if "children" not in context.memo:
        context.memo["children"] = {}
        for child, parent in context.leaving.items():
            context.memo["children"].setdefault(parent and parent.target, []).append(child)
    found: dict[Target, list[Target]] = context.memo["children"]
    return found
