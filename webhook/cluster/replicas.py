"""Messages from one replica to the others, for what must not be stored.

They go to the plain port, because the TLS port may demand a certificate that only the API server has. Each is
encrypted and authenticated with a key that is derived from the TLS key, which only the replicas can read.
"""

import asyncio
import hashlib
import logging
import os
from collections.abc import Callable, Sequence

import aiohttp
from aiohttp import web
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from webhook.cluster.ledger.store import Ledger
from webhook.model.stored.ledger import LedgerState
from webhook.server import metrics

log = logging.getLogger(__name__)

REPLICAS_PATH = "/replicas"
# aiohttp's own limit on a request.
_LARGEST = 1024 * 1024
_NONCE, _REQUEST = 12, b"request"
# An answer takes a millisecond. The hook that sees most dry runs has 1.6 s in all.
PATIENCE = 0.7


class ReplicaLink:
    def __init__(
        self, ledger: Ledger, identity: str, address: str, keys: Callable[[], Sequence[bytes]]
    ) -> None:
        """`keys` are the TLS keys that a replica may have at this moment, with the one in use first."""
        self.on_message: Callable[[bytes], bytes] = bytes
        self._ledger, self._identity, self._address, self._keys = ledger, identity, address, keys
        self._session: aiohttp.ClientSession | None = None
        self._silent: set[str] = set()
        """Nobody waits for these until they have answered again. A pod that died stays listed for a while."""
        self._sending: set[asyncio.Task[bytes | None]] = set()
        ledger.on_draft.append(self._list_address)

    @property
    def has_peers(self) -> bool:
        state = self._ledger.state
        return state is not None and state.replicas != [self._identity]

    async def send(self, message: bytes) -> list[bytes | None]:
        """The answers, with a None for each replica that gave none in time or has no address."""
        state = self._ledger.state or LedgerState.empty()
        others = [state.addresses.get(replica) for replica in state.replicas if replica != self._identity]
        listed = {address for address in others if address and address != self._address}
        self._silent &= listed
        tasks = {address: asyncio.create_task(self._send(address, message)) for address in listed}
        for task in tasks.values():
            self._sending.add(task)
            task.add_done_callback(self._sending.discard)
        awaited = [asyncio.shield(task) for address, task in tasks.items() if address not in self._silent]
        unheard: list[bytes | None] = [None] * (others.count(None) + len(tasks) - len(awaited))
        return [*await asyncio.gather(*awaited), *unheard]

    async def receive(self, request: web.Request) -> web.Response:
        sealed = await request.read()
        for key in self._keys():
            if (message := _open(key, sealed, _REQUEST)) is not None:
                return web.Response(body=_seal(key, self.on_message(message), sealed[:_NONCE]))
        return web.Response(status=403, text="only a replica of fluxward may call this route\n")

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    async def _send(self, address: str, message: bytes) -> bytes | None:
        self._session = self._session or aiohttp.ClientSession(auto_decompress=False)
        key, answer = self._keys()[0], None
        sealed, url = _seal(key, message, _REQUEST), f"http://{address}{REPLICAS_PATH}"
        try:
            async with (
                asyncio.timeout(PATIENCE),
                self._session.post(url, data=sealed, allow_redirects=False) as response,
            ):
                if 0 < (response.content_length or 0) <= _LARGEST:
                    answer = _open(key, await response.read(), sealed[:_NONCE])
            problem = f"it answered {response.status}, and not with our key"
        except (aiohttp.ClientError, TimeoutError) as error:
            problem = str(error) or "it did not answer in time"
        metrics.REPLICA_MESSAGES.labels("lost" if answer is None else "answered").inc()
        if answer is None and address not in self._silent:
            log.warning("cannot share dry runs with the replica at %s: %s", address, problem)
        (self._silent.add if answer is None else self._silent.discard)(address)
        return answer

    def _list_address(self, draft: LedgerState) -> None:
        known = draft.addresses | ({self._identity: self._address} if self._address else {})
        draft.addresses = {
            replica: address for replica, address in known.items() if replica in draft.replicas
        }


def _cipher(tls_key: bytes) -> AESGCM:
    return AESGCM(hashlib.sha256(b"fluxward replicas\0" + tls_key).digest())


def _seal(key: bytes, message: bytes, purpose: bytes) -> bytes:
    """An answer's purpose is its request's nonce, so it cannot pass for a request or for another answer."""
    nonce = os.urandom(_NONCE)
    return nonce + _cipher(key).encrypt(nonce, message, purpose)


def _open(key: bytes, sealed: bytes, purpose: bytes) -> bytes | None:
    try:
        return _cipher(key).decrypt(sealed[:_NONCE], sealed[_NONCE:], purpose)
    except (InvalidTag, ValueError):
        return None
