"""invalid-schedule: a schedule that would stall Flux Operator, or that restricts nothing."""

from collections.abc import Iterator

from webhook.kinds.resourceset import PROVIDER
from webhook.model.cron import check_cron, check_time_zone
from webhook.model.duration import format_duration, parse_duration
from webhook.model.findings import Finding, quote
from webhook.model.injected import InjectedRecord
from webhook.model.kinds import Kind
from webhook.model.names import Action
from webhook.model.raw import Json, annotations_of, entries, ref_of
from webhook.model.rule import Rule
from webhook.rules.registry import Context, declare, manifest_check
from webhook.rules.windows.label import window_of
from webhook.rules.windows.providers import TIMEOUT_ANNOTATION, is_too_short, provider_timeout

INVALID_SCHEDULE = declare(
    Rule(
        "invalid-schedule",
        summary="Flux Operator cannot use this schedule",
        kinds=(PROVIDER,),
        action=Action.ENFORCE,
        field=("spec", "schedule"),
        same_in_any_commit=True,
        judges_a_value=True,
    )
)


@manifest_check(INVALID_SCHEDULE)
def findings(kind: Kind, obj: Json, context: Context) -> Iterator[Finding]:
    ref, timeout = ref_of(obj), provider_timeout(obj)
    if InjectedRecord.of(annotations_of(obj)).schedule and is_too_short(obj, context.settings.spec):
        problem = (
            f"window {quote(window_of(obj))} is less than twice this provider's timeout, so the provider "
            "cannot take it."
        )
        fix = f"Lengthen the window, or lower {TIMEOUT_ANNOTATION}."
        yield Finding.of(INVALID_SCHEDULE, kind, ref, problem, fix, advisory=True)
    for index, entry in enumerate(entries(obj, "spec", "schedule")):
        window = parse_duration(entry.get("window", "0s"))
        try:
            _check_entry(entry, window, timeout)
        except ValueError as error:
            problem = f"Flux Operator would stall on spec.schedule[{index}]: {error}."
            # The key has the bad value and not its index, which changes when an earlier entry is removed.
            yield Finding.of(INVALID_SCHEDULE, kind, ref, problem, key=str(error))
            continue
        if window == 0:
            problem = f"spec.schedule[{index}].window is zero, which restricts nothing."
            yield Finding.of(INVALID_SCHEDULE, kind, ref, problem, "Set one, such as 3h.", advisory=True)


def _check_entry(entry: Json, window: float | None, timeout: float) -> None:
    """Values of the wrong type are left for the API server to reject."""
    cron, zone = entry.get("cron"), entry.get("timeZone", "UTC")
    if isinstance(cron, str) and isinstance(zone, str):
        check_time_zone(zone)
        check_cron(cron, zoned=bool(zone))
    if window and 0 < window < 2 * timeout:
        raise ValueError(
            f"window {format_duration(window)} is less than twice the timeout. "
            f"Use {format_duration(2 * timeout)} or more"
        )
