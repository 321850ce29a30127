"""The output of `fluxward windows --policy`, as text and as JSON."""

from collections.abc import Iterator

from webhook.cli.reports.holds import as_json, schedule_as_text, when, zone_of
from webhook.cli.reports.policy_change import fields_as_json, fields_as_text
from webhook.model.kube.duration import format_time
from webhook.model.kube.raw import Json
from webhook.model.objects import Target
from webhook.model.stored.hold import describe_cause
from webhook.model.stored.policy import PolicySpec
from webhook.rules.holds.preview import HoldOutlook, HoldPreview


def preview_as_text(preview: HoldPreview) -> Iterator[str]:
    overview, now = preview.overview, preview.overview.now
    yield from schedule_as_text(overview)
    for target, outlook in preview.proposed.items():
        yield f"{target} would be {_describe(outlook, overview.policy, now)}."
    for status in overview.objects:
        if status.closure and status.reason and status.obj.target not in preview.proposed:
            cause = describe_cause(status.closure.window, status.closure.freeze)
            yield f"{status.obj.target} would not be held by {cause}: {status.reason}."
    if all(outlook.begins for outlook in preview.proposed.values()):
        yield "Nothing would be held now."
    yield ""
    yield from fields_as_text(preview.stored_policy, overview.policy)
    differing = _differing(preview)
    for target in differing:
        stored = preview.stored.get(target)
        yield f"{target} would be {_describe(preview.proposed.get(target), overview.policy, now)}."
        yield f"  Without this change it is {_describe(stored, preview.stored_policy or PolicySpec(), now)}."
    if not differing:
        yield "No hold would change."
    yield from overview.notes


def preview_as_json(preview: HoldPreview) -> Json:
    holds = [
        target.as_json()
        | {"stored": _as_json(preview.stored.get(target)), "proposed": _as_json(preview.proposed.get(target))}
        for target in _differing(preview)
    ]
    return as_json(preview.overview) | {
        "wouldHold": [target.as_json() | (_as_json(item) or {}) for target, item in preview.proposed.items()],
        "policyChange": fields_as_json(preview.stored_policy, preview.overview.policy) | {"holds": holds},
    }


def _differing(preview: HoldPreview) -> list[Target]:
    targets = sorted(preview.stored | preview.proposed)
    return [target for target in targets if preview.stored.get(target) != preview.proposed.get(target)]


def _describe(outlook: HoldOutlook | None, policy: PolicySpec, now: float) -> str:
    if outlook is None:
        return "open"
    closure, zone = outlook.closure, zone_of(outlook.closure, policy)
    cause = describe_cause(closure.window, closure.freeze)
    cause = f"behind {outlook.behind}, which {cause} holds," if outlook.behind else f"by {cause}"
    begins = f"from {when(outlook.begins, zone, now)}" if outlook.begins else "now,"
    ends = "with no end" if closure.until is None else f"until {when(closure.until, zone, now)}"
    return f"held {cause} {begins} {ends}"


def _as_json(outlook: HoldOutlook | None) -> Json | None:
    return outlook and {
        "heldNow": outlook.begins is None,
        "window": outlook.closure.window or None,
        "freeze": outlook.closure.freeze or None,
        "from": outlook.begins and format_time(outlook.begins),
        "until": outlook.closure.until and format_time(outlook.closure.until),
        "behind": outlook.behind and outlook.behind.as_json(),
    }
