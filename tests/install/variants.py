"""Every way to install, as kustomize components and as the chart's values."""

import functools
import json
import re
import shutil
import subprocess
from pathlib import Path

from tests.install.load import PATIENCE
from tests.support.helpers import eventually
from webhook.sandbox import manifests, samples, tools
from webhook.sandbox.manifests import load_documents
from webhook.sandbox.processes import LOOPBACK

ROOT = Path(__file__).resolve().parents[2]
CHART = ROOT / "charts/fluxward"

VALUES = {
    "manifests/components/audit-only": {"auditOnly": True},
    "manifests/components/fail-open": {"failOpen": True},
    "manifests/components/watch-secrets": {"watchSecrets": True},
    "manifests/components/read-workloads": {"readWorkloads": True},
    "manifests/components/flux-status": {"fluxStatus": True},
    "manifests/components/native-status": {"nativeStatus": True},
    "manifests/components/monitoring": {"monitoring": {"enabled": True}},
    "manifests/components/host-network": {"hostNetwork": True},
    "manifests/components/port-10250": {"ports": {"https": 10250}},
    "certs/self-managed": {"certificates": {"source": "self-managed"}},
    "certs/cert-manager": {"certificates": {"source": "cert-manager"}},
    "certs/bring-your-own": {"certificates": {"source": "bring-your-own"}},
    "certs/client-auth": {"clientAuth": True},
}
# These two each exclude another component.
_EXCLUSIVE = ("manifests/components/audit-only", "manifests/components/host-network")
ALL_COMPONENTS = [path for path in VALUES if path.startswith("manifests/") and path not in _EXCLUSIVE]
VARIANTS = {
    "default": [],
    **{Path(path).name: [path] for path in VALUES},
    "everything": [*ALL_COMPONENTS, "certs/cert-manager", "certs/client-auth"],
}


def render(components):
    return json.loads(_render(tuple(components)))


@functools.cache
def _render(components):
    return json.dumps(manifests.render(components))


def values_of(components):
    return {key: value for path in components for key, value in VALUES[path].items()}


def helm(home, *arguments, values=None):
    command = [tools.fetch("helm"), *arguments, *(["--values=-"] if values is not None else [])]
    return subprocess.run(
        command, input=json.dumps(values), capture_output=True, text=True, env={"HOME": home}, check=False
    )


def render_chart(home, values, namespace="fluxward-system"):
    flags = ["--namespace", namespace, "--kube-version=1.34.3"]
    result = helm(home, "template", "fluxward", CHART, *flags, values=values)
    assert result.returncode == 0, result.stderr
    return load_documents(result.stdout)


def readdressed(source, target, port):
    """A copy of the manifests and the chart whose hooks call that port, since the sandbox has no Services."""
    for folder in ("manifests", "charts"):
        shutil.copytree(source / folder, target / folder)
    for path in target.rglob("base/webhooks.yaml"):
        url = rf"url: https://{LOOPBACK}:{port}\1"
        text = re.sub(r"service: \{.*path: (.*)\}", url, path.read_text())
        path.write_text(text.replace("timeoutSeconds: 2\n", f"timeoutSeconds: {PATIENCE}\n"))
    return target


def adopt(box, namespace):
    """Let the sandbox start replicas for an install that it did not apply itself."""
    box.objects = render([])
    token = box.plane.account_token(namespace, "fluxward")
    box.account_kubeconfig = box.plane.write_kubeconfig(box.state / "account", token)


def other_crds():
    """Stand-ins, with no schema, for the kinds of cert-manager and the Prometheus Operator."""
    groups = {
        "cert-manager.io": ["Certificate", "Issuer"],
        "monitoring.coreos.com": ["PodMonitor", "PrometheusRule"],
    }
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return [
        samples.sample(
            "apiextensions.k8s.io/v1",
            "CustomResourceDefinition",
            f"/{kind.lower()}s.{group}",
            spec={
                "group": group,
                "scope": "Namespaced",
                "names": {"kind": kind, "plural": f"{kind.lower()}s"},
                "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
            },
        )
        for group, kinds in groups.items()
        for kind in kinds
    ]


def refuse_updates(api, *dashboards):
    """Someone else's admission policy. Deleting the result lifts it."""
    version, name = "admissionregistration.k8s.io/v1", "/frozen"
    rule = {
        "apiGroups": ["grafana.integreatly.org"],
        "apiVersions": ["*"],
        "resources": ["grafanadashboards"],
        "resourceNames": [obj["metadata"]["name"] for obj in dashboards],
        "operations": ["UPDATE"],
    }
    policy = {"matchConstraints": {"resourceRules": [rule]}, "validations": [{"expression": "false"}]}
    binding = {"policyName": "frozen", "validationActions": ["Deny"]}
    api.create(samples.sample(version, "ValidatingAdmissionPolicy", name, spec=policy)).checked()
    made = api.create(
        samples.sample(version, "ValidatingAdmissionPolicyBinding", name, spec=binding)
    ).checked()
    eventually(lambda: not api.patch(dashboards[0], {}, dry_run=True).ok)
    return made
