"""wait-deadlock: a Kustomization depends on one that is not ready until it is."""

from collections.abc import Iterator

from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import Finding, arrows
from webhook.model.names import Action
from webhook.model.objects import FluxObject, Target
from webhook.model.rule import Rule
from webhook.rules.graph.index import ClusterIndex, KindIndex
from webhook.rules.registry import Context, declare, flux_check

WAIT_DEADLOCK = declare(
    Rule(
        "wait-deadlock",
        summary="A Kustomization depends on one that health-checks it",
        kinds=(KUSTOMIZATION,),
        action=Action.WARN,
        field=("spec", "dependsOn"),
        about_edges=True,
    )
)


@flux_check(WAIT_DEADLOCK)
def findings(obj: FluxObject, context: Context) -> Iterator[Finding]:
    return check(obj, context.cluster)


def check(obj: FluxObject, world: ClusterIndex) -> Iterator[Finding]:
    if obj.kind != KUSTOMIZATION:
        return
    topology = world[KUSTOMIZATION]
    for parent in _waiting_parents(obj, topology) if obj.dependencies else ():
        if path := topology.graph.path(obj.dependencies, parent):
            yield _finding(obj, parent, [obj.ref, *path])
            return
    # spec.healthChecks can also name an object that something else applies. `wait` overrides it.
    for target in () if obj.waits else obj.health_checks:
        child = topology.objects.get(target.ref) if target.kind == KUSTOMIZATION.name else None
        stranger = child and child.ref != obj.ref and child.owner(KUSTOMIZATION.name) != obj.ref
        if stranger and (path := topology.graph.path([target.ref], obj.ref)):
            yield _finding(obj, obj.ref, path)


def _waiting_parents(obj: FluxObject, topology: KindIndex) -> Iterator[str]:
    """The owner, its owner and so on, for as long as each health-checks the one before."""
    seen, child = {obj.ref}, obj
    while (parent := topology.objects.get(child.owner(KUSTOMIZATION.name) or "")) and parent.ref not in seen:
        if not parent.waits and Target(KUSTOMIZATION.name, child.ref) not in parent.health_checks:
            return
        yield parent.ref
        seen.add(parent.ref)
        child = parent


def _finding(obj: FluxObject, parent: str, path: list[str]) -> Finding:
    problem = f"deadlock: {arrows(path)}, but {parent} health-checks {path[0]}."
    fix = "Remove a dependsOn entry, or the wait or healthChecks."
    return Finding.of(WAIT_DEADLOCK, obj.kind, obj.ref, problem, fix, path=tuple(path))
