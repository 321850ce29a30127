"""The variables that a Kustomization's `postBuild` sees."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from webhook.kinds import spec_of
from webhook.model.kube.raw import Json, annotations_of, dig, entries, labels_of, mapping, ref_of, text
from webhook.model.objects import Target
from webhook.model.rule import Field
from webhook.repository.render.output import any_kind_of
from webhook.repository.render.variables import Variables

_VALID_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_COPY_FROM = "fluxcd.controlplane.io/copyFrom"
_APPLY_POLICY = "kustomize.toolkit.fluxcd.io/ssa"


class _Held(NamedTuple):
    values: dict[str, str | None]
    closed: bool
    """The cluster's copy can have no other key."""
    original: Target | None = None
    """What Flux Operator copies its data from."""


class VariableStore:
    """The ConfigMaps and Secrets rendered so far. Of a Secret only the keys are kept."""

    def __init__(self, given: Mapping[str, str]) -> None:
        self.given = given
        self._held: dict[Target, _Held] = {}

    def learn(self, obj: Json, *, whole: bool = True) -> None:
        """`whole` is False if its build left out a remote file, which may hold more keys."""
        kind = any_kind_of(obj)
        rendering = spec_of(kind).rendering
        if rendering.gives_variables:
            readable = not rendering.confidential and "sops" not in obj
            data = mapping(obj, "data") | mapping(obj, "stringData")
            values = {key: _one_line(value) if readable else None for key, value in data.items()}
            # With a policy such as Merge or IfNotPresent, someone else is meant to write to it too.
            is_shared = text(labels_of(obj) | annotations_of(obj), _APPLY_POLICY).lower() not in (
                "",
                "override",
            )
            original = text(annotations_of(obj), _COPY_FROM)
            # An empty Secret is there for a replicator or a person to fill.
            is_shared |= rendering.confidential and not values
            self._held[Target(kind.name, ref_of(obj))] = _Held(
                values,
                whole and not is_shared,
                Target(kind.name, original) if original else None,
            )

    def lacking(self, kustomization: Json) -> set[Target]:
        return {target for target, _ in _references(kustomization) if not self._find(target)}

    def variables(self, kustomization: Json) -> Variables | None:
        """None where Flux substitutes nothing. The user's values stand in for those that we cannot read."""
        post_build = dig(kustomization, "spec", "postBuild")
        values: dict[str, str | None] = {}
        complete = closed = True
        for target, optional in _references(kustomization):
            held = self._find(target)
            values |= held.values if held else {}
            complete &= optional or held is not None
            closed &= held is not None and held.closed
        values |= {key: _one_line(value) for key, value in mapping(post_build, "substitute").items()}
        certain = bool(values) or not complete or text(post_build, "substituteStrategy") == "Always"
        if closed and not certain:
            return None
        values |= {key: value for key, value in self.given.items() if values.get(key) is None}
        return Variables(values, complete, closed, certain=certain)

    def invalid_names(self, kustomization: Json) -> Iterator[tuple[str, Target | None, Field]]:
        """Each key that Flux refuses as a variable's name, the object that holds it, and the field."""
        for name in mapping(kustomization, "spec", "postBuild", "substitute"):
            if not _VALID_NAME.fullmatch(name) and "${" not in name:
                yield name, None, ("spec", "postBuild", "substitute", name)
        for index, (target, _) in enumerate(_references(kustomization)):
            for name in held.values if (held := self._find(target)) else ():
                if not _VALID_NAME.fullmatch(name) and "${" not in name:
                    yield name, target, ("spec", "postBuild", "substituteFrom", index)

    def _find(self, target: Target) -> _Held | None:
        held = self._held.get(target)
        if held and held.original:
            held = self._held.get(held.original)
        return None if held and held.original else held


def _references(kustomization: Json) -> list[tuple[Target, bool]]:
    namespace = text(kustomization, "metadata", "namespace")
    return [
        (Target(text(item, "kind"), f"{namespace}/{text(item, 'name')}"), item.get("optional") is True)
        for item in entries(kustomization, "spec", "postBuild", "substituteFrom")
    ]


def _one_line(value: object) -> str | None:
    if isinstance(value, dict | list):
        return None
    return (
        str(value).lower()
        if isinstance(value, bool)
        else str("" if value is None else value).replace("\n", "")
    )
