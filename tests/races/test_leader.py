"""One replica at a time runs the loops."""

import json
import signal
from datetime import datetime

from tests.races.faults import FaultyProxy
from tests.support.helpers import eventually
from webhook.sandbox.samples import sample

LEASE = sample("coordination.k8s.io/v1", "Lease", "fluxward-system/fluxward-leader")


def leader(sandbox):
    leading = [replica for replica in sandbox.live_replicas() if replica.metric("fluxward_leader")]
    assert len(leading) <= 1
    return leading[0] if leading else None


def logged_at(replica, message):
    lines = [json.loads(line) for line in replica.process.log.read_text().splitlines()]
    return [datetime.fromisoformat(line["time"]) for line in lines if line["message"] == message][-1]


def test_sigterm_releases_the_lease_instead_of_letting_it_run_out(sandbox, api):
    first = eventually(lambda: leader(sandbox))
    watch = api.watch(LEASE, api.get(LEASE).checked()["metadata"]["resourceVersion"], 30)
    first.process.send_signal(signal.SIGTERM)
    assert any(not json.loads(line)["object"]["spec"].get("holderIdentity") for line in watch)
    assert first.process.wait(30) == 0
    assert eventually(lambda: leader(sandbox)) is not first


def test_a_leader_that_cannot_renew_stops_before_another_starts(sandbox):
    proxy = FaultyProxy(sandbox)
    others = sandbox.live_replicas()
    cut_off = sandbox.start_replica(f"--kubeconfig={proxy.kubeconfig}")
    try:
        for replica in others:
            replica.process.stop()
        eventually(lambda: leader(sandbox) is cut_off)
        successor = sandbox.start_replica()
        proxy.stalled = (b"/leases",)
        eventually(lambda: leader(sandbox) is successor, 60)
        assert logged_at(cut_off, "no longer leading") < logged_at(successor, "leading")
    finally:
        proxy.stalled = ()
        cut_off.process.stop()
        proxy.close()
