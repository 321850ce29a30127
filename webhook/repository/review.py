"""Telling a change's own findings from its base's, and putting each on a line that the change touches.

The base's files are copied to a temporary folder. The checkout and its index stay as they are.
"""

import io
import os
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from webhook.errors import FluxwardError
from webhook.kinds import FLUX_KINDS
from webhook.model.findings import quote
from webhook.model.kube.raw import name_of
from webhook.repository.contents import Cluster, Contents
from webhook.repository.discovery.sources import branch_of, remotes_of
from webhook.repository.findings.absent import ABOUT_ABSENCE
from webhook.repository.findings.cluster_report import ClusterChange, ClusterReport, Result
from webhook.repository.git import GitError, run_git
from webhook.repository.render.checkout import git_root
from webhook.repository.yaml.documents import split_documents
from webhook.repository.yaml.places import Place, SourceFile, shown_as
from webhook.rules.graph.cycle import CYCLE
from webhook.rules.graph.dependency_graph import Edge

_LINK_MODE = b"120000"
_MANIFESTS = (".yaml", ".yml")
# So many files are read from Git at a time, which bounds the memory that a large repository takes.
_BATCH = 2000
_FETCH_IT = "In CI, fetch the whole history first"

# Comparing takes time with the square of the lines that differ.
_MOST_COMPARED = 5000


class Revision(NamedTuple):
    name: str
    commit: str
    top: Path
    """The checkout's root."""
    copy: Path

    def locate(self, path: Path) -> Path:
        """Where a path of the checkout is in the copy. Any other path stays."""
        real = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
        return self.copy / real.relative_to(self.top) if real.is_relative_to(self.top) else real


@contextmanager
def copied_revision(name: str, paths: Sequence[str]) -> Iterator[Revision]:
    """The commit at which the checkout's branch left `name`, as a pull request would be compared."""
    tops = {None if path == "-" else git_root(Path(path).resolve()) for path in paths}
    if len(tops) != 1 or not (top := tops.pop()):
        raise FluxwardError("--base needs files or folders that are all in one Git checkout.")
    commit = _commit(top, name)
    with tempfile.TemporaryDirectory(prefix="fluxward-base-") as scratch:
        copy = Path(scratch).resolve() / (top.name or "root")
        _write_files(top, commit, copy)
        with shown_as(copy, top):
            yield Revision(name, commit, top, copy)


def _commit(top: Path, name: str) -> str:
    try:
        named = (
            run_git(top, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}").decode().strip()
        )
    except GitError as error:
        raise FluxwardError(f"--base {quote(name)} names no commit here ({error}). {_FETCH_IT}.") from None
    try:
        return run_git(top, "merge-base", named, "HEAD").decode().strip()
    except GitError:  # a shallow clone may not reach back to where the two meet
        return named


def _write_files(top: Path, commit: str, copy: Path) -> None:
    blobs = []
    for line in filter(None, run_git(top, "ls-tree", "-r", "-z", "--full-tree", commit).split(b"\0")):
        head, _, written = line.partition(b"\t")
        (mode, kind, name), relative = head.split(), os.fsdecode(written)
        if kind == b"blob" and {"", ".", "..", ".git"}.isdisjoint(relative.lower().split("/")):
            blobs.append((mode == _LINK_MODE, name, copy / relative))
    # Every folder is made first, so that nothing can be written through a link.
    for folder in {copy / ".git", *(path.parent for _, _, path in blobs)}:
        folder.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(blobs), _BATCH):
        batch = blobs[start : start + _BATCH]
        stream = io.BytesIO(
            run_git(top, "cat-file", "--batch", stdin=b"".join(name + b"\n" for _, name, _ in batch))
        )
        for is_link, _, path in batch:
            size = stream.readline().split()[-1]
            if not size.isdigit() and path.suffix in _MANIFESTS:
                raise FluxwardError(
                    f"--base: this clone lacks {path.relative_to(copy)} at {commit}. {_FETCH_IT}."
                )
            data = stream.read(int(size) + 1)[:-1] if size.isdigit() else b""
            if os.path.lexists(path):
                continue
            if is_link and data:
                path.symlink_to(os.fsdecode(data))
            else:
                path.write_bytes(data)
    # The branch and the addresses of the remotes tell which sources are this repository.
    (copy / ".git" / "HEAD").write_text(branch_of(top))
    remotes = "".join(f"url = {address}\n" for address in remotes_of(top))
    (copy / ".git" / "config").write_text(f'[remote "origin"]\n{remotes}')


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
