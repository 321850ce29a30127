"""How `fluxward check` scales: with a base revision, many clusters, many edges, and a real repository.

Times are CPU seconds of the whole process tree, so that other work on the machine disturbs them less.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml

from benchmarks.check import KUSTOMIZATIONS, write_repository
from benchmarks.report import Row
from webhook.cli.input_options import find_kustomize
from webhook.model.raw import text
from webhook.repository.inputs import gather
from webhook.repository.render.builds import Builder
from webhook.repository.render.renderer import RenderOptions
from webhook.sandbox import samples

REPOSITORY = "FLUXWARD_BENCH_REPOSITORY"
CLUSTERS = 30
MESHES = (100, 200)
MOST_FOR_BUILDS, MOST_FOR_BASE, MOST_FOR_CLUSTERS = 1.5, 1.3, 3

_GIT = ("git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid")


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        rows = [*_generated(Path(scratch, "fleet")), _mesh(Path(scratch))]
    return [*rows, _real(Path(named))] if (named := os.environ.get(REPOSITORY)) else rows


def _generated(root: Path) -> list[Row]:
    entry, first, *_ = write_repository(root, patched=False)
    for words in (["init"], ["add", "."], ["commit", "--message=Base"]):
        subprocess.run([*_GIT, *words], cwd=root, check=True, capture_output=True)
    with (first / "settings.yaml").open("a") as file:
        file.write("immutable: true\n")
    plain, with_base = _check(root), _check(root, "--base=HEAD")
    for number in range(1, CLUSTERS):
        site = entry.with_name(f"site-{number}")
        site.mkdir()
        overlay = {"resources": [f"../{entry.name}"], "commonAnnotations": {"site": site.name}}
        (site / "kustomization.yaml").write_text(yaml.safe_dump(overlay))
    many = _check(root)
    return [
        _ratio(
            f"`--base`, one file of {KUSTOMIZATIONS} Kustomizations changed",
            with_base,
            plain,
            "a plain run",
            MOST_FOR_BASE,
        ),
        _ratio(
            f"{CLUSTERS} clusters that share those Kustomizations",
            many,
            plain,
            "one cluster",
            MOST_FOR_CLUSTERS,
        ),
    ]


def _mesh(folder: Path) -> Row:
    seconds = []
    for size in MESHES:
        names = [f"n{number}" for number in range(size)]
        objects = (
            samples.kustomization(f"apps/{name}", *(to for to in names if to != name)) for name in names
        )
        (folder / "mesh.yaml").write_text(yaml.safe_dump_all(objects))
        seconds.append(_check(folder, "mesh.yaml"))
    small, large = (size * (size - 1) for size in MESHES)
    label = f"A full mesh of {MESHES[1]} objects, {large:,} edges"
    return _ratio(label, seconds[1], seconds[0], f"{small:,} edges", round(large / small))


def _real(root: Path) -> Row:
    """The builds alone are those of each distinct `spec.path`, with nothing of Flux's added."""
    with Builder(find_kustomize, lambda done, total: None) as builder:
        clusters = gather([str(root)], builder, RenderOptions()).clusters
    paths = [
        cluster.root / path
        for cluster in clusters
        for manifest in cluster.manifests.values()
        if cluster.root and (path := text(manifest.object, "spec", "path"))
    ]
    commands = [
        [*find_kustomize(), "--load-restrictor=LoadRestrictionsNone", str(path)] for path in set(paths)
    ]

    def builds() -> None:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(lambda words: subprocess.run(words, capture_output=True), commands))

    if any(item.reason == "remote-base" for cluster in clusters for item in cluster.gaps):
        raise RuntimeError(f"{root} has a remote base, which kustomize alone would fetch")
    label = f"A real repository of {len(paths)} Kustomizations"
    return _ratio(
        label, _check(root), _cpu_seconds(builds), f"its {len(commands)} builds alone", MOST_FOR_BUILDS
    )


def _ratio(label: str, ours: float, other: float, other_label: str, most: float) -> Row:
    measured = f"{ours:.1f} s of CPU ({ours / other:.2f}x)"
    return Row(label, measured, f"{other:.1f} s for {other_label}", f"within {most}x", ours <= most * other)


def _check(folder: Path, *words: str) -> float:
    def work() -> None:
        command = [sys.executable, "-m", "webhook", "check", *words, "--output=json"]
        if not json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE).stdout)["clusters"]:
            raise RuntimeError("check found no cluster")

    return _cpu_seconds(work)


def _cpu_seconds(work: Callable[[], None]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
