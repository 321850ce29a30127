"""What several test files need."""

from typing import Any

from webhook.sandbox import samples
from webhook.sandbox.processes import wait_for

# For what the leader finds in a pass over the cluster. Passes slow down as other tests fill a shared sandbox.
PASS_PATIENCE = 240


def eventually(attempt, seconds=30, what=None):
    """Wait for a true result and return it. The limit is patience, not a measure of speed."""
    return wait_for(
        what or f"the condition on line {attempt.__code__.co_firstlineno}", attempt, seconds, longest_gap=0.25
    )


def set_policy(sandbox: Any, spec: Any) -> None:
    """Store the policy, or with None delete it, and wait until every replica has it."""
    if spec is None:
        sandbox.api.delete(samples.policy())
        generation = 0
    else:
        generation = sandbox.api.apply(samples.policy(**spec)).checked()["metadata"]["generation"]
    for replica in sandbox.live_replicas():
        eventually(lambda replica=replica: replica.metric("fluxward_policy_generation") == generation)


def annotations(obj):
    return obj["metadata"].get("annotations", {})


def assert_denied(reply, *words):
    assert reply.status == 403, reply
    for word in words:
        assert word in reply.message


def store_anyway(api, obj):
    """Store what the graph hook would deny, as if it were older than fluxward, by way of the bypass."""
    labels = obj["metadata"].get("labels", {})
    api.apply(
        obj | {"metadata": obj["metadata"] | {"labels": labels | {"fluxward.io/bypass": "true"}}}
    ).checked()
    return api.apply(obj).checked()


def chain(ns, length, make=samples.kustomization, prefix="c"):
    """`c0 <- c1 <- c2`: each depends on the one before."""
    return [make(f"{ns}/{prefix}{i}", *([f"{prefix}{i - 1}"] if i else [])) for i in range(length)]


def warned(reply, rule):
    """The reply's warnings from one rule."""
    reply.checked()
    return [warning for warning in reply.warnings if warning.endswith(f"[{rule}]")]


def events(api, ns, reason=None):
    found = api.items(samples.sample("v1", "Event", f"{ns}/"))
    return [event for event in found if reason in (None, event["reason"])]


def flux(api, manager="kustomize-controller"):
    """A client with the identity of a Flux controller. The test itself plays the controller's part."""
    user = f"system:serviceaccount:flux-system:{manager}"
    binding = samples.sample(
        "rbac.authorization.k8s.io/v1",
        "ClusterRoleBinding",
        f"/{manager}",
        roleRef={"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "cluster-admin"},
        subjects=[{"kind": "User", "name": user}],
    )
    api.apply(binding).checked()
    client = api.as_user(user)
    eventually(lambda: client.request("GET", "/api/v1/namespaces/default").ok)
    return client


def owned_by(owner, group="kustomize.toolkit.fluxcd.io"):
    namespace, name = owner.split("/")
    return {f"{group}/name": name, f"{group}/namespace": namespace}


def reconcile(client, objects, manager="kustomize-controller", between=lambda: None):
    """Play kustomize-controller: dry-run everything, then write in order. Returns the first failure."""
    ordered = sorted(objects, key=lambda obj: (obj["apiVersion"], obj["metadata"]["name"]))
    for dry_run in (True, False):
        for obj in ordered:
            if not (reply := client.apply(obj, dry_run=dry_run, manager=manager)).ok:
                return reply
            between()
    return None
