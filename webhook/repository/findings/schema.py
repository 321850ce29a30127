"""Flux's objects, validated against the CRDs that the files install. The CRDs' CEL rules are not run."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from webhook.kinds import FLUX_KINDS
from webhook.model.findings import quote
from webhook.model.kube.raw import Json, dig, entries, mapping, text
from webhook.model.rule import Field
from webhook.repository.yaml.documents import sound_documents
from webhook.repository.yaml.loose import odd_space_in
from webhook.repository.yaml.places import Manifest
from webhook.rules.near_names import names_near

if TYPE_CHECKING:
    from jsonschema_rs import Draft4Validator, ValidationError

# Descriptions are most of a CRD, and a status is not in the files. Neither is worth parsing.
_UNUSED = re.compile(
    r"^( +)(?:description: \S.*|status:(?=\n +(?:default|description):))\n(?:(?:\1 .*)?\n)*+", re.M
)
# No other keyword is passed on, so a `$ref` cannot make the library fetch anything.
_KEYWORDS = (
    "type",
    "enum",
    "pattern",
    "minimum",
    "maximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
)
_TYPES = {
    "string": "text. Put it in quotes",
    "boolean": "true or false, with no quotes",
    "integer": "a whole number, with no quotes",
    "number": "a number, with no quotes",
    "array": "a list",
    "object": "a mapping",
}
_LIMITS = {
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
    "minLength": "must have a length of at least {}",
    "maxLength": "must have a length of at most {}",
    "minItems": "must have at least {} entries",
    "maxItems": "must have at most {} entries",
}


class _Checker(NamedTuple):
    schema: Json
    validator: "Draft4Validator"


@lru_cache(maxsize=256)
def served_versions(crd: str) -> dict[str, Json]:
    """The schema of each version in a CRD's text, with the stored one first."""
    documents = sound_documents(_UNUSED.sub("", crd), "a CRD") or sound_documents(crd, "a CRD")
    versions = entries(documents[0].value, "spec", "versions") if documents else []
    return {
        text(version, "name"): mapping(version, "schema", "openAPIV3Schema")
        for version in sorted(versions, key=lambda version: not version.get("storage"))
        if version.get("served")
    }


def schema_problems(manifest: Manifest, crd: str, *, by_flux: bool) -> Iterator[tuple[Field, str]]:
    """No problem quotes a value, which may be secret. A null fails only a server-side apply."""
    checker = _checker(crd, text(manifest.object, "apiVersion").rpartition("/")[2])
    if checker is None:
        return
    written = {key: value for key, value in manifest.object.items() if key not in ("metadata", "status")}
    try:
        errors = list(checker.validator.iter_errors(written))
    except ValueError:  # it nests deeper than the library goes
        return
    for error in errors:
        field = tuple(error.instance_path)
        holder = mapping(checker.schema, *map(str, error.schema_path[:-1]))
        # shape.py has more to say of `dependsOn`, and a variable may yet become anything.
        is_entry = manifest.kind in FLUX_KINDS and field[:2] == ("spec", "dependsOn")
        if error.instance is None:
            if by_flux and error.kind.name == "type" and not holder["nullable"]:
                yield field, "is empty, which Flux's apply refuses. Give it a value, or remove it"
        elif not is_entry and not (isinstance(error.instance, str) and "${" in error.instance):
            yield from _explained(error, field, holder)


@lru_cache(maxsize=256)
def _checker(crd: str, version: str) -> _Checker | None:
    if not (written := served_versions(crd).get(version)):
        return None
    import jsonschema_rs  # a repository without Flux's CRDs need not wait for this

    schema = _json_schema(written)
    schema["properties"] = mapping(schema, "properties") | {"apiVersion": {}, "kind": {}}
    try:
        return _Checker(
            schema, jsonschema_rs.Draft4Validator(schema, pattern_options=jsonschema_rs.RegexOptions())
        )
    except ValueError:  # the API server would refuse such a CRD
        return None


def _json_schema(written: Json) -> Json:
    """Server-side apply refuses a field that the schema lacks, and fills in defaults first."""
    schema = {key: written[key] for key in _KEYWORDS if key in written}
    schema["nullable"] = bool(written.get("nullable")) or "default" in written
    if fields := mapping(written, "properties"):
        schema["properties"] = {name: _json_schema(mapping(fields, name)) for name in fields}
        schema["additionalProperties"] = bool(written.get("x-kubernetes-preserve-unknown-fields"))
        listed = written.get("required")
        wanted = [name for name in fields if isinstance(listed, list) and name in listed]
        if required := [name for name in wanted if dig(fields, name, "default") is None]:
            schema["required"] = required
    return schema | {
        key: _json_schema(part)
        for key in ("items", "additionalProperties")
        if (part := mapping(written, key))
    }


def _explained(error: "ValidationError", field: Field, holder: Json) -> Iterator[tuple[Field, str]]:
    keyword, details = error.kind.name, error.kind.as_dict()
    known = mapping(holder, "properties")
    if keyword == "additionalProperties":
        for key in details["unexpected"]:
            near = [name for name in known if name.lower() == key.lower()] or names_near(key, known)
            fix = f"Did you mean {near[0]}?" if near else "Check its indentation, and your version of Flux"
            yield (*field, key), f"is not a field of Flux's CRD. {odd_space_in(key).capitalize() or fix}"
    elif keyword == "required":
        # A misspelt key is one mistake.
        unknown = [key for key in mapping(error.instance) if key not in known]
        if not names_near(details["property"], unknown):
            yield (*field, details["property"]), "is missing, and Flux's CRD requires it. Add it"
    elif keyword == "type":
        yield field, f"must be {_TYPES.get(holder['type'], holder['type'])}"
    elif keyword == "enum":
        yield field, f"must be one of {', '.join(map(str, holder['enum']))}"
    elif keyword == "pattern":
        is_duration = "ms|s|m" in holder["pattern"]
        units = "ms, s, m or h" if "|h" in holder["pattern"] else "ms, s or m"
        yield (
            field,
            f"must be a duration in {units}" if is_duration else f"must match {quote(holder['pattern'])}",
        )
    elif keyword in _LIMITS:
        yield field, _LIMITS[keyword].format(holder[keyword])
