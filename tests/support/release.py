"""The last release, taken from Git history."""

import io
import subprocess
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
RELEASED = "31592e2"


def unpack_release(folder):
    """Put the released tree in the folder, or skip the test where this checkout has no history."""
    result = subprocess.run(["git", "-C", ROOT, "archive", RELEASED], capture_output=True, check=False)
    if result.returncode:
        pytest.skip(f"this checkout's history does not reach the release, {RELEASED}")
    with tarfile.open(fileobj=io.BytesIO(result.stdout)) as archive:
        archive.extractall(folder, filter="data")
    return folder
