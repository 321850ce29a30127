"""When each object started and finished on a source's latest revision, and which of them set the pace.

Flux keeps one history entry for each content that it built, and overwrites most of it on every run. So
each row says how much is still known.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from webhook.kinds import reconciler_of, spec_of
from webhook.model.kube.duration import parse_duration, parse_time
from webhook.model.kube.raw import Json, condition_of, dig, entries, integer, mapping, namespace_of, text
from webhook.model.names import REQUESTED_AT, Mode
from webhook.model.objects import FluxObject, Target
from webhook.model.stored.hold import hold_of
from webhook.rules.waits.needs import NeedsGraph, Via
from webhook.rules.waits.states import State, running_since, state_of
from webhook.rules.waits.traversal import breadth_first, strong_components
from webhook.rules.waits.waiting import WaitContext, edge_modes
from webhook.rules.wake.pacing import read_wakeup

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
    healthy = text(condition_of(mapping(obj, "status"), "Healthy"), "message")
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
    start, released = parse_time(entry.get("lastDeployed")), condition_of(mapping(obj, "status"), "Released")
    if start is None:
        return None
    seconds = parse_duration(dig(obj, "status", "lastAttemptedReleaseActionDuration"))
    if seconds is None:
        seconds = max(0, (parse_time(released.get("lastTransitionTime")) or start) - start)
    succeeded = entry.get("status") == "deployed" and released.get("status") != "False"
    return PastRuns(start + seconds, start + seconds, seconds, 1, succeeded, "")


# A run restarts the interval, which Flux shortens by up to 5% at random.
_LEAST_INTERVAL = 0.9
_ROUNDING = 1
_FIRST_REUSE = 2


class Known(StrEnum):
    ALL = "all"
    END = "end"
    """A later run has overwritten how long this one took."""
    NOTHING = "nothing"
    """The revision changed nothing in it, and a later run has overwritten the times."""


@dataclass
class TimelineRow:
    obj: FluxObject
    state: State
    """READY once it has finished this revision, whatever it has done since."""
    known: Known = Known.ALL
    start: float | None = None
    end: float | None = None
    free_at: float = 0
    """When the last thing that it waited for was done."""
    after: Target | None = None
    """That thing, unless it was the revision itself."""
    free_at_known: bool = True
    health_seconds: float = 0
    changed: bool | None = True
    """None if the history cannot tell."""
    failures: int = 0
    busy_before: bool = False
    """What it waited for last was its own run on an earlier revision."""
    was_queued: bool = False
    """All its controller's default workers were busy when it was free to run."""

    @property
    def idle(self) -> float:
        """For how long it could have run, and did not."""
        return self.start - self.free_at if self.start and self.free_at_known else 0

    @property
    def worked(self) -> float | None:
        return self.end - self.start if self.start and self.end else None


@dataclass
class Timeline:
    source: Target
    revision: str
    fetched_at: float
    now: float
    rows: list[TimelineRow] = field(default_factory=list)
    critical_path: list[TimelineRow] = field(default_factory=list)
    is_rollout: bool = True
    """False if the source may only have fetched again what had been rolled out before."""
    has_waking: bool = False
    """fluxward has woken some object in the cluster."""

    @property
    def unfinished(self) -> list[TimelineRow]:
        return [row for row in self.rows if row.state is not State.READY]

    @property
    def end(self) -> float:
        """Now, while anything is running or waiting."""
        if any(row.state in (State.PROGRESSING, State.WAITING) for row in self.rows):
            return max(self.now, self.fetched_at)
        return max((row.end for row in self.rows if row.end), default=self.fetched_at)


def timeline_of(
    source: Target, context: WaitContext, histories: Mapping[Target, RunHistory], now: float
) -> Timeline:
    """The source must have an artifact."""
    artifact = context.sources[source]
    timeline = Timeline(source, artifact.revision, artifact.fetched_at or now, now)
    _TimelineBuilder(timeline, context, histories).build()
    return timeline


class _TimelineBuilder:
    def __init__(
        self, timeline: Timeline, context: WaitContext, histories: Mapping[Target, RunHistory]
    ) -> None:
        self._timeline, self._context, self._histories = timeline, context, histories
        self._graph, self._zero = NeedsGraph(context.cluster), timeline.fetched_at
        self._rows: dict[Target, TimelineRow] = {}

    def build(self) -> None:
        queue = [obj for obj in self._context.cluster.all_objects() if obj.source == self._timeline.source]
        for obj in queue:
            if obj.target not in self._rows and (row := self._row(obj)):
                self._rows[obj.target] = row
                queue += self._context.cluster.children(obj.target)
        for row in self._rows.values():
            self._forget_if_overwritten(row)
        order = strong_components(self._rows, lambda target: list(self._waits_for(self._rows[target])))
        rows = [self._rows[target] for group in order for target in group]
        for row in rows:
            self._place(row)
        self._timeline.rows = sorted(
            rows, key=lambda row: (row.start or row.free_at, row.end or float("inf"))
        )
        self._timeline.critical_path = self._critical_path()
        for row in self._timeline.critical_path:
            row.was_queued = self._was_queued(row)
        self._timeline.is_rollout = self._is_rollout(rows)
        namespaces = {namespace_of(row.obj.ref) for row in rows}  # the policy sets waking by namespace
        near = (obj for obj in self._context.cluster.all_objects() if namespace_of(obj.ref) in namespaces)
        requests = (obj.annotations.get(REQUESTED_AT, "") for obj in near)
        self._timeline.has_waking = any(map(read_wakeup, requests))

    def _is_rollout(self, rows: list[TimelineRow]) -> bool:
        """A source-controller that has lost its storage fetches the same revision, and notes a new time."""
        runs = (
            run
            for row in rows
            if self._follows_revision(row.obj)
            for run in self._histories[row.obj.target].runs
        )
        if any(
            run.revision == self._timeline.revision and run.last_end < self._zero - _ROUNDING for run in runs
        ):
            return False
        done = [row for row in rows if row.state is State.READY]
        is_under_way = any(row.state in (State.PROGRESSING, State.WAITING) for row in rows)
        return is_under_way or not done or any(row.changed for row in done)

    def _was_queued(self, row: TimelineRow) -> bool:
        if not row.idle:
            return False
        moment = row.free_at + row.idle / 2
        busy = (
            any(run.last_end - run.last_seconds <= moment <= run.last_end for run in history.runs)
            for target, history in self._histories.items()
            if target.kind == row.obj.kind.name
        )
        return sum(busy) >= reconciler_of(row.obj.kind).workers

    def _follows_revision(self, obj: FluxObject) -> bool:
        return _runs_on_every_revision(obj) and obj.source == self._timeline.source

    def _row(self, obj: FluxObject) -> TimelineRow | None:
        history, state, revision = (
            self._histories[obj.target],
            state_of(obj, self._context),
            self._timeline.revision,
        )
        follows = self._follows_revision(obj)
        if follows:
            runs = [run for run in history.runs if run.revision == revision and run.last_end >= self._zero]
            done = obj.progress.applied == revision
        elif _runs_on_every_revision(obj):
            return None  # a Kustomization of another source has a timeline of its own
        else:
            runs = [run for run in history.runs if run.first_end >= self._zero]
            done = any(run.succeeded for run in runs)
            ready = obj.progress.condition("Ready")
            touched = state in (State.PROGRESSING, State.WAITING, State.FAILED)
            hold = hold_of(obj)
            held_back = hold and 0 < hold.generation < obj.generation
            if (
                not runs
                and not held_back
                and not (touched and (not ready or (ready.since or 0) >= self._zero))
            ):
                return None
        row = TimelineRow(obj, State.READY if done else state, free_at=self._zero)
        if done:
            self._note_success(row, next((run for run in runs if run.succeeded), None), history)
        elif state is State.FAILED and (ready := obj.progress.condition("Ready")):
            row.end, row.known = max(ready.since or 0, self._zero), Known.END
        elif state is State.PROGRESSING:
            row.start = running_since(obj)
        # Its work began with the first try that failed.
        failed = [
            run
            for run in runs
            if not run.succeeded and self._zero <= run.first_end <= (row.end or run.first_end) + _ROUNDING
        ]
        if failed and row.known is not Known.NOTHING:
            row.start, row.known = min(run.first_end - run.last_seconds for run in failed), Known.ALL
            row.failures = sum(run.total for run in failed)
        return row

    def _note_success(self, row: TimelineRow, run: PastRuns | None, history: RunHistory) -> None:
        if run is None:
            row.known, row.changed = Known.NOTHING, None
            return
        is_new = run.first_end >= self._zero
        # A revert reuses the entry of the content that it brings back, and so may every revision after it.
        reused = any(item.digest != run.digest and item.last_end >= run.first_end for item in history.runs)
        row.changed = True if is_new or (reused and run.total == _FIRST_REUSE) else None if reused else False
        if is_new and run.total > 1:
            row.end, row.known = run.first_end, Known.END
        elif row.changed or run.last_end - self._zero < _LEAST_INTERVAL * (row.obj.interval or 0):
            row.start, row.end = run.last_end - run.last_seconds, run.last_end
            row.health_seconds = min(history.health_seconds, run.last_seconds)
        else:
            row.known = Known.NOTHING

    def _forget_if_overwritten(self, row: TimelineRow) -> None:
        """A dependency's run that ended after this one is not the run that this one waited for."""
        for target in self._dependencies(row):
            other = self._rows[target]
            if (
                row.state is State.READY
                and row.end
                and other.end
                and other.end > row.end
                and not other.changed
            ):
                other.start, other.end, other.known, other.health_seconds = None, None, Known.NOTHING, 0

    def _dependencies(self, row: TimelineRow) -> Iterator[Target]:
        obj = row.obj
        strict = [Target(obj.kind.name, ref) for ref, mode in edge_modes(obj).items() if mode is Mode.STRICT]
        return (
            item
            for item in (*strict, *(need.target for need in obj.requirements if need.ready))
            if item in self._rows
        )

    def _waits_for(self, row: TimelineRow) -> dict[Target, Via]:
        targets = dict.fromkeys(self._dependencies(row), Via.DEPENDENCY)
        owner, created = self._graph.owner(row.obj.target), self._histories[row.obj.target].created or 0
        if owner and owner in self._rows and (created >= self._zero or not self._follows_revision(row.obj)):
            targets.setdefault(owner, Via.OWNER)
        return targets

    def _place(self, row: TimelineRow) -> None:
        """Times are cut to the second, so a start can seem to come before what it waited for. Move it up."""
        for target, via in self._waits_for(row).items():
            awaited = self._rows[target]
            if via is Via.OWNER:
                began = awaited.start or awaited.free_at
                succeeded = awaited.end and awaited.start and awaited.state is State.READY
                done = awaited.end - awaited.health_seconds if awaited.end and succeeded else began
                done = max(began, min(done, row.start or done))
            elif awaited.state is not State.READY:
                done = self._timeline.now if row.start is row.end is None else awaited.free_at
            else:
                done = awaited.end or awaited.free_at
                if row.end and done > row.end + _ROUNDING:
                    continue  # a HelmRelease does not wait for an upgrade that has yet to start
            if done >= row.free_at:
                row.free_at, row.after = done, target
            row.free_at_known &= awaited.known is Known.ALL or (
                awaited.known is Known.END and via is Via.DEPENDENCY
            )
        # Flux does not interrupt a health check, so a revert waits until the bad revision's has timed out.
        for run in self._histories[row.obj.target].runs if self._follows_revision(row.obj) else ():
            if run.revision != self._timeline.revision and run.last_end > row.free_at + _ROUNDING:
                row.free_at, row.after, row.busy_before = run.last_end, None, True
        if row.start is not None:
            late = max(0, row.free_at - row.start)
            row.start, row.end = row.start + late, row.end and row.end + late
        elif row.end is not None:
            row.end = max(row.end, row.free_at)

    def _critical_path(self) -> list[TimelineRow]:
        """Back from whatever finished last, by what each object waited for last."""
        position = {row.obj.target: at for at, row in enumerate(self._timeline.rows)}

        def finish(target: Target) -> tuple[float, int]:
            row = self._rows[target]
            waits = row.state in (State.PROGRESSING, State.WAITING)
            return self._timeline.now if waits else row.end or row.free_at, position[target]

        def waited_for(target: Target) -> list[Target]:
            row = self._rows[target]
            checked = (need.goal.target for need in self._graph.to_be_ready(row.obj))
            during = [
                item
                for item in checked
                if item in self._rows and finish(item)[0] > (row.start or row.free_at)
            ]
            return list(filter(None, [row.after, max(during, key=finish, default=None)]))

        path = breadth_first([max(self._rows, key=finish)], waited_for) if self._rows else {}
        return [row for row in self._timeline.rows if row.obj.target in path]


def _runs_on_every_revision(obj: FluxObject) -> bool:
    """Any other object runs only if the revision changes it."""
    flux = spec_of(obj.kind).flux
    return bool(flux and flux.ordered_by_revision)
