"""Telling a tenant's pod from the API server, by the address that it calls from.

Most clusters cannot give the API server a client certificate. But an API server is never an ordinary pod,
and the proxies that managed clusters put in front of it run in kube-system.
"""

import asyncio
import logging
import time
from collections.abc import Iterable
from dataclasses import dataclass

from cachetools import FIFOCache

from webhook.cluster.client import METADATA_LIST, ApiError, Client
from webhook.model.kinds import POD, SERVICE
from webhook.model.kube.raw import entries, mapping, text
from webhook.model.names import FROM_A_POD, PROXY_FLAG

log = logging.getLogger(__name__)

# A pod that has ended keeps its address in its status, although another pod may have it by now.
_LIVE = "spec.hostNetwork=false,status.phase!=Succeeded,status.phase!=Failed"
# An address passes from one pod to the next. So a verdict lasts as long as it has already stood, within
# these bounds, and a refusal always the shorter time.
_SHORTEST, _LONGEST = 1.0, 30.0
# A container can run before the kubelet has reported its pod's address, which usually takes a second or two.
_REPORTED_WITHIN, _ASK_EVERY = 3.0, 0.25
_MOST_PEERS = 4096


@dataclass
class _Peer:
    since: float
    """When it was first seen, or last refused."""
    refusal: str = ""
    expiry: float = 0
    lookup: asyncio.Task[None] | None = None
    asked_at: float = 0


class Peers:
    def __init__(self, client: Client, namespace: str, proxy_namespaces: Iterable[str]) -> None:
        self._client, self._service = client, f"{namespace}/fluxward"
        self._trusted = {"kube-system", *proxy_namespaces}
        self._peers: FIFOCache[str, _Peer] = FIFOCache(_MOST_PEERS)

    async def refusal(self, address: str, patience: float) -> str:
        """Why that address may send no review, or an empty string.

        Once a lookup has taken `patience` seconds, the last verdict stands until it ends.
        """
        now = time.monotonic()
        peer = self._peers.get(address) or _Peer(since=now)
        if now < peer.expiry:
            return peer.refusal
        if peer.lookup is None or peer.lookup.done():
            peer.lookup, peer.asked_at = asyncio.create_task(self._look_up(address, peer)), now
            self._peers[address] = peer
        if (left := peer.asked_at + patience - now) > 0:
            await asyncio.wait([peer.lookup], timeout=left)
        return peer.refusal

    async def _look_up(self, address: str, peer: _Peer) -> None:
        try:
            of_family, of_pod = await asyncio.gather(
                self._refuse_family(address), self._refuse_pod(address, peer.since + _REPORTED_WITHIN)
            )
            refusal = of_pod or of_family
        except ApiError as error:
            log.warning("serving %s, although it could not be looked up: %s", address, error)
            refusal = ""
        if refusal and not peer.refusal:
            log.warning("refusing %s: %s", address, refusal)
        now = time.monotonic()
        peer.refusal, peer.since = refusal, now if refusal else peer.since
        peer.expiry = now + min(max(now - peer.since, _SHORTEST), _LONGEST)

    async def _refuse_family(self, address: str) -> str:
        """A pod with two addresses can be looked up only by its first, and the API server needs only one."""
        families = mapping(await self._client.get(SERVICE, self._service), "spec").get("ipFamilies")
        family = "IPv6" if ":" in address else "IPv4"
        if families and family != families[0]:
            return f"fluxward takes no review over {family}, because its Service uses {families[0]}"
        return ""

    async def _refuse_pod(self, address: str, wait_until: float) -> str:
        while True:
            # In this order, a pod that gets its address between the two lists is in one of them.
            starting = time.monotonic() < wait_until and await self._namespaces(
                "status.podIP=,spec.nodeName!="
            )
            owners = await self._namespaces(f"status.podIP={address}")
            if owners or not starting or starting <= self._trusted:
                break
            await asyncio.sleep(_ASK_EVERY)
        # A pod on a lost node keeps its address too, so one trusted owner is enough.
        if not owners or owners & self._trusted:
            return ""
        return f"{FROM_A_POD} {min(owners)}, unless {PROXY_FLAG} names it"

    async def _namespaces(self, selector: str) -> set[str]:
        """Those of the live pods that match. Version 0 is answered from the API server's memory."""
        query = {"fieldSelector": f"{selector},{_LIVE}", "resourceVersion": "0"}
        path = await self._client.path(POD, "/")
        listed = await self._client.request("GET", path, query=query, accept=METADATA_LIST)
        return {text(pod, "metadata", "namespace") for pod in entries(listed, "items")}
