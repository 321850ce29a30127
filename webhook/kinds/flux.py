"""What Kustomizations and HelmReleases share: most of their fields, and parts of our `readyExpr`.

No user text goes into these. Every field is guarded by `has`, because Flux leaves out empty ones.
"""

import re
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from webhook.model.flux_status import read_flux_status, read_footprint
from webhook.model.helm import read_release
from webhook.model.kinds import SECRET, Kind
from webhook.model.kube.duration import parse_duration, parse_time
from webhook.model.kube.raw import (
    Json,
    annotations_of,
    dig,
    entries,
    integer,
    is_terminating,
    labels_of,
    mapping,
    ref_of,
    text,
    version_of,
)
from webhook.model.marks import resembles_ours
from webhook.model.names import HELD
from webhook.model.objects import OWNER_LABELS, FluxObject, IgnoredPaths, Input, Requirement, Target
from webhook.model.sharing import shared

# With one of these, on a label or an annotation, an applier skips an object that exists.
_SKIPPED_BY = {
    "kustomize.toolkit.fluxcd.io/reconcile": ("disabled",),
    "kustomize.toolkit.fluxcd.io/ssa": ("ignore", "ifnotpresent"),
    "fluxcd.controlplane.io/reconcile": ("disabled",),
}
_NEVER_PRUNED_BY = {
    "kustomize.toolkit.fluxcd.io/prune": ("disabled",),
    "fluxcd.controlplane.io/prune": ("disabled",),
}
_SPARED_BY = {
    "kustomize.toolkit.fluxcd.io/prune": ("disabled",),
    "kustomize.toolkit.fluxcd.io/reconcile": ("disabled",),
    "kustomize.toolkit.fluxcd.io/ssa": ("ignore",),
}
_SELECTED = ("group", "kind", "namespace", "name")
_PLAIN_NAMES = re.compile(r"\^?\(?([\w.|-]+)\)?\$?")
SUSPEND_FIELD = ("f:spec", "f:suspend")
_RECORD_FIELD = ("f:metadata", "f:annotations", f"f:{HELD}")

TYPED_FIELDS = frozenset({"apiVersion", "kind", "ready"})
"""What a `dependsOn` entry gains in the proposal for Flux 2.10."""
# An applier's labels are under its API group, and a ResourceSet's have the kind in front of that.
_APPLIER_GROUPS = {name: prefix.removeprefix(f"{name.lower()}.") for name, prefix in OWNER_LABELS.items()}

_KEPT_ANNOTATIONS = ("fluxward.io/", "reconcile.fluxcd.io/")
# kubectl's last-applied-configuration is large, and only repeats the rest of the object.
_UNSUMMED_ANNOTATIONS = (*_KEPT_ANNOTATIONS, "kubectl.kubernetes.io/")


def read_object(kind: Kind, obj: Json) -> FluxObject:
    spec, namespace = mapping(obj, "spec"), text(obj, "metadata", "namespace")
    labels, annotations = labels_of(obj), annotations_of(obj)
    decryption = mapping(spec, "decryption")
    local = not spec.get("kubeConfig")
    source = spec.get("sourceRef") or spec.get("chartRef") or dig(spec, "chart", "spec", "sourceRef")
    status, managers = mapping(obj, "status"), entries(obj, "metadata", "managedFields")
    suspended, skipped = spec.get("suspend") is True, _is_marked(_SKIPPED_BY, labels, annotations)
    required, optional = _inputs(spec, namespace)
    dependencies, requirements = waits_of(kind, obj)
    terminating = is_terminating(obj)
    return FluxObject(
        kind=kind,
        ref=sys.intern(ref_of(obj)),
        uid=text(obj, "metadata", "uid"),
        version=version_of(obj),
        generation=integer(obj, "metadata", "generation"),
        labels=kept_labels(labels),
        annotations=kept_annotations(annotations),
        other_annotations=_checksum(annotations),
        terminating=terminating,
        finalizers=finalizer_names(obj) if terminating else (),
        prunable=not (skipped or _is_marked(_NEVER_PRUNED_BY, labels, annotations)),
        skipped=skipped,
        dependencies=dependencies,
        requirements=requirements,
        ready_exprs=ready_exprs_of(kind, obj),
        source=_target(source, namespace) if isinstance(source, dict) else None,
        chart_template="chart" in spec and "chartRef" not in spec,
        inputs=required,
        optional_inputs=optional,
        suspended=suspended,
        suspension_applied=suspended and any(map(applies_suspend, managers)),
        ignores=ignore_rules(spec) if "ignore" in spec else (),
        suspend_false=spec.get("suspend") is False,
        prunes=spec.get("prune") is True,
        interval=parse_duration(spec.get("interval")),
        retry_interval=parse_duration(spec.get("retryInterval")),
        timeout=parse_duration(spec.get("timeout")),
        waits=local and spec.get("wait") is True,
        # Flux gives a health check no default namespace.
        health_checks=tuple(_target(check, "") for check in entries(spec, "healthChecks") if local),
        ambient_sops=decryption.get("provider") == "sops"
        and not (decryption.get("secretRef") or decryption.get("serviceAccountName")),
        progress=read_flux_status(status, spec),
        footprint=read_footprint(spec, status),
        created=parse_time(dig(obj, "metadata", "creationTimestamp")),
        changed=unobserved_since(obj),
        reconciled=_last_status_write(managers),
        waited_on=len(dependencies) + len(requirements) + _count_inputs(spec),
        remote=not local,
        suspended_since=suspended_since(obj),
        custom_health=tuple([text(entry, "kind") for entry in entries(spec, "healthCheckExprs")]),
        release=read_release(obj) if local and kind.name == "HelmRelease" else None,
        deleted=parse_time(dig(obj, "metadata", "deletionTimestamp")),
        account=sys.intern(text(spec, "serviceAccountName")),
        forces=spec.get("force") is True,
        deletes_inventory=spec.get("prune") is True
        if spec.get("deletionPolicy", "MirrorPrune") == "MirrorPrune"
        else spec["deletionPolicy"] != "Orphan",
    )


def is_never_pruned(labels: Json, annotations: Json) -> bool:
    """By kustomize-controller."""
    return _is_marked(_SPARED_BY, labels, annotations)


def is_ready(obj: FluxObject) -> bool:
    return obj.progress.observed_generation == obj.generation and obj.progress.says("Ready", "True")


def suspended_since(obj: Json) -> float | None:
    """The latest write by whoever set `spec.suspend`. Nothing records the suspension itself."""
    if dig(obj, "spec", "suspend") is not True:
        return None
    managers = entries(obj, "metadata", "managedFields")
    times = (item.get("time") for item in managers if "f:suspend" in mapping(item, "fieldsV1", "f:spec"))
    return min(filter(None, map(parse_time, times)), default=None)


def unobserved_since(obj: Json) -> float | None:
    """When a spec that the status has yet to observe was written."""
    if dig(obj, "status", "observedGeneration") == dig(obj, "metadata", "generation"):
        return None
    writes = (item for item in entries(obj, "metadata", "managedFields") if dig(item, "fieldsV1", "f:spec"))
    latest = max((text(item, "time") for item in writes), default="")
    return parse_time(latest or dig(obj, "metadata", "creationTimestamp"))


def finalizer_names(obj: Json) -> tuple[str, ...]:
    listed = dig(obj, "metadata", "finalizers")
    return tuple(map(str, listed)) if isinstance(listed, list) else ()


def applies_suspend(manager: Json) -> bool:
    """Whether an entry of `managedFields` is of a manifest that has `spec.suspend`.

    A manifest that has our record too was copied from a held object, and that suspension is not the user's.
    """
    return (
        manager.get("operation") == "Apply"
        and dig(manager, "fieldsV1", *SUSPEND_FIELD) is not None
        and dig(manager, "fieldsV1", *_RECORD_FIELD) is None
    )


def names_own_kind(kind: Kind, entry: Json) -> bool:
    """Other projects reuse the names of Flux's kinds, so the group counts too."""
    version = text(entry, "apiVersion")
    return (entry.get("kind") or kind.name) == kind.name and (
        not version or version.startswith(f"{kind.group}/")
    )


def without_typed_fields(entry: Json) -> Json:
    return {key: value for key, value in entry.items() if key not in TYPED_FIELDS}


def dependency_ref(kind: Kind, namespace: str, entry: Any) -> str | None:
    """The object that a `dependsOn` entry names, if the entry is an edge of the kind's own graph.

    The graph hook's CEL says the same.
    """
    if not isinstance(entry, dict):
        return None
    if not TYPED_FIELDS.isdisjoint(entry) and (
        entry.get("ready") is False or not names_own_kind(kind, entry)
    ):
        return None
    name, namespace = entry.get("name"), entry.get("namespace") or namespace
    return sys.intern(f"{namespace}/{name}") if isinstance(name, str) and isinstance(namespace, str) else None


def dependencies_of(kind: Kind, obj: Json) -> tuple[str, ...]:
    """The objects of its own kind that an object waits for to be ready, in order and each once."""
    listed = dig(obj, "spec", "dependsOn")
    if not listed or not isinstance(listed, list):
        return ()
    namespace = text(obj, "metadata", "namespace")
    return tuple({ref: None for entry in listed if (ref := dependency_ref(kind, namespace, entry))})


def waits_of(kind: Kind, obj: Json) -> tuple[tuple[str, ...], tuple[Requirement, ...]]:
    """An object's dependencies, and its other `dependsOn` entries."""
    listed, dependencies = dig(obj, "spec", "dependsOn"), dependencies_of(kind, obj)
    if not isinstance(listed, list) or len(listed) == len(dependencies):
        return dependencies, ()
    return dependencies, tuple(_requirements(kind, text(obj, "metadata", "namespace"), listed))


def _requirements(kind: Kind, home: str, listed: list[Any]) -> Iterator[Requirement]:
    for index, entry in enumerate(listed):
        if not text(entry, "name") or TYPED_FIELDS.isdisjoint(entry) or dependency_ref(kind, home, entry):
            continue
        name, version = text(entry, "kind") or kind.name, text(entry, "apiVersion")
        namespace = text(entry, "namespace")
        if name == kind.name:  # only then are there defaults
            namespace, version = namespace or home, version or f"{kind.group}/"
        group = version.rpartition("/")[0]
        if version and _APPLIER_GROUPS.get(name, group) != group:
            name = f"{name}.{group}"  # as kubectl spells it, so that no lookup finds Flux's object
        # With `ready: false`, Flux ignores readyExpr. Otherwise readyExpr replaces the usual check.
        checked = entry.get("ready") is not False
        expression = text(entry, "readyExpr") if checked else ""
        target, field = Target(name, f"{namespace}/{entry['name']}"), ("spec", "dependsOn", index)
        yield Requirement(shared(target), shared(version), field, checked and not expression, expression)


def ready_exprs_of(kind: Kind, obj: Json) -> tuple[tuple[str, str], ...]:
    """(dependency, readyExpr) for each entry that has one."""
    namespace = text(obj, "metadata", "namespace")
    return tuple(
        (ref, shared(expression))
        for entry in entries(obj, "spec", "dependsOn")
        if (expression := text(entry, "readyExpr")) and (ref := dependency_ref(kind, namespace, entry))
    )


def count_waited_on(kind: Kind, obj: Json) -> int:
    """How many dependencies, ConfigMaps and Secrets an object names. Each can cause a wake-up."""
    dependencies, requirements = waits_of(kind, obj)
    return len(dependencies) + len(requirements) + _count_inputs(mapping(obj, "spec"))


def _count_inputs(spec: Json) -> int:
    return (
        len(entries(spec, "valuesFrom"))
        + len(entries(spec, "postBuild", "substituteFrom"))
        + bool(dig(spec, "decryption", "secretRef"))
    )


def supports_ready_expr(crd: Json | None) -> bool:
    """Whether a CRD has `dependsOn[].readyExpr`, as from Flux 2.7. One with no schema for it keeps it."""
    fields = _entry_fields(crd)
    return fields is None or "readyExpr" in fields


def keeps_refused_prunes(crd: Json | None) -> bool:
    """From Flux 2.9, which added `spec.ignore`, an object that could not be pruned stays in the inventory."""
    return "ignore" in mapping(_stored_spec(crd), "properties")


def supports_typed_entries(crd: Json | None) -> bool:
    """Whether a CRD's `dependsOn` entries have the TYPED_FIELDS."""
    fields = _entry_fields(crd)
    return isinstance(fields, dict) and TYPED_FIELDS.issubset(fields)


def _entry_fields(crd: Json | None) -> Any:
    return dig(_stored_spec(crd), "properties", "dependsOn", "items", "properties")


def _stored_spec(crd: Json | None) -> Any:
    stored = next((version for version in entries(crd, "spec", "versions") if version.get("storage")), None)
    return dig(stored, "schema", "openAPIV3Schema", "properties", "spec")


def _target(entry: Json, namespace: str) -> Target:
    ref = f"{text(entry, 'namespace') or namespace}/{text(entry, 'name')}"
    return shared(Target(text(entry, "kind"), ref))


def _inputs(spec: Json, namespace: str) -> tuple[tuple[Input, ...], tuple[Target, ...]]:
    """Those that are required, and those that are optional."""
    required, optional = [], []
    if secret := text(spec, "decryption", "secretRef", "name"):
        required.append(
            Input(Target(SECRET.name, sys.intern(f"{namespace}/{secret}")), "spec.decryption.secretRef")
        )
    for entry in entries(spec, "postBuild", "substituteFrom"):
        if entry.get("optional") is True:
            optional.append(_target(entry, namespace))
        else:
            required.append(Input(_target(entry, namespace), "spec.postBuild.substituteFrom"))
    for entry in entries(spec, "valuesFrom"):
        if entry.get("optional") is True:
            optional.append(_target(entry, namespace))
        else:
            key = sys.intern(text(entry, "valuesKey") or "values.yaml")
            required.append(Input(_target(entry, namespace), "spec.valuesFrom", key))
    return tuple(required), tuple(optional)


def _is_marked(by: Mapping[str, tuple[str, ...]], labels: Json, annotations: Json) -> bool:
    return any(
        text(marks, key).lower() in values
        for marks in (labels, annotations)
        for key, values in by.items()
        if key in marks
    )


def ignore_rules(spec: Json) -> tuple[IgnoredPaths, ...]:
    return tuple(
        _ignore_rule(rule) for rule in entries(spec, "ignore") if isinstance(rule.get("paths"), list)
    )


def _ignore_rule(rule: Json) -> IgnoredPaths:
    """A target's fields are Go's regular expressions. We run none: any but `a|b` may match anything."""
    paths, target = tuple(map(str, rule["paths"])), mapping(rule, "target")
    plain = {key: match for key in _SELECTED if (match := _PLAIN_NAMES.fullmatch(text(target, key)))}
    names = tuple(tuple(plain[key][1].split("|")) if key in plain else () for key in _SELECTED)
    is_partial = any(path.startswith("/spec/dependsOn/") for path in paths)
    return IgnoredPaths(paths, names, is_exact=target.keys() == plain.keys() and not is_partial)


def _last_status_write(managers: list[Json]) -> float | None:
    for entry in managers:
        if entry.get("subresource") == "status" and text(entry, "manager").endswith("-controller"):
            return parse_time(entry.get("time"))
    return None


def _checksum(annotations: Json) -> int:
    others = [item for item in annotations.items() if not str(item[0]).startswith(_UNSUMMED_ANNOTATIONS)]
    return zlib.crc32(ascii(others).encode()) if others else 0


def kept_labels(labels: Json) -> Json:
    return _marks(labels, bool)


def kept_annotations(annotations: Json) -> Json:
    return _marks(annotations, _is_kept)


def _is_kept(annotation: str) -> bool:
    return annotation.startswith(_KEPT_ANNOTATIONS) or resembles_ours(annotation)


def _marks(marks: Json, is_kept: Callable[[str], bool]) -> Json:
    kept = {
        key: value
        for key, value in marks.items()
        if isinstance(key, str) and isinstance(value, str) and is_kept(key)
    }
    return shared(kept)


FAILED = "c.type == 'Ready' && c.status == 'False' && c.reason != 'DependencyNotReady'"


def any_condition(test: str) -> str:
    return f"(has(dep.status.conditions) && dep.status.conditions.exists(c, {test}))"


def ready_expr(test: str) -> str:
    return f"has(dep.status) && {test}"
