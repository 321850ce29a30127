"""What only a cluster with nodes can show. No controller is needed: the checks write its statuses."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.e2e.cluster import NAMESPACE
from tests.e2e.installs import HelmInstall, KustomizeInstall, SignalledInstall, removed_afterwards
from tests.install import wire
from tests.install.load import attempt, steady_writes
from tests.support import holds
from tests.support.helpers import annotations, assert_denied
from tests.support.release import unpack_release
from webhook.model.kube.raw import version_of
from webhook.model.names import DEPENDENCY_MODE, INJECTED
from webhook.sandbox import samples, storm

TOOLS = {"kustomize": KustomizeInstall, "helm": HelmInstall}

# It runs in the pod, and prints how many connections to port 9443 are open.
STOP_THE_SERVER = """
import glob, os, signal
for path in glob.glob("/proc/[0-9]*/cmdline"):
    if b"serve" in open(path, "rb").read().split(b"\\0"):
        os.kill(int(path.split("/")[2]), signal.SIGSTOP)
rows = [line.split() for path in glob.glob("/proc/net/tcp*") for line in open(path)]
print(sum(row[1].endswith(f":{9443:04X}") and row[3] == "01" for row in rows))
"""
# No API says when every node's proxy has followed a change of the endpoints.
PROXY_LAG = 5


def hold(cluster, name):
    """An object that has been applied once, and whose window is shut."""
    api = cluster.api
    api.apply(samples.policy(windows={"night": holds.shut()})).checked()
    obj = samples.kustomization(f"{NAMESPACE}/{name}", labels=holds.NIGHT)
    cluster.wait("the replicas to know the window", lambda: api.apply(obj).ok)
    cluster.wait("a status to be admitted", lambda: play_first_run(api, obj))
    cluster.wait(f"a hold on {name}", lambda: holds.hold_on(api, obj))
    return obj


def play_first_run(api, obj):
    status = holds.status_of(obj, generation=api.get(obj).checked()["metadata"]["generation"])
    return api.patch(obj, {"status": status}, subresource="status").ok


def assert_held(api, obj):
    assert holds.is_suspended(api, obj)
    assert_denied(api.patch(obj, {"spec": {"suspend": False}}, manager=""), "[held]")


def assert_released_at_the_opening(cluster, obj):
    cluster.api.apply(samples.policy(windows={"night": holds.OPEN})).checked()
    cluster.wait("the hold to end", lambda: not holds.is_suspended(cluster.api, obj))


def assert_healthy(install):
    faults = {}

    def is_healthy():
        nonlocal faults
        return not (faults := install.faults())

    try:
        install.cluster.wait("doctor to find nothing", is_healthy)
    finally:
        print(faults)


def restarts(install):
    return {
        name: pod["status"]["containerStatuses"][0]["restartCount"] for name, pod in install.pods().items()
    }


@pytest.fixture(scope="class", params=TOOLS)
def install(request, cluster):
    with removed_afterwards(TOOLS[request.param](cluster)) as install:
        install.roll_out(cluster.options.image)
        yield install


class TestInstall:
    """These share one install for each tool, and the last of them removes it."""

    def test_doctor_finds_nothing(self, install):
        assert_healthy(install)

    def test_a_cycle_is_denied_through_the_service(self, install):
        api = install.api
        assert all("service" in hook["clientConfig"] for hook in wire.hooks(api).values())
        api.create(samples.kustomization(f"{NAMESPACE}/a", "b")).checked()
        closing = samples.kustomization(f"{NAMESPACE}/b", "a")
        assert_denied(api.create(closing), "dependency cycle", f"{NAMESPACE}/a")
        assert api.get(closing).status == 404

    def test_a_mode_is_injected(self, install):
        obj = samples.kustomization(f"{NAMESPACE}/app", "base", annotations={DEPENDENCY_MODE: "once"})
        stored = install.api.create(obj).checked()
        assert INJECTED in annotations(stored)
        assert "lastAppliedRevision" in stored["spec"]["dependsOn"][0]["readyExpr"]

    def test_a_status_write_is_dropped_only_if_it_says_nothing_new(self, install):
        stored = storm.synced(install.api, samples.dashboard(f"{NAMESPACE}/dashboard"))
        assert version_of(storm.resync(install.api, stored, storm.status_at(1))) == version_of(stored)
        changed = storm.resync(install.api, stored, storm.status_at(2, hash="changed"))
        assert changed["status"]["hash"] == "changed"

    def test_a_shut_window_holds_an_object_until_it_opens(self, install, cluster):
        shop = hold(cluster, "shop")
        assert_held(cluster.api, shop)
        assert_released_at_the_opening(cluster, shop)

    def test_the_uninstall_leaves_nothing(self, install, cluster):
        api, held = cluster.api, hold(cluster, "held")
        injected = api.create(samples.kustomization(f"{NAMESPACE}/injected", "base")).checked()
        assert INJECTED in annotations(injected)
        install.uninstall()
        assert not holds.is_suspended(api, held)
        assert [annotations(api.get(obj).checked()) for obj in (held, injected)] == [{}, {}]
        cluster.wait("every part to go", lambda: not install.leftovers())
        api.create(samples.kustomization(f"{NAMESPACE}/loop", "loop")).checked()


@pytest.mark.parametrize("tool", TOOLS)
def test_no_write_fails_and_no_hold_is_lost_in_a_rolling_upgrade(cluster, tool, tmp_path):
    api, options = cluster.api, cluster.options
    if not options.previous_image:
        pytest.skip("PREVIOUS_IMAGE names no image of the last release")
    release = unpack_release(tmp_path)
    with removed_afterwards(TOOLS[tool](cluster)) as install:
        install.roll_out(options.previous_image, release)
        shop = hold(cluster, "shop")
        settings = {"dry_run": False, "namespace": NAMESPACE, "seconds": options.patience}
        with steady_writes(api, writers=1, pause=0.5, **settings) as writes:
            install.roll_out(options.image)
        print(f"{writes.passed} writes passed")
        assert_healthy(install)
        assert set(restarts(install).values()) == {0}
        assert_held(api, shop)
        assert_released_at_the_opening(cluster, shop)


def test_when_the_leader_hangs_the_other_replica_answers_and_leads(cluster):
    api = cluster.api
    with removed_afterwards(SignalledInstall(cluster)) as install:
        install.roll_out(cluster.options.image)
        assert_healthy(install)
        hung, before = install.leader(), restarts(install)
        (healthy,) = before.keys() - {hung}
        # The API server keeps the connections of this burst, and goes on using them.
        with steady_writes(api, writers=12, pause=0, namespace=NAMESPACE, seconds=cluster.options.patience):
            pass
        connections = install.kubectl("exec", hung, "--", "python3", "-IS", "-c", STOP_THE_SERVER)
        assert int(connections) > 0

        cluster.wait("it to leave the Service", lambda: install.endpoints() == {healthy})
        time.sleep(PROXY_LAG)
        with ThreadPoolExecutor(5) as pool:
            failures = pool.map(lambda _: attempt(api, dry_run=False, namespace=NAMESPACE), range(5))
            assert list(failures) == [""] * 5
        assert restarts(install) == before, "a restart would have closed the connections anyway"

        cluster.wait("the other to lead", lambda: install.leader() == healthy)
        term, faults = install.lease()["acquireTime"], install.faults()
        print(f"{int(connections)} connections were open. doctor says {faults}")
        assert list(faults) == ["replicas"]
        assert hung in faults["replicas"]

        cluster.wait("the kubelet to restart it", lambda: install.endpoints() == {hung, healthy})
        assert restarts(install) == before | {hung: before[hung] + 1}
        assert install.lease()["acquireTime"] == term, "the new leader lost its lease"
        assert_healthy(install)
