"""Builds the Dockerfile with buildah, and runs the result with bubblewrap as the kubelet would."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tests.install.variants import ROOT
from tests.support.programs import program, unavailable
from webhook.sandbox import tools

ACCOUNT_FOLDER = "/var/run/secrets/kubernetes.io/serviceaccount"


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return result.stdout.strip()


@dataclass
class Image:
    root: Path
    config: dict
    """The image's own User, Env and Entrypoint."""

    def command(self, arguments, *, entrypoint=None, env=None, mounts=None):
        """Runs as the image's user and as process 1, with no capability, and can write only to /tmp."""
        user, group = self.config["User"].split(":")
        variables = dict(item.split("=", 1) for item in self.config["Env"]) | (env or {})
        return [
            *("setpriv", f"--reuid={user}", f"--regid={group}", "--clear-groups", program("bwrap")),
            *("--ro-bind", self.root, "/", "--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"),
            *("--tmpfs", "/tmp"),
            *(word for inside, outside in (mounts or {}).items() for word in ("--ro-bind", outside, inside)),
            *("--unshare-pid", "--as-pid-1", "--die-with-parent", "--cap-drop", "ALL", "--chdir", "/"),
            "--clearenv",
            *(word for name, value in variables.items() for word in ("--setenv", name, value)),
            *(entrypoint or self.config["Entrypoint"]),
            *arguments,
        ]


def build(folder):
    """FLUXWARD_BASE_IMAGE names a root file system, as a tar file, to use as PYTHON_IMAGE."""
    base = Path(os.environ.get("FLUXWARD_BASE_IMAGE") or tools.cache_folder() / "base-image.tar")
    storage = [f"--root={folder / 'storage'}", f"--runroot={folder / 'run'}", "--storage-driver=vfs"]
    command = [program("buildah"), *storage]
    if os.geteuid() != 0:
        unavailable("only root can build the image and run it as its user")
    if not base.is_file():
        unavailable(f"there is no base image at {base}; .ci/make-base-image makes it")
    trial = ["setpriv", "--reuid=65532", program("bwrap"), "--ro-bind", "/", "/", "--unshare-pid", "true"]
    if subprocess.run(trial, capture_output=True, check=False).returncode:
        unavailable("this machine does not let a user make namespaces, which bubblewrap needs")

    def buildah(*arguments):
        return run(*command, *arguments, env=os.environ | {"BUILDAH_ISOLATION": "chroot"})

    container = buildah("from", "scratch")
    buildah("add", container, base, "/")
    buildah("config", "--env=PATH=/usr/local/bin:/usr/bin:/bin", container)
    buildah("commit", "--rm", container, "localhost/base")
    options = ["--pull-never", "--build-arg=PYTHON_IMAGE=localhost/base", *_pip_settings(folder)]
    buildah("build", *options, "--tag=localhost/fluxward", ROOT)
    config = json.loads(buildah("inspect", "--type=image", "localhost/fluxward"))["OCIv1"]["config"]
    root = folder / "root"
    Path(buildah("mount", buildah("from", "--pull-never", "localhost/fluxward"))).rename(root)
    # A container runtime makes its mount points too. /var/run is a link to /run.
    (root / ACCOUNT_FOLDER.removeprefix("/var/")).mkdir(parents=True)
    (root / "etc/hosts").write_text("127.0.0.1 localhost\n")
    return Image(root, config)


def _pip_settings(folder):
    """The build's pip gets this machine's index, and the CA that it trusts for it."""
    settings, volumes = {}, []
    for key in ("index-url", "cert"):
        with suppress(AssertionError):  # pip exits with 1 if the key is not set
            variable = os.environ.get(f"PIP_{key.upper().replace('-', '_')}")
            settings[key] = variable or run(sys.executable, "-m", "pip", "config", "get", f"global.{key}")
    if "cert" in settings:
        volumes.append(f"--volume={settings['cert']}:/etc/pip-ca.crt:ro")
        settings["cert"] = "/etc/pip-ca.crt"
    lines = ["[global]", *(f"{key} = {value}" for key, value in settings.items())]
    (folder / "pip.conf").touch(mode=0o600)
    (folder / "pip.conf").write_text("\n".join(lines))
    return [*volumes, f"--volume={folder / 'pip.conf'}:/etc/pip.conf:ro"]


def first_process(wrapper):
    """The process id of the container's process 1, to which the kubelet sends SIGTERM."""
    return int(Path(f"/proc/{wrapper.pid}/task/{wrapper.pid}/children").read_text())
