"""Someone's cluster. Every command names the kubeconfig and the context that they agreed to."""

import http.client
import json
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support.helpers import eventually
from webhook.errors import FluxwardError
from webhook.sandbox import samples, tools
from webhook.sandbox.api import Api
from webhook.sandbox.manifests import default_crds

NAMESPACE = "fluxward-e2e"
_KINDS = ("Kustomization", "HelmRelease", "GrafanaDashboard")
_CLUSTER_WIDE = {
    "admissionregistration.k8s.io": (
        "mutatingwebhookconfigurations",
        "validatingwebhookconfigurations",
        "mutatingadmissionpolicies",
        "mutatingadmissionpolicybindings",
    ),
    "apiextensions.k8s.io": ("customresourcedefinitions",),
    "flowcontrol.apiserver.k8s.io": ("flowschemas",),
    "rbac.authorization.k8s.io": ("clusterroles", "clusterrolebindings"),
}


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        words = " ".join(map(str, command))
        raise FluxwardError(f"{words} exited with {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout


def read_context(kubeconfig, context):
    """The context's name and its server, from the file alone."""
    view = ["config", "view", "--minify", "--output=json"]
    config = json.loads(
        run(tools.fetch("kubectl"), f"--kubeconfig={kubeconfig}", f"--context={context}", *view)
    )
    return config["current-context"], config["clusters"][0]["cluster"]["server"]


class ProxiedApi(Api):
    """Calls through `kubectl proxy`, which knows every way to log in."""

    def __init__(self, path):
        self._path, self._headers, self._local = path, {}, threading.local()

    def _connect(self, timeout):
        connection = http.client.HTTPConnection("localhost")
        connection.sock = socket.socket(socket.AF_UNIX)
        connection.sock.settimeout(timeout)
        connection.sock.connect(str(self._path))
        # Otherwise a connection that the proxy has closed would be opened again to localhost's port 80.
        connection.auto_open = 0
        return connection


@contextmanager
def connect(options):
    """The proxy asks for no password, so its socket is in a folder that only we can enter."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "api")
        cluster = ChosenCluster(options, ProxiedApi(path))
        command = [tools.fetch("kubectl"), *cluster.flags, "proxy", f"--unix-socket={path}"]
        # In a group of its own, so that it outlives Ctrl-C and the cleanup can use it.
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, process_group=0) as proxy:
            try:
                eventually(path.exists, 60, "kubectl proxy")
                yield cluster
            finally:
                proxy.kill()


class ChosenCluster:
    def __init__(self, options, api):
        self.options, self.api = options, api
        self.flags = [f"--kubeconfig={options.kubeconfig}", f"--context={options.context}"]

    def kubectl(self, *arguments):
        return run(tools.fetch("kubectl"), *self.flags, *arguments)

    def helm(self, *arguments):
        flags = [f"--kubeconfig={self.options.kubeconfig}", f"--kube-context={self.options.context}"]
        return run(tools.fetch("helm"), *flags, f"--timeout={self.options.patience}s", *arguments)

    def fluxward(self, command, *arguments):
        words = [sys.executable, "-m", "webhook", command, *self.flags, *arguments]
        return subprocess.run(words, capture_output=True, text=True, check=False)

    def wait(self, what, attempt):
        return eventually(attempt, self.options.patience, what)

    def parts_of_fluxward(self):
        """Each cluster-wide object with fluxward in its name, as {"resource/name": its URL}."""
        paths = ["/api/v1/namespaces"]
        for group, resources in _CLUSTER_WIDE.items():
            for version in self.api.request("GET", f"/apis/{group}").checked()["versions"]:
                paths += [f"/apis/{version['groupVersion']}/{resource}" for resource in resources]
        found = {}
        for path in paths:
            if (reply := self.api.request("GET", path)).status != 404:
                names = (item["metadata"]["name"] for item in reply.checked()["items"])
                resource = path.rpartition("/")[2]
                found |= {f"{resource}/{name}": f"{path}/{name}" for name in names if "fluxward" in name}
        return found

    @contextmanager
    def prepared(self):
        """With our namespace, and the CRDs that the checks write. One that was already there stays."""
        crds = [crd for crd in default_crds() if crd["spec"]["names"]["kind"] in _KINDS]
        with ExitStack() as stack:
            for obj in (*crds, samples.namespace(NAMESPACE)):
                if self.api.get(obj).status == 404:
                    self.api.create(obj).checked()
                    stack.callback(self.delete, obj)
            names = [f"crd/{crd['metadata']['name']}" for crd in crds]
            self.kubectl("wait", "--for=condition=Established", f"--timeout={self.options.patience}s", *names)
            yield

    def delete(self, obj):
        self.api.delete(obj)
        self.wait(f"{obj['kind']} {obj['metadata']['name']} to go", lambda: self.api.get(obj).status == 404)
