"""How soon after a boundary objects are held, and released again. Flux's statuses are replayed."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.machine import cpu_seconds, fresh_sandbox, progress
from benchmarks.report import Row
from webhook.model.duration import format_time
from webhook.model.hold import stored_hold
from webhook.model.raw import ref_of, text
from webhook.sandbox import recordings, samples
from webhook.sandbox.api import collection_of
from webhook.sandbox.cluster import Sandbox

_CHAIN = 5
# Time for the leader to learn of the policy, and to regain its burst.
_NOTICE = 6


def run() -> list[Row]:
    rows = []
    with fresh_sandbox() as sandbox:
        for count in (100, 1000):
            progress(f"holds: {count} objects")
            namespace = f"holds-{count}"
            _populate(sandbox, namespace, count)
            for verb, held in (("Held", True), ("Released", False)):
                pid = sandbox.replicas[0].process.pid
                cpu = cpu_seconds(pid)
                times = _cross_boundary(sandbox, namespace, count, held=held)
                beside = f"{cpu_seconds(pid) - cpu:.1f} s of the leader's CPU"
                measure = f"{verb} after the boundary, {count:,} objects"
                ours = f"{times[99]:.1f} s" + (f" for 100, {times[-1]:.0f} s for all" if count > 100 else "")
                rows.append(Row(measure, ours, beside, "100 in 2 s", times[99] <= 2))
    return rows


def _populate(sandbox: Sandbox, namespace: str, count: int) -> None:
    """Ready Kustomizations, in chains of dependencies."""
    api, status = sandbox.api, recordings.recorded("holds/kustomization-ready")
    api.apply(samples.namespace(namespace)).checked()

    def create_chain(first: int) -> None:
        for number in range(first, first + _CHAIN):
            obj = samples.kustomization(
                f"{namespace}/k{number}", *([f"k{number - 1}"] if number > first else [])
            )
            api.apply(obj).checked()
            api.patch(obj, {"status": status}, subresource="status").checked()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(create_chain, range(0, count, _CHAIN)))


def _cross_boundary(sandbox: Sandbox, namespace: str, count: int, *, held: bool) -> list[float]:
    """Seconds from the start or the end of a freeze until a watcher sees each object change."""
    api, like = sandbox.api, samples.kustomization(f"{namespace}/")
    # The records are brought up to date with the new end before it comes, at the leader's own pace.
    boundary = int(time.time()) + _NOTICE + (0 if held else count // 20)
    begins, ends = (boundary, boundary + 3600) if held else (boundary - 3600, boundary)
    freeze = {
        "name": "bench",
        "from": format_time(begins),
        "until": format_time(ends),
        "match": {"namespaces": [namespace]},
    }
    version = text(api.request("GET", collection_of(like)).checked(), "metadata", "resourceVersion")
    lines = api.watch(like, version, 180)
    api.apply(samples.policy(freezes=[freeze])).checked()
    seen: dict[str, float] = {}
    for line in lines:
        obj = json.loads(line)["object"]
        if (stored_hold(obj) is not None) == held:
            seen.setdefault(ref_of(obj), time.time() - boundary)
        if len(seen) == count:
            return sorted(seen.values())
    raise RuntimeError(f"only {len(seen)} of {count} objects changed")
