"""The real helm-controller's upgrades are judged before they start, and no denial uninstalls a release.

tests/races/test_helm_upgrades.py replays the records and the statuses that are recorded here.
"""

import json
import time

import pytest

from tests.flux.site import Site
from tests.flux.test_commits import BEFORE, REVERSED, children, stored, while_running, without_timing
from tests.install import wire
from tests.support import flux_samples
from tests.support.flux_history import History
from tests.support.flux_version import needs_flux
from tests.support.helm import UNINSTALLS, unpacked, wait_until_listed
from tests.support.helpers import annotations, events
from tests.support.recording import assert_recorded
from webhook.model.helm import latest_release
from webhook.model.kube.raw import condition_of, labels_of, text
from webhook.model.names import DEPENDENCY_MODE, RELEASE_GUARD_HOOK, RELEASE_HOOK, REMEDIATION_HOOK, RESET_AT
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import Flux

NEW_CYCLE = {"x": ["z"], "z": ["x"]}
CHART = flux_samples.chart() | {
    "chart/templates/all.yaml": "{{ range .Values.all }}\n---\n{{ toYaml . }}{{ end }}"
}


class Umbrella:
    """A release of some Kustomizations, and of a ConfigMap that shows which values it has."""

    def __init__(self, site, edges, **upgrade):
        self.site, self.ref, self.settings = site, f"{site.ns}/umbrella", upgrade
        site.commit(CHART)
        self.object = self.apply(children(site, edges), "first")
        self.installed = site.reaches(self.object, "InstallSucceeded")
        self._uid = self.uid()

    def apply(self, objects, greeting="second"):
        return self.site.apply(
            self.site.release(
                "umbrella",
                values={"all": objects, "greeting": greeting},
                install={"disableWait": True},
                rollback={"disableWait": True},
                upgrade={"disableWait": True, **self.settings},
            )
        )

    def listed(self):
        is_guarded = stored(self.site) and self.settings == UNINSTALLS
        wait_until_listed(self.site.api, self.ref, RELEASE_GUARD_HOOK if is_guarded else RELEASE_HOOK)
        return self

    def upgrade(self, edges, reason, saying=""):
        return self.site.reaches(self.apply(children(self.site, edges)), reason, saying)

    def with_full_history(self, edges):
        """Helm keeps five records. Only the last has these edges, and it has the greeting "fifth"."""
        before = self.object["spec"]["values"]["all"]
        for version in (2, 3, 4):
            self._deploy(version, before, f"number {version}")
        self._deploy(5, children(self.site, edges), "fifth")
        self.site.request(self.object)
        return self

    def _deploy(self, version, objects, greeting):
        """Ready can show the new generation before its upgrade has begun, so only the history tells."""
        self.apply(objects, greeting)
        self.site.until(
            lambda: latest_release(self.site.live(self.object)["status"]).get("version") == version
        )

    def uid(self):
        return text(self.site.live(samples.config_map(f"{self.ref}-release")), "metadata", "uid")

    def assert_running(self, greeting):
        assert (self.uid(), self.site.delivered("umbrella-release", "greeting")) == (self._uid, greeting)
        assert "upgradeFailures" not in self.site.live(self.object)["status"]


def assert_status(state, obj):
    history = obj["status"].get("history", [])
    digests = {value: "digest" for entry in history for key, value in entry.items() if "igest" in key}
    obj["status"].pop("lastHandledReconcileAt", None)
    assert_recorded(f"upgrades/{state}", obj, digests)


def assert_record(state, secrets):
    seen = secrets.first(
        "a pending upgrade", lambda seen: labels_of(seen.obj).get("status") == "pending-upgrade"
    )
    labels = {key: value for key, value in labels_of(seen.obj).items() if not key.endswith("At")}
    content = {"name": seen.name, "labels": labels, "release": unpacked(seen.obj)}
    assert_recorded(
        f"upgrades/{state}", {"metadata": seen.obj["metadata"] | {"generation": 1}, "status": content}
    )


@pytest.mark.parametrize(
    ("before", "upgrade", "after"),
    [
        (BEFORE, {}, {"a": ["b"], "b": ["a"]}),
        (BEFORE, {"remediation": {"retries": 1}}, BEFORE | NEW_CYCLE),
        ({}, UNINSTALLS, NEW_CYCLE),
        (BEFORE, UNINSTALLS, BEFORE | {"x": ["x"]}),
    ],
    ids=["through-an-older-edge", "two-new-objects", "its-first-flux-objects", "on-itself-with-uninstall"],
)
def test_a_cyclic_upgrade_changes_nothing_and_counts_as_no_failure(site, before, upgrade, after):
    umbrella = Umbrella(site, before, **upgrade).listed()
    umbrella.upgrade(after, "UpgradeFailed", "dependency cycle")
    site.request(umbrella.object)
    assert stored(site) == before
    umbrella.assert_running("first")
    assert len(site.live(umbrella.object)["status"]["history"]) == 1
    umbrella.upgrade(before, "UpgradeSucceeded")


@pytest.mark.parametrize(
    "upgrade", [{}, {"remediation": {"retries": 1}}, UNINSTALLS], ids=["stalls", "rolls-back", "uninstalls"]
)
@needs_flux("2.8", "a HelmRelease's inventory")
def test_the_failure_that_flux_counts_on_a_full_history_is_taken_back(site, upgrade):
    umbrella = Umbrella(site, {"a": []}, **upgrade).listed().with_full_history(BEFORE)
    full, history = site.live(umbrella.object), History(site.api, umbrella.object)
    umbrella.apply(children(site, BEFORE | NEW_CYCLE))
    reset = site.until(lambda: annotations(site.live(umbrella.object)).get(RESET_AT))
    site.reaches(umbrella.object, "UpgradeFailed", "dependency cycle")
    site.request(umbrella.object)
    umbrella.assert_running("fifth")
    live = site.live(umbrella.object)
    assert (annotations(live)[RESET_AT], live["status"]["history"][0]["version"]) == (reset, 5)
    assert (stored(site), condition_of(live["status"], "Stalled")) == (BEFORE, {})
    assert not any(condition_of(seen.obj["status"], "Remediated") for seen in history.seen)
    if not upgrade:
        kept = {key: full["status"][key] for key in ("history", "inventory")}
        assert_status("full-history", full | {"status": kept})
        before_the_reset = [seen.obj for seen in history.seen if RESET_AT not in annotations(seen.obj)]
        assert_status("denied-on-full-history", before_the_reset[-1])


@needs_flux("2.8", "a HelmRelease's inventory")
def test_a_rename_lands_although_a_denial_left_an_old_inventory(site):
    umbrella = Umbrella(site, {"a": []}).listed().with_full_history(BEFORE)
    site.apply(*children(site, {"outside": ["b"]}))
    umbrella.upgrade(BEFORE | NEW_CYCLE, "UpgradeFailed", "dependency cycle")
    site.until(lambda: "_b_" not in json.dumps(site.live(umbrella.object)["status"]["inventory"]))
    umbrella.upgrade({"a": ["outside"], "renamed": ["a"]}, "UpgradeSucceeded")
    site.until(lambda: stored(site) == {"a": ["outside"], "renamed": ["a"], "outside": ["b"]})


def test_no_denial_uninstalls_a_failed_release_whose_history_is_full(site):
    umbrella = Umbrella(site, BEFORE).listed().with_full_history(BEFORE)
    invalid = samples.sample("v1", "ConfigMap", f"{site.ns}/invalid", data={"not a key": ""})
    site.reaches(umbrella.apply([*children(site, BEFORE), invalid]), "UpgradeFailed")
    umbrella.settings = UNINSTALLS
    umbrella.upgrade(BEFORE | NEW_CYCLE, "UpgradeSucceeded")
    site.request(umbrella.object)
    umbrella.assert_running("second")


def test_a_cycle_among_the_first_flux_objects_of_any_release_applies_nothing(site):
    umbrella = Umbrella(site, {}).listed()
    failed = umbrella.upgrade(NEW_CYCLE, "UpgradeFailed", "dependency cycle")
    assert stored(site) == {}
    umbrella.assert_running("first")
    ready = [item for item in failed["status"]["conditions"] if item["type"] == "Ready"]
    assert_status("denied", failed | {"status": {"conditions": ready}})


def test_so_does_one_among_hooks_that_have_no_labels(site):
    umbrella = Umbrella(site, {}, **UNINSTALLS).listed()
    site.api.patch(umbrella.object, {"spec": {"postRenderStrategy": "nohooks"}}).checked()
    hook = site.kustomization("x", "x", annotations={"helm.sh/hook": "post-upgrade"})
    site.reaches(umbrella.apply([hook]), "UpgradeFailed", "dependency cycle")
    umbrella.assert_running("first")


def test_a_reversal_lands_at_its_first_attempt(site):
    umbrella = Umbrella(site, BEFORE).listed()
    secrets = History(site.api, samples.sample("v1", "Secret", f"{site.ns}/"))
    umbrella.upgrade(REVERSED, "UpgradeSucceeded")
    assert (stored(site), events(site.api, site.ns, "UpgradeFailed")) == (REVERSED, [])
    assert_record("record-of-a-reversal", secrets)


@pytest.mark.parametrize("server_side", ["enabled", "disabled"])
@needs_flux("2.8", "serverSideApply")
def test_so_does_a_rename_that_the_old_name_would_make_cyclic(site, server_side):
    umbrella = Umbrella(site, BEFORE, serverSideApply=server_side).listed()
    site.apply(*children(site, {"outside": ["b"]}))
    umbrella.upgrade({"a": ["outside"], "renamed": ["a"]}, "UpgradeSucceeded")
    site.until(lambda: stored(site) == {"a": ["outside"], "renamed": ["a"], "outside": ["b"]})
    assert events(site.api, site.ns, "UpgradeFailed") == []


def test_another_rule_stops_it_too_until_the_policy_lifts_the_denial(site, policy):
    policy(inject={"allowedModes": []})
    umbrella = Umbrella(site, BEFORE, **UNINSTALLS).listed()
    relaxed = site.kustomization("c", "a", suspend=True, annotations={DEPENDENCY_MODE: "once"})
    site.reaches(umbrella.apply([*children(site, BEFORE), relaxed]), "UpgradeFailed", "[mode-not-allowed]")
    umbrella.assert_running("first")
    policy(inject={"allowedModes": ["once"]})
    site.reaches(umbrella.object, "UpgradeSucceeded")
    umbrella.assert_running("second")


@pytest.mark.parametrize(("strategy", "action"), [("uninstall", "install"), ("rollback", "rollback")])
def test_a_remediation_after_somebody_elses_refusal_is_never_refused(site, strategy, action):
    umbrella = Umbrella(site, BEFORE, remediation={"strategy": strategy, "retries": 1}).listed()
    invalid = samples.sample("v1", "ConfigMap", f"{site.ns}/invalid", data={"not a key": ""})
    site.until(lambda: not condition_of(site.live(umbrella.installed)["status"], "Reconciling"))
    idle = site.live(umbrella.installed)
    umbrella.apply([*children(site, BEFORE), invalid])
    site.until(
        lambda: events(site.api, site.ns, "InstallFailed" if action == "install" else "RollbackSucceeded")
    )
    running = without_timing(while_running(site, idle, f"'{action}'"))
    conditions = [item for item in running["status"]["conditions"] if item["type"] != "Ready"]
    assert_status(f"after-{strategy}", running | {"status": {"conditions": conditions}})


def test_an_outage_uninstalls_nothing_and_the_refused_upgrade_lands_after_it(tmp_path, flux_bin):
    with Sandbox(tmp_path) as box, Flux(box, controllers=["source-controller", "helm-controller"]) as flux:
        box.api.create(samples.namespace("plain")).checked()
        owner, plain = (
            Umbrella(Site(flux, ns), edges, **UNINSTALLS).listed()
            for ns, edges in (("default", BEFORE), ("plain", {}))
        )
        box.api.create(samples.namespace("full")).checked()
        full = Umbrella(Site(flux, "full"), BEFORE, **UNINSTALLS).listed().with_full_history(BEFORE)
        for ns in ("gains", "new", "waiting"):
            box.api.create(samples.namespace(ns)).checked()
        gains = Umbrella(Site(flux, "gains"), BEFORE)
        gains.site.until(lambda: gains.ref in json.dumps(wire.hooks(box.api)[REMEDIATION_HOOK]))
        waiting = Umbrella(Site(flux, "waiting"), BEFORE)
        waiting.site.until(lambda: waiting.ref in json.dumps(wire.hooks(box.api)[REMEDIATION_HOOK]))
        box.api.patch(waiting.object, {"spec": {"releaseName": "other", "suspend": True}}).checked()
        waiting.site.until(lambda: waiting.ref not in json.dumps(wire.hooks(box.api)[REMEDIATION_HOOK]))
        time.sleep(1)  # the API server takes a moment to follow its configuration
        box.replicas[0].process.end()
        refused = box.api.patch(gains.object, {"spec": {"upgrade": UNINSTALLS}})
        assert f'failed calling webhook "{REMEDIATION_HOOK}"' in refused.message
        renamed = box.api.patch(gains.object, {"spec": {"releaseName": "other"}})
        assert f'failed calling webhook "{REMEDIATION_HOOK}"' in renamed.message
        new = Umbrella(Site(flux, "new"), {"a": []}, **UNINSTALLS)
        new.upgrade(BEFORE, "UpgradeSucceeded")
        new.assert_running("second")
        box.api.patch(waiting.object, {"spec": {"suspend": False}}).checked()
        waiting.site.reaches(waiting.object, "InstallSucceeded", "waiting/other")
        assert stored(waiting.site) == BEFORE
        owner.upgrade(REVERSED, "UpgradeFailed", 'failed calling webhook "release-guard.fluxward.io"')
        owner.assert_running("first")
        plain.upgrade(BEFORE, "UpgradeSucceeded")
        plain.assert_running("second")
        full.upgrade(REVERSED, "UpgradeFailed", 'failed calling webhook "release-guard.fluxward.io"')
        # Each retry doubles Flux's backoff, so that the wake-up comes before the next.
        for _ in range(6):
            full.site.request(full.object)
        assert full.site.live(full.object)["status"]["upgradeFailures"] == 1

        box.start_replica()
        owner.site.reaches(owner.object, "UpgradeSucceeded")
        owner.assert_running("second")
        assert stored(owner.site) == REVERSED
        full.site.reaches(full.object, "UpgradeSucceeded")
        full.assert_running("second")
