"""The things whose absence makes a run of Flux's fail, for the tests and benchmarks of recovery."""

import yaml

from webhook.model.kube.raw import Json
from webhook.sandbox import samples

RBAC = "rbac.authorization.k8s.io"

_POD: Json = {
    "metadata": {"labels": {"app": "web"}},
    "spec": {"containers": [{"name": "web", "image": "web"}]},
}
_SELECTED = {"selector": {"matchLabels": {"app": "web"}}, "template": _POD}
_TIME = "2026-01-01T00:00:00Z"


def _true(name: str, reason: str = "") -> Json:
    return {"type": name, "status": "True", "reason": reason}


HEALTHY: dict[str, Json] = {
    "Deployment": {
        "observedGeneration": 1,
        **dict.fromkeys(["replicas", "updatedReplicas", "readyReplicas", "availableReplicas"], 1),
        "conditions": [_true("Available"), _true("Progressing", "NewReplicaSetAvailable")],
    },
    "StatefulSet": {
        "observedGeneration": 1,
        **dict.fromkeys(["replicas", "updatedReplicas", "readyReplicas", "currentReplicas"], 1),
    },
    "DaemonSet": {
        "observedGeneration": 1,
        "numberMisscheduled": 0,
        **dict.fromkeys(["desiredNumberScheduled", "currentNumberScheduled", "updatedNumberScheduled"], 2),
        **dict.fromkeys(["numberAvailable", "numberReady"], 2),
    },
    "Job": {
        "startTime": _TIME,
        "completionTime": _TIME,
        "succeeded": 1,
        "conditions": [_true("SuccessCriteriaMet"), _true("Complete")],
    },
}
"""The sandbox runs no pods, so a test writes a workload's status itself."""


def workload(kind: str, ref: str) -> Json:
    if kind == "Job":
        pod = {"spec": _POD["spec"] | {"restartPolicy": "Never"}}
        return samples.sample("batch/v1", kind, ref, spec={"template": pod})
    return samples.sample("apps/v1", kind, ref, spec=_SELECTED)


def widget_crd(group: str, *versions: str) -> Json:
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    served = [
        {"name": name, "served": True, "storage": index == 0, "schema": schema}
        for index, name in enumerate(versions or ["v1"])
    ]
    names = {"kind": "Widget", "plural": "widgets"}
    spec = {"group": group, "scope": "Namespaced", "names": names, "versions": served}
    return samples.sample(
        "apiextensions.k8s.io/v1", "CustomResourceDefinition", f"/widgets.{group}", spec=spec
    )


def widget(group: str, ref: str) -> Json:
    return samples.sample(f"{group}/v1", "Widget", ref)


def account(namespace: str) -> Json:
    return samples.sample("v1", "ServiceAccount", f"{namespace}/deployer")


def binding(namespace: str, subject: Json | None = None) -> Json:
    """Gives `account`, or another subject, every right in the namespace."""
    return samples.sample(
        f"{RBAC}/v1",
        "RoleBinding",
        f"{namespace}/deployer",
        roleRef={"apiGroup": RBAC, "kind": "ClusterRole", "name": "cluster-admin"},
        subjects=[subject or {"kind": "ServiceAccount", "name": "deployer", "namespace": namespace}],
    )


def chart_of(folder: str, *objects: Json | str) -> dict[str, str]:
    """The files of a chart that installs these objects, or text."""
    manifests = [item if isinstance(item, str) else yaml.safe_dump(item) for item in objects]
    return {
        f"{folder}/Chart.yaml": "apiVersion: v2\nname: sample\nversion: 1.0.0\n",
        f"{folder}/templates/objects.yaml": "---\n".join(manifests),
    }
