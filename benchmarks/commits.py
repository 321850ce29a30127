"""What judging a change whole costs a reconcile, beside an earlier version on two replicas of its own."""

import os
import random
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from benchmarks.machine import cpu_seconds, fresh_sandbox, progress
from benchmarks.report import Row
from tests.support.recordings import recorded
from tests.support.release import LAST_RELEASE, try_unpack_release
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.samples import kustomization, policy

_OBJECTS, _ROUNDS = 100, 11
_MANAGER, _OWNER = "kustomize-controller", "kustomize.toolkit.fluxcd.io"
_BESIDE = os.environ.get("FLUXWARD_BESIDE", LAST_RELEASE)


class _Owner:
    """Plays kustomize-controller: four dry runs at a time, and then the changed objects in turn."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox, self._client = sandbox, sandbox.api
        sandbox.api.apply(policy(graph={"appliers": ["admin"]})).checked()
        self._object = sandbox.api.apply(kustomization("default/owner")).checked()
        self._shift = self._runs = 0
        self.reconcile(changes=True)

    def reconcile(self, *, changes: bool) -> Counter[str]:
        """With `changes`, each object takes another of ten that have no dependencies."""
        self._shift, self._runs = self._shift + changes, self._runs + 1
        status = recorded("owners/applying-the-next-commit")
        status["history"][0]["lastReconciledDuration"] = f"{self._runs}ms"
        self._sandbox.api.patch(self._object, {"status": status}, subresource="status").checked()
        labels = {f"{_OWNER}/namespace": "default", f"{_OWNER}/name": "owner"}
        objects = [kustomization(f"default/base-{n}", labels=labels) for n in range(10)] + [
            kustomization(f"default/o{n:03}", f"base-{(n + self._shift) % 10}", labels=labels)
            for n in range(_OBJECTS)
        ]
        time.sleep(1.5 if changes else 0.1)  # for the ledger's upkeep after the last round
        messages, cpu, began = self._messages(), self._cpu(), time.perf_counter()
        with ThreadPoolExecutor(4) as pool:
            list(
                pool.map(
                    lambda obj: self._client.apply(obj, dry_run=True, manager=_MANAGER).checked(), objects
                )
            )
        for obj in objects[10 * (self._runs > 1) :] if changes else ():
            self._client.apply(obj, manager=_MANAGER).checked()
        spent = {"seconds": time.perf_counter() - began, "cpu": self._cpu() - cpu}
        return Counter(spent | {"messages": self._messages() - messages})

    def _cpu(self) -> float:
        """Of the replicas and the API server."""
        replicas = [replica.process.pid for replica in self._sandbox.replicas]
        return sum(map(cpu_seconds, (*replicas, self._sandbox.plane.api_server.pid)))

    def _messages(self) -> float:
        return self._sandbox.metric("fluxward_replica_messages_total")


def run() -> list[Row]:
    with ExitStack() as stack:
        earlier = stack.enter_context(tempfile.TemporaryDirectory())
        if not try_unpack_release(Path(earlier), _BESIDE):
            return [Row("Not run", f"this checkout's history lacks {_BESIDE}")]
        owners = []
        for env in ({}, {"PYTHONPATH": earlier}):
            sandbox = stack.enter_context(fresh_sandbox(replica_count=0, balanced=True))
            for _ in range(2):
                sandbox.start_replica(env=env)
            sandbox.wait_for_hooks()
            owners.append(_Owner(sandbox))
        return [*_compare(owners, changes=False), *_compare(owners, changes=True)]


def _compare(owners: list[_Owner], *, changes: bool) -> list[Row]:
    name, limit = (f"{_OBJECTS} edges change", 1.5) if changes else ("No edge changes", 1.05)
    progress(f"commits: {name}")
    rng, rounds = random.Random(0), []
    for _ in range(_ROUNDS if changes else 5 * _ROUNDS):
        spent = {owner: owner.reconcile(changes=changes) for owner in rng.sample(owners, 2)}
        rounds.append([spent[owner] for owner in owners])
    rows = []
    for key, measure in (("seconds", "time"), ("cpu", "CPU")):
        ours, theirs = (median(pair[side][key] for pair in rounds) for side in (0, 1))
        ratio = median(pair[0][key] / pair[1][key] for pair in rounds)
        beside = f"{theirs * 1e3:.0f} ms at {_BESIDE[:7]}"
        rows.append(
            Row(
                f"{name}: {measure}",
                f"{ours * 1e3:.0f} ms, {ratio:.2f}x",
                beside,
                f"{limit}x",
                ratio <= limit,
            )
        )
    messages, measure = max(pair[0]["messages"] for pair in rounds), f"{name}: messages between replicas"
    return [
        *rows,
        Row(measure, f"{messages:.0f}", "", "" if changes else "0", None if changes else not messages),
    ]
