"""One namespace and its repository, under real Flux."""

import subprocess
import time

from tests.support import flux_samples
from tests.support.helpers import annotations, eventually
from webhook.model.kube.raw import dig, text
from webhook.model.names import DEPENDENCY_MODE, REQUESTED_AT
from webhook.rules.wake.pacing import read_wakeup
from webhook.sandbox import samples, tools
from webhook.sandbox.flux import ready_condition

PATIENCE = 90


class Site:
    def __init__(self, flux, ns):
        self.flux, self.api, self.ns = flux, flux.sandbox.api, ns
        self.source = f"{ns}/fleet"

    def commit(self, files):
        return self.flux.commit(self.source, files)

    def layers(self, names, version):
        return samples.layers(self.ns, names, version)

    def kustomization(self, name, *dependencies, mode=None, **spec):
        spec = {"path": name, "interval": "1h", **_marks(mode), **spec}
        return samples.kustomization(f"{self.ns}/{name}", *dependencies, **spec)

    def release(self, name, *dependencies, mode=None, **spec):
        return flux_samples.release(f"{self.ns}/{name}", *dependencies, **_marks(mode), **spec)

    def apply(self, obj):
        self.api.apply(obj).checked()
        return obj

    def live(self, obj):
        return self.api.get(obj).body

    def delivered(self, name, key="version"):
        """A value in a ConfigMap that Flux has applied, or None."""
        return dig(self.live(samples.config_map(f"{self.ns}/{name}")), "data", key)

    def until(self, attempt):
        return eventually(attempt, PATIENCE)

    def reaches(self, obj, reason, saying=""):
        """Wait until Flux gives that reason for the object's latest spec and latest request."""

        def reached():
            live = self.live(obj)
            ready = ready_condition(live)
            fresh = ready.get("observedGeneration") == dig(live, "metadata", "generation")
            handled = (
                annotations(live).get(REQUESTED_AT, "") == text(live, "status", "lastHandledReconcileAt")
                if ready
                else False
            )
            return fresh and handled and ready["reason"] == reason and saying in ready["message"] and live

        try:
            return self.until(reached)
        except Exception as error:
            error.add_note(f"wanted {reason} {saying!r}, and the status is {self.live(obj).get('status')}")
            raise

    def request(self, obj):
        """Ask for a reconcile as a user would, and wait until it is over."""
        value = str(time.time_ns())
        self.api.patch(obj, {"metadata": {"annotations": {REQUESTED_AT: value}}}).checked()
        self.until(lambda: text(self.live(obj), "status", "lastHandledReconcileAt") == value)

    def wakeup(self, obj):
        """The waker's latest request on the object, or None."""
        return read_wakeup(annotations(self.live(obj)).get(REQUESTED_AT, ""))

    def cli(self, *arguments):
        kubeconfig = f"--kubeconfig={self.flux.sandbox.plane.kubeconfig}"
        command = [tools.fetch("flux"), kubeconfig, f"--namespace={self.ns}", *arguments]
        home = {"HOME": str(self.flux.sandbox.state)}
        return subprocess.run(
            command, capture_output=True, text=True, env=home, timeout=PATIENCE, check=False
        )


def _marks(mode):
    return {"annotations": {DEPENDENCY_MODE: mode}} if mode else {}
