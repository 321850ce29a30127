"""two-owners: two Kustomizations or ResourceSets apply one object, so each undoes the other's changes."""

from collections.abc import Iterable, Iterator

from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.kinds.resourceset import RESOURCE_SET
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.names import Action
from webhook.model.objects import AppliedObject
from webhook.model.rule import Rule
from webhook.rules.registry import declare

TWO_OWNERS = declare(
    Rule(
        "two-owners",
        summary="Two owners apply one object",
        kinds=(KUSTOMIZATION, RESOURCE_SET),
        action=Action.WARN,
        field=("metadata", "name"),
    )
)

_MOST_NAMED = 3


def shared_objects(inventory: Iterable[AppliedObject]) -> Iterator[list[AppliedObject]]:
    """For each object that several owners overwrite, its line under each of them."""
    found: dict[object, list[AppliedObject]] = {}
    for item in inventory:
        if item.overwrites and "${" not in item.ref:
            found.setdefault(item.identity, []).append(item)
    return (items for items in found.values() if len({item.owner for item in items}) > 1)


def two_owners_finding(kind: Kind, places: dict[AppliedObject, str]) -> Finding:
    owners = [f"{item.owner} ({place})" for item, place in places.items()]
    if len(owners) > _MOST_NAMED:
        owners[_MOST_NAMED - 1 :] = [f"{len(owners) - _MOST_NAMED + 1} more"]
    problem = (
        f"{' and '.join(owners)} apply it. Each overwrites the other, and one that drops it may delete it."
    )
    key = " ".join(sorted(str(item.owner) for item in places))
    return Finding.of(TWO_OWNERS, kind, next(iter(places)).ref, problem, "Keep it under one owner.", key=key)
