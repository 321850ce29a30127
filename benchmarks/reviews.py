"""Sending reviews one after another over one TLS connection, and timing each."""

import json
import time
from collections.abc import Sequence
from http.client import HTTPResponse, HTTPSConnection

from tests.support.direct import review
from webhook.model.kube.raw import Json, ref_of
from webhook.sandbox import samples

HEADERS = {"Content-Type": "application/json"}


def as_stored(obj: Json) -> Json:
    """With the metadata and status that a Kustomization has in a live cluster: about 1.5 kB."""
    revision = "main@sha1:" + "5" * 40
    owned: Json = {"f:spec": {f"f:{key}": {} for key in obj["spec"]}}
    metadata = {
        "uid": "7ba7b6de-2e73-4ff7-b7a0-004325acb68e",
        "resourceVersion": "1",
        "generation": 3,
        "creationTimestamp": "2026-01-01T00:00:00Z",
        "finalizers": ["finalizers.fluxcd.io"],
        "labels": {
            "kustomize.toolkit.fluxcd.io/name": "root",
            "kustomize.toolkit.fluxcd.io/namespace": "root",
        },
        "managedFields": [
            {"manager": manager, "operation": "Apply", "fieldsType": "FieldsV1", "fieldsV1": owned}
            for manager in ("kustomize-controller", "gotk-kustomize-controller")
        ],
    }
    return obj | {"metadata": obj["metadata"] | metadata, "status": ready_status(revision)}


def ready_status(revision: str) -> Json:
    ready = {
        "type": "Ready",
        "status": "True",
        "reason": "ReconciliationSucceeded",
        "message": f"Applied revision: {revision}",
        "observedGeneration": 1,
        "lastTransitionTime": "2026-01-01T00:00:00Z",
    }
    return {"observedGeneration": 1, "conditions": [ready], "lastAttemptedRevision": revision}


def adding_edge(old: Json, dependency: str) -> bytes:
    """The review of a dry run that adds one dependency to an object. It is a batch of its own."""
    new = samples.kustomization(ref_of(old), *old["spec"].get("dependsOn", []), dependency)
    user = {"username": f"{ref_of(old)} {dependency}"}
    return json.dumps(review(as_stored(new), as_stored(old), userInfo=user), separators=(",", ":")).encode()


def send(connection: HTTPSConnection, path: str, bodies: Sequence[bytes], gap: float = 0) -> list[float]:
    """Seconds for each. Every one must be admitted."""
    times = []
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n".encode()
    for body in bodies:
        began = time.perf_counter()
        # In one write, as the API server sends a review of this size. http.client would make two.
        connection.send(head + b"Content-Length: %d\r\n\r\n" % len(body) + body)
        with HTTPResponse(connection.sock) as response:
            response.begin()
            answer = response.read()
        times.append(time.perf_counter() - began)
        if json.loads(answer)["response"]["allowed"] is not True:
            raise RuntimeError(f"a valid write was denied: {answer!r}")
        if gap:
            time.sleep(gap)
    return times
