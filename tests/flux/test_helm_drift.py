"""The policy reaches what an umbrella chart has applied, on the real helm-controller."""

import json

import pytest

from tests.support import flux_samples
from tests.support.helpers import annotations, events
from tests.support.windows import opening_in
from webhook.model.names import DEPENDENCY_MODE
from webhook.sandbox import samples

ONCE = {"dependencyMode": "once"}


def install_umbrella(site, drift_detection):
    """Gives the release, and the Kustomization and the dashboard in its chart."""
    child, dashboard = site.kustomization("child", "db", suspend=True), samples.dashboard(f"{site.ns}/board")
    templates = {
        "chart/templates/child.yaml": json.dumps(child),
        "chart/templates/d.yaml": json.dumps(dashboard),
    }
    site.commit(flux_samples.chart() | templates)
    umbrella = site.release(
        "umbrella", driftDetection={"mode": drift_detection}, install={"disableWait": True}
    )
    site.reaches(site.apply(umbrella), "InstallSucceeded")
    return umbrella, child, dashboard


def mode_of(site, child):
    live = site.live(child)
    return annotations(live).get(DEPENDENCY_MODE), "readyExpr" in live["spec"]["dependsOn"][0]


def drift_reports(site):
    return sum(event.get("count", 1) for event in events(site.api, site.ns, "DriftDetected"))


@pytest.mark.parametrize("drift_detection", ["enabled", "disabled"])
def test_once_can_be_taken_back(site, policy, drift_detection):
    umbrella, child, _ = install_umbrella(site, drift_detection)
    policy(inject=ONCE)
    site.request(umbrella)
    site.until(lambda: mode_of(site, child) == ("once", True))
    policy()
    site.request(umbrella)
    site.until(lambda: mode_of(site, child) == ("strict", False))


def test_what_a_drift_correction_writes_for_us_stays_ours(site, policy):
    """The override matches a label that only the correction brings back, so Helm writes our new values."""
    relaxed = {"match": {"namespaces": [site.ns], "labels": {"helm.toolkit.fluxcd.io/name": "umbrella"}}}
    policy(overrides=[relaxed | {"inject": ONCE}])
    umbrella, child, _ = install_umbrella(site, "enabled")
    site.api.patch(child, {"metadata": {"labels": {"helm.toolkit.fluxcd.io/name": None}}}).checked()
    assert mode_of(site, child) == ("strict", False)
    site.request(umbrella)
    site.until(lambda: mode_of(site, child) == ("once", True))
    assert f"f:{DEPENDENCY_MODE}" in json.dumps(site.live(child)["metadata"]["managedFields"])

    policy()
    site.request(umbrella)
    site.until(lambda: mode_of(site, child) == ("strict", False))


@pytest.mark.parametrize("inject", [{}, ONCE], ids=["defaults", "once"])
def test_a_release_that_only_warns_of_drift_does_not_keep_warning_of_ours(site, policy, inject):
    """With `auditOnly` nothing is injected, as before fluxward was installed."""
    policy(auditOnly=True)
    umbrella, child, dashboard = install_umbrella(site, "warn")
    assert mode_of(site, child) == (None, False)
    policy(inject=inject)
    site.until(
        lambda: mode_of(site, child)[0] and "fluxward.io/injected" in annotations(site.live(dashboard))
    )
    for _ in range(3):
        site.request(umbrella)
    # A reconcile can fall between the policy edit and the leader's patches.
    reports = drift_reports(site)
    assert reports <= 1
    assert "fluxward" not in {entry["manager"] for entry in site.live(child)["metadata"]["managedFields"]}

    site.api.patch(child, {"spec": {"path": "edited"}}).checked()
    site.request(umbrella)
    site.until(lambda: drift_reports(site) > reports)


def helm_test(name, kind="v1/ConfigMap"):
    version, _, kind = kind.rpartition("/")
    hook = {
        "apiVersion": version,
        "kind": kind,
        "metadata": {"name": name, "annotations": {"helm.sh/hook": "test"}},
    }
    return {f"tested/templates/{name}.yaml": json.dumps(hook)}


def test_a_helm_test_that_never_ran_has_not_passed_unless_a_filter_left_it_out(site):
    """Helm cannot even start a test of an unknown kind, and records it with no phase."""
    tests = helm_test("sound") | helm_test("broken", "example.com/v1/Absent")
    site.commit(flux_samples.chart() | flux_samples.chart("tested") | tests)

    def db(*dependencies, **test):
        obj = site.release("db", *dependencies, test={"enable": True, **test}, values={"greeting": str(test)})
        obj["spec"]["chart"]["spec"]["chart"] = "tested"
        return site.apply(obj)

    failed = db()
    site.reaches(failed, "TestFailed")
    hooks = site.until(lambda: site.live(failed)["status"].get("history", [{}])[0].get("testHooks"))
    assert "phase" not in hooks["broken"]
    site.reaches(db("absent"), "DependencyNotReady")
    app = site.apply(site.release("app", "db", mode="once"))
    site.reaches(app, "DependencyNotReady")

    only_sound = {"filters": [{"name": "broken", "exclude": True}]}
    site.reaches(db(**only_sound), "TestSucceeded")
    site.reaches(db("absent", **only_sound), "DependencyNotReady")
    site.reaches(site.apply(site.release("later", "db", mode="once")), "InstallSucceeded")


def test_a_resource_sets_guard_comes_and_goes_with_the_window_and_is_no_drift(flux_operator, site, policy):
    reader = samples.resource_set(f"{site.ns}/set", inputsFrom=[{"name": "versions"}], resources=[{}])
    site.commit(flux_samples.chart() | {"chart/templates/set.yaml": json.dumps(reader)})
    umbrella = site.release("umbrella", driftDetection={"mode": "warn"}, install={"disableWait": True})
    site.reaches(site.apply(umbrella), "InstallSucceeded")
    site.request(umbrella)  # or the run that follows the install can fall between the policy and our patch
    for windows in ({"night": opening_in(6)}, {}):
        policy(windows=windows)
        site.until(lambda windows=windows: ("dependsOn" in site.live(reader)["spec"]) == bool(windows))
        site.request(umbrella)
    assert drift_reports(site) == 0
