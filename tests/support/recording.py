"""Holds the recordings to the real controllers, or makes them again.

With FLUXWARD_RECORD=1, `assert_recorded` writes what the controller wrote instead of comparing it.
"""

import difflib
import json
import os
import re
import time
from itertools import takewhile

import yaml

from tests.support import recordings
from tests.support.flux_history import History
from tests.support.flux_version import RECORDED, flux_is_before
from tests.support.helpers import eventually
from webhook.errors import FluxwardError
from webhook.model.kube.raw import dig, entries
from webhook.sandbox.flux import ready_condition

_HEADER = "# Written by the real controller. To record it again, see CONTRIBUTING.md.\n"
_VOLATILE = (
    (r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)", recordings.TIME),
    (r"\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", "00000000-0000-0000-0000-000000000000"),
    (r"127\.0\.0\.1:\d+", "127.0.0.1:80"),
    (r"(?<=finished in )[\d.a-zµ]+s|(?<=failed after )[\d.a-zµ]+s|(?<=passed in )[\d.a-zµ]+s", "1s"),
    (r'(?<=Duration": ")[^"]+', "1s"),
    (r'(?<="lastHandledReconcileAt": ")[^"]+|(?<="lastHandledForceAt": ")[^"]+', "request"),
    (r'(?<="size": )\d+|(?<="failures": )\d+|(?<="totalReconciliations": )\d+', "1"),
    (r"(?<=1\.0\.0\+)[0-9a-f]+", "1"),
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
    if flux_is_before(RECORDED):  # its words differ, and the rest of the test still says something
        return
    seen = normalised(obj, replace)
    if _is_recording():
        file, _, state = name.partition("/")
        states = recordings.read_states(file)
        states[state] = seen
        recordings.path(file).write_text(_HEADER + yaml.safe_dump(states, width=110))
    wanted = recordings.recording(name)
    lines = (yaml.safe_dump(side).splitlines() for side in (wanted, seen))
    assert seen == wanted, "\n".join(difflib.unified_diff(*lines, name, "the controller", lineterm=""))


class Recorder:
    """Follows every stored version of one kind in one namespace, so that it also finds states that pass.

    A controller stores one state in several writes, and the last of them is the one that is recorded.
    """

    def __init__(self, api, like, file):
        self._api, self._file, self._history = api, file, History(api, like)
        self._read_up_to = {}

    def expect(self, state, obj, reason, saying="", *, having="", replace=None):
        """The object next comes to that recording, at its current generation.

        `reason` is Ready's, `saying` is part of any condition's message, and `having` is a condition's type.
        """
        name, recording = obj["metadata"]["name"], f"{self._file}/{state}"
        generation = eventually(lambda: dig(self._api.get(obj).body, "metadata", "generation"))

        def is_in_state(seen):
            ready, conditions = ready_condition(seen.obj), entries(seen.obj, "status", "conditions")
            return (
                (seen.name, seen.obj["metadata"]["generation"]) == (name, generation)
                and (ready.get("reason"), ready.get("observedGeneration")) == (reason, generation)
                and any(saying in item["message"] for item in conditions)
                and having in ("", *(item["type"] for item in conditions))
            )

        def versions():
            later = enumerate(self._history.seen[start:], start)
            own = (pair for pair in later if pair[1].name == name)
            return list(takewhile(lambda pair: is_in_state(pair[1]), own))

        def matching():
            wanted = recordings.recording(recording)
            return [pair for pair in versions() if normalised(pair[1].obj, replace) == wanted]

        first = self._history.first(recording, is_in_state, start=self._read_up_to.get(name, 0))
        start = self._history.seen.index(first)
        if _is_recording() or flux_is_before(RECORDED):
            time.sleep(2)  # there is nothing to compare with, so wait for the state's last write
            found = versions()
        else:
            try:
                found = eventually(matching)
            except FluxwardError:
                found = versions()  # to show how they differ
        self._read_up_to[name], seen = found[-1]
        assert_recorded(recording, seen.obj, replace)


def _is_recording():
    return bool(os.environ.get("FLUXWARD_RECORD"))
