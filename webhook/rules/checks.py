"""Every rule that applies to an object as it stands, or to a whole graph.

The mutating hook runs `check_object` on each write. The audit and `check` also run `check_cluster`, which
says of a stored graph what the graph hook says of a write.
"""

from collections.abc import Iterator
from itertools import chain

from webhook.kinds import FLUX_KINDS
from webhook.kinds.flux import read_object
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, namespace_of
from webhook.model.objects import FluxObject
from webhook.model.settings import Settings
from webhook.rules.graph.cycle import cycle_finding
from webhook.rules.graph.dependency_limit import too_many
from webhook.rules.graph.depth import depth_finding, long_chain_finding
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.graph.missing_dependency import missing_dependencies
from webhook.rules.lint import wait_deadlock
from webhook.rules.policy import Policy
from webhook.rules.registry import Context, run_flux_checks, run_manifest_checks
from webhook.rules.waits.needs import RenderedContents


# The manual offers these two with their arguments, so there a cluster keeps the name `world`.
def check_object(
    kind: Kind,
    obj: Json,
    world: ClusterIndex,
    policy: Policy,
    *,
    in_files: bool = False,
    now: float | None = None,
    whole_cluster: bool = False,
) -> Iterator[Finding]:
    """Findings on one object, after mutation, other than those about its edges."""
    context = Context(world, policy.settings_for(obj), now, in_files=in_files, whole_cluster=whole_cluster)
    if kind in FLUX_KINDS:
        return run_flux_checks(read_object(kind, obj), context)
    return run_manifest_checks(kind, obj, context)


def check_cluster(
    world: ClusterIndex, policy: Policy, rendered: RenderedContents | None = None
) -> Iterator[Finding]:
    """Every finding on the cluster's Kustomizations and HelmReleases, whatever its rule's action."""
    yield from check_cycles(world)
    yield from chain.from_iterable(wait_deadlock.check_whole(world, rendered))
    for index in world.values():
        for obj in index.objects.values():
            settings = policy.settings(namespace_of(obj.ref), obj.labels)
            yield from check_stored_object(obj, world, settings, whole_cluster=True)


def check_cycles(cluster: ClusterIndex) -> Iterator[Finding]:
    for kind, index in cluster.items():
        yield from (cycle_finding(kind, cycle) for cycle in index.graph.cycles())


def check_stored_object(
    obj: FluxObject,
    cluster: ClusterIndex,
    settings: Settings,
    *,
    now: float | None = None,
    whole_cluster: bool = False,
) -> Iterator[Finding]:
    """A chain that is too deep is reported once, on the object at its top."""
    graph, limits = cluster[obj.kind].graph, settings.graph
    if graph.above(obj.ref) == 1:
        depth = graph.below(obj.ref)
        if depth > limits.max_depth:
            yield depth_finding(obj.kind, obj.ref, graph.chain_below(obj.ref), limits.max_depth)
        elif depth > limits.warn_depth:
            yield long_chain_finding(obj.kind, obj.ref, depth, limits.warn_depth)
    if crowded := too_many(obj.kind, obj.ref, len(obj.dependencies)):
        yield crowded
    yield from missing_dependencies(cluster, obj.kind, obj.ref, obj.dependencies)
    yield from run_flux_checks(obj, Context(cluster, settings, now, whole_cluster=whole_cluster))
