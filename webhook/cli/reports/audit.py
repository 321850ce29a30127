"""A live cluster's findings for people, grouped by rule so that hundreds still fit on a screen."""

from collections import Counter
from collections.abc import Iterator, Sequence

from webhook.cli.reports.terminal import Line, counted
from webhook.model.kube.raw import namespace_of
from webhook.repository.findings.cluster_report import ClusterReport, Result, Severity
from webhook.rules.registry import all_rules

_STYLES = {Severity.ERROR: "bold red", Severity.WARNING: "yellow", Severity.NOTE: "blue"}
_SHOWN_A_RULE, _SHOWN_NAMESPACES = 3, 4


def audit_report(report: ClusterReport, unseen: Sequence[str], *, verbose: bool) -> Iterator[Line]:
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
