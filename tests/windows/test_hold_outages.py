"""Holds while no replica runs, across a change of leader, and when fluxward is switched off or removed."""

import json
import time

import pytest

from tests.support.flux_writes import replay
from tests.support.helpers import annotations, eventually, set_policy
from tests.support.holds import NIGHT, freeze, hold_on, install, is_suspended, shut, wait_held, wait_released
from webhook.cli.main import main
from webhook.model.duration import parse_time
from webhook.model.hold import Hold
from webhook.model.names import ALLOWED, HELD, WINDOW_LABEL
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


def assert_refused(reply):
    assert (reply.status, 'failed calling webhook "hold-guard.fluxward.io"' in reply.message) == (500, True)


def test_an_outage_keeps_holds_refuses_what_would_lift_one_and_ends_in_the_right_state(
    sandbox, api, new_namespace, fluxward
):
    ns, ending, beginning = (new_namespace() for _ in range(3))
    app = install(api, samples.kustomization(f"{ns}/app", labels=NIGHT))
    deleted = install(api, samples.helm_release(f"{ns}/web", labels=NIGHT))
    thawed, frozen = (install(api, samples.kustomization(f"{name}/app")) for name in (ending, beginning))
    set_policy(sandbox, {"windows": {"night": shut()}, "freezes": [freeze(ending)]})
    wait_held(api, app, deleted, thawed)
    stop(sandbox)
    freezes = [freeze(ending, ends=1), freeze(beginning, begins=1, name="next")]
    api.apply(samples.policy(windows={"night": shut()}, freezes=freezes)).checked()

    assert replay(api, "apply", app).ok
    assert replay(api, "flux-suspend", app).ok
    assert api.apply(samples.kustomization(f"{ns}/labelled", labels={WINDOW_LABEL: "night"})).ok
    for name in ("apply-suspend-false", "flux-resume"):
        assert_refused(replay(api, name, app))
    allowance = {ALLOWED: json.dumps({"until": freeze(ns)["until"]})}
    for marks in ({HELD: None}, allowance):
        assert_refused(api.patch(app, {"metadata": {"annotations": marks}}))
    assert_refused(api.create(samples.kustomization(f"{ns}/forged", annotations=allowance)))
    assert api.delete(deleted).ok
    assert_refused(replay(api, "helmrelease-finalizer", deleted))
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
    assert [is_suspended(api, obj) for obj in (app, deleted, thawed, copy)] == [True, True, False, False]

    successor = sandbox.start_replica()
    versions = [api.get(obj).body["metadata"]["resourceVersion"] for obj in (app, frozen)]
    sandbox.live_replicas()[0].process.stop()
    eventually(lambda: successor.metric("fluxward_holds", state="held") == 2)
    assert [api.get(obj).body["metadata"]["resourceVersion"] for obj in (app, frozen)] == versions


def held_three(api, ns):
    """One plain hold, one that the user has suspended too, and one whose deletion is under way."""
    objects = [install(api, samples.kustomization(f"{ns}/{name}", labels=NIGHT)) for name in ("a", "b", "c")]
    wait_held(api, *objects)
    replay(api, "flux-suspend", objects[1]).checked()
    api.delete(objects[2]).checked()
    return objects


def assert_released(api, objects):
    stored = [api.get(obj).checked() for obj in objects]
    assert [obj["spec"].get("suspend", False) for obj in stored] == [False, True, False]
    assert [name for obj in stored for name in (HELD, ALLOWED) if name in annotations(obj)] == []


def test_breaking_the_glass_releases_every_hold_with_no_pod(sandbox, api, ns, fluxward):
    objects = held_three(api, ns)
    stop(sandbox)
    status, said = fluxward("allow", "ks/a", f"--namespace={ns}", "--for=1h", "--reason=incident")
    assert (status, "no fluxward replica saw it" in said) == (2, True)

    status, said = fluxward("break-glass")
    assert (status, "Released 3 holds" in said) == (0, True)
    assert_released(api, objects)
    assert "The glass is broken" in fluxward("windows")[1]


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
