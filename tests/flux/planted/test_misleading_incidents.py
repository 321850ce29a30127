"""Incidents in which the obvious reading of Flux's statuses is wrong, on the real controllers.

They run side by side, since each spends its time waiting. tests/waits/test_recorded_fleets.py replays them.
"""

import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.flux.planted.faults import FINALIZER
from tests.flux.planted.trial import ONE_OUTPUT
from tests.flux.registry import registry
from tests.flux.site import Site
from tests.support import advice, causes, flux_samples, node
from tests.support.flux_version import needs_flux
from tests.support.helpers import events, eventually, set_policy
from tests.support.holds import freeze
from tests.support.incidents import WIDGETS, fluxward, record_incident
from webhook.model.kube.raw import dig, entries, text
from webhook.sandbox import samples
from webhook.sandbox.flux import SOURCE_API

SCENARIOS = []
OK = "ReconciliationSucceeded"


def scenario(run):
    SCENARIOS.append(run)
    return run


class Incident(Site):
    def until(self, attempt):
        return eventually(attempt, 400)

    def says(self, *arguments):
        with ONE_OUTPUT:
            return fluxward(self.flux.sandbox, *arguments, "-n", self.ns)[1]

    def cause(self, reason, *asked):
        """Wait until the first cause has that reason."""

        def first():
            time.sleep(4)
            found = json.loads(self.says("why", *asked, "-o", "json"))["causes"]
            return found and found[0]["reason"] == reason and found[0]

        return self.until(first)

    def follow(self, cause):
        reading, acting = advice.commands_in(cause)
        assert acting
        for command in reading:
            advice.shown_by(self.flux.sandbox, command)
        for command in acting:
            advice.carry_out(self.flux.sandbox, command)

    def record(self, name):
        record_incident(self.api, name, self.ns)

    def web(self, behaviour):
        return {"web/web.yaml": node.workload("Deployment", f"{self.ns}/web", node.pod_spec(behaviour))}

    def applied(self, revision, *names):
        self.flux.wait_applied(revision, *(f"{self.ns}/{name}" for name in names), seconds=400)


@scenario
def a_revert_waits_for_the_bad_commits_health_check(site):
    revision = site.commit(site.web("works"))
    site.apply(site.kustomization("web", wait=True, timeout="90s"))
    site.applied(revision, "web")
    site.commit(site.web("crashes"))
    site.cause("CrashLoopBackOff")
    revision = site.commit(site.web("works"))
    cause = site.cause("CrashLoopBackOff")
    site.record("revert-waits")
    assert f"already has the revision {revision}" in cause["fix"]
    assert f"at {cause['nextRetry']} at the latest" in cause["fix"]
    site.applied(revision, "web")
    if len(site.live(site.kustomization("web"))["status"]["history"]) == 1:
        # The run began on a stale cache, and wrote over the failed run's entry. Nothing shows the revert now.
        assert "This may be no rollout" in site.says("timeline")
        return
    site.record("rollout-of-a-revert")
    assert "first had to finish a run on an earlier revision" in site.says("timeline")


@scenario
def a_child_ships_although_the_root_is_broken(site):
    files = {"root/team.yaml": site.kustomization("team"), "team/db.yaml": site.release("db")}
    revision = site.commit(files | flux_samples.chart())
    root = site.apply(site.kustomization("root"))
    site.applied(revision, "root", "team")
    revision = site.commit(
        {"root/bad.yaml": "a: [b", "team/db.yaml": site.release("db", values={"greeting": "new"})}
    )
    site.reaches(root, "BuildFailed")
    site.reaches(site.release("db"), "UpgradeSucceeded")
    site.applied(revision, "team")
    site.record("root-broken")
    cause = site.cause("BuildFailed")
    assert (cause["blocks"], cause["specOnly"]) == (
        [],
        [{"kind": "Kustomization", "object": f"{site.ns}/team"}],
    )


@scenario
def a_deleted_kustomization_waits_for_an_object_without_its_operator(site):
    widget = causes.widget(WIDGETS, f"{site.ns}/kept")
    widget["metadata"]["finalizers"] = [FINALIZER]
    revision = site.commit({"app/widget.yaml": widget})
    app = site.apply(site.kustomization("app", deletionPolicy="WaitForTermination", timeout="10m"))
    site.applied(revision, "app")
    site.api.delete(app).checked()
    assert FINALIZER in site.cause("Terminating", "ks/app")["message"]
    site.record("deletion-waits")
    site.api.patch(widget, {"metadata": {"finalizers": None}}).checked()
    site.until(lambda: site.api.get(app).status == 404)


@scenario
def a_dependencys_generation_lags(site):
    """The test patches the status, as helm-controller once left it."""
    site.commit(flux_samples.chart())
    site.reaches(site.apply(site.release("db")), "InstallSucceeded")
    db = site.apply(site.release("db", values={"greeting": "new"}))
    site.until(lambda: dig(site.live(db), "status", "observedGeneration") == 2)
    site.api.patch(db, {"status": {"observedGeneration": 1}}, subresource="status").checked()
    app = site.apply(site.release("app", "db"))
    site.reaches(app, "DependencyNotReady")
    time.sleep(60)
    cause = site.cause("GenerationLags")
    site.record("generation-lags")
    site.follow(cause)
    site.reaches(app, "InstallSucceeded")


@scenario
def retries_push_the_deployed_release_out_of_the_history(site):
    """An invalid object fails the upgrade after Helm has stored it."""

    def db(key, pause):
        upgrade = {"strategy": {"name": "RetryOnFailure", "retryInterval": pause}}
        return site.apply(site.release("db", values={"key": key}, upgrade=upgrade))

    keyed = samples.config_map(f"{site.ns}/{{{{ .Release.Name }}}}", {"{{ .Values.key }}": "x"})
    site.commit(causes.chart_of("chart", keyed))
    site.reaches(db("good", "1s"), "InstallSucceeded")
    site.reaches(
        site.apply(site.release("app", "db", mode="once", values={"key": "one"})), "InstallSucceeded"
    )
    failing = db("not valid", "1s")
    site.until(lambda: all(item["version"] > 1 for item in entries(site.live(failing), "status", "history")))
    site.reaches(db("not valid", "40m"), "UpgradeFailed")
    site.reaches(
        site.apply(site.release("app", "db", mode="once", values={"key": "two"})), "UpgradeSucceeded"
    )
    site.until(lambda: "retrying after 40m" in str(site.live(failing)["status"]))
    site.record("retry-on-failure")
    assert "Flux retries in " in site.says("why")


@scenario
def a_release_of_the_tag_latest_without_digest_tracking(site):
    with registry() as url:
        spec = {"interval": "1h", "url": f"{url}/sample", "insecure": True, "ref": {"tag": "latest"}}
        site.apply(samples.sample(SOURCE_API, "OCIRepository", f"{site.ns}/chart", spec=spec))
        live = site.reaches(site.apply(samples.helm_release(f"{site.ns}/db")), "InstallSucceeded")
    assert text(live, "status", "lastAttemptedRevision") == "1.0.0"
    site.record("no-digest-tracking")


@scenario
def a_source_loses_its_storage(site):
    revision = site.commit(site.layers(["base", "app"], 0))
    layers = [site.apply(site.kustomization("base")), site.apply(site.kustomization("app", "base"))]
    site.applied(revision, "base", "app")
    source = samples.sample(SOURCE_API, "GitRepository", site.source)
    fetched = dig(site.live(source), "status", "artifact", "lastUpdateTime")
    time.sleep(5)
    shutil.rmtree(site.flux.sandbox.state / "flux/source-controller/artifacts/gitrepository" / site.source)
    site.flux.fetch(site.source)
    site.until(lambda: dig(site.live(source), "status", "artifact", "lastUpdateTime") not in (None, fetched))
    for layer in layers:
        site.request(layer)
    site.record("storage-lost")
    assert "When it was rolled out is unknown" in site.says("timeline")


@scenario
def a_commit_waits_for_a_freeze(site):
    revision = site.commit(site.layers(["base", "app"], 0))
    layers = [site.apply(site.kustomization("base")), site.apply(site.kustomization("app", "base"))]
    site.applied(revision, "base", "app")
    set_policy(site.flux.sandbox, {"freezes": [freeze(site.ns)]})
    site.until(lambda: all(dig(site.live(layer), "spec", "suspend") for layer in layers))
    revision = site.commit(site.layers(["base", "app"], 1))
    site.follow(site.cause("Held", "ks/base"))
    site.applied(revision, "base")
    time.sleep(5)
    set_policy(site.flux.sandbox, None)
    site.applied(revision, "app")
    site.record("rollout-after-a-freeze")
    said = site.says("timeline")
    assert ("unknown" in said, "waking" in said, "--concurrent" in said) == (True, False, False), said


@scenario
def a_healthy_bootstrap(site):
    """The release `app` waits for one that a later layer has yet to apply, behind a pod that is starting."""
    layers = [
        site.kustomization("web", wait=True),
        site.kustomization("db", "web"),
        site.kustomization("app"),
    ]
    files = {"db/db.yaml": site.release("db"), "app/app.yaml": site.release("app", "db")}
    site.commit(files | site.web("unready") | {"root/layers.yaml": layers} | flux_samples.chart())
    site.apply(site.kustomization("root"))
    site.reaches(site.release("app"), "DependencyNotReady")
    site.reaches(site.kustomization("db"), "DependencyNotReady")
    site.until(lambda: events(site.api, site.ns, "Unhealthy"))
    site.record("bootstrap")
    assert "it is still coming up" in site.says("why")
    time.sleep(45)
    assert events(site.api, site.ns, "Blocked") == []


@pytest.fixture(scope="module")
def runs(flux, kubelet, request):
    """All end before any test begins, as pytest swaps the standard output between tests."""

    def run(number, steps):
        flux.sandbox.api.apply(samples.namespace(f"incident-{number}")).checked()
        steps(Incident(flux, f"incident-{number}"))

    chosen = [
        item.callspec.params["steps"] for item in request.session.items if item.module is request.module
    ]
    with ThreadPoolExecutor(len(SCENARIOS)) as pool:
        return {steps: pool.submit(run, number, steps) for number, steps in enumerate(chosen)}


@pytest.mark.parametrize("steps", SCENARIOS, ids=lambda steps: steps.__name__)
@needs_flux("2.8", "Helm 4's health checks")
def test_the_truth_is_told(runs, steps):
    runs[steps].result()
