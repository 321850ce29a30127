"""Holds while no replica runs, across a change of leader, and when fluxward is switched off or removed."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.flux_writes import replay
from tests.support.helpers import annotations, eventually, flux, set_policy
from tests.support.holds import (
    NIGHT,
    freeze,
    hold_on,
    install,
    is_suspended,
    play,
    shut,
    wait_held,
    wait_released,
)
from webhook.cli.main import main
from webhook.model.kube.duration import parse_time
from webhook.model.names import ALLOWED, FIELD_MANAGER, HELD, REQUESTED_AT, WINDOW_LABEL
from webhook.model.stored.hold import Hold
from webhook.rules.holds.deletion import prune_request
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox


@pytest.fixture
def sandbox(tmp_path):
    with Sandbox(tmp_path) as running:
        set_policy(running, {"windows": {"night": shut()}})
        yield running


@pytest.fixture
def fluxward(sandbox, capsys):
    def run(*arguments):
        status = main([*arguments, f"--kubeconfig={sandbox.plane.kubeconfig}"])
        return status, "".join(capsys.readouterr())

    return run


def stop(sandbox):
    for replica in sandbox.live_replicas():
        replica.process.stop()


def assert_refused(reply, hook="hold-guard"):
    assert (reply.status, f'failed calling webhook "{hook}.fluxward.io"' in reply.message) == (500, True)


def test_an_outage_keeps_holds_refuses_what_would_lift_one_and_ends_in_the_right_state(
    sandbox, api, new_namespace, fluxward
):
    ns, ending, beginning = (new_namespace() for _ in range(3))
    app, pruning = (
        install(api, samples.kustomization(f"{ns}/{name}", labels=NIGHT)) for name in ("app", "b")
    )
    deleted = install(api, samples.helm_release(f"{ns}/web", labels=NIGHT))
    thawed, frozen = (install(api, samples.kustomization(f"{name}/app")) for name in (ending, beginning))
    set_policy(sandbox, {"windows": {"night": shut()}, "freezes": [freeze(ending)]})
    wait_held(api, app, pruning, deleted, thawed)
    stop(sandbox)
    freezes = [freeze(ending, ends=1), freeze(beginning, begins=1, name="next")]
    api.apply(samples.policy(windows={"night": shut()}, freezes=freezes)).checked()

    assert replay(api, "apply", app).ok
    for name in ("flux-suspend", "apply-suspend-true"):
        assert_refused(replay(api, name, app), "suspension")
    assert_refused(api.patch(app, {}, manager="flux-operator-ctl"), "suspension")
    assert flux(api, "flux-operator").patch(app, {}, manager="").ok
    manifest = json.dumps(samples.kustomization(f"{ns}/app", labels=NIGHT, suspend=True))
    assert "suspension.fluxward.io" in sandbox.plane.kubectl("apply", "-f-", stdin=manifest).stderr
    assert api.apply(samples.kustomization(f"{ns}/labelled", labels={WINDOW_LABEL: "night"})).ok
    for name in ("apply-suspend-false", "flux-resume"):
        assert_refused(replay(api, name, app))
    allowance = {ALLOWED: json.dumps({"until": freeze(ns)["until"]})}
    for marks in ({HELD: None}, allowance):
        assert_refused(api.patch(app, {"metadata": {"annotations": marks}}))
    assert_refused(api.create(samples.kustomization(f"{ns}/forged", annotations=allowance)))
    assert api.delete(deleted).ok
    assert_refused(replay(api, "helmrelease-finalizer", deleted))
    # Until Flux has shown that it saw the object unsuspended, the guard keeps its finalizer.
    unsuspended = api.patch(pruning, {"spec": {"suspend": None}}, manager=FIELD_MANAGER)
    assert unsuspended.ok and api.delete(pruning).ok
    assert_refused(replay(api, "kustomization-finalizer", pruning))
    echo = {"lastHandledReconcileAt": prune_request(1)[REQUESTED_AT]}
    api.patch(pruning, {"status": echo}, subresource="status").checked()
    assert replay(api, "kustomization-finalizer", pruning).ok
    copy = samples.kustomization(
        f"{ns}/copy", labels=NIGHT, suspend=True, annotations={HELD: Hold("night").encode()}
    )
    assert api.create(copy).ok

    eventually(lambda: time.time() > parse_time(freezes[1]["from"]))
    assert (bool(hold_on(api, thawed)), hold_on(api, frozen)) == (True, None)
    said = fluxward("windows")[1]
    assert f"{ending}/app should be released" in said
    assert f'{beginning}/app should be held by freeze "next"' in said

    sandbox.start_replica()
    wait_held(api, frozen)
    wait_released(api, thawed, copy)
    eventually(lambda: not is_suspended(api, deleted))
    assert [is_suspended(api, obj) for obj in (app, thawed, copy)] == [True, False, False]

    successor = sandbox.start_replica()
    versions = [api.get(obj).body["metadata"]["resourceVersion"] for obj in (app, frozen)]
    sandbox.live_replicas()[0].process.stop()
    eventually(lambda: successor.metric("fluxward_holds", state="held") == 2)
    assert [api.get(obj).body["metadata"]["resourceVersion"] for obj in (app, frozen)] == versions


def held_three(api, ns):
    """The user has suspended the second too."""
    objects = [install(api, samples.kustomization(f"{ns}/{name}", labels=NIGHT)) for name in ("a", "b", "c")]
    wait_held(api, *objects)
    replay(api, "flux-suspend", objects[1]).checked()
    return objects


@pytest.fixture
def no_flux(monkeypatch):
    """Nothing here echoes a request, so a command waits out its time for an object that is being deleted."""
    monkeypatch.setattr("webhook.cluster.holds.release.LONGEST_ORDERING", 1)


def assert_released(api, objects):
    stored = [api.get(obj).checked() for obj in objects]
    assert [obj["spec"].get("suspend", False) for obj in stored] == [False, True, False]
    assert [name for obj in stored for name in (HELD, ALLOWED) if name in annotations(obj)] == []


def test_breaking_the_glass_releases_every_hold_with_no_pod(sandbox, api, ns, fluxward, no_flux):
    kept = install(api, samples.kustomization(f"{ns}/kept", labels=NIGHT))
    wait_held(api, kept)
    objects = held_three(api, ns)
    stop(sandbox)
    api.delete(objects[2]).checked()
    # The manual's way to suspend a held object during an outage.
    result = sandbox.plane.kubectl(
        "annotate", "kustomization/kept", f"--namespace={ns}", f"{HELD}-", "--field-manager=fluxward"
    )
    assert result.returncode == 0, result.stderr
    status, said = fluxward("allow", "ks/a", f"--namespace={ns}", "--for=1h", "--reason=incident")
    assert (status, "no fluxward replica saw it" in said) == (2, True)

    status, said = fluxward("break-glass")
    assert (status, "Released 3 holds" in said) == (0, True)
    assert_released(api, objects)
    assert is_suspended(api, kept)
    assert "The glass is broken" in fluxward("windows")[1]


def test_a_suspension_that_git_gained_during_the_hold_outlasts_the_glass(sandbox, api, ns, fluxward):
    app = samples.kustomization(f"{ns}/app")
    replay(api, "apply", app, dry_run=False).checked()
    wait_held(api, install(api, app))
    stop(sandbox)
    parent = install(api, samples.kustomization(f"{ns}/parent"))
    api.patch(parent, {"spec": {"interval": "2h"}}).checked()  # so it has yet to apply

    def is_asked_to_apply():
        return any(
            item["manager"].startswith("kubectl") for item in api.get(app).body["metadata"]["managedFields"]
        )

    with ThreadPoolExecutor() as pool:
        command = pool.submit(fluxward, "break-glass")
        eventually(lambda: is_asked_to_apply() and replay(api, "apply-suspend-true", app, dry_run=False).ok)
        play(api, parent)
        assert command.result()[0] == 0
    assert (is_suspended(api, app), hold_on(api, app)) == (True, None)
    assert "suspend" not in replay(api, "apply", app, dry_run=False).checked()["spec"]


def test_uninstall_asks_and_then_releases_every_hold(api, ns, fluxward, monkeypatch):
    objects, questions = held_three(api, ns), []
    monkeypatch.setattr("builtins.input", lambda question: questions.append(question) or "n")
    for flags in ([], ["--keep-windows"]):
        assert fluxward("uninstall", *flags)[0] == 1
        assert "3 holds" in questions.pop()
    assert hold_on(api, objects[0])

    monkeypatch.setattr("builtins.input", lambda _: "y")
    assert fluxward("uninstall")[0] == 0
    assert_released(api, objects)
