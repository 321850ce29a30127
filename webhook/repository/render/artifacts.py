"""The artifacts that an ArtifactGenerator cuts out of a repository, by source-watcher's rules for `copy`."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from itertools import takewhile
from pathlib import Path, PurePosixPath

from webhook.model.kube.raw import Json, entries, text
from webhook.repository.render.checkout import Tree, clean, confined, files_under

_CAPTURE = re.compile(r"(?<!\$)\{(\w+)\}")
_ALTERNATIVES = re.compile(r"\{([^{}]*)\}")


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


def artifacts_of(generator: Json, sources: Mapping[str, Tree | None]) -> Iterator[Json]:
    """With a `pathPattern`, each artifact is a template for every folder that matches."""
    artifacts = entries(generator, "spec", "artifacts")
    alias, pattern = copied_from({"from": text(generator, "spec", "pathPattern")})
    if not alias:
        yield from artifacts
    elif tree := sources.get(alias):
        parts = _CAPTURE.split(pattern)
        matcher = re.compile("([^/]+)".join(map(re.escape, parts[::2])))
        for path in _glob(tree, ".", _CAPTURE.sub("*", pattern).split("/")):
            if tree.folder(path) and (match := matcher.fullmatch(path)):
                captured = dict(zip(parts[1::2], match.groups(), strict=True))
                yield from (_filled(artifact, captured) for artifact in artifacts)


def _filled(artifact: Json, captured: dict[str, str]) -> Json:
    def fill(holder: Json, key: str) -> str:
        return _CAPTURE.sub(lambda name: captured.get(name[1], name[0]), text(holder, key))

    copies = [
        item | {"from": fill(item, "from"), "to": fill(item, "to")} for item in entries(artifact, "copy")
    ]
    return {"name": fill(artifact, "name").lower(), "copy": copies}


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
                if (file := tree.file(path)) and not _is_excluded(path, match, pattern, excluded):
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


def _is_excluded(path: str, match: str, pattern: str, excluded: list[str]) -> bool:
    """The file is tried, and each folder on the way down from the match.

    A pattern is for the path from the source's root or from the folder that is copied. One with no slash is
    also for a name at any level.
    """
    if not excluded:
        return False
    steps = PurePosixPath(path).parts
    fixed = len(list(takewhile(lambda step: not _is_glob(step), PurePosixPath(pattern).parts)))
    first = max(len(PurePosixPath(match).parts) + (not _is_glob(pattern) and path != match), 1)
    return any(
        _matches(item.split("/"), tried)
        for written in excluded
        for item in _spelt_out(written)
        for end in range(first, len(steps) + 1)
        for tried in (steps[:end], steps[fixed:end], () if "/" in written else steps[end - 1 : end])
        if tried
    )


def _spelt_out(pattern: str) -> list[str]:
    """`*.md` and `*.txt` for `*.{md,txt}`."""
    if not (found := _ALTERNATIVES.search(pattern)):
        return [pattern]
    before, after = pattern[: found.start()], pattern[found.end() :]
    return [item for choice in found[1].split(",") for item in _spelt_out(before + choice + after)]


def _matches(pattern: list[str], steps: tuple[str, ...]) -> bool:
    if pattern[:1] == ["**"]:
        return any(_matches(pattern[1:], steps[start:]) for start in range(len(steps) + 1))
    if not (pattern and steps):
        return not (pattern or steps)
    return fnmatchcase(steps[0], pattern[0].replace("[^", "[!")) and _matches(pattern[1:], steps[1:])
