"""Reading what a decision about holds needs besides the Kustomizations and HelmReleases."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from webhook.cluster.client import ApiError, Client
from webhook.kinds import KINDS_BY_NAME
from webhook.kinds.sources import SOURCE_KINDS
from webhook.model.kinds import CONFIG_MAP, NAMESPACE_KIND, Kind
from webhook.model.objects import Target
from webhook.model.raw import Json, entries, labels_of, name_of, namespace_of, text
from webhook.rules.windows.hold_context import HoldContext

# Only a few objects are ever asked for, so reading them again now and then costs less than watching them.
_FRESH_FOR = 10.0
_AT_ONCE = 8

Result = TypeVar("Result")


class HoldReader:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._related: dict[Target, Json | None] = {}
        self._namespaces: dict[str, Json] | None = None
        self._expires = 0.0
        self._turns = asyncio.Semaphore(_AT_ONCE)

    async def decide(self, context: HoldContext, decide: Callable[[], Awaitable[Result]]) -> Result:
        """Call `decide` until it has asked the context for nothing that is still unread."""
        if time.monotonic() > self._expires:
            self._related, self._namespaces, self._expires = {}, None, time.monotonic() + _FRESH_FOR
        if context.coverage.selects_by_label:
            if self._namespaces is None:
                listed = await self._list(NAMESPACE_KIND, "", {})
                self._namespaces = {text(item, "metadata", "name"): labels_of(item) for item in listed}
            context.coverage.namespace_labels = self._namespaces
        context.related = self._related
        while True:
            result = await decide()
            if not context.unread:
                return result
            await asyncio.gather(*map(self._read, context.unread))
            context.unread.clear()

    async def _read(self, target: Target) -> None:
        """By a list, which is the right that the server has. It has none on Secrets."""
        kind, found = KINDS_BY_NAME.get(target.kind), []
        if kind is not None and kind in (*SOURCE_KINDS, CONFIG_MAP):
            query = {"fieldSelector": f"metadata.name={name_of(target.ref)}"}
            async with self._turns:
                found = await self._list(kind, namespace_of(target.ref), query)
        self._related[target] = found[0] if found else None

    async def _list(self, kind: Kind, namespace: str, query: Json) -> list[Json]:
        pages = self._client.pages(kind, namespace, query=query, metadata_only=kind not in SOURCE_KINDS)
        try:
            return [item async for page in pages for item in entries(page, "items")]
        except ApiError as error:
            if error.status not in (400, 403, 404):  # 400: a reference to a name that no object can have
                raise
            return []
