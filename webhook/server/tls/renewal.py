"""Makes the self-managed certificate, and replaces it when it is old, bad or gone.

Every replica runs this, because none can become ready, and so lead, without a certificate. The Secret's
resourceVersion lets one of them win, and the others take up what it wrote.
"""

import asyncio
import logging
import time
from collections.abc import Sequence

from webhook.cluster.client import ApiError
from webhook.server.tls.authority import issue, subject_name
from webhook.server.tls.pair import BadPair, ManagedSecret, Pair

log = logging.getLogger(__name__)

# The share of its lifetime that a certificate has left when it is replaced.
_RENEW_AT = 1 / 3
_LOOK_EVERY = 0.5


class Renewal:
    def __init__(self, secret: ManagedSecret, hosts: Sequence[str], lifetime: float) -> None:
        self._secret, self._lifetime = secret, lifetime
        self._hosts = [str(subject_name(host).value) for host in hosts]
        self._checked: Pair | None = None

    async def run(self) -> None:
        await self._secret.watch.wait_synced()
        while True:
            pair = self._secret.read()
            if reason := self._why_replace(pair):
                # Names are only added, or replicas with different flags would undo each other's work.
                kept = pair.hosts if pair and pair == self._checked else []
                await self._store(issue(dict.fromkeys([*self._hosts, *kept]), self._lifetime), reason)
            await asyncio.sleep(_LOOK_EVERY)

    def _why_replace(self, pair: Pair | None) -> str:
        if pair is None:
            return "there was none"
        if pair != self._checked:
            try:
                pair.check(self._hosts)
            except BadPair as error:
                return str(error)
            self._checked = pair
        if not pair.ca:
            return "ca.crt was missing"
        if not set(pair.hosts).issuperset(self._hosts):
            return "the old one lacked a name"
        return "the old one was due" if pair.expiry - time.time() < _RENEW_AT * self._lifetime else ""

    async def _store(self, pair: Pair, reason: str) -> None:
        try:
            await self._secret.write(pair)
        except ApiError as error:
            if error.status != 409:
                raise
        else:
            log.info("issued a certificate", extra={"fields": {"reason": reason}})
