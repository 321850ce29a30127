"""`fluxward sandbox`, run as a user runs it. install/test_packaging.py has the demo."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.helpers import eventually
from webhook.sandbox import tools
from webhook.sandbox.flux import VARIABLE
from webhook.sandbox.samples import kustomization

FLUXWARD = [sys.executable, "-m", "webhook"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads processes and sockets from /proc")


def processes_naming(folder):
    found = []
    for command in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if str(folder).encode() in command.read_bytes():
                found.append(command.parent)
        except OSError:
            continue
    return found


def listening_addresses(processes):
    sockets = set()
    for descriptor in (path for process in processes for path in (process / "fd").iterdir()):
        if descriptor.is_socket():
            sockets.add(descriptor.readlink().name)
    tables = [path for path in map(Path, ("/proc/net/tcp", "/proc/net/tcp6")) if path.exists()]
    rows = [line.split() for path in tables for line in path.read_text().splitlines()[1:]]
    return [row[1].partition(":")[0] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in sockets]


@pytest.fixture
def environment(tmp_path):
    """A kubeconfig of the user's that nothing may read or write."""
    own = tmp_path / "own-kubeconfig"
    own.write_text("{not yaml")
    yield {key: value for key, value in os.environ.items() if key != VARIABLE} | {"KUBECONFIG": str(own)}
    assert own.read_text() == "{not yaml"


@linux_only
@pytest.mark.parametrize(("ending", "code"), [(signal.SIGTERM, 0), (signal.SIGKILL, -9)])
@pytest.mark.slow
def test_a_sandbox_serves_on_loopback_and_leaves_no_process(tmp_path, environment, ending, code):
    folder, policy = tmp_path / "a folder", tmp_path / "policy.yaml"
    policy.write_text(
        "\ufeffapiVersion: fluxward.io/v1alpha1\r\nkind: FluxwardPolicy\r\nspec: {graph: {maxDepth: 1}}\r\n"
    )
    command = [*FLUXWARD, "sandbox", "--dir", folder, "--replicas", "2", "--policy", policy]
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            summary = json.loads(eventually((folder / "sandbox.json").read_text, 180, "sandbox.json"))
            assert [replica.keys() for replica in summary["replicas"]] == [{"pid", "url", "metrics"}] * 2
            kubectl = [tools.fetch("kubectl"), "--kubeconfig", summary["kubeconfig"], "--cache-dir", tmp_path]
            manifest = json.dumps(kustomization("default/a", "b"))
            result = subprocess.run(
                [*kubectl, "create", "-f-"], input=manifest, capture_output=True, text=True
            )
            assert "over the limit of 1" in result.stderr
            addresses = listening_addresses(processes_naming(folder))
            assert len(addresses) >= 6
            assert set(addresses) == {"0100007F"}
            second = subprocess.run(command, env=environment, capture_output=True, text=True)
            assert (second.returncode, "another sandbox is running" in second.stderr) == (2, True)
        finally:
            process.send_signal(ending)
    assert process.returncode == code
    eventually(lambda: not processes_naming(folder))


@linux_only
def test_etcd_has_no_port_and_only_its_owner_can_reach_its_sockets(sandbox):
    etcd = Path(f"/proc/{sandbox.plane.etcd.pid}")
    assert listening_addresses([etcd]) == []
    assert sum(path.is_socket() for path in sandbox.state.iterdir()) == 2
    assert sandbox.state.stat().st_mode & 0o077 == 0
    assert "revision" in sandbox.plane.ask_etcd("/v3/maintenance/status", b"{}")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--etcd", "/no/such/etcd"], "/no/such/etcd, which is not a program"),
        (["--replicas", "0"], "--replicas is 0"),
        (["--policy", "absent.yaml"], "absent.yaml"),
        (["--crds", "."], "holds no CustomResourceDefinition"),
    ],
)
def test_a_bad_option_is_named(tmp_path, environment, flags, words):
    command = [*FLUXWARD, "sandbox", "--dir", "new", *flags]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 2
    assert words in result.stderr
