"""What an install or upgrade will leave stored, and whether the policy allows that graph."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from webhook.kinds import reconciler_of
from webhook.kinds.flux import dependencies_of, read_object
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.model.findings import Finding
from webhook.model.flux_status import read_footprint
from webhook.model.helm import HOOK_ANNOTATION, Inventory, latest_release
from webhook.model.kinds import POLICY, Kind
from webhook.model.kube.raw import Json, annotations_of, dig, entries, labels_of, mapping, ref_of, text
from webhook.model.names import BYPASS_LABEL, NAMESPACE, POLICY_NAME, Action
from webhook.model.objects import FluxObject, Target, owner_of
from webhook.model.stored.policy import PolicyError
from webhook.rules.graph.dependency_limit import too_many
from webhook.rules.graph.edges import Change, violation
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.graph.missing_dependency import missing_dependencies
from webhook.rules.helm.record import Record
from webhook.rules.inject.mutation import mutate
from webhook.rules.policy import Policy, parse_edited_policy

HELM_MANAGER = reconciler_of(HELM_RELEASE).name


def as_applied(obj: Json, old: Json | None) -> Json:
    """The object once Helm has written it. Of what the chart leaves out, Helm removes only its own."""
    if old is None:
        return obj

    def merged(*path: str) -> Json:
        stored = mapping(old, *path)
        kept = {key: value for key, value in stored.items() if not _is_helms_alone(old, *path, key)}
        return kept | mapping(obj, *path)

    marks = {name: merged("metadata", name) for name in ("labels", "annotations")}
    return obj | {"metadata": mapping(obj, "metadata") | marks, "spec": merged("spec")}


def final_dependencies(kind: Kind, obj: Json, old: Json | None, *, server_side: bool) -> tuple[str, ...]:
    names = dependencies_of(kind, as_applied(obj, old))
    if old is None or server_side or _is_helms_alone(old, "spec", "dependsOn"):
        return names
    # A client-side patch has only what changed in the chart, so it may leave somebody else's list alone.
    return tuple(dict.fromkeys((*names, *dependencies_of(kind, old))))


def will_be_deleted(kind: Kind, old: Json, owner: Json, first: Inventory | None = None) -> bool:
    """For an object that is not in the new manifest. It may have been made anew by someone else.

    Helm deletes what the last deployed manifest had. A failed upgrade can leave objects that it did not have.
    A refused record can leave the inventory of an older manifest, so the `first` that was seen counts.
    """
    status = mapping(owner, "status")
    latest = latest_release(status)
    is_current = first and first.release_digest == latest.get("digest")
    children = first.children if first and is_current else read_footprint({}, status).children
    return (
        owner_of(labels_of(old), HELM_RELEASE.name) == ref_of(owner)
        and latest.get("status") == "deployed"
        and (status.get("inventory") is None or (kind.name, ref_of(old)) in children)
        and annotations_of(old).get("helm.sh/resource-policy") != "keep"
        and not is_hook(old)
    )


def true_inventory(
    owner: Json, cluster: ClusterIndex, first: Inventory | None, checksums: Mapping[str, str]
) -> Inventory | None:
    """A replica that started after a refused record has seen only the old inventory that this left.

    Then the objects that carry the release's labels are the true one, if they have its checksum. If nothing
    has, no object counts as deleted.
    """
    status = mapping(owner, "status")
    empty = Inventory(text(latest_release(status), "digest"), ())
    if (checksum := checksums.get(empty.key(ref_of(owner)))) is None:
        return first
    labelled = cluster.children(Target(HELM_RELEASE.name, ref_of(owner)))
    candidates = (
        first.children if first else (),
        read_footprint({}, status).children,
        tuple(obj.target for obj in labelled if obj.kind in cluster),
    )
    found = (empty._replace(children=children) for children in candidates)
    return next((item for item in found if item.checksum == checksum), empty)


def policy_of(record: Record, stored: Json | None, current: Policy) -> Policy:
    """Helm writes a FluxwardPolicy before the other kinds that we judge, so they are judged by that one."""
    for kind, obj in record.objects:
        if kind == POLICY and text(obj, "metadata", "name") == POLICY_NAME:
            try:
                return Policy(parse_edited_policy(obj, stored).spec)
            except PolicyError:
                break
    return current


def is_hook(obj: Json) -> bool:
    return HOOK_ANNOTATION in annotations_of(obj)


def as_written(cluster: ClusterIndex, kind: Kind, obj: Json, policy: Policy) -> FluxObject:
    """A Kustomization or HelmRelease of the manifest, as the release's later writes will find it."""
    written = read_object(kind, mutate(kind, obj, None, policy).object)
    if (stored := cluster.find(written.target)) is None:
        return written
    return replace(written, uid=stored.uid, progress=stored.progress, footprint=stored.footprint)


def is_reviewed(obj: Json) -> bool:
    """Whether the hooks are called for its namespace."""
    return text(obj, "metadata", "namespace") != NAMESPACE


def release_violation(
    cluster: ClusterIndex,
    kind: Kind,
    changes: Mapping[str, Change],
    objects: Mapping[str, Json],
    policy: Policy,
) -> Finding | None:
    """What the policy denies in the graph that `changes` leave. `objects` are the manifest's, by ref."""
    index = cluster[kind]
    final = {ref: (*change.new, *index.reserved.get(ref, ())) for ref, change in changes.items()}
    with index.graph.assuming(final):
        for ref, obj in objects.items():
            # Only the real write can show whether its writer may bypass the rules.
            if changes[ref].added and is_reviewed(obj) and labels_of(obj).get(BYPASS_LABEL) != "true":
                settings = policy.settings_for(obj)
                for finding in _findings(cluster, changes[ref], objects, settings.graph.max_depth):
                    if finding and settings.action(finding) is Action.ENFORCE:
                        return finding
    return None


def _findings(
    cluster: ClusterIndex, change: Change, objects: Mapping[str, Json], max_depth: int
) -> Iterator[Finding | None]:
    kind, ref = change.kind, change.ref
    count = len(entries(objects[ref], "spec", "dependsOn"))
    yield too_many(kind, ref, count) if count > len(change.old) else None
    yield violation(cluster[kind].graph, change, max_depth)
    yield from missing_dependencies(
        cluster, kind, ref, (name for name in change.added if name not in objects)
    )


def _is_helms_alone(obj: Json, *path: str) -> bool:
    field = [f"f:{key}" for key in path]
    managers = entries(obj, "metadata", "managedFields")
    owners = {text(entry, "manager") for entry in managers if dig(entry, "fieldsV1", *field) is not None}
    return owners == {HELM_MANAGER}
