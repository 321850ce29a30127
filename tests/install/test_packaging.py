"""The package installs from a wheel and from Git. test_image.py has the image."""

import os
import sys
import zipfile
from pathlib import Path

import pytest

from tests.install.container import run
from tests.install.variants import ROOT
from webhook import __version__

pytestmark = pytest.mark.slow

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A Git repository with the files that a build needs, as they are now."""
    folder = tmp_path_factory.mktemp("repository")
    needed = ["pyproject.toml", "README.md", "LICENSE", ".gitignore", "webhook", "manifests", "certs"]
    run("cp", "-R", *needed, folder, cwd=ROOT)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "-A"], [*identity, "commit", "-m", "Test"]):
        run("git", *arguments, cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["file", "git"])
def test_the_package_installs_and_runs_outside_the_checkout(source, repository, tmp_path):
    """The dependencies are this environment's. The package and its manifests are the installed ones."""
    wanted = f"git+{repository.as_uri()}"
    if source == "file":
        run(*PIP, "wheel", "--no-deps", "--wheel-dir", tmp_path, repository)
        (wanted,) = tmp_path.glob("*.whl")
        assert not [name for name in zipfile.ZipFile(wanted).namelist() if name.startswith("tests")]
    site = tmp_path / "site"
    run(*PIP, "install", "--no-deps", "--target", site, wanted)
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    script = (
        "from webhook.sandbox.manifests import *; print(shipped_root());"
        "print(*(obj['kind'] for obj in render(['certs/cert-manager', 'manifests/components/monitoring'])))"
    )
    root, kinds = run(sys.executable, "-c", script, **outside).splitlines()
    assert Path(root).is_relative_to(site.resolve())
    assert {"Certificate", "PodMonitor", "Deployment"} <= set(kinds.split())
    assert run(site / "bin/fluxward", "--version", **outside) == f"fluxward {__version__}"
    if source == "file":
        assert "dependency cycle" in run(site / "bin/fluxward", "demo", **outside)
