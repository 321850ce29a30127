"""What `check` calls a deadlock does not converge from empty on real Flux, and what it passes does.

tests/check/test_deadlocks.py holds `check` to the outcomes that this records.
"""

import os
import time

import pytest
import yaml

from tests.support.fleets import OUTCOMES, SEEDS, fleet
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import Flux, ready_condition

# Longer than a health check's timeout and the retry after it, so nothing is still on its way.
QUIET_SECONDS = 50


@pytest.mark.usefixtures("flux_bin")
def test_generated_fleets_converge_as_recorded(tmp_path):
    """Stock Flux, with enough workers that none is starved, and with no fluxward."""
    with (
        Sandbox(tmp_path, installed=False) as sandbox,
        Flux(sandbox, ["--concurrent=64", "--requeue-dependency=3s"]) as own,
    ):
        fleets = {seed: fleet(seed, f"fleet-{seed}") for seed in SEEDS}
        for seed, made in fleets.items():
            sandbox.api.apply(samples.namespace(f"fleet-{seed}")).checked()
            own.commit(f"fleet-{seed}/fleet", made.files)
            sandbox.api.apply(made.root).checked()
        ready, passed, changed_at = set(), set(), time.monotonic()
        while time.monotonic() - changed_at < QUIET_SECONDS:
            time.sleep(3)
            for make in (samples.kustomization, samples.helm_release):
                stored = sandbox.api.items(make("/"))
                # Each step forwards counts, or a busy machine could make a slow fleet look stuck.
                states = {(*_name(obj), ready_condition(obj).get("reason")) for obj in stored}
                if states - passed:
                    passed, changed_at = passed | states, time.monotonic()
                ready |= {_name(obj) for obj in stored if ready_condition(obj).get("status") == "True"}
    seen = {seed: all(_name(obj) in ready for obj in made.objects) for seed, made in fleets.items()}
    if os.environ.get("FLUXWARD_RECORD"):
        OUTCOMES.write_text("# By seed, whether real Flux brought the fleet up.\n" + yaml.safe_dump(seen))
    assert seen == yaml.safe_load(OUTCOMES.read_text())


def _name(obj):
    return obj["metadata"]["namespace"], obj["metadata"]["name"]
