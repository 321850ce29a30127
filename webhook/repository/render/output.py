"""The objects in a build's output, and their lines in the inventory. Only the needed parts are parsed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from webhook.kinds import KINDS_BY_NAME, SPECS
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.kinds import CRD, Kind
from webhook.model.kube.raw import (
    Json,
    annotations_of,
    labels_of,
    mapping,
    name_of,
    namespace_of,
    ref_of,
    text,
)
from webhook.model.kube.yamltext import is_well_formed
from webhook.model.objects import OWNER_LABELS, ApiKind, AppliedObject, Target
from webhook.repository.render.variables import Expansion, Variables, expand, substitute, unresolved_in
from webhook.repository.yaml.documents import Document, read_documents
from webhook.repository.yaml.places import Manifest

_READ_WHOLE = {kind.name for kind in SPECS}
_ORIGIN = "config.kubernetes.io/origin"
_SUBSTITUTE = "kustomize.toolkit.fluxcd.io/substitute"

# kustomize prints every object in one layout, so these need no parser.
_KIND = re.compile(r"^kind: (.+)$", re.MULTILINE)
_HEAD = re.compile(r"^(?:apiVersion|kind|metadata|sops):.*\n(?:(?: .*)?\n)*+", re.MULTILINE)
_DEFINED = re.compile(r"^  (?:group|names|scope):.*\n(?:   .*\n)*+", re.MULTILINE)
_HELM_VALUES = re.compile(r"^  values:\n(?:(?:   .*)?\n)*+", re.MULTILINE)
_PLAIN_ORIGIN = re.compile(r"path: ([\w./-]+\.\w+)\n")
_FLUX_OBJECT = re.compile(r"apiVersion: \S*fluxcd\.(?:controlplane\.)?io/")
_ENVIRONMENT = re.compile(r"^[ -]+env:$", re.MULTILINE)

_KNOWN = {(kind.group, kind.name): kind for kind in (*SPECS, CRD)}


class SubstitutionError(Exception):
    """The values of the variables turn the object into something that is not YAML."""


class Substituted(NamedTuple):
    object: Json | None
    """None if it is no longer YAML."""
    expansion: Expansion


@dataclass
class Built:
    """One object before `postBuild`. Clusters that share a base share these, and what is parsed of them."""

    text: str
    _substituted: dict[object, Substituted] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def object(self) -> Json:
        return _parse(_needed_part(self.text)) or {}

    @property
    def target(self) -> Target:
        return Target(text(self.object, "kind"), ref_of(self.object))

    @cached_property
    def origin(self) -> str:
        """Its file, from the folder that was built. For a generated object, the kustomization."""
        written = text(annotations_of(self.object), _ORIGIN)
        if plain := _PLAIN_ORIGIN.fullmatch(written):
            return plain[1]
        origin = _parse(written)
        return text(origin, "path") or text(origin, "configuredIn")

    @cached_property
    def opts_out(self) -> bool:
        if _SUBSTITUTE not in self.text:
            return False
        marks = (labels_of(self.object), annotations_of(self.object))
        return any(held.get(_SUBSTITUTE) == "disabled" for held in marks)

    @cached_property
    def has_variables(self) -> bool:
        return ("${" in self.text or "$$" in self.text) and not self.opts_out

    def substituted(self, variables: Variables | None) -> Substituted:
        if not (variables and self.has_variables):
            return Substituted(self.object, Expansion(self.text))
        used = tuple(variables.values.get(name, False) for name in self._names)
        key = (used, variables.complete, variables.closed, variables.unset_is_empty)
        if key not in self._substituted:
            expansion = expand(self.text, variables)
            obj = _read_expanded(expansion.text)
            if obj is None and "${" in expansion.text:
                # An unresolved variable may be the quote that the value beside it needs.
                lines = ((line, substitute(line, variables)) for line in self.text.split("\n"))
                obj = _read_expanded("\n".join(old if "${" in new else new for old, new in lines))
            self._substituted[key] = Substituted(obj, expansion)
        return self._substituted[key]

    def finish(self, variables: Variables | None, labels: Json, annotations: Json) -> Json:
        """The object as Flux applies it. Raises SubstitutionError."""
        obj = self.substituted(variables).object
        if obj is None:
            raise SubstitutionError
        return with_marks(obj, labels, annotations)

    @cached_property
    def _names(self) -> list[str]:
        return unresolved_in(self.text)


def with_marks(obj: Json, labels: Json, annotations: Json) -> Json:
    own = {key: value for key, value in annotations_of(obj).items() if key != _ORIGIN}
    marks = {"labels": labels_of(obj) | labels, "annotations": own | annotations}
    return obj | {"metadata": mapping(obj, "metadata") | marks}


def read_output(output: str) -> Iterator[Built]:
    for part in output.split("\n---\n"):
        if _KIND.search(part):
            yield Built(part if part.endswith("\n") else f"{part}\n")


def _read_expanded(content: str) -> Json | None:
    # A container's environment is where a variable most often turns text into a number.
    has_environment = _ENVIRONMENT.search(content) and "\n  values:\n" not in content
    needed = content if has_environment else _needed_part(content)
    return _parse(needed) if needed == content or is_well_formed(content) else None


def _needed_part(whole: str) -> str:
    kind = match[1] if (match := _KIND.search(whole)) else ""
    if kind in _READ_WHOLE or _FLUX_OBJECT.match(whole):
        return _HELM_VALUES.sub("", whole)
    defined = ["spec:\n", *_DEFINED.findall(whole)] if kind == CRD.name else []
    return "".join([*_HEAD.findall(whole), *defined])


def _parse(content: str) -> Json | None:
    first = next(read_documents(content, "kustomize's output"), None)
    return first.value if isinstance(first, Document) and isinstance(first.value, dict) else None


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
    skipped = is_skipped(obj, owner)
    return AppliedObject(
        owner,
        kind.group,
        kind.name,
        manifest.ref,
        step,
        defined,
        prunable=not (skipped or tells(obj, owner, "prune", "disabled")),
        overwrites=not (
            skipped or (owner.kind == KUSTOMIZATION.name and tells(obj, owner, "ssa", "ifnotpresent"))
        ),
    )


def is_skipped(obj: Json, owner: Target) -> bool:
    """Whether its owner neither applies nor deletes it."""
    return owner.kind == KUSTOMIZATION.name and (
        tells(obj, owner, "reconcile", "disabled") or tells(obj, owner, "ssa", "ignore")
    )


def tells(obj: Json, owner: Target, name: str, value: str) -> bool:
    """Each applier reads only the labels and annotations under its own API group."""
    key = f"{KINDS_BY_NAME[owner.kind].group}/{name}"
    return any(
        key in marks and text(marks, key).lower() == value for marks in (labels_of(obj), annotations_of(obj))
    )
