"""The report as a comment on a pull request."""

import re
from collections.abc import Iterator, Sequence

from webhook.cli.reports.digest import Section, comparison_of, folded, sections_of, totals_of
from webhook.cli.reports.terminal import counted
from webhook.model.findings import printable
from webhook.repository.contents import Unreached
from webhook.repository.findings.cluster_report import ClusterReport, Severity

# GitHub refuses a comment of more than 65,536 characters.
MAX_COMMENT = 60_000
_LONGEST_TEXT = 1000


def markdown_report(
    reports: Sequence[ClusterReport], unreached: Sequence[Unreached] = (), *, verbose: bool = False
) -> Iterator[str]:
    """Users' words stand only in code spans, where they cannot mention, link or format anything."""
    yield f"### fluxward: {', '.join(totals_of(reports))}"
    if comparison := comparison_of(reports):
        yield from ("", _code(comparison))
    sections = [section for section in sections_of(reports) if not section.is_empty]
    sections.sort(
        key=lambda section: all(result.severity is not Severity.ERROR for result in section.results)
    )
    lines = [line for section in sections for line in _section(section, verbose)]
    if unreached:
        lines += ["", "**Applied by no cluster, and so not checked**", ""]
        lines += (f"- {_code(str(item.place))} {_code(f'{item.kind} {item.ref}')}" for item in unreached)
    size = 0
    for index, line in enumerate(lines):
        size += len(line) + 1
        if size > MAX_COMMENT:
            yield from (
                "",
                f"{counted(len(lines) - index, 'more line')} did not fit. The text report has them.",
            )
            return
        yield line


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
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
