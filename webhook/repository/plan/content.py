"""Whole objects, and how one differs from another. Only what may have changed is parsed."""

from collections.abc import Iterator

from webhook.model.kube.raw import Json, annotations_of, labels_of, mapping, namespace_of
from webhook.model.objects import OWNER_LABELS
from webhook.repository.plan.state import Placed
from webhook.repository.yaml.documents import sound_documents
from webhook.repository.yaml.places import Manifest

_OWNER_KEYS = {f"{prefix}/{part}" for prefix in OWNER_LABELS.values() for part in ("name", "namespace")}
# The built-in kinds with lists that a patch merges by key.
_MERGED_BY_SCHEMA = {
    *("Pod", "ReplicaSet", "Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "Service"),
    *("ServiceAccount", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"),
}


def whole_object(item: Placed) -> Json:
    """As its owner applies it, less the owner's labels."""
    manifest, obj = item.manifest, item.manifest.object
    if manifest.rendered:
        content = manifest.rendered.content(with_schema=manifest.kind.name in _MERGED_BY_SCHEMA)
        obj = next((it.value for it in sound_documents(content, "kustomize's output")), obj)
    metadata = (
        mapping(manifest.object, "metadata") | _marks(manifest) | {"namespace": namespace_of(item.key.ref)}
    )
    return obj | {"metadata": {key: value for key, value in metadata.items() if value}}


def surely_same(old: Manifest, new: Manifest) -> bool:
    """The two sides share the objects of a build whose files are the same."""
    first, second = old.rendered, new.rendered
    if not (first and second):
        return not (first or second) and old.object == new.object
    if old.object["metadata"] != new.object["metadata"]:
        return False
    if (first.build.with_schema or second.build.with_schema) and old.kind.name in _MERGED_BY_SCHEMA:
        return first.build.objects is second.build.objects and first.variables == second.variables
    return first.content(with_schema=False) == second.content(with_schema=False)


def changed_fields(old: Json, new: Json) -> Iterator[str]:
    """No deeper than the fields of a spec, since a deeper name could be a part of Helm values."""
    for key in sorted(old.keys() | new.keys()):
        if key in ("metadata", "spec"):
            first, second = mapping(old, key), mapping(new, key)
            yield from (
                f"{key}.{name}" for name in sorted(first | second) if first.get(name) != second.get(name)
            )
        elif old.get(key) != new.get(key):
            yield key


def _marks(manifest: Manifest) -> Json:
    labels = {key: value for key, value in labels_of(manifest.object).items() if key not in _OWNER_KEYS}
    return {"labels": labels, "annotations": annotations_of(manifest.object)}
