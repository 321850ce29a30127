"""The Kustomizations that nothing in a repository applies, and that are probably applied by hand."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.kube.raw import name_of, namespace_of, ref_of
from webhook.repository.contents import Cluster, Skip
from webhook.repository.discovery.entry_points import TEMPLATE_NAME
from webhook.repository.discovery.layout import FileLayout, PathUse
from webhook.repository.discovery.sources import builds_path
from webhook.repository.render.kustomization import FILE_NAMES
from webhook.repository.yaml.loose import glance


class FurtherRoot(NamedTuple):
    path: Path
    """A file, or the overlay that lists it."""
    sure: bool
    """It can belong to no other cluster, and this one's entry applies no Flux object but its own root."""


def further_roots(
    layout: FileLayout, clusters: Mapping[Path, Cluster], ignored: set[Path]
) -> dict[Path, list[FurtherRoot]]:
    """By entry. What seems to be switched off, left over or a variant of another is not among them."""
    used = set[Path]().union(*(cluster.files | cluster.remote_files for cluster in clusters.values()))
    if not any(map(layout.names_paths, layout.files.keys() - used - ignored)):
        return {}
    uses: dict[Path, list[PathUse]] = {}
    for use in layout.uses:
        if use.file not in used and use.file not in ignored:
            uses.setdefault(use.file, []).append(use)
    taken = {path for use in layout.uses for path in layout.built_from(use.folder) if path != use.file}
    managed = _managed_folders(clusters, used, layout)
    units: dict[Path, None] = {}
    for file in uses:
        is_free = file not in taken and managed.isdisjoint(file.parents)
        if is_free and glance(layout.files[file]) is not Skip.TEMPLATE:
            units |= dict.fromkeys(_unit(file, uses[file], layout))
    found: dict[Path, list[FurtherRoot]] = {}
    for unit in units:
        homes, own = (
            _nearest(unit, clusters),
            [use for file in layout.built_from(unit) for use in uses.get(file, ())],
        )
        for entry in homes:
            sure = len(homes) == 1 and _applies_only_flux(clusters[entry])
            if _fits(_refs(unit, layout), own, clusters[entry], layout, sure=sure):
                found.setdefault(entry, []).append(FurtherRoot(unit, sure))
    # A wrong path is a mistake only among right ones.
    resolving = {use.file for use in layout.uses if use.root}
    return {
        entry: _without_rivals(roots, layout)
        for entry, roots in found.items()
        if any(resolving & layout.built_from(root.path) for root in roots)
    }


def _applies_only_flux(cluster: Cluster) -> bool:
    return len(cluster.deliveries) <= 1 and all(kind != HELM_RELEASE for kind, _ in cluster.manifests)


def _managed_folders(entries: Iterable[Path], used: set[Path], layout: FileLayout) -> set[Path]:
    """Where a cluster chooses what it applies, and where templates and examples lie."""
    above_entries = {folder for entry in entries for folder in entry.parents}
    folders = {folder for file in used & layout.appliers.keys() for folder in file.parents}
    for file in layout.appliers.keys() - used:
        folders.update(folder for folder in file.parents if TEMPLATE_NAME.search(folder.name))
    return (folders - above_entries) | {file.parent for file in used if file.name in FILE_NAMES}


def _nearest(file: Path, entries: Iterable[Path]) -> list[Path]:
    """The clusters that share most of the file's path. Between those, one whose name is in that path wins."""
    above = set(file.parents)
    scores = {
        entry: (len(above.intersection(entry.parents)), entry.stem in (*file.parts, file.stem))
        for entry in entries
    }
    best = max(scores.values())
    return [entry for entry, score in scores.items() if score == best]


def _unit(file: Path, uses: list[PathUse], layout: FileLayout) -> list[Path]:
    """What is applied by hand. Nothing for a base that several overlays make their own versions of."""
    if any(file in layout.built_from(use.folder) for use in uses):
        return [file]
    overlays = [folder for folder in layout.top_overlays if file in layout.built_from(folder)]
    if not overlays:
        return [file] if all(map(namespace_of, _refs(file, layout))) else []
    return overlays if len(overlays) == 1 else []


def _fits(refs: set[str], uses: list[PathUse], cluster: Cluster, layout: FileLayout, *, sure: bool) -> bool:
    """It has names of its own, builds something new, and reads this repository."""
    names = {name_of(ref) for kind, ref in cluster.manifests if kind == KUSTOMIZATION}
    if not refs or any("${" in ref or name_of(ref) in names for ref in refs):
        return False
    builds = [layout.built_from(use.folder) for use in uses]
    if not sure and any(built and built <= cluster.files for built in builds):
        return False
    return any(
        (use.root is not None and use.root == cluster.root) or (sure and use.source in cluster.own_sources)
        for use in uses
    )


def _without_rivals(roots: list[FurtherRoot], layout: FileLayout) -> list[FurtherRoot]:
    counts = Counter(ref for root in roots for ref in _refs(root.path, layout))
    return [root for root in roots if all(counts[ref] == 1 for ref in _refs(root.path, layout))]


def _refs(unit: Path, layout: FileLayout) -> set[str]:
    objects = (obj for file in layout.built_from(unit) for obj in layout.appliers.get(file, ()))
    return {ref_of(obj) for obj in objects if builds_path(obj)}
