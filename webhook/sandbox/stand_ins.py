"""JSON services on loopback that stand in for what the operators call."""

import json
import threading
from collections import Counter
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl

from webhook.model.kube.raw import Json
from webhook.sandbox.processes import LOOPBACK

Route = Callable[[str, str, Any], tuple[int, Any]]
"""Takes the method, the path, and the body or else the query. Returns the status code and the body."""

NOT_FOUND = 404, {"message": "Not found"}

PLAYLIST_API = "playlist.grafana.app/v0alpha1"
"""The one API that a GrafanaManifest can use here. Its kind is Playlist."""

_GROUP, _, _VERSION = PLAYLIST_API.partition("/")
_DISCOVERED = {"groupVersion": PLAYLIST_API, "version": _VERSION}
_PLAYLISTS = {"name": "playlists", "kind": "Playlist", "namespaced": True, "verbs": ["get", "update"]}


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


class ProvisionedObjects:
    """Each method answers one API. The operator's client accepts only the status codes that Grafana sends."""

    def __init__(self) -> None:
        self._held: dict[tuple[str, ...], Json] = {}

    def alerting(self, method: str, path: list[str], body: Json) -> tuple[int, Any]:
        """Under /api/v1/provisioning."""
        match method, path:
            case "GET", ["contact-points"]:
                points = (held for key, held in self._held.items() if key[0] == "contact-points")
                return 200, [point for point in points if body.get("name") in (None, point["name"])]
            case "POST", ["contact-points"]:
                return 202, self._put([*path, body["uid"]], body)
            case "PUT", ["contact-points", uid]:
                return 202, self._put(path, body | {"uid": uid})
            case "POST", ["mute-timings"]:
                return 201, self._put([*path, body["name"]], body)
            case "POST", ["alert-rules"]:
                return 201, body  # the operator then puts the whole group
            case "PUT", ["folder", _, "rule-groups", _]:
                return 200, self._put(path, body)
            case "PUT", ["policies"] | ["mute-timings" | "templates", _]:
                return 202, self._put(path, body)
            case "DELETE", [collection, *_]:
                self._held.pop(tuple(path), None)
                return (202, {}) if collection in ("contact-points", "policies") else (204, None)
        return self._get(path) if method == "GET" else NOT_FOUND

    def library(self, method: str, path: list[str], body: Json) -> tuple[int, Any]:
        """Under /api."""
        match method, path:
            case ("POST", [collection]) | ("PATCH", [collection, _]):
                panel = body | {"version": 1, "meta": {"connectedDashboards": 0}}
                return 200, self._put([collection, body["uid"]], {"result": panel})
            case "DELETE", _:
                self._held.pop(tuple(path), None)
                return 200, {}
        return self._get(path)

    def manifests(self, method: str, path: list[str], body: Json) -> tuple[int, Any]:
        """Under /apis, where Grafana speaks the protocol of Kubernetes."""
        match method, path:
            case "GET", []:
                group = {"name": _GROUP, "versions": [_DISCOVERED], "preferredVersion": _DISCOVERED}
                return 200, {"kind": "APIGroupList", "apiVersion": "v1", "groups": [group]}
            case "GET", [_, _]:
                return 200, {
                    "kind": "APIResourceList",
                    "groupVersion": PLAYLIST_API,
                    "resources": [_PLAYLISTS],
                }
            case "POST", _:
                return 201, self._put([*path, body["metadata"]["name"]], body)
            case "PUT", _:
                return 200, self._put(path, body)
            case "DELETE", _ if tuple(path) in self._held:
                return 200, self._held.pop(tuple(path))
        return self._get(path)

    def _put(self, path: list[str], body: Json) -> Json:
        self._held[tuple(path)] = body
        return body

    def _get(self, path: list[str]) -> tuple[int, Any]:
        held = self._held.get(tuple(path))
        return NOT_FOUND if held is None else (200, held)


class GrafanaServer:
    """As much of Grafana's HTTP API as grafana-operator needs to apply each of its kinds.

    It validates nothing, and a service account can have no tokens. What it holds is in plain dictionaries
    by uid, which a test may read or edit.
    """

    def __init__(self) -> None:
        self.dashboards: dict[str, Json] = {}
        self.datasources: dict[str, Json] = {}
        self.folders: dict[str, Json] = {}
        self.accounts: dict[str, Json] = {}
        self.writes: Counter[str] = Counter()
        """How often each dashboard or datasource was saved, by uid."""
        self._provisioned = ProvisionedObjects()
        self._lock = threading.Lock()
        self._server = JsonServer(self._answer)
        self.url = self._server.url

    def close(self) -> None:
        self._server.close()

    def _answer(self, method: str, path: str, body: Json) -> tuple[int, Any]:
        root, *steps = path.strip("/").split("/")
        with self._lock:
            if root == "apis":
                return self._provisioned.manifests(method, steps, body)
            match method, steps:
                case "GET", ["login", "ping"]:
                    return 200, {"message": "Logged in"}
                case "GET", ["frontend", "settings"]:
                    return 200, {"buildInfo": {"version": "12.0.0"}}
                case "GET", ["search"]:
                    return 200, [{"uid": uid, **saved["meta"]} for uid, saved in self.dashboards.items()]
                case "POST", ["dashboards", "db"]:
                    saved = {"dashboard": body["dashboard"], "meta": {"folderUid": body.get("folderUid")}}
                    self._save(self.dashboards, body["dashboard"]["uid"], saved)
                    return 200, {"status": "success"}
                case _, ["dashboards", "uid", uid]:
                    return self._one(self.dashboards, method, uid, body)
                case "GET", ["datasources"]:
                    return 200, list(self.datasources.values())
                case "POST", ["datasources"]:
                    return 200, self._save(self.datasources, body["uid"], body)
                case _, ["datasources", "uid", uid]:
                    return self._one(self.datasources, method, uid, body)
                case "GET", ["folders"]:
                    return 200, list(self.folders.values())
                case "POST", ["folders"]:
                    uid = body.get("uid") or body["title"]
                    return 200, self._save(self.folders, uid, body | {"uid": uid})
                case _, ["folders", uid]:
                    return self._one(self.folders, method, uid, body)
                case _, ["serviceaccounts", *rest]:
                    return self._account(method, rest, body)
                case _, ["v1", "provisioning", *rest]:
                    return self._provisioned.alerting(method, rest, body)
                case _, ["library-elements", *_]:
                    return self._provisioned.library(method, steps, body)
            return NOT_FOUND

    def _one(self, held: dict[str, Json], method: str, uid: str, body: Json) -> tuple[int, Any]:
        if uid not in held:
            return NOT_FOUND
        if method == "DELETE":
            return 200, held.pop(uid)
        return 200, held[uid] if method == "GET" else self._save(held, uid, body | {"uid": uid})

    def _save(self, held: dict[str, Json], uid: str, body: Json) -> Json:
        held[uid] = body
        self.writes[uid] += 1
        return body

    def _account(self, method: str, path: list[str], body: Json) -> tuple[int, Any]:
        match method, path:
            case "POST", []:
                number = 1 + max(map(int, self.accounts), default=0)
                self.accounts[str(number)] = body | {"id": number, "login": f"sa-{body['name']}"}
                return 201, self.accounts[str(number)]
            case "PATCH", [key] if key in self.accounts:
                self.accounts[key] |= body
                return 200, {"serviceaccount": self.accounts[key]}
            case "DELETE", [key] if key in self.accounts:
                return 200, self.accounts.pop(key)
            case "GET", [_, "tokens"]:
                return 200, []
        return NOT_FOUND
