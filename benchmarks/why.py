"""`fluxward why` on 2,000 objects beside kubectl's list, and on 10,000 beside an earlier version."""

import compileall
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from benchmarks.decisions import layered
from benchmarks.machine import fresh_sandbox, seed
from benchmarks.report import Row
from benchmarks.reviews import as_stored
from tests.support.recordings import recorded
from tests.support.release import ROOT, try_unpack_release
from webhook.errors import FluxwardError
from webhook.model.kube.raw import Json
from webhook.sandbox import tools
from webhook.sandbox.flux import SOURCE_API
from webhook.sandbox.samples import kustomization, sample

_OBJECTS, _APPLIED, _ROUNDS, _LIMIT = 2000, 20, 5, 3.0
_MANY, _BESIDE, _MOST_RATIO = 10_000, "fb0e326", 1.2
_REVISION = "main@sha1:" + "5" * 40


def run() -> list[Row]:
    return [*_beside_kubectl(), *_beside_earlier()]


@contextmanager
def _cluster(count: int) -> Iterator[tuple[str, list[Json]]]:
    """Yields the flag that reaches it, and the metadata of the objects that are not ready."""
    objects = list(_objects(count))
    blocked = [obj["metadata"] for obj in objects if obj["status"]["conditions"][0]["status"] == "False"]
    sources = [_source(namespace) for namespace in {obj["metadata"]["namespace"] for obj in objects}]
    with fresh_sandbox(installed=False) as sandbox:
        seed(sandbox, objects)
        for source in sources:
            sandbox.api.apply(source).checked()
            sandbox.api.patch(source, {"status": source["status"]}, subresource="status").checked()
        yield f"--kubeconfig={sandbox.plane.kubeconfig}", blocked


def _beside_earlier() -> list[Row]:
    with tempfile.TemporaryDirectory() as earlier:
        if not try_unpack_release(Path(earlier), _BESIDE):
            return [
                Row(f"`why -A` on {_MANY:,} objects", f"not run: the history lacks {_BESIDE}", "", "", None)
            ]
        for tree in (earlier, ROOT):  # as an install does. Python may be set never to keep bytecode
            compileall.compile_dir(Path(tree, "webhook"), quiet=1)
        with _cluster(_MANY) as (access, blocked):
            why = [sys.executable, "-P", "-m", "webhook", "why", access]
            _check_answer(why, len(blocked))
            rounds = [
                [_time([*why, "-A"], env)[1] for env in ({}, {"PYTHONPATH": earlier})] for _ in range(_ROUNDS)
            ]
    ours, before = (median(pair[side] for pair in rounds) for side in (0, 1))
    ratio = median(new / old for new, old in rounds)
    name = f"`why -A`, {len(blocked):,} of {_MANY:,} objects not ready: CPU"
    return [
        Row(
            name,
            f"{ours:.1f} s, {ratio:.2f}x",
            f"{before:.1f} s at {_BESIDE}",
            f"{_MOST_RATIO}x",
            ratio <= _MOST_RATIO,
        )
    ]


def _beside_kubectl() -> list[Row]:
    with _cluster(_OBJECTS) as (access, blocked):
        why = [sys.executable, "-m", "webhook", "why", access]
        commands = {
            "kubectl": [str(tools.fetch("kubectl")), access, "get", "kustomizations", "-A", "-o", "json"],
            f"`why -A`, {len(blocked):,} of {_OBJECTS:,} objects not ready": [*why, "-A"],
            "`why` on the deepest of them": [
                *why,
                f"ks/{blocked[-1]['name']}",
                "-n",
                blocked[-1]["namespace"],
            ],
        }
        _check_answer(why, len(blocked))
        rounds = [{name: _time(command) for name, command in commands.items()} for _ in range(_ROUNDS)]
    medians = {name: [median(item[name][part] for item in rounds) for part in (0, 1)] for name in commands}
    beside = "{:.1f} s ({:.1f} s of CPU) for `kubectl get -o json`".format(*medians.pop("kubectl"))
    return [
        Row(name, f"{took:.1f} s ({cpu:.1f} s of CPU)", beside, f"under {_LIMIT:.0f} s", took < _LIMIT)
        for name, (took, cpu) in medians.items()
    ]


def _objects(count: int) -> Iterator[Json]:
    """Some of those with no dependencies have failed, and all that depend on those wait."""
    unready: set[str] = set()
    for number, (ref, listed) in enumerate(layered(count, 5, 1, 3).items()):
        obj = as_stored(kustomization(ref, *listed))
        reason = (
            "DependencyNotReady"
            if unready.intersection(listed)
            else ""
            if listed or number % 10
            else "BuildFailed"
        )
        ready = {"type": "Ready", "status": str(not reason), "reason": reason or "ReconciliationSucceeded"}
        ready |= {"message": reason, "lastTransitionTime": "2026-01-01T00:00:00Z"}
        unready.update([ref] if reason else [])
        applied = [
            {"id": f"{ref.replace('/', '_')}-{at}_apps_Deployment", "v": "v1"} for at in range(_APPLIED)
        ]
        status = {"observedGeneration": 1, "conditions": [ready], "inventory": {"entries": applied}}
        yield obj | {"status": obj["status"] | status | {"lastAppliedRevision": _REVISION}}


def _source(namespace: str) -> Json:
    spec, status = {"interval": "1m", "url": "https://fleet.invalid/git"}, recorded("sources/fetched")
    status["artifact"]["revision"] = _REVISION
    return sample(SOURCE_API, "GitRepository", f"{namespace}/fleet", spec=spec, status=status)


def _check_answer(why: list[str], unready: int) -> None:
    """A quick answer counts only if it accounts for every object that is not ready, and for no other."""
    answer = subprocess.run([*why, "-A", "-o", "json"], capture_output=True, check=True).stdout
    named = {item["object"] for cause in json.loads(answer)["causes"] for item in (cause, *cause["blocks"])}
    if len(named) != unready:
        raise FluxwardError(f"why named {len(named)} objects, and {unready} are not ready")


def _time(command: list[str], env: dict[str, str] | None = None) -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    subprocess.run(command, capture_output=True, check=True, env=os.environ | (env or {}))
    took, after = time.monotonic() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    return took, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
