"""Reading a policy that is already in the cluster, and that a later release may have accepted.

After a rollback, or during a rollout, it can have fields and rules that this release lacks. Discarding it for
that would put the defaults in force, and those enforce what the policy may have turned off.
"""

from typing import Any, NamedTuple

from pydantic import ValidationError

from webhook.model.kube.raw import Json, dig, mapping
from webhook.model.rule import Field
from webhook.model.stored.policy import FluxwardPolicy, PolicySpec
from webhook.rules.policy import parse_policy
from webhook.rules.registry import all_rules


class StoredPolicy(NamedTuple):
    spec: PolicySpec
    ignored: tuple[Field, ...]
    """The fields and rule names that this release does not know."""


def parse_stored_policy(obj: Json) -> StoredPolicy:
    """Raises PolicyError if a field that this release knows has a bad value."""
    return _parse_without({"spec": obj.get("spec")}, _unknown_names(obj))


def parse_edited_policy(obj: Json, old: Json | None) -> StoredPolicy:
    """An unknown name that the edit adds is most likely a typo, so that one raises PolicyError."""
    stored = {_without_indexes(field) for field in _unknown_names(old or {})}
    return _parse_without(
        obj, tuple(field for field in _unknown_names(obj) if _without_indexes(field) in stored)
    )


def _parse_without(obj: Json, ignored: tuple[Field, ...]) -> StoredPolicy:
    removed = {_to_remove(field) for field in ignored}
    return StoredPolicy(parse_policy(_without(obj, removed)), ignored)


def _without(value: Any, fields: set[Field]) -> Any:
    if not fields:
        return value
    kept = {
        key: _without(item, {field[1:] for field in fields if field[0] == key})
        for key, item in (value.items() if isinstance(value, dict) else enumerate(value))
        if (key,) not in fields
    }
    return kept if isinstance(value, dict) else list(kept.values())


def _unknown_names(obj: Json) -> tuple[Field, ...]:
    document = {"spec": obj.get("spec")}
    return (*_unknown_fields(document), *_unknown_rules(document))


def _unknown_fields(document: Json) -> list[Field]:
    try:
        FluxwardPolicy.model_validate(document)
    except ValidationError as error:
        return [problem["loc"] for problem in error.errors() if problem["type"] == "extra_forbidden"]
    return []


def _unknown_rules(document: Json) -> list[Field]:
    overrides = dig(document, "spec", "overrides")
    layers: dict[Field, Any] = {("spec",): document["spec"]}
    if isinstance(overrides, list):
        layers |= {("spec", "overrides", index): layer for index, layer in enumerate(overrides)}
    return [
        (*where, "lint", name)
        for where, layer in layers.items()
        for name in mapping(layer, "lint")
        if name not in all_rules()
    ]


def _to_remove(field: Field) -> Field:
    """Without one of its conditions a `match` would take in more objects, so its whole entry goes."""
    return field[:-2] if field[-2] == "match" and isinstance(field[-3], int) else field


def _without_indexes(field: Field) -> Field:
    return tuple(step for step in field if isinstance(step, str))
