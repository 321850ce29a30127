"""The objects that one ResourceSet applies."""

from collections.abc import Iterator
from typing import NamedTuple

from webhook.model.kube.raw import Json, annotations_of, dig, entries, mapping, text
from webhook.model.objects import Target
from webhook.model.rule import Field
from webhook.repository.render.inventory import any_kind_of, owner_labels
from webhook.repository.render.output import with_marks
from webhook.repository.resourcesets.go_yaml import to_yaml
from webhook.repository.resourcesets.input_sets import UNKNOWN_ID
from webhook.repository.resourcesets.syntax import Unsupported
from webhook.repository.resourcesets.template import TemplateError, TemplateRunner
from webhook.repository.yaml.documents import Broken, read_documents
from webhook.repository.yaml.places import Manifest

_RECONCILE = "fluxcd.controlplane.io/reconcile"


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
