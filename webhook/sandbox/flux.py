"""Flux's own controllers, unmodified, running against a sandbox. Every listener is on loopback.

    with Sandbox(folder) as sandbox, Flux(sandbox) as flux:
        revision = flux.commit("default/fleet", {"apps/config.yaml": config_map})
        sandbox.api.apply(samples.kustomization("default/apps", path="apps"))
        flux.wait_applied(revision, "default/apps")

There is no kubelet, so a Pod never starts. Let Flux deliver ConfigMaps and custom resources.
"""

import http.client
import os
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from functools import partial
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any, Self

from webhook.errors import FluxwardError
from webhook.model.kube.raw import Json, entries, text
from webhook.model.names import REQUESTED_AT
from webhook.sandbox import samples, tools
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux_git import BRANCH, Files, GitServer
from webhook.sandbox.processes import LOOPBACK, Process, free_port, wait_for

VARIABLE = tools.CONTROLLERS_VARIABLE
FLUX_NAMESPACE = "flux-system"
CONTROLLERS = ("source-controller", "kustomize-controller", "helm-controller")
SOURCE_API = "source.toolkit.fluxcd.io/v1"

_RBAC = "rbac.authorization.k8s.io"


def find_program(name: str) -> Path | None:
    """None if FLUXWARD_FLUX_BIN is unset, or its folder has no such program."""
    folder = flux_folder(controllers=())
    return folder / name if folder and os.access(folder / name, os.X_OK) else None


class ControllerProcess:
    """A controller with its own home folder and its own service account in `flux-system`.

    The account matters, because that is how fluxward knows an applier.
    """

    def __init__(self, sandbox: Sandbox, program: Path, home: Path) -> None:
        home.mkdir(exist_ok=True)
        self._sandbox, self._program, self._home = sandbox, program, home
        self._health_port = free_port()
        self.health_address = f"{LOOPBACK}:{self._health_port}"
        self.metrics_address = f"{LOOPBACK}:{free_port()}"

    def start(self, flags: Sequence[str], env: Mapping[str, str] | None = None) -> Process:
        kubeconfig = self._sandbox.plane.write_kubeconfig(self._home / "kubeconfig", self._token())
        environment = {
            "KUBECONFIG": str(kubeconfig),
            "HOME": str(self._home),
            "TMPDIR": str(self._home),
            "RUNTIME_NAMESPACE": FLUX_NAMESPACE,
            **(env or {}),
        }
        self.process = self._sandbox.processes.start(self._program.name, [self._program, *flags], environment)
        return self.process

    def wait_ready(self) -> None:
        wait_for(f"{self._program.name} (see {self.process.log})", self._is_ready, gap=0.1)

    def _token(self) -> str:
        name = self._program.name
        binding = samples.sample(
            f"{_RBAC}/v1",
            "ClusterRoleBinding",
            f"/{name}",
            roleRef={"apiGroup": _RBAC, "kind": "ClusterRole", "name": "cluster-admin"},
            subjects=[{"kind": "ServiceAccount", "name": name, "namespace": FLUX_NAMESPACE}],
        )
        account = samples.sample("v1", "ServiceAccount", f"{FLUX_NAMESPACE}/{name}")
        for obj in (samples.namespace(FLUX_NAMESPACE), account, binding):
            self._sandbox.api.apply(obj).checked()
        return self._sandbox.plane.account_token(FLUX_NAMESPACE, name)

    def _is_ready(self) -> bool:
        self.process.check_alive()
        with closing(http.client.HTTPConnection(LOOPBACK, self._health_port, timeout=10)) as probe:
            probe.request("GET", "/readyz")
            return probe.getresponse().status == 200


def flux_folder(controllers: Sequence[str] = CONTROLLERS) -> Path | None:
    """The folder of controller binaries that FLUXWARD_FLUX_BIN names, or None if it is unset."""
    named = os.environ.get(VARIABLE)
    if not named:
        return None
    folder = Path(named).absolute()
    if absent := [name for name in controllers if not os.access(folder / name, os.X_OK)]:
        raise FluxwardError(
            f"{VARIABLE} names {named}, which has no program {' or '.join(absent)}. Correct or unset it."
        )
    return folder


class Flux:
    """Use it in a `with` block, inside the sandbox's. All but `own_flags` go to every controller."""

    def __init__(
        self,
        sandbox: Sandbox,
        flags: Sequence[str] = (),
        controllers: Sequence[str] = CONTROLLERS,
        env: Mapping[str, str] | None = None,
        own_flags: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        folder = flux_folder(controllers)
        if folder is None:
            raise FluxwardError(f"set {VARIABLE} to a folder that has {', '.join(controllers)}.")
        self.sandbox = sandbox
        self.processes: dict[str, Process] = {}
        self._programs, self._flags, self._controllers = folder, flags, controllers
        self._home, self._env = sandbox.state / "flux", env
        self._own_flags = own_flags or {}

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._home.mkdir()
            self.git = GitServer(self._home / "git")
            stack.callback(self.git.close)
            started = []
            for name in self._controllers:
                started.append(self._start(name))
                stack.callback(self.processes[name].end)
            for controller in started:
                controller.wait_ready()
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def commit(self, source: str, files: Files) -> str:
        """Commit to the GitRepository `namespace/name`, and return the revision once Flux has fetched it."""
        revision = self.push(source, files)
        self.fetch(source)
        repository = self._repository(source)
        wait_for(
            f"GitRepository {source} to reach {revision}",
            lambda: text(self.sandbox.api.get(repository).body, "status", "artifact", "revision") == revision,
        )
        return revision

    def push(self, source: str, files: Files) -> str:
        """Commit without telling Flux."""
        return self.git.commit(source.replace("/", "."), files)

    def fetch(self, source: str) -> None:
        """Make the GitRepository, or ask it to look for commits as a push receiver would."""
        self.sandbox.api.apply(self._repository(source)).checked()

    def wait_applied(self, revision: str, *refs: str, seconds: float = 90) -> None:
        """Wait until each of these Kustomizations is ready at the revision."""
        for ref in refs:
            obj = samples.kustomization(ref)
            try:
                wait_for(
                    f"Kustomization {ref} to apply {revision}", partial(self._has, obj, revision), seconds
                )
            except FluxwardError as error:
                said = text(ready_condition(self.sandbox.api.get(obj).body), "message")
                raise FluxwardError(f"{error}. Flux says: {said or 'nothing'}") from None

    def _has(self, obj: Json, revision: str) -> bool:
        stored = self.sandbox.api.get(obj).body
        ready = ready_condition(stored).get("status") == "True"
        return ready and text(stored, "status", "lastAppliedRevision") == revision

    def _repository(self, source: str) -> Json:
        spec = {"interval": "1h", "url": self.git.url(source.replace("/", ".")), "ref": {"branch": BRANCH}}
        request = {REQUESTED_AT: str(time.time_ns())}
        return samples.sample(SOURCE_API, "GitRepository", source, spec=spec, annotations=request)

    def _start(self, name: str) -> ControllerProcess:
        home = self._home / name
        controller = ControllerProcess(self.sandbox, self._programs / name, home)
        flags = [f"--metrics-addr={controller.metrics_address}", f"--health-addr={controller.health_address}"]
        if name == "source-controller":
            storage = f"{LOOPBACK}:{free_port()}"
            (home / "artifacts").mkdir()
            flags += [
                f"--storage-path={home / 'artifacts'}",
                f"--storage-addr={storage}",
                f"--storage-adv-addr={storage}",
            ]
        self.processes[name] = controller.start(
            [*flags, *self._flags, *self._own_flags.get(name, ())], self._env
        )
        return controller


def ready_condition(obj: Json) -> Json:
    return next((item for item in entries(obj, "status", "conditions") if item["type"] == "Ready"), {})


def install_graph(flux: Flux, namespace: str, graph: Mapping[str, list[str]], **spec: Any) -> None:
    """A Kustomization for each layer, all on the repository `fleet`, and all ready when this returns.

    They are made a level at a time, so that stock Flux has nothing to sleep on.
    """
    api = flux.sandbox.api
    api.apply(samples.namespace(namespace)).checked()
    revision = flux.commit(f"{namespace}/fleet", samples.layers(namespace, graph, 0))
    order = TopologicalSorter(graph)
    order.prepare()
    while level := order.get_ready():
        for name in level:
            layer = samples.kustomization(
                f"{namespace}/{name}", *graph[name], path=name, interval="1h", **spec
            )
            api.apply(layer).checked()
        flux.wait_applied(revision, *(f"{namespace}/{name}" for name in level))
        order.done(*level)
