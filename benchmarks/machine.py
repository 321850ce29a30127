"""Reading what a process used, and filling a sandbox quickly. Linux only."""

import base64
import json
import sys
import tempfile
import time
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from webhook.model.kube.raw import Json, ref_of
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox

# etcd's defaults allow 128 operations and 1.5 MiB in a request.
_MOST_OPERATIONS, _MOST_BYTES = 128, 1_000_000


def progress(message: str) -> None:
    print(f"{time.strftime('%H:%M:%S')} {message}", file=sys.stderr, flush=True)


@contextmanager
def fresh_sandbox(**options: Any) -> Iterator[Sandbox]:
    """With one replica, the API server calls it directly, so that no proxy is measured."""
    options.setdefault("balanced", options.get("replica_count", 1) > 1)
    with tempfile.TemporaryDirectory() as folder, Sandbox(Path(folder), **options) as sandbox:
        yield sandbox


def cpu_seconds(pid: int) -> float:
    """User and system time of all of a process's threads, from the clock that clock_getcpuclockid names."""
    return time.clock_gettime((~pid << 3) | 2)


def megabytes(pid: int, field: str = "VmRSS") -> float:
    """Resident memory now, or with "VmHWM" at its highest."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]


def etcd_metric(sandbox: Sandbox, name: str) -> float:
    lines = sandbox.plane.ask_etcd("/metrics").splitlines()
    return next(float(line.split()[1]) for line in lines if line.startswith(f"{name} "))


def seed(sandbox: Sandbox, objects: Iterable[Json]) -> None:
    """Put custom resources straight into etcd, as JSON like the API server's own: 100,000 take a minute."""
    batch: list[Json] = []
    namespaces, size = set(), 0
    for obj in objects:
        namespaces.add(obj["metadata"]["namespace"])
        stamps = {"uid": str(uuid.uuid4()), "generation": 1, "creationTimestamp": "2026-01-01T00:00:00Z"}
        value = json.dumps(obj | {"metadata": obj["metadata"] | stamps})
        batch.append(_put(obj, value))
        size += len(value)
        if len(batch) == _MOST_OPERATIONS or size > _MOST_BYTES:
            _commit(sandbox, batch)
            batch, size = [], 0
    _commit(sandbox, batch)
    for namespace in namespaces:
        sandbox.api.apply(samples.namespace(namespace)).checked()


def overwrite(sandbox: Sandbox, obj: Json) -> None:
    """Put a changed copy of a stored custom resource straight into etcd. Watchers see an ordinary update."""
    metadata = {key: value for key, value in obj["metadata"].items() if key != "resourceVersion"}
    _commit(sandbox, [_put(obj, json.dumps(obj | {"metadata": metadata}))])


def _put(obj: Json, value: str) -> Json:
    key = f"/registry/{obj['apiVersion'].partition('/')[0]}/{obj['kind'].lower()}s/{ref_of(obj)}"
    return {"requestPut": {"key": _base64(key), "value": _base64(value)}}


def _commit(sandbox: Sandbox, batch: list[Json]) -> None:
    sandbox.plane.ask_etcd("/v3/kv/txn", json.dumps({"success": batch}).encode())


def _base64(text: str) -> str:
    return base64.b64encode(text.encode()).decode()
