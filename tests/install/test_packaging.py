"""The package installs from a wheel and from Git. test_image.py has the image."""

import os
import re
import sys
import zipfile
from pathlib import Path

import pytest

from tests.install.container import run
from tests.install.variants import ROOT
from webhook import __version__
from webhook.sandbox.flux import VARIABLE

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


def install(wanted, folder):
    """The dependencies are this environment's. The package and its manifests are the installed ones."""
    run(*PIP, "install", "--no-deps", "--target", folder, wanted)
    return folder


@pytest.fixture(scope="module")
def from_wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", folder, repository)
    (wheel,) = folder.glob("*.whl")
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if name.startswith("tests")]
    return install(wheel, folder / "site")


@pytest.fixture
def from_git(repository, tmp_path):
    return install(f"git+{repository.as_uri()}", tmp_path / "site")


@pytest.mark.parametrize("source", ["from_wheel", "from_git"])
def test_the_package_installs_and_runs_outside_the_checkout(source, request, tmp_path):
    site = request.getfixturevalue(source)
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    script = (
        "from webhook.sandbox.manifests import *; print(shipped_root());"
        "print(*(obj['kind'] for obj in render(['certs/cert-manager', 'manifests/components/monitoring'])))"
    )
    root, kinds = run(sys.executable, "-c", script, **outside).splitlines()
    assert Path(root).is_relative_to(site.resolve())
    assert {"Certificate", "PodMonitor", "Deployment"} <= set(kinds.split())
    assert run(site / "bin/fluxward", "--version", **outside) == f"fluxward {__version__}"


def test_the_installed_demo_shows_each_feature_and_leaves_the_users_kubeconfig(from_wheel, tmp_path):
    own = tmp_path / "own-kubeconfig"
    own.write_text("{not yaml")
    environment = os.environ | {"PYTHONPATH": str(from_wheel), "KUBECONFIG": str(own)}
    environment.pop(VARIABLE, None)
    shown = run(from_wheel / "bin/fluxward", "demo", cwd=tmp_path, env=environment)
    assert own.read_text() == "{not yaml"
    for pattern in (
        r"blog +post-config +settled +2s",
        r"dependency cycle: default/bootstrap -> default/shop -> default/post-config",
        r"Did you mean default/databases\?",
        r"HelmRelease stuck/db: InstallFailed, blocks 31 objects",
        r"depth 6 is over the limit of 5",
        r"Forbidden.*\[slow-retry\]",
        r"upgrade +0 1 \* \* 1-5 +Asia/Tokyo +3h",
        r"without fluxward +180 +180 +180 ",
        r"with fluxward +180 +0 +0 ",
        r'store/shop is held by window "night".\n.*window label.\n.*Asia/Tokyo.*\n'
        r"  A change is waiting: revision",
        r"Forbidden.*fluxward allow kustomization/shop",
    ):
        assert re.search(pattern, shown), pattern
