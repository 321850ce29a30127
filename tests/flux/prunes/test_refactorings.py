"""Seeded refactorings on real Flux. FLUXWARD_REFACTORINGS=200 runs the whole set, and -s shows the counts."""

import os

from tests.flux.prunes.fleet import Fleet
from tests.support.collectors import collectors
from tests.support.helpers import set_policy
from tests.support.prunes import wait_for_prune_hook
from tests.support.refactorings import refactoring
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import Flux

FIRST, _, COUNT = os.environ.get("FLUXWARD_REFACTORINGS", "10").rpartition("+")
SEEDS = range(int(FIRST or 0), int(FIRST or 0) + int(COUNT))
AT_ONCE = 25


def groups():
    return (list(map(refactoring, SEEDS[start : start + AT_ONCE])) for start in range(0, len(SEEDS), AT_ONCE))


def test_what_stays_in_git_keeps_its_uid_while_replicas_are_killed(flux):
    sandbox, results = flux.sandbox, {}

    def set_windows(windows):
        set_policy(sandbox, {"prune": {"guard": "moves"}, "windows": windows})
        wait_for_prune_hook(sandbox)

    def kill_a_replica():
        victim = sandbox.live_replicas()[0]
        assert victim.metric("fluxward_internal_errors_total") == 0, f"see {victim.process.log}"
        victim.process.end()
        sandbox.start_replica()

    for changes in groups():
        results |= Fleet(flux, changes, set_windows).play(kill_a_replica)
        print(
            len(results),
            "played:",
            {name: found for name, found in results.items() if any(found)},
            flush=True,
        )
    set_policy(sandbox, {})
    assert {name: found for name, found in results.items() if any(found)} == {}


def test_stock_flux_loses_objects_in_the_same_refactorings(tmp_path, flux_bin):
    results = {}
    with (
        Sandbox(tmp_path, installed=False) as sandbox,
        collectors(sandbox),
        Flux(sandbox, ["--requeue-dependency=2s"]) as stock,
    ):
        for changes in groups():
            results |= Fleet(stock, changes).play()
    lost = [name for name, (keys, _) in results.items() if keys]
    print(f"Stock Flux deleted an object that was still in Git in {len(lost)} of {len(results)}.")
    assert lost
