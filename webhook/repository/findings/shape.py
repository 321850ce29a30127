"""Mistakes that the API server would reject before any rule ran. Unreported, many would hide an edge."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import Any
from unicodedata import normalize

from webhook.kinds import FLUX_KINDS, SPECS, spec_of
from webhook.kinds.flux import TYPED_FIELDS, names_own_kind
from webhook.model.findings import Finding, quote
from webhook.model.kinds import Kind
from webhook.model.kube.raw import (
    Json,
    annotations_of,
    dig,
    entries,
    labels_of,
    mapping,
    name_of,
    namespace_of,
)
from webhook.model.rule import Field, field_name
from webhook.repository.contents import Fault, FileRule, Reason, Unchecked
from webhook.repository.findings.schema import schema_problems
from webhook.repository.flux_setup import READY_EXPR_SINCE, FluxSetup
from webhook.repository.render.variables import unresolved_in
from webhook.repository.yaml.loose import odd_space_in
from webhook.repository.yaml.places import Manifest
from webhook.rules.holds.window_overridden import WINDOW_OVERRIDDEN
from webhook.rules.inject.invalid_annotation import INVALID_ANNOTATION
from webhook.rules.lint.invalid_duration import INVALID_DURATION
from webhook.rules.lint.invalid_policy import INVALID_POLICY
from webhook.rules.lint.unknown_annotation import UNKNOWN_ANNOTATION
from webhook.rules.near_names import names_near
from webhook.rules.schedule.invalid_schedule import INVALID_SCHEDULE
from webhook.rules.schedule.unknown_window import UNKNOWN_WINDOW

# They judge the text in their field, so they are held back while that text has a `${variable}`.
_JUDGE_A_VALUE = (
    INVALID_ANNOTATION,
    INVALID_DURATION,
    INVALID_POLICY,
    INVALID_SCHEDULE,
    UNKNOWN_ANNOTATION,
    UNKNOWN_WINDOW,
    WINDOW_OVERRIDDEN,
)

_Problem = tuple[Field, str]

_QUOTE_IT = "Put it in quotes: YAML reads off, no and 123 as other types"
_QUOTE_VARIABLE = (
    "kustomize drops the quotes around a variable, "
    "so put them into its value, or write ${quote}${NAME}${quote}"
)
_TYPE_NAMES = {bool: "a boolean", int: "a number", float: "a number", list: "a list", dict: "a mapping"}
_LABEL = re.compile(r"[a-z0-9]([-a-z0-9]*[a-z0-9])?")
_LONGEST_LABEL, _LONGEST_NAME = 63, 253
# Other built-in kinds have rules of their own, such as RBAC's, which take a colon.
_SUBDOMAIN_KINDS = {"ConfigMap", "Secret", "ServiceAccount", "Pod", "PersistentVolumeClaim", "Ingress"}
_SUBDOMAIN_KINDS |= {"Deployment", "DaemonSet", "StatefulSet", "Job", "CronJob"}
_LABEL_KINDS = {"Namespace", "Service"}
_FLUX_KINDS_BY_NAME = {f"{kind.name}.{kind.group}".lower(): kind for kind in SPECS if "fluxcd" in kind.group}
_DEPENDENCY_FIELDS = ("name", "namespace", "readyExpr")
_POD_SPECS = (("spec",), ("spec", "template", "spec"), ("spec", "jobTemplate", "spec", "template", "spec"))


def check_shape(
    manifest: Manifest, flux: FluxSetup | None = None, *, by_flux: bool = False
) -> Iterator[Fault]:
    if "sops" in manifest.object:
        return
    flux = flux or FluxSetup()
    problems = list(_problems(manifest, flux))
    if crd := flux.crd_of(manifest.kind):
        told = dict(problems)
        more = dict(schema_problems(manifest, crd, by_flux=by_flux))
        problems += (item for item in more.items() if item[0] not in told)
    for field, problem in problems:
        sentence = problem if problem.endswith("?") else f"{problem}."
        message = f"{manifest.kind} {manifest.ref.removeprefix('/')}: {field_name(field)} {sentence}"
        key = (manifest.kind.name, *(step for step in field if isinstance(step, str)), problem)
        yield Fault(FileRule.INVALID_FILE, message, manifest.place(*field), manifest.ref, key=key)


def is_dns_label(name: str) -> bool:
    return len(name) <= _LONGEST_LABEL and bool(_LABEL.fullmatch(name))


def unresolved_names(manifest: Manifest) -> Iterator[Unchecked]:
    """Variables left in the object's name or in its dependencies."""
    if manifest.final:
        return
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
    if finding.declared.binds_tenants:
        # Where a variable gives the object's own namespace, no name is known to be another.
        written = f"{finding.key.rpartition('/')[0]} {namespace_of(finding.ref)}"
        return _unresolved(manifest, field, written) if "${" in written else None
    keys = map(str, takewhile(lambda step: isinstance(step, str), field))
    value = str(dig(manifest.object, *keys)) if finding.declared in _JUDGE_A_VALUE else ""
    return _unresolved(manifest, field, value) if "${" in value else None


def _unresolved(manifest: Manifest, field: Field, value: str) -> Unchecked:
    name = ".".join(step for step in field if isinstance(step, str))
    message = (
        f"{manifest.kind} {manifest.ref.removeprefix('/')}: {', '.join(unresolved_in(value))} "
        f"in {name} is unresolved. Give it with --set"
    )
    return Unchecked(Reason.UNRESOLVED_VARIABLE, message, manifest.place(*field), hides=False)


def _problems(manifest: Manifest, flux: FluxSetup) -> Iterator[_Problem]:
    obj, kind, spec = manifest.object, manifest.kind, spec_of(manifest.kind)
    if meant := _kind_meant(kind):
        key = "kind" if meant.group == kind.group else "apiVersion"
        yield (key,), f"names no kind that Flux has. Did you mean {meant.name} in {meant.group}?"
    is_custom = "." in kind.group and not kind.group.endswith((".k8s.io", ".openshift.io"))
    has_name_rules = is_custom or kind.name in _SUBDOMAIN_KINDS | _LABEL_KINDS
    if has_name_rules and not dig(obj, "metadata", "generateName"):
        is_label = not is_custom and kind.name in _LABEL_KINDS
        yield from _name_problems(obj.get("metadata"), ("metadata",), manifest.final, is_label=is_label)
    for field, value in _text_fields(manifest):
        if type(value) in _TYPE_NAMES:
            written = manifest.written(*field)
            fix = _QUOTE_VARIABLE if _is_variable(written) else _QUOTE_IT
            yield field, f"must be text, not {_TYPE_NAMES[type(value)]}. {fix}"
    if (
        spec.rendering.builds_path
        and len(name := name_of(manifest.ref)) > _LONGEST_LABEL
        and "${" not in name
    ):
        yield (
            ("metadata", "name"),
            f"goes into a label on all that it applies. Use at most {_LONGEST_LABEL} characters",
        )
    if spec.judged:
        yield from _key_problems(obj, kind in FLUX_KINDS)
    listed = dig(obj, "spec", "dependsOn") if kind in FLUX_KINDS else None
    if isinstance(listed, list):
        for index, entry in enumerate(listed):
            if isinstance(entry, dict):
                yield from _dependency_problems(entry, ("spec", "dependsOn", index), manifest, flux)
            elif not _is_variable(entry):
                yield ("spec", "dependsOn", index), 'must be a mapping. Write it as "- name: NAME"'
    elif listed is not None and not _is_variable(listed):
        yield ("spec", "dependsOn"), 'must be a list. Write each entry as "- name: NAME"'


@lru_cache(maxsize=1024)
def _kind_meant(kind: Kind) -> Kind | None:
    """The kind of Flux's that this one is a misspelling of."""
    if kind in SPECS:
        return None
    written = normalize("NFKC", f"{kind.name}.{kind.group}").lower()
    near = [written] if written in _FLUX_KINDS_BY_NAME else names_near(written, _FLUX_KINDS_BY_NAME)
    return _FLUX_KINDS_BY_NAME[near[0]] if near else None


def _text_fields(manifest: Manifest) -> Iterator[tuple[Field, Any]]:
    obj = manifest.object
    for key, value in labels_of(obj).items():
        # kustomize-controller drops the labels of an object if one is no text, and so does not fail.
        if key.startswith("fluxward.io/"):
            yield ("metadata", "labels", key), value
    yield from ((("metadata", "annotations", key), value) for key, value in annotations_of(obj).items())
    for written in spec_of(manifest.kind).rendering.text_fields:
        *path, last = written.split(".")
        yield from (((*path, key), value) for key, value in mapping(obj, *path).items() if last in (key, "*"))
    for pod in _POD_SPECS if manifest.kind.group in ("", "apps", "batch") else ():
        for role in ("containers", "initContainers"):
            for at, container in enumerate(entries(obj, *pod, role)):
                for index, variable in enumerate(entries(container, "env")):
                    yield (*pod, role, at, "env", index, "value"), variable.get("value")


def _key_problems(obj: Json, has_dependencies: bool) -> Iterator[_Problem]:
    """A key that is misspelt, misplaced or wrongly indented is one that the CRD lacks."""
    for holder in ((), ("metadata",), ("spec",)):
        for key in mapping(obj, *holder):
            if odd := odd_space_in(key):
                yield (*holder, key), f"is not a field: {odd}"
            elif has_dependencies and (*holder, key) != ("spec", "dependsOn") and _resembles_depends_on(key):
                yield (*holder, key), "is not a field. Did you mean spec.dependsOn?"


@lru_cache(maxsize=1024)
def _resembles_depends_on(key: str) -> bool:
    return key.lower() == "dependson" or bool(names_near("dependson", [key.lower()]))


def _dependency_problems(
    entry: Json, field: Field, manifest: Manifest, flux: FluxSetup
) -> Iterator[_Problem]:
    typed = flux.typed_entries.get(manifest.kind)
    known = (*sorted(TYPED_FIELDS), *_DEPENDENCY_FIELDS) if typed else _DEPENDENCY_FIELDS
    unknown = [key for key in entry if key not in known]
    if "name" not in entry and (meant := names_near("name", unknown)):
        yield (*field, "name"), f"is missing, and {quote(meant[0])} is not a field. Correct that key"
        return
    for key in unknown:
        near = names_near(key, known)
        fix = f"Did you mean {near[0]}?" if near else f"An entry has {', '.join(known[:-1])} and {known[-1]}"
        if typed is None and key in TYPED_FIELDS:
            fix = (
                "An entry has name, namespace and readyExpr. If your Flux has more, add --cluster or its CRDs"
            )
        yield (*field, key), f"is not a field of Flux's CRD. {odd_space_in(key).capitalize() or fix}"
    if "readyExpr" in entry and not flux.at_least(READY_EXPR_SINCE):
        yield (*field, "readyExpr"), "needs Flux 2.7. Remove it, or upgrade Flux"
    if typed:
        yield from _typed_problems(entry, field, manifest.kind)
    # Another kind may have other rules for its names.
    is_foreign = typed and isinstance(entry.get("name"), str) and not names_own_kind(manifest.kind, entry)
    if ("name" in entry or not unknown) and not is_foreign:
        yield from _name_problems(entry, field, manifest.final)


def _typed_problems(entry: Json, field: Field, kind: Kind) -> Iterator[_Problem]:
    if not isinstance(entry.get("ready"), bool | None) and not _is_variable(entry["ready"]):
        yield (*field, "ready"), "must be true or false, with no quotes"
    for key in ("apiVersion", "kind"):
        if not isinstance(entry.get(key), str | None):
            yield (*field, key), f"must be text. {_QUOTE_IT}"
    if not (entry.get("apiVersion") or names_own_kind(kind, entry)):
        yield (*field, "apiVersion"), "is missing, and another kind has no default. Add it"


def _name_problems(
    holder: Json | None, field: Field, final: bool, *, is_label: bool = False
) -> Iterator[_Problem]:
    if dig(holder, "name") in (None, ""):
        yield (*field, "name"), "is missing. Add it"
    for key in ("name", "namespace"):
        value = dig(holder, key)
        if not isinstance(value, str | None):
            yield (*field, key), f"must be text. {_QUOTE_IT}"
        elif value and (cause := _refusal(value, final, is_label=is_label or key == "namespace")):
            yield (*field, key), f"{quote(value)} is not a valid name: {cause}"


def _refusal(name: str, final: bool, *, is_label: bool) -> str:
    if "${" in name:
        return (
            "nothing fills in that variable. Set it in the postBuild of the Kustomization that applies this"
            if final
            else ""
        )
    if is_label and not is_dns_label(name):
        return (
            odd_space_in(name) or f"use at most {_LONGEST_LABEL} of a-z, 0-9 and -, with no - at either end"
        )
    if len(name) > _LONGEST_NAME or not all(map(_LABEL.fullmatch, name.split("."))):
        return (
            odd_space_in(name)
            or f"use at most {_LONGEST_NAME} of a-z, 0-9, - and ., with a letter or a digit at each end"
        )
    return ""


def _is_variable(value: object) -> bool:
    return isinstance(value, str) and "${" in value
