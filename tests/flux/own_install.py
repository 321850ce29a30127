"""fluxward under Flux, as docs/install.md has it. Only the addresses of the sources and the hooks differ."""

import re
import shlex
import subprocess
import sys

import yaml

from tests.install import variants
from tests.install.container import run
from tests.support.helpers import eventually
from webhook import __version__
from webhook.model.kube.duration import format_time
from webhook.model.names import NAMESPACE
from webhook.sandbox import samples, tools
from webhook.sandbox.processes import LOOPBACK

PAGE = variants.ROOT / "docs/install.md"
REGISTRY = "registry.example.com"
DEPLOYMENT = samples.sample("apps/v1", "Deployment", f"{NAMESPACE}/fluxward")
JOB = samples.sample("batch/v1", "Job", f"{NAMESPACE}/fluxward-uninstall")


def _blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE.read_text(), re.DOTALL)


def pasted(kind, version=__version__):
    """The page's first example that has this kind. Its last object is the one that applies fluxward."""
    block = next(block for block in _blocks("yaml") if f"\nkind: {kind}\n" in block)
    return list(yaml.safe_load_all(block.replace(__version__, version)))


def publish(flux, charts, kind, version, checkout):
    """Push a checkout as that version, and return the example that installs it. `charts` is a registry."""
    box = flux.sandbox
    tree = variants.readdressed(checkout, box.state / version, box.balancer.port)
    for path in (*tree.rglob("Chart.yaml"), *tree.rglob("base/deployment.yaml")):
        path.write_text(path.read_text().replace(__version__, version))
    *_, source, _ = objects = pasted(kind, version)
    if kind == "HelmRelease":
        commands = _blocks("sh")[0].replace(__version__, version).replace(f"oci://{REGISTRY}/charts", charts)
        package, push = (shlex.split(line)[1:] for line in re.findall(r"^helm .*", commands, re.MULTILINE))
        source["spec"] |= {"url": source["spec"]["url"].replace(f"oci://{REGISTRY}/charts", charts)}
        source["spec"] |= {"insecure": True}
        assert push[-1] == charts
        for arguments in (package, [*push, "--plain-http"]):
            run(tools.fetch("helm"), *arguments, cwd=tree, env={"HOME": box.state})
    else:
        paths = (path for path in (tree / "manifests").rglob("*") if path.is_file())
        flux.git.commit("fluxward", {str(path.relative_to(tree)): path.read_text() for path in paths})
        run("git", "update-ref", f"refs/tags/v{version}", "HEAD", cwd=box.state / "flux/git/fluxward")
        source["spec"]["url"] = flux.git.url("fluxward")
    assert f"://{LOOPBACK}:" in source["spec"]["url"]
    return objects


class Pods:
    """Plays the kubelet and the workload controllers, with one process for the Deployment's pods."""

    def __init__(self, box):
        self.box, self.running, self.replica, self.crashing = box, None, None, None
        self.checkouts = {}
        """The code of each image."""

    def until(self, attempt, seconds=180):
        """Nothing starts or stops except in here."""

        def played():
            self._roll_out()
            self._run_job()
            return attempt()

        return eventually(played, seconds, f"the condition on line {attempt.__code__.co_firstlineno}")

    def crash(self):
        """The image that runs now will never start again."""
        self.crashing, self.running = self.running, None
        self.replica.process.end()

    def _roll_out(self):
        reply, old = self.box.api.get(DEPLOYMENT), self.replica
        if not reply.ok:
            if self.running:
                self.running = None
                old.process.end()
            return
        spec = reply.body["spec"]
        image = spec["template"]["spec"]["containers"][0]["image"]
        if image not in (self.running, self.crashing):
            variants.adopt(self.box, NAMESPACE)
            self.box.objects = [reply.body]
            code = {"PYTHONPATH": str(self.checkouts[image])}
            self.running, self.replica = image, self.box.start_replica("--shutdown-delay=1s", env=code)
            if old and old.process.poll() is None:
                old.process.terminate()
                assert old.process.wait(60) == 0
        ready = spec["replicas"] * (image == self.running)
        status = {
            "observedGeneration": reply.body["metadata"]["generation"],
            **dict.fromkeys(("replicas", "updatedReplicas"), spec["replicas"]),
            **dict.fromkeys(("readyReplicas", "availableReplicas"), ready or None),
            "conditions": [
                {"type": "Available", "status": str(bool(ready))},
                {"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable"},
            ],
        }
        self.box.api.patch(DEPLOYMENT, {"status": status}, subresource="status")

    def _run_job(self):
        reply = self.box.api.get(JOB)
        if not reply.ok or reply.body["status"]:
            return
        pod = reply.body["spec"]["template"]["spec"]
        token = self.box.plane.account_token(NAMESPACE, pod["serviceAccountName"])
        kubeconfig = self.box.plane.write_kubeconfig(self.box.state / "job", token)
        command = [sys.executable, "-m", "webhook", *pod["containers"][0]["args"]]
        # Helm waits five minutes for it.
        run(*command, f"--kubeconfig={kubeconfig}", stdin=subprocess.DEVNULL, timeout=300)
        now = format_time(2_000_000_000)
        conditions = [{"type": name, "status": "True"} for name in ("SuccessCriteriaMet", "Complete")]
        status = {"conditions": conditions, "succeeded": 1, "startTime": now, "completionTime": now}
        self.box.api.patch(JOB, {"status": status}, subresource="status").checked()
