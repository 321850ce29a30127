"""A copy of a Git revision's files in a temporary folder. The checkout and its index stay as they are."""

import io
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from webhook.errors import FluxwardError
from webhook.model.findings import quote
from webhook.repository.discovery.sources import branch_of, remotes_of
from webhook.repository.git import GitError, run_git
from webhook.repository.render.checkout import git_root
from webhook.repository.yaml.places import shown_as

_LINK_MODE = b"120000"
_MANIFESTS = (".yaml", ".yml")
# So many files are read from Git at a time, which bounds the memory that a large repository takes.
_BATCH = 2000
_FETCH_IT = "In CI, fetch the whole history first"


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
