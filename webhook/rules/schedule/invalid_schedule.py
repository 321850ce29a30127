"""invalid-schedule: a schedule that would stall Flux Operator, or that is always open or never open."""

from collections.abc import Iterator

from webhook.kinds.resourceset import PROVIDER
from webhook.model.cron import check_cron, check_time_zone, parse_cron
from webhook.model.findings import Finding, quote
from webhook.model.kinds import POLICY, Kind
from webhook.model.kube.duration import format_duration, parse_duration
from webhook.model.kube.raw import Json, annotations_of, entries, mapping, ref_of, text
from webhook.model.names import WINDOW_LABEL, Action
from webhook.model.rule import Field, Rule, field_name
from webhook.model.stored.injected import InjectedRecord
from webhook.model.stored.policy import PolicySpec
from webhook.rules.providers.schedules import TIMEOUT_ANNOTATION, is_too_short, provider_timeout
from webhook.rules.registry import Context, declare, manifest_check
from webhook.rules.schedule.window import never_fires, window_of

INVALID_SCHEDULE = declare(
    Rule(
        "invalid-schedule",
        summary="Flux Operator cannot use this schedule",
        kinds=(PROVIDER, POLICY),
        action=Action.ENFORCE,
        field=("spec", "schedule"),
        same_in_any_commit=True,
    )
)

_LABEL = ("metadata", "labels", WINDOW_LABEL)


@manifest_check(INVALID_SCHEDULE)
def findings(kind: Kind, obj: Json, context: Context) -> Iterator[Finding]:
    return policy_findings(obj) if kind == POLICY else _provider_findings(obj, context.settings.spec)


def policy_findings(obj: Json) -> Iterator[Finding]:
    """Warnings only. An entry that cannot be read at all makes the policy invalid."""
    windows = mapping(obj, "spec", "windows")
    for name in windows:
        for index, entry in enumerate(entries(windows, name)):
            field = ("spec", "windows", name, index)
            yield from _advice(POLICY, ref_of(obj), entry, field_name(field), field)


def _provider_findings(obj: Json, policy: PolicySpec) -> Iterator[Finding]:
    ref, record, name = ref_of(obj), InjectedRecord.of(annotations_of(obj)), window_of(obj)
    if (record.schedule or record.awaits_export) and is_too_short(obj, policy):
        problem = f"window {quote(name)} is too short: it must be at least twice this provider's timeout."
        fix = f"Lengthen the window, or lower {TIMEOUT_ANNOTATION}."
        # One that has a schedule already keeps it, and the entries below are judged instead.
        yield Finding.of(
            INVALID_SCHEDULE, PROVIDER, ref, problem, fix, field=_LABEL, advisory=not record.awaits_export
        )
    if record.awaits_export:
        for coming in policy.windows.get(name, ()):
            yield from _advice(PROVIDER, ref, coming.model_dump(), f"window {quote(name)}", _LABEL)
    for index, entry in enumerate(entries(obj, "spec", "schedule")):
        field = ("spec", "schedule", index)
        try:
            _check_entry(entry, provider_timeout(obj))
        except ValueError as error:
            problem = f"Flux Operator would stall on {field_name(field)}: {error}."
            # The key has the bad value and not its index, which changes when an earlier entry is removed.
            yield Finding.of(INVALID_SCHEDULE, PROVIDER, ref, problem, key=str(error))
        else:
            yield from _advice(PROVIDER, ref, entry, field_name(field), INVALID_SCHEDULE.field)


def _check_entry(entry: Json, timeout: float) -> None:
    """Values of the wrong type are left for the API server to reject."""
    cron, zone, window = entry.get("cron"), entry.get("timeZone", "UTC"), _length(entry)
    if isinstance(cron, str) and isinstance(zone, str):
        check_time_zone(zone)
        check_cron(cron, zoned=bool(zone))
    if window and 0 < window < 2 * timeout:
        raise ValueError(
            f"window {format_duration(window)} is less than twice the timeout. "
            f"Use {format_duration(2 * timeout)} or more"
        )


def _advice(kind: Kind, ref: str, entry: Json, place: str, field: Field) -> Iterator[Finding]:
    """On an entry that Flux Operator accepts, but that does not do what its author must have meant."""
    cron = text(entry, "cron")
    if cron.startswith(("TZ=", "CRON_TZ=")):
        cron = cron.partition(" ")[2]
    try:
        has_no_time = parse_cron(cron) is None
    except ValueError:
        return
    if _length(entry) == 0:
        problem, fix = f"{place} has a window of zero, which restricts nothing.", "Set one, such as 3h."
    elif has_no_time:
        problem, fix = (
            f"{place} is always open, as @every names no time of day.",
            'Use a cron like "0 1 * * *".',
        )
    elif never_fires(cron):
        problem, fix = f"{place} never opens, as {quote(cron)} matches no date.", "Correct its day or month."
    else:
        return
    yield Finding.of(INVALID_SCHEDULE, kind, ref, problem, fix, field=field, advisory=True)


def _length(entry: Json) -> float | None:
    return parse_duration(entry.get("window", "0s"))
