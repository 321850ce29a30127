"""The parts of the stand-in for Grafana that take alerting objects, library panels and manifests."""

from typing import Any

from webhook.model.kube.raw import Json

NOT_FOUND = 404, {"message": "Not found"}

PLAYLIST_API = "playlist.grafana.app/v0alpha1"
"""The one API that a GrafanaManifest can use here. Its kind is Playlist."""

_GROUP, _, _VERSION = PLAYLIST_API.partition("/")
_DISCOVERED = {"groupVersion": PLAYLIST_API, "version": _VERSION}
_PLAYLISTS = {"name": "playlists", "kind": "Playlist", "namespaced": True, "verbs": ["get", "update"]}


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
