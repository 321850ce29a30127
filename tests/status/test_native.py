"""The MutatingAdmissionPolicy gives the webhook's result, with no pod. The test plays grafana-operator."""

import itertools
import random

from tests.support.helpers import eventually
from tests.support.resyncs import SYNCED, WRITERS, resync_by
from webhook.kinds import RESYNCING_KINDS
from webhook.model.names import STATUS_HEARTBEAT
from webhook.sandbox import manifests, samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.storm import at, status_at, synced

CHANGES = [{}] * 8 + [
    {"hash": "2"},
    {"contentTimestamp": at(7)},
    {"conditions": []},
    {"conditions": [SYNCED | {"status": "False"}]},
]
# Without it, the webhook also drops a datasource's new hash, which the native policies leave to it.
SECRET = {"valuesFrom": [{"targetPath": "url"}]}


def create(api):
    """A dashboard with the injected heartbeat, and every kind with one of the user's."""
    heartbeats = itertools.cycle(["10m", "1.5m", "off", "1h0m0s"])
    objects = [
        samples.dashboard(
            "default/own", kind=kind, annotations={STATUS_HEARTBEAT: next(heartbeats)}, **SECRET
        )
        for kind in RESYNCING_KINDS
    ]
    return [synced(api, obj) for obj in (*objects, samples.dashboard("default/injected"))]


def play(api, objects):
    """The same seeded writes each time. Gives whether each was stored, and the status after it."""
    rng, results = random.Random(1), []
    for stored in objects:
        minute, change = 0, {}
        for _ in range(25):
            minute += rng.choice([1, 1, 1, 0.5, 1.5, 10, 45, -3])
            change = rng.choice(CHANGES) if rng.random() < 0.5 else change
            after = resync_by(api, stored, status_at(minute, **change), rng.choice(WRITERS))
            results.append((after != stored, after["status"]))
            stored = after
    return results


def both_policies_act(api):
    """The API server loads them one by one. A PUT keeps the owners, and a first apply adds one."""
    probe = synced(api, samples.dashboard("default/probe", annotations={STATUS_HEARTBEAT: "1h"}))
    dropped = all(resync_by(api, probe, status_at(1), how) == probe for how in ("put", "apply"))
    api.delete(probe).checked()
    return dropped


def test_generated_writes_end_the_same_natively_with_every_replica_dead(tmp_path):
    with Sandbox(tmp_path) as sandbox:
        api = sandbox.api
        objects = create(api)
        by_webhook = play(api, objects)
        for obj in objects:
            api.delete(obj).checked()
        objects = create(api)

        sandbox.replicas[0].process.end()
        for obj in manifests.render(["manifests/components/native-status"]):
            if obj["kind"].startswith("MutatingAdmissionPolicy"):
                api.apply(obj).checked()
        eventually(lambda: both_policies_act(api))
        assert play(api, objects) == by_webhook
    assert 80 < sum(stored for stored, _ in by_webhook) < len(by_webhook) - 80
