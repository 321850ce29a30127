"""Flux's own controllers apply our manifests. This skips unless FLUXWARD_FLUX_BIN is set."""

import pytest

from tests.install import wire
from tests.support.helpers import eventually
from webhook.model.raw import dig
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import VARIABLE, Flux, flux_folder


def test_flux_leaves_the_hooks_armed_and_the_uninstall_waits_until_it_lets_go(tmp_path):
    if flux_folder() is None:
        pytest.skip(f"{VARIABLE} does not name a folder with Flux's controllers")
    with (
        Sandbox(tmp_path) as box,
        Flux(box, controllers=["source-controller", "kustomize-controller"]) as flux,
    ):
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
        assert wire.hooks(box.api) == armed

        refused = wire.uninstall(box)
        assert (refused.returncode, "Kustomization default/fluxward would put" in refused.stderr) == (2, True)

        other = {"install/other.yaml": samples.sample("v1", "ConfigMap", "default/other")}
        flux.wait_applied(flux.commit("default/fleet", dict.fromkeys(files) | other), "default/fluxward")
        eventually(lambda: len(dig(box.api.get(owner).body, "status", "inventory", "entries")) == 1)
        assert wire.uninstall(box).returncode == 0
        assert box.api.get(wire.CONFIGURATIONS[1]).status == 404
