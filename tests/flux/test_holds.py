"""Holds under real Flux: what its controllers and its commands do to a suspended object, and our remedies.

The sandbox here keeps an audit log, from which the writes that `tests/windows` replays are taken.
"""

import json
import signal
import threading
import time
from contextlib import contextmanager

import pytest
import yaml

from tests.flux.chart_repository import chart_repository
from tests.flux.test_delivery import applies
from tests.support.flux_writes import AuditLog
from tests.support.helpers import annotations, events, owned_by, warned
from tests.support.holds import NIGHT, OPEN, freeze, hold_on, is_suspended, shut, wait_held, wait_released
from tests.support.recording import assert_recorded
from webhook.cli.main import main
from webhook.model.names import ALLOWED, HELD, REQUESTED_AT, WINDOW_LABEL
from webhook.model.raw import dig, entries, version_of
from webhook.sandbox import flux_samples, samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import SOURCE_API, VARIABLE, Flux, flux_folder, ready_condition
from webhook.sandbox.flux_samples import config_map

# With the value `bad` it renders, and the API server refuses it.
_BAD = "{{ if .Values.bad }}\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: Not_A_Name}\n{{ end }}\n"


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    return AuditLog(tmp_path_factory.mktemp("audit"))


@pytest.fixture(scope="module")
def flux(tmp_path_factory, audit):
    if flux_folder() is None:
        pytest.skip(f"{VARIABLE} names no folder with source-, kustomize- and helm-controller")
    with (
        Sandbox(tmp_path_factory.mktemp("holds"), api_server_flags=audit.flags) as sandbox,
        Flux(sandbox, ["--requeue-dependency=1h"]) as running,
    ):
        yield running
        assert sandbox.metric("fluxward_internal_errors_total") == 0, f"see the logs in {sandbox.state}"


@pytest.fixture
def night(site, policy):
    """Call it to shut or open the window `night`, which starts open. Afterwards the namespace is emptied."""
    policy(windows={"night": OPEN})
    yield lambda window, **spec: policy(windows={"night": window}, **spec)
    for like in (site.kustomization(""), site.release("")):
        for obj in site.api.items(like):
            site.api.delete(obj)


@pytest.fixture
def fluxward(site, capsys):
    def run(*arguments):
        status = main(
            [*arguments, f"--kubeconfig={site.flux.sandbox.plane.kubeconfig}", f"--namespace={site.ns}"]
        )
        output = capsys.readouterr()
        assert status == 0, output
        return output.out

    return run


def chart(version):
    return {"chart/Chart.yaml": f"apiVersion: v2\nname: sample\nversion: {version}\n"}


def installed(site, obj):
    """Flux stores the conditions first, and the rest of the status a moment later."""
    site.reaches(obj, "ReconciliationSucceeded" if obj["kind"] == "Kustomization" else "InstallSucceeded")
    site.until(
        lambda: (live := site.live(obj))["status"]["observedGeneration"] == live["metadata"]["generation"]
    )


def settle(site, *objects):
    """Wait until Flux has looked at the objects again, so that whatever it was going to do is done."""
    for obj in objects:
        site.request(obj)


def family(site, *children, **parent_spec):
    """A parent that applies these children, all of them ready."""
    files = site.layers(["app"], 0) | flux_samples.chart()
    site.commit(files | {"parent/children.yaml": list(children)})
    parent = site.apply(site.kustomization("parent", **parent_spec))
    for obj in (*children, parent):
        installed(site, obj)
    return parent


def change(site, parent, *children, version=1):
    revision = site.commit(site.layers(["app"], version) | {"parent/children.yaml": list(children)})
    site.flux.wait_applied(revision, f"{site.ns}/{parent['metadata']['name']}")


def releases(site, obj):
    return [(item["version"], item["chartVersion"]) for item in site.live(obj)["status"]["history"]]


@contextmanager
def stays_ready(site, *objects):
    """Every version of these objects that is stored meanwhile has Ready other than False."""
    versions = {
        obj["kind"]: version_of(site.api.request("GET", "/api/v1/namespaces").body) for obj in objects
    }
    yield
    for like in {obj["kind"]: obj for obj in objects}.values():
        stored = [json.loads(line)["object"] for line in site.api.watch(like, str(versions[like["kind"]]), 1)]
        assert stored
        assert [
            item["metadata"]["name"] for item in stored if ready_condition(item)["status"] == "False"
        ] == []


def test_a_ready_object_is_held_quietly_and_ships_when_the_window_opens(site, night, audit, fluxward):
    values = site.apply(config_map(f"{site.ns}/values", {"values.yaml": "greeting: one"}))
    app = site.kustomization("app", labels=NIGHT)
    web = site.release("web", labels=NIGHT, valuesFrom=[{"kind": "ConfigMap", "name": "values"}])
    parent = family(site, app, web, wait=True)
    for state, obj in (("kustomization", app), ("helmrelease", web)):
        assert_recorded(f"holds/{state}-ready", site.live(obj))

    with stays_ready(site, parent, app, web):
        night(shut())
        wait_held(site.api, app, web)
        runs = len(applies(site, "parent"))
        settle(site, parent, parent)
        assert [outcome for run in applies(site, "parent")[runs:] for outcome in run.values()] == [
            "unchanged"
        ] * 4
        audit.assert_recorded("apply", app, "kustomize-controller", dry_run=True)
        assert fluxward("windows").count("No new revision or spec is waiting.") == 2

        site.apply(values | {"data": {"values.yaml": "greeting: two"}})
        site.commit(chart("1.1.0"))
        change(site, parent, site.kustomization("app", labels=NIGHT, interval="2h"), web)
        site.until(lambda: "revision 1.1.0" in fluxward("windows"))
        settle(site, app, web)
    assert (site.delivered("app"), site.delivered("web-release", "greeting")) == ("0", "one")
    assert "A change is waiting: a spec change and revision main@sha1:" in fluxward("windows")
    assert not [event for event in events(site.api, site.ns) if "Held" in event["reason"]]

    night(OPEN)
    site.until(lambda: (site.delivered("app"), site.delivered("web-release", "greeting")) == ("1", "two"))
    site.until(lambda: releases(site, web) == [(2, "1.1.0"), (1, "1.0.0")])


def test_a_newer_chart_in_a_range_waits_for_the_window(site, night):
    with chart_repository() as repository:
        repository.publish("1.0.0")
        source = site.apply(
            samples.sample(
                SOURCE_API,
                "HelmRepository",
                f"{site.ns}/charts",
                spec={"url": repository.url, "interval": "1h"},
            )
        )
        template = {
            "chart": "sample",
            "version": "1.x",
            "sourceRef": {"kind": "HelmRepository", "name": "charts"},
        }
        web = site.apply(site.release("web", labels=NIGHT, chart={"spec": template}))
        installed(site, web)
        night(shut())
        wait_held(site.api, web)

        repository.publish("1.1.0")
        site.request(source)
        built = samples.sample(SOURCE_API, "HelmChart", f"{site.ns}/{site.ns}-web")
        site.until(lambda: dig(site.live(built), "status", "artifact", "revision") == "1.1.0")
        settle(site, web)
        assert releases(site, web) == [(1, "1.0.0")]

        night(OPEN)
        site.until(lambda: releases(site, web)[0] == (2, "1.1.0"))


def test_an_umbrella_chart_keeps_its_childs_hold_and_can_suspend_it(site, night, audit):
    def upgrade(version, **spec):
        child = yaml.safe_dump(site.release("web", labels=NIGHT, values={"greeting": version}, **spec))
        site.commit(
            {
                "umbrella/Chart.yaml": f"apiVersion: v2\nname: umbrella\nversion: {version}\n",
                "umbrella/templates/web.yaml": child,
            }
        )
        site.until(
            lambda: (
                [
                    item["status"]
                    for item in entries(site.live(umbrella), "status", "history")
                    if item["chartVersion"] == version
                ]
                == ["deployed"]
            )
        )

    site.commit(flux_samples.chart())
    template = {"spec": {"chart": "umbrella", "sourceRef": {"kind": "GitRepository", "name": "fleet"}}}
    umbrella, web = site.apply(site.release("umbrella", chart=template)), site.release("web")
    upgrade("1.0.0")
    installed(site, web)
    night(shut())
    wait_held(site.api, web)

    upgrade("1.0.1")
    upgrade("1.0.2", suspend=False)
    # Helm's own client has no user agent but Go's.
    audit.assert_recorded("helm-apply-suspend-false", web, "Go-http-client")
    assert not hold_on(site.api, web).user_suspended
    upgrade("1.0.3", suspend=True)
    assert hold_on(site.api, web).suspended_by == ("helm-controller",)
    upgrade("1.0.4", suspend=False)
    settle(site, web)
    assert site.delivered("web-release", "greeting") == "1.0.0"

    # helm-controller's own write to the finalizer has the umbrella's field manager.
    site.api.delete(umbrella).checked()
    site.until(lambda: not site.api.get(web).ok)
    assert site.delivered("web-release", "greeting") is None


def test_suspend_false_in_git_lifts_no_hold_and_neither_does_dropping_it(site, night, audit):
    app = site.kustomization("app", labels=NIGHT, suspend=False)
    parent = family(site, app)
    night(shut())
    wait_held(site.api, app)

    settle(site, parent)
    audit.assert_recorded("apply-suspend-false", app, "kustomize-controller", dry_run=True)
    assert list(applies(site, "parent")[-1].values()) == ["unchanged"]
    for spec in ({"suspend": False, "interval": "2h"}, {}):
        change(site, parent, site.kustomization("app", labels=NIGHT, **spec))
        settle(site, app)
        assert (site.delivered("app"), hold_on(site.api, app).user_suspended) == ("0", False)

    night(OPEN)
    site.until(lambda: site.delivered("app") == "1")


def test_a_suspension_from_git_during_a_hold_outlasts_it_until_git_drops_it(site, night, audit):
    app = site.kustomization("app", labels=NIGHT)
    parent = family(site, app)
    night(shut())
    wait_held(site.api, app)

    change(site, parent, site.kustomization("app", labels=NIGHT, suspend=True))
    audit.assert_recorded("apply-suspend-true", app, "kustomize-controller", dry_run=True)
    assert hold_on(site.api, app).suspended_by == ("kustomize-controller",)
    settle(site, parent)
    assert list(applies(site, "parent")[-1].values()) == ["unchanged"]

    night(OPEN)
    assert wait_released(site.api, app)["spec"]["suspend"] is True
    settle(site, app)
    assert site.delivered("app") == "0"
    change(site, parent, app)
    site.until(lambda: site.delivered("app") == "1")


def test_a_suspension_from_before_a_hold_that_git_drops_during_it_ships_at_the_opening(site, night):
    app = site.kustomization("app", labels=NIGHT)
    parent = family(site, app)
    change(site, parent, site.kustomization("app", labels=NIGHT, suspend=True), version=0)
    night(shut())
    assert wait_held(site.api, app).user_suspended

    change(site, parent, app)
    settle(site, app)
    assert (site.delivered("app"), hold_on(site.api, app).user_suspended) == ("0", False)
    night(OPEN)
    site.until(lambda: site.delivered("app") == "1")


def test_flux_suspend_outlasts_a_hold_and_flux_resume_never_lifts_one(site, night, audit):
    app = site.kustomization("app", labels=NIGHT)
    parent = family(site, app)
    night(shut())
    wait_held(site.api, app)
    change(site, parent, app)

    refused = site.cli("resume", "kustomization", "app")
    assert f"fluxward allow kustomization/app -n {site.ns}" in refused.stderr
    audit.assert_recorded("flux-resume", app, "flux")
    assert site.cli("suspend", "kustomization", "app").returncode == 0
    audit.assert_recorded("flux-suspend", app, "flux")
    assert hold_on(site.api, app).user_suspended
    # It then waits for a reconcile, which does not come.
    assert "resumed" in site.cli("resume", "kustomization", "app", "--timeout=3s").stderr
    settle(site, app)
    assert (site.delivered("app"), hold_on(site.api, app).user_suspended) == ("0", False)

    assert site.cli("suspend", "kustomization", "app").returncode == 0
    night(OPEN)
    wait_released(site.api, app)
    settle(site, parent, app)
    assert (site.delivered("app"), is_suspended(site.api, app)) == ("0", True)
    assert site.cli("resume", "kustomization", "app").returncode == 0
    assert site.delivered("app") == "1"


def test_pruning_a_held_object_prunes_its_workload_unless_the_user_suspended_it(site, night, audit):
    app, web, kept = (
        site.kustomization("app", labels=NIGHT),
        site.release("web", labels=NIGHT),
        site.release("kept", labels=NIGHT),
    )
    parent = family(site, app, web, kept)
    night(shut())
    wait_held(site.api, app, web, kept)
    assert site.cli("suspend", "helmrelease", "kept").returncode == 0

    change(site, parent, config_map(f"{site.ns}/rest"))
    site.until(lambda: not any(site.api.get(obj).ok for obj in (app, web, kept)))
    assert (site.delivered("app"), site.delivered("web-release", "greeting")) == (None, None)
    assert site.delivered("kept-release", "greeting") == "hello"
    audit.assert_recorded("kustomization-finalizer", app, "kustomize-controller")
    audit.assert_recorded("helmrelease-finalizer", web, "helm-controller")


def test_a_held_object_that_is_reconciled_again_and_again_as_it_is_deleted_is_pruned(site, night):
    """A second reconcile from a stale cache would see it suspended, and let go of it."""
    names = [f"app-{number}" for number in range(3)]
    site.commit(site.layers(names, 0) | flux_samples.chart())
    objects = [
        site.apply(make(name, labels=NIGHT)) for name in names for make in (site.kustomization, site.release)
    ]
    for obj in objects:
        installed(site, obj)
    night(shut())
    wait_held(site.api, *objects)

    def pester(obj):
        for _ in range(200):
            if (
                site.api.patch(obj, {"metadata": {"annotations": {REQUESTED_AT: str(time.time_ns())}}}).status
                == 404
            ):
                return

    for obj in objects:
        thread = threading.Thread(target=pester, args=(obj,))
        thread.start()
        site.api.delete(obj).checked()
        thread.join()
    site.until(lambda: not any(site.api.get(obj).ok for obj in objects))
    assert [item["metadata"]["name"] for item in site.api.items(config_map(f"{site.ns}/"))] == []


def test_a_deletion_during_an_outage_waits_and_then_prunes(site, night):
    site.commit(site.layers(["app"], 0))
    app = site.apply(site.kustomization("app", labels=NIGHT))
    installed(site, app)
    night(shut())
    wait_held(site.api, app)

    sandbox = site.flux.sandbox
    for replica in sandbox.live_replicas():
        replica.process.end()
    try:
        site.api.delete(app).checked()
        log = site.flux.processes["kustomize-controller"].log
        site.until(
            lambda: any(site.ns in line and "hold-guard" in line for line in log.read_text().splitlines())
        )
        assert (site.api.get(app).ok, site.delivered("app")) == (True, "0")
    finally:
        sandbox.start_replica()
    site.until(lambda: not site.api.get(app).ok)
    assert site.delivered("app") is None


@pytest.mark.parametrize("kind", ["kustomization", "release"])
def test_breaking_the_glass_prunes_a_deleted_object_while_fluxs_write_waits_on_hung_replicas(
    site, night, kind
):
    """That write comes from a reconcile that pruned nothing, and the API server tries it again afterwards."""
    site.commit(site.layers(["app"], 0) | flux_samples.chart())
    app = site.apply(getattr(site, kind)("app", labels=NIGHT))
    installed(site, app)
    night(shut())
    wait_held(site.api, app)

    sandbox = site.flux.sandbox
    [replica] = sandbox.live_replicas()
    kubeconfig = f"--kubeconfig={sandbox.plane.kubeconfig}"
    replica.process.send_signal(signal.SIGSTOP)
    try:
        site.api.delete(app).checked()
        # Waiting as long as the mutating hooks do brings Flux's write to the guard.
        site.api.patch(app, {"metadata": {"labels": {"probe": "true"}}}, dry_run=True).checked()
        assert main(["break-glass", kubeconfig]) == 0
        site.until(lambda: not site.api.get(app).ok)
    finally:
        replica.process.end()
        sandbox.start_replica()
        site.until(lambda: main(["break-glass", "--undo", kubeconfig]) == 0)
    assert site.api.items(config_map(f"{site.ns}/")) == []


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


def test_flux_migrate_counts_as_a_suspension_and_an_event_says_so(site, night):
    """It sends the same request as `flux suspend`, and the flux command shows no warnings."""
    site.commit(site.layers(["app"], 0))
    app = site.apply(site.kustomization("app", labels=NIGHT))
    installed(site, app)
    night(shut())
    wait_held(site.api, app)
    assert site.cli("migrate").returncode == 0
    assert hold_on(site.api, app).user_suspended
    [event] = site.until(lambda: events(site.api, site.ns, "Held"))
    assert "flux resume" in event["message"]


def test_a_restored_copy_of_a_held_object_installs_and_is_then_held(site, night):
    site.commit(site.layers(["app"], 0))
    app = site.apply(site.kustomization("app", labels=NIGHT))
    installed(site, app)
    night(shut())
    wait_held(site.api, app)
    saved = site.live(app)
    site.api.delete(app).checked()
    site.until(lambda: not site.api.get(app).ok)

    metadata = {key: saved["metadata"][key] for key in ("name", "namespace", "labels", "annotations")}
    site.api.create(app | {"metadata": metadata, "spec": saved["spec"]}, manager="velero").checked()
    site.until(lambda: site.delivered("app") == "0")
    assert not wait_held(site.api, app).user_suspended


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


def test_git_cannot_grant_an_allowance(site, night):
    app = site.kustomization("app", labels=NIGHT)
    parent = family(site, app)
    night(shut())
    wait_held(site.api, app)
    forged = {ALLOWED: json.dumps({"until": freeze(site.ns)["until"]}), HELD: "{}"}
    change(site, parent, site.kustomization("app", labels=NIGHT, annotations=forged))
    settle(site, app)
    assert (site.delivered("app"), ALLOWED in annotations(site.live(app))) == ("0", False)
    assert hold_on(site.api, app).window == "night"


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


def test_a_run_that_has_begun_finishes_and_a_failed_one_is_held_and_reported(site, night):
    site.commit(site.layers(["app", "broken"], 0))
    check = {"apiVersion": "v1", "kind": "ConfigMap", "name": "slow", "namespace": site.ns}
    app, broken = (
        site.apply(site.kustomization("app", labels=NIGHT)),
        site.apply(site.kustomization("broken", labels=NIGHT)),
    )
    installed(site, app)
    installed(site, broken)
    site.apply(site.kustomization("broken", labels=NIGHT, path="absent"))
    site.reaches(broken, "ArtifactFailed")
    site.apply(site.kustomization("app", labels=NIGHT, healthChecks=[check], timeout="5m"))
    site.until(
        lambda: any(item["type"] == "Healthy" for item in entries(site.live(app), "status", "conditions"))
    )
    assert_recorded("holds/kustomization-health-checking", site.live(app))

    night(shut())
    wait_held(site.api, broken)
    [report] = site.until(lambda: events(site.api, site.ns, "HeldNotReady"))
    assert (report["involvedObject"]["name"], "ArtifactFailed" in report["message"]) == ("broken", True)
    assert hold_on(site.api, app) is None

    site.apply(config_map(f"{site.ns}/slow"))
    wait_held(site.api, app)
    assert ready_condition(site.live(app))["reason"] == "ReconciliationSucceeded"


def test_each_opening_makes_helm_retry_a_stalled_release_which_windows_flags(site, night, fluxward):
    def failures():
        lines = site.flux.processes["helm-controller"].log.read_text().splitlines()
        return sum(f'"{site.ns}"' in line and "running 'upgrade' action" in line for line in lines)

    site.commit(flux_samples.chart() | {"chart/templates/bad.yaml": _BAD})
    web = site.apply(site.release("web", labels=NIGHT))
    installed(site, web)
    site.apply(site.release("web", labels=NIGHT, values={"bad": True}))
    site.until(
        lambda: any(item["type"] == "Stalled" for item in entries(site.live(web), "status", "conditions"))
    )
    night(shut())
    wait_held(site.api, web)
    assert "It has stalled, and each opening makes Flux try again." in fluxward("windows")

    before = failures()
    night(OPEN)
    site.until(lambda: failures() > before)


def test_a_resource_that_moves_to_a_held_kustomization_is_gone_until_the_window(site, night):
    """Nothing at admission can prevent it, which is why `check --base` fails such a commit."""
    moved, safe = (
        config_map(f"{site.ns}/moved", {"version": "0"}),
        config_map(
            f"{site.ns}/safe", {"version": "0"}, annotations={"kustomize.toolkit.fluxcd.io/prune": "disabled"}
        ),
    )
    site.commit(site.layers(["open", "held"], 0) | {"open/moving.yaml": [moved, safe]})
    first, second = (
        site.apply(site.kustomization("open")),
        site.apply(site.kustomization("held", labels=NIGHT)),
    )
    installed(site, first)
    installed(site, second)
    night(shut())
    wait_held(site.api, second)

    site.flux.wait_applied(
        site.commit({"open/moving.yaml": None, "held/moving.yaml": [moved, safe]}), f"{site.ns}/open"
    )
    assert (site.delivered("moved"), site.delivered("safe")) == (None, "0")
    night(OPEN)
    site.until(lambda: site.delivered("moved") == "0")


def test_one_commit_adds_a_window_and_its_use_and_a_commit_can_always_lift_a_freeze(site, fluxward):
    def commit(version, **spec):
        labelled = site.kustomization("app", labels={WINDOW_LABEL: "any-time"})
        policy = samples.policy(windows={"any-time": OPEN}, **spec)
        return site.commit(site.layers(["app", "base"], version) | {"policy/all.yaml": [policy, labelled]})

    commit(0)
    base, root = site.apply(site.kustomization("base")), site.apply(site.kustomization("policy", "base"))
    try:
        site.until(lambda: site.delivered("app") == "0")
        site.flux.wait_applied(commit(0, freezes=[freeze(site.ns)]), f"{site.ns}/policy")
        assert wait_held(site.api, site.kustomization("app")).freeze == "holidays"
        assert (hold_on(site.api, base), hold_on(site.api, root)) == (None, None)
        assert (
            f'{site.ns}/policy is not held by freeze "holidays": it applies the FluxwardPolicy.'
            in fluxward("windows")
        )
        site.until(
            lambda: (
                {event["involvedObject"]["name"] for event in events(site.api, site.ns, "NotHeld")}
                == {"base", "policy"}
            )
        )

        commit(1)
        site.until(lambda: site.delivered("app") == "1")
    finally:
        site.api.delete(root)
        site.until(lambda: not site.api.get(root).ok)
