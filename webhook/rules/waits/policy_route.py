"""The objects through which a commit reaches the FluxwardPolicy.

A denial that only a new policy can lift must not stop one of them, or that policy would never arrive.
"""

from webhook.model.kube.raw import Json, labels_of
from webhook.model.objects import Target, owners_of
from webhook.rules.graph.index import ClusterIndex


def policy_route(cluster: ClusterIndex, policy: Json | None) -> dict[Target, bool]:
    """The policy's appliers, and their owners and dependencies in turn.

    The value says that each commit waits for the object to be ready. An owner matters only to a commit that
    changes what it owns.
    """
    route: dict[Target, bool] = {}
    pending = [(owner, False) for owner in owners_of(labels_of(policy or {}))]
    while pending:
        target, awaited = pending.pop()
        if target not in route and (obj := cluster.find(target)):
            pending += [(owner, False) for owner in obj.owners]
            pending += [(Target(obj.kind.name, ref), True) for ref in obj.dependencies]
            pending += [(need.target, True) for need in obj.requirements if need.ready]
        route[target] = awaited or route.get(target, False)
    return route
