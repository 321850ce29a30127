"""Flux Operator and grafana-operator, running against a sandbox. Every listener is on loopback.

    with Sandbox(folder) as sandbox, FluxOperator(sandbox) as operator:
        operator.inputs["default/versions"] = [{"id": "1", "version": "1.0.0"}]
        sandbox.api.apply(operator.provider("default/versions"))

Each needs its program in the folder that FLUXWARD_FLUX_BIN names, and its own CRDs in that folder's
`crds`. They replace the sandbox's stand-ins.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any, Self

from webhook.errors import FluxwardError
from webhook.kinds.grafana import GRAFANA_GROUP
from webhook.kinds.resourceset import PROVIDER
from webhook.model.kube.raw import Json, name_of, text
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import VARIABLE, ControllerProcess, find_program
from webhook.sandbox.manifests import read_crds
from webhook.sandbox.processes import wait_for
from webhook.sandbox.stand_ins import GrafanaServer, JsonServer


class Operator(ABC):
    """Use it in a `with` block, inside the sandbox's."""

    name: str
    group: str

    def __init__(self, sandbox: Sandbox, flags: Sequence[str] = ()) -> None:
        program = find_program(self.name)
        if program is None:
            raise FluxwardError(f"set {VARIABLE} to a folder that has {self.name}.")
        folder = program.parent / "crds"
        self._crds = [crd for crd in read_crds(folder) if text(crd, "spec", "group") == self.group]
        if not self._crds:
            raise FluxwardError(f"{folder} has no CRD of the group {self.group}. Add those of {self.name}.")
        self.sandbox, self._program, self._flags = sandbox, program, flags

    @classmethod
    def available(cls) -> bool:
        return find_program(cls.name) is not None

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self.sandbox.add_crds(self._crds)
            controller = ControllerProcess(self.sandbox, self._program, self.sandbox.state / self.name)
            self._start(controller, stack)
            self.process = controller.process
            stack.callback(self.process.end)
            controller.wait_ready()
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @abstractmethod
    def _start(self, controller: ControllerProcess, stack: ExitStack) -> None:
        """Start the program, and the stand-in for the service that it calls."""


class FluxOperator(Operator):
    """Runs ResourceSets and their providers. Make no FluxInstance: that would call outside hosts."""

    name = "flux-operator"
    group = PROVIDER.group
    inputs: dict[str, list[Json]]
    """What each `provider` fetches, by `namespace/name`. One that is not here gets a 404."""

    def provider(self, ref: str, **spec: Any) -> Json:
        """A provider that fetches `inputs[ref]`."""
        url = f"{self._service.url}/{ref}"
        return samples.provider(ref, type="ExternalService", url=url, insecure=True, **spec)

    def _start(self, controller: ControllerProcess, stack: ExitStack) -> None:
        self.inputs, self._service = {}, JsonServer(self._answer)
        stack.callback(self._service.close)
        flags = [
            f"--metrics-addr={controller.metrics_address}",
            f"--health-addr={controller.health_address}",
            f"--storage-path={self.sandbox.state / self.name}",
            "--web-server-port=0",
            "--enable-leader-election=false",
        ]
        controller.start([*flags, *self._flags], {"GODEBUG": "fips140=on", "NOTIFICATIONS_DISABLED": "true"})

    def _answer(self, _method: str, path: str, _body: Json) -> tuple[int, Json]:
        inputs = self.inputs.get(path.lstrip("/"))
        return (404, {}) if inputs is None else (200, {"inputs": inputs})


class GrafanaOperator(Operator):
    name = "grafana-operator"
    group = GRAFANA_GROUP

    def add_instance(self, ref: str) -> None:
        """Make a Grafana object that points at the stand-in. It serves the objects in its namespace."""
        api, key = self.sandbox.api, {"name": name_of(ref), "key": "token"}
        api.apply(samples.sample("v1", "Secret", ref, stringData={"token": "sandbox"})).checked()
        spec = {"external": {"url": self.grafana.url, "apiKey": key}}
        instance = api.apply(samples.sample(f"{self.group}/v1beta1", "Grafana", ref, spec=spec)).checked()
        wait_for(f"Grafana {ref}", lambda: text(api.get(instance).body, "status", "stageStatus") == "success")

    def _start(self, controller: ControllerProcess, stack: ExitStack) -> None:
        self.grafana = GrafanaServer()
        stack.callback(self.grafana.close)
        flags = [
            f"--metrics-bind-address={controller.metrics_address}",
            f"--health-probe-bind-address={controller.health_address}",
        ]
        controller.start([*flags, *self._flags])
