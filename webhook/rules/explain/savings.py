"""What would shorten a timeline's critical path."""

from collections.abc import Iterator
from typing import NamedTuple

from webhook.model.findings import first_few
from webhook.model.kube.duration import format_duration
from webhook.model.stored.hold import hold_of, mark_of
from webhook.rules.explain.timeline import Timeline, TimelineRow
from webhook.rules.waits.states import State

# Flux's times are cut to the second, so anything less may be rounding.
_LEAST_SECONDS = 2
_MOST_NAMED = 3
_REQUEUE_DEPENDENCY = 30
_SLEPT = (
    "sat idle after a dependency was ready, most likely until Flux's next retry. "
    "fluxward's waking ends that, and a lower --requeue-dependency shortens it."
)
_QUEUED = (
    "started late while its controller was busy with as many runs as it has workers by default. "
    "If it has no more than those, raise --concurrent."
)
_MARKED = "started late, and a window or a freeze applies there. Whether that was the wait is unknown."
_UNKNOWN = "started late for a reason that is unknown. Flux keeps no record of a past suspension or hold."


class Saving(NamedTuple):
    seconds: float
    """The most that it could save. Another path may then be the longest."""
    advice: str


def savings(timeline: Timeline) -> list[Saving]:
    """The largest first."""
    found = _savings(timeline) if timeline.is_rollout else ()
    return sorted((item for item in found if item.seconds >= _LEAST_SECONDS), reverse=True)


def _savings(timeline: Timeline) -> Iterator[Saving]:
    path = [row for row in timeline.critical_path if row.state is State.READY]
    yield from _waits(timeline, path)
    awaited = {row.after for row in timeline.critical_path}
    if unchanged := [row for row in path if row.changed is False and row.obj.target in awaited]:
        yield Saving(
            sum(row.worked or 0 for row in unchanged),
            f"The revision changed nothing in {_names(unchanged)}, and dependents still waited for the run. "
            "With the dependency mode settled they would not.",
        )
    if retried := [row for row in path if row.failures and row.worked]:
        yield Saving(
            sum(row.worked or 0 for row in retried),
            f"{_names(retried)} failed and had to wait for a retry. Depend on what was lacking, "
            "or lower retryInterval.",
        )
    if checked := [row for row in path if row.health_seconds >= _LEAST_SECONDS and not row.failures]:
        yield Saving(
            sum(row.health_seconds for row in checked),
            f"{_names(checked)} waited for health checks, which Flux polls every 5s. Check only what "
            "dependents need, with healthChecks in place of wait.",
        )
    if plain := [row for row in path if row.changed and row.worked and not row.failures]:
        slowest = max(plain, key=_own_work)
        advice = f"{slowest.obj.target} did the most work. Split it, so that its parts run side by side."
        yield Saving(_own_work(slowest), advice)


def _waits(timeline: Timeline, path: list[TimelineRow]) -> Iterator[Saving]:
    if busy := [row for row in path if row.busy_before]:
        yield Saving(
            max(row.free_at for row in busy) - timeline.fetched_at,
            f"{_names(busy)} first had to finish a run on an earlier revision. The feature gate "
            "CancelHealthCheckOnNewRevision ends a health check when a new revision arrives.",
        )
    idle: dict[str, list[TimelineRow]] = {}
    may_be_held = False
    for row in path:
        if row.idle >= _LEAST_SECONDS:
            words = _UNKNOWN if may_be_held else _why_idle(row, timeline)
            idle.setdefault(words, []).append(row)
            # What follows a first wait that we cannot explain may be the rest of the same hold.
            may_be_held |= words in (_UNKNOWN, _MARKED) and row.after is None
    for words, rows in idle.items():
        yield Saving(sum(row.idle for row in rows), f"{_names(rows)} {words}")


def _why_idle(row: TimelineRow, timeline: Timeline) -> str:
    """A hold or a suspension that has ended leaves no trace, so any other reason needs evidence."""
    if mark_of(row.obj) or hold_of(row.obj):
        return _MARKED
    if row.was_queued:
        return _QUEUED
    is_after_dependency = row.after and row.after.kind == row.obj.kind.name
    fits_a_retry = is_after_dependency and row.idle <= _REQUEUE_DEPENDENCY + _LEAST_SECONDS
    return _SLEPT if fits_a_retry and not timeline.has_waking else _UNKNOWN


def _own_work(row: TimelineRow) -> float:
    return (row.worked or 0) - row.health_seconds


def _names(rows: list[TimelineRow]) -> str:
    return first_few([row.obj.ref for row in rows], _MOST_NAMED)


def seconds_text(seconds: float) -> str:
    """To a tenth of a second below ten seconds."""
    return format_duration(round(seconds, 1 if seconds < 10 else None))
