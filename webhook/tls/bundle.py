"""What a hook's CA bundle should hold: the CAs that this replica needs, and for a while any others."""

from collections.abc import Iterable
from functools import lru_cache

from webhook.tls.pair import read_certificates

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
