"""Each mode does what docs/dependencies.md says, for both kinds."""

import json
import time

import pytest

from tests.support import flux_samples
from webhook.model.kube.raw import text
from webhook.sandbox import samples
from webhook.sandbox.flux import ready_condition

MODES = ("strict", "settled", "once")
WAITING = "DependencyNotReady"


@pytest.fixture
def apps(site):
    """A Kustomization in each mode, named after it. Each depends on `db`, and all are ready."""
    revision = site.commit(site.layers(["db", *MODES], 0))
    site.apply(site.kustomization("db"))
    apps = {mode: site.apply(site.kustomization(mode, "db", mode=mode)) for mode in MODES}
    site.flux.wait_applied(revision, *(f"{site.ns}/{mode}" for mode in MODES))
    return apps


def who_goes(site, apps, version):
    """Change the apps, and return the modes that apply the change while the others wait."""
    revision = site.commit(site.layers(apps, version))
    for app in apps.values():
        site.request(app)
        site.until(lambda app=app: ready_condition(site.live(app))["status"] != "Unknown")
    went = {mode for mode in apps if site.delivered(mode) == str(version)}
    for mode, app in apps.items():
        live = site.live(app)
        assert (text(live, "status", "lastAppliedRevision") == revision) == (mode in went)
        assert mode in went or ready_condition(live)["reason"] == WAITING
    return went


def refused_by_the_api_server(site):
    return {"db/config.yaml": samples.config_map(f"{site.ns}/db", {"not a key": ""})}


def test_every_mode_waits_for_a_kustomization_that_was_never_applied(site):
    site.commit(site.layers(MODES, 0) | refused_by_the_api_server(site))
    site.reaches(site.apply(site.kustomization("db")), "ReconciliationFailed")
    apps = {mode: site.apply(site.kustomization(mode, "db", mode=mode)) for mode in MODES}
    for app in apps.values():
        site.reaches(app, WAITING)
    assert who_goes(site, apps, 1) == set()

    revision = site.commit(site.layers(["db"], 2))
    site.flux.wait_applied(revision, *(f"{site.ns}/{mode}" for mode in MODES))


def test_only_strict_waits_for_a_kustomization_on_an_old_revision(site, apps):
    site.apply(site.kustomization("db", suspend=True))
    assert who_goes(site, apps, 1) == {"settled", "once"}

    site.apply(site.kustomization("db"))
    site.until(lambda: site.delivered("strict") == "1")


def test_only_strict_waits_for_a_kustomization_that_is_running(site, apps):
    gate = {"apiVersion": "v1", "kind": "ConfigMap", "name": "gate", "namespace": site.ns}
    db = site.apply(site.kustomization("db", healthChecks=[gate], timeout="5m"))
    site.until(lambda: ready_condition(site.live(db))["status"] == "Unknown")
    assert who_goes(site, apps, 1) == {"settled", "once"}

    site.apply(samples.config_map(f"{site.ns}/gate"))
    site.until(lambda: site.delivered("strict") == "1")


def test_only_strict_waits_for_a_kustomization_that_is_itself_waiting(site, apps):
    site.reaches(site.apply(site.kustomization("db", "absent")), WAITING)
    assert who_goes(site, apps, 1) == {"settled", "once"}


def test_only_once_passes_a_kustomization_that_has_failed(site, apps):
    site.commit(refused_by_the_api_server(site))
    site.reaches(site.kustomization("db"), "ReconciliationFailed")
    assert who_goes(site, apps, 1) == {"once"}

    site.commit(site.layers(["db"], 2))
    site.until(lambda: site.delivered("strict") == site.delivered("settled") == "1")


def test_settled_remembers_a_failed_build_while_the_dependency_waits(site, apps):
    """A failed build leaves no history, and the wait then replaces the Ready condition."""
    site.commit({"db/config.yaml": "kind: [unfinished"})
    site.reaches(site.kustomization("db"), "BuildFailed")
    site.reaches(site.apply(site.kustomization("db", "absent")), WAITING)
    assert who_goes(site, apps, 1) == {"once"}


def test_a_settled_dependent_is_not_woken_into_the_retry_of_a_failed_build(site, apps):
    site.commit({"db/config.yaml": "kind: [unfinished"})
    db = site.kustomization("db")
    site.reaches(db, "BuildFailed")
    site.request(apps["settled"])
    site.reaches(apps["settled"], WAITING)
    time.sleep(2)  # the least gap since it was last woken
    before = site.live(apps["settled"])
    for _ in range(3):
        site.request(db)
    assert site.live(apps["settled"]) == before


@pytest.fixture
def releases(site):
    site.commit(flux_samples.chart())
    return lambda greeting: {
        mode: site.apply(site.release(mode, "db", mode=mode, values={"greeting": greeting})) for mode in MODES
    }


def greeted(site, greeting):
    return {mode for mode in MODES if site.delivered(f"{mode}-release", "greeting") == greeting}


def test_helm_releases_wait_as_their_modes_say(site, releases):
    """One dependency goes through each state in turn. It has Helm tests turned on, which `once` looks at."""

    def db(*dependencies, **values):
        return site.apply(site.release("db", *dependencies, values=values, test={"enable": True}))

    def who_upgrades(greeting, going):
        for mode, app in releases(greeting).items():
            if mode in going:
                site.reaches(app, "UpgradeSucceeded")
            else:
                site.reaches(app, WAITING)
        return greeted(site, greeting)

    site.reaches(db(broken=True), "InstallFailed")
    assert who_upgrades("never installed", ()) == set()
    site.reaches(db(), "TestSucceeded")
    site.until(lambda: greeted(site, "never installed") == set(MODES))

    site.reaches(db("absent"), WAITING)
    assert who_upgrades("itself waiting", ("settled", "once")) == {"settled", "once"}

    site.reaches(db(broken=True), "UpgradeFailed")
    assert who_upgrades("failed", ("once",)) == {"once"}
    site.reaches(db("absent", broken=True), WAITING)
    assert who_upgrades("failed and waiting", ("once",)) == {"once"}

    db(greeting="mended")
    site.until(lambda: greeted(site, "failed and waiting") == set(MODES))


def test_only_strict_waits_for_a_helm_release_that_is_upgrading(site):
    """The upgrade adds a Deployment, and stays in progress because nothing here runs Pods."""
    pod = {"metadata": {"labels": {"app": "db"}}, "spec": {"containers": [{"name": "db", "image": "db"}]}}
    spec = {"selector": {"matchLabels": {"app": "db"}}, "template": pod}
    deployment = json.dumps(samples.sample("apps/v1", "Deployment", f"{site.ns}/db", spec=spec))
    template = "{{ if .Values.slow }}\n" + deployment + "\n{{ end }}\n"
    site.commit(flux_samples.chart() | {"chart/templates/slow.yaml": template})
    site.reaches(site.apply(site.release("db")), "InstallSucceeded")
    db = site.apply(site.release("db", values={"slow": True}, timeout="10m"))
    site.reaches(db, "Progressing", "Running 'upgrade'")

    for mode in MODES:
        app = site.apply(site.release(mode, "db", mode=mode))
        site.reaches(app, WAITING if mode == "strict" else "InstallSucceeded")
    assert greeted(site, "hello") == {"settled", "once"}
    assert ready_condition(site.live(db))["status"] == "Unknown"
