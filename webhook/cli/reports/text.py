"""The report for people. Each finding starts with `file:line:`, which editors and terminals link."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from webhook.cli.reports.digest import comparison_of, contents_of, folded, sections_of, totals_of
from webhook.cli.reports.mutations import changes
from webhook.cli.reports.terminal import Line, counted
from webhook.repository.contents import Skip, Unreached
from webhook.repository.findings.cluster_report import ClusterReport, Result, Severity

_STYLES = {Severity.ERROR: "bold red", Severity.WARNING: "yellow", Severity.NOTE: "blue"}
_SKIPS = {
    Skip.TEMPLATE: "template",
    Skip.SOPS: "SOPS",
    Skip.OTHER: "other YAML",
    Skip.NOT_APPLIED: "applied by no cluster",
}
_EDGE_STYLES = {"+": "green", "-": "red"}
_IN_CLUSTER = "(in the cluster)"
_OBJECTS_NAMED = 3


def text_report(
    reports: Sequence[ClusterReport],
    skipped: dict[str, Skip],
    *,
    mutations: bool,
    verbose: bool,
    unreached: Sequence[Unreached] = (),
) -> Iterator[Line]:
    yield from _unreached(unreached)
    for section in sections_of(reports):
        alone = section.reports[0] if len(section.reports) == 1 else None
        yield [(section.title, "bold"), (f": {contents_of(alone)}" if alone else ":", "")]
        for edge in section.edges:
            yield [
                (f"  {edge.sign} {edge.kind} {edge.dependent} -> {edge.dependency}", _EDGE_STYLES[edge.sign])
            ]
        yield from _findings(section.results, verbose)
        for item in section.unchecked:
            yield [(f"  {item.place}: ", ""), ("unchecked", "cyan"), (f": {item.message}.", "")]
        if mutations and alone:
            yield from _mutations(alone)
        yield []
    if verbose:
        yield from ([(f"{file}: skipped: {_SKIPS[why]}", "dim")] for file, why in sorted(skipped.items()))
    if comparison := comparison_of(reports):
        yield [(comparison, "")]
    yield _summary(reports, skipped, unreached)


def _unreached(unreached: Sequence[Unreached]) -> Iterator[Line]:
    """One line for each file."""
    if unreached:
        yield [("Applied by no cluster, and so not checked", "bold"), (":", "")]
        for _, found in groupby(unreached, key=lambda item: item.place.file):
            items = list(found)
            names = [
                f"{item.kind} {item.ref}" if item.kind else "a document that does not parse" for item in items
            ]
            rest = f" and {len(names) - _OBJECTS_NAMED} more" if len(names) > _OBJECTS_NAMED else ""
            yield [(f"  {items[0].place}: {', '.join(names[:_OBJECTS_NAMED])}{rest}", "dim")]
        yield []


def _findings(results: list[Result], verbose: bool) -> Iterator[Line]:
    for result, count in folded(results, verbose=verbose):
        level = result.severity if count == 1 else f"{count} {result.severity}s"
        said = result.message if count == 1 else f"--verbose lists them all. The first: {result.message}"
        yield [
            (f"  {result.place or _IN_CLUSTER}: ", ""),
            (level, _STYLES[result.severity]),
            (f": {said}", ""),
        ]
        for step in result.steps:
            yield [(f"    {step.place or _IN_CLUSTER}: {step.dependent} -> {step.dependency}", "dim")]


def _mutations(report: ClusterReport) -> Iterator[Line]:
    for manifest, mutated in report.mutations:
        yield [
            (f"  {manifest.place()}: ", ""),
            ("mutated", "green"),
            (f": {manifest.kind} {manifest.ref}", ""),
        ]
        for field, old, new in changes(manifest.object, mutated):
            for sign, value, style in (("-", old, "red"), ("+", new, "green")):
                if value is not None:
                    written = value if isinstance(value, str) else json.dumps(value)
                    yield [(f"    {sign} {field}: {written}", style)]


def _summary(
    reports: Sequence[ClusterReport], skipped: dict[str, Skip], unreached: Sequence[Unreached]
) -> Line:
    errors, *rest = totals_of(reports)
    if unreached:
        rest.append(f"{counted(len(unreached), 'Flux object')} not reached")
    if reasons := Counter(skipped.values()):
        each = ", ".join(f"{reasons[why]} {words}" for why, words in _SKIPS.items() if reasons[why])
        rest.append(f"{counted(len(skipped), 'file')} skipped ({each})")
    failed = any(result.severity is Severity.ERROR for report in reports for result in report.results)
    return [(errors, "bold red" if failed else "bold green"), (f", {', '.join(rest)}", "")]
