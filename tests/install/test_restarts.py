"""Starting and stopping replicas while the API server is calling them."""

import asyncio
import json
import urllib.error

import pytest

from tests.install import wire
from tests.install.load import attempt, load
from tests.support.helpers import eventually
from webhook.sandbox import balancer
from webhook.sandbox.cluster import Sandbox


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("restarts"), replica_count=2) as running:
        yield running


def why_unready(replica):
    try:
        replica.probe("/readyz")
    except urllib.error.HTTPError as error:
        return error.read().decode()
    return ""


def test_a_rolling_restart_loses_no_request(box):
    """The test plays the Deployment controller: a new replica is ready before an old one is told to stop."""
    while len(box.live_replicas()) < 2:  # another test may have ended one
        box.start_replica()
    eventually(lambda: not attempt(box.api))
    old = box.live_replicas()
    with load(box, dry_run=False, pause=0.05) as writes:
        for replica in old:
            box.start_replica()
            replica.process.terminate()
            eventually(lambda replica=replica: "shutting down" in why_unready(replica))
            assert replica.probe("/healthz") == "ok\n"
            writes.let_pass(5)
        assert [replica.process.wait(30) for replica in old] == [0] * len(old)
    eventually(lambda: box.metric("fluxward_leader") == 1)
    assert not [line for replica in old for line in wire.log_lines(replica) if line["level"] == "error"]


def test_a_review_that_crosses_the_end_of_an_idle_connection_is_retried(box, monkeypatch):
    """The link holds back whatever the old replica sends last, until a review is on its way to it."""
    leaving = box.start_replica("--shutdown-delay=0s")
    relay, held, crossed = balancer._relay, [], []

    async def slow_relay(reader, writer):
        near = writer.get_extra_info("peername")[1] != leaving.port

        class Holding:
            async def read(self, size):
                data = await reader.read(size)
                if near and stopping:
                    held.append(data)
                    while not crossed:  # noqa: ASYNC110
                        await asyncio.sleep(0.01)
                elif stopping and data:
                    crossed.append(data)
                return data

        await relay(Holding(), writer)

    stopping = False
    monkeypatch.setattr(balancer, "_relay", slow_relay)
    box.balancer.ports = [leaving.port]
    for replica in box.live_replicas():
        if replica is not leaving:
            replica.process.end()
    eventually(lambda: not attempt(box.api))
    staying = box.start_replica()
    monkeypatch.setattr(balancer, "_relay", relay)
    box.balancer.ports = [staying.port]

    stopping = True
    leaving.process.terminate()
    eventually(lambda: held)
    assert attempt(box.api) == ""
    assert crossed
    assert leaving.process.wait(30) == 0


def test_a_review_that_is_still_arriving_is_answered(box):
    replica = box.start_replica("--shutdown-delay=0s")
    request = {"uid": "slow", "kind": {"group": "", "version": "v1", "kind": "Pod"}, "operation": "CREATE"}
    body = json.dumps({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request})
    slow, idle = wire.connect(replica, box.api), wire.connect(replica, box.api)
    idle.connect()
    slow.request(
        "POST", "/validate", body[:9], {"Content-Type": "application/json", "Content-Length": len(body)}
    )
    replica.process.terminate()
    assert idle.sock.recv(1000).startswith(b"HTTP/1.1 503")
    idle.close()
    slow.send(body[9:].encode())
    response = slow.getresponse()
    assert response.headers["Connection"] == "close"
    assert json.load(response)["response"] == {"uid": "slow", "allowed": True}
    assert replica.process.wait(30) == 0


def test_a_replica_that_is_still_starting_stops_cleanly(box, tmp_path):
    replica = box.start_replica(f"--tls-dir={tmp_path}", "--shutdown-delay=10m", wait=False)
    eventually(lambda: "tls.crt is missing" in why_unready(replica))
    assert replica.metric("fluxward_ready") == 0
    replica.process.terminate()
    assert replica.process.wait(30) == 0


def test_sigterm_during_the_imports_is_handled(box):
    """As a container's first process, it would otherwise ignore the signal and go on to start."""
    script = (
        "import os, runpy, sys;"
        "sys.addaudithook(lambda event, about: event == 'import' and about[0] == 'aiohttp'"
        " and os.kill(os.getpid(), 15));"
        "runpy.run_module('webhook', run_name='__main__')"
    )
    assert box.start_replica(wait=False, python=["-c", script]).process.wait(30) == 0
