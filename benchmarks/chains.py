"""From a new revision to the last app applied, on Flux's own controllers, with and without fluxward.

Three sandboxes run the same controllers with the same flags, but for `--requeue-dependency=2s` in one.
Every commit changes every layer. Stock Flux is measured once, as it takes minutes, and sleeps beside the
2 s baseline. fluxward's chains are timed last and alone, the set-ups taking turns. Figures are medians.

The floor is the sum of the reconciles on the longest path, or the time with no `dependsOn` if that is more.
Requests are all that the API server answered during a rollout, fluxward's included.
"""

import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from benchmarks.flux_rig import Fleet, Graph, Rig, longest_path, rig
from benchmarks.report import Row
from tests.support.flux_samples import CHAIN
from webhook.kinds import kind_of
from webhook.kinds.flux import dependencies_of
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.kube.raw import name_of, ref_of
from webhook.rules.inject.flux import tuned_seconds
from webhook.sandbox.flux import VARIABLE, flux_folder
from webhook.sandbox.manifests import load_documents

_SMANA = Path(__file__).resolve().parents[2] / "shared" / "corpus" / "smana" / "objects.yaml"
_ROUNDS = {"chain": 21, "smana": 5}
_BASELINE_ROUNDS = 5
_LATE = 60.0
_RELAXED = ("settled", "once")

Fleets = dict[tuple[str, str], Fleet]
"""By graph and set-up."""


def run() -> list[Row]:
    if flux_folder() is None:
        return [Row("Chains on real Flux", f"not run: {VARIABLE} names no folder of Flux's controllers")]
    graphs: dict[str, Graph] = {"chain": CHAIN, **({"smana": _smana()} if _SMANA.exists() else {})}
    with tempfile.TemporaryDirectory() as folder:
        fleets, late, stock_late = _measure(Path(folder), graphs)
    rows = [row for name, graph in graphs.items() for row in _rows(name, graph, fleets)]
    if "smana" not in graphs:
        rows.append(Row("Chains on a real graph", "not run: there is no ../shared/corpus/smana"))
    measure = f"valuesFrom ConfigMap {_LATE:g} s late: from its arrival to the install starting"
    return [*rows, Row(measure, f"{late:.2f} s", f"stock Flux {stock_late:.1f} s", "within 1 s", late <= 1)]


def _smana() -> Graph:
    """The real cluster's Kustomizations and edges. Their sources and contents are not used."""
    layers = [obj for obj in load_documents(_SMANA.read_bytes()) if kind_of(obj) == KUSTOMIZATION]
    return {
        name_of(ref_of(obj)): [name_of(ref) for ref in dependencies_of(KUSTOMIZATION, obj)] for obj in layers
    }


def _measure(folder: Path, graphs: dict[str, Graph]) -> tuple[Fleets, float, float]:
    """The fleets with their rollouts, and the lag behind late values with fluxward and without."""
    with ThreadPoolExecutor() as pool, ExitStack() as ours_running:
        _say("starting stock Flux")
        with rig(folder / "stock", fluxward=False) as stock:
            fleets = {(name, "stock"): Fleet(stock, name, graph) for name, graph in graphs.items()}
            sleeping = [pool.submit(fleet.roll_out, 0) for fleet in fleets.values()]
            stock_late = pool.submit(stock.late_values, _LATE)
            fleets |= _two_seconds(folder, graphs)

            _say(f"starting Flux with fluxward, and holding back a ConfigMap for {_LATE:g} s")
            ours = ours_running.enter_context(rig(folder / "fluxward", fluxward=True))
            late = ours.late_values(_LATE)
            set_ups = {key: fleet for name in graphs for key, fleet in _set_ups(ours, name, graphs[name])}
            _say("waiting for stock Flux")
            for future in sleeping:
                future.result()
            stock_lag = stock_late.result()

        for round_number in range(max(_ROUNDS.values())):
            for name, set_up in set_ups:
                if round_number < _ROUNDS[name]:
                    # A commit that comes within `requeue-after` of the last one waits out that gap.
                    _roll_out(set_ups, name, set_up, rest=tuned_seconds(max(map(len, graphs[name].values()))))
    return fleets | set_ups, late, stock_lag


def _two_seconds(folder: Path, graphs: dict[str, Graph]) -> Fleets:
    _say("starting Flux with --requeue-dependency=2s")
    fleets: Fleets = {}
    with rig(folder / "2s", fluxward=False, flags=["--requeue-dependency=2s"]) as quick:
        for name, graph in graphs.items():
            fleets[name, "2s"] = Fleet(quick, name, graph)
            for _ in range(_BASELINE_ROUNDS):
                _roll_out(fleets, name, "2s", rest=0)
    return fleets


def _set_ups(ours: Rig, name: str, graph: Graph) -> Iterator[tuple[tuple[str, str], Fleet]]:
    for mode in ("strict", *_RELAXED):
        yield (name, mode), Fleet(ours, f"{name}-{mode}", graph, mode)
    yield (name, "flat"), Fleet(ours, f"{name}-flat", {layer: [] for layer in graph})


def _roll_out(fleets: Fleets, name: str, set_up: str, *, rest: float) -> None:
    fleets[name, set_up].roll_out(rest)
    done = fleets[name, set_up].rollouts[-1]
    _say(f"{name}, {set_up}: {done.seconds:.2f} s, {done.requests:g} requests, {done.events} events")


def _rows(name: str, graph: Graph, fleets: Fleets) -> list[Row]:
    def typical(set_up: str, figure: str = "seconds") -> float:
        # client-go stops sending an object's Events after 25, so counts compare the same early rounds.
        rounds = _BASELINE_ROUNDS if figure in ("requests", "events") else None
        return median(float(getattr(item, figure)) for item in fleets[name, set_up].rollouts[:rounds])

    title = (
        f"{'Chain' if name == 'chain' else name}, {len(graph)} objects, {longest_path(graph, {})[0]} levels"
    )
    strict, stock, quick, flat = (typical(set_up) for set_up in ("strict", "stock", "2s", "flat"))
    floor = max(typical("strict", "critical_path"), flat)
    bars = (
        ("stock Flux", stock),
        ("--requeue-dependency=2s", quick),
        *((f"fluxward {mode}", typical(mode)) for mode in ("strict", *_RELAXED)),
        ("no dependsOn", flat),
    )
    rows = [
        Row(
            f"{title}: new revision to last applied, strict",
            f"{strict:.2f} s, {stock / strict:.0f}x faster",
            f"stock Flux {stock:.0f} s",
            "20x faster",
            stock >= 20 * strict,
            bars,
            "s",
        ),
        Row(
            f"{title}: strict beside the 2 s setting",
            f"{strict:.2f} s, {quick / strict:.1f}x faster",
            f"--requeue-dependency=2s {quick:.1f} s",
            "3x faster",
            quick >= 3 * strict,
        ),
        _within(f"{title}: strict beside the floor", strict, "the floor", floor, 1.5),
        *(_within(f"{title}: {mode}", typical(mode), "no dependsOn", flat, 1.2) for mode in _RELAXED),
    ]
    for figure, label in (("requests", "API requests"), ("events", "Flux events")):
        ours, theirs = typical("strict", figure), typical("2s", figure)
        beside = f"--requeue-dependency=2s {theirs:g}"
        rows.append(
            Row(f"{title}: {label} for a commit, strict", f"{ours:g}", beside, "fewer", ours < theirs)
        )
    return rows


def _within(measure: str, ours: float, other: str, theirs: float, factor: float) -> Row:
    return Row(
        measure,
        f"{ours:.2f} s, {ours / theirs:.2f}x",
        f"{other} {theirs:.2f} s",
        f"within {factor}x",
        ours <= factor * theirs,
    )


def _say(message: str) -> None:
    print(f"chains: {message}", file=sys.stderr, flush=True)
