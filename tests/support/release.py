"""The last release, taken from Git history."""

import io
import subprocess
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
RELEASED = "31592e218ef3d4e56d6bf868b2e02e1b3368a5ea"


def try_unpack_release(folder: Path) -> bool:
    """Put the released tree in the folder. False where this checkout has no history."""
    result = subprocess.run(["git", "-C", ROOT, "archive", RELEASED], capture_output=True, check=False)
    if result.returncode:
        return False
    with tarfile.open(fileobj=io.BytesIO(result.stdout)) as archive:
        archive.extractall(folder, filter="data")
    return True


def unpack_release(folder: Path) -> Path:
    """The same for a test, which is skipped if need be."""
    if not try_unpack_release(folder):
        pytest.skip(f"this checkout's history does not reach the release, {RELEASED}")
    return folder
