"""Flux's controllers still write the statuses that the tests without them replay."""

import json

import pytest

from tests.support import flux_samples
from tests.support.flux_version import RECORDED, needs_flux
from tests.support.recording import Recorder
from webhook.model.names import REQUEUE_AFTER
from webhook.sandbox import samples
from webhook.sandbox.flux import SOURCE_API

pytestmark = needs_flux(RECORDED, "the statuses that were recorded")

UNWOKEN = {"annotations": {REQUEUE_AFTER: "off"}}
WAITING = "DependencyNotReady"
# Such a release fails without stalling, and is not tried again during the test.
RETRY_LATER = {"strategy": {"name": "RetryOnFailure", "retryInterval": "1h"}}


@pytest.fixture(autouse=True)
def every_write_is_stored(policy):
    policy(status={"flux": False})


def layer(site, name, *dependencies, **spec):
    return site.apply(site.kustomization(name, *dependencies, **UNWOKEN, **spec))


def release(site, name, *dependencies, **spec):
    return site.apply(site.release(name, *dependencies, **UNWOKEN, **spec))


def stalled_release(site):
    """The `healthChecks` of something that fails them at once."""
    site.reaches(release(site, "gate", values={"refused": True}), "InstallFailed")
    site.until(lambda: "Stalled" in str(site.live(site.release("gate"))["status"]))
    return [
        {
            "apiVersion": "helm.toolkit.fluxcd.io/v2",
            "kind": "HelmRelease",
            "name": "gate",
            "namespace": site.ns,
        }
    ]


def test_a_kustomization_that_has_never_been_applied(site):
    seen = Recorder(site.api, site.kustomization(""), "kustomization")
    files = site.layers(["db", "unhealthy", "variables"], 0) | {"bad/config.yaml": "kind: [unfinished"}
    refused = {"refused/config.yaml": samples.config_map("absent/db")}
    site.commit(files | refused | chart_with_a_test(site))
    variables = {"substituteFrom": [{"kind": "ConfigMap", "name": "vars"}]}
    elsewhere = {"kind": "GitRepository", "name": "absent"}
    seen.expect("first-build-failed", layer(site, "bad"), "BuildFailed")
    seen.expect("first-apply-failed", layer(site, "refused"), "ReconciliationFailed")
    seen.expect("no-variables", layer(site, "variables", postBuild=variables), "BuildFailed")
    seen.expect("no-source", layer(site, "sourceless", sourceRef=elsewhere), "ArtifactFailed")
    seen.expect("first-wait", layer(site, "app", "bad"), WAITING)
    unhealthy = layer(site, "unhealthy", healthChecks=stalled_release(site))
    seen.expect("first-run", unhealthy, "Progressing", "Running health checks")
    seen.expect("first-health-check-failed", unhealthy, "HealthCheckFailed")


def test_a_kustomization_after_its_first_success(site):
    seen = Recorder(site.api, site.kustomization(""), "kustomization")
    site.commit(site.layers(["db"], 0) | chart_with_a_test(site) | {"bad/config.yaml": "kind: [unfinished"})
    db = layer(site, "db")
    seen.expect("ready", db, "ReconciliationSucceeded")
    site.request(db)
    seen.expect("fetching", db, "Progressing", "Fetching manifests")
    seen.expect("building", db, "Progressing", "Building manifests")
    seen.expect("waiting", layer(site, "db", "absent"), WAITING)
    seen.expect("build-failed", layer(site, "db", path="bad"), "BuildFailed")
    seen.expect("waiting-after-failed-build", layer(site, "db", "absent", path="bad"), WAITING)
    seen.expect(
        "health-check-failed", layer(site, "db", healthChecks=stalled_release(site)), "HealthCheckFailed"
    )
    site.request(db)
    seen.expect("retrying", db, "Progressing", "Building manifests")
    seen.expect("recovered", layer(site, "db"), "ReconciliationSucceeded")


def test_a_release_that_has_never_been_installed(site):
    seen = Recorder(site.api, site.release(""), "helmrelease")
    site.commit(flux_samples.chart())
    failing = release(site, "failing", values={"broken": True}, install=RETRY_LATER)
    seen.expect("first-run", failing, "Progressing", "Running 'install'")
    seen.expect("install-failed", failing, "InstallFailed")
    seen.expect("first-wait", release(site, "app", "failing"), WAITING)
    for kind in ("ConfigMap", "Secret"):
        lacking = release(site, kind.lower(), valuesFrom=[{"kind": kind, "name": "values"}])
        seen.expect(f"no-values-{kind.lower()}", lacking, "ValuesError")


def test_sources(site):
    releases = Recorder(site.api, site.release(""), "helmrelease")
    chart = samples.sample(SOURCE_API, "HelmChart", f"{site.ns}/{site.ns}-app")
    repository = samples.sample(SOURCE_API, "GitRepository", site.source)
    charts, repositories = (Recorder(site.api, obj, "sources") for obj in (chart, repository))
    template = {"spec": {"chart": "app", "sourceRef": {"kind": "HelmRepository", "name": "charts"}}}
    releases.expect("no-chart", release(site, "app", chart=template), "SourceNotReady")
    charts.expect("chart-without-repository", chart, "SourceUnavailable")
    site.commit(site.layers(["db"], 0))
    repositories.expect("fetched", repository, "Succeeded")


def chart_with_a_test(site):
    """The value `refused` makes the upgrade fail in the cluster, and `untested` the Helm test."""

    def refused_if(value, name, **marks):
        key = f"{{{{ if .Values.{value} }}}}not a {{{{ end }}}}key"
        return json.dumps(samples.config_map(f"{site.ns}/{{{{ .Release.Name }}}}-{name}", {key: ""}, **marks))

    return flux_samples.chart() | {
        "chart/templates/more.yaml": refused_if("refused", "more"),
        "chart/templates/test.yaml": refused_if("untested", "test", annotations={"helm.sh/hook": "test"}),
    }


def test_a_release_after_its_install(site):
    seen = Recorder(site.api, site.release(""), "helmrelease")
    site.commit(chart_with_a_test(site))
    refused = {"values": {"refused": True}}
    seen.expect("ready", release(site, "db"), "InstallSucceeded")
    seen.expect("waiting", release(site, "db", "absent"), WAITING)
    db = release(site, "db", **refused, upgrade=RETRY_LATER)
    seen.expect("upgrading", db, "Progressing", "Running 'upgrade'")
    seen.expect("upgrade-failed", db, "UpgradeFailed")
    db = release(site, "db", values={"refused": True, "greeting": "again"})
    seen.expect("retrying", db, "Progressing", "Running 'upgrade'")
    seen.expect("stalled", db, "UpgradeFailed", having="Stalled")
    seen.expect("waiting-after-failure", release(site, "db", "absent", **refused), WAITING)

    site.reaches(release(site, "cache"), "InstallSucceeded")
    cache = release(site, "cache", **refused, upgrade={"remediation": {"remediateLastFailure": True}})
    seen.expect("rolled-back", cache, "RollbackSucceeded", having="Stalled")


def test_a_release_with_helm_tests(site):
    seen = Recorder(site.api, site.release(""), "helmrelease")
    site.commit(chart_with_a_test(site))
    tested, failing = {"test": {"enable": True}}, {"values": {"untested": True}}
    db = release(site, "db", **tested)
    seen.expect("testing", db, "AwaitingTests")
    seen.expect("tests-passed", db, "TestSucceeded")
    seen.expect("tests-failed", release(site, "bad", **tested, **failing), "TestFailed", having="Stalled")
