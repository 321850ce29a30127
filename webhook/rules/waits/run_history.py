"""What a status still tells of past runs. Only `timeline` reads this, so the server does not keep it."""

from typing import NamedTuple

from webhook.model.kube.duration import parse_duration, parse_time
from webhook.model.kube.raw import Json, dig, entries, integer, text

_HEALTH_PASSED = "Health check passed in "


class PastRuns(NamedTuple):
    """All the runs that had one outcome for one content. Times are cut to the second."""

    first_end: float
    last_end: float
    last_seconds: float
    """How long the latest of them took."""
    total: int
    succeeded: bool
    revision: str
    """The source's revision in the latest of them. Only a Kustomization has it."""
    digest: str = ""
    """Of the content."""


class RunHistory(NamedTuple):
    runs: tuple[PastRuns, ...]
    """The latest first."""
    created: float | None
    health_seconds: float
    """How long the latest run's health checks took."""


def read_run_history(obj: Json) -> RunHistory:
    history = entries(obj, "status", "history")
    runs = (
        [_release(history[0], obj)] if history and "lastDeployed" in history[0] else map(_snapshot, history)
    )
    healthy = text(_condition(obj, "Healthy"), "message")
    return RunHistory(
        runs=tuple(filter(None, runs)),
        created=parse_time(dig(obj, "metadata", "creationTimestamp")),
        health_seconds=parse_duration(healthy.removeprefix(_HEALTH_PASSED)) or 0,
    )


def _snapshot(entry: Json) -> PastRuns | None:
    """A Kustomization's or a ResourceSet's."""
    first, last = parse_time(entry.get("firstReconciled")), parse_time(entry.get("lastReconciled"))
    if first is None or last is None:
        return None
    seconds = parse_duration(entry.get("lastReconciledDuration")) or 0
    succeeded = entry.get("lastReconciledStatus") == "ReconciliationSucceeded"
    return PastRuns(
        first,
        last,
        seconds,
        integer(entry, "totalReconciliations"),
        succeeded,
        text(entry, "metadata", "revision"),
        text(entry, "digest"),
    )


def _release(entry: Json, obj: Json) -> PastRuns | None:
    """Helm stamps a release when it starts on it."""
    start, released = parse_time(entry.get("lastDeployed")), _condition(obj, "Released")
    if start is None:
        return None
    seconds = parse_duration(dig(obj, "status", "lastAttemptedReleaseActionDuration"))
    if seconds is None:
        seconds = max(0, (parse_time(released.get("lastTransitionTime")) or start) - start)
    succeeded = entry.get("status") == "deployed" and released.get("status") != "False"
    return PastRuns(start + seconds, start + seconds, seconds, 1, succeeded, "")


def _condition(obj: Json, name: str) -> Json:
    return next((item for item in entries(obj, "status", "conditions") if item.get("type") == name), {})
