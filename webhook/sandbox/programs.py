"""Other projects' controllers, from the folder that FLUXWARD_FLUX_BIN names, run against a sandbox."""

import http.client
import os
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

from webhook.sandbox import samples, tools
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.processes import LOOPBACK, Process, free_port, wait_for

VARIABLE = tools.CONTROLLERS_VARIABLE
FLUX_NAMESPACE = "flux-system"

_RBAC = "rbac.authorization.k8s.io"


def find_program(name: str) -> Path | None:
    """None if FLUXWARD_FLUX_BIN is unset, or its folder has no such program."""
    named = os.environ.get(VARIABLE)
    program = Path(named).absolute() / name if named else None
    return program if program and os.access(program, os.X_OK) else None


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
