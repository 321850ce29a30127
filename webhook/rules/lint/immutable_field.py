"""immutable-field: a change edits a field that the API server lets nobody edit."""

import base64
import re
from typing import Any

from webhook.kinds import KINDS_BY_NAME
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, dig, mapping, ref_of
from webhook.model.names import Action
from webhook.model.objects import ApiKind, Target
from webhook.model.rule import Rule
from webhook.rules.registry import declare

IMMUTABLE_FIELD = declare(
    Rule(
        "immutable-field",
        summary="A change edits a field that cannot be changed in place",
        kinds=(KUSTOMIZATION,),
        action=Action.ENFORCE,
        field=("metadata", "name"),
    )
)

_RBAC = "rbac.authorization.k8s.io"
# A field with a ? gets a default when it is left out, so it counts only if both sides have it.
_FIXED = {
    ("batch", "Job"): "spec.template spec.selector? spec.completionMode? spec.podFailurePolicy",
    ("apps", "Deployment"): "spec.selector",
    ("apps", "DaemonSet"): "spec.selector",
    ("apps", "ReplicaSet"): "spec.selector",
    (
        "apps",
        "StatefulSet",
    ): "spec.selector spec.serviceName spec.volumeClaimTemplates spec.podManagementPolicy?",
    ("", "PersistentVolumeClaim"): (
        "spec.accessModes spec.selector spec.storageClassName? spec.volumeMode? spec.volumeName? "
        "spec.dataSource? spec.dataSourceRef?"
    ),
    (
        "",
        "PersistentVolume",
    ): "spec.volumeMode? spec.nfs spec.hostPath spec.local spec.csi.driver spec.csi.volumeHandle",
    ("", "Service"): "spec.clusterIP?",
    ("", "Secret"): "type?",
    (_RBAC, "RoleBinding"): "roleRef.kind roleRef.name",
    (_RBAC, "ClusterRoleBinding"): "roleRef.kind roleRef.name",
    ("storage.k8s.io", "StorageClass"): "provisioner parameters reclaimPolicy? volumeBindingMode?",
    ("scheduling.k8s.io", "PriorityClass"): "value",
    ("networking.k8s.io", "IngressClass"): "spec.controller",
    ("apiextensions.k8s.io", "CustomResourceDefinition"): "spec.scope",
}
# The defaults that people most often write out, which changes nothing.
_DEFAULTS = {
    "volumeMode": "Filesystem",
    "apiVersion": "v1",
    "kind": "PersistentVolumeClaim",
    "protocol": "TCP",
    "status": {"phase": "Pending"},
}
_RESOURCES = ("storage", "memory")
_QUANTITY = re.compile(r"(\d{1,18}(?:\.\d+)?)(?:([kKMGTPE])(i?))?")


def refused_fields(kind: ApiKind, old: Json, new: Json) -> tuple[str, ...]:
    """A value that is encrypted, or that only gains or loses an unresolved variable, may be the same."""
    pairs = {}
    for entry in _FIXED.get(kind, "").split():
        was, now = (_plain(dig(obj, *entry.rstrip("?").split("."))) for obj in (old, new))
        if not entry.endswith("?") or (was and now):
            pairs[entry.rstrip("?")] = was, now
    if kind in (("", "ConfigMap"), ("", "Secret")) and old.get("immutable") is True:
        pairs["data"] = _data(old), _data(new)
        pairs["immutable"] = True, new.get("immutable")
    refused = [
        field
        for field, (was, now) in pairs.items()
        if was != now and "ENC[" not in f"{was}{now}" and str(was).count("${") == str(now).count("${")
    ]
    if kind == ("", "PersistentVolumeClaim") and 0 < _size(new) < _size(old):
        refused.append("spec.resources.requests.storage")
    return tuple(refused)


def immutable_field_finding(kind: Kind, obj: Json, fields: tuple[str, ...], owner: Target) -> Finding:
    """A finished Job may be gone already."""
    problem = f"{', '.join(fields)} cannot be changed in place, so {owner} fails while the old object exists."
    fix = (
        f"Give it a new name, or let Flux delete and recreate it with the annotation "
        f"{KINDS_BY_NAME[owner.kind].group}/force: enabled."
    )
    field = tuple(fields[0].split("."))
    return Finding.of(
        IMMUTABLE_FIELD, kind, ref_of(obj), problem, fix, field=field, advisory=kind.name == "Job"
    )


def _plain(value: Any, depth: int = 12) -> Any:
    """Without what is empty or a default."""
    if depth and isinstance(value, dict):
        items = ((key, _plain(item, depth - 1)) for key, item in value.items())
        kept = {key: item for key, item in items if item is not None and _DEFAULTS.get(key) != item}
        return kept | {key: _amount(kept[key]) or kept[key] for key in _RESOURCES if key in kept} or None
    if depth and isinstance(value, list):
        return [_plain(item, depth - 1) for item in value] or None
    return None if value == "" else value


def _data(obj: Json) -> Json:
    written = {key: str(value) for key, value in mapping(obj, "stringData").items()}
    encoded = {
        key: value if "ENC[" in value else base64.b64encode(value.encode()).decode()
        for key, value in written.items()
    }
    return mapping(obj, "data") | mapping(obj, "binaryData") | encoded


def _size(claim: Json) -> float:
    return _amount(dig(claim, "spec", "resources", "requests", "storage"))


def _amount(quantity: Any) -> float:
    """The API server takes 1024Mi and 1Gi for the same. Zero if it is no quantity."""
    match = _QUANTITY.fullmatch(str(quantity))
    if not match:
        return 0
    power = "KMGTPE".index(match[2].upper()) + 1 if match[2] else 0
    return float(match[1]) * float((1024 if match[3] else 1000) ** power)
