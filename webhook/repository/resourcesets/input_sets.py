"""The sets of inputs that a ResourceSet's templates are run on."""

import itertools
import math
import re
import zlib
from collections.abc import Iterable

from webhook.model.kube.raw import Json, dig, entries, labels_of, mapping, name_of, namespace_of, text
from webhook.model.kube.selectors import selects
from webhook.repository.resourcesets.syntax import Unsupported
from webhook.repository.yaml.places import Manifest

UNKNOWN_ID = "${provider_id}"
"""A static provider's `id` comes from its uid, which only the cluster knows."""

_MOST_PERMUTATIONS = 10_000


def providers_of(resource_set: Manifest, known: Iterable[Manifest]) -> list[Manifest]:
    """In the order in which their inputs are taken. Raises Unsupported if one is not in the files."""
    namespace, chosen = namespace_of(resource_set.ref), set()
    near = [provider for provider in known if namespace_of(provider.ref) == namespace]
    for entry in entries(resource_set.object, "spec", "inputsFrom"):
        if name := text(entry, "name"):
            found = [provider for provider in near if name_of(provider.ref) == name]
        else:
            found = [provider for provider in near if _selects(mapping(entry, "selector"), provider)]
        if not found:
            raise Unsupported(
                f"{f'the provider {name}, which' if name else 'a provider that'} is not in the files"
            )
        chosen.update(found)
    return sorted(chosen, key=lambda provider: provider.ref)


def combine_inputs(resource_set: Manifest, providers: list[Manifest]) -> list[Json]:
    """Raises Unsupported."""
    given = {resource_set: entries(resource_set.object, "spec", "inputs")}
    for provider in providers:
        if text(provider.object, "spec", "type") != "Static":
            raise Unsupported(f"the provider {name_of(provider.ref)}, whose inputs come from outside")
        given[provider] = [mapping(provider.object, "spec", "defaultValues") | {"id": UNKNOWN_ID}]
    if any(None in inputs.values() for sets in given.values() for inputs in sets):
        raise Unsupported("an input that is null")
    given = {
        holder: [inputs | {"provider": _described(holder)} for inputs in sets]
        for holder, sets in given.items()
    }
    strategy = mapping(resource_set.object, "spec", "inputStrategy")
    if text(strategy, "name") in ("", "Flatten"):
        return [inputs for sets in given.values() for inputs in sets]
    if (
        strategy["name"] != "Permute"
        or math.prod(len(sets) or 1 for sets in given.values()) > _MOST_PERMUTATIONS
    ):
        raise Unsupported("an unknown inputStrategy, or too many permutations")
    axes = [
        [(_key_of(holder), index, inputs) for index, inputs in enumerate(sets)]
        for holder, sets in given.items()
        if sets or strategy.get("includeEmptyProviders") is True
    ]
    return [_permutation(chosen) for chosen in itertools.product(*axes) if chosen]


def _permutation(chosen: tuple[tuple[str, int, Json], ...]) -> Json:
    identity = "/".join(f"{key}={index}" for key, index, _ in chosen)
    return {key: inputs for key, _, inputs in chosen} | {"id": str(zlib.adler32(identity.encode()))}


def _key_of(holder: Manifest) -> str:
    if "${" in holder.ref:
        raise Unsupported("the value of a variable that is unresolved")
    return "_".join(re.findall("[a-z0-9]+", name_of(holder.ref)))


def _described(holder: Manifest) -> Json:
    names = {"name": name_of(holder.ref), "namespace": namespace_of(holder.ref)}
    return {"apiVersion": dig(holder.object, "apiVersion"), "kind": holder.kind.name, **names}


def _selects(selector: Json, provider: Manifest) -> bool:
    labels = labels_of(provider.object)
    if "${" in f"{selector}{labels}":
        raise Unsupported("a selector or a label with a variable that is unresolved")
    return selects(selector, labels)
