"""Runs that would start, or are under way, as a window shuts."""

import signal
import time

import pytest

from tests.flux.holds.steps import installed
from tests.support import flux_samples
from tests.support.flux_history import History
from tests.support.holds import (
    NIGHT,
    OPEN,
    freeze,
    hold_on,
    marked_time,
    no_leader,
    shut,
    start_run,
    wait_fenced,
    wait_held,
    wait_marked,
)
from tests.support.recording import assert_recorded
from webhook.model.kube.duration import parse_time
from webhook.model.kube.raw import entries
from webhook.sandbox.flux import ready_condition
from webhook.sandbox.samples import config_map

# With no kubelet, Helm waits for this until its timeout, or until the test gives it a status.
_JOB = """{{ if .Values.job }}
apiVersion: batch/v1
kind: Job
metadata: {name: job}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: job}]}}}
{{ end }}
"""


def refusals(site, controller):
    lines = site.flux.processes[controller].log.read_text().splitlines()
    return sum(f'"{site.ns}"' in line and "fence" in line for line in lines)


def phase(obj):
    return next(
        (item["message"] for item in entries(obj, "status", "conditions") if item["type"] == "Reconciling"),
        "",
    )


def test_a_commit_during_a_health_check_does_not_follow_it_into_a_freeze(site, night):
    site.commit(site.layers(["app"], 0))
    app = site.apply(site.kustomization("app"))
    installed(site, app)
    check = {"apiVersion": "v1", "kind": "ConfigMap", "name": "slow", "namespace": site.ns}
    site.apply(site.kustomization("app", healthChecks=[check], timeout="5m"))
    site.until(lambda: phase(site.live(app)).startswith("Running health checks"))
    with no_leader(site.flux.sandbox):
        night(OPEN, freezes=[freeze(site.ns)])
        site.until(lambda: start_run(site.api, app).status == 403)
        site.commit(site.layers(["app"], 1))
        site.apply(config_map(f"{site.ns}/slow"))
        site.until(lambda: refusals(site, "kustomize-controller") > 1)
        assert (site.delivered("app"), ready_condition(site.live(app))["status"]) == ("0", "True")
    wait_held(site.api, app)
    night(OPEN)
    site.until(lambda: site.delivered("app") == "1")


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_nothing_ships_and_no_release_is_uninstalled_after_a_closing_with_no_replica(site, night, how):
    site.commit(site.layers(["app"], 0) | flux_samples.chart())
    # An outage refuses to rename any other release, and the fence would then have nothing to stop.
    upgrade = {"remediation": {"retries": 1, "strategy": "uninstall"}}
    app, web = site.apply(site.kustomization("app")), site.apply(site.release("web", upgrade=upgrade))
    installed(site, app)
    installed(site, web)
    night(OPEN, freezes=[freeze(site.ns, begins=1800)])
    wait_marked(site.api, app, web)
    wait_fenced(site.api)
    sandbox = site.flux.sandbox
    [replica] = sandbox.live_replicas()
    night(OPEN, freezes=[frozen := freeze(site.ns, begins=5)])
    site.until(
        lambda: all(
            hold_on(site.api, obj) or marked_time(site.live(obj)) <= parse_time(frozen["from"])
            for obj in (app, web)
        )
    )
    replica.process.send_signal(how)
    try:
        site.until(lambda: time.time() > parse_time(frozen["from"]))
        site.commit(site.layers(["app"], 1))
        site.api.patch(web, {"spec": {"releaseName": "renamed"}}).checked()
        for obj, controller in ((app, "kustomize-controller"), (web, "helm-controller")):
            site.until(lambda obj=obj, name=controller: hold_on(site.api, obj) or refusals(site, name))
        assert (site.delivered("app"), site.delivered("web-release", "greeting")) == ("0", "hello")
        assert phase(site.live(web)) == ""
    finally:
        replica.process.end()
        sandbox.start_replica()
    night(OPEN)
    site.until(
        lambda: (site.delivered("app"), site.delivered("renamed-release", "greeting")) == ("1", "hello")
    )


def test_a_release_that_fails_as_the_window_shuts_is_uninstalled_and_installed_again(site, night):
    site.commit(flux_samples.chart() | {"chart/templates/job.yaml": _JOB})
    spec = {
        "timeout": "1s",
        "install": {"disableWait": True},
        "uninstall": {"timeout": "1m", "disableWait": True},
        "upgrade": {"timeout": "10s", "remediation": {"retries": 1, "strategy": "uninstall"}},
    }
    web = site.apply(site.release("web", labels=NIGHT, **spec))
    installed(site, web)
    history = History(site.api, web)
    site.apply(site.release("web", labels=NIGHT, values={"job": True, "greeting": "new"}, **spec))
    site.until(lambda: phase(site.live(web)).startswith("Running 'upgrade'"))
    night(shut())
    wait_held(site.api, web)
    assert (site.delivered("web-release", "greeting"), ready_condition(site.live(web))["reason"]) == (
        "new",
        "InstallSucceeded",
    )

    def last(matches):
        return [seen.obj for seen in history.seen if matches(seen.obj)][-1]

    def is_uninstalled(obj):
        return [item["status"] for item in entries(obj, "status", "history")][:1] == ["uninstalled"]

    remediating = last(lambda obj: phase(obj).startswith("Running 'uninstall'") and not is_uninstalled(obj))
    # Helm words its timeout in this way if that comes while it is about to poll.
    in_a_poll = "client rate limiter Wait returned an error: rate: Wait(n=1) would exceed context deadline"
    timeout = {in_a_poll: f"timeout waiting for: [Job/{site.ns}/job status: 'InProgress']"}
    assert_recorded("holds/helmrelease-uninstalling", remediating, timeout)
    reported = last(lambda obj: "UninstallSucceeded" in str(obj["status"]) and not is_uninstalled(obj))
    assert_recorded("holds/helmrelease-uninstalled", reported, timeout)
