"""Flux's own controllers apply our manifests and our chart. This skips unless FLUXWARD_FLUX_BIN is set."""

import time

from tests.install import variants, wire
from tests.install.load import attempt
from tests.support import flux_samples
from tests.support.helpers import events, eventually
from tests.support.native import stored_policies, wait_for_leader
from webhook.model.kube.raw import dig
from webhook.model.names import NAMESPACE, REQUESTED_AT
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import Flux, ready_condition

DEPLOYMENT = samples.sample("apps/v1", "Deployment", "fluxward-system/fluxward")


def test_flux_leaves_the_hooks_armed_and_the_uninstall_waits_until_it_lets_go(tmp_path, flux_bin):
    with (
        Sandbox(tmp_path) as box,
        Flux(box, controllers=["source-controller", "kustomize-controller"]) as flux,
    ):
        policies = wait_for_leader(box.api)
        armed, owner = (
            wire.hooks(box.api),
            samples.kustomization("default/fluxward", path="install", prune=False),
        )
        files = {f"install/{number}.yaml": obj for number, obj in enumerate(box.objects)}
        revision = flux.commit("default/fleet", files)
        box.api.apply(owner).checked()
        box.replicas[0].process.end()  # so that nothing can put back what Flux wipes
        flux.wait_applied(revision, "default/fluxward")
        flux.wait_applied(flux.commit("default/fleet", files | {"README.md": "Again."}), "default/fluxward")
        assert (wire.hooks(box.api), stored_policies(box.api)) == (armed, policies)

        refused = wire.uninstall(box)
        assert (refused.returncode, "Kustomization default/fluxward would put" in refused.stderr) == (2, True)

        other = {"install/other.yaml": samples.sample("v1", "ConfigMap", "default/other")}
        flux.wait_applied(flux.commit("default/fleet", dict.fromkeys(files) | other), "default/fluxward")
        eventually(lambda: len(dig(box.api.get(owner).body, "status", "inventory", "entries")) == 1)
        assert wire.uninstall(box).returncode == 0
        assert box.api.get(wire.CONFIGURATIONS[1]).status == 404


def test_a_helm_release_with_drift_correction_leaves_the_hooks_armed_and_the_glass_broken(tmp_path, flux_bin):
    with (
        Sandbox(tmp_path, installed=False) as box,
        Flux(box, controllers=["source-controller", "helm-controller"]) as flux,
    ):
        chart = variants.readdressed(variants.ROOT, tmp_path / "copy", box.balancer.port) / "charts/fluxward"
        paths = [path for path in chart.rglob("*") if path.is_file()]
        flux.commit("default/fleet", {f"chart/{path.relative_to(chart)}": path.read_text() for path in paths})

        def reconcile(replicas):
            """There is no kubelet, so Helm must not wait for the pods."""
            request = str(time.time_ns())
            release = flux_samples.release(
                "default/fluxward",
                annotations={REQUESTED_AT: request},
                targetNamespace=NAMESPACE,
                driftDetection={"mode": "enabled"},
                install={"createNamespace": True, "disableWait": True},
                upgrade={"disableWait": True},
                values={"replicas": replicas},
            )
            box.api.apply(release).checked()

            def is_done():
                stored = box.api.get(release).body
                handled = dig(stored, "status", "lastHandledReconcileAt") == request
                return handled and ready_condition(stored).get("status") == "True"

            eventually(is_done, 120)
            assert box.api.get(DEPLOYMENT).checked()["spec"]["replicas"] == replicas

        reconcile(2)
        variants.adopt(box, NAMESPACE)
        replica = box.start_replica()
        eventually(lambda: not attempt(box.api), 90)
        wait_for_leader(box.api)
        replica.process.end()  # so that nothing can put back what Flux wipes
        assert wire.fluxward(box, "break-glass").returncode == 0
        broken = wire.hooks(box.api)
        for replicas in (2, 3, 3):
            reconcile(replicas)
            assert wire.hooks(box.api) == broken
        assert events(box.api, "default", "DriftDetected") == []
