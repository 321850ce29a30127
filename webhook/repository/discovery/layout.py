"""Which files name which, read from the files as they are written and with no build."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from webhook.model.kube.raw import Json, dig, ref_of, text
from webhook.model.objects import Target
from webhook.repository.discovery.sources import find_root, paths_named
from webhook.repository.render.checkout import clean, confined
from webhook.repository.render.kustomization import RESOURCE_FIELDS, is_kustomization, read_kustomization
from webhook.repository.render.variables import may_become
from webhook.repository.yaml.documents import sound_documents, split_documents
from webhook.repository.yaml.places import SourceFile

_NAMES_PATHS = re.compile(r"""apiVersion["']?: *["']?(kustomize\.toolkit|source\.extensions)\.fluxcd\.io/""")


class PathUse(NamedTuple):
    """A Kustomization's `spec.path`, or a folder that an ArtifactGenerator copies."""

    file: Path
    source: Target
    root: Path | None
    """None if the path leads nowhere."""
    folder: Path
    remote: bool


class FileLayout:
    def __init__(self, files: dict[Path, SourceFile]) -> None:
        self.files = files
        self.overlays = {path.parent: file for path, file in files.items() if is_kustomization(file)}
        self._fields: dict[Path, Json] = {}
        self._included: dict[Path, set[Path]] = {}
        self._built_from: dict[Path, set[Path]] = {}
        self._children: dict[Path, dict[Path, None]] = defaultdict(dict)
        for path in files:
            while path.name and path not in self._children[parent := path.parent]:
                self._children[parent][path] = None
                path = parent

    def children(self, folder: Path) -> list[Path]:
        """Its listed files, and its folders that hold any."""
        return list(self._children.get(folder, ()))

    def under(self, folder: Path) -> Iterator[Path]:
        for child in self.children(folder):
            yield from [child] if child in self.files else self.under(child)

    def built_from(self, folder: Path) -> set[Path]:
        """The resource files that a build of the folder would read."""
        if folder in self.files:
            return {folder}
        if folder not in self._built_from:
            found = self._built_from[folder] = set()
            for part in self.included(folder) if folder in self.overlays else self.children(folder):
                found |= self.built_from(part)
        return self._built_from[folder]

    def reached_from(self, folder: Path) -> set[Path]:
        """Those, and what the Kustomizations among them would build, all the way down."""
        reached, count = set(self.built_from(folder)), -1
        while count < len(reached):
            count = len(reached)
            reached.update(*(self.built_from(use.folder) for use in self.uses if use.file in reached))
        return reached

    def included(self, folder: Path) -> set[Path]:
        if folder not in self._included:
            listed = (self.fields(folder).get(key) for key in RESOURCE_FIELDS)
            names = (name for items in listed if isinstance(items, list) for name in items)
            self._included[folder] = {Path(clean(str(folder), str(name))) for name in names} - {folder}
        return self._included[folder]

    def fields(self, folder: Path) -> Json:
        if folder not in self._fields:
            read = read_kustomization(self.overlays[folder])
            self._fields[folder] = read if isinstance(read, dict) else {}
        return self._fields[folder]

    @cached_property
    def top_overlays(self) -> list[Path]:
        """The folders with a kustomization.yaml that no other one includes, and that are no components."""
        bases = {base for folder in self.overlays for base in self.included(folder)}
        return [
            folder
            for folder in self.overlays
            if folder not in bases and self.fields(folder).get("kind") != "Component"
        ]

    def names_paths(self, path: Path) -> bool:
        """Whether the file holds a Kustomization, even one that does not parse."""
        return (
            bool(_NAMES_PATHS.search(self.files[path].text))
            and self.overlays.get(path.parent) is not self.files[path]
        )

    @cached_property
    def appliers(self) -> dict[Path, list[Json]]:
        """The Kustomizations and ArtifactGenerators, by file."""
        found = {}
        for path, file in self.files.items():
            parts = filter(_NAMES_PATHS.search, split_documents(file.text)) if self.names_paths(path) else ()
            values = (document.value for part in parts for document in sound_documents(part, file.name))
            if held := [
                obj for obj in values if dig(obj, "spec", "sourceRef") or dig(obj, "spec", "artifacts")
            ]:
                found[path] = held
        return found

    @cached_property
    def uses(self) -> list[PathUse]:
        uses, roots = list[PathUse](), dict[tuple[Path, str], Path | None]()
        for path, objects in self.appliers.items():
            for obj in objects:
                for source, named in paths_named(obj):
                    if (path.parent, named) not in roots:
                        roots[path.parent, named] = find_root(path.parent, [named])
                    root, remote = roots[path.parent, named], bool(dig(obj, "spec", "kubeConfig"))
                    folder, written = (root or path.parent) / named, confined(text(obj, "spec", "path"))
                    folders = self._matching(folder, written.removeprefix(named)) if root else [folder]
                    uses += (PathUse(path, source, root, item, remote) for item in folders)
        return uses

    def _matching(self, folder: Path, rest: str) -> list[Path]:
        """The folders that a path can become, given its part from the first step with a variable."""
        found = [folder]
        for step in rest.split("/")[1:] if "${" in rest else ():
            below = (child for above in found for child in self.children(above) if child not in self.files)
            found = [child for child in below if may_become(step, child.name)]
        return found or [folder / rest.removeprefix("/")]

    def has_rivals(self, folder: Path) -> bool:
        """Whether two things in it could not be one cluster: they define one name, or share a base."""
        seen: set[object] = set()
        for child in self.children(folder):
            files = {child} if child in self.files else {*self.under(child), *self.built_from(child)}
            marks: set[object] = {
                *(path for path in files & self.appliers.keys() if not path.is_relative_to(folder))
            }
            objects = (obj for path in files for obj in self.appliers.get(path, ()))
            marks |= {ref_of(obj) for obj in objects if text(obj, "metadata", "namespace")}
            if not seen.isdisjoint(marks):
                return True
            seen |= marks
        return False
