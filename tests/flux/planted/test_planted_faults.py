"""`fluxward why` on seeded fleets under real Flux, each with one or two planted faults.

FLUXWARD_FLEETS=100 sets how many, and 7:8,200:300 other seeds. The default is one for each kind of fault.
The advice is followed in the first fleet of each kind. A tenth as many healthy fleets run among them. Each
 outcome is a line of outcomes.jsonl in the test's folder.
"""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

from tests.flux.planted.faults import KINDS
from tests.flux.planted.plan import CHARTS, RECORDED, Plan
from tests.flux.planted.trial import Statuses, Trial
from tests.support.flux_version import needs_flux
from tests.support.incidents import record_incident

_AT_ONCE = int(os.environ.get("FLUXWARD_FLEETS_AT_ONCE", "16"))


@needs_flux("2.8", "Helm 4's health checks")
def test_why_names_the_planted_fault_first_and_its_advice_ends_it(flux, kubelet, tmp_path):
    ranges = os.environ.get("FLUXWARD_FLEETS", str(len(KINDS))).split(",")
    seeds = [seed for item in ranges for seed in range(*map(int, item.split(":")))]
    flux.git.commit("charts", CHARTS)
    url = flux.git.url("charts")
    plans = [Plan(seed, url) for seed in seeds]
    for at, seed in enumerate(seeds[::10]):
        plans.insert(11 * at, Plan(10_000 + seed, url, healthy=True))

    statuses, followed = Statuses(flux.sandbox.api), seeds[: len(KINDS)]

    def record(trial):
        if (seed := trial.outcome.seed) in RECORDED:
            record_incident(trial.api, f"planted-{seed}", trial.ns)

    def run(plan):
        outcome = Trial(flux, kubelet, statuses, plan).run(
            follows_advice=plan.seed in followed, when_asked=record
        )
        with (tmp_path / "outcomes.jsonl").open("a") as file:
            file.write(json.dumps(asdict(outcome)) + "\n")
        return outcome

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        outcomes = list(pool.map(run, plans))

    faulty = [item for item in outcomes if item.kinds]
    missed = [item for item in faulty if not item.named_first]
    print(f"named first in {len(faulty) - len(missed)} of {len(faulty)}")
    assert len(missed) <= len(faulty) // 50, missed
    assert [item for item in faulty if item.all_clear] == []
    assert [item.blamed_in_health for item in outcomes if item.blamed_in_health] == []
    assert [(item.seed, item.trouble) for item in outcomes if item.trouble] == []
    assert {kind for item in faulty if item.recovered for kind in item.followed} >= {
        item.kinds[0] for item in faulty
    }
