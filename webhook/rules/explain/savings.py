"""What would shorten a timeline's critical path."""

from collections.abc import Iterator
from typing import NamedTuple

from webhook.model.findings import first_few
from webhook.model.kube.duration import format_duration
from webhook.rules.explain.timeline import Timeline, TimelineRow
from webhook.rules.waits.states import State

# Flux's times are cut to the second, so anything less may be rounding.
_LEAST_SECONDS = 2
_MOST_NAMED = 3


class Saving(NamedTuple):
    seconds: float
    """The most that it could save. Another path may then be the longest."""
    advice: str


def savings(timeline: Timeline) -> list[Saving]:
    """The largest first."""
    return sorted((item for item in _savings(timeline) if item.seconds >= _LEAST_SECONDS), reverse=True)


def _savings(timeline: Timeline) -> Iterator[Saving]:
    path = [row for row in timeline.critical_path if row.state is State.READY]
    idle = [row for row in path if row.idle >= _LEAST_SECONDS]
    if slept := [row for row in idle if row.after and row.after.kind == row.obj.kind.name]:
        yield Saving(
            sum(row.idle for row in slept),
            f"{_names(slept)} sat idle after a dependency was ready, most likely until Flux's next retry. "
            "fluxward's waking ends that, and a lower --requeue-dependency shortens it.",
        )
    if queued := [row for row in idle if not row.after]:
        yield Saving(
            sum(row.idle for row in queued),
            f"{_names(queued)} started late with nothing to wait for. If every worker was busy, raise "
            "the controller's --concurrent.",
        )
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


def _own_work(row: TimelineRow) -> float:
    return (row.worked or 0) - row.health_seconds


def _names(rows: list[TimelineRow]) -> str:
    return first_few([row.obj.ref for row in rows], _MOST_NAMED)


def seconds_text(seconds: float) -> str:
    """To a tenth of a second below ten seconds."""
    return format_duration(round(seconds, 1 if seconds < 10 else None))
