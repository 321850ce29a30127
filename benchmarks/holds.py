"""What holding and opening many objects costs the leader. Flux's statuses are replayed."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from benchmarks.machine import cpu_seconds, fresh_sandbox, megabytes, percentile, progress, seed
from benchmarks.report import Row
from benchmarks.reviews import adding_edge, send
from tests.support import recordings
from tests.support.direct import Direct
from webhook.model.kube.duration import format_time
from webhook.model.kube.raw import Json, integer, ref_of, text
from webhook.model.names import HELD, NAMESPACE
from webhook.model.stored.hold import Hold, stored_hold
from webhook.sandbox import samples
from webhook.sandbox.api import collection_of
from webhook.sandbox.cluster import Sandbox, ServeProcess
from webhook.sandbox.processes import wait_for

_FEW, _MANY, _CHAIN = 500, 5000, 5
_CHILDREN, _DEPENDENTS = 500, 3000
_IDLE_SECONDS = 20
_ANY = samples.kustomization("holds/")
_LEASE = samples.sample("coordination.k8s.io/v1", "Lease", f"{NAMESPACE}/fluxward-leader")
_END = 4_000_000_000
_FREEZE = {"name": "bench", "from": "2026-06-01T00:00:00Z", "until": format_time(_END)}


class _Phase(NamedTuple):
    cpu: float
    seconds: list[float]
    """Until each object was seen to change, in order."""


def run() -> list[Row]:
    (few, _), (many, idle) = _hold_and_open(_FEW), _hold_and_open(_MANY)
    rows = []
    for verb, small, large in zip(("Holding", "Opening"), few, many, strict=True):
        ratio, first = large.cpu / small.cpu, small.seconds[99]
        beside = f"{_FEW} objects {small.cpu:.1f} s: {ratio:.1f}x"
        rows += [
            Row(
                f"{verb} {_MANY:,} objects, the leader's CPU",
                f"{large.cpu:.1f} s",
                beside,
                "12x",
                ratio <= 12,
            ),
            Row(
                f"{verb} the first 100 of {_FEW}",
                f"{first:.1f} s",
                f"all {_MANY:,} in {large.seconds[-1]:.0f} s",
                "2 s",
                first <= 2,
            ),
        ]
    rows.append(Row(f"While {_MANY:,} are held", f"{idle:.1%} of a core", "", "3%", idle < 0.03))
    return rows + _open_a_wide_fleet()


def _ready(obj: Json, generation: int = 1) -> Json:
    status = recordings.recorded("holds/kustomization-ready", {recordings.NAMESPACE: "holds"})
    for part in (status, *status["conditions"]):
        part["observedGeneration"] = generation
    return obj | {"status": status}


def _fill(sandbox: Sandbox, objects: list[Json]) -> ServeProcess:
    """Seeded objects share resourceVersions, so a watch can miss some. A new replica lists them."""
    sandbox.replicas[0].process.end()
    seed(sandbox, objects)
    sandbox.api.delete(_LEASE)
    replica = sandbox.start_replica()
    wait_for("a leader", lambda: replica.metric("fluxward_leader"), 60)
    wait_for(
        "the objects", lambda: sandbox.metric("fluxward_objects", kind="Kustomization") == len(objects), 120
    )
    return replica


def _hold_and_open(count: int) -> tuple[list[_Phase], float]:
    """Ready Kustomizations in chains. Also the share of a core that the leader uses while they are held."""
    progress(f"holds: {count} objects")
    chains = (
        samples.kustomization(f"holds/k{number}", *([f"k{number - 1}"] if number % _CHAIN else []))
        for number in range(count)
    )
    # The audit is off, because it costs the same with and without holds.
    with fresh_sandbox() as sandbox:
        quiet = {"audit": {"enabled": False}}
        sandbox.api.apply(samples.policy(**quiet)).checked()
        pid = _fill(sandbox, list(map(_ready, chains))).process.pid
        time.sleep(5)
        holding = _cross(sandbox, count, samples.policy(freezes=[_FREEZE], **quiet), held=True)
        sandbox.api.apply(samples.policy(freezes=[_FREEZE])).checked()
        time.sleep(5)
        cpu = cpu_seconds(pid)
        time.sleep(_IDLE_SECONDS if count == _MANY else 0)
        idle = (cpu_seconds(pid) - cpu) / _IDLE_SECONDS
        return [holding, _cross(sandbox, count, samples.policy(**quiet), held=False)], idle


def _cross(
    sandbox: Sandbox, count: int, policy: Json, *, held: bool, each: Callable[[Json], object] = id
) -> _Phase:
    api, pid = sandbox.api, sandbox.replicas[-1].process.pid
    version = text(
        api.request("GET", f"{collection_of(_ANY)}?limit=1").checked(), "metadata", "resourceVersion"
    )
    lines, seen = api.watch(_ANY, version, 900), dict[str, float]()
    cpu, began = cpu_seconds(pid), time.monotonic()
    api.apply(policy).checked()
    for obj in (json.loads(line)["object"] for line in lines):
        if (stored_hold(obj) is not None) == held and ref_of(obj) not in seen:
            seen[ref_of(obj)] = time.monotonic() - began
            each(obj)
        if len(seen) == count:
            return _Phase(cpu_seconds(pid) - cpu, list(seen.values()))
    raise RuntimeError(f"only {len(seen)} of {count} objects changed")


def _wide_fleet() -> Iterator[Json]:
    record = {HELD: Hold(freeze="bench", since=1_790_000_000, until=_END, generation=1).encode()}
    owned = {"kustomize.toolkit.fluxcd.io/name": "parent", "kustomize.toolkit.fluxcd.io/namespace": "holds"}
    held: Json = {"annotations": record, "suspend": True}
    parent = _ready(samples.kustomization("holds/parent", wait=True, **held))
    parent["status"]["inventory"]["entries"] = [
        {"id": f"holds_c{number}_kustomize.toolkit.fluxcd.io_Kustomization", "v": "v1"}
        for number in range(_CHILDREN)
    ]
    yield parent
    yield from (_ready(samples.kustomization(f"holds/c{n}", labels=owned, **held)) for n in range(_CHILDREN))
    yield from (_ready(samples.kustomization(f"holds/d{n}", "parent", **held)) for n in range(_DEPENDENTS))


def _open_a_wide_fleet() -> list[Row]:
    progress("holds: a wide fleet")
    with fresh_sandbox() as sandbox:
        api, objects = sandbox.api, list(_wide_fleet())
        api.apply(samples.policy(freezes=[_FREEZE])).checked()
        wait_for("the policy", lambda: sandbox.metric("fluxward_policy_generation"))
        replica = _fill(sandbox, objects)
        transitions = integer(api.get(_LEASE).checked(), "spec", "leaseTransitions")
        times: list[float] = []
        leading: list[float] = []
        over = threading.Event()

        def review() -> None:
            connection, body = Direct(sandbox).connect(), adding_edge(objects[1], "c1")
            while not over.is_set():
                times.extend(send(connection, "/mutate", [body] * 50, gap=0.02))
                leading.append(replica.metric("fluxward_leader"))

        def play_flux(obj: Json) -> None:
            if not obj["spec"].get("dependsOn"):
                status = _ready(obj, obj["metadata"]["generation"])["status"]
                del status["inventory"]
                api.patch(obj, {"status": status}, subresource="status").checked()

        thread = threading.Thread(target=review)
        thread.start()
        try:
            _cross(sandbox, len(objects), samples.policy(), held=False, each=play_flux)
        finally:
            over.set()
            thread.join()
        kept = all(leading) and transitions == integer(api.get(_LEASE).checked(), "spec", "leaseTransitions")
        p99, peak = 1000 * percentile(times, 0.99), megabytes(replica.process.pid, "VmHWM")
    fleet = f"{_CHILDREN} children open with {_DEPENDENTS:,} dependents"
    median = f"median {1000 * percentile(times, 0.5):.1f} ms"
    return [
        Row(f"{fleet}: p99 of a review", f"{p99:.0f} ms", median, "100 ms", p99 < 100),
        Row("The same: peak memory", f"{peak:.0f} MB", "", "150 MB", peak < 150),
        Row("The same: the lease", "kept" if kept else "lost", "", "kept", kept),
    ]
