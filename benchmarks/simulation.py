"""The seeded simulation of the graph hook, at full length. Each core runs a share of the seeds."""

import json
import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.machine import progress
from benchmarks.report import Row
from webhook.model.kube.raw import Json

_RUNS, _BATCH = 100_000, 5_000
_WHOLE_CHANGES = (
    ("Valid commits stopped in their dry runs", "valid dry run denied", "valid commits"),
    ("Cyclic commits that applied something", "half applied", "cyclic commits"),
    ("Dry runs that ended unlike their apply", "wrong preview", "previews"),
)
_FAULTS = ("lagging watches", "lost replies", "cut connections", "crashes", "restarts", "lost ledgers")


def run() -> list[Row]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return rows(list(pool.map(_run_batch, range(0, _RUNS, _BATCH))))


def rows(batches: list[Json]) -> list[Row]:
    counts: Counter[str] = Counter()
    failures: Counter[str] = Counter()
    for batch in batches:
        counts.update(batch["counts"])
        for seed, problem, _ in batch["failures"]:
            progress(f"simulation: seed {seed}: {problem}")
            failures[problem] += 1
    runs, commits = f"in {counts['runs']:,} runs", f"of {counts['valid commits']:,}"
    reconciles = " / ".join(f"{counts[f'landed at reconcile {number}']:,}" for number in (1, 2, 3))
    return [
        Row("Cycles stored outside the exceptions", str(failures["cycle"]), runs, "0", not failures["cycle"]),
        Row("Chains stored over the limit", str(failures["too deep"]), runs, "0", not failures["too deep"]),
        Row("Valid commits wedged", str(failures["wedged"]), commits, "0", not failures["wedged"]),
        *(
            Row(measure, str(failures[problem]), f"of {counts[tried]:,}", "0", not failures[problem])
            for measure, problem, tried in _WHOLE_CHANGES
        ),
        Row("Valid commits that took 1 / 2 / 3 reconciles", reconciles),
        Row("Writes excused", f"{counts['writes excused']:,}", f"of {counts['writes stored']:,} stored"),
        Row("Faults of replicas and connections", f"{sum(counts[name] for name in _FAULTS):,}"),
        Row("Messages that a peer did not answer", f"{counts['peers that do not answer']:,}"),
        Row("Floods that evict notes", f"{counts['floods of dry runs']:,}"),
    ]


def _run_batch(first: int) -> Json:
    progress(f"simulation: seeds from {first:,}")
    command = [sys.executable, "-m", "tests.support.simulation", str(first), str(_BATCH)]
    result: Json = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[1]))
    return result
