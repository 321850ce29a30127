"""unguarded-provider: a ResourceSet can see a new provider before its first export, and prune all it applied.

It is for the sets that get no guard from us: see provider_guard.py.

It never denies. Flux applies a ResourceSet before its provider, so a denial could wedge the commit. For the
same reason the write of either object is warned: whichever comes second finds the other one stored.
"""

from collections.abc import Iterator

from webhook.kinds.resourceset import PROVIDER, RESOURCE_SET, read_resource_set
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, entries, labels_of, name_of, namespace_of, ref_of
from webhook.model.kube.selectors import selects
from webhook.model.names import Action
from webhook.model.objects import FluxObject, Target
from webhook.model.rule import Field, Rule
from webhook.rules.providers.guard import missing_guards, wants_guards
from webhook.rules.registry import Context, declare, manifest_check
from webhook.rules.schedule.window import window_of

UNGUARDED_PROVIDER = declare(
    Rule(
        "unguarded-provider",
        summary="A ResourceSet does not wait for its provider's first export",
        kinds=(RESOURCE_SET, PROVIDER),
        action=Action.WARN,
        field=("spec",),
    )
)

_GUARD = "ready: true and readyExpr: has(status.lastExportedRevision)"
# An expression of the user's own that reads either field is taken for a guard.
_EXPORT_FIELDS = ("lastExportedRevision", "exportedInputs")


@manifest_check(UNGUARDED_PROVIDER)
def findings(kind: Kind, obj: Json, context: Context) -> Iterator[Finding]:
    """`check` reports each pair once, on the ResourceSet. The audit does so on the provider."""
    if kind == RESOURCE_SET:
        if context.now is None:
            yield from _on_resource_set(obj, context)
    elif not context.in_files and _has_window(obj):
        yield from _on_provider(obj, context)


def _on_resource_set(obj: Json, context: Context) -> Iterator[Finding]:
    reader, providers = read_resource_set(obj), context.cluster.providers
    risky = {
        ref: field
        for ref, provider in providers.items()
        if (field := _field_that_reads(reader, ref, labels_of(provider))) and _has_window(provider)
    }
    if entries(obj, "status", "inventory", "entries"):
        # It has a workload to lose, and a provider that does not exist yet is about to be new.
        risky |= {ref: field for ref, field in _named_providers(reader).items() if ref not in providers}
    for ref, field in sorted(risky.items()):
        if not _is_guarded(reader, ref, context):
            problem = f"it can prune its objects while provider {name_of(ref)} is new and empty."
            fix = f"Add a dependsOn entry for {ref} with {_GUARD}."
            yield Finding.of(
                UNGUARDED_PROVIDER,
                RESOURCE_SET,
                reader.ref,
                problem,
                fix,
                field=field,
                key=ref,
                advisory=True,
            )


def _on_provider(obj: Json, context: Context) -> Iterator[Finding]:
    ref = ref_of(obj)
    for reader in context.cluster.resource_sets.values():
        if _field_that_reads(reader, ref, labels_of(obj)) and not _is_guarded(reader, ref, context):
            problem = f"ResourceSet {name_of(reader.ref)} can prune its objects while this is new and empty."
            fix = f"Give it a dependsOn entry with {_GUARD}."
            yield Finding.of(UNGUARDED_PROVIDER, PROVIDER, ref, problem, fix, key=reader.ref, advisory=True)


def _has_window(provider: Json) -> bool:
    return bool(window_of(provider) or entries(provider, "spec", "schedule"))


def _field_that_reads(reader: FluxObject, provider: str, labels: Json) -> Field | None:
    if namespace_of(provider) != namespace_of(reader.ref):
        return None
    selected = any(selects(selector, labels) for selector in reader.input_selectors)
    return _named_providers(reader).get(provider) or (("spec", "inputsFrom") if selected else None)


def _named_providers(reader: FluxObject) -> dict[str, Field]:
    return {need.target.ref: need.field for need in reader.requirements if "inputsFrom" in need.field}


def _is_guarded(reader: FluxObject, provider: str, context: Context) -> bool:
    is_about_to_be = wants_guards(context.settings.spec) and provider in missing_guards(reader)
    return is_about_to_be or any(
        need.target == Target(PROVIDER.name, provider) and field in need.ready_expr
        for need in reader.requirements
        for field in _EXPORT_FIELDS
    )
