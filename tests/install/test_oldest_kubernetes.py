"""The install and the main job on the oldest supported Kubernetes that conda-forge has."""

import json

import pytest

from tests.install import variants, wire
from tests.install.load import attempt
from tests.install.raced import assert_no_raced_cycle_is_stored
from tests.install.variants import CHART, ROOT
from tests.support.helpers import eventually
from tests.support.native import put_in_force
from tests.support.programs import OLDEST_KUBERNETES, oldest_api_server
from webhook.sandbox import samples, tools
from webhook.sandbox.cluster import Sandbox


@pytest.fixture
def box(tmp_path, monkeypatch, request):
    if not request.config.getoption("--no-cluster"):
        monkeypatch.setenv(tools.variable("kube-apiserver"), str(oldest_api_server()))
    with Sandbox(tmp_path / "cluster", replica_count=2, installed=False) as running:
        assert (
            running.api.request("GET", "/version").checked()["gitVersion"].startswith(f"v{OLDEST_KUBERNETES}")
        )
        yield running


def test_the_chart_and_the_manifests_install(box, tmp_path):
    cluster = [f"--kubeconfig={box.plane.kubeconfig}", "--namespace=platform"]
    for step in (
        ["install", "fluxward", CHART, "--create-namespace"],
        ["uninstall", "fluxward", "--wait", "--no-hooks"],
    ):
        result = variants.helm(tmp_path, *step, *cluster)
        assert result.returncode == 0, result.stderr
    result = box.plane.kubectl("apply", "--warnings-as-errors", "--validate=strict", "-k", ROOT / "manifests")
    assert result.returncode == 0, result.stderr


def test_raced_cycles_are_denied_and_an_outage_refuses_only_new_dependencies(box):
    box.install()
    eventually(lambda: not attempt(box.api))
    assert_no_raced_cycle_is_stored(box.api)
    put_in_force(box, "webhook", overrides=[{"match": {"namespaces": ["a*"]}, "status": {"enabled": False}}])
    checks = json.loads(wire.fluxward(box, "doctor", "-o", "json").stdout)["checks"]
    assert [each["check"] for each in checks if each["health"] != "ok"] == ["replicas"], "there is no kubelet"
    box.api.apply(samples.kustomization("default/stored", "base")).checked()
    assert box.metric("fluxward_internal_errors_total") == 0

    for replica in box.replicas:
        replica.process.end()
    box.api.apply(samples.kustomization("default/stored", "base", suspend=True)).checked()
    new_edge = samples.kustomization("default/new", "base")
    assert "graph.fluxward.io" in box.api.apply(new_edge).message
    assert wire.fluxward(box, "break-glass").returncode == 0
    eventually(lambda: box.api.apply(new_edge).ok)
