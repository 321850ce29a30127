"""Writes that only together break a rule, sent at the same instant to three replicas."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.races.faults import LEDGER, REVIEWS, ledger, spread_from
from tests.support.direct import Direct, review
from tests.support.helpers import eventually
from tests.support.racing import Witness, cycle_of, race
from webhook.sandbox.samples import kustomization


@pytest.fixture
def pool():
    with ThreadPoolExecutor(8) as threads:
        yield threads


@pytest.mark.parametrize("operation", ["create", "update"])
def test_exactly_one_write_of_each_cycle_is_denied(sandbox, api, ns, pool, operation):
    witness = Witness(api, ns)
    for number in range(32):
        objects = cycle_of(f"{ns}/r{number}", 2 + number % 4)
        for obj in objects if operation == "update" else []:
            api.apply(kustomization(f"{ns}/{obj['metadata']['name']}")).checked()
        denied = [reply for reply in race(api, pool, objects) if not reply.ok]
        assert [(reply.status, "dependency cycle" in reply.message) for reply in denied] == [(403, True)], (
            denied
        )
    assert witness.finish() == []


def test_every_replica_takes_requests(sandbox, api, ns, pool):
    replicas = sandbox.live_replicas()
    assert len(replicas) == 3
    for number, replica in enumerate(replicas):
        with spread_from(sandbox, replica):
            replies = race(api, pool, cycle_of(f"{ns}/r{number}", 8))
        assert ["dependency cycle" in reply.message for reply in replies if not reply.ok] == [True]


def test_the_shared_address_hands_new_connections_to_every_replica(sandbox):
    before = [(replica, replica.metric(REVIEWS, hook="validate")) for replica in sandbox.live_replicas()]

    def all_took_some():
        Direct(sandbox, sandbox.balancer.port).ask("/validate", review(kustomization("default/a", "b")))
        return all(replica.metric(REVIEWS, hook="validate") > count for replica, count in before)

    eventually(all_took_some)


def test_two_writes_that_only_together_pass_the_depth_limit(api, ns, pool, policy):
    policy(graph={"maxDepth": 3})
    for number in range(20):
        api.apply(kustomization(f"{ns}/b{number}", f"c{number}")).checked()
        ends = [
            kustomization(f"{ns}/a{number}", f"b{number}"),
            kustomization(f"{ns}/c{number}", f"d{number}"),
        ]
        assert ["[depth]" in reply.message for reply in race(api, pool, ends) if not reply.ok] == [True]


def test_the_ledger_stays_small_through_a_bootstrap_and_then_empties(api, ns, pool):
    """`make bench` does the same with 5,000 objects."""

    def create(number):
        api.create(kustomization(f"{ns}/o{number}", f"o{number // 8 - 1}")).checked()
        return len(api.get(LEDGER).checked()["data"]["ledger.json"]) if number % 10 == 0 else 0

    assert max(pool.map(create, range(400))) < 16 * 1024
    eventually(lambda: not ledger(api)["entries"])


def test_a_dry_run_writes_nothing(api, ns):
    eventually(lambda: not ledger(api)["entries"])
    before = api.get(LEDGER).checked()
    api.apply(kustomization(f"{ns}/a", "b"), dry_run=True).checked()
    assert api.get(LEDGER).checked() == before
