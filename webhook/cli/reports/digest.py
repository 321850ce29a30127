"""What the formats of `check`'s report share. Each thing is said once, however many clusters have it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from webhook.cli.reports.plan import PlanLine, plan_lines
from webhook.cli.reports.terminal import counted
from webhook.kinds import FLUX_KINDS
from webhook.model.findings import first_few
from webhook.repository.contents import Unchecked
from webhook.repository.findings.cluster_report import ClusterReport, Result, Severity

# A rule that warns on most of a repository would otherwise bury the errors.
_WARNINGS_A_RULE = 5
_CLUSTERS_NAMED = 3

_Item = TypeVar("_Item")


class EdgeChange(NamedTuple):
    sign: str
    kind: str
    dependent: str
    dependency: str


@dataclass
class Section:
    """What is true of exactly these clusters."""

    reports: list[ClusterReport]
    results: list[Result] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)
    edges: list[EdgeChange] = field(default_factory=list)
    plan: list[PlanLine] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        entries = [report.cluster.entry for report in self.reports]
        if len(entries) == 1:
            return entries[0]
        return f"In {len(entries)} clusters ({first_few(entries, _CLUSTERS_NAMED)})"

    @property
    def is_empty(self) -> bool:
        return not (self.results or self.unchecked or self.edges)


def sections_of(reports: Sequence[ClusterReport]) -> list[Section]:
    """One for each cluster, and then one for each set of clusters that share something."""
    by_clusters: dict[tuple[int, ...], Section] = {
        (index,): Section([report]) for index, report in enumerate(reports)
    }

    def section(indexes: tuple[int, ...]) -> Section:
        return by_clusters.setdefault(indexes, Section([reports[index] for index in indexes]))

    for result, indexes in _holders(report.results for report in reports):
        section(indexes).results.append(result)
    for item, indexes in _holders(map(_new_unchecked, reports)):
        section(indexes).unchecked.append(item)
    for edge, indexes in _holders(map(_edge_changes, reports)):
        section(indexes).edges.append(edge)
    for line, indexes in _holders(plan_lines(report.plan) for report in reports):
        section(indexes).plan.append(line)
    for note, indexes in _holders(report.plan.notes if report.plan else () for report in reports):
        section(indexes).notes.append(note)
    return list(by_clusters.values())


def folded(results: Sequence[Result], *, verbose: bool) -> Iterator[tuple[Result, int]]:
    """Each result, and how many it stands for. A rule's many warnings become the first of them."""
    counts = Counter((result.rule, result.severity) for result in results)
    shown = set()
    for result in results:
        key = (result.rule, result.severity)
        if verbose or result.severity is Severity.ERROR or counts[key] <= _WARNINGS_A_RULE:
            yield result, 1
        elif key not in shown:
            shown.add(key)
            yield result, counts[key]


def contents_of(report: ClusterReport) -> str:
    parts = []
    for kind in FLUX_KINDS:
        if objects := report.index[kind].objects:
            depth = max(map(report.index[kind].graph.below, objects))
            parts.append(f"{counted(len(objects), kind.name)} (depth {depth})")
    if others := sum(kind not in FLUX_KINDS for kind, _ in report.cluster.manifests):
        parts.append(counted(others, "other object"))
    roots = first_few(report.cluster.further_roots, _CLUSTERS_NAMED)
    further = f"; also from {roots}, which nothing applies" if roots else ""
    return f"{', '.join(parts) or 'no objects'}{further}; policy from {report.policy_from}"


def totals_of(reports: Sequence[ClusterReport]) -> list[str]:
    """The errors come first."""
    found = Counter(result.severity for result in {result for report in reports for result in report.results})
    new = "new " if any(report.change for report in reports) else ""
    totals = [
        counted(found[level], f"{new}{level}")
        for level in Severity
        if found[level] or level is not Severity.NOTE
    ]
    if unchecked := len({item[:3] for report in reports for item in report.gaps}):
        totals.append(f"{unchecked} unchecked")
    return totals


def comparison_of(reports: Sequence[ClusterReport]) -> str:
    """One sentence on the base and on what it had already, or nothing if there is no base."""
    changes = [report.change for report in reports if report.change]
    if not changes:
        return ""
    old = Counter(
        result.severity for result in {result for change in changes for result in change.old_results}
    )
    hidden = " and ".join(counted(old[level], level) for level in Severity if old[level])
    known = f", which has {hidden} already; those are not shown" if hidden else ""
    return f"Compared with {changes[0].base} ({changes[0].commit[:9]}){known}."


def _holders(lists: Iterable[Iterable[_Item]]) -> Iterator[tuple[_Item, tuple[int, ...]]]:
    holders: dict[_Item, dict[int, None]] = {}
    for index, items in enumerate(lists):
        for item in items:
            holders.setdefault(item, {})[index] = None
    return ((item, tuple(indexes)) for item, indexes in holders.items())


def _new_unchecked(report: ClusterReport) -> Iterator[Unchecked]:
    old = report.change.old_unchecked if report.change else set()
    return (Unchecked(item.reason, item.message, item.place) for item in report.gaps if item not in old)


def _edge_changes(report: ClusterReport) -> Iterator[EdgeChange]:
    for sign, edges in (
        (("+", report.change.added_edges), ("-", report.change.removed_edges)) if report.change else ()
    ):
        yield from (EdgeChange(sign, kind, *edge) for kind in edges for edge in edges[kind])


class FieldChange(NamedTuple):
    field: str
    old: Any
    """None where the field is added."""
    new: Any
    """None where it is removed."""


def changes(old: Any, new: Any, field: str = "") -> Iterator[FieldChange]:
    """What a mutation changes. It shares the rest, so Helm values and dashboards are never walked."""
    if old is new:
        return
    if isinstance(new, dict) and isinstance(old, dict | None):
        for key in (old or {}) | new:
            step = f".{key}" if key.isidentifier() else f'["{key}"]'
            yield from changes((old or {}).get(key), new.get(key), f"{field}{step}".removeprefix("."))
    elif isinstance(new, list) and isinstance(old, list) and len(old) == len(new):
        for index, item in enumerate(new):
            yield from changes(old[index], item, f"{field}[{index}]")
    elif old != new:
        yield FieldChange(field, old, new)
