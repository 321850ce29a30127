"""What the real controllers wrote, to replay where none runs. This folder has what the demo replays.

A YAML file maps the name of a state to the object's `generation` and `status` in that state. A file in
`incidents` has the objects of one namespace and the time at which they were read. What differs from run to
run is replaced: see `tests/support/recording.py`, which makes the files and holds them to the real programs.
"""

import json
import re
import time
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from webhook.errors import FluxwardError
from webhook.model.kube.duration import format_time, parse_time
from webhook.model.kube.raw import Json, entries, integer, mapping
from webhook.sandbox.api import Api
from webhook.sandbox.manifests import load_documents

FOLDER = Path(__file__).parent
NAMESPACE = "recorded-namespace"
"""Stands for the object's namespace in every recording."""
TIME = "2026-01-01T00:00:00Z"
"""Stands for every time."""

_SET_BY_THE_SERVER = ("generation", "creationTimestamp", "deletionTimestamp")
_ANY_TIME = re.compile(r'(?<=")\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ(?=")')


class Recordings:
    def __init__(self, *folders: Path) -> None:
        self._folders = folders

    def path(self, file: str) -> Path:
        """A new file belongs in the first folder."""
        paths = [folder / f"{file}.yaml" for folder in self._folders]
        return next(filter(Path.exists, paths), paths[0])

    def read_states(self, file: str) -> dict[str, Json]:
        return _read(self.path(file))

    def recording(self, name: str) -> Json:
        """The `generation` and `status` of `FILE/STATE`. Do not change the result."""
        file, _, state = name.partition("/")
        states = self.read_states(file)
        if state not in states:
            known = ", ".join(states) or "none"
            raise FluxwardError(f"{file}.yaml records no state {state!r}. It has: {known}.")
        return states[state]

    def recorded(self, name: str, replace: Mapping[str, str] | None = None) -> Json:
        """A copy of the status `FILE/STATE`. `replace` swaps text in it, such as `NAMESPACE`."""
        source = json.dumps(self.recording(name)["status"])
        if swaps := {json.dumps(old)[1:-1]: json.dumps(new)[1:-1] for old, new in (replace or {}).items()}:
            longest_first = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
            source = re.sub(longest_first, lambda found: swaps[found[0]], source)
        status: Json = json.loads(source)
        return status

    def recorded_incident(self, name: str, namespace: str, now: float) -> list[Json]:
        """Its objects, moved to that namespace and as old at `now` as they were when they were read."""
        recording = _read(self.path(f"incidents/{name}"))
        shift = now - (parse_time(recording["readAt"]) or now)
        source = json.dumps(recording["objects"]).replace(NAMESPACE, namespace)
        objects: list[Json] = json.loads(
            _ANY_TIME.sub(lambda found: format_time((parse_time(found[0]) or 0) + shift), source)
        )
        return objects

    def replay(self, api: Api, name: str, namespace: str) -> list[Json]:
        """Store the objects with their statuses, in a namespace that exists."""
        objects = self.recorded_incident(name, namespace, int(time.time()))
        for obj in objects:
            stored = api.apply(
                {key: value for key, value in obj.items() if key != "status"} | {"metadata": _writable(obj)}
            ).checked()
            if "deletionTimestamp" in obj["metadata"]:
                stored = api.delete(obj).checked()
            # The API server counts generations afresh. What was observed must stay so, and the rest not.
            then, now = (integer(item, "metadata", "generation") for item in (obj, stored))
            status = mapping(obj, "status")
            for part in (status, *entries(status, "conditions")):
                if integer(part, "observedGeneration") > 0:
                    part["observedGeneration"] = now if part["observedGeneration"] == then else now + 1
            if status:
                api.patch(obj, {"status": status}, subresource="status").checked()
        return objects


DEMO = Recordings(FOLDER)


@cache
def _read(path: Path) -> Json:
    return load_documents(path.read_bytes())[0] if path.exists() else {}


def _writable(obj: Json) -> Json:
    return {key: value for key, value in obj["metadata"].items() if key not in _SET_BY_THE_SERVER}
