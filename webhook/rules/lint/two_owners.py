"""two-owners: two owners apply one object or one Helm release, so each undoes the other's changes."""

from collections.abc import Iterable, Iterator

from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.kinds.resourceset import RESOURCE_SET
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.raw import name_of, namespace_of
from webhook.model.names import Action
from webhook.model.objects import AppliedObject, FluxObject
from webhook.model.rule import Rule
from webhook.rules.registry import Context, declare, flux_check

TWO_OWNERS = declare(
    Rule(
        "two-owners",
        summary="Two owners apply one object or release",
        kinds=(KUSTOMIZATION, HELM_RELEASE, RESOURCE_SET),
        action=Action.WARN,
        field=("metadata", "name"),
    )
)

_MOST_NAMED = 3


@flux_check(TWO_OWNERS)
def findings(obj: FluxObject, context: Context) -> Iterator[Finding]:
    """It never denies a write, since a rename stores the new HelmRelease before it prunes the old one."""
    if not obj.release or obj.terminating:
        return
    record, cluster = obj.release.record or obj.ref, context.cluster
    others = (item for item in cluster[obj.kind].releasing(record) if item.ref != obj.ref)
    other = next((item for item in others if not item.terminating), None)
    if other and "${" not in record:
        is_hidden = cluster.has_tenant_readers and namespace_of(other.ref) != namespace_of(obj.ref)
        problem = (
            f"{'another HelmRelease' if is_hidden else other.target} has the release {name_of(record)} in "
            f"{namespace_of(record)} too. Each overwrites the other, and deleting one uninstalls both."
        )
        fix, field = "Give one of them another releaseName.", ("spec", "releaseName")
        advisory = not context.whole_cluster
        yield Finding.of(
            TWO_OWNERS, obj.kind, obj.ref, problem, fix, field=field, key=record, advisory=advisory
        )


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
