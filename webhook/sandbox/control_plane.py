"""A real etcd and kube-apiserver on loopback, with no nodes."""

import http.client
import json
import os
import re
import secrets
import socket
import subprocess
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from webhook.errors import FluxwardError
from webhook.sandbox import tools
from webhook.sandbox.api import Api
from webhook.sandbox.processes import LOOPBACK, Process, Processes, free_port, wait_for

# etcd asks for no password, so it listens on Unix sockets in the sandbox's folder, which only its owner can
# enter. It wants names in the form of host and port. They are relative, as a socket's path must be short.
_ETCD_CLIENTS, _ETCD_PEERS = "etcd-clients:0", "etcd-peers:0"

WITHOUT_NATIVE_POLICIES = (
    "--feature-gates=MutatingAdmissionPolicy=false",
    "--runtime-config=admissionregistration.k8s.io/v1beta1=false",
)
"""Flags for an API server that does not serve MutatingAdmissionPolicy."""


class ControlPlane:
    def __init__(self, folder: Path, processes: Processes, flags: Sequence[str] = ()) -> None:
        """`flags` are added to kube-apiserver's."""
        self.port = free_port()
        self.ca = folder / "serving" / "apiserver.crt"
        self.kubeconfig = folder / "kubeconfig"
        self._folder, self._processes, self.flags = folder, processes, flags
        self.token = secrets.token_hex(16)

    def start(self) -> None:
        clients, peer = f"unix://{_ETCD_CLIENTS}", f"unix://{_ETCD_PEERS}"
        self.etcd = self._processes.start(
            "etcd",
            [
                tools.fetch("etcd"),
                f"--data-dir={self._folder / 'etcd'}",
                f"--listen-client-urls={clients}",
                f"--advertise-client-urls={clients}",
                f"--listen-peer-urls={peer}",
                f"--initial-advertise-peer-urls={peer}",
                f"--initial-cluster=default={peer}",
            ],
            env=_tuning() | {"ETCD_UNSUPPORTED_ARCH": "arm64"},
            cwd=self._folder,
        )
        key = ec.generate_private_key(ec.SECP256R1()).private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.TraditionalOpenSSL,
            serialization.NoEncryption(),
        )
        _write_private(self._folder / "accounts.key", key.decode())
        _write_private(self._folder / "tokens.csv", f"{self.token},admin,admin,system:masters\n")
        self.write_kubeconfig(self.kubeconfig, self.token)
        self.start_api_server()

    def start_api_server(self) -> None:
        key = self._folder / "accounts.key"
        self.api_server: Process = self._processes.start(
            "kube-apiserver",
            [
                tools.fetch("kube-apiserver"),
                f"--etcd-servers=unix://{_ETCD_CLIENTS}",
                f"--cert-dir={self.ca.parent}",
                f"--secure-port={self.port}",
                f"--bind-address={LOOPBACK}",
                f"--advertise-address={LOOPBACK}",
                "--endpoint-reconciler-type=none",
                "--service-cluster-ip-range=10.0.0.0/24",
                # A hook that names a Service is then looked up by its endpoints, of which there are none.
                # Otherwise the API server would dial the cluster IP, which is not on loopback.
                "--enable-aggregator-routing=true",
                f"--service-account-key-file={key}",
                f"--service-account-signing-key-file={key}",
                "--service-account-issuer=https://kubernetes.default.svc",
                f"--token-auth-file={self._folder / 'tokens.csv'}",
                "--authorization-mode=RBAC",
                "--disable-admission-plugins=ServiceAccount",
                f"--feature-gates={_feature_gates()}",
                "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
                *self.flags,
            ],
            env=_tuning(),
            cwd=self._folder,
        )
        # A process that exits ends the wait at once, so the limit is only for a machine that is very busy.
        wait_for("kube-apiserver", self._is_ready, seconds=300, gap=0.1, longest_gap=0.25)

    def kubectl(self, *arguments: str | Path, stdin: str | None = None) -> subprocess.CompletedProcess[str]:
        """Run kubectl in the sandbox's folder, as the administrator, with no configuration of the user's."""
        command = [tools.fetch("kubectl"), f"--kubeconfig={self.kubeconfig}", *arguments]
        environment = {"HOME": str(self._folder), "PATH": "/usr/bin:/bin"}
        return subprocess.run(
            command,
            input=stdin or "",
            capture_output=True,
            text=True,
            cwd=self._folder,
            env=environment,
            check=False,
        )

    def ask_etcd(self, path: str, body: bytes | None = None) -> str:
        """Call etcd's HTTP API. Linux only."""
        folder = os.open(self._folder, os.O_RDONLY)
        try:
            with closing(http.client.HTTPConnection("localhost")) as connection:
                connection.sock = socket.socket(socket.AF_UNIX)
                connection.sock.settimeout(60)
                connection.sock.connect(f"/proc/self/fd/{folder}/{_ETCD_CLIENTS}")
                connection.request("POST" if body else "GET", path, body)
                response = connection.getresponse()
                answer = response.read().decode()
        finally:
            os.close(folder)
        if response.status != 200:
            raise FluxwardError(f"etcd answered {response.status} to {path}: {answer}")
        return answer

    def write_kubeconfig(self, path: Path, token: str) -> Path:
        cluster = {"server": f"https://{LOOPBACK}:{self.port}", "certificate-authority": str(self.ca)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "sandbox", "cluster": cluster}],
            "users": [{"name": "sandbox", "user": {"token": token}}],
            "contexts": [{"name": "sandbox", "context": {"cluster": "sandbox", "user": "sandbox"}}],
            "current-context": "sandbox",
        }
        _write_private(path, json.dumps(config, indent=2))
        return path

    def account_token(self, namespace: str, name: str) -> str:
        request = {"spec": {"expirationSeconds": 30 * 24 * 3600}}
        path = f"/api/v1/namespaces/{namespace}/serviceaccounts/{name}/token"
        return str(self.api.request("POST", path, request).checked()["status"]["token"])

    def _is_ready(self) -> bool:
        self.etcd.check_alive()
        self.api_server.check_alive()
        self.api = Api(self.port, self.ca, self.token)
        return self.api.request("GET", "/readyz").ok


def _tuning() -> dict[str, str]:
    """The only variables of ours that reach etcd and kube-apiserver. The tests set them to save time."""
    return {name: os.environ[name] for name in ("GOGC", "ETCD_UNSAFE_NO_FSYNC") if name in os.environ}


def _feature_gates() -> str:
    """This etcd is too old for WatchList. MutatingAdmissionPolicy is beta, and off, from 1.34."""
    gates = "WatchList=false"
    if os.environ.get(tools.variable("kube-apiserver")):  # an older one refuses a gate that it does not know
        result = subprocess.run(
            [tools.fetch("kube-apiserver"), "--version"], capture_output=True, check=False
        )
        if (minor := re.search(rb" v1\.(\d+)", result.stdout)) and int(minor[1]) < 34:
            return gates
    return f"{gates},MutatingAdmissionPolicy=true"


def _write_private(path: Path, content: str) -> None:
    path.touch(mode=0o600)
    path.write_text(content)
