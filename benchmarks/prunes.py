"""Pruning many objects under `prune.guard: moves`, beside stock Flux."""

import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.flux_rig import rig
from benchmarks.report import Row
from tests.support.helpers import set_policy
from tests.support.prunes import wait_for_prune_hook
from webhook.sandbox import samples
from webhook.sandbox.flux import VARIABLE, Flux, flux_folder, install_graph
from webhook.sandbox.processes import wait_for

_FEW, _MANY, _RUNS = 250, 1000, 3
_CASES = {"its peer is independent": [], "its peer depends on it": ["owner"]}


def _prune(flux: Flux, namespace: str, count: int) -> tuple[float, float]:
    """Seconds for a commit that changes nothing to reach both, and for one that removes the objects."""
    api, source, both = flux.sandbox.api, f"{namespace}/fleet", (f"{namespace}/owner", f"{namespace}/peer")
    objects = [samples.config_map(f"{namespace}/pruned-{number:04}") for number in range(count)]
    revision = flux.commit(source, {})
    began = time.monotonic()
    flux.wait_applied(revision, *both)
    one_round = time.monotonic() - began
    flux.wait_applied(flux.commit(source, {"owner/many.yaml": objects}), *both, seconds=900)
    revision = flux.commit(source, {"owner/many.yaml": None})
    began = time.monotonic()
    wait_for("the last object to go", lambda: not api.get(objects[0]).ok, 900, longest_gap=0.1)
    seconds = time.monotonic() - began
    flux.wait_applied(revision, *both)
    if len(api.items(objects[0])) != len(both):
        raise RuntimeError("some objects were not pruned")
    return one_round, seconds


def run() -> list[Row]:
    if flux_folder() is None:
        return [Row(f"Not run: set {VARIABLE}", "")]
    rows = []
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        stock = stack.enter_context(
            rig(Path(folder, "stock"), fluxward=False, flags=["--requeue-dependency=1s"])
        ).flux
        guarded = stack.enter_context(rig(Path(folder, "guarded"), fluxward=True)).flux
        set_policy(guarded.sandbox, {"prune": {"guard": "moves"}})
        wait_for_prune_hook(guarded.sandbox)
        for number, (case, dependencies) in enumerate(_CASES.items()):
            namespace = f"case-{number}"
            for flux in (stock, guarded):
                install_graph(flux, namespace, {"owner": [], "peer": dependencies})
            runs = [
                (
                    _prune(stock, namespace, _MANY)[1],
                    *_prune(guarded, namespace, _MANY),
                    _prune(guarded, namespace, _FEW)[1],
                )
                for _ in range(_RUNS)
            ]
            beside, one_round, ours, few = map(statistics.median, zip(*runs, strict=True))
            growth = _MANY // _FEW
            rows += [
                Row(
                    f"An owner prunes {_MANY:,} ConfigMaps, and {case}",
                    f"{ours:.1f} s ({(ours - one_round) / beside:.2f}x, less a round of {one_round:.1f} s)",
                    f"{beside:.1f} s on stock Flux",
                    "at most 2x, plus the round",
                    ours <= 2 * beside + one_round,
                ),
                Row(
                    f"The same, beside {_FEW}",
                    f"{ours / few:.1f}x",
                    f"{few:.1f} s",
                    f"at most {1.2 * growth:g}x",
                    ours <= 1.2 * growth * few,
                ),
            ]
    return rows
