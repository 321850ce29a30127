"""A parent of 100 unchanged Kustomizations on the real kustomize-controller, while every replica hangs."""

import signal
import time

from benchmarks.machine import fresh_sandbox, progress
from benchmarks.report import Row
from webhook.model.kube.raw import Json, text
from webhook.model.names import REQUESTED_AT
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import VARIABLE, Flux, flux_folder, ready_condition
from webhook.sandbox.processes import wait_for
from webhook.sandbox.samples import kustomization

_CHILDREN = 100
_LIMIT = 66


def run() -> list[Row]:
    if flux_folder() is None:
        return [Row(f"Not run: set {VARIABLE}", "")]
    progress(f"hung: a parent of {_CHILDREN} Kustomizations")
    controllers = ("source-controller", "kustomize-controller")
    with fresh_sandbox() as sandbox, Flux(sandbox, controllers=controllers) as flux:
        children = {
            f"children/{i}.yaml": kustomization(f"default/child-{i}", suspend=True) for i in range(_CHILDREN)
        }
        revision = flux.commit("default/fleet", children)
        parent = kustomization("default/parent", path="children", interval="1h")
        sandbox.api.apply(parent).checked()
        flux.wait_applied(revision, "default/parent", seconds=300)
        healthy = _reconcile(sandbox, parent)
        replica = sandbox.replicas[0].process
        replica.send_signal(signal.SIGSTOP)
        try:
            hung = _reconcile(sandbox, parent)
        finally:
            replica.send_signal(signal.SIGCONT)
    beside = f"{healthy:.0f} s while they answer"
    return [Row("From the request to Ready", f"{hung:.0f} s", beside, f"under {_LIMIT} s", hung < _LIMIT)]


def _reconcile(sandbox: Sandbox, parent: Json) -> float:
    request, began = str(time.time_ns()), time.monotonic()
    sandbox.api.patch(parent, {"metadata": {"annotations": {REQUESTED_AT: request}}}).checked()

    def done() -> bool:
        live = sandbox.api.get(parent).checked()
        handled = text(live, "status", "lastHandledReconcileAt") == request
        return handled and ready_condition(live).get("status") == "True"

    wait_for("the parent to be reconciled", done, 600, 0.2)
    return time.monotonic() - began
