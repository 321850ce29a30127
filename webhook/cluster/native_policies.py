"""Storing and deleting our MutatingAdmissionPolicies, in whichever version the cluster serves."""

from webhook.cluster.client import APPLY_PATCH, JSON_PATCH, ApiError, Client
from webhook.model.kinds import MUTATING_HOOKS, MUTATING_POLICY, MUTATING_POLICY_BINDING, Kind
from webhook.model.kube.raw import Json
from webhook.model.names import FIELD_MANAGER
from webhook.rules.status.native import POLICY_NAMES

NATIVE_KINDS = (MUTATING_POLICY, MUTATING_POLICY_BINDING)


async def served_version(client: Client) -> str:
    """As `group/version`, or an empty string. It asks anew, since the cluster may have been upgraded."""
    try:
        client.forget_version(MUTATING_POLICY)
        version = await client.api_version(MUTATING_POLICY)
    except ApiError as error:
        if error.status != 404:
            raise
        return ""
    client.forget_version(MUTATING_POLICY_BINDING)
    client.remember_version(MUTATING_POLICY_BINDING, version)
    return version


async def store(client: Client, kind: Kind, name: str, spec: Json, owner: Json, *, exists: bool) -> Json:
    """`owner` has the name and uid of our webhook configuration, with which this is garbage-collected."""
    reference = {"apiVersion": f"{MUTATING_HOOKS.group}/v1", "kind": MUTATING_HOOKS.name}
    metadata = {
        "labels": {"app.kubernetes.io/name": "fluxward"},
        "ownerReferences": [reference | owner],
    }
    if exists:  # an apply would keep the conditions that someone else has added
        fields = {"spec": spec} | {f"metadata/{key}": value for key, value in metadata.items()}
        patch = [{"op": "add", "path": f"/{path}", "value": value} for path, value in fields.items()]
        return await client.patch(kind, f"/{name}", patch, content_type=JSON_PATCH)
    # RBAC can limit the verb `create` to a name for an apply, but not for a POST.
    obj: Json = {"apiVersion": await client.api_version(kind), "kind": kind.name}
    obj |= {"metadata": {"name": name, **metadata}, "spec": spec}
    return await client.patch(kind, f"/{name}", obj, content_type=APPLY_PATCH, manager=FIELD_MANAGER)


async def remove(client: Client, kind: Kind, name: str) -> bool:
    """Whether it was there."""
    try:
        await client.delete(kind, f"/{name}")
    except ApiError as error:
        if error.status != 404:
            raise ApiError(error.status, f"cannot delete the {kind} {name}: {error}") from None
        return False
    return True


async def remove_all(client: Client) -> list[str]:
    """Returns the names of those that were there."""
    if not await served_version(client):
        return []
    removed = [name for name in POLICY_NAMES for kind in NATIVE_KINDS if await remove(client, kind, name)]
    return list(dict.fromkeys(removed))
