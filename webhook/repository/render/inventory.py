"""Turning a rendered object into its line in the inventory."""

from webhook.kinds import SPECS
from webhook.model.kinds import CRD, Kind
from webhook.model.kube.raw import Json, annotations_of, labels_of, name_of, namespace_of, text
from webhook.model.objects import OWNER_LABELS, ApiKind, AppliedObject, Target
from webhook.repository.yaml.places import Manifest

_KNOWN = {(kind.group, kind.name): kind for kind in (*SPECS, CRD)}
_PRUNE = ("kustomize.toolkit.fluxcd.io/prune", "fluxcd.controlplane.io/prune")
_RECONCILE = ("kustomize.toolkit.fluxcd.io/reconcile", "fluxcd.controlplane.io/reconcile")
_APPLY = ("kustomize.toolkit.fluxcd.io/ssa",)


def any_kind_of(obj: Json) -> Kind:
    """A kind that fluxward does not know has no plural."""
    group, name = text(obj, "apiVersion").rpartition("/")[0], text(obj, "kind")
    return _KNOWN.get((group, name)) or Kind(group, name, "")


def owner_labels(owner: Target) -> Json:
    prefix = OWNER_LABELS[owner.kind]
    return {f"{prefix}/namespace": namespace_of(owner.ref), f"{prefix}/name": name_of(owner.ref)}


def applied_object(owner: Target, manifest: Manifest, step: int = 0) -> AppliedObject:
    obj, kind = manifest.object, manifest.kind
    defined = ApiKind(text(obj, "spec", "group"), text(obj, "spec", "names", "kind")) if kind == CRD else None
    marks = labels_of(obj) | annotations_of(obj)
    skipped = _says(marks, _RECONCILE, "disabled") or _says(marks, _APPLY, "ignore")
    return AppliedObject(
        owner,
        kind.group,
        kind.name,
        manifest.ref,
        step,
        defined,
        prunable=not (skipped or _says(marks, _PRUNE, "disabled")),
        overwrites=not (skipped or _says(marks, _APPLY, "ifnotpresent")),
    )


def _says(marks: Json, keys: tuple[str, ...], value: str) -> bool:
    return any(key in marks and text(marks, key).lower() == value for key in keys)
