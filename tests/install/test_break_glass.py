"""Breaking the glass works with hung pods and with healthy ones, and nothing but --undo ends it."""

import os
import re
import signal
import subprocess

import pytest

from tests.install import wire
from tests.install.load import attempt
from tests.install.variants import ROOT
from tests.support.helpers import eventually
from tests.support.native import stored_policies, wait_for_leader
from webhook.model.stored.break_glass import is_switched_off
from webhook.sandbox import samples, tools
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import Flux


def by_command(box):
    result = wire.fluxward(box, "break-glass")
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith("Cluster: context sandbox")


def by_the_manuals_kubectl(box):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/operations.md").read_text(), re.DOTALL)
    (script,) = [block for block in blocks if "--field-manager=break-glass" in block]
    path = f"{tools.fetch('kubectl').parent}:{os.environ['PATH']}"
    environment = {"PATH": path, "HOME": box.state, "KUBECONFIG": box.plane.kubeconfig}
    subprocess.run(["sh", "-ec", script], env=environment, check=True)


each_way = pytest.mark.parametrize("break_glass", [by_command, by_the_manuals_kubectl])


def still_on(box):
    return [name for name, hook in wire.hooks(box.api).items() if not is_switched_off(hook)]


def calls(box):
    """How often the API server has called a hook of ours, the probe aside."""
    series = r'^apiserver_admission_webhook_request_total\{.*name="(?!probe)[\w-]+\.fluxward\.io".* (\d+)$'
    return sum(map(int, re.findall(series, box.api.request("GET", "/metrics").checked(), re.MULTILINE)))


def passes_with_no_call(box):
    before = calls(box)
    return (
        box.api.create(samples.kustomization("default/loop", "loop"), dry_run=True).ok
        and calls(box) == before
    )


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("glass")) as box:
        yield box


@pytest.fixture
def box(running):
    yield running
    running.replicas[0].process.send_signal(signal.SIGCONT)
    eventually(lambda: wire.fluxward(running, "break-glass", "--undo").returncode == 0)
    assert still_on(running) == list(wire.hooks(running.api))
    eventually(lambda: not attempt(running.api))


@each_way
def test_with_a_hung_pod_no_hook_is_called_and_applying_the_install_again_does_not_undo_it(box, break_glass):
    assert calls(box) > 0
    wait_for_leader(box.api)
    order = list(wire.hooks(box.api))
    box.replicas[0].process.send_signal(signal.SIGSTOP)
    break_glass(box)
    assert list(wire.hooks(box.api)) == order
    assert "MutatingAdmissionPolicy" not in [obj["kind"] for obj in stored_policies(box.api)]
    for obj in box.objects:
        box.api.apply(obj, manager="kustomize-controller").checked()
    assert still_on(box) == ["probe.fluxward.io"]
    eventually(lambda: passes_with_no_call(box), 60)

    refused = wire.fluxward(box, "break-glass", "--undo")
    assert (refused.returncode, "no replica answers" in refused.stderr) == (2, True)
    assert still_on(box) == ["probe.fluxward.io"]


def test_a_healthy_replica_leaves_it_broken_and_says_so(box):
    replica = box.replicas[0]
    by_command(box)
    eventually(lambda: "break-glass --undo" in replica.probe("/readyz"))
    eventually(lambda: replica.metric("fluxward_hook_active") == 0)
    assert "The glass is broken" in wire.fluxward(box, "doctor").stdout
    assert "already" in wire.fluxward(box, "break-glass").stdout
    eventually(lambda: passes_with_no_call(box))


def test_flux_itself_undoes_neither_way(tmp_path, flux_bin):
    with (
        Sandbox(tmp_path) as box,
        Flux(box, controllers=["source-controller", "kustomize-controller"]) as flux,
    ):
        box.api.apply(samples.kustomization("default/fluxward", path="install", prune=False)).checked()

        def ship(number):
            """A change, so that Flux really applies the configurations, and takes over kubectl's fields."""
            for obj in box.objects:
                obj["metadata"].setdefault("labels", {})["commit"] = str(number)
            files = {f"install/{index}.yaml": obj for index, obj in enumerate(box.objects)}
            flux.wait_applied(flux.commit("default/fleet", files), "default/fluxward")

        ship(0)
        for number, break_glass in enumerate([by_command, by_the_manuals_kubectl], 1):
            break_glass(box)
            ship(number)
            assert still_on(box) == ["probe.fluxward.io"]
            assert wire.fluxward(box, "break-glass", "--undo").returncode == 0
            eventually(lambda: not attempt(box.api))
