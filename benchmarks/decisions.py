"""Server CPU and latency for one graph decision, beside OPA and beside a handler that decides nothing."""

import json
import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.machine import cpu_seconds, fresh_sandbox, percentile, progress, seed
from benchmarks.report import Row
from benchmarks.reviews import adding_edge, send
from tests.support.direct import Direct, certificate_files
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.rules.graph.dependency_graph import Graph
from webhook.rules.graph.edges import Change, violation
from webhook.sandbox import tools
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.processes import LOOPBACK, free_port, wait_for
from webhook.sandbox.samples import kustomization

Edges = dict[str, list[str]]

_ROUNDS, _REVIEWS = 15, 400
_DENSE = "dense"
_WITH_OPA = ("1,000", "10,000")


@dataclass
class _Server:
    pid: int
    direct: Direct
    path: str
    bodies: list[bytes]
    cpu: list[float] = field(default_factory=list)
    times: list[float] = field(default_factory=list)

    def measure(self) -> None:
        connection = self.direct.connect()
        send(connection, self.path, self.bodies[:50])
        before = cpu_seconds(self.pid)
        self.times += send(connection, self.path, self.bodies)
        self.cpu.append((cpu_seconds(self.pid) - before) / len(self.bodies))
        connection.close()

    @property
    def micros(self) -> float:
        return median(self.cpu) * 1e6

    @property
    def p99(self) -> float:
        return percentile(self.times, 0.99) * 1e3


def layered(count: int, levels: int, fewest: int, most: int) -> Edges:
    """Each object depends on some of the level below."""
    rng, width = random.Random(count), count // levels
    rows = [[f"ns-{i % 20}/object-{level}-{i}" for i in range(width)] for level in range(levels)]
    edges: Edges = {ref: [] for ref in rows[0]}
    for row, below in zip(rows[1:], rows, strict=False):
        edges |= {ref: rng.sample(below, rng.randint(fewest, most)) for ref in row}
    return edges


def run() -> list[Row]:
    graphs = {f"{count:,}": layered(count, 5, 1, 3) for count in (1_000, 10_000, 100_000)}
    graphs[_DENSE] = layered(2_000, 40, 10, 10)
    ours: dict[str, _Server] = {}
    opa: dict[str, _Server] = {}
    with ExitStack() as stack:
        for name, edges in graphs.items():
            progress(f"decisions: loading the graph: {name}")
            sandbox = stack.enter_context(fresh_sandbox(replica_count=0))
            seed(sandbox, (kustomization(ref, *listed) for ref, listed in edges.items()))
            replica = sandbox.start_replica(wait=False)
            wait_for("the replica", partial(replica.probe, "/readyz"), 600, 1)
            bodies = list(_valid_writes(edges))
            ours[name] = _Server(replica.process.pid, Direct(sandbox), "/validate?timeout=10s", bodies)
            if name in _WITH_OPA:
                opa[name] = _start_opa(sandbox, edges, bodies)
                _check_both_deny_a_cycle(edges, ours[name], opa[name])
            if name == "1,000":
                empty = _start_empty_handler(sandbox, bodies)
        progress("decisions: measuring")
        for _ in range(_ROUNDS):
            for server in (empty, *ours.values(), *opa.values()):
                server.measure()
    return list(_rows(ours, opa, empty))


def _rows(ours: dict[str, _Server], opa: dict[str, _Server], empty: _Server) -> Iterator[Row]:
    for name in _WITH_OPA:
        us, them = ours[name], opa[name]
        bars = (("OPA", them.micros), ("fluxward", us.micros), ("empty handler", empty.micros))
        cpu = f"{us.micros:.0f} µs"
        beside, met = (
            f"OPA {them.micros:.0f} µs: {us.micros / them.micros:.2f}x",
            us.micros <= them.micros / 2,
        )
        yield Row(f"CPU a decision, {name} objects", cpu, beside, "at most 0.5x", met, bars, "µs")
        yield _within("The same, beside an empty handler", us, empty, "empty handler")
        yield Row(
            f"p99, {name} objects", f"{us.p99:.2f} ms", f"OPA {them.p99:.2f} ms", "lower", us.p99 < them.p99
        )
    yield _within("CPU a decision, 100,000 objects", ours["100,000"], ours["1,000"], "at 1,000")
    yield _within("CPU a decision, 40 levels and 19,500 edges", ours[_DENSE], ours["1,000"], "at 1,000")


def _within(measure: str, us: _Server, other: _Server, label: str) -> Row:
    ratio = us.micros / other.micros
    beside = f"{label} {other.micros:.0f} µs: {ratio:.2f}x"
    return Row(measure, f"{us.micros:.0f} µs", beside, "within 1.5x", ratio <= 1.5)


def _valid_writes(edges: Edges) -> Iterator[bytes]:
    """Random new edges, from anywhere to anywhere, of those that break no rule."""
    rng, refs, graph, count = random.Random(0), list(edges), Graph(edges), 0
    while count < _REVIEWS:
        ref, dependency = rng.sample(refs, 2)
        change = Change.between(KUSTOMIZATION, ref, tuple(edges[ref]), (*edges[ref], dependency))
        if change.added and not violation(graph, change, 50):
            count += 1
            yield adding_edge(kustomization(ref, *edges[ref]), dependency)


def _check_both_deny_a_cycle(edges: Edges, *servers: _Server) -> None:
    top, *_, bottom = Graph(edges).longest_chain()
    for server in servers:
        if server.direct.ask(server.path, adding_edge(kustomization(bottom), top))["allowed"]:
            raise RuntimeError("a server admitted a cycle, so the comparison would mean nothing")


def _pair(sandbox: Sandbox) -> Path:
    files, path = certificate_files(sandbox), sandbox.state / "pair.pem"
    path.write_bytes(files["tls.crt"] + files["tls.key"])
    return path


def _start(sandbox: Sandbox, name: str, command: list[str | Path], port: int, bodies: list[bytes]) -> _Server:
    process, direct = sandbox.processes.start(name, command), Direct(sandbox, port)

    def answers() -> bool:
        process.check_alive()
        return direct.post("/", bodies[0])[0] == 200

    wait_for(name, answers)
    return _Server(process.pid, direct, "/", bodies)


def _start_empty_handler(sandbox: Sandbox, bodies: list[bytes]) -> _Server:
    port = free_port()
    command: list[str | Path] = [sys.executable, "-m", "benchmarks.empty_handler", str(port), _pair(sandbox)]
    return _start(sandbox, "empty-handler", command, port, bodies)


def _start_opa(sandbox: Sandbox, edges: Edges, bodies: list[bytes]) -> _Server:
    port, pair, data = free_port(), _pair(sandbox), sandbox.state / "data.json"
    data.write_text(json.dumps({"edges": edges}))
    command: list[str | Path] = [
        *(tools.fetch("opa"), "run", "--server", f"--addr={LOOPBACK}:{port}", "--skip-version-check"),
        *(f"--tls-cert-file={pair}", f"--tls-private-key-file={pair}", "--log-level=error"),
        # Without this, OPA converts the whole graph on every query.
        "--optimize-store-for-read-speed",
        *(Path(__file__).with_name("cycle.rego"), data),
    ]
    return _start(sandbox, "opa", command, port, bodies)
