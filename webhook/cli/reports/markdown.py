"""The report as a comment on a pull request."""

import re
from collections.abc import Container, Iterator, Sequence

from webhook.cli.reports.digest import Section, comparison_of, folded, sections_of, totals_of
from webhook.cli.reports.plan import plan_totals
from webhook.cli.reports.terminal import counted
from webhook.model.findings import printable
from webhook.repository.contents import Shortfall, Unreached
from webhook.repository.findings.cluster_report import ClusterReport, Severity
from webhook.repository.plan.steps import DESTRUCTIVE, PlanAction

# GitHub refuses a comment of more than 65,536 characters.
MAX_COMMENT = 60_000
_LONGEST_TEXT = 1000
# The plan's share of that, in bytes: its deletions, its notes and the rest. Findings get the other half.
_MOST_LISTED, _MOST_NOTED, _MOST_FOLDED = 16_000, 3000, 12_000
_MOST_STEPS, _LONGEST_DIFF = 100, 60
_TAKES_AWAY = {*DESTRUCTIVE, PlanAction.ORPHAN}


def markdown_report(
    reports: Sequence[ClusterReport],
    unreached: Sequence[Unreached] = (),
    *,
    verbose: bool = False,
    shortfall: Shortfall | None = None,
) -> Iterator[str]:
    """Users' words stand only in code spans, where they cannot mention, link or format anything."""
    incomplete = f"incomplete, as {shortfall.problem}; " if shortfall else ""
    yield f"### fluxward: {incomplete}{', '.join(totals_of(reports))}"
    yield from ("", shortfall.fix) if shortfall else ()
    if comparison := comparison_of(reports):
        yield from ("", f"**{plan_totals(report.plan for report in reports)}** {_code(comparison)}")
    every = sections_of(reports)
    deletions = _plan(every, _TAKES_AWAY, _MOST_LISTED)
    notes = [f"- {_code(f'{section.title}: {note}')}" for section in every for note in section.notes]
    deletions += _fitting(["", "**Not in the plan**", "", *notes] if notes else [], _MOST_NOTED)
    rest = _plan(every, set(PlanAction) - _TAKES_AWAY, _MOST_FOLDED)
    plan = [
        *(["", "#### Plan"] if deletions or rest else []),
        *deletions,
        *_folded("What is moved, changed or created", rest),
    ]
    sections = [section for section in every if not section.is_empty]
    sections.sort(
        key=lambda section: all(result.severity is not Severity.ERROR for result in section.results)
    )
    lines = [line for section in sections for line in _section(section, verbose)]
    if unreached:
        lines += ["", "**Applied by no cluster, and so not checked**", ""]
        lines += (f"- {_code(str(item.place))} {_code(f'{item.kind} {item.ref}')}" for item in unreached)
    lines = _fitting(lines, MAX_COMMENT - _size(plan)) + plan
    yield from lines
    yield from _folded("Differences", _diffs(every, MAX_COMMENT - _size(lines)))


def _plan(sections: Sequence[Section], actions: Container[PlanAction], room: int) -> list[str]:
    """The gravest steps of all clusters get the room first."""
    steps = [
        (line.rank, index, f"- **{line.label}** {_code(f'{line.kind} {line.object}')}: {_code(line.reason)}")
        for index, section in enumerate(sections)
        for line in section.plan
        if line.action in actions
    ]
    chosen: dict[int, list[str]] = {}
    for count, (_, index, text) in enumerate(sorted(steps, key=lambda step: step[0])):
        heading = [] if index in chosen else ["", f"**{_code(sections[index].title)}**", ""]
        room -= _size([*heading, text])
        if room < 0 or count == _MOST_STEPS:
            chosen[len(sections)] = ["", _left_out(len(steps) - count, "more step")]
            break
        chosen.setdefault(index, heading).append(text)
    return [line for lines in chosen.values() for line in lines]


def _diffs(sections: Sequence[Section], room: int) -> list[str]:
    """Changes come before whole objects. A long difference is cut, so that it leaves room for the others."""
    found = [(line, section) for section in sections for line in section.plan if line.diff]
    found.sort(key=lambda pair: pair[0].action in (PlanAction.CREATE, PlanAction.DELETE))
    lines: list[str] = []
    for count, (line, section) in enumerate(found):
        body = [printable(text)[:_LONGEST_TEXT] for text in line.diff[:_LONGEST_DIFF]]
        fence = "``" + _fence("\n".join(body))
        block = [
            "",
            _code(f"{section.title}: {line.label} {line.kind} {line.object}"),
            "",
            f"{fence}diff",
            *body,
            fence,
        ]
        block += [_left_out(len(line.diff) - len(body), "more line")] if len(line.diff) > len(body) else []
        room -= _size(block)
        if room < 0:
            return [*lines, "", _left_out(len(found) - count, "more difference")]
        lines += block
    return lines


def _folded(title: str, lines: list[str]) -> list[str]:
    return ["", f"<details><summary>{title}</summary>", *lines, "", "</details>"] if lines else []


def _fitting(lines: list[str], room: int) -> list[str]:
    for index, line in enumerate(lines):
        room -= _size([line])
        if room < 0:
            return [*lines[:index], "", _left_out(len(lines) - index, "more line")]
    return lines


def _size(lines: list[str]) -> int:
    return sum(len(line.encode(errors="replace")) + 1 for line in lines)


def _left_out(count: int, noun: str) -> str:
    return f"{counted(count, noun)} did not fit. The text report has them."


def _section(section: Section, verbose: bool) -> Iterator[str]:
    yield from ("", f"**{_code(section.title)}**", "")
    for result, count in folded(section.results, verbose=verbose):
        level = f"**{result.severity}**" if count == 1 else f"**{count} {result.severity}s**, the first"
        yield f"- {level}{f' at {_code(str(result.place))}' if result.place else ''}: {_code(result.message)}"
    for edge in section.edges:
        verb = "added" if edge.sign == "+" else "removed"
        yield f"- {verb}: {_code(f'{edge.kind} {edge.dependent} -> {edge.dependency}')}"
    for item in section.unchecked:
        yield f"- unchecked at {_code(str(item.place))}: {_code(item.message)}"


def _code(text: str) -> str:
    text = printable(text)
    text = text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}..."
    return f"{_fence(text)} {text} {_fence(text)}" if "`" in text else f"`{text}`"


def _fence(text: str) -> str:
    return "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
