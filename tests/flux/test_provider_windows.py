"""What docs/windows.md says, on the real Flux Operator."""

import json
import time
from datetime import UTC, datetime, timedelta

import pytest

from tests.flux.site import Site
from tests.install import wire
from tests.support import advice
from tests.support.helpers import annotations, assert_denied, events, set_policy, warned
from tests.support.programs import need_operator
from tests.support.recording import Recorder, assert_recorded
from tests.support.windows import guard, opening_in
from webhook.model.kube.raw import dig, entries, text
from webhook.model.names import FORCE_AT, INJECTED, REQUESTED_AT, WINDOW_LABEL
from webhook.rules.providers.schedules import schedule_digest
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import ready_condition
from webhook.sandbox.operators import FluxOperator

LABEL = {WINDOW_LABEL: "night"}
SHUT, ALSO_SHUT = opening_in(hours=6), opening_in(hours=12)
OPEN = opening_in(hours=-1)
TIMEOUT = "fluxcd.controlplane.io/reconcileTimeout"


class Versions:
    """A provider that fetches one version."""

    def __init__(self, operator, site):
        self._operator, self._site, self.ref = operator, site, f"{site.ns}/versions"
        self.sandbox = operator.sandbox

    def manifest(self, **spec):
        return self._operator.provider(self.ref, **{"labels": LABEL, **spec})

    def publish(self, version):
        self._operator.inputs[self.ref] = [{"id": "1", "version": version}]

    @property
    def live(self):
        return self._site.live(self.manifest())

    @property
    def exported(self):
        return next((item["version"] for item in entries(self.live, "status", "exportedInputs")), None)

    @property
    def hours(self):
        return [entry["cron"] for entry in entries(self.live, "spec", "schedule")]

    def settle(self, schedule):
        """Wait until it has that schedule, and has run at that generation."""
        self._site.until(lambda: self.hours == [entry["cron"] for entry in schedule])
        return self._site.reaches(self.manifest(), "ReconciliationSucceeded")

    def start(self, schedule=SHUT, **spec):
        self.publish("1")
        self._site.apply(self.manifest(**spec))
        return self.settle(schedule)

    def takes(self, version):
        """Publish the version and ask for a run. Returns whether it was exported."""
        self.publish(version)
        self._site.request(self.manifest())
        return self.exported == version


@pytest.fixture
def versions(flux_operator, site, policy):
    policy(windows={"night": SHUT})
    return Versions(flux_operator, site)


def findings(site, rule):
    return [event["message"] for event in events(site.api, site.ns) if f"[{rule}]" in event["message"]]


def delivering(site, **spec):
    """A ResourceSet that applies a Kustomization, whose workload is a ConfigMap."""
    child = site.kustomization("db", commonMetadata={"labels": {"version": "v<< inputs.version >>"}})
    return samples.resource_set(f"{site.ns}/db", resources=[child], **spec)


def dependent(site, name, entry):
    resources = [samples.config_map(f"{site.ns}/{name}")]
    return samples.resource_set(f"{site.ns}/{name}", dependsOn=[entry], resources=resources)


def workload(site):
    return site.live(samples.config_map(f"{site.ns}/db")).get("metadata", {})


def test_the_workload_keeps_its_uid_when_a_commit_moves_its_version_to_a_shut_provider(site, versions):
    site.commit(site.layers(["db"], 0) | {"root/set.yaml": delivering(site, inputs=[{"version": "0"}])})
    site.apply(site.kustomization("root"))
    uid = site.until(lambda: workload(site).get("uid"))

    versions.publish("1")
    reading = delivering(site, inputsFrom=[{"name": "versions"}])
    site.commit({"root/set.yaml": reading, "root/provider.yaml": versions.manifest()})
    site.until(lambda: dig(workload(site), "labels", "version") == "v1")
    assert workload(site)["uid"] == uid
    versions.settle(SHUT)
    assert not versions.takes("2")
    assert findings(site, "unguarded-provider") == []

    site.request(site.kustomization("root"))
    assert not versions.takes("2"), "Flux's next apply must not open the window"


@pytest.mark.parametrize("first_window", [False, True], ids=["a stored window", "the same commit's window"])
def test_a_new_provider_that_cannot_fetch_prunes_nothing(site, versions, policy, first_window):
    site.commit(site.layers(["db"], 0) | {"root/set.yaml": delivering(site, inputs=[{"version": "0"}])})
    root = site.apply(site.kustomization("root", prune=False))
    uid = site.until(lambda: workload(site).get("uid"))
    reading = delivering(site, inputsFrom=[{"name": "versions"}])
    files = {"root/set.yaml": reading, "root/provider.yaml": versions.manifest()}
    if first_window:
        policy()
        files["root/policy.yaml"] = samples.policy(windows={"night": SHUT})
    site.commit(files)
    site.reaches(versions.manifest(), "ReconciliationFailed")
    site.until(lambda: "added by fluxward" in text(ready_condition(site.live(reading)), "message"))
    explained = wire.fluxward(versions.sandbox, "why", "resourceset/db", "-n", site.ns).stdout
    assert f"ResourceSetInputProvider {versions.ref} has not exported" in explained
    advice.carry_out(versions.sandbox, explained.partition("To run it now: ")[2].splitlines()[0])
    forced = annotations(versions.live)[FORCE_AT]
    site.until(lambda: text(versions.live, "status", "lastHandledForceAt") == forced)

    generation = site.live(reading)["metadata"]["generation"]
    site.request(root)
    assert site.live(reading)["metadata"]["generation"] == generation
    versions.publish("1")
    site.until(lambda: dig(workload(site), "labels", "version") == "v1")
    assert workload(site)["uid"] == uid
    site.api.delete(root).checked()


def test_a_set_that_selects_its_provider_gets_a_warning(site, versions):
    site.commit(site.layers(["db"], 0) | {"root/set.yaml": delivering(site, inputs=[{"version": "0"}])})
    site.apply(site.kustomization("root"))
    site.until(lambda: workload(site).get("uid"))
    reading = delivering(site, inputsFrom=[{"selector": {"matchLabels": LABEL}}])
    site.commit({"root/set.yaml": reading, "root/provider.yaml": versions.manifest()})
    assert "lastExportedRevision" in site.until(lambda: findings(site, "unguarded-provider"))[0]
    # The warning is no false alarm: until a fetch works, the set has no inputs.
    site.until(lambda: "uid" not in workload(site))
    versions.publish("1")
    site.until(lambda: dig(workload(site), "labels", "version") == "v1")


def test_a_provider_whose_first_fetch_fails_exports_when_it_works_and_is_held_after_that(site, versions):
    seen = Recorder(site.api, versions.manifest(), "provider")
    seen.expect("first-fetch-failed", site.apply(versions.manifest()), "ReconciliationFailed", "404")
    versions.publish("1")
    versions.settle(SHUT)
    assert versions.exported == "1"
    assert not versions.takes("2")


def test_a_provider_that_rightly_has_no_inputs_gets_its_window(flux_operator, site, versions):
    flux_operator.inputs[versions.ref] = []
    site.apply(versions.manifest())
    assert "exportedInputs" not in versions.settle(SHUT)["status"]


def test_a_plain_ready_dependent_does_not_wait_for_a_new_providers_window(site, versions):
    versions.start()
    plain = {key: value for key, value in guard(versions.ref).items() if key != "readyExpr"}
    site.reaches(site.apply(dependent(site, "plain", plain)), "ReconciliationSucceeded")


def test_a_provider_that_an_earlier_release_left_stuck_is_repaired(site, versions, policy):
    """That release gave the schedule at once, with a force request that the operator used up."""
    policy(auditOnly=True, windows={"night": SHUT})
    versions.publish("1")
    digest = schedule_digest({"spec": {"schedule": SHUT}})
    record = json.dumps({"forceAt": "fluxward-first-export", "schedule": digest})
    marks = {INJECTED: record, FORCE_AT: "fluxward-first-export", REQUESTED_AT: "fluxward-first-export"}
    seen = Recorder(site.api, versions.manifest(), "provider")
    stuck = site.api.create(versions.manifest(schedule=SHUT, annotations=marks)).checked()
    seen.expect("never-exported", stuck, "SkippedDueToSchedule", replace={SHUT[0]["cron"]: "0 1 * * *"})
    site.api.patch(stuck, {"metadata": {"managedFields": [{}]}}).checked()  # what a hook adds has no owner

    policy(windows={"night": SHUT})
    site.until(lambda: versions.exported == "1")
    versions.settle(SHUT)
    assert not versions.takes("2")


def test_a_restored_provider_exports_before_it_is_held_again(site, versions):
    saved = versions.start()
    site.api.delete(saved).checked()
    site.until(lambda: site.api.get(saved).status == 404)
    metadata = {key: saved["metadata"][key] for key in ("name", "namespace", "labels", "annotations")}
    site.api.create(saved | {"metadata": metadata, "status": {}}, manager="velero").checked()
    site.until(lambda: versions.exported == "1")
    versions.settle(SHUT)
    assert not versions.takes("2")


def test_an_empty_window_is_always_open(site, versions, policy):
    policy(windows={"night": []})
    seen = Recorder(site.api, versions.manifest(), "provider")
    seen.expect("exported", versions.start([]), "ReconciliationSucceeded")
    assert versions.takes("2")


def test_the_providers_own_schedule_wins(site, versions):
    versions.publish("1")
    site.apply(versions.manifest(schedule=OPEN))
    versions.settle(OPEN)
    assert versions.takes("2")


def test_its_own_shut_schedule_keeps_a_new_provider_empty_and_the_audit_says_so(site, versions):
    versions.publish("1")
    site.reaches(site.apply(versions.manifest(schedule=SHUT)), "SkippedDueToSchedule")
    assert "exported nothing" in site.until(lambda: findings(site, "provider-not-run"))[0]
    assert versions.exported is None


def test_a_blank_cron_is_removed_before_it_can_stall_the_provider(site, versions):
    versions.publish("1")
    site.apply(versions.manifest(labels={}, schedule=[{"cron": ""}]))
    versions.settle([])


def test_an_unknown_name_is_denied(site, versions):
    assert_denied(site.api.apply(versions.manifest(labels={WINDOW_LABEL: "nihgt"})), "Known windows: night")


def test_an_edit_that_opens_the_window_lets_the_next_version_in(site, versions, policy):
    versions.start()
    assert not versions.takes("2")
    policy(windows={"night": OPEN})
    site.until(lambda: versions.exported == "2")


def test_an_edit_outside_the_window_is_reported_and_does_not_upset_the_guard(site, versions, policy):
    versions.start()
    versions.publish("2")
    policy(windows={"night": ALSO_SHUT})
    (message, *_) = site.until(lambda: findings(site, "provider-not-run"))
    assert "ready: true" in message
    assert versions.exported == "1"
    request = {annotations(versions.live)[REQUESTED_AT]: "request", ALSO_SHUT[0]["cron"]: "0 1 * * *"}
    assert_recorded("provider/edited-outside-its-window", versions.live, request)

    plain = {key: value for key, value in guard(versions.ref).items() if key != "readyExpr"}
    for name, entry, reason in (
        ("plain", plain, "DependencyNotReady"),
        ("guarded", guard(versions.ref), "ReconciliationSucceeded"),
    ):
        site.reaches(site.apply(dependent(site, name, entry)), reason)


@pytest.mark.parametrize(
    ("windows", "rule"),
    [({}, "unknown-window"), ({"night": [OPEN[0] | {"window": "30m"}]}, "invalid-schedule")],
    ids=["deleted", "too short"],
)
def test_a_provider_keeps_its_last_schedule_when_its_window_is(site, versions, policy, windows, rule):
    versions.start(annotations={TIMEOUT: "20m"})
    policy(windows=windows)
    site.until(lambda: findings(site, rule))
    assert not versions.takes("2")
    assert ready_condition(versions.live)["status"] == "True"


def test_removing_the_label_removes_our_schedule(site, versions):
    versions.start()
    versions.publish("2")
    site.apply(versions.manifest(labels={}))
    site.until(lambda: versions.exported == "2")


def test_labelling_a_provider_that_has_exported_holds_it_at_once(site, versions):
    versions.start([], labels={})
    versions.publish("2")
    site.apply(versions.manifest())
    assert not versions.takes("2")


def test_a_users_force_request_gets_past_the_window(site, versions):
    versions.start()
    versions.publish("2")
    now = str(time.time_ns())
    site.api.patch(versions.live, {"metadata": {"annotations": {FORCE_AT: now, REQUESTED_AT: now}}}).checked()
    site.until(lambda: versions.exported == "2")


def test_one_commit_adds_a_window_and_its_first_use(site, versions, policy):
    policy()
    versions.publish("1")
    site.commit({"root/all.yaml": [versions.manifest(), samples.policy(windows={"night": SHUT})]})
    site.reaches(site.apply(site.kustomization("root", prune=False)), "ReconciliationSucceeded")
    site.until(lambda: versions.exported == "1" and versions.hours == [SHUT[0]["cron"]])
    forced = annotations(versions.live)[FORCE_AT]
    site.until(lambda: text(versions.live, "status", "lastHandledReconcileAt") == forced)
    assert not versions.takes("2")
    site.api.delete(site.kustomization("root")).checked()


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({"cron": "@every 6h", "window": "10m"}, "always open"),
        ({"cron": SHUT[0]["cron"]}, "restricts nothing"),
    ],
    ids=["@every", "a zero window"],
)
def test_a_schedule_that_is_warned_of_as_open_is_open(site, versions, entry, words):
    versions.start([], labels={})
    (warning,) = warned(site.api.apply(versions.manifest(labels={}, schedule=[entry])), "invalid-schedule")
    assert words in warning
    assert versions.takes("2")


def test_a_date_that_does_not_exist_never_opens_and_the_status_cannot_say_so(flux_operator, site, versions):
    versions.start([], labels={})
    versions.publish("2")
    never = versions.manifest(labels={}, schedule=[{"cron": "0 0 30 2 *", "window": "3h"}])
    (warning,) = warned(site.api.apply(never), "invalid-schedule")
    assert "never opens" in warning
    site.until(lambda: "status.nextSchedule.when: Required value" in flux_operator.process.log.read_text())
    assert versions.exported == "1"
    site.api.delete(never).checked()


def test_a_window_shuts_one_timeout_early(site, versions):
    began = datetime.now(UTC) - timedelta(minutes=45)
    ending = [{"cron": f"{began.minute} {began.hour} * * *", "window": "1h"}]
    versions.publish("1")
    site.apply(versions.manifest(schedule=ending))
    versions.settle(ending)
    site.apply(versions.manifest(schedule=ending, annotations={TIMEOUT: "20m"}))
    site.request(versions.manifest())
    assert not versions.takes("2")


@pytest.mark.parametrize(
    "entry",
    [
        {"cron": "0 1 * * 7"},
        {"cron": "0 1 L * *"},
        {"cron": "0 1 * * 1#2"},
        {"cron": "0 5-1 * * *"},
        {"cron": "@daily", "timeZone": "Europe/Berln"},
        {"cron": "@daily", "window": "3m"},
        {"cron": "*/15 1-4 ? jan-jun mon,fri"},
        {"cron": "@daily", "timeZone": "Asia/Tokyo", "window": "4m"},
        {"cron": "0 23 * * *"},
    ],
    ids=str,
)
def test_a_schedule_is_denied_exactly_when_the_operator_stalls_on_it(site, versions, policy, entry):
    provider = samples.provider(versions.ref, schedule=[{"window": "3h"} | entry])
    denied = site.api.apply(provider, dry_run=True).status == 403
    policy(lint={"invalid-schedule": "off"})
    site.apply(provider)
    site.until(lambda: ready_condition(site.live(provider)).get("status") in ("True", "False"))
    assert (text(ready_condition(site.live(provider)), "reason") == "InvalidSchedule") == denied


def test_a_window_runs_past_midnight_in_its_own_zone(site, versions, policy):
    def zone_where_it_is(hour):
        # These names have the sign of the offset reversed.
        return f"Etc/GMT{(datetime.now(UTC).hour - hour + 12) % 24 - 12:+d}"

    late = {"cron": "0 23 * * *", "window": "4h"}
    policy(windows={"night": [late | {"timeZone": zone_where_it_is(12)}]})
    versions.start([late])
    assert not versions.takes("2")
    policy(windows={"night": [late | {"timeZone": zone_where_it_is(0)}]})
    site.until(lambda: versions.exported == "2")


def test_while_fluxward_is_down_a_window_holds_and_a_provider_that_had_not_exported_stays_open(
    tmp_path, flux_bin
):
    need_operator(FluxOperator)
    with Sandbox(tmp_path) as sandbox, FluxOperator(sandbox) as operator:
        set_policy(sandbox, {"windows": {"night": SHUT}})
        sandbox.api.apply(samples.namespace("late")).checked()
        sites = [Site(operator, namespace) for namespace in ("default", "late")]
        held, late = (Versions(operator, site) for site in sites)
        held.start()
        sites[1].reaches(sites[1].apply(late.manifest()), "ReconciliationFailed")
        sandbox.replicas[0].process.end()

        assert not held.takes("2")
        for reply in (
            sandbox.api.patch(held.live, {"spec": {"schedule": None}}),
            sandbox.api.apply(operator.provider("default/new", labels=LABEL)),
        ):
            assert 'failed calling webhook "window.fluxward.io"' in reply.message
        for version in ("1", "2"):
            sites[1].until(lambda version=version: late.takes(version))

        sandbox.start_replica()
        late.settle(SHUT)
        assert not late.takes("3")
