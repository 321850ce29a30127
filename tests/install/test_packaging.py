"""The package installs from a wheel and from Git. test_image.py has the image."""

import os
import re
import subprocess
import sys
import zipfile
from importlib.metadata import distributions
from pathlib import Path

import grimp
import pytest
from packaging.requirements import Requirement

from tests.install.container import run
from tests.install.variants import ROOT
from tests.support.helpers import assert_denied
from webhook import __version__
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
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


@pytest.fixture(scope="module")
def from_git(repository, tmp_path_factory):
    return install(f"git+{repository.as_uri()}", tmp_path_factory.mktemp("git") / "site")


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("cluster"), replica_count=0) as running:
        yield running


@pytest.fixture(params=["from_wheel", "from_git"])
def site(request):
    return request.getfixturevalue(request.param)


def test_the_package_has_its_manifests_and_checks_files_outside_the_checkout(site, tmp_path):
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    script = (
        "from webhook.sandbox.manifests import *; print(shipped_root());"
        "print(*(obj['kind'] for obj in render(['certs/cert-manager', 'manifests/components/monitoring'])))"
    )
    root, kinds = run(sys.executable, "-c", script, **outside).splitlines()
    assert Path(root).is_relative_to(site.resolve())
    assert {"Certificate", "PodMonitor", "Deployment"} <= set(kinds.split())
    assert run(site / "bin/fluxward", "--version", **outside) == f"fluxward {__version__}"

    (tmp_path / "cycle.yaml").write_text((ROOT / "examples/cycle.yaml").read_text())
    command = [site / "bin/fluxward", "check", "cycle.yaml"]
    checked = subprocess.run(command, capture_output=True, text=True, check=False, **outside)
    assert (checked.returncode, "dependency cycle" in checked.stdout) == (1, True), checked.stderr


def test_the_package_serves_a_denial(site, box):
    environment = {"PYTHONPATH": str(site), "PYTHONVERBOSE": "1"}
    replica = box.start_replica("--shutdown-delay=0s", python=[str(site / "bin/fluxward")], env=environment)
    try:
        box.wait_for_hooks()
        ns = box.api.create(samples.namespace(f"app-{replica.port}")).checked()["metadata"]["name"]
        box.api.create(samples.kustomization(f"{ns}/a", "b")).checked()
        assert_denied(box.api.create(samples.kustomization(f"{ns}/b", "a")), "dependency cycle")
    finally:
        replica.process.terminate()
        assert replica.process.wait(60) == 0
    imports = replica.process.log.read_text()
    assert f"{site}/webhook/admission/server.py" in imports
    assert f"{ROOT}/webhook/" not in imports


def test_the_wheel_asks_for_each_package_that_it_imports_and_the_lock_file_has_it(from_wheel):
    """The other tests would not notice, because they run beside the tools for development."""
    (package,) = distributions(path=[str(from_wheel)])
    plain = {item.name: item for item in map(Requirement, package.requires) if not item.marker}
    locked = dict(re.findall(r"^(\S+)==(\S+)", (ROOT / "requirements.lock").read_text(), re.MULTILINE))
    assert plain.keys() <= locked.keys()
    assert [name for name, item in plain.items() if locked[name] not in item.specifier] == []

    graph = grimp.build_graph("webhook", include_external_packages=True, cache_dir=None)
    imported = {module.partition(".")[0] for module in graph.modules} - sys.stdlib_module_names
    # pydantic pins its core, and rattler belongs to the extra `sandbox`.
    imported -= {"webhook", "pydantic_core", "rattler"}
    assert {"pyyaml" if name == "yaml" else name.replace("_", "-") for name in imported} <= plain.keys()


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
