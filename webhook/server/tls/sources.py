"""Where a pair comes from: the Secret that fluxward manages, or a folder that someone else fills."""

import base64
from pathlib import Path

from webhook.cluster.client import Client
from webhook.cluster.watch import Watch
from webhook.model.kinds import SECRET
from webhook.model.kube.raw import Json, text
from webhook.server.tls.pair import FILES, Pair

SECRET_NAME = "fluxward-tls"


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
