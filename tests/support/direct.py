"""Calling a replica as the API server does, to measure it alone or to send what no API server would."""

import base64
import http.client
import json
import ssl
from contextlib import closing
from typing import Any

from webhook.errors import FluxwardError
from webhook.model.kube.raw import Json, text
from webhook.model.names import NAMESPACE
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.processes import LOOPBACK
from webhook.sandbox.samples import sample


def certificate_files(sandbox: Sandbox) -> dict[str, bytes]:
    """The contents of the replicas' Secret. The certificate is good for any port on loopback."""
    secret = sandbox.api.get(sample("v1", "Secret", f"{NAMESPACE}/fluxward-tls")).checked()
    return {name: base64.b64decode(value) for name, value in secret["data"].items()}


def review(obj: Json, old: Json | None = None, **request: Any) -> Json:
    """A dry run, unless `dryRun=False`."""
    group, _, version = obj["apiVersion"].partition("/")
    kind = {"group": group, "version": version, "kind": obj["kind"]}
    return {
        "apiVersion": "admission.k8s.io/v1",
        "kind": "AdmissionReview",
        "request": {
            "uid": "1",
            "kind": kind,
            "requestKind": kind,
            "operation": "UPDATE" if old else "CREATE",
            "name": text(obj, "metadata", "name"),
            "namespace": text(obj, "metadata", "namespace"),
            "userInfo": {"username": "admin", "groups": ["system:masters", "system:authenticated"]},
            "dryRun": True,
            "object": obj,
            "oldObject": old,
            "options": {"apiVersion": "meta.k8s.io/v1", "kind": "UpdateOptions", "fieldManager": "kubectl"},
            **request,
        },
    }


class Direct:
    """`port` is a replica's, by default the first one's."""

    def __init__(self, sandbox: Sandbox, port: int | None = None) -> None:
        self.port = port or sandbox.replicas[0].port
        self.authority = certificate_files(sandbox)["ca.crt"].decode()
        self._context = ssl.create_default_context(cadata=self.authority)

    def connect(self) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection(LOOPBACK, self.port, context=self._context, timeout=60)

    def post(
        self, path: str, body: Any, content_type: str = "application/json", method: str = "POST"
    ) -> tuple[int, str]:
        """The status and the text. A dictionary or a list is sent as JSON, and anything else as it is."""
        with closing(self.connect()) as connection:
            data = json.dumps(body).encode() if isinstance(body, dict | list) else body
            connection.request(method, path, data, {"Content-Type": content_type})
            response = connection.getresponse()
            return response.status, response.read().decode()

    def ask(self, path: str, body: Any) -> Json:
        """The response to a review."""
        status, answer = self.post(path, body)
        if status != 200:
            raise FluxwardError(f"{path} answered {status}: {answer}")
        response: Json = json.loads(answer)["response"]
        return response
