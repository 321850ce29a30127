"""Reading the health of an object of any kind, with the error of one of its pods."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import suppress

from webhook.cluster.client import ApiError, Client
from webhook.kinds.health import (
    WORKLOAD_KINDS,
    ControllerStatus,
    ObjectHealth,
    pod_labels,
    read_controller,
    read_health,
    with_pod_error,
)
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, entries, name_of, namespace_of, ref_of, text
from webhook.model.objects import Target

_POD = Kind("", "Pod", "pods")
# It comes from a user's spec, and goes into a URL.
_API_VERSION = re.compile(r"([a-z0-9][a-z0-9.-]*/)?v[a-z0-9]+")
_MOST_PODS = 20


class HealthReader:
    def __init__(self, client: Client) -> None:
        self._client, self._lock = client, asyncio.Lock()
        self._resources: dict[str, Sequence[Json]] = {}

    async def read(self, api_version: str, target: Target) -> ObjectHealth | None:
        """None if the object or its kind does not exist."""
        served = await self._resources_of(api_version)
        resource = next((item for item in served if item.get("kind") == target.kind), None)
        namespace = namespace_of(target.ref) if resource and resource.get("namespaced") else ""
        if resource is None or (resource.get("namespaced") and not namespace):
            return None
        kind = Kind(api_version.rpartition("/")[0], target.kind, text(resource, "name"))
        obj = await self._client.get(kind, f"{namespace}/{name_of(target.ref)}")
        return await self._with_pod_error(read_health(obj), obj) if obj else None

    async def read_workloads(self, namespace: str, labels: Json) -> dict[Target, ObjectHealth]:
        """Those that have the labels, as far as the user may list them."""
        found = {}
        for kind in WORKLOAD_KINDS.values():
            with suppress(ApiError):
                async for item in self._client.list(kind, namespace, query=_selecting(labels)):
                    obj = item | {
                        "apiVersion": f"{kind.group}/v1",
                        "kind": kind.name,
                    }  # a list leaves them out
                    found[Target(kind.name, ref_of(obj))] = await self._with_pod_error(read_health(obj), obj)
        return found

    async def read_controller(self, ref: str) -> ControllerStatus | None:
        """None if there is no such Deployment."""
        deployment = await self._client.get(WORKLOAD_KINDS["Deployment"], ref)
        if deployment is None:
            return None
        status = read_controller(deployment)
        return status._replace(down=status.down and await self._with_pod_error(status.down, deployment))

    async def _with_pod_error(self, health: ObjectHealth, obj: Json) -> ObjectHealth:
        namespace = text(obj, "metadata", "namespace")
        if not health.ready and (labels := pod_labels(obj)):
            query = _selecting(labels) | {"limit": _MOST_PODS}
            with suppress(ApiError):  # they only add detail
                pods = await self._client.request(
                    "GET", await self._client.path(_POD, f"{namespace}/"), query=query
                )
                return with_pod_error(health, entries(pods, "items"))
        return health

    async def _resources_of(self, api_version: str) -> Sequence[Json]:
        async with self._lock:
            if api_version not in self._resources and _API_VERSION.fullmatch(api_version):
                self._resources[api_version] = await self._client.resources(api_version)
            return self._resources.setdefault(api_version, [])


def _selecting(labels: Json) -> Json:
    return {"labelSelector": ",".join(f"{key}={value}" for key, value in labels.items())}
