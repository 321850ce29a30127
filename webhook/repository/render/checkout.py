"""A source's files as kustomize-controller receives them. Paths are POSIX, from the source's root."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Protocol

from webhook.errors import FluxwardError
from webhook.repository.yaml.documents import decode, read_bytes

# What source-controller leaves out of a source that has no ignore rules of its own, as far as it is YAML.
_DEFAULT_FOLDERS = {".github", ".circleci"}
_DEFAULT_FILES = {
    ".travis.yml",
    ".gitlab-ci.yml",
    "appveyor.yml",
    ".drone.yml",
    "cloudbuild.yaml",
    "codeship-services.yml",
    "codeship-steps.yml",
    ".goreleaser.yml",
    ".sops.yaml",
    ".flux.yaml",
}

# A folder that has a .sourceignore, a pattern in it, and whether a match is left out or taken back in.
_Rule = tuple[str, re.Pattern[str], bool]


class Tree(Protocol):
    def file(self, path: str) -> Path | None:
        """The file on disk that stands at this path."""

    def folder(self, path: str) -> str | None:
        """The path of this folder with no symlinks in it, if there is such a folder."""

    def names(self, folder: str) -> list[str]: ...

    def identity(self, folder: str) -> object:
        """Equal for two folders that build alike."""


def clean(*parts: str) -> str:
    """Join paths. The root is `.`, and a path that leaves it starts with `..` or `/`."""
    return posixpath.normpath(posixpath.join(*parts))


def confined(path: str) -> str:
    """`spec.path` as Flux reads it: `/apps` and `../apps` both stay within the source."""
    return clean("/", path).lstrip("/") or "."


def leaves_root(path: str) -> bool:
    return path.startswith(("/", "../")) or path == ".."


def git_root(folder: Path) -> Path | None:
    return next((above for above in (folder, *folder.parents) if (above / ".git").exists()), None)


def files_under(tree: Tree, folder: str) -> Iterator[str]:
    for name in tree.names(folder):
        path = clean(folder, name)
        if tree.folder(path) == path:
            yield from files_under(tree, path)
        elif tree.file(path):
            yield path


class Checkout:
    """A folder on disk, less what `.sourceignore` files and the source's `spec.ignore` leave out."""

    def __init__(self, root: Path, ignore: str = "") -> None:
        self.root, self._ignore = root, ignore
        self._top = git_root(root) or Path(root.anchor)
        self._rules_in: dict[Path, list[_Rule]] = {}
        self._folders: dict[str, str | None] = {".": "."}

    def file(self, path: str) -> Path | None:
        folder, name = posixpath.split(path)
        real_folder = self.folder(folder or ".")
        if real_folder is None:
            return None
        found = self.root / real_folder / name
        if self._ignored(found) or not self._inside(found) or not found.is_file():
            return None
        return found

    def folder(self, path: str) -> str | None:
        if path not in self._folders:
            self._folders[path] = None if leaves_root(path) else self._find_folder(path)
        return self._folders[path]

    def names(self, folder: str) -> list[str]:
        try:
            return sorted(item.name for item in (self.root / folder).iterdir() if item.name != ".git")
        except OSError as error:
            raise FluxwardError(f"{self.root / folder}: cannot be read: {error.strerror}") from None

    def identity(self, folder: str) -> object:
        return self.root / folder, self._ignore

    def _find_folder(self, path: str) -> str | None:
        above, name = posixpath.split(path)
        parent = self.folder(above or ".")
        if parent is None or not (found := self.root / parent / name).is_dir():
            return None
        if not found.is_symlink():
            return clean(parent, name)
        return found.resolve().relative_to(self.root).as_posix() if self._inside(found) else None

    def _inside(self, found: Path) -> bool:
        return not found.is_symlink() or (found.exists() and found.resolve().is_relative_to(self.root))

    def _ignored(self, file: Path) -> bool:
        """The last rule that matches the file, or a folder above it, decides."""
        rules = self._rules(file.parent) + self._own_rules
        if not rules:
            steps = file.parts[len(self.root.parts) :]
            return file.name in _DEFAULT_FILES or not _DEFAULT_FOLDERS.isdisjoint(steps)
        for base, pattern, excludes in reversed(rules):
            path = file.as_posix().removeprefix(base)
            ends = [slash.end() for slash in re.finditer("/", path)]
            if any(pattern.search(path[:end]) for end in (*ends, len(path))):
                return excludes
        return False

    @cached_property
    def _own_rules(self) -> list[_Rule]:
        return _read_rules(self.root, self._ignore) if self._ignore else []

    def _rules(self, folder: Path) -> list[_Rule]:
        if folder not in self._rules_in:
            rules = [] if folder == self._top else self._rules(folder.parent)
            if (file := folder / ".sourceignore").is_file():
                rules = rules + _read_rules(folder, decode(read_bytes(file)))
            self._rules_in[folder] = rules
        return self._rules_in[folder]


def _read_rules(folder: Path, text: str) -> list[_Rule]:
    from pathspec import lookup_pattern  # most repositories have no rules, and need not wait for this

    rules = []
    for line in text.splitlines():
        try:
            pattern = lookup_pattern("gitignore")(line)
        except ValueError:
            continue  # Git passes over a malformed pattern too
        if pattern.include is not None and (regex := getattr(pattern, "regex", None)):
            rules.append((f"{folder.as_posix().rstrip('/')}/", regex, pattern.include))
    return rules
