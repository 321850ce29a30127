"""Asking Git about a checkout. Nothing here writes to it, runs its hooks or fetches."""

import os
import shutil
import subprocess
from pathlib import Path

from webhook.errors import FluxwardError
from webhook.model.findings import shorten

# A hook that calls us sets these, and they would point Git at that repository whichever we ask about.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_READ_ONLY = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}


class GitError(FluxwardError):
    pass


def run_git(top: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    program = shutil.which("git")
    if not program:
        raise GitError("git is not on PATH")
    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    result = subprocess.run(
        [program, "-c", "core.fsmonitor=false", *arguments],
        cwd=top,
        input=stdin,
        capture_output=True,
        env=environment | _READ_ONLY | {"GIT_CEILING_DIRECTORIES": str(top.parent)},
    )
    if result.returncode:
        said = " ".join(result.stderr.decode(errors="replace").split())
        raise GitError(f"git {arguments[0]}: {shorten(said, 300) or 'it found nothing'}")
    return result.stdout


def ignored_by_git(top: Path) -> frozenset[str]:
    """The full paths of the untracked files and folders that Git ignores. None of them can reach Flux."""
    try:
        listed = run_git(top, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    except GitError:
        return frozenset()
    return frozenset(str(top / os.fsdecode(path)) for path in listed.split(b"\0") if path)
