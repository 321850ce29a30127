"""Flux's objects, against the CRDs that the repository installs."""

import pytest

from tests.check.files import cluster, hr, ks, line_at, source
from webhook.sandbox.manifests import default_crds

CHART = {"chart": "web", "sourceRef": {"kind": "HelmRepository", "name": "charts"}}
# What each is told, or nothing if it is valid.
OBJECTS = [
    (ks("a", timeOut="1m"), "spec.timeOut is not a field of Flux's CRD. Did you mean timeout?"),
    (ks("b", retryInterval="1d"), "spec.retryInterval must be a duration in ms, s, m or h."),
    (ks("c", wait="true"), "spec.wait must be true or false"),
    (source("d", "https://example.com/x"), "spec.interval is missing"),
    (ks("q", dependsOn=None), "spec.dependsOn is empty"),
    (ks("e", deletionPolicy="orphan"), "spec.deletionPolicy must be one of MirrorPrune, Delete"),
    (ks("f") | {"wait": True}, "wait is not a field"),
    (ks("g", force=None, postBuild={"substitute": {"a": "b"}}), ""),
    (ks("h", targetNamespace=""), "spec.targetNamespace must have a length of at least 1"),
    (ks("i", sourceRef={"kind": "GitRepository", "nmae": "x"}), "Did you mean name?"),
    (hr("j", chart={"spec": CHART, "version": "1.0.0"}), "spec.chart.version is not a field"),
    (hr("k", chart={"spec": CHART | {"version": 1.5}}), "spec.chart.spec.version must be text"),
    (hr("l", install={"remediation": {"retries": "3"}}), "retries must be a whole number"),
    (hr("r", values=None), ""),
    (hr("m", values={"anything": [{"goes": None}]}), ""),
    (hr("n") | {"apiVersion": "helm.toolkit.fluxcd.io/v9"}, "Use helm.toolkit.fluxcd.io/v2."),
    (source("o", "user:hunter2@example.com:x", interval="1m"), "spec.url must match"),
    (source("p", "oci://example.com/x", "OCIRepository", interval="1m"), ""),
]


@pytest.fixture
def install(repo):
    crds = [crd for crd in default_crds() if crd["spec"]["group"].endswith("toolkit.fluxcd.io")]
    return lambda *objects, **spec: repo(
        cluster(ks("apps", path="./apps", **spec), *crds) | {"apps/all.yaml": list(objects)}
    )


def test_each_mistake_is_one_error_that_quotes_no_value(install, check):
    install(*(obj for obj, _ in OBJECTS))
    outcome = check()
    errors = [item for item in outcome.report["findings"] if item["severity"] == "error"]
    for obj, words in OBJECTS:
        said = [item["message"] for item in errors if item["object"].endswith(f"/{obj['metadata']['name']}")]
        assert [words in message for message in said] == [True] * bool(words), said
    assert line_at(errors[0]) == "timeOut: 1m"
    assert "hunter2" not in outcome.out


def test_the_api_server_refuses_the_same_objects(api, ns):
    for obj, words in OBJECTS:
        reply = api.apply(obj | {"metadata": obj["metadata"] | {"namespace": ns}}, dry_run=True)
        assert (reply.status >= 400) == bool(words), (obj, reply)


def test_a_variable_may_become_anything(install, check):
    release = hr("a", timeout="${LIMIT}", suspend="${PAUSED}")
    install(release, postBuild={"substituteFrom": [{"kind": "Secret", "name": "site"}]})
    assert check().verdicts == []


def test_without_the_crds_no_schema_is_assumed(repo, check):
    repo(cluster(ks("a", aFieldOfNextYear=True)))
    assert check().verdicts == []
