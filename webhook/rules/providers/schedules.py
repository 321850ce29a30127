"""Delivery windows: a labelled ResourceSetInputProvider takes its schedule from the cluster's policy.

Outside its window a new provider is Ready with no inputs, and its ResourceSet then prunes the workload.
Forcing the first run does not help: Flux Operator uses the request up when it adds its finalizer.
"""

import math
from typing import Any

from webhook.model import names
from webhook.model.digests import digest
from webhook.model.kube.duration import format_duration, parse_duration, positive_duration
from webhook.model.kube.raw import Json, annotations_of, entries, integer, text
from webhook.model.names import Action
from webhook.model.settings import Settings
from webhook.model.stored.injected import InjectedRecord
from webhook.model.stored.policy import PROVIDER_TIMEOUT, PolicySpec
from webhook.rules.inject.draft import Draft
from webhook.rules.schedule.unknown_window import UNKNOWN_WINDOW
from webhook.rules.schedule.window import window_of

FIRST_EXPORT = "fluxward-first-export"
"""Each reconcile request that fluxward puts on a provider starts with this."""


def has_exported(provider: Json | None) -> bool:
    """`status.exportedInputs` would not do, as it is absent when a provider rightly has no inputs."""
    return bool(text(provider, "status", "lastExportedRevision"))


def awaits_export(provider: Json) -> bool:
    """Whether fluxward is keeping its schedule back."""
    return InjectedRecord.of(annotations_of(provider)).awaits_export


def force_one_run(draft: Draft, old: Json) -> None:
    """The schedule raises the generation, and a `ready: true` dependent waits for a run at that generation.

    Flux Operator forces a run when both annotations have one value that it has not handled yet.
    """
    requested = text(draft.annotations, names.REQUESTED_AT)
    if not requested or requested == text(annotations_of(old), names.REQUESTED_AT):
        # With the uid, as a restored copy has already handled the request that the original got.
        unique = digest([text(old, "metadata", "uid"), integer(old, "metadata", "generation")])
        requested = f"{FIRST_EXPORT}-{unique}"
    draft.annotations[names.REQUESTED_AT] = draft.annotations[names.FORCE_AT] = requested
    draft.record.force_at = requested


TIMEOUT_ANNOTATION = "fluxcd.controlplane.io/reconcileTimeout"


def apply_window(draft: Draft, old: Json | None, policy: PolicySpec, settings: Settings) -> None:
    obj, name = draft.original, window_of(draft.original)
    arrived = draft.spec.get("schedule")
    if not isinstance(arrived, list | None):
        return
    schedule = [entry for entry in arrived or [] if not _is_blank(entry)]
    # Whoever applied a blank schedule owns the field, but what we put in its place is still ours.
    was_blank = not schedule and ("schedule" in draft.spec or draft.user_owns("spec", "schedule"))
    ours = bool(schedule) and draft.arrived.schedule == _digest(schedule)
    if ours:
        was_blank = draft.arrived.blank_schedule
        ours = was_blank or not draft.user_owns("spec", "schedule")
    draft.record.awaits_export = False
    if ours or not schedule:
        schedule = _schedule_for(obj, old, schedule or _our_stored_schedule(old, name), policy, settings)
        if schedule and not has_exported(old):
            schedule, draft.record.awaits_export = [], True
        elif schedule and old and awaits_export(old):
            force_one_run(draft, old)
        ours = bool(schedule)
    draft.record.schedule = _digest(schedule) if ours else ""
    draft.record.blank_schedule = ours and was_blank
    if schedule:
        draft.spec["schedule"] = schedule
    elif arrived or draft.record.awaits_export:
        draft.spec.pop("schedule", None)


def _schedule_for(
    obj: Json, old: Json | None, last: list[Any], policy: PolicySpec, settings: Settings
) -> list[Any]:
    """`last` is what we gave it before. It stays while the window is gone, or would stall this provider."""
    name = window_of(obj)
    if not name:
        return []
    if name not in policy.windows:
        return last or (_shut(obj) if settings.actions[UNKNOWN_WINDOW.name] is Action.ENFORCE else [])
    # A new label gets even a window that is too short, so that invalid-schedule denies the write.
    if is_too_short(obj, policy) and (last or name == window_of(old or {})):
        return last or _shut(obj)
    wanted = [entry.model_dump(by_alias=True) for entry in policy.windows[name]]
    return last if last and _digest(last) == _digest(wanted) else wanted


def _our_stored_schedule(old: Json | None, name: str) -> list[Json]:
    ours = (
        old
        and window_of(old) == name
        and InjectedRecord.of(annotations_of(old)).schedule == schedule_digest(old)
    )
    return entries(old, "spec", "schedule") if ours else []


def is_too_short(obj: Json, policy: PolicySpec) -> bool:
    """Whether the provider's own timeout is too long for its window."""
    lengths = (parse_duration(entry.window) or 0 for entry in policy.windows.get(window_of(obj), ()))
    return any(0 < length < 2 * provider_timeout(obj) for length in lengths)


def _is_blank(entry: Any) -> bool:
    """An unset variable leaves an empty string or, unquoted, a null."""
    return (
        isinstance(entry, dict)
        and isinstance(entry.get("cron"), str | None)
        and not text(entry, "cron").strip()
    )


def schedule_digest(obj: Json) -> str:
    return _digest(entries(obj, "spec", "schedule"))


def _digest(schedule: list[Any]) -> str:
    """Flux Operator writes `3h` back as `3h0m0s`, which must not make our schedule look like the user's."""
    return digest(
        [
            [text(entry, "cron"), text(entry, "timeZone"), parse_duration(text(entry, "window"))]
            for entry in schedule
        ]
    )


def _shut(obj: Json) -> list[Json]:
    """A schedule that all but never opens, for a provider whose window is missing or too short."""
    return [
        {
            "cron": "0 0 29 2 *",
            "timeZone": "UTC",
            "window": format_duration(math.ceil(2 * provider_timeout(obj))),
        }
    ]


def provider_timeout(obj: Json) -> float:
    return positive_duration(annotations_of(obj).get(TIMEOUT_ANNOTATION)) or PROVIDER_TIMEOUT
