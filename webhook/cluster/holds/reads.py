"""Reading what a decision about holds needs besides the Kustomizations and HelmReleases."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from webhook.cluster.client import ApiError, Client
from webhook.kinds import KINDS_BY_NAME
from webhook.kinds.sources import SOURCE_KINDS
from webhook.model.kinds import CONFIG_MAP, NAMESPACE_KIND, SECRET, Kind
from webhook.model.kube.raw import Json, dig, entries, labels_of, mapping, name_of, namespace_of, ref_of, text
from webhook.model.objects import Target
from webhook.rules.holds.context import HoldContext

# Few objects are ever asked for, so reading them again now and then costs less than watching them.
_FRESH_FOR = 10.0
_AT_ONCE = 8
# For more sources of one kind than this, one list of them all is cheaper.
_MOST_BY_NAME = 20

Result = TypeVar("Result")


class HoldReader:
    def __init__(self, client: Client, *, secrets: bool = False) -> None:
        """Without `secrets` it reads none, since the server has no right to unless it is given one."""
        self._client, self._readable = client, (*SOURCE_KINDS, CONFIG_MAP, *([SECRET] if secrets else []))
        self._related: dict[Target, Json | None] = {}
        self._namespaces: dict[str, Json] | None = None
        self._expires = 0.0
        self._turns = asyncio.Semaphore(_AT_ONCE)

    def forget(self) -> None:
        self._expires = 0.0

    async def decide(self, context: HoldContext, decide: Callable[[], Awaitable[Result]]) -> Result:
        """Call `decide` until it has asked the context for nothing that is still unread."""
        if time.monotonic() > self._expires:
            self._related, self._namespaces, self._expires = {}, None, time.monotonic() + _FRESH_FOR
        if context.coverage.selects_by_label:
            if self._namespaces is None:
                listed = await self._list(NAMESPACE_KIND, "", {})
                self._namespaces = {name_of(ref): labels_of(item) for ref, item in listed.items()}
            context.coverage.namespace_labels = self._namespaces
        context.related = self._related
        while True:
            result = await decide()
            if not context.unread:
                return result
            for name in {target.kind for target in context.unread}:
                wanted = [target for target in context.unread if target.kind == name]
                context.related |= await self._read(KINDS_BY_NAME.get(name), wanted)
            context.unread.clear()

    async def _read(self, kind: Kind | None, wanted: list[Target]) -> dict[Target, Json | None]:
        """By lists, which is the right that the server has."""
        found: dict[str, Json] = {}
        if kind in SOURCE_KINDS and len(wanted) > _MOST_BY_NAME:
            found = await self._list(kind, "", {})
        if kind in self._readable and not found:
            for listed in await asyncio.gather(*(self._list_one(kind, target.ref) for target in wanted)):
                found |= listed
        return {target: found.get(target.ref) for target in wanted}

    async def _list_one(self, kind: Kind, ref: str) -> dict[str, Json]:
        async with self._turns:
            return await self._list(
                kind, namespace_of(ref), {"fieldSelector": f"metadata.name={name_of(ref)}"}
            )

    async def _list(self, kind: Kind, namespace: str, query: Json) -> dict[str, Json]:
        pages = self._client.pages(kind, namespace, query=query, metadata_only=kind not in SOURCE_KINDS)
        try:
            return {ref_of(item): _cut_down(item) async for page in pages for item in entries(page, "items")}
        except ApiError as error:
            if error.status not in (400, 403, 404):  # 400: a reference to a name that no object can have
                raise
            return {}


def _cut_down(obj: Json) -> Json:
    """Even a Secret's metadata can hold its data, in kubectl's annotation."""
    writes: list[Json] = [
        {"time": entry.get("time"), "fieldsV1": {"f:data": {}}}
        for entry in entries(obj, "metadata", "managedFields")
        if "f:data" in mapping(entry, "fieldsV1")
    ]
    return {
        "metadata": {"labels": labels_of(obj), "managedFields": writes},
        "spec": {"suspend": dig(obj, "spec", "suspend")},
        "status": {"artifact": {"revision": text(obj, "status", "artifact", "revision")}},
    }
