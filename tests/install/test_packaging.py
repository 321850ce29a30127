"""The wheel, and the Dockerfile's steps. No container engine is needed, and so none is tested."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pip
import pytest

from tests.install.load import attempt
from tests.install.variants import ROOT
from tests.support.helpers import eventually
from webhook import __version__
from webhook.sandbox import manifests
from webhook.sandbox.cluster import Sandbox, ServeProcess
from webhook.sandbox.processes import LOOPBACK, free_port

pytestmark = pytest.mark.slow

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
PREFIX = "/opt/fluxward"


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return result.stdout


def instructions():
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", " ")
    return [line.split(None, 1) for line in text.splitlines() if line and not line.startswith("#")]


def as_user(number):
    return {"user": number, "group": number, "extra_groups": []} if os.geteuid() == 0 else {}


def python_for_anyone():
    """FLUXWARD_IMAGE_PYTHON names the one to try. A Python under root's home is of no use to another user."""
    for python in (
        os.environ.get("FLUXWARD_IMAGE_PYTHON"),
        os.path.realpath(sys.executable),
        "/usr/bin/python3",
    ):
        probe = [python, "-c", "import sys, venv, ssl; assert sys.version_info >= (3, 11)"]
        try:
            if (
                python
                and not subprocess.run(probe, capture_output=True, check=False, **as_user(65532)).returncode
            ):
                return python
        except OSError:
            continue
    pytest.skip("there is no Python 3.11 or later that a user other than root may run")


@pytest.fixture(scope="module")
def image():
    """Follows the Dockerfile in a folder, with a Python of this machine in place of the base image."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        for part in ("bin", "tools", "src"):
            (folder / part).mkdir()
        (folder / "bin/python").write_text(f'#!/bin/sh\nexec {shlex.quote(python_for_anyone())} "$@"\n')
        (folder / "bin/python").chmod(0o755)
        (folder / "tools/pip").symlink_to(Path(pip.__file__).parent)
        base = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
        base |= {
            "PATH": f"{folder / 'bin'}:{os.environ['PATH']}",
            "PYTHONPATH": str(folder / "tools"),
        }
        allowed = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
        final = {}
        for word, written in instructions():
            rest = written.replace(PREFIX, f"{folder}{PREFIX}")
            if word == "FROM":
                final = {"ENV": {}}
            elif word == "ENV":
                final["ENV"] |= dict(item.split("=", 1) for item in shlex.split(rest))
            elif word == "RUN":
                run("sh", "-c", rest, cwd=folder / "src", env=base | final["ENV"], umask=0o022)
            elif word == "COPY" and not rest.startswith("--from"):
                *sources, target = rest.split()
                assert set(sources) <= set(allowed), ".dockerignore keeps it out of the build"
                run("cp", "-R", *sources, folder / "src" / target, cwd=ROOT)
            else:
                final[word] = rest
        shutil.rmtree(folder / "src")
        yield SimpleNamespace(root=Path(f"{folder}{PREFIX}"), folder=folder, settings=final)


def test_the_image_holds_the_locked_versions_and_no_tools(image):
    listed = json.loads(run(*PIP[:3], "--python", image.root / "bin/python", "list", "--format=json"))
    found = {f"{item['name'].lower().replace('_', '-')}=={item['version']}" for item in listed}
    locked = {line.split()[0] for line in (ROOT / "requirements.lock").read_text().splitlines()}
    assert found == locked | {f"fluxward=={__version__}"}


def test_the_entry_point_serves_as_a_user_who_can_write_nothing_of_the_image(image, tmp_path):
    user = int(image.settings["USER"].partition(":")[0])
    assert user != 0
    with Sandbox(tmp_path, replica_count=0) as box:
        kubeconfig = json.loads(box.account_kubeconfig.read_text())
        kubeconfig["clusters"][0]["cluster"]["certificate-authority"] = shutil.copy(
            box.plane.ca, image.folder
        )
        (image.folder / "kubeconfig").write_text(json.dumps(kubeconfig))
        port, metrics_port, log = free_port(), free_port(), tmp_path / "image.log"
        command = [
            *json.loads(image.settings["ENTRYPOINT"]),
            *manifests.serve_arguments(box.objects),
            *(f"--kubeconfig={image.folder / 'kubeconfig'}", f"--bind={LOOPBACK}", f"--tls-host={LOOPBACK}"),
            *(f"--port={port}", f"--metrics-port={metrics_port}", "--shutdown-delay=0s"),
        ]
        environment = image.settings["ENV"] | {"PYTHONVERBOSE": "1"}
        box.balancer.ports.append(port)
        with log.open("w") as output:
            process = subprocess.Popen(command, env=environment, cwd="/", stderr=output, **as_user(user))
        try:
            eventually(
                lambda: process.poll() or ServeProcess(process, port, metrics_port).probe("/readyz"), 90
            )
            assert process.poll() is None, re.sub(r"(?m)^(#|import ).*\n", "", log.read_text())
            eventually(lambda: not attempt(box.api))
            process.terminate()
            assert process.wait(30) == 0
        finally:
            process.kill()
    compiled_at_start = re.findall(r"^# code object from (/.*\.py)$", log.read_text(), re.MULTILINE)
    assert [path for path in compiled_at_start if "site-packages" in path] == []
    assert len(compiled_at_start) < 20, "the standard library's bytecode is missing"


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
    assert run(site / "bin/fluxward", "--version", **outside) == f"fluxward {__version__}\n"
    if source == "file":
        assert "dependency cycle" in run(site / "bin/fluxward", "demo", **outside)
