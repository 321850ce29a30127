"""A chain whose levels each apply a HelmRelease and wait for it, on Flux's own controllers.

Flux polls a health check every 5 s, so a level that changes takes that long however quick Helm is. The
three set-ups sleep for most of their time, so they run at once, each in a sandbox of its own.
"""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.flux_rig import Fleet, Rig, rig
from benchmarks.machine import progress
from benchmarks.report import Row
from tests.support import flux_samples
from tests.support.flux_samples import CHAIN
from webhook.rules.inject.flux import tuned_seconds
from webhook.sandbox.flux import VARIABLE, flux_folder
from webhook.sandbox.flux_git import Files

_ROUNDS = 3
_CHANGED = {"app": ["apps"], "all": list(CHAIN)}
_TITLES = {"app": "only the app changes", "all": "every level changes"}


def run() -> list[Row]:
    if flux_folder() is None:
        return [Row("Health-checked chains", f"not run: {VARIABLE} names no folder of Flux's controllers")]
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack, ThreadPoolExecutor() as pool:
        folder = Path(name)
        stock = stack.enter_context(rig(folder / "stock", fluxward=False))
        sleeping = [pool.submit(_roll_out, stock, "stock", rounds=1, together=True)]
        two_seconds = stack.enter_context(
            rig(folder / "2s", fluxward=False, flags=["--requeue-dependency=2s"])
        )
        woken = stack.enter_context(rig(folder / "fluxward", fluxward=True))
        sleeping.append(pool.submit(_roll_out, two_seconds, "2s", rounds=_ROUNDS, together=False))
        ours = _roll_out(woken, "fluxward", rounds=_ROUNDS, together=False)
        slow, quick = (future.result() for future in sleeping)
    return [row for case in _CHANGED for row in _rows(case, ours[case], quick[case], slow[case])]


def _roll_out(running: Rig, set_up: str, *, rounds: int, together: bool) -> dict[str, Fleet]:
    def install(case: str) -> Fleet:
        return Fleet(running, case, CHAIN, contents=partial(_contents, case), wait=True)

    def commit(case: str) -> None:
        for _ in range(rounds):
            fleets[case].roll_out(rest=tuned_seconds(1))
            progress(f"health_checks: {set_up}, {case}: {fleets[case].rollouts[-1].seconds:.2f} s")

    with ThreadPoolExecutor() as pool:
        fleets = dict(zip(_CHANGED, pool.map(install, _CHANGED), strict=True))
    with ThreadPoolExecutor(len(_CHANGED) if together else 1) as pool:
        list(pool.map(commit, _CHANGED))
    return fleets


def _contents(case: str, version: int) -> Files:
    """The case names its namespace too."""
    releases = {
        f"{name}/release.yaml": flux_samples.release(f"{case}/{name}", values={"greeting": f"v{version}"})
        for name in (_CHANGED[case] if version else CHAIN)
    }
    return {**flux_samples.chart(), **releases}


def _rows(case: str, *fleets: Fleet) -> list[Row]:
    ours, quick, stock = (median(rollout.seconds for rollout in fleet.rollouts) for fleet in fleets)
    work = median(rollout.critical_path for rollout in fleets[0].rollouts)
    title = f"Five levels, {_TITLES[case]}"
    bars = (
        ("stock Flux", stock),
        ("--requeue-dependency=2s", quick),
        ("fluxward", ours),
        ("the reconciles", work),
    )
    return [
        Row(
            title,
            f"{ours:.1f} s, {ours / work:.2f}x",
            f"the sum of the reconciles {work:.1f} s",
            "within 1.2x",
            ours <= 1.2 * work,
            bars,
            "s",
        ),
        Row("The same, beside stock Flux", f"{stock / ours:.1f}x faster", f"{stock:.0f} s"),
        Row("The same, beside the 2 s setting", f"{quick / ours:.2f}x faster", f"{quick:.1f} s"),
    ]
