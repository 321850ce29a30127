"""A revision's timeline as text and as JSON, and the parts that its SVG shares with them."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from webhook.cli.reports.terminal import Line, counted
from webhook.kinds import spec_of
from webhook.model.kube.duration import format_time
from webhook.model.kube.raw import Json
from webhook.model.stored.hold import hold_of
from webhook.rules.explain.savings import savings, seconds_text
from webhook.rules.explain.timeline import Known, Timeline, TimelineRow
from webhook.rules.waits.states import State

_BAR_WIDTH = 32
_LOST = {
    Known.END: "a later run has overwritten when it started",
    Known.NOTHING: "Flux's history no longer has this run",
}


class Activity(Enum):
    """Each has its words, its character and style in a terminal, and its colour in the SVG."""

    WAITING = ("waiting", "·", "dim", "#d8dee4")
    IDLE = ("idle, though free to run", "░", "yellow", "#f2b84b")
    WORKING = ("working", "█", "blue", "#2f81f7")
    CHECKING = ("health checks", "▒", "cyan", "#8ecbb0")
    FAILING = ("failing and retrying", "x", "red", "#e5534b")
    UNKNOWN = ("no longer known", "?", "magenta", "#c9b6ee")

    def __init__(self, words: str, character: str, style: str, colour: str) -> None:
        self.words, self.character, self.style, self.colour = words, character, style, colour


class Span(NamedTuple):
    activity: Activity
    start: float
    """In seconds after the revision was fetched."""
    end: float


def spans(row: TimelineRow, timeline: Timeline) -> list[Span]:
    if row.known is Known.NOTHING or row.state in (State.SUSPENDED, State.HELD):
        return []
    end = row.end or timeline.end
    marks = [(Activity.WAITING, min(row.free_at, end))]
    if row.start is None:
        unknown = Activity.FAILING if row.state is State.FAILED else Activity.UNKNOWN
        marks.append((unknown if row.end else Activity.WAITING, end))
    else:
        marks.append((Activity.IDLE if row.free_at_known else Activity.UNKNOWN, row.start))
        marks.append((Activity.FAILING if row.failures else Activity.WORKING, end - row.health_seconds))
        marks.append((Activity.CHECKING, end))
    starts = [timeline.fetched_at, *(until for _, until in marks)]
    zero = timeline.fetched_at
    return [
        Span(activity, start - zero, until - zero)
        for (activity, until), start in zip(marks, starts, strict=False)
        if until > start
    ]


def row_name(row: TimelineRow) -> str:
    return f"{spec_of(row.obj.kind).short_name} {row.obj.ref}"


def row_note(row: TimelineRow) -> str:
    hold = hold_of(row.obj) if row.state is State.HELD else None
    said_below = row.state is State.FAILED and row.failures
    notes = [] if row.state is State.READY or said_below else [hold.describe() if hold else str(row.state)]
    notes += ["waited for its run on an earlier revision"] if row.busy_before else []
    notes += ["unchanged"] if row.changed is False else []
    notes += (
        [f"failed {counted(row.failures, 'time')}{' so far' if said_below else ''}"] if row.failures else []
    )
    notes += [_LOST[row.known]] if row.known in _LOST and row.state is State.READY else []
    return "; ".join(notes)


def heading(timeline: Timeline) -> list[str]:
    count, took = len(timeline.rows), seconds_text(timeline.end - timeline.fetched_at)
    lost = sum(row.known is Known.NOTHING for row in timeline.rows)
    if unfinished := len(timeline.unfinished):
        verb = "has" if unfinished == 1 else "have"
        outcome = f"{unfinished} of {counted(count, 'object')} {verb} not finished it."
    elif not timeline.is_rollout:
        outcome = "When it was rolled out is unknown."
    elif lost == count:
        outcome = f"It reached {counted(count, 'object')}, and Flux's history no longer tells when."
    else:
        outcome = f"It reached {counted(count, 'object')} in {'at least ' if lost else ''}{took}."
    return [
        f"{timeline.source} at {timeline.revision}",
        f"Fetched at {format_time(timeline.fetched_at)}. {outcome}",
    ]


def closing(timeline: Timeline) -> list[str]:
    stopped = [row.obj.target for row in timeline.critical_path if row.state is not State.READY]
    lines = [f"{target} has not finished. `fluxward why` says what holds it up." for target in stopped[:1]]
    lines += [f"Up to {seconds_text(item.seconds)}: {item.advice}" for item in savings(timeline)]
    if not timeline.is_rollout:
        lines.append(
            "This may be no rollout: no object is known to have changed, or one had the revision before. A "
            "source notes a new time when it fetches the same revision again, as after losing its storage."
        )
    elif any(row.known is not Known.ALL and row.state is State.READY for row in timeline.critical_path):
        lines.append("Part of the path is no longer known. Run this sooner after a commit to see all of it.")
    return lines or ["Nothing on it took long enough to be worth shortening."]


def timeline_text(timeline: Timeline) -> Iterator[Line]:
    title, summary = heading(timeline)
    yield from ([(title, "bold")], [(summary, "")], [])
    width = max(len(row_name(row)) for row in timeline.rows)
    yield [(f"  {'':<{width}}  {'waited':>7} {'worked':>7} {'done at':>7}", "dim")]
    critical, used = {row.obj.target for row in timeline.critical_path}, set[Activity]()
    for row in timeline.rows:
        times = (_offset(row.start, timeline), row.worked, _offset(row.end, timeline))
        cells = " ".join(f"{'-' if value is None else seconds_text(value):>7}" for value in times)
        on_path, bar = row.obj.target in critical, _bar(row, timeline)
        used.update(bar)
        line = [
            (f"{'*' if on_path else ' '} {row_name(row):<{width}}", "bold" if on_path else ""),
            (f"  {cells}  ", ""),
        ]
        line += [(activity.character, activity.style) for activity in bar]
        yield line + ([(" " * (_BAR_WIDTH + 1 - len(bar)) + note, "dim")] if (note := row_note(row)) else [])
    yield [
        (
            "  ".join(
                ["* critical path", *(f"{item.character} {item.words}" for item in Activity if item in used)]
            ),
            "dim",
        )
    ]
    yield from ([], [("To shorten the critical path:", "bold")])
    yield from ([(f"- {line}", "")] for line in closing(timeline))


def timeline_json(timeline: Timeline) -> Json:
    def rounded(seconds: float | None) -> float | None:
        return None if seconds is None else round(seconds, 3)

    return {
        "source": timeline.source.as_json(),
        "revision": timeline.revision,
        "fetchedAt": format_time(timeline.fetched_at),
        "finished": not timeline.unfinished,
        "seconds": rounded(timeline.end - timeline.fetched_at if timeline.is_rollout else None),
        "objects": [
            {
                **row.obj.target.as_json(),
                "state": row.state,
                "known": row.known,
                "changed": row.changed,
                "startedAt": row.start and format_time(row.start),
                "finishedAt": row.end and format_time(row.end),
                "waitingSeconds": rounded(_offset(row.start, timeline)),
                "idleSeconds": rounded(row.idle if row.start and row.free_at_known else None),
                "workingSeconds": rounded(row.worked),
                "healthCheckSeconds": rounded(row.health_seconds if row.worked else None),
                "failures": row.failures,
                "after": row.after and row.after.as_json(),
            }
            for row in timeline.rows
        ],
        "criticalPath": [row.obj.target.as_json() for row in timeline.critical_path],
        "savings": [{"seconds": rounded(item.seconds), "advice": item.advice} for item in savings(timeline)],
    }


def _offset(moment: float | None, timeline: Timeline) -> float | None:
    return None if moment is None else moment - timeline.fetched_at


def _bar(row: TimelineRow, timeline: Timeline) -> list[Activity]:
    """Work gets one character, however brief it was."""
    scale, bar = _BAR_WIDTH / max(timeline.end - timeline.fetched_at, 0.001), list[Activity]()
    for span in spans(row, timeline):
        least = span.activity in (Activity.WORKING, Activity.FAILING)
        bar += [span.activity] * max(least, round(span.end * scale) - len(bar))
    return bar
