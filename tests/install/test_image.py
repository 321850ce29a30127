"""The real Dockerfile's image, run as the Deployment runs it, against a real API server."""

import os
import re
import signal
import tempfile
from pathlib import Path

import pytest

from tests.install import authorities, container, wire
from tests.install.container import ACCOUNT_FOLDER, run
from tests.install.load import attempt
from tests.install.variants import ROOT
from tests.support.helpers import assert_denied, eventually
from webhook import __version__
from webhook.model.names import NAMESPACE
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox, ServeProcess
from webhook.sandbox.processes import LOOPBACK, free_port

pytestmark = pytest.mark.slow

PYTHON = ["/opt/fluxward/bin/python"]


@pytest.fixture(scope="module")
def folder():
    """The image's user may enter it, unlike pytest's own."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.fixture(scope="module")
def image(folder):
    return container.build(folder)


def python(image, script):
    return run(*image.command(["-c", script], entrypoint=PYTHON))


def test_it_holds_the_locked_versions_and_no_tools(image):
    listed = python(
        image, "import importlib.metadata as m\nfor d in m.distributions(): print(d.name, d.version)"
    )
    found = {line.lower().replace("_", "-").replace(" ", "==") for line in listed.splitlines()}
    locked = {line.split()[0] for line in (ROOT / "requirements.lock").read_text().splitlines()}
    assert found == locked | {f"fluxward=={__version__}"}
    assert run(*image.command(["--version"])) == f"fluxward {__version__}"


def test_it_loads_a_key_with_only_the_pods_volume_to_write_to(image):
    script = """
import os
writable = [path for path in ("/", "/tmp", "/var/tmp", "/dev/shm") if os.access(path, os.W_OK)]
print(os.getuid(), os.getpid(), writable)
from webhook.server.tls.authority import issue
issue(["name"], 60).check(["name"])
"""
    assert python(image, script) == "65532 1 ['/tmp']"


class Account:
    """The projected volume of the pod's service account."""

    def __init__(self, box, folder):
        self.box, self.folder, self.tokens = box, folder, 0
        folder.mkdir()

    def project(self, ca):
        """A new token, which is good for as long as the Secret that this returns exists."""
        self.tokens += 1
        secret = self.box.api.create(
            samples.sample("v1", "Secret", f"{NAMESPACE}/token-{self.tokens}")
        ).checked()
        bound = {"apiVersion": "v1", "kind": "Secret", "name": secret["metadata"]["name"]}
        path = f"/api/v1/namespaces/{NAMESPACE}/serviceaccounts/fluxward/token"
        reply = self.box.api.request("POST", path, {"spec": {"boundObjectRef": bound}})
        token = reply.checked()["status"]["token"].encode()
        wire.project(self.folder, {"token": token, "ca.crt": ca, "namespace": NAMESPACE.encode()})
        return secret


def start_pod(box, image, account):
    """The Deployment's container. It shares this machine's network, so it gets loopback ports of its own."""
    deployment = next(obj for obj in box.objects if obj["kind"] == "Deployment")
    (spec,) = deployment["spec"]["template"]["spec"]["containers"]
    port, metrics_port = free_port(), free_port()
    network = [
        f"--bind={LOOPBACK}",
        f"--tls-host={LOOPBACK}",
        f"--port={port}",
        f"--metrics-port={metrics_port}",
    ]
    env = {"KUBERNETES_SERVICE_HOST": "localhost", "KUBERNETES_SERVICE_PORT": str(box.plane.port)}
    command = image.command(
        [*spec["args"], *network], env=env | {"PYTHONVERBOSE": "1"}, mounts={ACCOUNT_FOLDER: account.folder}
    )
    box.balancer.ports.append(port)
    return spec, ServeProcess(box.processes.start("pod", command), port, metrics_port)


def test_it_serves_in_cluster_through_a_new_token_and_a_new_ca_and_stops_on_sigterm(image, folder, tmp_path):
    """The API server's certificate is from a CA that Python 3.13 would refuse by default."""
    flag = authorities.serve_old_style(tmp_path)
    with Sandbox(tmp_path, replica_count=0, api_server_flags=[flag]) as box:
        account = Account(box, folder / "account")
        first_token = account.project((tmp_path / "old-ca.crt").read_bytes())
        spec, pod = start_pod(box, image, account)
        pod.wait_ready()
        for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
            assert pod.probe(spec[probe]["httpGet"]["path"])
        eventually(
            lambda: "cycle" in box.api.create(samples.kustomization("default/a", "a"), dry_run=True).message
        )
        assert pod.metric("fluxward_build_info", version=__version__) == 1

        # The restart ends every connection, and the API server forgets that the first token was good.
        box.plane.api_server.end()
        authorities.serve_old_style(tmp_path)
        box.plane.start_api_server()
        box.api.delete(first_token).checked()
        account.project((tmp_path / "old-ca.crt").read_bytes())
        # A real write is admitted only after the pod has written its ledger.
        eventually(lambda: not attempt(box.api, dry_run=False), 120)
        box.api.create(samples.kustomization("default/a", "b")).checked()
        assert_denied(box.api.create(samples.kustomization("default/b", "a")), "cycle")
        assert pod.metric("fluxward_internal_errors_total") == 0

        os.kill(container.first_process(pod.process), signal.SIGTERM)
        eventually(lambda: pod.metric("fluxward_ready") == 0)
        with pytest.raises(OSError, match="503"):
            pod.probe(spec["readinessProbe"]["httpGet"]["path"])
        assert pod.process.wait(60) == 0
        compiled = re.findall(r"^# code object from (/.*\.py)$", pod.process.log.read_text(), re.MULTILINE)
    assert [path for path in compiled if "site-packages" in path] == []
    assert len(compiled) < 20, "the standard library's bytecode is missing"
