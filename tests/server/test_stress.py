"""Seeded abuse of every route, with the replica under a memory cap: no crash, no hang, no invalid patch."""

import base64
import copy
import json
import random
import resource
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from functools import partial

import jsonpatch
import pytest

from tests.support.direct import Direct, review
from tests.support.helpers import eventually
from webhook.model.names import DEPENDENCY_MODE, WINDOW_LABEL
from webhook.sandbox import samples
from webhook.sandbox.storm import status_at

ROUTES = ("/mutate", "/validate", "/mutate/status")
# On allocated memory, and below the Deployment's limit.
MEMORY_CAP = 384 * 2**20
WRONG = [None, True, -1, 2**70, 1.5, "", "x" * 300, "a/b~\n", "\ud800", [], [[]], [None], {}, {"name": {}}]

RELAXED = {DEPENDENCY_MODE: "settled,b=once"}
STATUS = {"conditions": [{"type": "Ready", "status": "True"}], "history": [{"status": "deployed"}]}
SOUND = [
    samples.kustomization("stress/a", "b", "other/c", annotations=RELAXED) | {"status": STATUS},
    samples.helm_release("stress/a", "b", annotations=RELAXED, valuesFrom=[{"kind": "Secret", "name": "v"}]),
    samples.dashboard("stress/d", resyncPeriod="1m") | {"status": status_at(0)},
    samples.provider("stress/p", labels={WINDOW_LABEL: "w"}, schedule=[{"cron": "", "window": "1h"}]),
    samples.policy(graph={"maxDepth": 3}, windows={"w": [{"cron": "@daily"}]}, overrides=[{"lint": {}}]),
]


@pytest.fixture(scope="module")
def capped(sandbox):
    """A replica that the API server does not use. It must come through alive and with no bug counted."""
    replica = sandbox.start_replica("--shutdown-delay=0", wait=False)
    sandbox.balancer.ports.remove(replica.port)
    replica.wait_ready()
    if sys.platform == "linux":
        resource.prlimit(replica.process.pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    yield replica
    replica.process.stop()


@pytest.fixture
def direct(sandbox, capped):
    client = Direct(sandbox, capped.port)
    yield client
    assert "patch" in client.ask("/mutate", review(SOUND[0]))
    assert capped.metric("fluxward_internal_errors_total") == 0, capped.process.log.read_text()[-3000:]
    assert '"level": "error"' not in capped.process.log.read_text()


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def begin(direct, route, length, start=b""):
    connection = direct.connect()
    connection.putrequest("POST", route)
    connection.putheader("Content-Type", "application/json")
    connection.putheader("Content-Length", str(length))
    connection.endheaders(start)
    return connection


@pytest.mark.parametrize("route", ROUTES)
def test_wrongly_typed_and_truncated_bodies(direct, route):
    rng = random.Random(route)
    with closing(direct.connect()) as connection:
        for _ in range(700):
            obj = rng.choice(SOUND)
            subresource = "status" if route.endswith("status") else ""
            sent = json.loads(json.dumps(review(obj, rng.choice([None, obj]), subResource=subresource)))
            for holder, key in rng.sample(list(places(sent)), 2):
                holder[key] = copy.deepcopy(rng.choice(WRONG))
            body = json.dumps(sent).encode()
            body = body[: rng.randrange(len(body))] if rng.random() < 0.1 else body
            connection.request("POST", route, body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            answer = response.read()
            assert response.status in (200, 400), body
            if response.status == 200 and (patch := json.loads(answer)["response"].get("patch")):
                patched = jsonpatch.apply_patch(
                    sent["request"]["object"], json.loads(base64.b64decode(patch))
                )
                assert isinstance(patched["metadata"].get("annotations", {}), dict)


@pytest.mark.parametrize("route", ROUTES)
def test_deep_nesting(direct, route):
    body = json.dumps(review(samples.helm_release("stress/a", values="@")))
    for depth, status in ((900, 200), (9_000, 200), (200_000, 400)):
        assert direct.post(route, body.replace('"@"', "[" * depth + "]" * depth).encode())[0] == status


@pytest.mark.parametrize("route", ROUTES)
def test_a_body_of_countless_tiny_values_is_refused_before_it_fills_the_memory(direct, route):
    def answer_in_time():
        """A status write gets one second to arrive, which a busy machine can miss."""
        status, answer = direct.post(route, b"[" + b"{}," * 10_000_000 + b"{}]")
        return status != 408 and (status, "more values" in answer)

    assert eventually(answer_in_time, 120) == (413, True)


@pytest.mark.parametrize("route", ROUTES)
def test_slow_clients_time_out_and_hold_up_nobody(direct, route):
    with ExitStack() as stack:
        slow = [
            stack.enter_context(closing(begin(direct, f"{route}?timeout=2s", 500_000, b"{")))
            for _ in range(40)
        ]
        assert direct.ask("/validate", review(SOUND[0]))["allowed"]
        assert {connection.getresponse().status for connection in slow} <= {408, 503}


@pytest.mark.parametrize("route", ROUTES)
def test_dropped_connections_give_back_what_they_held(direct, route):
    for _ in range(12):
        with suppress(OSError):
            begin(direct, route, 30 * 2**20, b" " * 8 * 2**20).close()
    # The routes share the buffer. The status route also has a turn to give back, and only a second to read.
    eventually(partial(is_answered, direct, "/mutate", 30 * 2**20), 120, "room in the buffer")
    eventually(partial(is_answered, direct, route, 2**17), 120, "a turn")


def large_review(size):
    return json.dumps(review(samples.helm_release("stress/a", values={"x": "x" * size}))).encode()


def is_answered(direct, route, size):
    return direct.post(route, large_review(size))[0] == 200


def test_a_flood_of_large_reviews_is_shed(direct, capped):
    def status_of(body):
        """The replica closes the connection of a refused client that is slow to send the rest."""
        with suppress(OSError):
            return direct.post("/mutate", body)[0]

    shed = partial(capped.metric, "fluxward_refused_requests_total", code="503")
    before = shed()
    with ThreadPoolExecutor(16) as pool:
        assert set(pool.map(status_of, [large_review(30 * 2**20)] * 16)) <= {200, 408, 503, None}
    assert shed() > before
