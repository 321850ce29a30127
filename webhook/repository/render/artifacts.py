"""The artifacts that an ArtifactGenerator cuts out of a repository, by source-watcher's rules for `copy`."""

import posixpath
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from webhook.model.kube.raw import Json, entries, text
from webhook.repository.render.checkout import Tree, clean, confined, files_under


class Artifact:
    """Files of other trees, under new paths."""

    def __init__(self, files: dict[str, Path]) -> None:
        self._files = files
        self._names: dict[str, set[str]] = {".": set()}
        for path in files:
            while path != ".":
                folder, name = posixpath.split(path)
                path = folder or "."
                self._names.setdefault(path, set()).add(name)

    def file(self, path: str) -> Path | None:
        return self._files.get(path)

    def folder(self, path: str) -> str | None:
        return path if path in self._names else None

    def names(self, folder: str) -> list[str]:
        return sorted(self._names[folder])

    def identity(self, folder: str) -> object:
        return self, folder

    def omission(self, path: str) -> str:
        return ""


def copied_from(operation: Json) -> tuple[str, str]:
    """The source's alias, and the pattern within it."""
    alias, _, pattern = text(operation, "from").removeprefix("@").partition("/")
    return alias, confined(pattern)


def assemble(artifact: Json, sources: Mapping[str, Tree | None]) -> Artifact | None:
    """None if it copies from a source that is not here, or merges or extracts files."""
    files: dict[str, Path] = {}
    for operation in entries(artifact, "copy"):
        alias, pattern = copied_from(operation)
        tree = sources.get(alias)
        if tree is None or text(operation, "strategy") not in ("", "Overwrite"):
            return None
        listed = operation.get("exclude")
        excluded = [item for item in listed if isinstance(item, str)] if isinstance(listed, list) else []
        for match in _glob(tree, ".", pattern.split("/")):
            to = _destination(operation, pattern, match, files, is_file=bool(tree.file(match)))
            for path in files_under(tree, match) if tree.folder(match) else [match]:
                if (file := tree.file(path)) and not any(_excludes(item, path) for item in excluded):
                    files[clean(to, posixpath.relpath(path, match))] = file
    return Artifact(files)


def _glob(tree: Tree, at: str, steps: list[str]) -> Iterator[str]:
    """`**` matches one level, as `*` does. It reaches further only because folders are copied whole."""
    if not steps:
        yield at
    elif folder := tree.folder(at):
        for name in tree.names(folder) if _is_glob(steps[0]) else steps[:1]:
            if fnmatchcase(name, steps[0]):
                yield from _glob(tree, clean(folder, name), steps[1:])


def _is_glob(pattern: str) -> bool:
    return any(char in pattern for char in "*?[")


def _destination(operation: Json, pattern: str, match: str, files: dict[str, Path], *, is_file: bool) -> str:
    written = text(operation, "to")
    to = confined(written.removeprefix("@artifact"))
    if _is_glob(pattern):
        return clean(to, match.removeprefix(pattern[:-2]) if pattern.endswith("/**") else match)
    into_folder = not is_file or written.endswith("/") or any(path.startswith(f"{to}/") for path in files)
    return clean(to, posixpath.basename(match)) if into_folder else to


def _excludes(pattern: str, path: str) -> bool:
    """A pattern may name a file or a folder, from any level of the path."""
    pattern = pattern.removeprefix("**/").rstrip("/")
    return fnmatchcase(f"/{path}/", f"*/{pattern}/*")
