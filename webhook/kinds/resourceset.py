"""Flux Operator's ResourceSet, and the provider of its inputs."""

from collections.abc import Iterator

from webhook.kinds.flux import dependencies_of, read_object
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.kinds.spec import Injection, KindSpec, Reconciler, Rendering
from webhook.model.kinds import Kind
from webhook.model.kube.duration import parse_duration
from webhook.model.kube.raw import Json, annotations_of, entries, mapping, ref_of, text
from webhook.model.objects import FluxObject, Requirement, Target

RESOURCE_SET = Kind("fluxcd.controlplane.io", "ResourceSet", "resourcesets")
PROVIDER = Kind("fluxcd.controlplane.io", "ResourceSetInputProvider", "resourcesetinputproviders")


def is_ready(obj: FluxObject) -> bool:
    """As Flux Operator and a health check both judge it."""
    ready = obj.progress.condition("Ready")
    return bool(ready and ready.status == "True" and ready.generation in (0, obj.generation))


SPECS = (
    KindSpec(
        kind=RESOURCE_SET,
        short_name="rset",
        rendering=Rendering(has_templates=True),
        judged=True,
        injections=(Injection.PROVIDER_GUARD,),
        woken=True,
        reconciler=Reconciler(name="flux-operator", workers=10, backs_off=True, is_ready=is_ready),
    ),
    KindSpec(
        kind=PROVIDER, rendering=Rendering(gives_inputs=True), judged=True, injections=(Injection.SCHEDULE,)
    ),
)

GUARD_EXPR = "has(status.lastExportedRevision) // added by fluxward"
"""The readyExpr of the `dependsOn` entries that we add. Its comment tells them from the user's."""

RECONCILE = "fluxcd.controlplane.io/reconcile"
_DEFAULT_INTERVAL, _DEFAULT_TIMEOUT = 60 * 60, 5 * 60
_TEMPLATE = "<<"


def read_resource_set(obj: Json) -> FluxObject:
    """Its metadata, status and `wait` read like a Kustomization's. Annotations hold its other settings."""
    spec, annotations = mapping(obj, "spec"), annotations_of(obj)
    found = read_object(RESOURCE_SET, obj | {"spec": {"wait": spec.get("wait")}})
    found.suspended = text(annotations, RECONCILE).lower() == "disabled"
    found.prunes = True
    found.interval = parse_duration(annotations.get(f"{RECONCILE}Every")) or _DEFAULT_INTERVAL
    timeout = parse_duration(annotations.get(f"{RECONCILE}Timeout")) or _DEFAULT_TIMEOUT
    found.timeout = (
        sum(parse_duration(step.get("timeout")) or timeout for step in entries(spec, "steps")) or timeout
    )
    found.requirements = tuple(_requirements(spec, text(obj, "metadata", "namespace")))
    selectors = (entry.get("selector") for entry in entries(spec, "inputsFrom") if not entry.get("name"))
    found.input_selectors = tuple(selector for selector in selectors if isinstance(selector, dict))
    found.steps = tuple(
        tuple(map(_target_of, _named_resources(step))) for step in entries(spec, "steps") or [spec]
    )
    return found


def _requirements(spec: Json, namespace: str) -> Iterator[Requirement]:
    """A guard of ours is in no file, so it counts as part of the `inputsFrom` entry that it is for."""
    guarded = set()
    for index, entry in enumerate(entries(spec, "dependsOn")):
        target = Target(text(entry, "kind"), f"{text(entry, 'namespace')}/{text(entry, 'name')}")
        # Without `ready`, the operator ignores readyExpr. With it, readyExpr replaces the usual check.
        checked = entry.get("ready") is True
        expression = text(entry, "readyExpr") if checked else ""
        if expression == GUARD_EXPR:
            guarded.add(target)
            continue
        field = ("spec", "dependsOn", index)
        yield Requirement(target, text(entry, "apiVersion"), field, checked and not expression, expression)
    for index, entry in enumerate(entries(spec, "inputsFrom")):
        if name := text(entry, "name"):
            target = Target(PROVIDER.name, f"{namespace}/{name}")
            guard = GUARD_EXPR if target in guarded else ""
            yield Requirement(target, f"{PROVIDER.group}/v1", ("spec", "inputsFrom", index), ready_expr=guard)


def named_resources(obj: Json) -> list[Json]:
    """The objects in a ResourceSet's spec whose names no template hides. Their other fields may have some."""
    spec = mapping(obj, "spec")
    return [resource for step in entries(spec, "steps") or [spec] for resource in _named_resources(step)]


def _target_of(resource: Json) -> Target:
    return Target(text(resource, "kind"), ref_of(resource))


def _named_resources(step: Json) -> Iterator[Json]:
    """A resource with the `reconcile` annotation may be left out, depending on the inputs."""
    for resource in entries(step, "resources"):
        if _TEMPLATE not in str(_target_of(resource)) and RECONCILE not in annotations_of(resource):
            yield resource


def planned_dependencies(obj: Json) -> dict[Target, tuple[str, ...]]:
    """Of each Kustomization and HelmRelease in a ResourceSet's spec, unless a template hides them."""
    return {
        _target_of(resource): dependencies_of(kind, resource)
        for resource in named_resources(obj)
        for kind in (KUSTOMIZATION, HELM_RELEASE)
        if (text(resource, "apiVersion").partition("/")[0], resource.get("kind")) == (kind.group, kind.name)
        and isinstance(spec := resource.get("spec"), dict)
        and _TEMPLATE not in str(spec.get("dependsOn"))
    }
