"""The hooks that fail closed get their rules only after the API server has reached a replica."""

import pytest

from tests.install import wire
from tests.install.load import attempt
from tests.install.variants import ROOT
from tests.support.helpers import events, eventually
from webhook.model import names
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.processes import free_port

DISARM = '{"webhooks":[{"name":"graph.fluxward.io","rules":[]},{"name":"window.fluxward.io","rules":[]}]}'


def armed(box):
    """The hooks that could refuse somebody's write."""
    hooks = wire.hooks(box.api)
    closed = {name for name, hook in hooks.items() if hook["failurePolicy"] == "Fail" and hook.get("rules")}
    return closed - {"probe.fluxward.io"}


def cut_off(box):
    """Send the hooks to a port on which nothing listens, as behind a firewall. Returns the way back."""
    port = box.balancer.port
    wire.readdress(box, port, closed := free_port())
    return lambda: wire.readdress(box, closed, port)


@pytest.fixture
def box(tmp_path):
    with Sandbox(tmp_path, replica_count=0) as running:
        yield running


def test_behind_a_firewall_nothing_is_armed_and_an_event_a_metric_and_readyz_say_so(box):
    reconnect = cut_off(box)
    replica = box.start_replica()
    (event,) = eventually(lambda: events(box.api, "default", "Unreachable"), 90)
    assert event["involvedObject"]["kind"] == "ValidatingWebhookConfiguration"
    for words in (event["message"], replica.probe("/readyz")):
        assert "not armed" in words
        assert "connection refused" in words
    assert (replica.metric("fluxward_reachable"), replica.metric("fluxward_ready")) == (0, 1)
    assert not armed(box)
    box.api.create(samples.kustomization("default/cni", "crds")).checked()

    reconnect()
    eventually(lambda: {"graph.fluxward.io", "window.fluxward.io"} <= armed(box))
    eventually(lambda: not attempt(box.api))
    assert (replica.metric("fluxward_reachable"), replica.probe("/readyz")) == (1, "ok\n")
    assert box.api.get(samples.sample("v1", "ConfigMap", "fluxward-system/fluxward-probe")).status == 404

    # An old proof does not count: once the way is shut again, hooks that someone disarms stay disarmed.
    cut_off(box)
    eventually(lambda: "failed calling webhook" in attempt(box.api))

    def stays_disarmed():
        box.plane.kubectl("patch", "validatingwebhookconfiguration", "fluxward", "-p", DISARM)
        return replica.metric("fluxward_reachable") == 0

    eventually(stays_disarmed)
    assert "graph.fluxward.io" not in armed(box)


def test_with_the_pods_dead_a_disarmed_hook_stays_so_until_a_replica_is_back(box):
    replica = box.start_replica()
    box.wait_for_hooks()
    replica.process.end()
    new_edge = samples.kustomization("default/repair", "base")
    assert "graph.fluxward.io" in box.api.create(new_edge, dry_run=True).message
    bypassed = samples.kustomization("default/repair", "base", labels={names.BYPASS_LABEL: "true"})
    box.api.create(bypassed, dry_run=True).checked()

    assert DISARM in (ROOT / "docs/operations.md").read_text()
    assert (
        box.plane.kubectl("patch", "validatingwebhookconfiguration", "fluxward", "-p", DISARM).returncode == 0
    )
    for obj in box.objects:
        box.api.apply(obj, manager="kustomize-controller").checked()
    assert "graph.fluxward.io" not in armed(box), "Flux's apply undid it"
    eventually(lambda: box.api.create(new_edge, dry_run=True).ok)

    box.start_replica()
    eventually(lambda: box.metric("fluxward_hook_active", hook="graph.fluxward.io") == 1)
    eventually(lambda: not attempt(box.api))
