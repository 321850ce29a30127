"""Earlier releases, taken from Git history."""

import io
import subprocess
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FIRST_RELEASE = "31592e218ef3d4e56d6bf868b2e02e1b3368a5ea"
LAST_RELEASE = "262e9a10c7faa95830b6d58aca6b6e8a47850bce"


def try_unpack_release(folder: Path, commit: str = LAST_RELEASE) -> bool:
    """Put the released tree in the folder. False where this checkout has no history."""
    result = subprocess.run(["git", "-C", ROOT, "archive", commit], capture_output=True, check=False)
    if result.returncode:
        return False
    with tarfile.open(fileobj=io.BytesIO(result.stdout)) as archive:
        archive.extractall(folder, filter="data")
    return True


def unpack_release(folder: Path, commit: str = LAST_RELEASE) -> Path:
    """The same for a test, which is skipped if need be."""
    if not try_unpack_release(folder, commit):
        pytest.skip(f"this checkout's history does not reach the release, {commit}")
    return folder
