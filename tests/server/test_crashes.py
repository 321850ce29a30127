"""A crash in a hook follows that hook's failurePolicy, and the log says what was raised."""

import asyncio
import json
import logging
from types import SimpleNamespace

import pytest
import yaml

from tests.support.direct import review
from tests.support.release import ROOT
from webhook.admission.hooks.graph import GraphHook
from webhook.admission.hooks.hold import HoldHook
from webhook.admission.hooks.hold_guard import HoldGuardHook
from webhook.admission.hooks.mutate import MutateHook
from webhook.admission.hooks.policy import PolicyHook
from webhook.admission.hooks.status import FluxStatusHook
from webhook.admission.hooks.window import WindowHook
from webhook.admission.hooks.window_name import WindowNameHook
from webhook.admission.reviews import reviewers_by_path
from webhook.cluster.client import ApiError
from webhook.cluster.tasks import keep_running
from webhook.model.kube.review import AdmissionReview
from webhook.rules.policy import Policy, parse_policy
from webhook.sandbox import samples
from webhook.server import logs, metrics

KUSTOMIZATION = samples.kustomization("n/a", "b")
REVIEWS = {
    MutateHook: review(KUSTOMIZATION),
    FluxStatusHook: review(KUSTOMIZATION, KUSTOMIZATION, subResource="status"),
    GraphHook: review(KUSTOMIZATION),
    WindowHook: review(samples.provider("n/p")),
    WindowNameHook: review(KUSTOMIZATION),
    HoldHook: review(KUSTOMIZATION),
    HoldGuardHook: review(KUSTOMIZATION),
    PolicyHook: review(samples.policy()),
}


def answer_after_crash(hook_class, registered="", **spec):
    async def crash(write):
        raise KeyError

    hooks = [object.__new__(each) for each in REVIEWS]
    for hook in hooks:
        hook.services = SimpleNamespace(batches=SimpleNamespace(under_own_policy=lambda write: write))
    next(hook for hook in hooks if isinstance(hook, hook_class)).review = crash
    policies = SimpleNamespace(current=Policy(parse_policy({"spec": spec})))
    reviewer = reviewers_by_path(hooks, policies, None, lambda _: registered)[hook_class.path]
    return asyncio.run(reviewer.answer(AdmissionReview.model_validate(REVIEWS[hook_class]).request, 1))


@pytest.mark.parametrize(
    ("hook", "spec", "allowed"),
    [
        (MutateHook, {}, True),
        (FluxStatusHook, {}, True),
        (PolicyHook, {}, True),
        (GraphHook, {}, False),
        (GraphHook, {"lint": {"cycle": "warn"}}, False),
        (GraphHook, {"graph": {"action": "warn"}}, True),
        (WindowNameHook, {}, True),
        (HoldHook, {}, True),
        (HoldGuardHook, {}, False),
        (WindowHook, {}, False),
        (WindowHook, {"graph": {"action": "warn"}}, False),
        (WindowHook, {"auditOnly": True}, True),
    ],
)
def test_a_crash_follows_the_hooks_own_failure_policy(hook, spec, allowed, caplog):
    answer = answer_after_crash(hook, **spec)
    assert (answer.allowed, answer.patch) == (allowed, None)
    assert allowed or (answer.status.code, "Please retry" in answer.status.message) == (403, True)
    assert (caplog.records[0].exc_info[0], caplog.records[0].fields["hook"]) == (KeyError, hook.name)


def test_an_install_that_fails_open_does_so_after_a_crash_too():
    assert answer_after_crash(GraphHook, registered="Ignore").allowed


@pytest.mark.parametrize("hook", REVIEWS)
def test_each_hook_declares_what_the_manifests_ship(hook):
    configurations = yaml.safe_load_all((ROOT / "manifests/base/webhooks.yaml").read_text())
    [shipped] = [item for each in configurations for item in each["webhooks"] if item["name"] == hook.name]
    assert shipped["failurePolicy"] == hook.failure_policy
    assert shipped["clientConfig"]["service"]["path"] == hook.path


def log_of_a_loop_that_raises(error, caplog):
    async def faulty_task():
        raise error

    async def loop():
        async with asyncio.TaskGroup() as group:
            group.create_task(faulty_task())

    async def run():
        task = asyncio.create_task(keep_running("faulty", loop, pause=60))
        for _ in range(20):
            await asyncio.sleep(0)
        task.cancel()

    with caplog.at_level(logging.WARNING):
        asyncio.run(run())
    [record] = caplog.records
    return json.loads(logs._JsonFormatter().format(record))


def test_the_log_gives_the_exception_inside_a_task_group_without_its_text(caplog):
    line = log_of_a_loop_that_raises(KeyError("hunter2"), caplog)
    assert line["error"] == "KeyError"
    assert "in faulty_task" in line["traceback"]
    assert "hunter2" not in str(line)


def test_an_api_error_inside_a_task_group_is_not_counted_as_a_bug(caplog):
    before = metrics.ERRORS.labels("faulty")._value.get()
    line = log_of_a_loop_that_raises(ApiError(403, "forbidden"), caplog)
    assert (line["level"], line["message"]) == ("warning", "faulty: forbidden")
    assert metrics.ERRORS.labels("faulty")._value.get() == before


def test_hung_replicas_cost_a_reconcile_of_100_objects_under_a_minute():
    """Flux dry-runs four objects at a time, and each waits out the mutate hook."""
    mutating = next(yaml.safe_load_all((ROOT / "manifests/base/webhooks.yaml").read_text()))
    [hook] = [item for item in mutating["webhooks"] if item["name"] == MutateHook.name]
    assert 100 / 4 * hook["timeoutSeconds"] < 60
