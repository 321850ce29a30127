"""Holds the recordings in `webhook/sandbox/recordings` to the real controllers, or makes them again.

With FLUXWARD_RECORD=1, `assert_recorded` writes what the controller wrote instead of comparing it.
"""

import json
import os
import re

import yaml

from webhook.sandbox import recordings

_HEADER = "# Written by the real controller. To record it again, see docs/sandbox.md.\n"
_VOLATILE = (
    (r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)", recordings.TIME),
    (r"\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", "00000000-0000-0000-0000-000000000000"),
    (r"127\.0\.0\.1:\d+", "127.0.0.1:80"),
    (r"(?<=finished in )[\d.a-zµ]+s|(?<=failed after )[\d.a-zµ]+s|(?<=passed in )[\d.a-zµ]+s", "1s"),
    (r'(?<="lastReconciledDuration": ")[^"]+', "1s"),
    (r'(?<="lastHandledReconcileAt": ")[^"]+|(?<="lastHandledForceAt": ")[^"]+', "request"),
    (r'(?<="size": )\d+', "1"),
    (r"/[^\s\"':]*/kustomization-\d+", "/tmp/kustomization"),
)
_DIGEST = re.compile(r"(?<![0-9a-f])([0-9a-f]{64}|[0-9a-f]{40})(?![0-9a-f])")


def normalised(obj, replace=None):
    """The object's generation and status, without what differs from run to run.

    Digests and commit hashes are numbered in order, so those that were equal stay equal.
    """
    source = json.dumps(obj.get("status", {}), sort_keys=True, ensure_ascii=False)
    for old, new in (replace or {}).items():
        source = source.replace(old, new)
    for pattern, stand_in in _VOLATILE:
        source = re.sub(pattern, stand_in, source)
    namespace = re.escape(obj["metadata"]["namespace"])
    source = re.sub(rf"(?<![a-zA-Z0-9]){namespace}(?![a-zA-Z0-9])", recordings.NAMESPACE, source)
    numbers = {}
    source = _DIGEST.sub(
        lambda found: f"{numbers.setdefault(found[0], len(numbers) + 1):x}".rjust(len(found[0]), "a"), source
    )
    return {"generation": obj["metadata"]["generation"], "status": json.loads(source)}


def assert_recorded(name, obj, replace=None):
    """The live object's status is the recording `FILE/STATE`. `replace` swaps any other text that varies."""
    seen = normalised(obj, replace)
    if os.environ.get("FLUXWARD_RECORD"):
        file, _, state = name.partition("/")
        states = recordings.read_states(file)
        states[state] = seen
        (recordings.FOLDER / f"{file}.yaml").write_text(_HEADER + yaml.safe_dump(states, width=110))
    wanted = recordings.recording(name)
    assert seen == wanted, (
        f"{name} differs from its recording:\n{yaml.safe_dump(seen)}\n{yaml.safe_dump(wanted)}"
    )
