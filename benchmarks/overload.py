"""Kustomization latency during a storm of 400 kB dashboards, and what a flood past capacity does."""

import http.client
import json
import multiprocessing
import ssl
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from benchmarks.machine import fresh_sandbox, megabytes, percentile, progress
from benchmarks.report import Row
from benchmarks.reviews import HEADERS, adding_edge, send
from tests.support.direct import Direct, review
from webhook.model.kube.raw import Json
from webhook.sandbox.api import Api
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.control_plane import WITHOUT_NATIVE_POLICIES
from webhook.sandbox.processes import LOOPBACK
from webhook.sandbox.samples import dashboard, kustomization
from webhook.sandbox.storm import resync, status_at, synced

_SIZE, _SECONDS, _TURNS = 400_000, 5, 3
# 300 such dashboards at a 60 s resync. Much more and two cores measure only the API server's own queue.
_PER_SECOND = 5
_STORM_CONNECTIONS, _FLOOD_CONNECTIONS = 8, 400


def run() -> list[Row]:
    progress("overload: storms of 400 kB dashboards")
    spawn = multiprocessing.get_context("spawn")
    with (
        fresh_sandbox(api_server_flags=WITHOUT_NATIVE_POLICIES) as sandbox,
        ProcessPoolExecutor(1, spawn) as elsewhere,
    ):
        sandbox.api.apply(kustomization("default/base")).checked()
        stored = synced(sandbox.api, dashboard("default/large", _SIZE))
        plane, direct, pid = sandbox.plane, Direct(sandbox), sandbox.replicas[0].process.pid
        body = json.dumps(
            review(stored | {"status": status_at(1)}, stored, subResource="status", dryRun=False)
        ).encode()
        elsewhere.submit(_flood, direct.port, direct.authority, body, 1, 0.5).result()
        rows = [
            _compare(
                f"p99 of a write through the API server, {_PER_SECOND} status writes a second",
                lambda: list(_through_api_server(sandbox)),
                lambda: elsewhere.submit(_resyncs, plane.port, plane.ca, plane.token, stored),
            ),
            _compare(
                "p99 of a review at the replica, status reviews as fast as it takes them",
                lambda: _at_replica(direct),
                lambda: elsewhere.submit(
                    _flood, direct.port, direct.authority, body, _STORM_CONNECTIONS, _SECONDS
                ),
            ),
        ]
        before = megabytes(pid)
        flood = elsewhere.submit(
            _flood, direct.port, direct.authority, body, _FLOOD_CONNECTIONS, 2 * _SECONDS
        )
        answered = len(_at_replica(direct))
        statuses, peak = flood.result(), megabytes(pid, "VmHWM")
        shed = int(sandbox.metric("fluxward_refused_requests_total", code="503"))
    outcome = f"{statuses[200]:,} answered, {shed:,} shed; {answered:,} other reviews all answered"
    return [
        *rows,
        Row(
            f"A flood on {_FLOOD_CONNECTIONS} connections",
            outcome,
            "",
            "shed to fail-open",
            shed > 0,
        ),
        Row(
            "Peak memory in that flood",
            f"{peak:.0f} MB",
            f"before it {before:.0f} MB",
            "bounded (256 MB)",
            peak < 256,
        ),
    ]


def _compare(
    measure: str, probe: Callable[[], list[float]], storm: Callable[[], Future[Counter[int]]]
) -> Row:
    calm: list[float] = []
    stormy: list[float] = []
    for _ in range(_TURNS):
        calm += probe()
        raging = storm()
        stormy += probe()
        raging.result()
    ours, beside = percentile(stormy, 0.99) * 1e3, percentile(calm, 0.99) * 1e3
    return Row(
        measure,
        f"{ours:.1f} ms",
        f"no storm {beside:.1f} ms: {ours / beside:.1f}x",
        "within 3x",
        ours <= 3 * beside,
    )


def _through_api_server(sandbox: Sandbox) -> Iterator[float]:
    end = time.monotonic() + _SECONDS
    while time.monotonic() < end:
        obj, began = kustomization(f"default/app-{time.time_ns()}", "base"), time.perf_counter()
        sandbox.api.apply(obj).checked()
        yield time.perf_counter() - began
        time.sleep(0.01)


def _at_replica(direct: Direct) -> list[float]:
    times: list[float] = []
    end, bodies = time.monotonic() + _SECONDS, [adding_edge(kustomization("default/app"), "base")] * 10
    with closing(direct.connect()) as connection:
        connection.connect()
        while time.monotonic() < end:
            times += send(connection, "/validate", bodies, gap=0.01)
    return times


def _resyncs(port: int, ca: Path, token: str, stored: Json) -> Counter[int]:
    api, began = Api(port, ca, token), time.monotonic()
    for number in range(_SECONDS * _PER_SECOND):
        time.sleep(max(0, began + number / _PER_SECOND - time.monotonic()))
        stored = resync(api, stored, status_at(1))
    return Counter()


def _flood(port: int, authority: str, body: bytes, connections: int, seconds: float) -> Counter[int]:
    """How many answers had each status."""
    context, end = ssl.create_default_context(cadata=authority), time.monotonic() + seconds

    def pour(_: int) -> Counter[int]:
        statuses: Counter[int] = Counter()
        with closing(http.client.HTTPSConnection(LOOPBACK, port, context=context, timeout=30)) as connection:
            while time.monotonic() < end:
                try:
                    connection.request("POST", "/mutate/status", body, HEADERS)
                    response = connection.getresponse()
                    response.read()
                    statuses[response.status] += 1
                except (ConnectionError, ssl.SSLError):
                    connection.close()  # a review that is shed has its connection closed under it
        return statuses

    with ThreadPoolExecutor(connections) as pool:
        return sum(pool.map(pour, range(connections)), Counter())
