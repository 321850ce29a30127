"""The queue, backoff, pacing and start of controllers, on a fake clock."""

import asyncio
from itertools import pairwise

import pytest

from tests.waits.states import stored
from webhook.cluster.client import ApiError
from webhook.controllers.base import CLUSTER, Again, Controller, limiter
from webhook.controllers.manager import find_controllers
from webhook.model.objects import Target
from webhook.sandbox.samples import kustomization
from webhook.server import metrics

A, B = Target("Kustomization", "n/a"), Target("Kustomization", "n/b")


async def nothing(_controller, _target):
    return None


def make(rig, work=nothing, targets=(CLUSTER,), **settings):
    """A controller that follows the cache, and notes when it reconciles what."""

    class Noting(Controller):
        name = "noting"

        async def start(self):
            Noting.running = self
            self.listen(self.cache.listeners, self.enqueue)

        def targets(self):
            return targets

        async def reconcile(self, target):
            Noting.calls.append((round(rig.seconds, 3), target))
            return await work(self, target)

    for name, value in {"calls": [], **settings}.items():
        setattr(Noting, name, value)
    return Noting


def times(controller, target=CLUSTER):
    return [at for at, reconciled in controller.calls if reconciled == target]


def gaps(moments):
    return [round(later - earlier, 3) for earlier, later in pairwise(moments)]


def test_many_changes_make_one_reconcile_and_none_follows_at_rest_or_after_the_stop(rig):
    rig.start(controller := make(rig, targets=()))
    for name in "abab":
        rig.put(stored(kustomization(f"n/{name}")))
    rig.wait(3600)
    assert controller.calls == [(0, A), (0, B)]
    rig.stop()
    assert rig.parts.cache.listeners == []


def test_a_change_during_a_reconcile_brings_one_more_afterwards(rig):
    async def slow(*_):
        await asyncio.sleep(10)

    rig.start(controller := make(rig, slow, [A]))
    for _ in range(3):
        rig.wait(1)
        rig.put(stored(kustomization(A.ref)))
    rig.wait(100)
    assert times(controller, A) == [0, 10]


def test_a_change_replaces_the_timer_that_the_last_reconcile_asked_for(rig):
    async def hourly(*_):
        return 3600

    rig.start(controller := make(rig, hourly, [A]))
    rig.wait(4000)
    rig.put(stored(kustomization(A.ref)))
    rig.wait(4000)
    assert times(controller, A) == [0, 3600, 4000, 7600]


@pytest.mark.parametrize("failure", [Again.WITH_BACKOFF, ApiError(500, "no"), KeyError("bug")])
def test_a_failure_backs_off_to_a_minute_spares_the_others_and_is_forgotten_after_a_success(rig, failure):
    async def work(_, target):
        if target == B or not failing:
            return None
        if isinstance(failure, Exception):
            raise failure
        return failure

    bugs, failing = metrics.ERRORS.labels("noting")._value, True
    before = bugs.get()
    rig.start(controller := make(rig, work, [A, B]))
    rig.wait(250)
    assert gaps(times(controller, A)) == [0.2, 0.4, 0.8, 1.6, 3.2, 6.4, 12.8, 25.6, 51.2, 60, 60]
    assert times(controller, B) == [0]
    assert bugs.get() - before == (12 if isinstance(failure, KeyError) else 0)

    failing = False
    rig.wait(60)
    failing, controller.calls = True, []
    rig.put(stored(kustomization(A.ref)))
    rig.wait(1)
    assert gaps(times(controller, A)) == [0.2, 0.4]


def test_a_new_policy_brings_every_target_back_and_the_same_one_does_not(rig):
    rig.start(controller := make(rig, targets=[A, B]))
    for audit_only in (True, True, False):
        rig.wait(10)
        rig.set_policy(auditOnly=audit_only)
    rig.wait(10)
    assert times(controller, A) == times(controller, B) == [0, 10, 30]


@pytest.mark.parametrize(("cost", "gap"), [(0.001, 1), (0.5, 25)])
def test_the_rest_holds_measured_work_to_its_share_of_a_core_until_something_is_urgent(rig, cost, gap):
    def step(_):
        rig.cpu += cost / 120

    async def work(controller, _):
        await controller.in_steps(map(step, range(120)))
        rig.cpu += 100  # a review's, while it waits for something
        return 0

    rig.start(controller := make(rig, work, cpu_share=0.02, shortest_rest=1))
    rig.wait(2.5 * gap)
    controller.running.queue.add(CLUSTER, urgent=True)
    rig.wait(0)
    assert gaps(times(controller)) == [gap, gap, gap / 2]


def test_other_tasks_get_their_turns_during_a_long_pass_and_a_long_queue(rig):
    done, seen = [], []

    async def review():
        while len(done) < 2000:
            seen.append(len(done))
            await asyncio.sleep(0)

    async def work(controller, target):
        if target == CLUSTER:
            controller.spawn(review())
            await controller.in_steps(map(done.append, range(1000)))
        else:
            done.append(target)

    rig.start(make(rig, work, [CLUSTER, *(Target("Kustomization", f"n/{i}") for i in range(1000))]))
    assert len(done) == 2000
    assert max(gaps([0, *seen, 2000])) <= 50


def test_a_limiter_lets_a_burst_through_and_then_keeps_its_rate(rig):
    writes, written = limiter(at_once=100, per_second=25), []

    async def work(*_):
        await writes.acquire()
        written.append(round(rig.seconds, 3))

    rig.start(make(rig, work, [Target("Kustomization", f"n/{i}") for i in range(200)]))
    rig.wait(10)
    assert written == [0] * 100 + [i / 25 for i in range(1, 101)]


def test_controllers_start_in_turn_and_a_slow_or_broken_one_holds_the_next_up_for_a_second(rig):
    def taking(seconds):
        return make(rig, lambda *_: asyncio.sleep(seconds))

    async def fail(_):
        raise ApiError(500, "no")

    controllers = [taking(0.25), taking(600), make(rig, start=fail), taking(0), taking(0)]
    rig.start(*controllers)
    rig.wait(10)
    assert list(map(times, controllers)) == [[0], [0.25], [], [2.25], [2.25]]


def test_a_new_leader_starts_with_the_holds_and_only_the_waker_runs_everywhere(rig):
    stray = make(rig)
    leaders = find_controllers(on_every_replica=False)
    assert [item.name for item in leaders[:2]] == ["holds", "causes"]
    assert stray not in leaders
    assert [item.name for item in find_controllers(on_every_replica=True)] == ["waker"]
