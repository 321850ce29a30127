"""The default certificate, with two replicas behind a real API server."""

import base64
import re
import shlex
import time
from types import SimpleNamespace

import pytest

from tests.install import wire
from tests.install.load import attempt, load
from tests.install.variants import ROOT
from tests.support.helpers import eventually
from webhook.sandbox.cluster import Sandbox
from webhook.server.tls.authority import issue
from webhook.server.tls.pair import FILES, Pair, read_certificates

PAGE = "docs/install.md"


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("tls"), replica_count=2) as running:
        lines = [line["message"] for replica in running.replicas for line in wire.log_lines(replica)]
        running.at_start = SimpleNamespace(
            all_served_the_stored_one=all_serve_the_stored_one(running),
            bundles=wire.bundles(running.api),
            ca=wire.stored(running.api, "ca.crt"),
            issued=lines.count("issued a certificate"),
        )
        yield running


def all_serve_the_stored_one(box):
    return {wire.served(replica) for replica in box.live_replicas()} == {wire.stored(box.api)}


def test_replicas_that_start_together_end_up_with_one_ca(box):
    assert box.at_start.all_served_the_stored_one
    assert (box.at_start.bundles, box.at_start.issued) == ({box.at_start.ca}, 1)
    assert set(box.api.get(wire.SECRET).checked()["data"]) == {"tls.crt", "tls.key", "ca.crt"}


def test_the_expiry_metric_is_that_of_the_served_certificate(box):
    replica = box.replicas[0]
    (expiry,) = read_certificates(wire.served(replica)).values()
    assert replica.metric("fluxward_certificate_expiry_timestamp_seconds", certificate="serving") == expiry
    assert expiry - time.time() == pytest.approx(90 * 24 * 3600, abs=3600)


@pytest.mark.parametrize("content", [b"", b"not a certificate"])
def test_a_wiped_or_spoilt_ca_bundle_heals(box, content):
    ca = wire.stored(box.api, "ca.crt")
    for obj in wire.CONFIGURATIONS:
        value = base64.b64encode(content).decode()
        patch = [{"op": "replace", "path": "/webhooks/0/clientConfig/caBundle", "value": value}]
        box.api.patch(obj, patch).checked()
    eventually(lambda: all(ca in bundle for bundle in wire.bundles(box.api)))
    eventually(lambda: not attempt(box.api))


def test_a_deleted_or_mismatched_secret_heals_with_no_failed_request(box):
    with load(box):
        first = wire.stored(box.api)
        box.api.delete(wire.SECRET).checked()
        second = eventually(lambda: wire.stored(box.api))
        wrong_key = base64.b64encode(issue(wire.HOSTS, 3600).key).decode()
        box.api.patch(wire.SECRET, {"data": {"tls.key": wrong_key}}).checked()
        eventually(lambda: wire.stored(box.api) not in (first, second) and all_serve_the_stored_one(box))


def test_the_manuals_step_for_a_leaked_key_ends_its_trust_with_no_moment_without_hooks(box):
    def hooks():
        stored = [box.api.get(obj).checked() for obj in wire.CONFIGURATIONS]
        return [(obj["metadata"]["uid"], [hook.get("rules") for hook in obj["webhooks"]]) for obj in stored]

    def is_distrusted():
        assert hooks() == armed
        return all(leaked.refusal(bundle, wire.HOSTS) for bundle in wire.bundles(box.api))

    (step,) = re.findall(r"has leaked.*?```sh\nkubectl (.*?)```", (ROOT / PAGE).read_text(), re.DOTALL)
    eventually(lambda: all_serve_the_stored_one(box))
    leaked, armed = Pair(*(wire.stored(box.api, name) for name in FILES)), hooks()
    assert not is_distrusted()
    with load(box, writers=1, pause=0.2):
        assert box.plane.kubectl(*shlex.split(step)).returncode == 0
        eventually(is_distrusted, 120)
    for replica in box.live_replicas():
        wire.connect(replica, box.api).connect()


@pytest.fixture
def no_replicas(tmp_path):
    with Sandbox(tmp_path, replica_count=0) as running:
        yield running


def test_the_certificate_and_its_ca_renew_under_load_with_no_restart(no_replicas):
    """The API server keeps its connections, so the test also makes new ones that trust only the bundle."""
    box = no_replicas
    replicas = [box.start_replica("--cert-lifetime=30s", wait=False) for _ in range(2)]
    for replica in replicas:
        replica.wait_ready()
    eventually(lambda: not attempt(box.api))
    first_ca, first, seen = wire.stored(box.api, "ca.crt"), wire.stored(box.api), set()

    def first_ca_is_gone():
        for replica in replicas:
            seen.add(wire.served(replica))
            wire.connect(replica, box.api).connect()
        return not any(first_ca in bundle for bundle in wire.bundles(box.api))

    with load(box):
        eventually(first_ca_is_gone, 90)
    assert seen - {first}
    assert box.live_replicas() == replicas
    assert box.metric("fluxward_internal_errors_total") == 0
