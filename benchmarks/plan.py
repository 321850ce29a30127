"""What `check --base` and its plan cost beside a plain `check`, and how that grows with the repository."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.check import write_repository
from benchmarks.check_scale import REPOSITORY, commit_all
from benchmarks.report import Row
from webhook.sandbox import tools

SMALL, GROWTH, ROUNDS = 80, 10, 5
MOST_FOR_BASE, MOST_GROWTH = 1.3, 12


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""
    steps: int


def run() -> list[Row]:
    if not (shutil.which("kustomize") or shutil.which("kubectl")):
        tools.fetch("kubectl")
    with tempfile.TemporaryDirectory() as name:
        roots = [Path(name).resolve() / str(size) for size in (SMALL, SMALL * GROWTH)]
        for root in roots:
            write_repository(root, patched=False, size=int(root.name))
            commit_all(root)
        rows = [
            _one_file(root, f"{root.name} Kustomizations", rounds)
            for root, rounds in zip(roots, (ROUNDS, 3), strict=True)
        ]
        if checkout := os.environ.get(REPOSITORY):
            real = Path(name).resolve() / "real"
            shutil.copytree(checkout, real, symlinks=True, ignore=shutil.ignore_patterns(".git"))
            commit_all(real)
            rows.append(_one_file(real, Path(checkout).name, ROUNDS))
        return [*rows, *_growth(*map(_rename_everything, roots))]


def _one_file(root: Path, label: str, rounds: int) -> Row:
    release = next(file for file in sorted(root.rglob("*release.yaml")) if "\nspec:\n" in file.read_text())
    release.write_text(release.read_text().replace("\nspec:\n", "\nspec:\n  maxHistory: 7\n", 1))
    pairs = [(_check(root, "--base=HEAD"), _check(root)) for _ in range(rounds)]
    if not pairs[0][0].steps:
        raise RuntimeError(f"the plan does not show the change to {release}")
    ours, plain = (statistics.median(cost.seconds for cost in costs) for costs in zip(*pairs, strict=True))
    return Row(
        f"`--base` on {label}, one file changed",
        f"{ours:.1f} s of CPU ({ours / plain:.2f}x)",
        f"{plain:.1f} s for a plain run",
        f"within {MOST_FOR_BASE}x",
        ours <= MOST_FOR_BASE * plain,
    )


def _rename_everything(root: Path) -> Cost:
    """Every Kustomization gets a new name, so every object is in the plan, and most have a finding."""
    for file in (root / "clusters").rglob("app-*.yaml"):
        file.write_text(file.read_text().replace("name: app-", "name: renamed-"))
    cost = _check(root, "--base=HEAD", "--diff")
    if cost.steps != 5 * int(root.name):
        raise RuntimeError(f"the plan has {cost.steps} steps for {root.name} Kustomizations")
    return cost


def _growth(small: Cost, large: Cost) -> list[Row]:
    label = f"`--base --diff` with all {SMALL * GROWTH} renamed, {large.steps:,} steps"
    measures = (
        (label, large.seconds, small.seconds, "s of CPU"),
        ("The same, peak memory", large.megabytes, small.megabytes, "MB"),
    )
    return [
        Row(
            name,
            f"{ours:.1f} {unit} ({ours / other:.1f}x)",
            f"{other:.1f} {unit} for {SMALL}",
            f"within {MOST_GROWTH}x",
            ours <= MOST_GROWTH * other,
        )
        for name, ours, other, unit in measures
    ]


def _check(folder: Path, *words: str) -> Cost:
    command = [sys.executable, "-m", "webhook", "check", *words, "--output=json"]
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        return Cost(
            usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, len(json.load(output).get("plan", ()))
        )
