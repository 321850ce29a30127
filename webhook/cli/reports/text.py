"""What `check` and `audit` print for people."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from webhook.cli.reports.digest import (
    Section,
    changes,
    comparison_of,
    contents_of,
    folded,
    sections_of,
    totals_of,
)
from webhook.cli.reports.plan import plan_totals
from webhook.cli.reports.terminal import Line, counted
from webhook.model.findings import first_few
from webhook.model.kube.raw import namespace_of
from webhook.repository.contents import Shortfall, Skip, Unreached
from webhook.repository.findings.cluster_report import ClusterReport, Result, Severity
from webhook.rules.registry import all_rules

_STYLES = {Severity.ERROR: "bold red", Severity.WARNING: "yellow", Severity.NOTE: "blue"}
_SKIPS = {
    Skip.TEMPLATE: "template",
    Skip.SOPS: "SOPS",
    Skip.OTHER: "other YAML",
    Skip.NOT_APPLIED: "applied by no cluster",
}
_EDGE_STYLES = {"+": "green", "-": "red"}
_ACTION_STYLES = {"delete": "bold red", "recreate": "bold red", "orphan": "yellow", "create": "green"}
_IN_CLUSTER = "(in the cluster)"
_OBJECTS_NAMED = 3
_SHOWN_A_RULE, _SHOWN_NAMESPACES = 3, 4


def text_report(
    reports: Sequence[ClusterReport],
    skipped: dict[str, Skip],
    *,
    mutations: bool,
    verbose: bool,
    unreached: Sequence[Unreached] = (),
    shortfall: Shortfall | None = None,
) -> Iterator[Line]:
    """Each finding starts with `file:line:`, which editors and terminals link."""
    yield from _unreached(unreached)
    for section in sections_of(reports):
        alone = section.reports[0] if len(section.reports) == 1 else None
        yield [(section.title, "bold"), (f": {contents_of(alone)}" if alone else ":", "")]
        yield from _plan(section)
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
        yield [(plan_totals(report.plan for report in reports), "bold")]
    summary = _summary(reports, skipped, unreached)
    if shortfall:
        yield [(f"Incomplete: {shortfall.problem}.", "bold red"), (f" {shortfall.fix}", "")]
        summary = [(words, style.removesuffix(" green")) for words, style in summary]
    yield summary


def _plan(section: Section) -> Iterator[Line]:
    for line in section.plan:
        yield [
            (f"  {line.label:<8} ", _ACTION_STYLES.get(line.action, "")),
            (f"{line.kind} {line.object}", "bold"),
            (f": {line.reason}.", ""),
        ]
        yield from ([(f"      {text}", _EDGE_STYLES.get(text[0], "dim"))] for text in line.diff)
    yield from ([("  plan", "cyan"), (f": {note}", "")] for note in section.notes)


def _unreached(unreached: Sequence[Unreached]) -> Iterator[Line]:
    """One line for each file."""
    if unreached:
        yield [("Applied by no cluster, and so not checked", "bold"), (":", "")]
        for _, found in groupby(unreached, key=lambda item: item.place.file):
            items = list(found)
            names = [
                f"{item.kind} {item.ref}" if item.kind else "a document that does not parse" for item in items
            ]
            yield [(f"  {items[0].place}: {first_few(names, _OBJECTS_NAMED)}", "dim")]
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


def audit_report(report: ClusterReport, unseen: Sequence[str], *, verbose: bool) -> Iterator[Line]:
    """A live cluster's findings, grouped by rule so that hundreds still fit on a screen."""
    groups: dict[tuple[Severity, str], list[Result]] = {}
    for result in report.results:
        groups.setdefault((result.severity, result.rule), []).append(result)
    yield [(report.cluster.entry, "bold"), (f": policy from {report.policy_from}", "")]
    for (severity, rule), results in sorted(
        groups.items(), key=lambda item: (list(Severity).index(item[0][0]), -len(item[1]))
    ):
        yield []
        yield [
            (rule, "bold"),
            (": ", ""),
            (counted(len(results), severity), _STYLES[severity]),
            (f". {all_rules()[rule].summary}.", ""),
        ]
        shown = results if verbose else results[:_SHOWN_A_RULE]
        yield from ([(f"  {result.message}", "")] for result in shown)
        if rest := results[len(shown) :]:
            yield [(f"  ... and {len(rest)} more, in {_namespaces(rest)}. --rule {rule} lists them.", "dim")]
    yield []
    if unseen:
        yield [("unchecked", "cyan"), (f": could not read {', '.join(unseen)}.", "")]
    found = Counter(result.severity for result in report.results)
    rest_counts = "".join(
        f", {counted(found[severity], severity)}" for severity in (Severity.WARNING, Severity.NOTE)
    )
    errors = found[Severity.ERROR]
    yield [(counted(errors, "error"), "bold red" if errors else "bold green"), (rest_counts, "")]


def _namespaces(results: list[Result]) -> str:
    counts = Counter(namespace_of(result.ref) for result in results)
    listed = ", ".join(f"{name} ({count})" for name, count in counts.most_common(_SHOWN_NAMESPACES))
    others = len(counts) - _SHOWN_NAMESPACES
    return f"{listed} and {counted(others, 'other namespace')}" if others > 0 else listed
