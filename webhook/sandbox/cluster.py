"""The sandbox: a control plane, the shipped install, and `serve` processes under its service account."""

import fcntl
import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Self

from prometheus_client.parser import text_string_to_metric_families

from webhook.errors import FluxwardError
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.kinds import CRD
from webhook.model.kube.raw import Json, entries, text
from webhook.model.names import GRAPH_HOOK, NAMESPACE
from webhook.sandbox import manifests, samples
from webhook.sandbox.api import Api
from webhook.sandbox.balancer import Balancer
from webhook.sandbox.control_plane import ControlPlane
from webhook.sandbox.manifests import default_crds
from webhook.sandbox.processes import LOOPBACK, Process, Processes, free_port, read_url, wait_for

SUMMARY = "sandbox.json"
_STATE = "fluxward-state"


@dataclass
class ServeProcess:
    process: Process
    port: int
    metrics_port: int

    @property
    def url(self) -> str:
        return f"https://{LOOPBACK}:{self.port}"

    @property
    def metrics_url(self) -> str:
        return f"http://{LOOPBACK}:{self.metrics_port}/metrics"

    def probe(self, path: str) -> str:
        """The body of a route on the plain port. Raises OSError unless the answer is 200."""
        return read_url(f"http://{LOOPBACK}:{self.metrics_port}{path}", timeout=10)

    def wait_ready(self) -> None:
        def ready() -> str:
            self.process.check_alive()
            return self.probe("/readyz")

        wait_for(f"a replica to be ready (see {self.process.log})", ready, gap=0.1)

    def metric(self, name: str, /, **labels: str) -> float:
        """The sum of the series that have that name and those labels."""
        lines = (line for line in self.probe("/metrics").splitlines() if line.startswith(name))
        return sum(
            sample.value
            for family in text_string_to_metric_families("\n".join(lines))
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )


@dataclass
class Sandbox:
    """Use it in a `with` block. Each start is a new, empty cluster."""

    folder: Path
    replica_count: int = 1
    serve_flags: Sequence[str] = ()
    components: Sequence[str] = ()
    crds: list[Json] | None = None
    """None stands for Flux's CRDs and the stand-ins."""
    api_server_flags: Sequence[str] = ()
    balanced: bool = True
    """False lets the API server call the one replica directly, so that a benchmark measures no proxy."""
    installed: bool = True
    """False leaves a bare cluster with the CRDs. `install` adds fluxward later."""
    replicas: list[ServeProcess] = field(default_factory=list, init=False)

    def __enter__(self) -> Self:
        self.state = self.folder.absolute() / _STATE
        with ExitStack() as stack:
            self._claim_folder(stack)
            self.processes = Processes(self.state)
            stack.callback(self.processes.close)
            self.balancer = Balancer()
            stack.callback(self.balancer.close)
            self.plane = ControlPlane(self.state, self.processes, self.api_server_flags)
            self.plane.start()
            self.add_crds(default_crds() if self.crds is None else self.crds)
            if self.installed:
                self.install()
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @property
    def api(self) -> Api:
        """The administrator's client."""
        return self.plane.api

    def add_crds(self, crds: list[Json]) -> None:
        for crd in crds:
            self.api.apply(crd).checked()
        for crd in crds:
            wait_for(text(crd, "metadata", "name"), partial(self._is_established, crd))

    def install(self) -> None:
        """Apply the manifests, start the replicas, and wait until the hooks answer."""
        self._port = self.balancer.port if self.balanced else free_port()
        self.objects = manifests.render(self.components)
        manifests.readdress(self.objects, f"https://{LOOPBACK}:{self._port}")
        self.add_crds([obj for obj in self.objects if obj["kind"] == CRD.name])
        for obj in self.objects:
            self.api.apply(obj).checked()
        self.token = self.plane.account_token(NAMESPACE, "fluxward")
        self.account_kubeconfig = self.plane.write_kubeconfig(self.state / "fluxward.kubeconfig", self.token)
        started = [self.start_replica(wait=False) for _ in range(self.replica_count)]
        for replica in started:
            replica.wait_ready()
        if started:
            self.wait_for_hooks()

    def start_replica(
        self, *flags: str, wait: bool = True, env: Mapping[str, str] | None = None, python: Sequence[str] = ()
    ) -> ServeProcess:
        """Run `serve` with the Deployment's own arguments. `python` replaces the arguments `-m webhook`."""
        port, metrics_port = free_port() if self.balanced else self._port, free_port()
        command = [
            sys.executable,
            *(python or ("-m", "webhook")),
            *manifests.serve_arguments(self.objects),
            f"--kubeconfig={self.account_kubeconfig}",
            f"--bind={LOOPBACK}",
            f"--port={port}",
            f"--metrics-port={metrics_port}",
            f"--tls-host={LOOPBACK}",
            *self.serve_flags,
            *flags,
        ]
        direct = {"no_proxy": LOOPBACK, "NO_PROXY": LOOPBACK, "PYTHONSAFEPATH": "1"}
        process = self.processes.start(
            f"fluxward-{len(self.replicas)}", command, {**os.environ, **direct, **(env or {})}
        )
        replica = ServeProcess(process, port, metrics_port)
        self.replicas.append(replica)
        self.balancer.ports.append(port)
        self.balancer.probes[port] = metrics_port
        if wait:
            replica.wait_ready()
        return replica

    def live_replicas(self) -> list[ServeProcess]:
        return [replica for replica in self.replicas if replica.process.poll() is None]

    def metric(self, name: str, /, **labels: str) -> float:
        return sum(replica.metric(name, **labels) for replica in self.live_replicas())

    def wait_for_hooks(self) -> None:
        """Send dry runs until the API server has called both of our configurations, whatever the policy."""
        crd = self.api.get(samples.sample(f"{CRD.group}/v1", CRD.name, f"/{KUSTOMIZATION.crd_name}"))
        if crd.ok:
            version = next(item["name"] for item in crd.body["spec"]["versions"] if item["storage"])
            probe = samples.kustomization("default/fluxward-probe", "fluxward-probe-dependency")
            probe["apiVersion"], hooks = f"{KUSTOMIZATION.group}/{version}", ["mutate", "validate"]
        else:
            probe, hooks = samples.policy(), ["validate"]

        def counts() -> list[float]:
            return [self.metric("fluxward_review_duration_seconds_count", hook=hook) for hook in hooks]

        def answered() -> bool:
            before = counts()
            self.api.apply(probe, dry_run=True)
            return all(now > then for now, then in zip(counts(), before, strict=True))

        if not self.live_replicas():
            raise FluxwardError("no replica is running")
        if not crd.ok:  # the policy's hook answers before the graph hook is armed
            wait_for("the graph hook to be armed", self._is_armed, gap=0.1)
        wait_for("the API server to call the hooks", answered, gap=0.1)

    def _is_armed(self) -> bool:
        path = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/fluxward"
        hooks = entries(self.api.request("GET", path).checked(), "webhooks")
        return any(hook["name"] == GRAPH_HOOK and hook.get("rules") for hook in hooks)

    def _claim_folder(self, stack: ExitStack) -> None:
        """Clear what an earlier sandbox left there, and nothing else, unless that one is still running."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            lock = os.open(self.folder, os.O_RDONLY)
            stack.callback(os.close, lock)
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            (self.folder / SUMMARY).unlink(missing_ok=True)
            shutil.rmtree(self.state, ignore_errors=True)
            self.state.mkdir(mode=0o700)
        except OSError as error:
            reason = (
                "another sandbox is running there" if isinstance(error, BlockingIOError) else error.strerror
            )
            raise FluxwardError(f"cannot use {self.folder}: {reason}. Choose another --dir.") from None

    def _is_established(self, crd: Json) -> bool:
        conditions = entries(self.api.get(crd).checked(), "status", "conditions")
        return any(item["type"] == "Established" and item["status"] == "True" for item in conditions)
