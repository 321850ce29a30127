"""The Helm chart makes what the manifests make."""

import re
import shutil
import subprocess

import pytest
import yaml

from tests.install import variants
from tests.install.variants import CHART, ROOT
from webhook import __version__
from webhook.sandbox import tools


def by_name(objects):
    named = {(obj["kind"], obj["metadata"]["name"]): obj for obj in objects if obj["kind"] != "Namespace"}
    named["Deployment", "fluxward"]["spec"]["template"]["spec"]["containers"][0]["args"].sort()
    return named


def without_prune_marks(obj):
    """Flux prunes no object of a release. The chart has a Job instead: see test_removal.py."""
    marks = obj["metadata"].pop("annotations", {})
    if rest := {key: value for key, value in marks.items() if not key.endswith("/prune")}:
        obj["metadata"]["annotations"] = rest
    return obj


def test_the_charts_copies_are_fresh():
    copies = [path.relative_to(CHART / "files") for path in (CHART / "files").rglob("*") if path.is_file()]
    stale = [
        str(path) for path in copies if (CHART / "files" / path).read_bytes() != (ROOT / path).read_bytes()
    ]
    assert copies
    assert not stale, "run `make manifests`"


def test_every_component_is_a_variant():
    folders = [*ROOT.glob("manifests/components/*/"), *ROOT.glob("certs/*/")]
    assert {str(folder.relative_to(ROOT)) for folder in folders} == set(variants.VALUES)


@pytest.mark.parametrize("name", variants.VARIANTS)
def test_the_chart_equals_the_manifests(name, tmp_path):
    components = variants.VARIANTS[name]
    chart = variants.render_chart(tmp_path, variants.values_of(components))
    assert by_name(chart) == by_name(map(without_prune_marks, variants.render(components)))


def test_the_chart_and_the_image_have_the_packages_version():
    chart = yaml.safe_load((CHART / "Chart.yaml").read_text())
    assert (chart["version"], chart["appVersion"]) == (__version__, __version__)


def test_the_manual_and_the_changelog_have_the_packages_version():
    pages = "".join(path.read_text() for path in (ROOT / "README.md", *ROOT.glob("docs/*.md")))
    assert set(re.findall(r"(?:fluxward[:-]|tag: v?)(\d+\.\d+\.\d+)", pages)) == {__version__}
    assert f"\n## {__version__}\n" in (ROOT / "CHANGELOG.md").read_text()


def test_another_namespace_reaches_every_object_and_the_server(tmp_path):
    values = variants.values_of(variants.VARIANTS["everything"])
    rendered = yaml.safe_dump(variants.render_chart(tmp_path, values, "platform"), width=10_000)
    assert "fluxward-system" not in rendered
    for expected in ("--namespace=platform", "fluxward.platform.svc", "serviceaccount:platform:fluxward"):
        assert expected in rendered


def test_values_adjust_the_pod_and_keep_the_other_defaults(tmp_path):
    digest, issuer = "sha256:" + "a" * 64, {"kind": "ClusterIssuer", "name": "ours"}
    values = {
        "image": {"repository": "registry.example/fluxward", "digest": digest},
        "replicas": 3,
        "env": [{"name": "NO_PROXY", "value": "10.0.0.0/8"}],
        "proxyNamespaces": ["tunnel", "vpn"],
        "extraArgs": ["--log-level=debug"],
        "resources": {"limits": {"memory": "1Gi"}},
        "nodeSelector": {"pool": "system"},
        "tolerations": [{"operator": "Exists"}],
        "podAnnotations": {"note": "{{ a: b }}\n---"},
        "networkPolicy": {"enabled": False},
        "certificates": {"source": "cert-manager", "issuerRef": issuer},
        "monitoring": {"enabled": True, "labels": {"release": "prometheus"}},
    }
    objects = {obj["kind"]: obj for obj in variants.render_chart(tmp_path, values)}
    spec = objects["Deployment"]["spec"]
    pod, container = spec["template"]["spec"], spec["template"]["spec"]["containers"][0]
    assert (spec["replicas"], container["image"]) == (3, f"registry.example/fluxward@{digest}")
    assert container["args"][1:3] == ["--proxy-namespace=tunnel", "--proxy-namespace=vpn"]
    assert container["args"][-1] == "--log-level=debug"
    assert container["resources"]["limits"] == {"cpu": "1", "memory": "1Gi"}
    assert pod["nodeSelector"] == {"kubernetes.io/os": "linux", "pool": "system"}
    assert container["env"][1:] == values["env"]
    assert pod["tolerations"] == values["tolerations"]
    assert spec["template"]["metadata"]["annotations"] == values["podAnnotations"]
    assert objects["Certificate"]["spec"]["issuerRef"] == issuer
    assert objects["PrometheusRule"]["metadata"]["labels"]["release"] == "prometheus"
    assert not {"NetworkPolicy", "Issuer"} & set(objects)


def test_other_ports_reach_the_server_the_pod_and_the_network_policy(tmp_path):
    values = {"hostNetwork": True, "ports": {"https": 19443, "metrics": 18080}}
    objects = {obj["kind"]: obj["spec"] for obj in variants.render_chart(tmp_path, values) if "spec" in obj}
    (container,) = objects["Deployment"]["template"]["spec"]["containers"]
    assert container["args"] == ["serve", "--port=19443", "--metrics-port=18080"]
    assert {port["name"]: port["containerPort"] for port in container["ports"]} == values["ports"]
    assert [rule["ports"][0]["port"] for rule in objects["NetworkPolicy"]["ingress"]] == [19443, 18080]


def test_the_manuals_patch_for_ports_and_variables_equals_the_charts_values(tmp_path):
    (patches,) = re.findall(r"```yaml\n(patches:.*?)```", (ROOT / "docs/install.md").read_text(), re.DOTALL)
    shutil.copytree(ROOT / "manifests/base", tmp_path / "patched/base")
    (tmp_path / "patched/kustomization.yaml").write_text(f"resources: [base]\n{patches}")
    built = subprocess.check_output([tools.fetch("kubectl"), "kustomize", tmp_path / "patched"], text=True)
    env = [{"name": "NO_PROXY", "value": "10.96.0.0/12"}]
    charted = variants.render_chart(tmp_path, {"ports": {"https": 19443, "metrics": 18080}, "env": env})
    patched, charted = by_name(yaml.safe_load_all(built)), by_name(charted)
    for kind in ("Deployment", "NetworkPolicy"):
        assert patched[kind, "fluxward"]["spec"] == charted[kind, "fluxward"]["spec"]


@pytest.mark.parametrize(("version", "is_refused"), [("1.28.15-eks-1", True), ("1.29.0-eks-1", False)])
def test_the_chart_refuses_a_kubernetes_that_would_reject_its_conditions(tmp_path, version, is_refused):
    result = variants.helm(
        tmp_path, "template", CHART, "--namespace=fluxward-system", f"--kube-version={version}"
    )
    assert (bool(result.returncode), "kubeVersion" in result.stderr) == (is_refused, is_refused)


def test_aks_is_told_to_leave_both_configurations_alone(tmp_path):
    configurations = [obj for obj in variants.render_chart(tmp_path, {}) if "webhooks" in obj]
    opted_out = [obj["metadata"]["annotations"]["admissions.enforcer/disabled"] for obj in configurations]
    assert opted_out == ["true", "true"]


@pytest.mark.parametrize(
    ("namespace", "values", "words"),
    [
        ("flux-system", {}, "would go unchecked"),
        ("default", {}, "would go unchecked"),
        ("fluxward-system", {"hostNetwork": True, "ports": {"https": 10250}}, "kubelet"),
        ("fluxward-system", {"ports": {"https": 8080}}, "the same"),
        ("fluxward-system", {"ports": {"https": 443}}, "https"),
        ("fluxward-system", {"auditonly": True}, "auditonly"),
        ("fluxward-system", {"certificates": {"source": "vault"}}, "cert-manager"),
    ],
)
def test_a_bad_choice_is_refused_by_name(tmp_path, namespace, values, words):
    result = variants.helm(
        tmp_path, "template", CHART, "-n", namespace, "--kube-version=1.34.3", values=values
    )
    assert result.returncode
    assert words in result.stderr
