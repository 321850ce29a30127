"""Telling a change's own findings from its base's, and putting each on a line that the change touched."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from webhook.kinds import FLUX_KINDS
from webhook.model.kube.raw import name_of
from webhook.repository.contents import Cluster, Contents
from webhook.repository.findings.absent import ABOUT_ABSENCE
from webhook.repository.findings.cluster_report import ClusterChange, ClusterReport, Result
from webhook.repository.review.revision import Revision
from webhook.repository.yaml.documents import split_documents
from webhook.repository.yaml.places import Place, SourceFile
from webhook.rules.graph.cycle import CYCLE
from webhook.rules.graph.dependency_graph import Edge

# Comparing takes time with the square of the lines that differ.
_MOST_COMPARED = 5000


class _Hunk(NamedTuple):
    """Line numbers. A deletion has no new lines, and stands for the line that follows it."""

    old: range
    new: range


class ChangedLines:
    def __init__(self, revision: Revision) -> None:
        self._revision = revision
        self._texts: dict[Path, str] = {}
        self._hunks: dict[str, list[_Hunk]] = {}

    def pin(self, result: Result, report: ClusterReport, base: ClusterReport) -> Result:
        """The finding stays where it is if no changed line has to do with it."""
        return result._replace(place=next(self._candidates(result, report, base), result.place))

    def _candidates(self, result: Result, report: ClusterReport, base: ClusterReport) -> Iterator[Place]:
        places = [place for place in (result.place, *(step.place for step in result.steps)) if place]
        yield from (
            place for place in places if any(place.line in hunk.new for hunk in self._diff(place.file))
        )
        if result.rule in ABOUT_ABSENCE and isinstance(result.key, tuple):
            yield from self._where_it_went(result.kind, str(result.key[-1]), base)
        for place in places:
            document = _document_around(self._text(Path(place.file)), place.line)
            near = [hunk.new.start for hunk in self._diff(place.file) if hunk.new.start in document]
            if near:
                yield Place(place.file, min(near, key=lambda line: abs(line - place.line)))

    def _where_it_went(self, kind: str, ref: str, base: ClusterReport) -> Iterator[Place]:
        """The line that renamed or removed an object that others still depend on."""
        for manifest in base.cluster.manifests.values():
            if (manifest.kind.name, manifest.ref) == (kind, ref):
                old = manifest.place("metadata", "name")
                yield from self._replacing(old.file, {old.line})
                # Or its file, or its folder, is no longer listed.
                words = {name_of(ref), Path(old.file).name}
                for editor in manifest.editors:
                    lines = enumerate(editor.text.split("\n"), 1)
                    naming = {number for number, line in lines if any(word in line for word in words)}
                    yield from self._replacing(editor.name, naming)

    def _replacing(self, file: str, old_lines: set[int]) -> Iterator[Place]:
        if last := len(self._text(Path(file)).splitlines()):
            hunks = (hunk for hunk in self._diff(file) if not old_lines.isdisjoint(hunk.old))
            yield from (Place(file, min(hunk.new.start, last)) for hunk in hunks)

    def _diff(self, file: str) -> list[_Hunk]:
        if file not in self._hunks:
            old, new = (
                self._text(path).splitlines() for path in (self._revision.locate(Path(file)), Path(file))
            )
            self._hunks[file] = list(_hunks(old, new))
        return self._hunks[file]

    def _text(self, path: Path) -> str:
        if path not in self._texts:
            self._texts[path] = SourceFile(path).text if path.is_file() else ""
        return self._texts[path]


def _hunks(old: list[str], new: list[str]) -> Iterator[_Hunk]:
    start, old_end, new_end = 0, len(old), len(new)
    while start < min(old_end, new_end) and old[start] == new[start]:
        start += 1
    while start < min(old_end, new_end) and old[old_end - 1] == new[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
    first = start + 1
    if max(old_end, new_end) - start > _MOST_COMPARED:
        yield _Hunk(range(first, old_end + 1), range(first, new_end + 1))
        return
    for tag, *ends in SequenceMatcher(None, old[start:old_end], new[start:new_end]).get_opcodes():
        if tag != "equal":
            yield _Hunk(range(first + ends[0], first + ends[1]), range(first + ends[2], first + ends[3]))


def _document_around(text: str, line: int) -> range:
    first = 1
    for part in split_documents(text):
        lines = range(first, first + len(part.splitlines()))
        if line in lines:
            return lines
        first = lines.stop
    return range(0)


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
    had_cycles = {(result.kind, result.severity) for result in base.results if result.rule == CYCLE.name}
    new, old = list[Result](), list[Result]()
    for result in report.results:
        is_old = known[_identity(result)] > 0
        known[_identity(result)] -= 1
        if result.rule == CYCLE.name and result.steps and (result.kind, result.severity) in had_cycles:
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
