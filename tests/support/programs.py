"""What some tests need from the machine. A contributor may lack it, and CI must not."""

import os
import shutil

import pytest


def unavailable(reason):
    """Skip the test. In CI, which installs all that the tests need, fail it."""
    if os.environ.get("CI"):
        pytest.fail(f"{reason}, and CI must not skip this test")
    pytest.skip(reason)


def program(name):
    return shutil.which(name) or unavailable(f"{name} is not on PATH; .ci/install-packages installs it")
