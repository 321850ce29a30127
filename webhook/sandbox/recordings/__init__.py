"""Statuses that the real controllers wrote, for the tests and the demo to replay where none runs.

Each YAML file here maps the name of a state to the object's `generation` and `status` in that state.
What differs from run to run is replaced: see `tests/support/recording.py`, which also makes the files
and compares them with the real programs.
"""

import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import yaml

from webhook.errors import FluxwardError
from webhook.model.kube.raw import Json

FOLDER = Path(__file__).parent
NAMESPACE = "recorded-namespace"
"""Stands for the object's namespace in every recording."""
TIME = "2026-01-01T00:00:00Z"
"""Stands for every time."""


def recorded(name: str, replace: Mapping[str, str] | None = None) -> Json:
    """A copy of the status `FILE/STATE`. `replace` swaps text in it, such as `NAMESPACE` or a revision."""
    source = json.dumps(recording(name)["status"])
    if swaps := {json.dumps(old)[1:-1]: json.dumps(new)[1:-1] for old, new in (replace or {}).items()}:
        longest_first = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
        source = re.sub(longest_first, lambda found: swaps[found[0]], source)
    status: Json = json.loads(source)
    return status


def recording(name: str) -> Json:
    """The `generation` and `status` of `FILE/STATE`. Do not change the result."""
    file, _, state = name.partition("/")
    states = read_states(file)
    if state not in states:
        raise FluxwardError(f"{file}.yaml records no state {state!r}. It has: {', '.join(states) or 'none'}.")
    return states[state]


@cache
def read_states(file: str) -> dict[str, Json]:
    path = FOLDER / f"{file}.yaml"
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    states: dict[str, Json] = yaml.load(path.read_bytes(), loader) if path.exists() else {}
    return states
