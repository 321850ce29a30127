"""Asking the API server whether the cause of a failure has gone. None of these requests stores anything."""

from webhook.cluster.client import ApiError, Client
from webhook.kinds.health import WORKLOAD_KINDS, is_healthy_workload
from webhook.model.failure_messages import MissingKind, MissingRight, UnhealthyObject
from webhook.model.kube.raw import dig

_ACCESS_REVIEWS = "/apis/authorization.k8s.io/v1/subjectaccessreviews"


async def is_served(client: Client, missing: MissingKind) -> bool:
    """By discovery, which is where Flux looks, and which any account may read."""
    named = f"{missing.group}/{missing.version}".removeprefix("/")
    try:
        for version in [named] if missing.version else await client.versions(missing.group):
            if any(item.get("kind") == missing.kind for item in await client.resources(version)):
                return True
    except ApiError as error:
        if error.status != 503:  # an aggregated API that is registered and not yet running
            raise
    return False


async def has_right(client: Client, right: MissingRight) -> bool:
    """For a service account, in the groups that the API server gives one that Flux impersonates."""
    resource, _, subresource = right.resource.partition("/")
    namespace = right.user.split(":")[2]
    spec = {
        "user": right.user,
        "groups": ["system:serviceaccounts", f"system:serviceaccounts:{namespace}", "system:authenticated"],
        "resourceAttributes": {
            "verb": right.verb,
            "group": right.group,
            "resource": resource,
            "subresource": subresource,
            "namespace": right.namespace,
            "name": right.name,
        },
    }
    review = await client.request("POST", _ACCESS_REVIEWS, body={"spec": spec})
    return dig(review, "status", "allowed") is True


async def is_workload_healthy(client: Client, workload: UnhealthyObject) -> bool:
    kind = WORKLOAD_KINDS[workload.kind]
    obj = await client.get(kind, workload.ref)
    return obj is not None and is_healthy_workload(kind, obj)
