"""A source's files as kustomize-controller receives them. Paths are POSIX, from the source's root."""

# os.path is several times quicker than pathlib here, and takes a name that is too long for one not found.
# ruff: noqa: PTH110, PTH112, PTH113, PTH114, PTH118, PTH208

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from webhook.errors import FluxwardError
from webhook.repository.git import ignored_by_git
from webhook.repository.render.ignore_rules import IgnoreRules

IS_LINK = "it is a symlink, and Flux leaves those out of a Git artifact. Name what it leads to, or copy that"
_IGNORED_BY_GIT = "Git ignores it, so it is never committed. Change .gitignore, or add it with git add -f"
_NOT_IN_SPARSE_CHECKOUT = "the source's spec.sparseCheckout leaves it out. Add its folder there"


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
