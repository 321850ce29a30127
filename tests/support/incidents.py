"""What `fluxward why` must say of each incident. Real Flux and its recordings are held to the same words."""

import json
import os
import re
import time
from contextlib import redirect_stdout
from io import BytesIO, TextIOWrapper
from typing import NamedTuple

import yaml

from tests.support import causes, recordings
from webhook.cli.main import main
from webhook.model.kube.duration import format_time
from webhook.model.kube.raw import entries
from webhook.sandbox import samples
from webhook.sandbox.api import collection_of
from webhook.sandbox.flux import SOURCE_API, ready_condition


class Expected(NamedTuple):
    """The one root cause. `{ns}` stands for the namespace."""

    asked: str
    cause: str
    reason: str
    blocks: int
    words: tuple[str, ...]


EXPECTED = {
    "chart-fails": Expected(
        "ks/app-29",
        "HelmRelease {ns}/db",
        "InstallFailed",
        31,
        (
            "the values say broken",
            "(health check) HelmRelease {ns}/db",
            "flux reconcile helmrelease db -n {ns}",
        ),
    ),
    "workload-fails": Expected(
        "ks/app", "Deployment {ns}/web", "ProgressDeadlineExceeded", 2, ("has timed out progressing",)
    ),
    "source-fails": Expected(
        "hr/db",
        "GitRepository {ns}/fleet",
        "GitOperationFailed",
        2,
        ("not found", ", since 20", "flux reconcile source git fleet"),
    ),
    "source-suspended": Expected(
        "ks/apps", "GitRepository {ns}/fleet", "Suspended", 2, ("flux resume source git fleet -n {ns}",)
    ),
    "parent-suspended": Expected(
        "hr/db",
        "Kustomization {ns}/apps",
        "Suspended",
        1,
        ("(applied by) Kustomization {ns}/apps", "flux resume kustomization apps"),
    ),
    "parent-blocked": Expected(
        "hr/db",
        "Kustomization {ns}/base",
        "BuildFailed",
        2,
        ("(applied by) Kustomization {ns}/apps -> {ns}/base",),
    ),
    "parent-denied": Expected("hr/db", "Kustomization {ns}/apps", "Denied", 1, ("[invalid-annotation]",)),
    "child-denied": Expected(
        "ks/a", "Kustomization {ns}/parent", "Denied", 1, ("dependency cycle: {ns}/b -> {ns}/a -> {ns}/b",)
    ),
    "no-chart": Expected(
        "hr/db", "HelmChart {ns}/{ns}-db", "InvalidChartReference", 1, ("has stalled", "the chart's name")
    ),
    "checks-a-missing-crd": Expected(
        "ks/app", "CustomResourceDefinition absent.example.test", "Missing", 1, ("does not exist",)
    ),
    "check-has-no-namespace": Expected(
        "ks/app", "Kustomization {ns}/app", "NoNamespace", 1, ("Add namespace: {ns}",)
    ),
    "no-crd": Expected(
        "ks/widgets",
        "Kustomization {ns}/widgets",
        "ReconciliationFailed",
        0,
        ("lacks the kind Widget.example.test", "Flux retries in "),
    ),
    "workers-starved": Expected(
        "ks/child-3",
        "Deployment flux-system/kustomize-controller",
        "WorkersStarved",
        8,
        ("{ns}/parent-0, {ns}/parent-1, {ns}/parent-2, {ns}/parent-3", "--concurrent"),
    ),
    "deadlock": Expected(
        "ks/app",
        "Kustomization {ns}/app",
        "Deadlock",
        3,
        (
            "Kustomization {ns}/app depends on Kustomization {ns}/db, which health-checks "
            "HelmRelease {ns}/db, which depends on HelmRelease {ns}/app, "
            "which is applied by Kustomization {ns}/app.",
        ),
    ),
    "sops-hangs": Expected(
        "ks/secrets",
        "Kustomization {ns}/secrets",
        "Overrun",
        0,
        ("has been running for 1m", "building and decrypting"),
    ),
    "outage": Expected(
        "ks/apps", "Deployment fluxward-system/fluxward", "FluxwardUnavailable", 1, ("fluxward break-glass",)
    ),
    "sets-wait-for-each-other": Expected(
        "rset/b",
        "ResourceSet {ns}/a",
        "Deadlock",
        2,
        ("depends on ResourceSet {ns}/b, which depends on ResourceSet {ns}/a",),
    ),
    "set-waits-for-its-parent": Expected(
        "ks/parent", "ResourceSet {ns}/set", "Deadlock", 2, ("which health-checks ResourceSet {ns}/set",)
    ),
    "sets-child-waits-for-the-parent": Expected(
        "ks/parent",
        "Kustomization {ns}/child",
        "Deadlock",
        3,
        ("which health-checks ResourceSet {ns}/set, which health-checks Kustomization {ns}/child",),
    ),
    "set-waits-for-its-child": Expected(
        "rset/set",
        "ResourceSet {ns}/set",
        "Deadlock",
        2,
        ("which depends on Kustomization {ns}/child, which is applied by ResourceSet {ns}/set",),
    ),
    "step-waits-for-a-later-one": Expected(
        "rset/set",
        "Kustomization {ns}/first",
        "Deadlock",
        2,
        ("which comes in a later step than Kustomization {ns}/first",),
    ),
    "entry-has-no-namespace": Expected(
        "rset/set", "ResourceSet {ns}/set", "NoNamespace", 1, ("Add namespace: {ns}",)
    ),
}

WIDGETS = "planted.example.test"
"""The group of a custom kind that recordings may have."""
_KEPT_METADATA = (
    *("name", "namespace", "labels", "annotations", "generation", "creationTimestamp"),
    *("deletionTimestamp", "ownerReferences"),
)
_RECORDED_KINDS = (
    samples.kustomization,
    samples.helm_release,
    samples.resource_set,
    lambda ref: samples.sample(SOURCE_API, "GitRepository", ref),
    lambda ref: samples.sample(SOURCE_API, "HelmChart", ref),
    lambda ref: samples.sample(SOURCE_API, "OCIRepository", ref),
    lambda ref: samples.sample("apps/v1", "Deployment", ref),
    lambda ref: samples.sample("batch/v1", "Job", ref),
    lambda ref: causes.widget(WIDGETS, ref),
    lambda ref: samples.sample("v1", "Pod", ref),
    lambda ref: samples.sample("v1", "Event", ref),
)


def deployment(ref, replicas=1, *arguments):
    labels = {"app": "one"}
    pod = {"containers": [{"name": "one", "image": "one.invalid/one", "args": arguments}]}
    template = {"metadata": {"labels": labels}, "spec": pod}
    spec = {"replicas": replicas, "selector": {"matchLabels": labels}, "template": template}
    return samples.sample("apps/v1", "Deployment", ref, spec=spec)


def fluxward(sandbox, *arguments):
    """The exit status and the output of a command that reads the sandbox."""
    with redirect_stdout(TextIOWrapper(BytesIO(), "utf-8")) as out:
        status = main([*arguments, f"--kubeconfig={sandbox.plane.kubeconfig}"])
    out.flush()
    return status, out.buffer.getvalue().decode()


def assert_explained(sandbox, name, ns):
    """The namespace has that one root cause, and the object that is asked about leads to it."""
    expected = EXPECTED[name]
    status, out = fluxward(sandbox, "why", "-n", ns, "-o", "json", "--exit-code")
    found = [
        (f"{item['kind']} {item['object']}", item["reason"], len(item["blocks"]))
        for item in json.loads(out)["causes"]
    ]
    assert (status, found) == (1, [(expected.cause.format(ns=ns), expected.reason, expected.blocks)]), out
    _, text = fluxward(sandbox, "why", expected.asked, "-n", ns)
    assert f"\n{found[0][0]}: {expected.reason}" in text
    assert [word for word in expected.words if word.format(ns=ns) not in text] == [], text
    assert "\\n" not in text


def record_incident(api, name, ns):
    """With FLUXWARD_RECORD=1, write the namespace to its recording."""
    if not os.environ.get("FLUXWARD_RECORD"):
        return
    likes = [make(f"{ns}/") for make in _RECORDED_KINDS]
    listed = [
        (obj, like)
        for like in likes
        for obj in entries(api.request("GET", collection_of(like)).body, "items")
    ]
    objects = [_trimmed(obj, like) for obj, like in listed if _matters(obj, like["kind"])]
    source = re.sub(
        rf"(?<![a-zA-Z0-9]){re.escape(ns)}(?![a-zA-Z0-9])", recordings.NAMESPACE, json.dumps(objects)
    )
    source = re.sub(r"127\.0\.0\.1:\d+", "127.0.0.1:80", source)
    source = re.sub(r"/[^\s\"':]*/(kustomization|helmchart)-[-\w]*\d+(?=/)", r"/tmp/\1", source)
    recording = {"readAt": format_time(time.time()), "objects": json.loads(source)}
    header = "# Written by the real controllers. To record it again, see CONTRIBUTING.md.\n"
    recordings.path(f"incidents/{name}").write_text(
        header + yaml.safe_dump(recording, width=110, default_flow_style=None)
    )


def _matters(obj, kind):
    if kind == "Event":
        return obj["type"] == "Warning" and obj["involvedObject"]["kind"] == "Pod"
    return kind != "Pod" or ready_condition(obj).get("status") != "True"


def _trimmed(obj, like):
    """Only a deletion needs its finalizers. They would keep a replayed object from being deleted."""
    keys = (*_KEPT_METADATA, *["finalizers"] * ("deletionTimestamp" in obj["metadata"]))
    metadata = {key: obj["metadata"][key] for key in keys if key in obj["metadata"]}
    if like["kind"] == "Job":  # its selector has the uid that it had
        obj["spec"]["manualSelector"] = True
    return obj | {"apiVersion": like["apiVersion"], "kind": like["kind"], "metadata": metadata}
