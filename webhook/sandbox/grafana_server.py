"""A stand-in for Grafana: as much of its HTTP API as grafana-operator needs to apply each of its kinds.

It validates nothing, and a service account can have no tokens.
"""

import threading
from collections import Counter
from typing import Any

from webhook.model.kube.raw import Json
from webhook.sandbox.grafana_provisioning import NOT_FOUND, ProvisionedObjects
from webhook.sandbox.json_server import JsonServer


class GrafanaServer:
    """What it holds is in plain dictionaries by uid, which a test may read or edit."""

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
