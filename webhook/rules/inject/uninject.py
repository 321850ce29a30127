"""Taking back what we injected, as merge patches for `fluxward uninstall`.

The API server gives a field to whoever last changed it. If we kept `dependsOn`, a later commit could no
longer remove it. So the patch that changes such a field also notes its owners, under "owners" in our record,
and a second patch hands it back. A run that is cut short between the two finishes the job next time.
"""

from typing import NamedTuple

from webhook.kinds import spec_of
from webhook.kinds.spec import Injection
from webhook.model import names
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, annotations_of, dig, entries, mapping, text
from webhook.model.stored.injected import InjectedRecord
from webhook.rules.inject.dashboards import raise_resync_period
from webhook.rules.inject.draft import Draft
from webhook.rules.inject.flux import compile_modes
from webhook.rules.providers.guard import set_guards
from webhook.rules.providers.schedules import FIRST_EXPORT, schedule_digest

_DEFAULTED = (names.DEPENDENCY_MODE, names.REQUEUE_AFTER, names.STATUS_HEARTBEAT)
_IDENTITY = ("manager", "operation", "apiVersion")


class UninjectStep(NamedTuple):
    patch: Json
    changes: list[str]
    """What the patch does, in words."""

    @property
    def opens_window(self) -> bool:
        return "schedule" in mapping(self.patch, "spec")


def next_step(kind: Kind, obj: Json, *, keep_windows: bool = False) -> UninjectStep | None:
    """The next patch for a stored object, or None once nothing of ours is left on it."""
    draft = Draft(obj)
    _take_back(kind, draft, keep_windows)
    annotations = _difference(annotations_of(obj), draft.annotations)
    spec = _difference(mapping(obj, "spec"), draft.spec)
    fields = entries(obj, "metadata", "managedFields")
    metadata: Json = {"resourceVersion": text(obj, "metadata", "resourceVersion")}
    changes = [_describe(kind, name, dig(obj, "spec", name), value) for name, value in spec.items()]
    if annotations:
        changes.append(f"remove {', '.join(annotations)}")

    owners = list(draft.arrived.owners)
    if changes:
        owners += [
            {"field": name, **{key: entry.get(key) for key in (*_IDENTITY, "time")}}
            for name, value in spec.items()
            for entry in fields
            if value is not None and not _is_ours(entry) and _owns(entry, name)
        ]
        annotations[names.INJECTED] = InjectedRecord(owners=tuple(owners)).encode() or None
        return UninjectStep(
            {"metadata": metadata | {"annotations": annotations}, **({"spec": spec} if spec else {})}, changes
        )
    if any(map(_is_ours, fields)):
        metadata["managedFields"] = _handed_back(fields, owners)
    elif names.INJECTED not in annotations_of(obj):
        return None
    return UninjectStep(
        {"metadata": metadata | {"annotations": {names.INJECTED: None}}}, ["remove fluxward's record"]
    )


def _take_back(kind: Kind, draft: Draft, keep_windows: bool) -> None:
    for name in _DEFAULTED:
        draft.default_annotation(name, None)
    injections = spec_of(kind).injections
    if Injection.RETRY_INTERVAL in injections:
        draft.default_field("retryInterval", None)
    if Injection.DEPENDENCY_MODE in injections:
        compile_modes(kind, draft, {})
    if Injection.RESYNC_PERIOD in injections:
        raise_resync_period(draft, None)
    if Injection.SCHEDULE in injections:
        _take_back_window(draft, keep_windows)
    if Injection.PROVIDER_GUARD in injections:
        set_guards(draft, wanted=False)
    for name in (names.REQUESTED_AT, names.RESET_AT):
        writers = [
            entry
            for entry in entries(draft.original, "metadata", "managedFields")
            if dig(entry, "fieldsV1", "f:metadata", "f:annotations", f"f:{name}") is not None
        ]
        if writers and all(map(_is_ours, writers)):
            draft.annotations.pop(name, None)


def _take_back_window(draft: Draft, keep_windows: bool) -> None:
    record = draft.arrived
    is_ours = record.blank_schedule or not draft.user_owns("spec", "schedule")
    if is_ours and not keep_windows and record.schedule == schedule_digest(draft.original):
        draft.spec.pop("schedule", None)
    for name in (names.FORCE_AT, names.REQUESTED_AT):
        value = text(draft.annotations, name)
        # Where the user had just asked for a run, we copied their request into forceAt.
        copied = name == names.FORCE_AT and value == record.force_at
        if value.startswith(FIRST_EXPORT) or (
            copied and not draft.user_owns("metadata", "annotations", name)
        ):
            draft.annotations.pop(name, None)


def _handed_back(fields: list[Json], owners: list[Json]) -> list[Json]:
    """managedFields without our entry, and with what we took from each owner back in theirs."""
    kept = [entry for entry in fields if not _is_ours(entry)]
    for owner in owners:
        name = text(owner, "field")
        if not any(_is_ours(entry) and _owns(entry, name) for entry in fields):
            continue  # someone has written it since
        entry = next((entry for entry in kept if _is_entry_of(owner, entry)), None)
        if entry is None:
            # An entry goes when it loses its last field.
            entry = {key: owner.get(key) for key in (*_IDENTITY, "time")} | {"fieldsType": "FieldsV1"}
        else:
            kept.remove(entry)
        spec: Json = mapping(entry, "fieldsV1", "f:spec") | {f"f:{name}": {}}
        kept.append(entry | {"fieldsV1": mapping(entry, "fieldsV1") | {"f:spec": spec}})
    return kept


def _is_entry_of(owner: Json, entry: Json) -> bool:
    """A manager has one entry for its applies, and one for its updates in each API version."""
    keys = _IDENTITY[:2] if entry.get("operation") == "Apply" else _IDENTITY
    return not entry.get("subresource") and all(entry.get(key) == owner.get(key) for key in keys)


def _is_ours(entry: Json) -> bool:
    return entry.get("manager") == names.FIELD_MANAGER


def _owns(entry: Json, name: str) -> bool:
    return dig(entry, "fieldsV1", "f:spec", f"f:{name}") is not None


def _difference(before: Json, after: Json) -> Json:
    return {key: after.get(key) for key in before if before[key] != after.get(key)}


def _describe(kind: Kind, name: str, before: object, after: object) -> str:
    if Injection.PROVIDER_GUARD in spec_of(kind).injections:
        return "remove the entries of spec.dependsOn that wait for a provider's first export"
    if name == "dependsOn":
        return "remove fluxward's readyExpr from spec.dependsOn, which makes those dependencies strict"
    if name == "schedule":
        return "remove spec.schedule, which is its delivery window"
    return (
        f"remove spec.{name} ({before})"
        if after is None
        else f"set spec.{name} from {before} back to {after}"
    )
