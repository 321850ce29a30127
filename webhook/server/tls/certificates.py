"""The certificate that this replica serves, and changing it and the CA bundle without failing a request.

A new pair goes through three steps, whoever made it. It is checked, and a bad one goes no further. Its CA
joins the old one in the hooks' bundles. Once the API servers have had time to see that, it is served.
"""

import asyncio
import logging
import ssl
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from webhook.cluster.tasks import Signal
from webhook.errors import FluxwardError
from webhook.server import metrics
from webhook.server.tls.pair import BadPair, Folder, ManagedSecret, Pair, read_certificates, read_file

# Another replica may still serve a certificate of that CA: the kubelet takes up to two minutes to update a
# mounted Secret, and a rollout from one source of certificates to another takes longer.
OVERLAP = 15 * 60.0
# Every replica watches the managed Secret, so all leave its last CA within seconds of each other. That key
# may have leaked. A replica that is late puts its CA back.
REPLACED_OVERLAP = 30.0
_MOST_OTHERS = 8

_read = lru_cache(maxsize=16)(read_certificates)


class Bundle:
    """One hook's. Replicas that need different CAs arrive at the same bytes, so they do not fight."""

    def __init__(self) -> None:
        self._unneeded_since: dict[bytes, float] = {}

    def wanted(
        self, stored: bytes, needed: Iterable[bytes], now: float, replaced: Iterable[bytes] = ()
    ) -> bytes:
        """`replaced` are the CAs that the managed Secret used to hold."""
        overlaps = {ca: REPLACED_OVERLAP for bundle in replaced for ca in _read(bundle)}
        ours = {ca for bundle in needed for ca in _read(bundle)}
        others = {
            ca: self._unneeded_since.get(ca, now)
            for ca, expiry in _read(stored).items()
            if ca not in ours and expiry > now
        }
        newest = sorted(others.items(), key=lambda item: -item[1])[:_MOST_OTHERS]
        self._unneeded_since = {ca: since for ca, since in newest if now - since < overlaps.get(ca, OVERLAP)}
        return b"".join(sorted(ours | self._unneeded_since.keys()))


log = logging.getLogger(__name__)

# Each API server learns of a new bundle by a watch, as we do. This allows for one that lags.
_SETTLE = 5.0


class Certificates:
    def __init__(
        self,
        source: Folder | ManagedSecret,
        hosts: Sequence[str],
        stored_bundles: Callable[[], set[bytes]],
        client_ca: Path | None = None,
    ) -> None:
        self.served: Pair | None = None
        self.problem = ""
        """Why the source's pair cannot be used."""
        self.changed = Signal()
        self._source, self._hosts, self._stored_bundles = source, hosts, stored_bundles
        self._next: Pair | None = None
        self._last: Pair | None = None
        self._serve_next_at: float | None = None
        self._bundles: defaultdict[str, Bundle] = defaultdict(Bundle)
        self._replaced: deque[bytes] = deque(maxlen=8)
        self._client_ca, self._client_cas = client_ca, b""
        if client_ca and not self._reload_client_cas():
            raise FluxwardError(f"--client-ca: {client_ca} is missing, or is not a PEM certificate.")

        # The port keeps this context for good, and each handshake moves on to the current one. Loading a
        # pair into a live context would leave the old one there too, if its key is of another type.
        self.context = self._current = self._guarded(ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
        self.context.num_tickets = 0
        self.context.options |= ssl.OP_NO_TICKET
        self.context.sni_callback = lambda connection, *_: setattr(connection, "context", self._current)
        metrics.CERTIFICATE_REJECTED.set_function(lambda: bool(self.problem))

    async def run(self) -> None:
        while True:
            self._consider(self._source.read())
            if self._next and self._is_time(self._next):
                self._serve(self._next)
            if self._reload_client_cas() and self.served:
                self._current = self._guarded(self.served.server_context())
            await asyncio.sleep(0.5 if self.served else 0.1)

    def keys(self) -> list[bytes]:
        """Those that a replica may be serving with just now. Ours comes first."""
        return [pair.key for pair in (self.served, self._next, self._last) if pair]

    def is_trusted(self, pair: Pair | None) -> bool:
        """Whether every hook's bundle lets the API server accept this pair."""
        return pair is not None and not any(
            pair.refusal(bundle, self._hosts) for bundle in self._stored_bundles()
        )

    def ca_bundle(self, hook: str, stored: bytes) -> bytes:
        """What a hook's bundle should be. Without a ca.crt that is someone else's business."""
        needed = [pair.ca for pair in (self.served, self._next) if pair]
        if not (needed and needed[-1]):
            return stored
        return self._bundles[hook].wanted(stored, needed, time.time(), self._replaced)

    def _consider(self, pair: Pair | None) -> None:
        before, self.problem = self.problem, ""
        if pair is None or pair == (self._next or self.served):
            return
        try:
            pair.check(self._hosts)
        except BadPair as error:
            self.problem = f"{self._source}: {error}"
            if self.problem != before:
                log.error("cannot use the certificate in %s", self.problem)
            return
        if isinstance(self._source, ManagedSecret) and (last := self._next or self.served):
            self._replaced.append(last.ca)
        self._next, self._serve_next_at = pair, None

    def _is_time(self, pair: Pair) -> bool:
        old = self.served
        if old is None or old.expiry <= time.time() or (pair.ca and pair.ca == old.ca):
            return True
        if not self.is_trusted(pair):
            self._serve_next_at = None
            return False
        if self._serve_next_at is None:
            self._serve_next_at = time.monotonic() + min(_SETTLE, (old.expiry - time.time()) / 4)
        return time.monotonic() >= self._serve_next_at or not self.is_trusted(old)

    def _serve(self, pair: Pair) -> None:
        self._current = self._guarded(pair.server_context())
        self._last, self.served, self._next = self.served, pair, None
        self.changed.fire()
        metrics.CERTIFICATE_EXPIRY.labels("serving").set(pair.expiry)
        metrics.CERTIFICATE_EXPIRY.labels("ca").set(
            max(read_certificates(pair.ca).values(), default=pair.expiry)
        )
        fields = {"serial": f"{pair.leaf.serial_number:x}", "expires": pair.leaf.not_valid_after_utc}
        log.info("serving a new certificate", extra={"fields": fields})

    def _reload_client_cas(self) -> bool:
        """Whether they changed. A file that has gone bad leaves the last good ones in force."""
        found = b"".join(read_certificates(read_file(self._client_ca))) if self._client_ca else b""
        changed = found not in (b"", self._client_cas)
        self._client_cas = found or self._client_cas
        return changed

    def _guarded(self, context: ssl.SSLContext) -> ssl.SSLContext:
        if self._client_cas:
            context.verify_mode = ssl.CERT_REQUIRED
            context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
            context.load_verify_locations(cadata=self._client_cas.decode())
        return context
