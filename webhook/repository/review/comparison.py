"""Telling a change's own findings from those that its base had already."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from webhook.kinds import FLUX_KINDS
from webhook.repository.contents import Cluster, Contents
from webhook.repository.findings.cluster_report import ClusterChange, ClusterReport, Result
from webhook.repository.review.pins import ChangedLines
from webhook.repository.review.revision import Revision
from webhook.rules.graph.cycle import CYCLE
from webhook.rules.graph.dependency_graph import Edge

Judge = Callable[[Cluster, ClusterReport | None], ClusterReport]
"""It takes a cluster, and the report on the same cluster at the base."""


def review(now: Contents, before: Contents, revision: Revision, judge: Judge) -> list[ClusterReport]:
    """A report for each cluster on either side, with only the new findings as its results."""
    lines, bases = ChangedLines(revision), {cluster.entry: cluster for cluster in before.clusters}
    pairs = [(cluster, bases.pop(cluster.entry, None)) for cluster in now.clusters]
    added = [index for index, (_, base) in enumerate(pairs) if base is None]
    if len(added) == len(bases) == 1:  # its folder was renamed
        pairs[added[0]] = pairs[added[0]][0], bases.popitem()[1]
    pairs += [(Cluster(entry), base) for entry, base in bases.items()]
    reports = []
    for cluster, base in pairs:
        old = judge(base or Cluster(cluster.entry), None)
        reports.append(_compare(judge(cluster, old), old, revision, lines))
    return reports


def _compare(
    report: ClusterReport, base: ClusterReport, revision: Revision, lines: ChangedLines
) -> ClusterReport:
    edges, old_edges = _edges(report), _edges(base)
    known = Counter(map(_identity, base.results))
    had_cycles = {(result.kind, result.severity) for result in base.results if result.rule == CYCLE}
    new, old = list[Result](), list[Result]()
    for result in report.results:
        is_old = known[_identity(result)] > 0
        known[_identity(result)] -= 1
        if result.rule == CYCLE and result.steps and (result.kind, result.severity) in had_cycles:
            # Removing one entry of a tangle can bring another of its cycles to light.
            is_old = all((step.dependent, step.dependency) in old_edges[result.kind] for step in result.steps)
        (old if is_old else new).append(result)
    seen = {(item.reason, item.message) for item in base.gaps}
    change = ClusterChange(
        base=revision.name,
        commit=revision.commit,
        added_edges={kind: sorted(edges[kind] - old_edges[kind]) for kind in edges},
        removed_edges={kind: sorted(old_edges[kind] - edges[kind]) for kind in edges},
        old_results=old,
        old_unchecked={item for item in report.gaps if (item.reason, item.message) in seen},
    )
    return replace(report, results=[lines.pin(result, report, base) for result in new], change=change)


def _edges(report: ClusterReport) -> dict[str, set[Edge]]:
    return {kind.name: set(report.index[kind].graph.edges()) for kind in FLUX_KINDS}


def _identity(result: Result) -> object:
    """The same on both sides for one problem, wherever its lines have moved."""
    return result.rule, result.severity, result.kind, result.ref, result.key
