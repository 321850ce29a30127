"""A small blocking client for the sandbox's API server. It shares no code with the client under test."""

import http.client
import json
import ssl
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from webhook.errors import FluxwardError
from webhook.model.kube.raw import Json, text
from webhook.sandbox.processes import LOOPBACK

MERGE = "application/merge-patch+json"
APPLY = "application/apply-patch+yaml"


@dataclass
class Reply:
    status: int
    body: Any
    warnings: list[str]

    @property
    def ok(self) -> bool:
        return self.status < 300

    @property
    def message(self) -> str:
        return "" if self.ok else text(self.body, "message")

    def checked(self) -> Json:
        """The object, or an error if the request failed."""
        if not self.ok:
            raise FluxwardError(f"the API server answered {self.status}: {self.message or self.body}")
        body: Json = self.body
        return body


class Api:
    """Methods take an object and find its URL from its apiVersion, kind and metadata. Safe across threads."""

    def __init__(self, port: int, ca: Path, token: str, headers: Mapping[str, str] | None = None) -> None:
        self._port, self._ca, self._token = port, ca, token
        self._headers = {"Authorization": f"Bearer {token}", **(headers or {})}
        self._context = ssl.create_default_context(cafile=ca)
        self._local = threading.local()

    def as_user(self, name: str) -> "Api":
        return Api(self._port, self._ca, self._token, {"Impersonate-User": name})

    def get(self, obj: Json) -> Reply:
        return self.request("GET", path_of(obj))

    def create(self, obj: Json, *, dry_run: bool = False, manager: str = "sandbox") -> Reply:
        return self.request("POST", collection_of(obj) + _query(dry_run, manager), obj)

    def replace(self, obj: Json, *, subresource: str = "", manager: str = "sandbox") -> Reply:
        return self.request("PUT", path_of(obj, subresource) + _query(False, manager), obj)

    def apply(
        self, obj: Json, *, dry_run: bool = False, subresource: str = "", manager: str = "sandbox"
    ) -> Reply:
        """A forced server-side apply, as Flux makes."""
        return self.request(
            "PATCH", f"{path_of(obj, subresource)}{_query(dry_run, manager)}&force=true", obj, APPLY
        )

    def patch(
        self, obj: Json, patch: Any, *, dry_run: bool = False, subresource: str = "", manager: str = "sandbox"
    ) -> Reply:
        """A merge patch, or a JSON patch if it is a list."""
        content_type = "application/json-patch+json" if isinstance(patch, list) else MERGE
        return self.request(
            "PATCH", path_of(obj, subresource) + _query(dry_run, manager), patch, content_type
        )

    def delete(self, obj: Json) -> Reply:
        return self.request("DELETE", path_of(obj))

    def items(self, like: Json) -> list[Json]:
        """Every object of that kind in that namespace, or in all if it has none."""
        items: list[Json] = self.request("GET", collection_of(like)).checked()["items"]
        return items

    def watch(self, like: Json, version: str, seconds: int = 600) -> Iterator[bytes]:
        """The lines of a watch, which has begun by the time that this returns."""
        connection = self._connect(seconds + 5)
        query = urlencode({"watch": "true", "resourceVersion": version, "timeoutSeconds": seconds})
        connection.request("GET", f"{collection_of(like)}?{query}", headers=self._headers)
        response = connection.getresponse()

        def lines() -> Iterator[bytes]:
            try:
                yield from response
            except (OSError, http.client.HTTPException):
                return
            finally:
                connection.close()

        return lines()

    def request(
        self, method: str, path: str, body: Any = None, content_type: str = "application/json"
    ) -> Reply:
        """`body` is sent as JSON, or as it is if it is bytes."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = self._headers | {"Content-Type": content_type}
        connection: http.client.HTTPSConnection | None = getattr(self._local, "connection", None)
        reused = connection is not None
        self._local.connection = connection = connection or self._connect(90)
        try:
            connection.request(method, path, data, headers)
            response = connection.getresponse()
            raw = response.read()
        except (OSError, http.client.HTTPException) as error:
            connection.close()
            self._local.connection = None
            if reused and not isinstance(error, TimeoutError):
                return self.request(method, path, body, content_type)  # the server closed an idle connection
            raise ConnectionError(f"{method} {path}: {error}") from error
        warnings = [
            json.loads(value.partition(" - ")[2]) for value in response.headers.get_all("Warning", [])
        ]
        is_json = response.headers.get_content_type() == "application/json"
        try:
            return Reply(response.status, json.loads(raw) if is_json else raw.decode(), warnings)
        except RecursionError:
            return Reply(response.status, raw.decode(), warnings)

    def _connect(self, timeout: float) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection(LOOPBACK, self._port, timeout=timeout, context=self._context)


def collection_of(obj: Json) -> str:
    version, kind, namespace = obj["apiVersion"], obj["kind"].lower(), text(obj, "metadata", "namespace")
    plural = f"{kind[:-1]}ies" if kind.endswith("y") else f"{kind}s"
    scope = f"/namespaces/{namespace}" if namespace else ""
    return f"/{'apis' if '/' in version else 'api'}/{version}{scope}/{plural}"


def path_of(obj: Json, subresource: str = "") -> str:
    return f"{collection_of(obj)}/{obj['metadata']['name']}/{subresource}".removesuffix("/")


def _query(dry_run: bool, manager: str) -> str:
    return "?" + urlencode({"fieldManager": manager} | ({"dryRun": "All"} if dry_run else {}))
