"""How `fluxward check` scales: with many clusters, many edges, and a real repository.

Times are CPU seconds of the whole process tree, so that other work on the machine disturbs them less.
"""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml

from benchmarks.check import KUSTOMIZATIONS, ROUNDS, write_repository
from benchmarks.report import Row
from webhook.cli.options.inputs import find_kustomize
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.kube.raw import text
from webhook.repository.contents import Reason
from webhook.repository.inputs import gather
from webhook.repository.render.builds import Builder, spec_in_build
from webhook.repository.render.checkout import Checkout, confined
from webhook.repository.render.renderer import RenderOptions
from webhook.repository.render.stage import Stage
from webhook.sandbox import samples, tools
from webhook.sandbox.manifests import default_crds

REPOSITORY = "FLUXWARD_BENCH_REPOSITORY"
CLUSTERS = 30
MESHES = (100, 200)
MOST_FOR_BUILDS, MOST_FOR_CLUSTERS = 1.5, 3
MOST_FOR_RULES = 1.1

_WITHOUT_RULES = """
from webhook.cli.main import main
from webhook.repository import flux_setup
from webhook.repository.findings import cluster_report
from webhook.repository.render import renderer

cluster_report.check_applied = flux_setup.FluxSetup.learn_crds = renderer.chart_crds = lambda *_: ()
main()
"""
_GIT = ("git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid")


def run() -> list[Row]:
    if not (shutil.which("kustomize") or shutil.which("kubectl")):
        tools.fetch("kubectl")
    with tempfile.TemporaryDirectory() as name:
        scratch, checkout = Path(name).resolve(), os.environ.get(REPOSITORY)
        real = _real(Path(checkout), scratch) if checkout else []
        return [*real, *_generated(scratch / "fleet"), _mesh(scratch), _rules(scratch / "installed")]


def _generated(root: Path) -> list[Row]:
    entry, *_ = write_repository(root, patched=False)
    plain = _check(root)
    for number in range(1, CLUSTERS):
        site = entry.with_name(f"site-{number}")
        site.mkdir()
        overlay = {"resources": [f"../{entry.name}"], "commonAnnotations": {"site": site.name}}
        (site / "kustomization.yaml").write_text(yaml.safe_dump(overlay))
    many = _check(root)
    return [
        _ratio(
            f"{CLUSTERS} clusters that share {KUSTOMIZATIONS} Kustomizations",
            many,
            plain,
            "one cluster",
            MOST_FOR_CLUSTERS,
        ),
    ]


def _rules(root: Path) -> Row:
    """The cluster installs Flux's CRDs, so every object is validated too. Each side's best run counts."""
    entry, *_ = write_repository(root, patched=False)
    crds = [crd for crd in default_crds() if crd["spec"]["group"].endswith(".toolkit.fluxcd.io")]
    (entry / "crds.yaml").write_text(yaml.safe_dump_all(crds))
    overlay = yaml.safe_load((entry / "kustomization.yaml").read_text())
    overlay["resources"].append("crds.yaml")
    (entry / "kustomization.yaml").write_text(yaml.safe_dump(overlay))
    rounds = [(_check(root), _check(root, program=("-c", _WITHOUT_RULES))) for _ in range(ROUNDS)]
    ours, without = map(min, zip(*rounds, strict=True))
    return _ratio(
        "With the rules on applied objects, and schemas", ours, without, "a run without them", MOST_FOR_RULES
    )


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


def _real(checkout: Path, scratch: Path) -> list[Row]:
    root = Path(
        shutil.copytree(checkout, scratch / "real", symlinks=True, ignore=shutil.ignore_patterns(".git"))
    )
    commit_all(root)
    with Builder(find_kustomize, lambda done, total: None) as builder:
        clusters = gather([str(root)], builder, RenderOptions()).clusters
    if any(item.reason == Reason.REMOTE_BASE for cluster in clusters for item in cluster.gaps):
        raise RuntimeError(f"{checkout} has a remote base, which kustomize alone would fetch")
    appliers = [
        (cluster, item)
        for cluster in clusters
        for item in cluster.manifests.values()
        if item.kind == KUSTOMIZATION
    ]
    # Flux edits each folder's kustomization.yaml before it builds. That is done here, and is not timed.
    staged, bare = dict[tuple[Path, str], Path](), set[Path]()
    for cluster, applier in appliers:
        spec = applier.object["spec"]
        path = confined(text(spec, "path"))
        if cluster.root and applier.ref in cluster.rendered:
            bare.add(cluster.root / path)
            if (key := (cluster.root / path, spec_in_build(spec))) not in staged:
                into = scratch / f"build-{len(staged)}"
                Stage(Checkout(cluster.root), into, applier.file).prepare(path, spec)
                staged[key] = into / path
    plain, as_flux, as_written = _check(root), _builds(staged.values()), _builds(bare)
    label = f"A real repository of {len(appliers)} Kustomizations"
    return [
        _ratio(label, plain, as_flux, f"its {len(staged)} builds, as Flux sets them up", MOST_FOR_BUILDS),
        _ratio(
            "The same", plain, as_written, f"its {len(bare)} folders, with nothing added", MOST_FOR_BUILDS
        ),
    ]


def _builds(folders: Iterable[Path]) -> float:
    commands = [
        [*find_kustomize(), "--load-restrictor=LoadRestrictionsNone", str(folder)] for folder in folders
    ]

    def work() -> None:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(lambda words: subprocess.run(words, capture_output=True), commands))

    return _cpu_seconds(work)


def commit_all(root: Path) -> None:
    for words in (["init"], ["add", "--force", "."], ["commit", "--message=Base"]):
        subprocess.run([*_GIT, *words], cwd=root, check=True, capture_output=True)


def _ratio(label: str, ours: float, other: float, other_label: str, most: float) -> Row:
    measured = f"{ours:.1f} s of CPU ({ours / other:.2f}x)"
    return Row(label, measured, f"{other:.1f} s for {other_label}", f"within {most}x", ours <= most * other)


def _check(folder: Path, *words: str, program: tuple[str, str] = ("-m", "webhook")) -> float:
    def work() -> None:
        command = [sys.executable, *program, "check", *words, "--output=json"]
        if not json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE).stdout)["clusters"]:
            raise RuntimeError("check found no cluster")

    return _cpu_seconds(work)


def _cpu_seconds(work: Callable[[], None]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
