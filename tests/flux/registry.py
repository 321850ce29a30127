"""An OCI registry on loopback that has one chart, and takes more from `helm push --plain-http`."""

import hashlib
import io
import json
import tarfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support import flux_samples
from webhook.sandbox.processes import LOOPBACK

_MANIFEST = "application/vnd.oci.image.manifest.v1+json"


def _digest(content):
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def _archive():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for path, content in flux_samples.chart("sample").items():
            member = tarfile.TarInfo(path)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content.encode()))
    return buffer.getvalue()


def _routes():
    config, chart = b'{"apiVersion":"v2","name":"sample","version":"1.0.0"}', _archive()

    def describe(kind, content):
        return {
            "mediaType": f"application/vnd.cncf.helm.{kind}",
            "digest": _digest(content),
            "size": len(content),
        }

    manifest = json.dumps(
        {
            "schemaVersion": 2,
            "mediaType": _MANIFEST,
            "config": describe("config.v1+json", config),
            "layers": [describe("chart.content.v1.tar+gzip", chart)],
        }
    ).encode()
    return {
        "/v2/": b"{}",
        "/v2/charts/sample/tags/list": b'{"name":"charts/sample","tags":["1.0.0"]}',
        **{
            f"/v2/charts/sample/manifests/{name}": manifest for name in ("1.0.0", "latest", _digest(manifest))
        },
        **{f"/v2/charts/sample/blobs/{_digest(blob)}": blob for blob in (config, chart)},
    }


@contextmanager
def registry():
    """Yields the URL for a HelmRepository."""
    routes = _routes()

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            body = routes.get(self.path.partition("?")[0], b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", _MANIFEST if "/manifests/" in self.path else "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Docker-Content-Digest", _digest(body))
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def do_POST(self):
            self.answer(202, {"Location": self.path})

        def do_PUT(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            path = self.path.partition("?")[0].replace("/uploads/", f"/{_digest(body)}")
            routes[path] = routes[f"{path.rpartition('/')[0]}/{_digest(body)}"] = body
            self.answer(201, {"Docker-Content-Digest": _digest(body)})

        def answer(self, status, headers):
            self.send_response(status)
            for name, value in (headers | {"Content-Length": "0"}).items():
                self.send_header(name, value)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer((LOOPBACK, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"oci://{LOOPBACK}:{server.server_port}/charts"
        finally:
            server.shutdown()
