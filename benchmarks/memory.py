"""Resident memory at 10,000 HelmReleases, with and without large values, and through a relist."""

import time

from benchmarks.decisions import layered
from benchmarks.machine import fresh_sandbox, megabytes, progress, seed
from benchmarks.report import Row
from benchmarks.reviews import as_stored
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.model.kube.raw import annotations_of
from webhook.rules.inject.mutation import mutate
from webhook.rules.policy import Policy
from webhook.sandbox.processes import wait_for
from webhook.sandbox.samples import helm_release

_LIMIT = 120
_INJECTED = annotations_of(mutate(HELM_RELEASE, helm_release("a/b"), None, Policy()).object)
_VALUES = {
    f"component{i}": {f"setting{j}": f"value-{i}-{j}-abcdefghijklmnop" for j in range(20)} for i in range(25)
}


def run() -> list[Row]:
    empty, small, _ = _measure({})
    _, large, peak = _measure(_VALUES)
    return [
        Row(
            "Resident, 20 kB of values each",
            f"{large:.0f} MB",
            f"{empty:.0f} MB with no objects",
            f"under {_LIMIT} MB",
            large < _LIMIT,
        ),
        Row(
            "The same, beside no values",
            f"{large:.0f} MB",
            f"{small:.0f} MB: {large / small:.2f}x",
            "grows only with edges",
            large < 1.15 * small,
        ),
        Row(
            "Peak through a relist",
            f"{peak:.0f} MB",
            f"{peak / large:.2f}x",
            "does not double",
            peak < 1.5 * large,
        ),
    ]


def _measure(values: dict[str, dict[str, str]]) -> tuple[float, float, float]:
    """The leader with no objects, the leader with all of them, and its peak after the API server restarts."""
    progress(f"memory: 10,000 HelmReleases with {len(str(values)) // 1000} kB of values")
    with fresh_sandbox() as sandbox:
        empty = megabytes(sandbox.replicas[0].process.pid)
        sandbox.replicas[0].process.stop()
        objects = (
            as_stored(helm_release(ref, *listed, values=values, annotations=_INJECTED))
            for ref, listed in layered(10_000, 5, 1, 3).items()
        )
        seed(sandbox, objects)
        replica = sandbox.start_replica(wait=False)
        wait_for("the replica", lambda: replica.probe("/readyz"), 600, 1)
        wait_for("the audit", lambda: replica.metric("fluxward_audit_timestamp_seconds"), gap=1)
        time.sleep(2)
        if replica.metric("fluxward_objects") != 10_000:
            raise RuntimeError("the replica does not hold the objects")
        resident = megabytes(replica.process.pid)
        lists = replica.metric("fluxward_watch_relists_total", kind="HelmRelease")
        sandbox.plane.api_server.end()
        sandbox.plane.start_api_server()
        wait_for(
            "a relist",
            lambda: replica.metric("fluxward_watch_relists_total", kind="HelmRelease") > lists,
            600,
            1,
        )
        return empty, resident, megabytes(replica.process.pid, "VmHWM")
