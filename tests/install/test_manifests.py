"""Every variant of the install, sent to a real API server that has no fluxward yet."""

import argparse
import json

import pytest
import yaml

from tests.install import variants, wire
from tests.install.variants import CHART, ROOT
from tests.support.helpers import annotations, assert_denied, eventually
from tests.support.native import wait_for_leader
from webhook.cli.commands import serve
from webhook.model import names
from webhook.sandbox import manifests, samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.manifests import default_crds

ACCOUNT = "system:serviceaccount:fluxward-system:fluxward"


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    """The manifests as they ship, with no replica."""
    crds = [*default_crds(), *variants.other_crds()]
    folder = tmp_path_factory.mktemp("manifests")
    with Sandbox(folder, crds=crds, installed=False) as running:
        kubectl(running, "apply", "--server-side", "--warnings-as-errors", "-k", ROOT / "manifests")
        yield running


@pytest.fixture
def bare(tmp_path):
    """A cluster of the test's own, with no fluxward yet."""
    with Sandbox(tmp_path / "cluster", installed=False) as running:
        yield running


def kubectl(box, *arguments, stdin=None):
    result = box.plane.kubectl(*arguments, stdin=stdin)
    assert result.returncode == 0, result.stderr
    return result.stdout


def versions(box, objects):
    return [box.api.get(obj).checked()["metadata"]["resourceVersion"] for obj in objects]


def can(box, verb, resource, group="", **where):
    attributes = {"verb": verb, "resource": resource, "group": group, **where}
    review = {"spec": {"user": ACCOUNT, "resourceAttributes": attributes}}
    reply = box.api.request("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review)
    return reply.checked()["status"]["allowed"]


def test_helm_installs_upgrades_and_removes_the_chart_and_keeps_what_a_replica_set(bare, tmp_path):
    box = bare

    def helm(*arguments):
        cluster = [f"--kubeconfig={box.plane.kubeconfig}", "--namespace=platform"]
        result = variants.helm(tmp_path, *arguments, *cluster)
        assert result.returncode == 0, result.stderr

    helm("install", "fluxward", CHART, "--create-namespace")
    patch = [{"op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": "Q0E="}]
    box.api.patch(wire.CONFIGURATIONS[1], patch, manager=names.FIELD_MANAGER).checked()
    helm("upgrade", "fluxward", CHART, "--set=failOpen=true")
    graph = wire.hooks(box.api)["graph.fluxward.io"]
    assert (graph["failurePolicy"], graph["clientConfig"]["caBundle"]) == ("Ignore", "Q0E=")
    helm("uninstall", "fluxward", "--wait", "--no-hooks")  # no kubelet runs its Job; test_removal.py does
    assert box.api.get(wire.CONFIGURATIONS[1]).status == 404


def test_a_new_cluster_bootstraps_while_our_pods_cannot_start(box):
    eventually(lambda: "webhook_fail_open_count" in _apply_and_read_metrics(box))
    box.api.apply(samples.kustomization("kube-system/cert-manager", "cni")).checked()
    box.api.apply(samples.provider("default/early", labels={names.WINDOW_LABEL: "night"})).checked()


def _apply_and_read_metrics(box):
    box.api.apply(samples.kustomization("kube-system/cni", "crds")).checked()
    return box.api.request("GET", "/metrics").checked()


@pytest.mark.parametrize("name", variants.VARIANTS)
def test_the_api_server_takes_each_variant_and_its_pod_is_restricted(box, name):
    objects = variants.render(variants.VARIANTS[name])
    strict = [
        "--server-side",
        "--force-conflicts",
        "--dry-run=server",
        "--validate=strict",
        # That variant relaxes its namespace's profile, and a dry run does not.
        f"--warnings-as-errors={name != 'host-network'}",
    ]
    kubectl(box, "apply", *strict, "-f", "-", stdin=yaml.safe_dump_all(objects))
    template = next(obj for obj in objects if obj["kind"] == "Deployment")["spec"]["template"]
    pod = samples.sample("v1", "Pod", "fluxward-system/fluxward", spec=template["spec"])
    if name == "host-network":
        assert_denied(box.api.create(pod, dry_run=True), "hostNetwork")
        pod["metadata"]["namespace"] = "default"
        box.api.create(pod, dry_run=True).checked()
        assert objects[0]["metadata"]["labels"]["pod-security.kubernetes.io/enforce"] == "privileged"
        pod["metadata"]["namespace"] = "fluxward-system"
        del pod["spec"]["hostNetwork"]
    box.api.create(pod, dry_run=True).checked()
    del pod["spec"]["securityContext"]
    assert_denied(box.api.create(pod, dry_run=True), "restricted")

    text = json.dumps(objects)
    assert "caBundle" not in text
    assert "${" not in text, "Flux's variable substitution would change it"
    parser = argparse.ArgumentParser(allow_abbrev=False)
    serve.configure(parser)
    command, *flags = manifests.serve_arguments(objects)
    assert (command, parser.parse_known_args(flags)[1]) == ("serve", [])


def test_the_account_cannot_reach_beyond_its_job(box):
    hooks = {"resource": "validatingwebhookconfigurations", "group": "admissionregistration.k8s.io"}
    assert can(box, "patch", name="fluxward", **hooks)
    assert not can(box, "patch", name="other", **hooks)
    assert not can(box, "create", **hooks)
    assert not can(box, "list", "secrets")
    assert not can(box, "get", "secrets", namespace="fluxward-system", name="other")
    assert not can(box, "bypass", "fluxwardpolicies", "fluxward.io", name="default")
    for verb in ("create", "delete"):
        assert not can(box, verb, "kustomizations", "kustomize.toolkit.fluxcd.io")


def test_applying_again_changes_nothing_and_keeps_the_ca_bundle(bare):
    box = bare
    box.install()
    wait_for_leader(box.api)
    armed, objects = wire.hooks(box.api), box.objects
    assert armed["graph.fluxward.io"]["rules"]
    # With no replica, nothing could put back what an apply wiped.
    box.replicas[0].process.end()
    document = yaml.safe_dump_all(objects)
    for apply in (
        lambda: [box.api.apply(obj, manager="kustomize-controller").checked() for obj in objects],
        lambda: kubectl(box, "apply", "-f", "-", stdin=document),
    ):
        apply()
        before = versions(box, objects)
        apply()
        assert versions(box, objects) == before
        assert wire.hooks(box.api) == armed


def test_audit_only_denies_nothing_and_changes_nothing_even_when_it_is_down(bare):
    box = bare
    box.components = ["manifests/components/audit-only"]
    box.install()
    box.api.create(samples.kustomization("default/a", "b")).checked()
    cycle = box.api.create(samples.kustomization("default/b", "a"))
    assert "cycle" in " ".join(cycle.warnings)
    assert not annotations(cycle.checked())
    box.live_replicas()[0].process.end()
    box.api.create(samples.kustomization("default/c", "a")).checked()
    assert {hook["failurePolicy"] for hook in wire.hooks(box.api).values()} == {"Ignore"}
