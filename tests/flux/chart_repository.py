"""A Helm repository on loopback, to which a test adds versions of the sample chart."""

import io
import json
import tarfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support import flux_samples
from webhook.sandbox.processes import LOOPBACK


class ChartRepository:
    def __init__(self):
        self.url, self.files, self._versions = "", {}, []

    def publish(self, version):
        described = {"apiVersion": "v2", "name": "sample", "version": version}
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
            for path, content in (
                flux_samples.chart("sample") | {"sample/Chart.yaml": json.dumps(described)}
            ).items():
                member = tarfile.TarInfo(path)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content.encode()))
        self._versions.append(described | {"urls": [f"{version}.tgz"]})
        self.files[f"/{version}.tgz"] = buffer.getvalue()
        self.files["/index.yaml"] = json.dumps(
            {"apiVersion": "v1", "entries": {"sample": self._versions}}
        ).encode()


@contextmanager
def chart_repository():
    repository = ChartRepository()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = repository.files.get(self.path, b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer((LOOPBACK, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        repository.url = f"http://{LOOPBACK}:{server.server_port}"
        try:
            yield repository
        finally:
            server.shutdown()
