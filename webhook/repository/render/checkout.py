"""A source's files as kustomize-controller receives them. Paths are POSIX, from the source's root."""

# os.path is several times quicker than pathlib here, and takes a name that is too long for one not found.
# ruff: noqa: PTH110, PTH112, PTH113, PTH114, PTH118, PTH208

import os
import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

from webhook.errors import FluxwardError
from webhook.repository.git import ignored_by_git
from webhook.repository.yaml.documents import decode, read_bytes

IGNORE_FILE = ".sourceignore"

_ALWAYS = {".git", ".gitignore", ".gitmodules", ".gitattributes"}
# These go only from a source that has no rule of its own, in any folder.
_MEDIA = (".jpg", ".jpeg", ".gif", ".png", ".wmv", ".flv", ".tar.gz", ".zip")
_TOOLING = {
    ".github",
    ".circleci",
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
_BY_DEFAULT = (
    "Flux leaves such files out of a source that has no ignore rules. Add a .sourceignore with any rule"
)

IS_LINK = "it is a symlink, and Flux leaves those out of a Git artifact. Name what it leads to, or copy that"
_IGNORED_BY_GIT = "Git ignores it, so it is never committed. Change .gitignore, or add it with git add -f"
_NOT_IN_SPARSE_CHECKOUT = "the source's spec.sparseCheckout leaves it out. Add its folder there"


class _IgnoreRule(NamedTuple):
    prefix: str
    """The folder that it holds for, with a trailing slash. Empty for the root."""
    pattern: re.Pattern[str]
    excludes: bool
    origin: str


class IgnoreRules:
    def __init__(self, root: Path, in_spec: str, is_fetched: Callable[[str], bool], *, exact: bool) -> None:
        """`exact` says that `root` is the source's own root, and not just some folder above the files."""
        self._root, self._is_fetched, self._exact = root, is_fetched, exact
        self._in_spec = _read_rules("", in_spec, "the source's spec.ignore")
        self._in_files: dict[str, list[_IgnoreRule]] = {}

    def omission(self, path: str, *, is_folder: bool = False) -> str:
        """Why the path is left out, or nothing. The last rule for it, or for a folder above it, decides."""
        steps = path.split("/")
        rules = self._rules_for(path.rpartition("/")[0]) + self._in_spec
        for rule in reversed(rules):
            rest = path.removeprefix(rule.prefix) + ("/" if is_folder else "")
            ends = [slash.end() for slash in re.finditer("/", rest)]
            if any(rule.pattern.search(rest[:end]) for end in (*ends, len(rest))):
                return (
                    f"{rule.origin} leaves it out of the artifact. Change that rule" if rule.excludes else ""
                )
        if not _ALWAYS.isdisjoint(steps):
            return "Flux leaves Git's own files out of a source. Rename it"
        is_listed = not _TOOLING.isdisjoint(steps) or (self._exact and path.endswith(_MEDIA))
        return _BY_DEFAULT if is_listed and not rules and not self._has_rules_elsewhere else ""

    def _rules_for(self, folder: str) -> list[_IgnoreRule]:
        if folder not in self._in_files:
            rules = self._rules_for(folder.rpartition("/")[0]) if folder else []
            prefix = f"{folder}/" if folder else ""
            name = f"{prefix}{IGNORE_FILE}"
            if (self._root / name).is_file() and self._is_fetched(name):
                rules = rules + _read_rules(prefix, decode(read_bytes(self._root / name)), name)
            self._in_files[folder] = rules
        return self._in_files[folder]

    @cached_property
    def _has_rules_elsewhere(self) -> bool:
        for folder, below, files in os.walk(self._root) if self._exact else ():
            below[:] = [name for name in below if name != ".git"]
            if IGNORE_FILE in files and self._rules_for("/".join(Path(folder).relative_to(self._root).parts)):
                return True
        return False


def _read_rules(prefix: str, text: str, origin: str) -> list[_IgnoreRule]:
    rules = []
    for line in text.splitlines():
        from pathspec import lookup_pattern  # most repositories have no rules, and need not wait for this

        try:
            pattern = lookup_pattern("gitignore")(line)
        except ValueError:
            continue  # Git passes over a malformed pattern too
        if pattern.include is not None and (regex := getattr(pattern, "regex", None)):
            rules.append(_IgnoreRule(prefix, regex, pattern.include, origin))
    return rules


class Tree(Protocol):
    def file(self, path: str) -> Path | None:
        """The file on disk that stands at this path."""

    def folder(self, path: str) -> str | None:
        """The path of this folder with no symlinks in it, if there is such a folder."""

    def names(self, folder: str) -> list[str]: ...

    def identity(self, folder: str) -> object:
        """Equal for two folders that build alike."""

    def omission(self, path: str) -> str:
        """Why something that is on disk is not in the source, and the fix. Empty for anything else."""


def clean(*parts: str) -> str:
    """Join paths. The root is `.`, and a path that leaves it starts with `..` or `/`."""
    return posixpath.normpath(posixpath.join(*parts))


def confined(path: str) -> str:
    """`spec.path` as Flux reads it: `/apps` and `../apps` both stay within the source."""
    return clean("/", path).lstrip("/") or "."


def leaves_root(path: str) -> bool:
    return path.startswith(("/", "../")) or path == ".."


def git_root(folder: Path) -> Path | None:
    return next((above for above in (folder, *folder.parents) if os.path.exists(f"{above}/.git")), None)


def files_under(tree: Tree, folder: str) -> Iterator[str]:
    for name in tree.names(folder):
        path = clean(folder, name)
        if tree.folder(path) == path:
            yield from files_under(tree, path)
        elif tree.file(path):
            yield path


class Fetch(NamedTuple):
    """How a source is fetched, apart from its ignore rules."""

    exact: bool = False
    """The checkout's root is known to be the source's root."""
    sparse: tuple[str, ...] = ()
    omits_links: bool = False


class Checkout:
    """A folder on disk, less what Git, `.sourceignore` files and the source's spec leave out."""

    def __init__(
        self,
        root: Path,
        ignore: str = "",
        fetch: Fetch | None = None,
        untracked: frozenset[str] = frozenset(),
    ) -> None:
        self.root, self._ignore, self._fetch, self._untracked = root, ignore, fetch or Fetch(), untracked
        self._prefix = os.path.join(root, "")
        self._rules = IgnoreRules(root, ignore, self._is_fetched, exact=self._fetch.exact)
        self._on_disk: dict[str, str | None] = {".": "."}
        self._folders: dict[str, str | None] = {".": "."}
        self._files: dict[str, Path | None] = {}

    def file(self, path: str) -> Path | None:
        if path not in self._files:
            real = self._real_path(path)
            is_there = real and os.path.isfile(self._prefix + real) and self._is_usable(real)
            self._files[path] = self.root / real if real and is_there and not self._left_out(real) else None
        return self._files[path]

    def folder(self, path: str) -> str | None:
        if path not in self._folders:
            real = self._folder_on_disk(path)
            # An archive gets a folder that the rules exclude as soon as they take one file in it back.
            is_gone = real and self._left_out(real, is_folder=True) and not any(files_under(self, real))
            self._folders[path] = None if is_gone else real
        return self._folders[path]

    def names(self, folder: str) -> list[str]:
        try:
            return sorted(name for name in os.listdir(self.root / folder) if name != ".git")
        except OSError as error:
            raise FluxwardError(f"{self.root / folder}: cannot be read: {error.strerror}") from None

    def identity(self, folder: str) -> object:
        return self.root, folder, self._ignore, self._fetch

    def omission(self, path: str) -> str:
        if leaves_root(path) or not os.path.exists(self._prefix + path):
            return ""
        steps = path.split("/")
        for count in range(1, len(steps) + 1):
            above = self._prefix + "/".join(steps[:count])
            if above in self._untracked:
                return _IGNORED_BY_GIT
            if self._fetch.omits_links and os.path.islink(above):
                is_loop = count == len(steps) and Path(above).is_relative_to(os.path.realpath(above))
                return "" if is_loop else IS_LINK
        return self._left_out(path, is_folder=os.path.isdir(self._prefix + path))

    def _real_path(self, path: str) -> str | None:
        """The path with no symlinks among its folders."""
        above, name = posixpath.split(path)
        parent = None if leaves_root(path) else self._folder_on_disk(above or ".")
        return parent and clean(parent, name)

    def _folder_on_disk(self, path: str) -> str | None:
        if path not in self._on_disk:
            real = self._real_path(path)
            if not (real and os.path.isdir(self._prefix + real) and self._is_usable(real)):
                real = None
            elif os.path.islink(self._prefix + real):
                real = (self.root / real).resolve().relative_to(self.root).as_posix()
            self._on_disk[path] = real
        return self._on_disk[path]

    def _is_usable(self, path: str) -> bool:
        if self._prefix + path in self._untracked:
            return False
        if not os.path.islink(self._prefix + path):
            return True
        return not self._fetch.omits_links and (self.root / path).resolve().is_relative_to(self.root)

    def _left_out(self, path: str, *, is_folder: bool = False) -> str:
        if not self._is_fetched(f"{path}/" if is_folder else path):
            return _NOT_IN_SPARSE_CHECKOUT
        return "" if path == "." else self._rules.omission(path, is_folder=is_folder)

    def _is_fetched(self, path: str) -> bool:
        """Flux's Git client compares the start of the text, so `app` also brings `apps/`."""
        return not self._fetch.sparse or path.startswith(self._fetch.sparse)


class Checkouts:
    """The checkouts of one run. Clusters share them, so each file is looked up once."""

    def __init__(self) -> None:
        self._open: dict[object, Checkout] = {}
        self._untracked: dict[Path, frozenset[str]] = {}

    def open(self, root: Path, ignore: str = "", fetch: Fetch | None = None) -> Checkout:
        key = (root, ignore, fetch)
        if key not in self._open:
            self._open[key] = Checkout(root, ignore, fetch, self.untracked(root))
        return self._open[key]

    def untracked(self, folder: Path) -> frozenset[str]:
        """What Git ignores. A folder that is ignored as a whole was chosen on purpose, and is read whole."""
        if folder not in self._untracked:
            top = git_root(folder)
            found = frozenset[str]()
            if top:
                found = ignored_by_git(top) if top == folder else self.untracked(top)
            is_ignored = any(str(above) in found for above in (folder, *folder.parents))
            self._untracked[folder] = frozenset() if is_ignored else found
        return self._untracked[folder]
