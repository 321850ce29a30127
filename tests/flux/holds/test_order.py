"""The order in which held owners, children and dependencies ship."""

import time

import pytest

from tests.flux.holds.steps import chart, family, installed, releases, settle
from tests.support import flux_samples
from tests.support.helpers import owned_by, warned
from tests.support.holds import NIGHT, OPEN, shut, wait_held
from tests.support.recording import assert_recorded
from webhook.model.names import REQUESTED_AT, WINDOW_LABEL
from webhook.sandbox.samples import config_map


def test_a_dependent_ships_after_the_held_child_that_its_dependency_waits_for(site, night):
    """Flux calls a held child up to date, so its owner's health check proves nothing."""
    db = site.release("db", values={"greeting": "old"})
    parent = family(site, db, labels=NIGHT, wait=True)
    app = site.apply(site.kustomization("app", "parent", labels=NIGHT))
    installed(site, app)
    night(shut())
    wait_held(site.api, parent, db, app)
    # The release cannot upgrade until its values are there.
    db = site.release("db", valuesFrom=[{"kind": "ConfigMap", "name": "values"}])
    site.commit(site.layers(["app"], 1) | {"parent/children.yaml": [db]})
    # At an opening, the health check races with the child's release. Opening the owner early settles that.
    night(shut(), overrides=[{"match": {"labels": owned_by(f"{site.ns}/parent")}, "window": "night"}])
    site.api.patch(parent, {"metadata": {"labels": {WINDOW_LABEL: None}}}).checked()
    site.until(lambda: "valuesFrom" in site.live(db)["spec"])
    installed(site, parent)

    night(OPEN)
    site.reaches(db, "ValuesError")
    site.until(lambda: site.flux.sandbox.metric("fluxward_holds", state="waiting") == 1)
    assert site.delivered("app") == "0"
    site.apply(config_map(f"{site.ns}/values", {"values.yaml": "greeting: new"}))
    site.until(lambda: site.delivered("app") == "1")
    assert site.delivered("db-release", "greeting") == "new"


@pytest.mark.parametrize("opened_by", ["the window", "allow"])
def test_a_child_never_runs_a_new_chart_with_its_held_owners_old_values(site, night, fluxward, opened_by):
    web = site.release("web", values={"greeting": "old"})
    parent = family(site, web, labels=NIGHT, wait=True)
    night(shut())
    wait_held(site.api, parent, web)
    site.commit(chart("2.0.0") | {"parent/children.yaml": [site.release("web", values={"greeting": "new"})]})
    site.until(lambda: "revision 2.0.0" in fluxward("windows"))

    if opened_by == "allow":
        said = fluxward("allow", "hr/web", "--for=1h", "--reason=incident")
        assert f"It also needs Kustomization {site.ns}/parent" in said
        site.until(lambda: site.flux.sandbox.metric("fluxward_holds", state="waiting") == 1)
        fluxward("allow", "ks/parent", "--for=1h", "--reason=incident")
    else:
        night(OPEN)
    site.until(lambda: site.delivered("web-release", "greeting") == "new")
    site.until(lambda: releases(site, web) == [(2, "2.0.0"), (1, "1.0.0")])


def test_a_strict_release_upgrades_before_its_held_dependency_and_is_warned(site, night):
    site.commit(flux_samples.chart())
    db, web = site.apply(site.release("db", labels=NIGHT)), site.apply(site.release("web", "db"))
    installed(site, web)
    night(shut())
    wait_held(site.api, db)
    settle(site, db)

    assert "can upgrade first" in warned(site.api.apply(web), "window-order")[0]
    site.commit(chart("2.0.0"))
    site.until(lambda: releases(site, web)[0] == (2, "2.0.0"))
    assert releases(site, db) == [(1, "1.0.0")]


def test_a_parent_that_failed_behind_a_held_dependency_recovers_after_the_window(site, night):
    db, app = site.kustomization("db", labels=NIGHT), site.kustomization("app", "db")
    site.commit(site.layers(["db"], 0))
    parent = family(site, db, app, wait=True, timeout="30s")
    night(shut())
    wait_held(site.api, db)
    assert "not ready until that hold ends" in warned(site.api.apply(app, dry_run=True), "window-order")[0]

    site.commit(site.layers(["db", "app"], 1))
    site.reaches(app, "DependencyNotReady")
    assert_recorded("holds/kustomization-waiting", site.live(app))
    site.api.patch(parent, {"metadata": {"annotations": {REQUESTED_AT: "again"}}}).checked()
    site.reaches(parent, "HealthCheckFailed")
    site.until(
        lambda: site.live(parent)["status"]["history"][0]["lastReconciledStatus"] == "HealthCheckFailed"
    )
    assert_recorded("holds/kustomization-unhealthy", site.live(parent))

    night(OPEN)
    site.until(lambda: site.delivered("app") == "1")
    site.reaches(parent, "ReconciliationSucceeded")


@pytest.mark.parametrize("change", ["spec", "values"])
def test_the_dependent_of_an_open_owner_waits_for_the_change_to_its_held_child(site, night, change):
    def values(greeting):
        return {
            "parent/values.yaml": config_map(f"{site.ns}/values", {"values.yaml": f"greeting: {greeting}"})
        }

    site.commit(values("old"))
    db = site.release("db", labels=NIGHT, valuesFrom=[{"kind": "ConfigMap", "name": "values"}])
    parent = family(site, db, wait=True)
    app = site.apply(site.kustomization("app", "parent"))
    installed(site, app)
    night(shut())
    hold = wait_held(site.api, db)
    site.until(lambda: time.time() > hold.since + 1)  # a write's time is known to the second
    site.flux.wait_applied(site.commit(site.layers(["app"], 1)), f"{site.ns}/app")

    if change == "spec":
        db = site.release("db", labels=NIGHT, values={"greeting": "new"})
    files = {"parent/children.yaml": [db]} | (values("new") if change == "values" else {})
    site.flux.wait_applied(site.commit(site.layers(["app"], 2) | files), f"{site.ns}/parent")
    assert wait_held(site.api, app).waiting
    assert site.delivered("app") == "1"

    night(OPEN)
    site.until(lambda: site.delivered("app") == "2")
    assert site.delivered("db-release", "greeting") == "new"
    installed(site, parent)


def test_a_child_opens_although_its_owner_waits_behind_a_broken_build(site, night):
    site.commit(site.layers(["base"], 0))
    installed(site, site.apply(site.kustomization("base")))
    app = site.kustomization("app")
    parent = family(site, app, labels=NIGHT, dependsOn=[{"name": "base"}])
    night(shut())
    wait_held(site.api, parent, app)
    site.commit(site.layers(["app"], 1) | {"base/config.yaml": "not: [yaml"})
    site.reaches(site.kustomization("base"), "BuildFailed")
    night(OPEN)
    site.until(lambda: site.delivered("app") == "1")
