"""Reading objects of any kind with the user's own rights: their health, their pods, and leftovers."""

import asyncio
import re
from collections.abc import Awaitable, Sequence
from itertools import chain

from webhook.cluster.client import ApiError, Client
from webhook.kinds import APPLIER_KINDS
from webhook.kinds.health import WORKLOAD_KINDS, ObjectHealth, PodQuery, read_health
from webhook.kinds.sources import SOURCE_KINDS
from webhook.model.failure_messages import MissingKind
from webhook.model.kinds import EVENT, POD, Kind
from webhook.model.kube.raw import Json, entries, is_terminating, name_of, namespace_of, ref_of, text
from webhook.model.objects import Target
from webhook.rules.explain.causes import Cause
from webhook.rules.explain.pods import PodTrouble, pod_trouble, with_events, with_log, with_pod
from webhook.rules.waits.deadlocks import named

# It comes from a user's spec, and goes into a URL.
_API_VERSION = re.compile(r"([a-z0-9][a-z0-9.-]*/)?v[a-z0-9]+")
_AT_ONCE, _MOST_PODS, _LOG_SECONDS = 16, 500, 5
# Of Kubernetes' own kinds, only these usually have a finalizer.
_FINALIZED = (
    "Namespace",
    "PersistentVolumeClaim",
    "PersistentVolume",
    "Service",
    "Ingress",
    "CustomResourceDefinition",
)
_FINALIZED_GROUPS = ("", "networking.k8s.io", "apiextensions.k8s.io")
_ADDED_GROUPS = ("gateway.networking.k8s.io", "snapshot.storage.k8s.io")
# Kubernetes moved the kinds of the group `extensions` to these.
_FORMER_EXTENSIONS = ("networking.k8s.io", "apps")


class HealthReader:
    def __init__(self, client: Client) -> None:
        self.unread: dict[str, None] = {}
        """What it could not read, in words."""
        self._client, self._slots = client, asyncio.Semaphore(_AT_ONCE)
        self._resources: dict[str, Awaitable[Sequence[Json]]] = {}

    async def read(self, api_version: str, target: Target) -> ObjectHealth | None:
        """None if the object or its kind does not exist."""
        served = await self._resources_of(api_version)
        name = target.kind.partition(".")[0]  # another project's HelmRelease has its group after that
        resource = next((item for item in served if item.get("kind") == name), None)
        namespace = namespace_of(target.ref) if resource and resource.get("namespaced") else ""
        if resource is None or (resource.get("namespaced") and not namespace):
            return None
        kind = Kind(api_version.rpartition("/")[0], name, text(resource, "name"))
        obj = await self._client.get(kind, f"{namespace}/{name_of(target.ref)}")
        return read_health(obj) if obj else None

    async def read_workloads(self, namespace: str, selector: str) -> dict[Target, ObjectHealth]:
        found = {}
        for kind in WORKLOAD_KINDS.values():
            try:
                async for item in self._client.list(kind, namespace, query={"labelSelector": selector}):
                    obj = item | {"apiVersion": f"{kind.group}/v1", "kind": kind.name}  # a list has neither
                    found[Target(kind.name, ref_of(obj))] = read_health(obj)
            except ApiError:
                self.unread[f"the workloads in {namespace}"] = None
        return found

    async def served_as(self, lacked: MissingKind) -> str:
        """The `apiVersion` that has the kind, if possible the one that was asked for. Empty if none does."""
        groups = _FORMER_EXTENSIONS if lacked.group == "extensions" else (lacked.group,)
        versions = [version for group in groups for version in await self._client.versions(group)]
        for version in sorted(versions, key=lambda item: item.rpartition("/")[2] != lacked.version):
            if any(item.get("kind") == lacked.kind for item in await self._resources_of(version)):
                return version
        return ""

    async def terminating(self, selectors: Sequence[str], namespace: str) -> list[tuple[str, Target, Json]]:
        """The apiVersion, name and metadata of each object that has been deleted and is still there.

        Flux forgets an object once it has asked for its deletion, so only the owner's labels lead to it.
        `namespace` is for a user who may not list the whole cluster.
        """

        async def of_kind(version: str, resource: Json, selector: str) -> list[tuple[str, Target, Json]]:
            kind = Kind(version.rpartition("/")[0], text(resource, "kind"), text(resource, "name"))
            self._client.remember_version(kind, version)
            for scope in ["", *[namespace] * bool(namespace and resource.get("namespaced"))]:
                pages = self._client.pages(kind, scope, query={"labelSelector": selector}, metadata_only=True)
                try:
                    async with self._slots:
                        return [
                            (version, Target(kind.name, ref_of(item)), item)
                            async for page in pages
                            for item in entries(page, "items")
                            if is_terminating(item)
                        ]
                except ApiError as error:
                    unread = "some kinds" if error.status == 403 else kind.crd_name
            self.unread[f"{unread}, to look for stuck deletions"] = None
            return []

        async def of_version(version: str) -> list[tuple[str, Target, Json]]:
            group = version.rpartition("/")[0]
            is_added = group in _ADDED_GROUPS or ("." in group and not group.endswith(".k8s.io"))
            try:
                served = await self._resources_of(version) if is_added or group in _FINALIZED_GROUPS else ()
            except ApiError:
                self.unread[f"{version}, to look for stuck deletions"] = None
                return []
            known = [kind.name for kind in (*APPLIER_KINDS, *SOURCE_KINDS) if kind.group == group]
            lists = (
                of_kind(version, item, selector)
                for item in served
                if {"list", "delete"}.issubset(item.get("verbs") or ())
                and (item.get("kind") not in known if is_added else item.get("kind") in _FINALIZED)
                for selector in selectors
            )
            return list(chain(*await asyncio.gather(*lists)))

        return list(chain(*await asyncio.gather(*map(of_version, await self._client.preferred_versions()))))

    async def with_pods(self, cause: Cause, query: PodQuery, now: float) -> Cause:
        """The cause, with what one of its workload's pods says."""
        namespace = namespace_of(query.workload.ref)
        async with self._slots:
            try:
                page = await self._list(
                    POD, namespace, {query.parameter: query.selector, "limit": _MOST_PODS}
                )
            except ApiError as error:
                self.unread[f"the pods of {named(query.workload)}"] = None
                lack = "You may not list its pods" if error.status == 403 else "Its pods could not be read"
                return cause._replace(what=f"{cause.what.rstrip('.')}. {lack}, so what they say is unknown.")
            trouble = pod_trouble(query.workload, page, now)
            return with_pod(cause, await self._with_details(trouble, now)) if trouble else cause

    async def _with_details(self, trouble: PodTrouble, now: float) -> PodTrouble:
        pod = trouble.target
        selector = f"involvedObject.kind=Pod,involvedObject.name={name_of(pod.ref)},type=Warning"
        try:
            events = await self._list(EVENT, namespace_of(pod.ref), {"fieldSelector": selector})
            trouble = with_events(trouble, events, now)
        except ApiError:
            self.unread[f"the Events of {pod}"] = None
        if trouble.log is None:
            return trouble
        try:
            line = await self._client.last_log_line(pod.ref, *trouble.log, _LOG_SECONDS)
        except ApiError:
            self.unread[f"the log of {pod}"], line = None, ""
        return with_log(trouble, line)

    async def _list(self, kind: Kind, namespace: str, query: Json) -> list[Json]:
        path = await self._client.path(kind, f"{namespace}/")
        return entries(await self._client.request("GET", path, query=query), "items")

    async def _resources_of(self, api_version: str) -> Sequence[Json]:
        if not _API_VERSION.fullmatch(api_version):
            return []
        if api_version not in self._resources:
            self._resources[api_version] = asyncio.ensure_future(self._client.resources(api_version))
        return await self._resources[api_version]
