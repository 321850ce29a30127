"""Mistakes that the API server would reject before any rule ran. Unreported, each would hide an edge."""

from collections.abc import Iterator
from itertools import takewhile

from webhook.kinds import FLUX_KINDS
from webhook.model.findings import Finding
from webhook.model.raw import Json, annotations_of, dig, labels_of
from webhook.model.rule import Field, field_name
from webhook.repository.contents import Fault, FileRule, Reason, Unchecked
from webhook.repository.render.variables import unresolved_in
from webhook.repository.yaml.places import Manifest

_QUOTE_IT = "must be text. Put it in quotes: YAML reads off, no and 123 as other types"


def check_shape(manifest: Manifest) -> Iterator[Fault]:
    for field, problem in _problems(manifest):
        message = f"{manifest.kind} {manifest.ref.removeprefix('/')}: {field_name(field)} {problem}."
        yield Fault(FileRule.INVALID_FILE, message, manifest.place(*field), manifest.ref)


def unresolved_names(manifest: Manifest) -> Iterator[Unchecked]:
    """Variables left in the object's name or in its dependencies."""
    listed = dig(manifest.object, "spec", "dependsOn")
    fields: dict[Field, object] = {("metadata", "name"): manifest.ref, ("spec", "dependsOn"): listed}
    for index, entry in enumerate(listed if isinstance(listed, list) else []):
        named = f"{dig(entry, 'namespace')}/{dig(entry, 'name')}"
        fields["spec", "dependsOn", index] = named if isinstance(entry, dict) else entry
    for field, value in fields.items():
        if isinstance(value, str) and "${" in value:
            yield _unresolved(manifest, field, value)


def unresolved_value(finding: Finding, manifest: Manifest) -> Unchecked | None:
    """A value that a rule calls invalid only because it still holds a variable."""
    field = finding.field
    keys = map(str, takewhile(lambda step: isinstance(step, str), field))
    value = str(dig(manifest.object, *keys)) if finding.rule.judges_a_value else ""
    return _unresolved(manifest, field, value) if "${" in value else None


def _unresolved(manifest: Manifest, field: Field, value: str) -> Unchecked:
    name = ".".join(step for step in field if isinstance(step, str))
    message = (
        f"{manifest.kind} {manifest.ref.removeprefix('/')}: {', '.join(unresolved_in(value))} "
        f"in {name} is unresolved. Give it with --set"
    )
    return Unchecked(Reason.UNRESOLVED_VARIABLE, message, manifest.place(*field), hides=False)


def _problems(manifest: Manifest) -> Iterator[tuple[Field, str]]:
    obj = manifest.object
    if not dig(obj, "metadata", "generateName"):
        yield from _name_problems(obj.get("metadata"), ("metadata",))
    for holder, marks in (("labels", labels_of(obj)), ("annotations", annotations_of(obj))):
        for key, value in marks.items():
            if key.startswith("fluxward.io/") and not isinstance(value, str | None):
                yield ("metadata", holder, key), _QUOTE_IT
    listed = dig(obj, "spec", "dependsOn") if manifest.kind in FLUX_KINDS else None
    if isinstance(listed, list):
        for index, entry in enumerate(listed):
            if isinstance(entry, dict):
                yield from _name_problems(entry, ("spec", "dependsOn", index))
            elif not _is_variable(entry):
                yield ("spec", "dependsOn", index), 'must be a mapping. Write it as "- name: NAME"'
    elif listed is not None and not _is_variable(listed):
        yield ("spec", "dependsOn"), 'must be a list. Write each entry as "- name: NAME"'


def _name_problems(holder: Json | None, field: Field) -> Iterator[tuple[Field, str]]:
    if dig(holder, "name") in (None, ""):
        yield (*field, "name"), "is missing. Add it"
    for key in ("name", "namespace"):
        if not isinstance(dig(holder, key), str | None):
            yield (*field, key), _QUOTE_IT


def _is_variable(value: object) -> bool:
    return isinstance(value, str) and "${" in value
