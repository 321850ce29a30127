"""shared-source-chain: on one source, each strict level waits for the one below on every commit."""

from collections.abc import Iterator

from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import Finding
from webhook.model.kube.duration import format_duration
from webhook.model.names import Action
from webhook.model.objects import FluxObject
from webhook.model.rule import Rule
from webhook.rules.graph.index import KindIndex
from webhook.rules.registry import Context, declare, flux_check

SHARED_SOURCE_CHAIN = declare(
    Rule(
        "shared-source-chain",
        summary="A long chain of Kustomizations shares one source",
        kinds=(KUSTOMIZATION,),
        action=Action.WARN,
        field=("spec", "dependsOn"),
    )
)

DEEP = 6
# kustomize-controller's --requeue-dependency.
STOCK_WAIT = 30


@flux_check(SHARED_SOURCE_CHAIN)
def findings(obj: FluxObject, context: Context) -> Iterator[Finding]:
    """Reported once for a chain, on the object at its top."""
    index = context.cluster[obj.kind]
    graph = index.graph
    if max(map(graph.below, obj.dependencies), default=0) < DEEP - 1:
        return
    for ref in graph.dependents(obj.ref):
        dependent = index.objects.get(ref)
        if dependent and dependent.source == obj.source and obj.ref not in dict(dependent.ready_exprs):
            return
    # Following the deepest dependency at each level keeps this linear. It can only understate the chain.
    chain, current = {obj.ref: None}, obj
    while below := [other for other in _in_step(current, index) if other.ref not in chain]:
        current = max(below, key=lambda other: graph.below(other.ref))
        chain[current.ref] = None
    if len(chain) >= DEEP:
        problem = (
            f"each commit runs a chain of {len(chain)} Kustomizations on one source in turn. "
            f"Stock Flux can delay it by up to {format_duration(STOCK_WAIT * (len(chain) - 1))}."
        )
        fix = "Use dependency-mode settled, split the source, or shorten the chain."
        yield Finding.of(SHARED_SOURCE_CHAIN, obj.kind, obj.ref, problem, fix, path=tuple(chain))


def _in_step(obj: FluxObject, index: KindIndex) -> Iterator[FluxObject]:
    """The dependencies that must apply a revision before this object may."""
    relaxed = dict(obj.ready_exprs)
    for ref in obj.dependencies:
        dependency = index.objects.get(ref)
        if dependency and ref not in relaxed and obj.source and dependency.source == obj.source:
            yield dependency
