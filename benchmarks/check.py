"""`fluxward check` on a generated repository, beside the kustomize builds that it cannot do without."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml

from benchmarks.report import Row
from webhook.cli.options.inputs import find_kustomize
from webhook.model.kube.raw import Json
from webhook.sandbox import samples, tools

KUSTOMIZATIONS = 100
ROUNDS = 5
MOST_SECONDS, MOST_RATIO = 5, 1.5

_SOURCE = {"kind": "GitRepository", "name": "flux-system"}
_DEFAULTS = samples.sample("helm.toolkit.fluxcd.io/v2", "HelmRelease", "/any", spec={"maxHistory": 3})


def run() -> list[Row]:
    if not (shutil.which("kustomize") or shutil.which("kubectl")):
        tools.fetch("kubectl")
    return [_measure("plain", patched=False), _measure("each with a merge patch", patched=True)]


def _measure(label: str, *, patched: bool) -> Row:
    """The builds run on every core, as ours do. The two take turns, and the medians are compared."""
    kustomize = find_kustomize()
    with tempfile.TemporaryDirectory() as scratch:
        folders = write_repository(Path(scratch), patched=patched)

        def check() -> None:
            report = json.loads(_output([sys.executable, "-m", "webhook", "check", scratch, "-o", "json"]))
            counts = report["clusters"][0]["objects"]
            if set(counts.values()) != {KUSTOMIZATIONS}:
                raise RuntimeError(f"check did not render the whole repository: {counts}")

        def builds() -> None:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                list(pool.map(_output, ([*kustomize, str(folder)] for folder in folders)))

        rounds = [(_seconds(check), _seconds(builds)) for _ in range(ROUNDS)]
    ours, alone = map(statistics.median, zip(*rounds, strict=True))
    program = " ".join([Path(kustomize[0]).name, *kustomize[1:]])
    return Row(
        f"`check` on {KUSTOMIZATIONS} Kustomizations, {label}",
        f"{ours:.1f} s ({ours / alone:.2f}x)",
        f"{alone:.1f} s for `{program}` alone, in parallel",
        f"under {MOST_SECONDS} s, and within {MOST_RATIO}x",
        ours < MOST_SECONDS and ours <= MOST_RATIO * alone,
    )


def write_repository(root: Path, *, patched: bool, size: int = KUSTOMIZATIONS) -> list[Path]:
    """One cluster whose applications form a tree. Gives the folders that have to be built."""
    entry = root / "clusters" / "production"
    folders = [root / "apps" / f"app-{number}" for number in range(size)]
    appliers = {}
    for number, folder in enumerate(folders):
        name, below = folder.name, [f"app-{number // 3}"] if number else []
        appliers[name] = samples.kustomization(
            f"flux-system/{name}", *below, path=f"./apps/{name}", sourceRef=_SOURCE
        )
        values = {f"setting{index}": {"enabled": True, "limits": {"memory": "128Mi"}} for index in range(30)}
        objects = {
            "release": samples.helm_release(f"{name}/{name}", values=values),
            "namespace": samples.namespace(name),
            "settings": samples.sample("v1", "ConfigMap", f"{name}/settings", data={"level": "info"}),
        }
        patches = [{"patch": json.dumps(_DEFAULTS), "target": {"kind": "HelmRelease"}}]
        _write_folder(folder, objects, patches if patched else [])
    _write_folder(entry, appliers, [])
    return [entry, *folders]


def _write_folder(folder: Path, objects: dict[str, Json], patches: list[Json]) -> None:
    folder.mkdir(parents=True)
    kustomization = {"resources": [f"{name}.yaml" for name in objects], "patches": patches}
    for name, content in (objects | {"kustomization": kustomization}).items():
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(content))


def _output(command: list[str]) -> bytes:
    return subprocess.run(command, check=True, capture_output=True).stdout


def _seconds(work: Callable[[], None]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
