"""Findings and other news as Events on their objects, once each."""

import asyncio
import math
import time
from typing import NamedTuple

from cachetools import LRUCache

from webhook.cluster.client import ApiError, Client
from webhook.model.digests import digest
from webhook.model.findings import Finding, plain, shorten
from webhook.model.kinds import EVENT, Kind
from webhook.model.kube.duration import format_time
from webhook.model.kube.raw import Json, is_terminating, text
from webhook.model.names import FIELD_MANAGER

_MOST_QUEUED = 2_000
_MOST_REMEMBERED = 20_000
_PER_SECOND = 10
# A review comes before its write is stored, and an Event needs the stored object's uid.
_STORE_DELAY = 1.0
_MESSAGE_LIMIT = 1024
# The API server keeps an Event for an hour by default, and refuses a second one of its name until then.
_RENEWAL = 20 * 60


class _Event(NamedTuple):
    kind: Kind
    ref: str
    reason: str
    message: str
    warning: bool


class Events:
    """An Event's name comes from its object and message, so replicas and the audit never repeat one."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._queue: asyncio.Queue[tuple[float, str, _Event]] = asyncio.Queue(_MOST_QUEUED)
        self._sent: LRUCache[str, float] = LRUCache(_MOST_REMEMBERED)
        """When each may be sent again."""

    def report(self, finding: Finding, uid: str = "") -> None:
        """Queue an Event. What a full queue turns away, the audit brings again."""
        reason = finding.rule.title().replace("-", "")
        self.announce(finding.kind, finding.ref, uid, reason, finding.message, warning=True)

    def announce(
        self, kind: Kind, ref: str, uid: str, reason: str, message: str, *, warning: bool, renew: bool = False
    ) -> None:
        """With `renew`, a later call makes the Event again if it has expired."""
        key, now = digest([message, uid]), time.monotonic()
        if self._sent.get(key, now) <= now and not self._queue.full():
            self._queue.put_nowait(
                (now + _STORE_DELAY, key, _Event(kind, ref, reason, plain(message), warning))
            )
            self._sent[key] = now + _RENEWAL if renew else math.inf

    async def run(self) -> None:
        while True:
            due, key, news = await self._queue.get()
            await asyncio.sleep(max(1 / _PER_SECOND, due - time.monotonic()))
            try:
                if not await self._send(news):
                    self._sent.pop(key, None)
            except ApiError as error:
                # 409: it is there already. 403: its namespace is being deleted.
                if error.status not in (403, 409):
                    self._sent.pop(key, None)
                    raise

    async def _send(self, news: _Event) -> bool:
        obj = await self._client.get(news.kind, news.ref, metadata_only=True)
        if obj is None or is_terminating(obj):
            return False
        suffix = digest([news.message, text(obj, "metadata", "uid")])
        await create_event(
            self._client, news.kind, obj, suffix, news.reason, news.message, warning=news.warning
        )
        return True


async def create_event(
    client: Client, kind: Kind, obj: Json, suffix: str, reason: str, message: str, *, warning: bool
) -> None:
    """`suffix` ends its name. An object with no namespace has its Events in `default`."""
    name, namespace = text(obj, "metadata", "name"), text(obj, "metadata", "namespace")
    now = format_time(time.time())
    event = {
        "metadata": {
            "name": f"{name[:200].rstrip('.-')}.fluxward-{suffix}",
            "namespace": namespace or "default",
        },
        "involvedObject": {
            "apiVersion": await client.api_version(kind),
            "kind": kind.name,
            "namespace": namespace,
            "name": name,
            "uid": text(obj, "metadata", "uid"),
        },
        "type": "Warning" if warning else "Normal",
        "reason": reason,
        "message": shorten(message, _MESSAGE_LIMIT),
        "source": {"component": FIELD_MANAGER},
        "firstTimestamp": now,
        "lastTimestamp": now,
        "count": 1,
    }
    await client.create(EVENT, event)
