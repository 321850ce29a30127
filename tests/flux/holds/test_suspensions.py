"""Suspending, resuming, deleting and restoring an object while it is held."""

import signal
import threading
import time

import pytest
import yaml

from tests.flux.holds.steps import change, family, installed, settle
from tests.flux.test_delivery import applies
from tests.support import flux_samples
from tests.support.flux_version import needs_flux
from tests.support.holds import NIGHT, OPEN, hold_on, is_suspended, shut, wait_held, wait_released
from webhook.cli.main import main
from webhook.model.kube.raw import entries
from webhook.model.names import REQUESTED_AT
from webhook.sandbox.samples import config_map


def test_an_umbrella_chart_keeps_its_childs_hold_and_can_suspend_it(site, night, audit_log):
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
    audit_log.assert_recorded("helm-apply-suspend-false", web, "Go-http-client")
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


def test_suspend_false_in_git_lifts_no_hold_and_neither_does_dropping_it(site, night, audit_log):
    app = site.kustomization("app", labels=NIGHT, suspend=False)
    parent = family(site, app)
    night(shut())
    wait_held(site.api, app)

    settle(site, parent)
    audit_log.assert_recorded("apply-suspend-false", app, "kustomize-controller", dry_run=True)
    assert list(applies(site, "parent")[-1].values()) == ["unchanged"]
    for spec in ({"suspend": False, "interval": "2h"}, {}):
        change(site, parent, site.kustomization("app", labels=NIGHT, **spec))
        settle(site, app)
        assert (site.delivered("app"), hold_on(site.api, app).user_suspended) == ("0", False)

    night(OPEN)
    site.until(lambda: site.delivered("app") == "1")


def test_a_suspension_from_git_during_a_hold_outlasts_it_until_git_drops_it(site, night, audit_log):
    app = site.kustomization("app", labels=NIGHT)
    parent = family(site, app)
    night(shut())
    wait_held(site.api, app)

    change(site, parent, site.kustomization("app", labels=NIGHT, suspend=True))
    audit_log.assert_recorded("apply-suspend-true", app, "kustomize-controller", dry_run=True)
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


def test_flux_suspend_outlasts_a_hold_and_flux_resume_never_lifts_one(site, night, audit_log):
    app = site.kustomization("app", labels=NIGHT)
    parent = family(site, app)
    night(shut())
    wait_held(site.api, app)
    change(site, parent, app)

    refused = site.cli("resume", "kustomization", "app")
    assert f"fluxward allow kustomization/app -n {site.ns}" in refused.stderr
    audit_log.assert_recorded("flux-resume", app, "flux")
    assert site.cli("suspend", "kustomization", "app").returncode == 0
    audit_log.assert_recorded("flux-suspend", app, "flux")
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


def test_pruning_a_held_object_prunes_its_workload_unless_the_user_suspended_it(site, night, audit_log):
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
    audit_log.assert_recorded("kustomization-finalizer", app, "kustomize-controller")
    audit_log.assert_recorded("helmrelease-finalizer", web, "helm-controller")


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


@needs_flux("2.9", "spec.ignore")
def test_a_suspension_that_the_owner_ignores_outlasts_a_hold(site, night):
    app = site.kustomization("app", labels=NIGHT, suspend=False)
    ignoring = {"ignore": [{"paths": ["/spec/suspend"]}]}
    parent = family(site, app, **ignoring)
    assert site.cli("suspend", "kustomization", "app").returncode == 0
    night(shut())
    wait_held(site.api, app)
    change(site, parent, site.kustomization("app", labels=NIGHT, suspend=False, interval="2h"))
    settle(site, parent)
    night(OPEN)
    assert wait_released(site.api, app)["spec"]["suspend"] is True
    settle(site, parent, app)
    assert site.delivered("app") == "0"


@pytest.mark.parametrize("pods", ["healthy", "dead"])
def test_a_suspension_that_git_gained_behind_a_held_owner_outlasts_the_glass(site, night, pods):
    app, web = site.kustomization("app"), site.release("web")
    parent = family(site, app, web, labels=NIGHT)
    night(shut())
    wait_held(site.api, parent, app, web)
    children = [site.kustomization("app", suspend=True), site.release("web", values={"greeting": "new"})]
    site.commit(site.layers(["app"], 1) | {"parent/children.yaml": children})

    sandbox = site.flux.sandbox
    kubeconfig = f"--kubeconfig={sandbox.plane.kubeconfig}"
    if pods == "dead":
        sandbox.live_replicas()[0].process.end()
    try:
        assert main(["break-glass", kubeconfig]) == 0
        site.until(lambda: site.delivered("web-release", "greeting") == "new")
        settle(site, app)
        assert (site.delivered("app"), is_suspended(site.api, app)) == ("0", True)
        change(site, parent, app, web)
        site.until(lambda: site.delivered("app") == "1")
    finally:
        if pods == "dead":
            sandbox.start_replica()
        site.until(lambda: main(["break-glass", "--undo", kubeconfig]) == 0)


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
