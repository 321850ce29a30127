"""The API server, as dictionaries.

`kubernetes.aio` loads the configuration and sends, by way of `access/`. Its generated API classes and its
`Watch` are not used: the first cost 30 MB, and the second fails on events over 4 MiB and never relists.
"""

import asyncio
import itertools
import json
import logging
import re
import time
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any, Self
from urllib.parse import quote

import aiohttp

from webhook import __version__
from webhook.cluster.access.connection import Connection
from webhook.cluster.access.target import ClusterTarget, Identity, find_target
from webhook.errors import FluxwardError
from webhook.model.kinds import POD, Kind
from webhook.model.kube.jsontext import parse_json
from webhook.model.kube.raw import Json, entries, name_of, namespace_of, text, version_of
from webhook.model.names import FIELD_MANAGER

log = logging.getLogger(__name__)

MERGE_PATCH = "application/merge-patch+json"
JSON_PATCH = "application/json-patch+json"
APPLY_PATCH = "application/apply-patch+yaml"
STRATEGIC_PATCH = "application/strategic-merge-patch+json"

_METADATA = "application/json;as=PartialObjectMetadata{};g=meta.k8s.io;v=v1"
METADATA_LIST = _METADATA.format("List")
# The mutate hook skips our own writes, except those under this name. See admission/hooks/mutate.py.
_REFRESH_MANAGER = "fluxward-refresh"
_TIMEOUT = 30.0
# As in client-go.
_MOST_RETRIES = 10
_LARGE_EVENT = 64 * 1024
_ASYNCIO_TLS_BUFFER = 256 * 1024
_POSSIBLE_REF = re.compile(r"[a-z0-9-]{0,63}/[a-z0-9][a-z0-9.:-]{0,252}")


class ApiError(FluxwardError):
    """The API server refused a request. Status 0 means that it could not be reached."""

    def __init__(self, status: int, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after


class Client:
    """Objects are named by `namespace/name`, and cluster-scoped ones by `/name`."""

    def __init__(self, target: ClusterTarget) -> None:
        self.target = target
        self._api = Connection(target)
        self._api.user_agent = f"{FIELD_MANAGER}/{__version__}"
        self._versions: dict[Kind, str] = {}
        self.default_namespace = self.target.namespace
        self.timeout = _TIMEOUT

    @classmethod
    async def connect(
        cls, kubeconfig: str | None = None, context: str | None = None, *, identity: Identity | None = None
    ) -> Self:
        """Reach the cluster that kubectl would."""
        client = cls(find_target(kubeconfig, context, identity or Identity()))
        await client._api.authenticate()
        return client

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._api.close()

    async def get(self, kind: Kind, ref: str, *, metadata_only: bool = False) -> Json | None:
        """The live object, or None if it or its kind does not exist."""
        if not _POSSIBLE_REF.fullmatch(ref):
            return None  # a dependsOn entry can hold a name that no object can have
        accept = _METADATA.format("") if metadata_only else None
        try:
            return await self.request("GET", await self.path(kind, ref), accept=accept)
        except ApiError as error:
            if error.status == 404:
                return None
            raise

    async def create(self, kind: Kind, obj: Json) -> Json:
        path = await self.path(kind, f"{text(obj, 'metadata', 'namespace')}/")
        return await self.request("POST", path, body=obj)

    async def replace(self, kind: Kind, ref: str, obj: Json) -> Json:
        """Raises a 409 if the object's resourceVersion is no longer the stored one."""
        return await self.request("PUT", await self.path(kind, ref), body=obj)

    async def patch(
        self,
        kind: Kind,
        ref: str,
        patch: Any,
        *,
        content_type: str = MERGE_PATCH,
        subresource: str = "",
        manager: str = "",
    ) -> Json:
        path = await self.path(kind, ref) + (f"/{subresource}" if subresource else "")
        query = {"fieldManager": manager} if manager else None
        return await self.request("PATCH", path, query=query, body=patch, content_type=content_type)

    async def refresh(self, kind: Kind, ref: str) -> Json:
        """An empty patch, which has the mutate hook bring our values on the object up to date.

        Writing a field ourselves would make fluxward its owner, and a later commit could not remove it.
        """
        return await self.patch(kind, ref, {}, manager=_REFRESH_MANAGER)

    async def delete(self, kind: Kind, ref: str) -> None:
        await self.request("DELETE", await self.path(kind, ref))

    async def pages(
        self, kind: Kind, namespace: str = "", *, query: Json | None = None, metadata_only: bool = False
    ) -> AsyncIterator[Json]:
        """One consistent list, a page at a time. Raises a 404 if the cluster lacks the kind."""
        path = await self.path(kind, f"{namespace}/")
        query = {**(query or {}), "limit": _FIRST_LIMIT}
        accept = METADATA_LIST if metadata_only else None
        while query.get("continue") != "":
            async with self._send("GET", path, query, None, accept, None, self.timeout) as response:
                body = await _read_page(response, query["limit"])
            query["limit"] = _next_limit(query["limit"], None if body is None else len(body))
            if body is not None:
                page = parse_json(body)
                query["continue"] = text(page, "metadata", "continue")
                yield page
                del page  # or two would be in memory while the next is parsed

    async def latest_version(self, kind: Kind, namespace: str = "", *, query: Json | None = None) -> int:
        """A resourceVersion that no stored object of the kind is ahead of."""
        path, query = await self.path(kind, f"{namespace}/"), {**(query or {}), "limit": 1}
        return version_of(await self.request("GET", path, query=query, accept=METADATA_LIST))

    async def list(
        self, kind: Kind, namespace: str = "", *, query: Json | None = None
    ) -> AsyncIterator[Json]:
        """Every object, and none if the cluster lacks the kind."""
        try:
            async for page in self.pages(kind, namespace, query=query):
                for obj in entries(page, "items"):
                    yield obj
                del page
        except ApiError as error:
            if error.status != 404:
                raise

    async def watch(
        self,
        kind: Kind,
        namespace: str,
        *,
        query: Json,
        seconds: int,
        metadata_only: bool = False,
    ) -> AsyncGenerator[Json, None]:
        """Watch events, until the server ends the watch after `seconds`."""
        query = query | {"watch": "true", "allowWatchBookmarks": "true", "timeoutSeconds": seconds}
        path = await self.path(kind, f"{namespace}/")
        accept = _METADATA.format("") if metadata_only else None
        async with self._send("GET", path, query, None, accept, None, seconds + self.timeout) as response:
            pending = bytearray()
            async for chunk in response.content.iter_any():
                view, start = memoryview(chunk), 0
                while (end := chunk.find(b"\n", start)) >= 0:  # `split` is many times slower on long lines
                    pending += view[start:end]
                    start = end + 1
                    if len(pending) > _LARGE_EVENT:
                        _read_in_large_pieces(response)
                    event = parse_json(pending)
                    pending.clear()
                    if event["type"] == "ERROR":
                        raise ApiError(event["object"].get("code", 500), text(event, "object", "message"))
                    yield event
                    del event  # the next may be minutes away
                pending += view[start:]

    async def path(self, kind: Kind, ref: str) -> str:
        namespace, name = (quote(part, safe="") for part in (namespace_of(ref), name_of(ref)))
        root = f"/apis/{await self.api_version(kind)}" if kind.group else "/api/v1"
        scope = f"/namespaces/{namespace}" if namespace else ""
        return f"{root}{scope}/{kind.plural}/{name}".removesuffix("/")

    def remember_version(self, kind: Kind, version: str) -> None:
        """For a caller that has read discovery itself."""
        self._versions.setdefault(kind, version)

    def forget_version(self, kind: Kind) -> None:
        """Ask again which version is served: a CRD can be upgraded or removed under us."""
        self._versions.pop(kind, None)

    async def request(
        self,
        method: str,
        path: str,
        *,
        query: Json | None = None,
        body: Any = None,
        accept: str | None = None,
        content_type: str | None = None,
    ) -> Json:
        async with self._send(method, path, query, body, accept, content_type, self.timeout) as response:
            result: Json = parse_json(await response.read())
            return result

    async def last_log_line(self, pod: str, container: str, previous: bool, timeout: float) -> str:
        """The last that is not blank, among the last few."""
        query = {
            "container": container,
            "previous": str(previous).lower(),
            "tailLines": 5,
            "limitBytes": 65536,
        }
        path = f"{await self.path(POD, pod)}/log"
        async with self._send("GET", path, query, None, "*/*", None, timeout) as response:
            return (await response.read()).decode(errors="replace").strip().rpartition("\n")[2]

    async def api_version(self, kind: Kind) -> str:
        """The most preferred `group/version` that serves the kind."""
        if kind not in self._versions:
            for version in await self.versions(kind.group):
                if any(resource["name"] == kind.plural for resource in await self.resources(version)):
                    self._versions[kind] = version
                    break
            else:
                raise ApiError(404, f"the cluster does not serve {kind.crd_name}")
        return self._versions[kind]

    async def preferred_versions(self) -> Sequence[str]:
        """One `group/version` for each API group."""
        groups = await self._discover("/apis", "groups")
        return ["v1", *(text(group, "preferredVersion", "groupVersion") for group in groups)]

    async def versions(self, group: str) -> Sequence[str]:
        """Each `group/version` of a group, the most preferred first."""
        if not group:
            return ["v1"]
        return [text(served, "groupVersion") for served in await self._discover(f"/apis/{group}", "versions")]

    async def resources(self, api_version: str) -> Sequence[Json]:
        """What discovery says of the kinds that a version serves, without their subresources."""
        root = "/apis" if "/" in api_version else "/api"
        listed = await self._discover(f"{root}/{api_version}", "resources")
        return [resource for resource in listed if "/" not in text(resource, "name")]

    async def _discover(self, path: str, field: str) -> Sequence[Json]:
        try:
            return entries(await self.request("GET", path), field)
        except ApiError as error:
            if error.status != 404:
                raise
        return []

    @asynccontextmanager
    async def _send(
        self,
        method: str,
        path: str,
        query: Json | None,
        body: Any,
        accept: str | None,
        content_type: str | None,
        timeout: float,
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        headers = {"Accept": accept or "application/json", "Content-Type": content_type or "application/json"}
        _, url, headers, _, _ = await self._api.param_serialize(
            method,
            path,
            query_params=list((query or {}).items()),
            header_params=headers,
        )
        limits = aiohttp.ClientTimeout(total=timeout, sock_connect=5)
        deadline = time.monotonic() + self.timeout
        try:
            for retries in itertools.count():
                async with (
                    await self._api.call_api(method, url, headers, body, None, limits)
                ).response as response:
                    if response.status < 300:
                        yield response
                        return
                    error, wait = await _refusal(response), _retry_after(response)
                if wait is None or retries == _MOST_RETRIES or time.monotonic() + wait > deadline:
                    raise error
                log.info("%s %s: %s. Trying again in %d s.", method, path, error, wait)
                await asyncio.sleep(wait)
        except (aiohttp.ClientError, OSError) as failure:
            reason = str(failure) or "timed out"
            raise ApiError(
                0, f"cannot reach the API server at {self._api.configuration.host}: {reason}"
            ) from None


def _read_in_large_pieces(response: aiohttp.ClientResponse) -> None:
    """The admission server shrinks every TLS buffer in the process, so a large event takes many loop turns.

    asyncio has no public way to set it for one connection. If this one goes, a watch is only slower.
    """
    transport = response.connection and response.connection.transport
    if tls := getattr(transport, "_ssl_protocol", None):
        tls.max_size = _ASYNCIO_TLS_BUFFER


async def _refusal(response: aiohttp.ClientResponse) -> ApiError:
    try:
        message = text(json.loads(await response.read()), "message")
    except ValueError:
        message = ""
    return ApiError(response.status, message or f"HTTP {response.status}", _retry_after(response) or 0)


def _retry_after(response: aiohttp.ClientResponse) -> int | None:
    """Seconds to wait. Like client-go, we retry only a 429 or a 5xx that says when to."""
    wait = response.headers.get("Retry-After", "")
    return int(wait) if wait.isdecimal() and (response.status == 429 or response.status >= 500) else None


# A page is asked for by count, and the objects so far say nothing about the size of the next ones. So a page
# that turns out too large is abandoned part way, and asked for again with fewer objects.
_FIRST_LIMIT = 50
# What client-go asks for. etcd counts the rest of the list for every page, which makes small pages slow.
_LARGEST_LIMIT = 500
# A page is parsed at once, between reviews, so it should take only milliseconds.
_WANTED_BYTES = 1_000_000
# JSON can parse into 25 times its size, so this holds a page to about 50 MB.
_MOST_BYTES = 2_000_000


async def _read_page(response: aiohttp.ClientResponse, limit: int) -> bytearray | None:
    """The body, or None if it is too large. A single object is always read: etcd bounds its size."""
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > _MOST_BYTES and limit > 1:
            return None
    return body


def _next_limit(limit: int, size: int | None) -> int:
    """`size` is the bytes of the last page, or None if it was too large."""
    if size is None:
        return max(1, limit // 8)
    # It grows by steps, because the API server builds the whole of a page that we then abandon.
    return max(1, min(_LARGEST_LIMIT, 4 * limit, limit * _WANTED_BYTES // size))
