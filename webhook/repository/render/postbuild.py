"""The variables that a Kustomization's `postBuild` sees."""

from collections.abc import Mapping

from webhook.model.objects import Target
from webhook.model.raw import Json, dig, entries, mapping, ref_of, text
from webhook.repository.render.variables import Variables

_HOLDERS = ("ConfigMap", "Secret")


class VariableStore:
    """The ConfigMaps and Secrets rendered so far. Of a Secret only the keys are kept."""

    def __init__(self, given: Mapping[str, str]) -> None:
        self.given = given
        self._held: dict[Target, dict[str, str | None]] = {}

    def learn(self, obj: Json) -> None:
        kind = text(obj, "kind")
        if kind in _HOLDERS and text(obj, "apiVersion") == "v1":
            readable = kind == "ConfigMap" and "sops" not in obj
            data = mapping(obj, "data") | mapping(obj, "stringData")
            self._held[Target(kind, ref_of(obj))] = {
                key: _one_line(value) if readable else None for key, value in data.items()
            }

    def lacking(self, kustomization: Json) -> set[Target]:
        return {target for target, _ in _references(kustomization) if target not in self._held}

    def variables(self, kustomization: Json) -> Variables | None:
        """None where Flux substitutes nothing. The user's values stand in for those that we cannot read."""
        post_build = dig(kustomization, "spec", "postBuild")
        values: dict[str, str | None] = {}
        complete = True
        for target, optional in _references(kustomization):
            values |= self._held.get(target, {})
            complete &= optional or target in self._held
        values |= {key: _one_line(value) for key, value in mapping(post_build, "substitute").items()}
        if not (values or self.lacking(kustomization) or text(post_build, "substituteStrategy") == "Always"):
            return None
        values |= {key: value for key, value in self.given.items() if values.get(key) is None}
        return Variables(values, complete)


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
