"""Finding the clusters in a folder, from its files as they are written. Rendering has the last word."""

import os
import re
from collections import Counter
from collections.abc import Container, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from webhook.kinds import kind_of
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.objects import Target
from webhook.model.raw import Json, dig, ref_of, text
from webhook.repository.discovery.sources import BOOTSTRAP, find_root, paths_named
from webhook.repository.render.checkout import confined, git_root
from webhook.repository.render.kustomization import (
    FILE_NAMES,
    RESOURCE_FIELDS,
    is_kustomization,
    read_kustomization,
)
from webhook.repository.yaml.documents import sound_documents, split_documents
from webhook.repository.yaml.places import SourceFile

_CLUSTERS = "clusters"
_NAMES_PATHS = re.compile(r"""apiVersion["']?: *["']?(kustomize\.toolkit|source\.extensions)\.fluxcd\.io/""")
_MAY_BE_BOOTSTRAP = re.compile(r"""metadata["']?:(\s*\{|.*\n(?:(?:[ #].*)?\n)*? +name: *["']?flux-system)""")
_SYNC = re.compile(r"^ *sync: *$", re.MULTILINE)
# Where Flux Operator is told the cluster's folder: a FluxInstance, or the values of its chart.
_SYNC_FIELDS = (("spec", "sync"), ("instance", "sync"), ("spec", "values", "instance", "sync"))


class EntryPoint(NamedTuple):
    folder: Path
    sure: bool = False
    """Declared, or in the usual place. Otherwise it may be only a part of a cluster."""
    root: Path | None = None
    """The repository's root, for when no path resolves."""
    declared: bool = False


class Discovery:
    def __init__(self, folder: Path, files: dict[Path, SourceFile]) -> None:
        self._folder, self._files = folder, files
        self._overlays = {path.parent: file for path, file in files.items() if is_kustomization(file)}
        self._parsed: dict[Path, list[Json]] = {}

    def clusters(self) -> list[EntryPoint]:
        """Empty for a folder of manifests whose `spec.path` leads nowhere."""
        declared = {
            entry.folder: entry for entry in self._declared() if entry.folder.is_relative_to(self._folder)
        }
        if self._folder in declared:
            return [declared[self._folder]]
        usual = [
            EntryPoint(folder, sure=True, root=git_root(home) or home.parent.parent)
            for home in self._usual_homes()
            for folder in self._split(home)
            if not any(folder.is_relative_to(other) or other.is_relative_to(folder) for other in declared)
        ]
        return sorted([*declared.values(), *usual]) or [EntryPoint(folder) for folder in self._unapplied()]

    def top_overlays(self) -> list[Path]:
        """The folders with a kustomization.yaml that no other one includes, and that are no components."""
        return [
            folder
            for folder, fields in self._fields.items()
            if folder not in self._bases and fields.get("kind") != "Component"
        ]

    def _declared(self) -> Iterator[EntryPoint]:
        for path, file in self._files.items():
            written = []
            if path.name == "gotk-sync.yaml" or _MAY_BE_BOOTSTRAP.search(file.text):
                written = [
                    text(obj, "spec", "path")
                    for obj in self._objects(path)
                    if kind_of(obj) == KUSTOMIZATION
                    and (ref_of(obj) == BOOTSTRAP or path.name == "gotk-sync.yaml")
                ]
            if _SYNC.search(file.text) and ("FluxInstance" in file.text or "instance:" in file.text):
                syncs = (dig(item.value, *field) for item in file.documents for field in _SYNC_FIELDS)
                written += [text(sync, "path") for sync in syncs if text(sync, "url")]
            for folder in map(confined, written):
                if folder != ".":
                    root = find_root(path.parent, [folder])
                else:
                    root = path.parent.parent if path.name == "gotk-sync.yaml" else None
                if root and (root / folder).is_dir():
                    yield EntryPoint((root / folder).resolve(), sure=True, root=root, declared=True)

    def _usual_homes(self) -> list[Path]:
        """Each folder in a `clusters` folder near the top."""
        if self._folder.parent.name == _CLUSTERS:
            return [self._folder]
        depth, homes = len(self._folder.parts), dict[Path, None]()
        for path in self._files:
            near = path.parts[depth - 1 : min(depth + 2, len(path.parts) - 2)]
            if _CLUSTERS in near and (
                path.name in FILE_NAMES or ".toolkit.fluxcd.io/" in self._files[path].text
            ):
                homes[Path(*path.parts[: depth + near.index(_CLUSTERS) + 1])] = None
        return list(homes)

    def _split(self, folder: Path) -> list[Path]:
        """A folder that only groups clusters, such as a region, stands for those."""
        if any(path.parent == folder for path in self._files) or not self._has_rivals(folder):
            return [folder]
        depth = len(folder.parts) + 1
        below = {Path(*path.parts[:depth]) for path in self._files if path.is_relative_to(folder)}
        return [part for child in sorted(below) for part in self._split(child)]

    def _has_rivals(self, folder: Path) -> bool:
        """Whether two folders in it could not be one cluster: they define one name, or share a base."""
        homes: dict[object, str] = {}
        for path in self._files:
            if path.is_relative_to(folder):
                home = path.parts[len(folder.parts)]
                marks: list[object] = [
                    ref_of(obj) for obj in self._objects(path) if text(obj, "metadata", "namespace")
                ]
                if self._overlays.get(path.parent) is self._files[path]:
                    marks += [
                        base for base in self._included(path.parent, "resources") if base in self._ks_folders
                    ]
                if any(homes.setdefault(mark, home) != home for mark in marks):
                    return True
        return False

    def _unapplied(self) -> list[Path]:
        """With nothing declared, a cluster starts at the Kustomizations that no other one applies."""
        roots, applied = set(), set()
        resolving: Counter[Target] = Counter()
        for path in self._files:
            for source, folder in (named for obj in self._objects(path) for named in paths_named(obj)):
                root = find_root(path.parent, [folder])
                resolving[source] += 1 if root else -1
                if root:
                    roots.add(root)
                    if not path.is_relative_to(root / folder):
                        applied.add(root / folder)
        # Where most of a source's paths lead nowhere, the few that resolve do so by chance.
        if max(resolving.values(), default=-1) < 0:
            return []
        is_part = not any(root.is_relative_to(self._folder) for root in roots)
        if self._folder in self._overlays or (is_part and not self._has_rivals(self._folder)):
            return [self._folder]
        plain = {folder for folder in self._ks_folders if not _within(folder, self._overlays)}
        starts = {self._lifted(folder, applied) for folder in plain} | set(self.top_overlays())
        starts = {folder for folder in starts if not _within(folder, applied)}
        return sorted(folder for folder in starts if not _within(folder.parent, starts)) or [self._folder]

    def _lifted(self, folder: Path, applied: set[Path]) -> Path:
        """`envs/prod` for `envs/prod/apps`, unless it holds more than one cluster's entry."""
        home = Path(*folder.parts[: len(self._folder.parts) + 2])
        mixed = any(other.is_relative_to(home) for other in applied) or self._has_rivals(home)
        return folder if mixed else home

    def _objects(self, path: Path) -> list[Json]:
        """The file's Kustomizations and ArtifactGenerators."""
        file = self._files[path]
        if not _NAMES_PATHS.search(file.text):
            return []
        if path not in self._parsed:
            parts = filter(_NAMES_PATHS.search, split_documents(file.text))
            values = (document.value for part in parts for document in sound_documents(part, file.name))
            self._parsed[path] = [
                value
                for value in values
                if dig(value, "spec", "sourceRef") or dig(value, "spec", "artifacts")
            ]
        return self._parsed[path]

    @cached_property
    def _ks_folders(self) -> set[Path]:
        return {path.parent for path in self._files if self._objects(path)}

    @cached_property
    def _fields(self) -> dict[Path, Json]:
        read = {folder: read_kustomization(file) for folder, file in self._overlays.items()}
        return {folder: fields if isinstance(fields, dict) else {} for folder, fields in read.items()}

    @cached_property
    def _bases(self) -> set[Path]:
        return {
            base for folder in self._fields for key in RESOURCE_FIELDS for base in self._included(folder, key)
        }

    def _included(self, folder: Path, key: str) -> set[Path]:
        listed = self._fields[folder].get(key)
        names = listed if isinstance(listed, list) else []
        return {Path(os.path.normpath(folder / str(name))) for name in names} - {folder}


def _within(path: Path, folders: Container[Path]) -> bool:
    return any(above in folders for above in (path, *path.parents))
