"""The waker's pace, on a fake clock and a real API server.

Only the test's own cache has the statuses, so the sandbox's leader leaves these objects alone.
"""

import pytest

from tests.support.helpers import annotations
from tests.waits.states import ready, status_for, waiting
from webhook.controllers.waker import Waker
from webhook.model.names import REQUESTED_AT, REQUEUE_AFTER
from webhook.rules.wake.pacing import read_wakeup
from webhook.sandbox.samples import kustomization


@pytest.fixture
def rig(connected_rig):
    connected_rig.start(Waker)
    return connected_rig


def report(rig, live, status):
    """As Flux does after a run, which handles the latest request."""
    handled = {"lastHandledReconcileAt": annotations(live).get(REQUESTED_AT, "")}
    rig.put(live | {"status": status_for(live, status) | handled})


def test_repeats_keep_the_least_gap_and_back_off_until_one_helps(rig, api, ns):
    def run(status):
        live = api.get(app).checked()
        report(rig, live, status)
        rig.wait(0.1)
        return read_wakeup(annotations(api.get(app).checked())[REQUESTED_AT]).streak

    rig.lead()
    app = api.apply(kustomization(f"{ns}/app", "db", annotations={REQUEUE_AFTER: "100ms"})).checked()
    report(rig, api.apply(kustomization(f"{ns}/db")).checked(), ready())
    assert [run(waiting()) for _ in range(40)][-1] == 4
    assert rig.times_of("PATCH") == [0, 0.2, 0.6, 1.4]

    run(ready())
    assert run(waiting()) == 1
    assert len(rig.times_of("PATCH")) == 5


def test_a_crowd_is_woken_a_hundred_at_once_and_then_twenty_a_second(rig, api, ns):
    rig.lead()
    crowd = [api.apply(kustomization(f"{ns}/app-{number}", "db")).checked() for number in range(140)]
    for obj in crowd:
        report(rig, obj, waiting())
    report(rig, api.apply(kustomization(f"{ns}/db")).checked(), ready())
    rig.wait(600)
    assert rig.times_of("PATCH") == [0] * 100 + [number / 20 for number in range(1, 41)]
    for obj in crowd:
        assert REQUESTED_AT in annotations(api.get(obj).checked())
        api.delete(obj)


def test_a_wait_is_ended_only_while_the_replica_leads(rig, api, ns):
    first, second = (api.apply(kustomization(f"{ns}/{name}", "db")).checked() for name in ("first", "second"))
    report(rig, api.apply(kustomization(f"{ns}/db")).checked(), ready())
    report(rig, first, waiting())
    rig.wait(600)
    rig.lead()
    rig.wait(600)
    rig.parts.causes.forget()
    report(rig, second, waiting())
    rig.wait(600)
    rig.lead()
    rig.wait(0)
    assert [round(at) for name in ("first", "second") for at in rig.times_of("PATCH", name)] == [600, 1800]
