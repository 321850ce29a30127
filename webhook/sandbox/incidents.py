"""Whole namespaces as the real controllers left them, to replay where none runs.

Each file in `recordings/incidents` has the objects of one namespace and the time at which they were read.
The tests in `tests/flux` make them.
"""

import json
import re
import time

import yaml

from webhook.model.kube.duration import format_time, parse_time
from webhook.model.kube.raw import Json, entries, integer, mapping
from webhook.sandbox import recordings
from webhook.sandbox.api import Api

FOLDER = recordings.FOLDER / "incidents"

_TIME = re.compile(r'(?<=")\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ(?=")')


def recorded_incident(name: str, namespace: str, now: float) -> list[Json]:
    """Its objects, moved to that namespace and as old at `now` as they were when they were read."""
    recording = yaml.load(
        (FOLDER / f"{name}.yaml").read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    )
    shift = now - (parse_time(recording["readAt"]) or now)
    source = json.dumps(recording["objects"]).replace(recordings.NAMESPACE, namespace)
    objects: list[Json] = json.loads(
        _TIME.sub(lambda found: format_time((parse_time(found[0]) or 0) + shift), source)
    )
    return objects


def replay(api: Api, name: str, namespace: str) -> list[Json]:
    """Store the objects with their statuses, in a namespace that exists."""
    objects = recorded_incident(name, namespace, int(time.time()))
    for obj in objects:
        stored = api.apply(
            {key: value for key, value in obj.items() if key != "status"} | {"metadata": _writable(obj)}
        ).checked()
        # The API server counts generations afresh. What was observed must stay so, and the rest not.
        then, now = (integer(item, "metadata", "generation") for item in (obj, stored))
        status = mapping(obj, "status")
        for part in (status, *entries(status, "conditions")):
            if integer(part, "observedGeneration") > 0:
                part["observedGeneration"] = now if part["observedGeneration"] == then else now + 1
        if status:
            api.patch(obj, {"status": status}, subresource="status").checked()
    return objects


def _writable(obj: Json) -> Json:
    return {
        key: value for key, value in obj["metadata"].items() if key not in ("generation", "creationTimestamp")
    }
