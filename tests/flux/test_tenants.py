"""The tenant rules under the real controllers."""

import pytest

from tests.flux.test_commits import lands
from tests.flux.test_helm_upgrades import Umbrella
from tests.support.helm import UNINSTALLS
from tests.support.helpers import events, eventually
from tests.support.tenants import bind, binding
from webhook.sandbox import samples
from webhook.sandbox.flux import ready_condition


@pytest.fixture
def enforce(site):
    def put_in_force():
        spec = binding(site.ns)
        del spec["overrides"][0]["lint"]["source-not-allowed"]
        bind(site.flux.sandbox, spec)
        eventually(lambda: site.api.apply(site.kustomization("probe"), dry_run=True).status == 403)

    yield put_in_force
    bind(site.flux.sandbox, None)


def child(site, name, **spec):
    return site.kustomization(name, suspend=True, **spec)


def test_an_old_offender_wedges_nothing_and_a_new_one_stops_its_whole_commit(site, enforce):
    def commit(version, *children):
        return {"parent/all.yaml": [samples.config_map(f"{site.ns}/app", {"version": version}), *children]}

    parent, old = (
        site.kustomization("parent", force=True),
        site.kustomization("old", path="old", interval="30s"),
    )
    assert lands(site, commit("1", old) | site.layers(["old"], 1), parent)
    enforce()
    assert lands(site, commit("2", old), parent)
    assert not lands(site, commit("3", old, child(site, "new")), parent)
    message = ready_condition(site.live(parent))["message"]
    assert ("dry-run failed" in message, "[no-service-account]" in message) == (True, True), message
    assert site.delivered("app") == "2"
    assert lands(site, commit("4", child(site, "new", serviceAccountName="team")), parent)
    site.until(lambda: site.api.get(old).status == 404)


def test_an_upgrade_with_a_new_offender_is_denied_and_the_release_keeps_running(site, enforce):
    umbrella = Umbrella(site, {"old": []}, **UNINSTALLS).listed()
    enforce()
    umbrella.upgrade({"old": [], "new": []}, "UpgradeFailed", "[no-service-account]")
    site.request(umbrella.object)
    umbrella.assert_running("first")
    umbrella.upgrade({"old": []}, "UpgradeSucceeded")


def test_a_rollback_puts_back_an_offender_that_the_failed_upgrade_had_repaired(site, enforce):
    umbrella = Umbrella(site, {"old": []}, remediation={"strategy": "rollback", "remediateLastFailure": True})
    [old] = umbrella.listed().object["spec"]["values"]["all"]
    enforce()
    invalid = child(site, "z-invalid", serviceAccountName="team", interval="soon")
    umbrella.apply([old | {"spec": old["spec"] | {"serviceAccountName": "team"}}, invalid])
    site.until(lambda: events(site.api, site.ns, "RollbackSucceeded"))
    live = site.live(old)
    assert ("serviceAccountName" in live["spec"], live["metadata"]["generation"] > 2) == (False, True)
