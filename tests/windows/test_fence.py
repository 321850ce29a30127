"""The fence on a real API server, with no leader and with no replica. Flux's statuses are replayed."""

import time

import pytest

from tests.support.helpers import annotations, assert_denied, eventually, set_policy, warned
from tests.support.holds import (
    NIGHT,
    OPEN,
    freeze,
    install,
    no_leader,
    play,
    shut,
    start_run,
    status_of,
    tenant,
    wait_fenced,
    wait_held,
    wait_marked,
    wait_released,
)
from webhook.cli.main import main
from webhook.model.kube.duration import parse_time
from webhook.model.names import REQUESTED_AT, SHUTS_AT
from webhook.model.stored.hold import Mark
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox

KINDS = (samples.kustomization, samples.helm_release)


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    with Sandbox(
        tmp_path_factory.mktemp("fence"), components=["manifests/components/flux-status"]
    ) as running:
        yield running
        assert running.metric("fluxward_internal_errors_total") == 0, f"see the logs in {running.state}"


def is_refused(reply):
    return reply.status == 403 and "no run may start" in reply.message


def assert_fails_closed(reply):
    assert (reply.status, 'failed calling webhook "fence.fluxward.io"' in reply.message) == (500, True), reply


def test_with_no_leader_a_freeze_that_begins_at_once_lets_no_run_start(
    sandbox, api, ns, new_namespace, policy
):
    objects = [install(api, make(f"{ns}/app")) for make in KINDS]
    free = install(api, samples.kustomization(f"{new_namespace()}/app"))
    restarted = install(api, samples.kustomization(f"{ns}/restarted"), "health-checking")
    with no_leader(sandbox):
        policy(freezes=[freeze(ns)])
        eventually(lambda: is_refused(start_run(api, objects[0])))
        for obj in (*objects, restarted):
            assert_denied(start_run(api, obj), 'held by freeze "holidays"', "fluxward allow")
        assert start_run(api, free).ok
        play(api, restarted, "ready")  # the end of a run is stored


def test_a_release_that_has_waited_cannot_go_on_to_its_upgrade(sandbox, api, ns, policy):
    web = install(api, samples.helm_release(f"{ns}/web"), "helmrelease/waiting")
    upgrade = {"status": {"conditions": status_of(web, "helmrelease/upgrading")["conditions"]}}
    with no_leader(sandbox):
        policy(freezes=[freeze(ns)])
        eventually(lambda: is_refused(api.patch(web, upgrade, subresource="status", dry_run=True)))


def test_a_tenant_cannot_move_its_mark(api, ns, policy):
    app = install(api, samples.kustomization(f"{ns}/app"))
    policy(freezes=[freeze(ns, begins=1800)])
    wait_marked(api, app)
    mark, client = annotations(api.get(app).body)[SHUTS_AT], tenant(api, ns)
    for value in (None, "2999-01-01T00:00:00Z"):
        assert (
            "is ignored"
            in warned(client.patch(app, {"metadata": {"annotations": {SHUTS_AT: value}}}), "held")[0]
        )
    assert annotations(api.get(app).body)[SHUTS_AT] == mark
    copy = samples.kustomization(f"{ns}/copy", annotations={SHUTS_AT: mark})
    assert SHUTS_AT not in annotations(client.create(copy).checked())


def test_while_we_are_down_an_open_window_ships_and_a_shut_one_does_not(
    sandbox, api, ns, new_namespace, policy
):
    later, unrestricted = (
        install(api, samples.kustomization(f"{name}/app")) for name in (ns, new_namespace())
    )
    web = install(api, samples.helm_release(f"{ns}/web"))
    remediating, uninstalled = (install(api, samples.helm_release(f"{ns}/{name}")) for name in ("a", "b"))
    frozen = freeze(ns, begins=1800)
    policy(freezes=[frozen])
    wait_marked(api, later, web, remediating, uninstalled)
    wait_fenced(api)
    play(api, remediating, "uninstalling")
    closing = parse_time(frozen["from"])
    sandbox.live_replicas()[0].process.stop()
    try:
        play(api, uninstalled, "uninstalled")
        for obj in (later, web):
            assert start_run(api, obj, closing - 1).ok
            assert_fails_closed(start_run(api, obj, closing))
            assert api.patch(obj, {"metadata": {"annotations": {SHUTS_AT: None}}}).status == 500
        for obj in (unrestricted, remediating, uninstalled):
            assert start_run(api, obj, closing).ok
    finally:
        sandbox.start_replica()


def test_what_was_fenced_through_an_outage_is_woken_and_breaking_the_glass_removes_every_mark(
    sandbox, api, ns, policy
):
    app = install(api, samples.kustomization(f"{ns}/app"))
    policy(freezes=[freeze(ns, begins=1800)])
    wait_marked(api, app)
    sandbox.live_replicas()[0].process.stop()
    try:
        passed = Mark(time.time() - 3600).encode(api.get(app).body["metadata"]["uid"])
        # As if a closing had passed meanwhile. The controller's clock is behind, and the API server's counts.
        api.patch(app, {"metadata": {"annotations": {SHUTS_AT: passed}}}, manager="fluxward").checked()
        assert_fails_closed(start_run(api, app, time.time() - 7200))
    finally:
        sandbox.start_replica()
    eventually(lambda: annotations(api.get(app).body).get(REQUESTED_AT, "").startswith("fluxward-open-"))
    assert start_run(api, app).ok

    kubeconfig = f"--kubeconfig={sandbox.plane.kubeconfig}"
    assert main(["break-glass", kubeconfig]) == 0
    assert SHUTS_AT not in annotations(api.get(app).body)
    eventually(lambda: main(["break-glass", "--undo", kubeconfig]) == 0)


def test_with_no_window_and_no_freeze_a_run_costs_no_call(sandbox, api, ns, policy):
    policy(windows={"night": shut()})
    app = install(api, samples.kustomization(f"{ns}/app", labels=NIGHT))
    wait_held(api, app)
    wait_fenced(api)
    eventually(lambda: is_refused(start_run(api, app)))
    set_policy(sandbox, {"windows": {"night": OPEN}})
    wait_released(api, app)

    def calls_for_a_run():
        def calls():
            hooks = ("fence", "fence-unmarked")
            return sum(sandbox.metric("fluxward_review_duration_seconds_count", hook=hook) for hook in hooks)

        before = calls()
        start_run(api, app).checked()
        return calls() - before

    eventually(lambda: calls_for_a_run() == 0)
