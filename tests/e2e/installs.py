"""fluxward on the cluster, put there and taken away with the manual's commands."""

import json
import re
import shutil
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.e2e.cluster import NAMESPACE as OURS
from tests.install.load import PATIENCE, attempt
from tests.install.variants import ROOT
from webhook.errors import FluxwardError
from webhook.model.names import NAMESPACE
from webhook.sandbox import samples

RESTRICTED = samples.namespace(NAMESPACE)
RESTRICTED["metadata"]["labels"] = {"pod-security.kubernetes.io/enforce": "restricted"}


def _rewrite(tree, name, pattern, replacement):
    for path in tree.rglob(f"base/{name}"):
        path.write_text(re.sub(pattern, replacement, path.read_text()))


class Install:
    def __init__(self, cluster):
        self.cluster, self.api = cluster, cluster.api

    def roll_out(self, image, source=ROOT):
        """Install or upgrade from that checkout, and wait until only its pods are left, and answer."""
        with tempfile.TemporaryDirectory() as name:
            tree = Path(name)
            for folder in ("manifests", "charts"):
                shutil.copytree(source / folder, tree / folder)
            if self.cluster.options.slow:
                _rewrite(tree, "webhooks.yaml", r"timeoutSeconds: \d+", f"timeoutSeconds: {PATIENCE}")
                _rewrite(tree, "deployment.yaml", "failureThreshold: 60", "failureThreshold: 600")
            self.apply(tree, *image.rsplit(":", 1))
        self.kubectl(
            "rollout", "status", "deployment/fluxward", f"--timeout={self.cluster.options.patience}s"
        )
        self.cluster.wait("the pods to be replaced", lambda: self.images() == [image, image])
        self.cluster.wait("the hooks to answer", self._answers)

    def kubectl(self, *arguments):
        return self.cluster.kubectl(f"--namespace={NAMESPACE}", *arguments)

    def pods(self):
        pods = self.api.items(samples.sample("v1", "Pod", f"{NAMESPACE}/"))
        return {pod["metadata"]["name"]: pod for pod in pods}

    def images(self):
        return [pod["spec"]["containers"][0]["image"] for pod in self.pods().values()]

    def endpoints(self):
        """The pods to which the Service sends new connections."""
        slices = self.api.items(samples.sample("discovery.k8s.io/v1", "EndpointSlice", f"{NAMESPACE}/"))
        endpoints = (endpoint for each in slices for endpoint in each["endpoints"] or [])
        return {endpoint["targetRef"]["name"] for endpoint in endpoints if endpoint["conditions"]["ready"]}

    def lease(self):
        lease = samples.sample("coordination.k8s.io/v1", "Lease", f"{NAMESPACE}/fluxward-leader")
        return self.api.get(lease).checked()["spec"]

    def leader(self):
        return self.lease()["holderIdentity"].rpartition("_")[0]

    def faults(self):
        """What `doctor` calls a fault or could not check, as {check: message}."""
        result = self.cluster.fluxward("doctor", "--output=json")
        assert result.stdout, result.stderr
        checks = json.loads(result.stdout)["checks"]
        return {each["check"]: each["message"] for each in checks if each["health"] in ("fault", "unchecked")}

    def leftovers(self):
        found = self.cluster.parts_of_fluxward()
        return {name: path for name, path in found.items() if name != f"namespaces/{OURS}"}

    def _answers(self):
        cycle = self.api.create(samples.kustomization(f"{OURS}/self", "self"), dry_run=True)
        return cycle.status == 403 and not attempt(self.api, namespace=OURS)


class KustomizeInstall(Install):
    patches = ()

    def apply(self, tree, repository, tag):
        overlay = {
            "resources": ["manifests/base"],
            "images": [{"name": "fluxward", "newName": repository, "newTag": tag}],
            "patches": self.patches,
        }
        (tree / "kustomization.yaml").write_text(json.dumps(overlay))
        self.cluster.kubectl("apply", "--kustomize", tree)

    def uninstall(self):
        result = self.cluster.fluxward("uninstall", "--yes")
        assert result.returncode == 0, result.stdout + result.stderr


class SignalledInstall(KustomizeInstall):
    """Nothing in a container can stop its process 1. In these pods the server has another number."""

    patches = (
        {
            "target": {"kind": "Deployment"},
            "patch": "- {op: add, path: /spec/template/spec/shareProcessNamespace, value: true}",
        },
    )


class HelmInstall(Install):
    def apply(self, tree, repository, tag):
        self.api.apply(RESTRICTED).checked()
        values = [f"--set-string=image.repository={repository}", f"--set-string=image.tag={tag}"]
        chart = tree / "charts/fluxward"
        self.cluster.helm("upgrade", "--install", "fluxward", chart, f"--namespace={NAMESPACE}", *values)

    def uninstall(self):
        self.cluster.helm("uninstall", "fluxward", f"--namespace={NAMESPACE}")
        self.cluster.delete(RESTRICTED)


@contextmanager
def removed_afterwards(install):
    """However far it got, and whether or not the uninstall works."""
    cluster = install.cluster
    try:
        yield install
    finally:
        if install.leftovers():
            with suppress(FluxwardError):  # pytest shows this if the check has failed
                print(install.kubectl("get", "pods,events", "--output=wide"))
                print(install.kubectl("logs", "--selector=app.kubernetes.io/name", "--prefix", "--tail=60"))
            result = cluster.fluxward("uninstall", "--yes")
            print(result.stdout, result.stderr)
            for path in install.leftovers().values():
                cluster.api.request("DELETE", path)
            cluster.wait("the install to go", lambda: not install.leftovers())
        kinds = "kustomizations.kustomize.toolkit.fluxcd.io,grafanadashboards.grafana.integreatly.org"
        cluster.kubectl("delete", kinds, "--all", f"--namespace={OURS}", "--wait=false")
