"""A replica loses the API server for a while, as others keep adding dependencies."""

import asyncio
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from benchmarks.list_memory import with_inventory
from benchmarks.machine import fresh_sandbox, progress, seed
from benchmarks.report import Row
from tests.support.direct import Direct, review
from webhook.model.kube.raw import text
from webhook.sandbox.balancer import Balancer
from webhook.sandbox.cluster import Sandbox, ServeProcess
from webhook.sandbox.processes import LOOPBACK, wait_for
from webhook.sandbox.samples import kustomization

_OBJECTS, _WRITERS = 1000, 6
_WRITE_GAP = 0.5
# The watch can often be resumed after the first. The second is long enough to need a list.
_CUTS = (1, 10)
# A replica that listed again and again would refuse within this time.
_SERVING = 20.0
_LONGEST = 180.0


class _Link(Balancer):
    """Carries one replica's connections to the API server."""

    def __init__(self, sandbox: Sandbox) -> None:
        super().__init__([sandbox.plane.port])
        self._writers: list[asyncio.StreamWriter] = []
        self._down_until = 0.0
        self.kubeconfig = sandbox.state / "link.kubeconfig"
        config = json.loads(sandbox.account_kubeconfig.read_text())
        config["clusters"][0]["cluster"]["server"] = f"https://{LOOPBACK}:{self.port}"
        self.kubeconfig.write_text(json.dumps(config))

    def cut(self, seconds: float) -> None:
        self._down_until = time.monotonic() + seconds
        for writer in list(self._writers):
            self._loop.call_soon_threadsafe(writer.transport.abort)

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if time.monotonic() < self._down_until:
            writer.transport.abort()
            return
        self._writers.append(writer)
        await super().serve(reader, writer)


def run() -> list[Row]:
    progress(f"reconnect: {_OBJECTS:,} Kustomizations with 2,000 inventory entries")
    with fresh_sandbox(replica_count=0, balanced=True) as sandbox, closing(_Link(sandbox)) as link:
        seed(sandbox, (with_inventory(f"default/large-{i}") for i in range(_OBJECTS)))
        replicas = [
            sandbox.start_replica(*flags, wait=False) for flags in ([], [f"--kubeconfig={link.kubeconfig}"])
        ]
        sandbox.balancer.ports.remove(replicas[1].port)
        wait_for("the replicas", lambda: all(replica.probe("/readyz") for replica in replicas), 600, 1)
        sandbox.wait_for_hooks()
        # The API server can take long to send events after such a list. Until it does, no replica is ahead.
        sandbox.api.apply(kustomization("default/canary")).checked()
        wait_for(
            "the watches",
            lambda: all(replica.metric("fluxward_objects") > _OBJECTS for replica in replicas),
            600,
            1,
        )
        progress("reconnect: cutting one replica off")
        stop = threading.Event()
        with ThreadPoolExecutor(_WRITERS) as pool:
            writers = [pool.submit(_add_edges, sandbox, number, stop) for number in range(_WRITERS)]
            try:
                rows = [row for seconds in _CUTS for row in _cut_off(sandbox, replicas[1], link, seconds)]
            finally:
                stop.set()
            stored = sum(writer.result() for writer in writers)
    return [*rows, Row("Edges that the other replica admitted meanwhile", str(stored))]


def _add_edges(sandbox: Sandbox, number: int, stop: threading.Event) -> int:
    stored = 0
    while not stop.wait(_WRITE_GAP):
        stored += sandbox.api.apply(
            kustomization(f"default/writer-{number}", f"large-{stored % _OBJECTS}")
        ).ok
    return stored


def _cut_off(sandbox: Sandbox, replica: ServeProcess, link: _Link, seconds: int) -> list[Row]:
    """The replica has caught up once it denies a cycle through an edge that was stored during the cut."""
    direct, name = Direct(sandbox, replica.port), f"during-cut-{seconds}"
    probe = review(kustomization("default/canary", name))
    before = replica.metric("fluxward_watch_relists_total", kind="Kustomization")
    link.cut(seconds)
    restored = behind = time.monotonic() + seconds
    sandbox.api.apply(kustomization(f"default/{name}", "canary")).checked()
    while time.monotonic() < min(behind + _SERVING, restored + _LONGEST):
        if "dependency cycle" not in text(direct.ask("/validate", probe), "status", "message"):
            behind = max(behind, time.monotonic())
        time.sleep(0.5)
    lists = replica.metric("fluxward_watch_relists_total", kind="Kustomization") - before
    recovered = lists <= 1 and behind + _SERVING <= restored + _LONGEST
    return [
        Row(
            f"Lists after a cut of {seconds} s", f"{lists:.0f}", "", "at most one, then it serves", recovered
        ),
        Row("From the end of that cut until it judges new edges again", f"{behind - restored:.0f} s"),
    ]
