"""worker-starvation: waiting parents can hold every worker while their children queue. For `check` only."""

from collections.abc import Iterator

from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import Finding
from webhook.model.names import Action
from webhook.model.objects import FluxObject
from webhook.model.rule import Rule
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.registry import declare
from webhook.rules.waits.needs import NeedsGraph

WORKER_STARVATION = declare(
    Rule(
        "worker-starvation",
        summary="Kustomizations that wait for others can hold every worker",
        kinds=(KUSTOMIZATION,),
        action=Action.WARN,
        field=("spec", "wait"),
    )
)

_MOST_NAMED = 6


def check_workers(cluster: ClusterIndex, workers: int) -> Iterator[Finding]:
    """Objects with equally long chains below them never depend on each other, so they can run at once."""
    index, graph = cluster[KUSTOMIZATION], NeedsGraph(cluster)
    levels: dict[int, list[FluxObject]] = {}
    for obj in index.objects.values():
        checked = (need.goal.target for need in graph.to_be_ready(obj))
        if any(item.kind == KUSTOMIZATION.name and graph.owner(item) == obj.target for item in checked):
            levels.setdefault(index.graph.below(obj.ref), []).append(obj)
    widest: list[FluxObject] = max(levels.values(), key=len, default=[])
    parents = sorted(widest, key=lambda obj: obj.ref)
    if parents and len(parents) >= workers:
        listed = ", ".join(obj.ref for obj in parents[:_MOST_NAMED]) + ", ..." * (len(parents) > _MOST_NAMED)
        problem = (
            f"{len(parents)} Kustomizations wait for Kustomizations that they apply ({listed}). "
            f"They can hold all {workers} workers of kustomize-controller, and time out while those queue."
        )
        fix = f"Raise --concurrent above {len(parents)}, or replace wait with dependsOn."
        field = ("spec", "wait" if parents[0].waits else "healthChecks")
        yield Finding.of(
            WORKER_STARVATION, KUSTOMIZATION, parents[0].ref, problem, fix, field=field, key="workers"
        )
