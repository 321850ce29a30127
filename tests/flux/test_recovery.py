"""Failures whose cause goes away, on real Flux. Its own retry is an hour off, or never comes."""

import socket
import time

import pytest

from tests.support import causes, flux_samples
from tests.support.flux_version import needs_flux
from tests.support.helpers import annotations
from tests.support.recording import assert_recorded
from webhook.model.names import RESET_AT
from webhook.sandbox import samples
from webhook.sandbox.flux import SOURCE_API


def assert_failure_recorded(state, live, replace=None):
    """Flux's counters and history grow with each retry, so only the conditions are kept."""
    status = {"conditions": sorted(live["status"]["conditions"], key=lambda item: item["type"])}
    assert_recorded(f"failures/{state}", live | {"status": status}, replace)


def stalled(site, release):
    def is_stalled():
        live = site.live(release)
        return (
            any(item["type"] == "Stalled" for item in live.get("status", {}).get("conditions", [])) and live
        )

    return site.until(is_stalled)


def config_map_in(namespace):
    """As text, so that the namespace can be a template."""
    return f"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: b\n  namespace: {namespace}\n"


def test_a_missing_crd(site):
    group = f"{site.ns}.example.com"
    site.commit(
        {"app/widget.yaml": causes.widget(group, f"{site.ns}/a")}
        | causes.chart_of("chart", causes.widget(group, f"{site.ns}/b"))
    )
    app, release = site.apply(site.kustomization("app")), site.apply(site.release("app"))
    replace = {group: "example.com"}
    assert_failure_recorded("kustomization-no-crd", site.reaches(app, "ReconciliationFailed"), replace)
    assert_failure_recorded("release-no-crd", site.reaches(release, "InstallFailed"), replace)
    # Far enough into helm-controller's backoff that its next try is over 10 s away.
    site.until(lambda: site.live(release)["status"].get("failures", 0) >= 5)
    assert site.wakeup(app) is site.wakeup(release) is None

    site.apply(causes.widget_crd(group))
    site.reaches(app, "ReconciliationSucceeded")
    site.reaches(release, "InstallSucceeded")
    assert (site.wakeup(app).reason, site.wakeup(app).streak) == ("crd", 1)
    assert site.wakeup(release).reason == "crd"


def test_a_missing_namespace_and_a_release_that_it_stalled(site, policy):
    late = f"{site.ns}-late"
    site.commit(
        {"app/config.yaml": samples.config_map(f"{late}/a")}
        | causes.chart_of("chart", samples.config_map(f"{late}/b"))
    )
    app, release = site.apply(site.kustomization("app")), site.apply(site.release("app"))
    replace = {late: "late"}
    assert_failure_recorded("kustomization-no-namespace", site.reaches(app, "ReconciliationFailed"), replace)
    assert_failure_recorded("release-no-namespace", stalled(site, release), replace)

    site.apply(samples.namespace(late))
    site.reaches(app, "ReconciliationSucceeded")
    assert site.wakeup(app).reason == "namespace"
    assert site.wakeup(release) is None

    policy(overrides=[{"match": {"namespaces": [site.ns]}, "wake": {"resetStalled": True}}])
    site.reaches(release, "UpgradeSucceeded")  # of the install that failed
    assert annotations(site.live(release))[RESET_AT] == str(site.wakeup(release))


def test_a_stalled_release_that_has_since_waited_for_its_values(site, policy):
    late = f"{site.ns}-late"
    site.commit(causes.chart_of("chart", config_map_in(late)))
    values = site.apply(samples.config_map(f"{site.ns}/values", {"values.yaml": ""}))
    release = site.apply(site.release("app", valuesFrom=[{"kind": "ConfigMap", "name": "values"}]))
    stalled(site, release)
    site.api.delete(values).checked()
    site.request(release)
    site.reaches(release, "ValuesError")
    site.apply(values)
    site.request(release)
    assert_failure_recorded("release-stalled-after-a-wait", stalled(site, release), {late: "late"})

    policy(overrides=[{"match": {"namespaces": [site.ns]}, "wake": {"resetStalled": True}}])
    site.apply(samples.namespace(late))
    site.reaches(release, "UpgradeSucceeded")


def test_an_upgrade_that_was_rolled_back(site, policy):
    late = f"{site.ns}-late"
    optional = "{{- if .Values.more }}\n" + config_map_in(late) + "{{- end }}\n"
    site.commit(causes.chart_of("chart", samples.config_map(f"{site.ns}/a"), optional))
    rolls_back = {"upgrade": {"remediation": {"remediateLastFailure": True}}}
    site.reaches(site.apply(site.release("app", **rolls_back)), "InstallSucceeded")
    policy(overrides=[{"match": {"namespaces": [site.ns]}, "wake": {"resetStalled": True}}])
    release = site.apply(site.release("app", values={"more": True}, **rolls_back))
    site.reaches(release, "RollbackSucceeded")
    assert_failure_recorded("release-rolled-back", stalled(site, release), {late: "late"})

    site.apply(samples.namespace(late))
    site.reaches(release, "UpgradeSucceeded")


def test_rights_that_come_late(site):
    site.commit(site.layers(["app"], 1) | flux_samples.chart())
    site.apply(causes.account(site.ns))
    app = site.apply(site.kustomization("app", serviceAccountName="deployer"))
    release = site.apply(site.release("app", serviceAccountName="deployer"))
    assert_failure_recorded("kustomization-no-rights", site.reaches(app, "ReconciliationFailed"))
    assert_failure_recorded("release-no-rights", site.reaches(release, "StateError"))
    time.sleep(2)  # several refusals by the API server
    assert site.wakeup(app) is site.wakeup(release) is None

    site.apply(causes.binding(site.ns))
    site.reaches(app, "ReconciliationSucceeded")
    site.reaches(release, "InstallSucceeded")
    assert (site.wakeup(app).reason, site.wakeup(app).streak) == ("rights", 1)


def test_a_stalled_child_is_repaired_and_the_parents_dependent_follows(site):
    site.commit(
        causes.chart_of("chart", config_map_in("{{ .Values.into }}")) | site.layers(["parent", "app"], 1)
    )
    child = site.apply(site.release("child", values={"into": "nowhere"}))
    checks = [
        {"apiVersion": child["apiVersion"], "kind": "HelmRelease", "name": "child", "namespace": site.ns}
    ]
    parent = site.apply(site.kustomization("parent", healthChecks=checks))
    app = site.apply(site.kustomization("app", "parent"))
    failed = site.reaches(parent, "HealthCheckFailed")
    assert_failure_recorded("kustomization-child-unhealthy", failed)

    site.apply(site.release("child", values={"into": site.ns}))
    site.reaches(app, "ReconciliationSucceeded")
    assert (site.wakeup(parent).reason, site.wakeup(app).reason) == ("health", "dependency")


def test_a_parent_is_woken_once_after_the_last_of_its_children(site, flux_operator):
    """Flux's own verdict on each kind confirms ours: the one run that we ask for passes."""
    workloads = [causes.workload(kind, f"{site.ns}/web") for kind in causes.HEALTHY]
    spec = {"interval": "1h", "url": site.flux.git.url(f"{site.ns}.late"), "ref": {"branch": "main"}}
    gate = {"apiVersion": "v1", "kind": "ConfigMap", "name": "gate", "namespace": site.ns}
    children = [
        *workloads,
        samples.sample(SOURCE_API, "GitRepository", f"{site.ns}/late", spec=spec),
        site.kustomization("layer", sourceRef={"kind": "GitRepository", "name": "late"}),
        samples.resource_set(
            f"{site.ns}/set", dependsOn=[gate], resources=[samples.config_map(f"{site.ns}/b")]
        ),
    ]
    site.commit({"parent/children.yaml": children})
    parent = site.apply(site.kustomization("parent", wait=True, timeout="30s"))
    message = site.reaches(parent, "HealthCheckFailed", "timeout waiting for")["status"]["conditions"]
    assert all(f"{child['kind']}/{site.ns}/" in str(message) for child in children)

    site.flux.commit(f"{site.ns}/late", site.layers(["layer"], 1))
    site.apply(samples.config_map(f"{site.ns}/gate"))
    for child in children[-2:]:
        site.reaches(child, "ReconciliationSucceeded")
    for workload in workloads:
        assert site.wakeup(parent) is None
        site.api.patch(workload, {"status": causes.HEALTHY[workload["kind"]]}, subresource="status").checked()
    site.reaches(parent, "ReconciliationSucceeded")
    assert (site.wakeup(parent).reason, site.wakeup(parent).streak) == ("health", 1)


@needs_flux("2.8", "Helm 4's health checks")
def test_a_release_that_timed_out_on_its_deployment(site, policy):
    deployment = causes.workload("Deployment", f"{site.ns}/web")
    site.commit(causes.chart_of("chart", deployment))
    policy(overrides=[{"match": {"namespaces": [site.ns]}, "wake": {"resetStalled": True}}])
    release = site.apply(site.release("app", timeout="8s"))
    assert_failure_recorded("release-workload-unhealthy", stalled(site, release))

    site.api.patch(deployment, {"status": causes.HEALTHY["Deployment"]}, subresource="status").checked()
    site.reaches(release, "UpgradeSucceeded")
    assert site.wakeup(release).reason == "health"


@pytest.fixture
def silent_webhook(site):
    """It covers this namespace's ConfigMaps, at a port that is bound and takes no connection."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hook = {
            "name": "check.example.com",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "clientConfig": {"url": f"https://127.0.0.1:{closed.getsockname()[1]}/"},
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": site.ns}},
            "rules": [
                {"apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"], "operations": ["*"]}
            ],
        }
        configuration = site.apply(
            samples.sample(
                "admissionregistration.k8s.io/v1",
                "ValidatingWebhookConfiguration",
                f"/{site.ns}",
                webhooks=[hook],
            )
        )
        site.until(lambda: not site.api.apply(samples.config_map(f"{site.ns}/a"), dry_run=True).ok)
        yield configuration
        site.api.delete(configuration)


def test_another_webhook_that_did_not_answer(site, silent_webhook):
    site.commit(site.layers(["app"], 1))
    app = site.apply(site.kustomization("app"))
    assert_failure_recorded("kustomization-silent-webhook", site.reaches(app, "ReconciliationFailed"))

    site.api.delete(silent_webhook).checked()
    site.reaches(app, "ReconciliationSucceeded")
    assert site.wakeup(app).reason == "webhook"


def test_a_conversion_webhook_that_did_not_answer(site):
    group = f"{site.ns}.example.com"
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = {"url": f"https://127.0.0.1:{closed.getsockname()[1]}/"}
        crd = causes.widget_crd(group, "v1beta1", "v1")
        hook = {"conversionReviewVersions": ["v1"], "clientConfig": address}
        crd["spec"]["conversion"] = {"strategy": "Webhook", "webhook": hook}
        site.flux.sandbox.add_crds([crd])
        site.commit({"app/widget.yaml": causes.widget(group, f"{site.ns}/a")})
        app = site.apply(site.kustomization("app"))
        site.reaches(app, "ReconciliationFailed", "conversion webhook")
        site.api.patch(crd, {"spec": {"conversion": {"strategy": "None", "webhook": None}}}).checked()
    site.reaches(app, "ReconciliationSucceeded")
    assert site.wakeup(app).reason == "webhook"
