"""no-provider: a ResourceSet's selector matches no provider, so the set prunes what those inputs made.

It never denies. The same commit may bring the provider, and Flux applies that after the set.
"""

from collections.abc import Iterable, Iterator

from webhook.kinds.resourceset import PROVIDER, RESOURCE_SET, read_resource_set
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, entries, labels_of, name_of, namespace_of, ref_of
from webhook.model.kube.selectors import selects
from webhook.model.names import Action
from webhook.model.rule import Rule
from webhook.rules.registry import Context, declare, manifest_check

NO_PROVIDER = declare(
    Rule(
        "no-provider",
        summary="A ResourceSet's selector matches no provider",
        kinds=(RESOURCE_SET, PROVIDER),
        action=Action.WARN,
        field=("spec", "inputsFrom"),
    )
)


@manifest_check(NO_PROVIDER)
def findings(kind: Kind, obj: Json, context: Context) -> Iterator[Finding]:
    return _on_resource_set(obj, context) if kind == RESOURCE_SET else _on_provider(obj, context)


def _on_resource_set(obj: Json, context: Context) -> Iterator[Finding]:
    ref = ref_of(obj)
    # The audit keeps no set's spec, so there the index has to speak for the object.
    reader = read_resource_set(obj) if context.now is None else context.cluster.resource_sets.get(ref)
    if reader is None or not reader.input_selectors:
        return
    providers = _labels_beside(ref, context).values()
    # A new set in a namespace that has no provider yet is merely early.
    is_early = not (providers or entries(obj, "status", "inventory", "entries"))
    if not is_early and not all(_finds(selector, providers) for selector in reader.input_selectors):
        problem = "a selector in spec.inputsFrom matches no provider, so what those inputs made is deleted."
        fix = "Correct the selector, or the provider's labels."
        yield Finding.of(NO_PROVIDER, RESOURCE_SET, ref, problem, fix, advisory=True)


def _on_provider(obj: Json, context: Context) -> Iterator[Finding]:
    ref, labels = ref_of(obj), labels_of(obj)
    before = labels_of(context.cluster.providers.get(ref, obj))
    if before == labels:
        return
    after = (_labels_beside(ref, context) | {ref: labels}).values()
    for reader in context.cluster.resource_sets.values():
        if namespace_of(reader.ref) == namespace_of(ref) and any(
            selects(selector, before) and not _finds(selector, after) for selector in reader.input_selectors
        ):
            problem = (
                f"with these labels a selector of ResourceSet {name_of(reader.ref)} matches no provider, "
                "so what those inputs made is deleted."
            )
            fix, field = "Correct the labels.", ("metadata", "labels")
            yield Finding.of(
                NO_PROVIDER, PROVIDER, ref, problem, fix, field=field, key=reader.ref, advisory=True
            )


def _labels_beside(ref: str, context: Context) -> dict[str, Json]:
    """Of the providers in an object's namespace."""
    providers = context.cluster.providers.items()
    return {other: labels_of(raw) for other, raw in providers if namespace_of(other) == namespace_of(ref)}


def _finds(selector: Json, providers: Iterable[Json]) -> bool:
    return any(selects(selector, labels) for labels in providers)
