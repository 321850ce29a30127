"""The objects in a build's output that a rule, or another build, needs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from webhook.kinds import SPECS
from webhook.model.kinds import CRD
from webhook.model.raw import Json, annotations_of, labels_of, mapping, text
from webhook.repository.render.variables import Variables, substitute
from webhook.repository.yaml.documents import Document, read_documents

_NEEDED = {
    *(kind.name for kind in SPECS),
    "ArtifactGenerator",
}
_ORIGIN = "config.kubernetes.io/origin"
_SUBSTITUTE = "kustomize.toolkit.fluxcd.io/substitute"

# kustomize prints every object in one layout, so these need no parser.
_KIND = re.compile(r"^kind: (\w+)$", re.MULTILINE)
_HEAD = re.compile(r"^(?:apiVersion|kind|metadata):.*\n(?:(?: .*)?\n)*+", re.MULTILINE)
_DEFINED = re.compile(r"^  (?:group|names):.*\n(?:   .*\n)*+", re.MULTILINE)
_HELM_VALUES = re.compile(r"^  values:\n(?:(?:   .*)?\n)*+", re.MULTILINE)


class SubstitutionError(Exception):
    """The values of the variables turn the object into something that is not YAML."""


@dataclass
class Built:
    """One object before `postBuild`."""

    text: str

    @cached_property
    def object(self) -> Json:
        return _parse(self.text) or {}

    @property
    def origin(self) -> str:
        """Its file, from the folder that was built. Empty for a generated object."""
        return text(_parse(text(annotations_of(self.object), _ORIGIN)), "path")

    @property
    def has_variables(self) -> bool:
        marks = (labels_of(self.object), annotations_of(self.object))
        return "$" in self.text and all(held.get(_SUBSTITUTE) != "disabled" for held in marks)

    def finish(self, variables: Variables | None, labels: Json, annotations: Json) -> Json:
        """The object as Flux applies it. Raises SubstitutionError."""
        obj: Json | None = self.object
        if variables and self.has_variables:
            obj = _parse(substitute(self.text, variables))
        if obj is None:
            raise SubstitutionError
        own = {key: value for key, value in annotations_of(obj).items() if key != _ORIGIN}
        marks = {"labels": labels_of(obj) | labels, "annotations": own | annotations}
        return obj | {"metadata": mapping(obj, "metadata") | marks}


def read_output(output: str) -> Iterator[Built]:
    for part in output.split("\n---\n"):
        kind, whole = _KIND.search(part), part if part.endswith("\n") else f"{part}\n"
        if kind and kind[1] not in _NEEDED:
            defined = ["spec:\n", *_DEFINED.findall(whole)] if kind[1] == CRD.name else []
            yield Built("".join([*_HEAD.findall(whole), *defined]))
        elif kind:
            yield Built(_HELM_VALUES.sub("", whole) if kind[1] == "HelmRelease" else whole)


def _parse(content: str) -> Json | None:
    first = next(read_documents(content, "kustomize's output"), None)
    return first.value if isinstance(first, Document) and isinstance(first.value, dict) else None
