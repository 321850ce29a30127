"""A JSON service on loopback, to stand in for what an operator calls."""

import json
import threading
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl

from webhook.sandbox.processes import LOOPBACK

Route = Callable[[str, str, Any], tuple[int, Any]]
"""Takes the method, the path, and the body or else the query. Returns the status code and the body."""


class JsonServer:
    def __init__(self, route: Route) -> None:
        self._server = ThreadingHTTPServer((LOOPBACK, 0), partial(_JsonHandler, route))
        self.url = f"http://{LOOPBACK}:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.1,), daemon=True).start()

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()


class _JsonHandler(BaseHTTPRequestHandler):
    def __init__(self, route: Route, *connection: Any) -> None:
        self._route = route
        super().__init__(*connection)

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        sent = self._body()
        status, answer = self._route(self.command, path, json.loads(sent) if sent else dict(parse_qsl(query)))
        body = b"" if status == HTTPStatus.NO_CONTENT else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _body(self) -> bytes:
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))
