"""A replica's peak memory while it lists objects of very different sizes, in the worst order."""

from collections.abc import Iterator

from benchmarks.machine import fresh_sandbox, megabytes, progress, seed
from benchmarks.report import Row
from webhook.model.kube.raw import Json
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.processes import wait_for
from webhook.sandbox.samples import helm_release, kustomization

_LIMIT = 200


def run() -> list[Row]:
    """Each mix is added to the one before it."""
    mixes = {
        "60 small Kustomizations, then 750 with 2,000 inventory entries": _small_then_inventories(),
        "Also HelmReleases: runs of 600 small ones, each followed by 8 of over 1 MB": _alternating(),
    }
    rows, stored = [], 0
    with fresh_sandbox(replica_count=0) as sandbox:
        for name, mix in mixes.items():
            progress(f"list_memory: {name}")
            objects = list(mix)
            seed(sandbox, objects)
            stored += len(objects)
            peak = _peak(sandbox, stored)
            rows.append(Row(name, f"{peak:.0f} MB", "", f"under {_LIMIT} MB", peak < _LIMIT))
    return rows


def with_inventory(ref: str, size: int = 2000) -> Json:
    namespace, name = ref.split("/")
    listed = [{"id": f"{namespace}_{name}-component-{i}_apps_Deployment", "v": "v1"} for i in range(size)]
    return kustomization(ref) | {"status": {"inventory": {"entries": listed}}}


def _small_then_inventories() -> Iterator[Json]:
    yield from (kustomization(f"a/small-{i}") for i in range(60))
    yield from (with_inventory(f"b/large-{i}") for i in range(750))


def _alternating() -> Iterator[Json]:
    """Text is the largest on the wire, because Go escapes `<` sixfold. Empty mappings are once parsed."""
    shapes: tuple[Json, ...] = ({"x": "x" * 1_300_000}, {"x": "<" * 220_000}, {"x": [{}] * 330_000})
    for index, values in enumerate(shapes):
        yield from (helm_release(f"run-{index}/a-{i}") for i in range(600))
        yield from (helm_release(f"run-{index}/b-{i}", values=values) for i in range(8))


def _peak(sandbox: Sandbox, stored: int) -> float:
    replica = sandbox.start_replica("--shutdown-delay=0", wait=False)
    wait_for("the replica", lambda: replica.probe("/readyz"), 600, 1)
    wait_for("the audit", lambda: replica.metric("fluxward_audit_timestamp_seconds"), 120, 1)
    if replica.metric("fluxward_objects") != stored:
        raise RuntimeError("the replica does not hold the objects")
    peak = megabytes(replica.process.pid, "VmHWM")
    replica.process.stop()
    return peak
