"""Raced cycles over three replicas that keep being killed, judged by an independent watch."""

import json
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks.machine import fresh_sandbox, progress
from benchmarks.report import Row
from tests.support.racing import Witness, cycle_of, race
from webhook.model.names import NAMESPACE
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.processes import wait_for
from webhook.sandbox.samples import kustomization, namespace, policy, sample

_CYCLES, _AT_ONCE, _KILL_EVERY = 10_000, 5, 1_000
_BOOTSTRAP, _POLICY_EDITS = 5_000, 20


def run() -> list[Row]:
    with fresh_sandbox(replica_count=3) as sandbox:
        spread, ledger = _policy_edits(sandbox), _bootstrap(sandbox)
        return [*_race_cycles(sandbox), ledger, spread]


def _race_cycles(sandbox: Sandbox) -> list[Row]:
    witness, lock = Witness(sandbox.api, "default"), threading.Lock()
    tally: Counter[str] = Counter()

    def race_share(share: int) -> None:
        with ThreadPoolExecutor(5) as pool:
            for number in range(share, _CYCLES, _AT_ONCE):
                if number % _KILL_EVERY == _KILL_EVERY // 2:
                    progress(f"soak: cycle {number:,}, killing a replica")
                    sandbox.live_replicas()[0].process.end()
                    sandbox.start_replica(wait=False)
                replies = race(sandbox.api, pool, cycle_of(f"default/cycle-{number}", 2 + number % 4))
                denied, failed = (sum(reply.status == code for reply in replies) for code in (403, 500))
                with lock:
                    tally.update(writes=len(replies), needless=max(0, denied - (not failed)), failed=failed)

    with ThreadPoolExecutor(_AT_ONCE) as racers:
        list(racers.map(race_share, range(_AT_ONCE)))
    stored, writes = len(witness.finish()), f"of {tally['writes']:,} writes"
    return [
        Row(
            "Cycles stored",
            str(stored),
            f"of {_CYCLES:,}, with {_CYCLES // _KILL_EVERY} kills",
            "0",
            stored == 0,
        ),
        Row("Needless denials", str(tally["needless"]), writes),
        Row("Writes that failed because their replica was killed", str(tally["failed"]), writes),
    ]


def _policy_edits(sandbox: Sandbox) -> Row:
    times = []
    for number in range(_POLICY_EDITS):
        began = time.perf_counter()
        sandbox.api.apply(policy(graph={"warnDepth": 11 + number})).checked()
        everywhere = (number + 1) * len(sandbox.replicas)
        wait_for("the edit", partial(_generations_are, sandbox, everywhere), gap=0.005)
        times.append(time.perf_counter() - began)
    sandbox.api.delete(policy()).checked()
    measure = f"A policy edit reaches every replica, slowest of {_POLICY_EDITS}"
    return Row(measure, f"{max(times) * 1e3:.0f} ms", "", "within 1 s", max(times) < 1)


def _generations_are(sandbox: Sandbox, total: int) -> bool:
    return sandbox.metric("fluxward_policy_generation") == total


def _bootstrap(sandbox: Sandbox) -> Row:
    progress(f"soak: a bootstrap of {_BOOTSTRAP:,} objects")
    api, ledger = sandbox.api, sample("v1", "ConfigMap", f"{NAMESPACE}/fluxward-ledger")
    api.apply(namespace("bootstrap")).checked()
    objects = [kustomization(f"bootstrap/o{n}", *([f"o{n // 10}"] if n else [])) for n in range(_BOOTSTRAP)]
    sizes, entries = [], []
    with ThreadPoolExecutor(8) as pool:
        writes = [pool.submit(api.create, obj) for obj in objects]
        while not writes[-1].done():
            text = api.get(ledger).checked()["data"]["ledger.json"]
            sizes.append(len(text))
            entries.append(len(json.loads(text)["entries"]))
            time.sleep(0.05)
    for write in writes:
        write.result().checked()
    largest = f"{max(sizes) / 1000:.1f} kB, {max(entries)} entries"
    return Row(
        f"Largest ledger seen in a bootstrap of {_BOOTSTRAP:,}",
        largest,
        "",
        "under 64 kB",
        max(sizes) < 64_000,
    )
