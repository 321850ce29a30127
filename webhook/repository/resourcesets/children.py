"""The objects that a cluster's ResourceSets apply. Each is rendered as soon as its providers are known."""

import itertools
import json
import math
import re
import zlib
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from webhook.kinds import kind_of, spec_of
from webhook.model.kube.raw import (
    Json,
    annotations_of,
    dig,
    entries,
    labels_of,
    mapping,
    name_of,
    namespace_of,
    ref_of,
    text,
)
from webhook.model.kube.selectors import selects
from webhook.model.objects import Target
from webhook.model.rule import Field
from webhook.repository.contents import Cluster, Delivery, Fault, FileRule, Reason, Unchecked
from webhook.repository.render.output import any_kind_of, applied_object, owner_labels, with_marks
from webhook.repository.render.unrendered import kinds_made_by, kinds_named
from webhook.repository.resourcesets.go_yaml import to_yaml
from webhook.repository.resourcesets.syntax import Unsupported
from webhook.repository.resourcesets.template import TemplateError, TemplateRunner
from webhook.repository.yaml.documents import Broken, read_documents
from webhook.repository.yaml.places import Manifest

_RECONCILE = "fluxcd.controlplane.io/reconcile"

_ACTION = re.compile(r"<<.*>>", re.DOTALL)


class Child(NamedTuple):
    step: int
    manifest: Manifest


class Template(NamedTuple):
    step: int
    field: Field
    content: Json | str


def templates_of(resource_set: Json) -> Iterator[Template]:
    steps: list[tuple[Field, Json]] = [
        (("spec", "steps", index), step) for index, step in enumerate(entries(resource_set, "spec", "steps"))
    ]
    for step, (field, holder) in enumerate(steps or [(("spec",), mapping(resource_set, "spec"))]):
        for index, resource in enumerate(entries(holder, "resources")):
            yield Template(step, (*field, "resources", index), resource)
        if content := text(holder, "resourcesTemplate"):
            yield Template(step, (*field, "resourcesTemplate"), content)


def children_of(resource_set: Manifest, input_sets: list[Json]) -> list[Child]:
    """Of two renderings of one object, the first stands. Raises Unsupported or TemplateError."""
    if not input_sets and entries(resource_set.object, "spec", "inputsFrom"):
        return []
    common = mapping(resource_set.object, "spec", "commonMetadata")
    labels = mapping(common, "labels") | owner_labels(Target(resource_set.kind.name, resource_set.ref))
    runner, children = TemplateRunner(), dict[object, Child]()
    for step, field, content in templates_of(resource_set.object):
        source = content if isinstance(content, str) else to_yaml(content)
        for inputs in input_sets or [{}]:
            for obj in _objects_in(runner.render(source, inputs)):
                if annotations_of(obj).get(_RECONCILE) == "disabled" and (input_sets or source is content):
                    continue
                child = Manifest(
                    any_kind_of(obj),
                    with_marks(obj, labels, mapping(common, "annotations")),
                    resource_set.file,
                    editors=resource_set.editors,
                    final=resource_set.final,
                    template=(resource_set, field),
                )
                if UNKNOWN_ID in f"{child.ref}{dig(obj, 'spec', 'dependsOn')}{dig(obj, 'spec', 'path')}":
                    raise Unsupported("a static provider's id in a name, and only the cluster knows that id")
                if children.setdefault((child.kind, child.ref), Child(step, child)).step != step:
                    raise TemplateError(f"{child.kind} {child.ref} is in two of its steps")
    return list(children.values())


def _objects_in(rendered: str) -> Iterator[Json]:
    for item in read_documents(rendered, "a ResourceSet's output"):
        if isinstance(item, Broken):
            if "${" in rendered:
                raise Unsupported("the value of a variable that is unresolved")
            raise TemplateError(f"a template renders invalid YAML ({item.problem})")
        if not (
            text(item.value, "apiVersion")
            and text(item.value, "kind")
            and dig(item.value, "metadata", "name")
        ):
            raise Unsupported("a template that renders something with no kind or no name")
        yield item.value


class ResourceSetQueue:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._providers: dict[str, Manifest] = {}
        self._seen: set[str] = set()
        self._waiting: list[Manifest] = []
        self._rendered: dict[Manifest, list[str]] = {}

    def add(self, manifest: Manifest) -> None:
        rendering = spec_of(manifest.kind).rendering
        if rendering.gives_inputs:
            self._providers[manifest.ref] = manifest
        elif rendering.has_templates and manifest.ref not in self._seen:
            self._seen.add(manifest.ref)
            self._waiting.append(manifest)

    def render_ready(self, *, last: bool) -> Iterator[tuple[Manifest, list[Child]]]:
        """A selector can match providers that are yet to come, so it waits until nothing else is left."""
        for resource_set in list(self._waiting):
            selects = not all(
                text(item, "name") for item in entries(resource_set.object, "spec", "inputsFrom")
            )
            if selects and not last:
                continue
            try:
                providers = providers_of(resource_set, self._providers.values())
            except Unsupported:
                continue
            self._waiting.remove(resource_set)
            try:
                children = children_of(resource_set, combine_inputs(resource_set, providers))
            except Unsupported as reason:
                self._leave_unchecked(resource_set, f"it uses {reason}")
            except RecursionError:
                self._leave_unchecked(resource_set, "its values nest too deeply")
            except TemplateError as error:
                message = (
                    f"{resource_set.kind} {resource_set.ref}: {error}. Correct the template or the input."
                )
                place = resource_set.place("spec")
                self._cluster.faults.append(Fault(FileRule.BUILD_FAILED, message, place, resource_set.ref))
            else:
                self._rendered[resource_set] = [provider.ref for provider in providers]
                self._cluster.deliveries[Target(resource_set.kind.name, resource_set.ref)] = Delivery(
                    resource_set, [child.manifest for child in children]
                )
                yield resource_set, children
                if selects:
                    return

    def finish(self) -> None:
        for resource_set in (*self._waiting, *self._rendered):
            try:
                providers = providers_of(resource_set, self._providers.values())
            except Unsupported as reason:
                self._leave_unchecked(resource_set, f"it uses {reason}")
                continue
            if [provider.ref for provider in providers] != self._rendered.get(resource_set):
                self._leave_unchecked(
                    resource_set, "it selects providers that come from other sets' selectors"
                )

    def _leave_unchecked(self, resource_set: Manifest, reason: str) -> None:
        contents = [template.content for template in templates_of(resource_set.object)]
        named = kinds_named(json.dumps(contents))
        kinds, refs = kinds_made_by(named), []
        if kinds and not any(isinstance(content, str) for content in contents):
            written = (ref_of(item) for item in contents if isinstance(item, dict) and kind_of(item) in kinds)
            refs = [_ACTION.sub("${}", ref) for ref in written]
        message = f"{resource_set.kind} {resource_set.ref} is not rendered: {reason}"
        self._cluster.gaps.append(
            Unchecked(
                Reason.GENERATED, message, resource_set.place(), bool(named), kinds=kinds, refs=tuple(refs)
            )
        )


def render_loose_sets(cluster: Cluster, rendered: Container[Manifest]) -> None:
    """Add what the ResourceSets among loose files apply. `rendered` came from builds, which did that."""
    queue = ResourceSetQueue(cluster)
    for manifest in cluster.manifests.values():
        if manifest not in rendered or spec_of(manifest.kind).rendering.gives_inputs:
            queue.add(manifest)
    while ready := list(queue.render_ready(last=True)):
        for resource_set, children in ready:
            for step, child in children:
                if kind_of(child.object):
                    cluster.add(child)
                cluster.inventory[
                    applied_object(Target(resource_set.kind.name, resource_set.ref), child, step)
                ] = child
                queue.add(child)
    queue.finish()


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
