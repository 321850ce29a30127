"""A certificate with its key, where it comes from, and whether the API server would accept it."""

import base64
import ssl
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding

from webhook.cluster.client import Client
from webhook.cluster.watch import Watch
from webhook.key_loading import load_key
from webhook.model.kinds import SECRET
from webhook.model.kube.raw import Json, text

FILES = ("tls.crt", "tls.key", "ca.crt")

SECRET_NAME = "fluxward-tls"


class BadPair(Exception):
    """The text names the file that is wrong, and never quotes it."""


@dataclass(frozen=True)
class Pair:
    """The files of a TLS Secret, in the order of FILES. A missing one is empty."""

    certificate: bytes = b""
    key: bytes = field(default=b"", repr=False)
    ca: bytes = b""

    @cached_property
    def leaf(self) -> x509.Certificate:
        return x509.load_pem_x509_certificate(self.certificate)

    @property
    def expiry(self) -> float:
        return self.leaf.not_valid_after_utc.timestamp()

    @property
    def hosts(self) -> list[str]:
        names = self.leaf.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        return [str(name.value) for name in names if isinstance(name, x509.DNSName | x509.IPAddress)]

    def check(self, hosts: Sequence[str]) -> None:
        """Raise BadPair unless a client that trusts ca.crt could reach one of these hosts with this pair."""
        if not read_certificates(self.certificate):
            raise BadPair("tls.crt is missing, or is not a PEM certificate")
        if self.ca and not read_certificates(self.ca):
            raise BadPair("ca.crt is not a PEM certificate")
        if refusal := self.refusal(self.ca or self.leaf.public_bytes(Encoding.PEM), hosts):
            raise BadPair(f"the API server would refuse tls.crt: {refusal}")

    def refusal(self, bundle: bytes, hosts: Sequence[str]) -> str:
        """Why a client that trusts this bundle would refuse the pair, or an empty string."""
        if not (trusted := read_certificates(bundle)):
            return "there is no CA to trust"
        client = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        # As in Go: any certificate in the bundle ends a chain, and the common name counts for nothing.
        client.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        client.hostname_checks_common_name = False
        client.load_verify_locations(cadata=b"".join(trusted).decode())
        server = self.server_context()
        refusals = [_handshake(client, server, host) for host in hosts]
        return refusals[0] if all(refusals) else ""

    def server_context(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.minimum_version = ssl.TLSVersion.TLSv1_2
        # A resumed session would outlive the certificates that it was made with.
        context.num_tickets = 0
        context.options |= ssl.OP_NO_TICKET
        try:
            load_key(context, self.certificate, self.key)
        except ssl.SSLError:
            raise BadPair("tls.key is missing, encrypted, too weak, or not the key of tls.crt") from None
        return context


def read_certificates(pem: bytes) -> dict[bytes, float]:
    """Each certificate in one spelling, with the time at which it expires. Empty if any is unreadable."""
    try:
        found = x509.load_pem_x509_certificates(pem)
    except (ValueError, x509.InvalidVersion):
        return {}
    return {item.public_bytes(Encoding.PEM): item.not_valid_after_utc.timestamp() for item in found}


def _handshake(client: ssl.SSLContext, server: ssl.SSLContext, host: str) -> str:
    """A real handshake, in memory. It covers the key, the chain, the dates, the name and the purpose."""
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    ends = client.wrap_bio(down, up, server_hostname=host), server.wrap_bio(up, down, server_side=True)
    try:
        for end in ends * 3:
            with suppress(ssl.SSLWantReadError):
                end.do_handshake()
    except ssl.SSLError as error:
        return str(getattr(error, "verify_message", error.reason)).rstrip(".")
    return ""


class Folder:
    """A mounted Secret. A read that straddles an update gives a bad pair, and the next one a good one."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __str__(self) -> str:
        return str(self._path)

    def read(self) -> Pair | None:
        return Pair(*(read_file(self._path / name) for name in FILES))


class ManagedSecret:
    """The Secret that every replica shares."""

    def __init__(self, client: Client, namespace: str) -> None:
        self.stored: Json | None = None
        self.watch = Watch(client, SECRET, self._put, self._drop, namespace=namespace, name=SECRET_NAME)
        self._client, self._namespace = client, namespace
        self._pair: Pair | None = None

    def __str__(self) -> str:
        return f"Secret {self._namespace}/{SECRET_NAME}"

    def read(self) -> Pair | None:
        return self._pair

    async def write(self, pair: Pair) -> None:
        """Raises a 409 if another replica got there first."""
        files = zip(FILES, (pair.certificate, pair.key, pair.ca), strict=True)
        data = {name: base64.b64encode(content).decode() for name, content in files}
        if self.stored:
            ref = f"{self._namespace}/{SECRET_NAME}"
            await self._client.replace(SECRET, ref, self.stored | {"data": data})
        else:
            metadata = {"name": SECRET_NAME, "namespace": self._namespace}
            await self._client.create(
                SECRET, {"metadata": metadata, "type": "kubernetes.io/tls", "data": data}
            )

    def _put(self, secret: Json) -> None:
        self.stored = secret
        self._pair = Pair(*(base64.b64decode(text(secret, "data", name)) for name in FILES))

    def _drop(self, _: str) -> None:
        self.stored = self._pair = None


def read_file(path: Path) -> bytes:
    """Empty if it cannot be read. Some editors start a text file with a byte order mark."""
    try:
        return path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    except OSError:
        return b""
