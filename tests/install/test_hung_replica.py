"""The API server keeps idle connections to a replica, also after that has left the Service."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from tests.install import wire
from tests.install.load import attempt, load
from tests.support.helpers import eventually
from webhook.sandbox.cluster import Sandbox

pytestmark = pytest.mark.skipif(not Path("/proc/self/task").is_dir(), reason="reads processes from /proc")


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("hung"), replica_count=2) as running:
        yield running


@contextmanager
def stopped(replica):
    replica.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        replica.process.send_signal(signal.SIGCONT)


def children(replica):
    pid = replica.process.pid
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def reviews(replica):
    return replica.metric("fluxward_review_duration_seconds_count", hook="validate")


def test_once_a_stopped_replica_has_left_the_service_the_other_answers_every_write(box):
    hung, healthy = box.replicas[:2]
    before = reviews(hung)
    with load(box, writers=8, pause=0, dry_run=False):
        eventually(lambda: reviews(hung) > before + 10)
    with stopped(hung):
        eventually(lambda: hung.port in box.balancer.unready, 90)
        with ThreadPoolExecutor(5) as pool:
            assert list(pool.map(lambda _: attempt(box.api, dry_run=False), range(5))) == [""] * 5
    before = reviews(hung)
    eventually(lambda: hung.port not in box.balancer.unready)
    healthy.process.end()
    eventually(lambda: not attempt(box.api) and reviews(hung) > before)


def test_a_watchdog_that_died_is_replaced_and_learns_of_the_open_connections(box):
    replica = box.replicas[0]
    with closing(wire.connect(replica, box.api)) as idle:
        idle.request("GET", "/")
        idle.getresponse().read()
        (first,) = children(replica)
        os.kill(first, signal.SIGKILL)
        eventually(lambda: set(children(replica)) - {first})
        replica.probe("/healthz")
        idle.sock.settimeout(90)
        with stopped(replica):
            assert idle.sock.recv(1) == b""


def test_the_watchdog_lets_go_of_closed_connections_and_ends_with_its_replica(box):
    replica = box.start_replica(wait=False)
    box.balancer.ports.remove(replica.port)
    replica.wait_ready()
    (watchdog,) = eventually(lambda: children(replica))

    def sockets():
        return sum(path.is_socket() for path in Path(f"/proc/{watchdog}/fd").iterdir())

    connections = [wire.connect(replica, box.api) for _ in range(20)]
    for connection in connections:
        connection.connect()
    eventually(lambda: sockets() == 21)
    for connection in connections:
        connection.close()
    eventually(lambda: sockets() == 1)
    replica.process.end()
    command = Path(f"/proc/{watchdog}/cmdline")
    eventually(lambda: not command.exists() or not command.read_bytes())
