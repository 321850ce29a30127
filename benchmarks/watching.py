"""What a status write costs the leader that watches it, beside version 0.1.0.

The two take turns on one cluster. Each write changes only the phase in a running Kustomization's Reconciling
message, as most of Flux's do. The figure is the process's CPU time for a write, less what it uses when idle.
"""

import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from statistics import median

from benchmarks.machine import cpu_seconds, fresh_sandbox, overwrite, progress, seed
from benchmarks.report import Row
from benchmarks.reviews import as_stored
from tests.support.release import FIRST_RELEASE, try_unpack_release
from webhook.model.kube.raw import Json
from webhook.sandbox.api import path_of
from webhook.sandbox.cluster import Sandbox, ServeProcess
from webhook.sandbox.processes import wait_for
from webhook.sandbox.samples import kustomization

_MANY = 2_000
_ROUNDS, _BATCHES, _WRITES, _GAP = 2, 3, 40, 0.05
# Long enough to take in one renewal of the lease.
_IDLE_SECONDS = 4.0
_MOST_IDLE_SHARE = 0.015
_STARTED = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())

Costs = dict[tuple[str, str], float]
"""Milliseconds, by version and object."""


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        if not try_unpack_release(Path(folder), FIRST_RELEASE):
            return [Row("The cost of watching", "not run: this checkout's history lacks version 0.1.0")]
        versions = {"ours": {}, "released": {"PYTHONPATH": folder}}
        with fresh_sandbox(replica_count=0, serve_flags=["--shutdown-delay=0"]) as sandbox:
            seed(sandbox, [_running("large", _MANY), _running("small"), _waiting("only", "small")])
            costs = _measure(sandbox, versions, ["large", "small"])
            seed(sandbox, [_running("hub"), *(_waiting(f"app-{number}", "hub") for number in range(_MANY))])
            costs |= _measure(sandbox, versions, ["hub"])
    large, was_large = costs["ours", "large"], costs["released", "large"]
    hub, was_hub, small = costs["ours", "hub"], costs["released", "hub"], costs["ours", "small"]
    return [
        Row(
            f"A status write, {_MANY:,} entries in the inventory",
            f"{large:.2f} ms",
            f"version 0.1.0 {was_large:.2f} ms: {large / was_large:.2f}x",
            "under 0.5x",
            large < was_large / 2,
        ),
        Row(
            f"A status write, {_MANY:,} waiting dependents",
            f"{hub:.2f} ms",
            f"one dependent {small:.2f} ms: {hub / small:.2f}x",
            "flat: within 1.5x",
            hub <= 1.5 * small,
        ),
        Row("The same, beside version 0.1.0", f"{hub:.2f} ms", f"{was_hub:.1f} ms: {hub / was_hub:.3f}x"),
    ]


def _measure(sandbox: Sandbox, versions: Mapping[str, Mapping[str, str]], names: list[str]) -> Costs:
    rounds: dict[tuple[str, str], list[float]] = {}
    for _ in range(_ROUNDS):
        for version, environment in versions.items():
            replica = sandbox.start_replica(env=environment)
            idle = _settled_idle_share(replica)
            for name in names:
                costs = [_cost(sandbox, replica, name, idle) for _ in range(_BATCHES)]
                rounds.setdefault((version, name), []).extend(costs)
                progress(f"watching: {version}, {name}: {', '.join(f'{cost:.2f}' for cost in costs)} ms")
            replica.process.stop()
    return {key: median(values) for key, values in rounds.items()}


def _cost(sandbox: Sandbox, replica: ServeProcess, name: str, idle: float) -> float:
    """The writes go to etcd: the API server takes so long over a large one that idle work would dominate."""
    obj = sandbox.api.get(kustomization(f"watched/{name}")).checked()
    before, began = cpu_seconds(replica.process.pid), time.monotonic()
    for _ in range(_WRITES):
        obj["status"]["conditions"] = _run_conditions(f"Phase {time.time_ns()}")
        overwrite(sandbox, obj)
        time.sleep(_GAP)
    wait_for("the API server to catch up", lambda: _is_cached(sandbox, obj))
    used, took = cpu_seconds(replica.process.pid) - before, time.monotonic() - began
    return (used - took * idle) * 1000 / _WRITES


def _is_cached(sandbox: Sandbox, obj: Json) -> bool:
    """Watch events come from the same cache as this answer."""
    cached = sandbox.api.request("GET", f"{path_of(obj)}?resourceVersion=0").checked()
    return bool(cached["status"]["conditions"] == obj["status"]["conditions"])


def _settled_idle_share(replica: ServeProcess) -> float:
    """The share of a core that the leader uses with nothing to do, once it has finished starting."""
    wait_for("the first audit", lambda: replica.metric("fluxward_audit_timestamp_seconds"), gap=0.5)

    def idle_share() -> float | None:
        before = cpu_seconds(replica.process.pid)
        time.sleep(_IDLE_SECONDS)
        share = (cpu_seconds(replica.process.pid) - before) / _IDLE_SECONDS
        return share if share < _MOST_IDLE_SHARE else None

    wait_for("the leader to finish starting", idle_share, 300)
    return wait_for("the leader to stay idle", idle_share, 300)


def _running(name: str, entries: int = 1) -> Json:
    inventory = [
        {"id": f"namespace-{number % 40}_component-{number}-controller_apps_Deployment", "v": "v1"}
        for number in range(entries)
    ]
    status = {"conditions": _run_conditions("Phase"), "inventory": {"entries": inventory}}
    return _stored(kustomization(f"watched/{name}", retryInterval="1m"), status)


def _waiting(name: str, dependency: str) -> Json:
    ready = _condition(
        "Ready", "False", "DependencyNotReady", f"dependency 'watched/{dependency}' is not ready"
    )
    return _stored(kustomization(f"watched/{name}", dependency, retryInterval="1m"), {"conditions": [ready]})


def _stored(obj: Json, status: Json) -> Json:
    stored = as_stored(obj)
    del stored["metadata"]["resourceVersion"]
    return stored | {"status": status}


def _run_conditions(phase: str) -> list[Json]:
    return [
        _condition("Ready", "Unknown", "Progressing", "Reconciliation in progress"),
        _condition("Reconciling", "True", "Progressing", phase),
    ]


def _condition(name: str, status: str, reason: str, message: str) -> Json:
    stamps = {"observedGeneration": 1, "lastTransitionTime": _STARTED}
    return {"type": name, "status": status, "reason": reason, "message": message, **stamps}
