"""Under each fault no cycle is stored, no false denial lasts, and nobody has to step in."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.races.faults import LEDGER, FaultyProxy, ledger, routed
from tests.support.direct import Direct, review
from tests.support.helpers import assert_denied, eventually
from tests.support.racing import Witness, cycle_of, race
from webhook.model.kube.raw import version_of
from webhook.sandbox.samples import kustomization


def assert_judges_rightly(api, ns, prefix="after"):
    a, b = f"{prefix}-a", f"{prefix}-b"
    eventually(lambda: api.apply(kustomization(f"{ns}/{a}", b)).ok, 60)
    eventually(lambda: "dependency cycle" in denial(api.apply(kustomization(f"{ns}/{b}", a))))
    api.apply(kustomization(f"{ns}/{a}")).checked()
    eventually(lambda: api.apply(kustomization(f"{ns}/{b}", a)).ok)


def denial(reply):
    assert not reply.ok
    return reply.message


@pytest.fixture
def held(api, ns, second_webhook):
    """`a -> b` is admitted by fluxward and held by a second webhook. Calling this lets it be stored."""
    with ThreadPoolExecutor(1) as pool:

        def hold():
            write = pool.submit(api.apply, kustomization(f"{ns}/a", "b", labels={"second": "hold"}))
            eventually(lambda: any(entry["ref"] == f"{ns}/a" for entry in ledger(api)["entries"].values()))
            return lambda: (second_webhook.release.set(), write.result().checked())

        yield hold
        second_webhook.release.set()


def test_a_replica_is_killed_between_admitting_and_storing(sandbox, api, ns, held):
    first = sandbox.live_replicas()[0]
    name = "fluxward_review_duration_seconds_count"
    other = Direct(sandbox, sandbox.live_replicas()[1].port)
    with routed(sandbox, first, first):
        reviews = first.metric(name, hook="validate")
        store = held()
        eventually(lambda: first.metric(name, hook="validate") > reviews)
        first.process.end()
        answer = other.ask("/validate", review(kustomization(f"{ns}/b", "a"), dryRun=False))
        assert "dependency cycle" in answer["status"]["message"]
        store()
    assert_denied(api.apply(kustomization(f"{ns}/b", "a")), "entries. [cycle]")
    assert_judges_rightly(api, ns)


def test_a_second_webhook_denies_a_write_that_we_admitted(api, ns, second_webhook):
    assert "second.example.com" in denial(api.apply(kustomization(f"{ns}/a", "b", labels={"second": "deny"})))
    assert_denied(api.apply(kustomization(f"{ns}/b", "a")), "cycle", "retry")
    eventually(lambda: api.apply(kustomization(f"{ns}/b", "a")).ok, 60)


@pytest.mark.parametrize("damage", [None, "{not json", "{}"], ids=["deleted", "garbled", "emptied"])
def test_the_ledger_is_lost_with_a_write_in_flight(api, ns, held, damage):
    witness, store = Witness(api, ns), held()
    (api.patch(LEDGER, {"data": {"ledger.json": damage}}) if damage else api.delete(LEDGER)).checked()
    assert_denied(api.apply(kustomization(f"{ns}/b", "a")), "retry")
    store()
    assert api.apply(kustomization(f"{ns}/no-edges")).ok
    assert_judges_rightly(api, ns)
    assert_denied(api.apply(kustomization(f"{ns}/b", "a")), "cycle")
    assert witness.finish() == []


def test_a_ledger_restored_from_another_cluster_requires_a_version_that_is_never_reached(api, ns):
    restored = ledger(api) | {"floors": {"Kustomization": 10**12}}
    api.patch(LEDGER, {"data": {"ledger.json": json.dumps(restored)}}).checked()
    assert_judges_rightly(api, ns)
    assert ledger(api)["floors"]["Kustomization"] < 10**12


def test_the_api_server_restarts_on_a_compacted_etcd(sandbox, api, ns):
    last = api.apply(kustomization(f"{ns}/a", "b")).checked()
    sandbox.plane.api_server.end()
    compaction = json.dumps({"revision": version_of(last), "physical": True}).encode()
    sandbox.plane.ask_etcd("/v3/kv/compaction", compaction)
    sandbox.plane.start_api_server()
    eventually(lambda: "dependency cycle" in denial(api.apply(kustomization(f"{ns}/b", "a"))))
    assert_judges_rightly(api, ns)


class TestBehindAProxy:
    @pytest.fixture
    def proxied(self, sandbox):
        proxy = FaultyProxy(sandbox)
        replica = sandbox.start_replica(f"--kubeconfig={proxy.kubeconfig}", wait=False)
        sandbox.balancer.ports.remove(replica.port)
        replica.wait_ready()
        yield proxy, replica
        proxy.stalled = ()
        replica.process.stop()
        proxy.close()

    @staticmethod
    def unseen_edge(api, ns):
        """Store `a -> b` through another replica, and wait until the ledger no longer speaks of it."""
        api.apply(kustomization(f"{ns}/a", "b")).checked()
        eventually(lambda: not ledger(api)["entries"])

    def test_a_stalled_watch_is_replaced_by_a_new_list(self, sandbox, api, ns, proxied):
        proxy, replica = proxied
        proxy.stalled = (b"/kustomizations?", b"watch=true")
        self.unseen_edge(api, ns)
        with routed(sandbox, replica, replica):
            eventually(lambda: "dependency cycle" in denial(api.apply(kustomization(f"{ns}/b", "a"))))
            api.apply(kustomization(f"{ns}/a")).checked()
            eventually(lambda: api.apply(kustomization(f"{ns}/b", "a")).ok)

    def test_a_replica_that_cannot_catch_up_says_to_retry_within_the_deadline(
        self, sandbox, api, ns, proxied
    ):
        proxy, replica = proxied
        proxy.stalled = (b"/kustomizations?",)
        self.unseen_edge(api, ns)
        with routed(sandbox, replica, replica):
            assert_denied(api.apply(kustomization(f"{ns}/b", "a")), "cannot judge", "retry")
            proxy.stalled = ()
            assert_judges_rightly(api, ns)

    def test_watches_that_are_answered_with_410_and_429(self, sandbox, api, ns, proxied):
        proxy, replica = proxied
        proxy.stalled, proxy.refusals = (b"/kustomizations?", b"watch=true"), [410, 429, 429]
        self.unseen_edge(api, ns)
        with routed(sandbox, replica, replica):
            eventually(lambda: not proxy.refusals)
            proxy.stalled = ()
            assert_judges_rightly(api, ns)
        assert "HTTP 429" in replica.process.log.read_text()


SKEWED = """
import datetime, sys, time
skew, real = {hours} * 3600, time.time
time.time = lambda: real() + skew
class Skewed(datetime.datetime):
    @classmethod
    def now(cls, tz=None): return cls.fromtimestamp(time.time(), tz)
import webhook.cli.commands.serve, webhook.cli.main
for name, module in list(sys.modules.items()):
    if name.startswith("webhook.") and getattr(module, "datetime", None) is datetime.datetime:
        module.datetime = Skewed
webhook.cli.main.main(sys.argv[1:])
"""


def test_skewed_clocks_neither_expire_a_reservation_nor_take_the_lease(sandbox, api, ns, held):
    eventually(lambda: sandbox.metric("fluxward_leader") == 1)
    skewed = [sandbox.start_replica(python=["-c", SKEWED.format(hours=hours)]) for hours in (0.5, -0.5)]
    try:
        with routed(sandbox, skewed[1], skewed[0]), ThreadPoolExecutor(3) as pool:
            store = held()
            assert_denied(api.apply(kustomization(f"{ns}/b", "a")), "cycle")
            store()
            assert sum(not reply.ok for reply in race(api, pool, cycle_of(f"{ns}/r", 3))) == 1
        assert [replica.metric("fluxward_leader") for replica in skewed] == [0, 0]
    finally:
        for replica in skewed:
            replica.process.stop()
