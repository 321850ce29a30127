"""A review from a tenant's pod is refused. Here a pod is an object whose status names a loopback address."""

import itertools
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.install import wire
from tests.install.load import attempt
from tests.support.direct import review
from tests.support.helpers import eventually
from webhook.sandbox import samples
from webhook.sandbox.balancer import Balancer
from webhook.sandbox.cluster import Sandbox

ROLE = samples.sample("rbac.authorization.k8s.io/v1", "ClusterRole", "/fluxward")
_numbers = itertools.count(2)


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("senders"), serve_flags=["--proxy-namespace=tunnel"]) as running:
        for namespace in ("tenant", "tunnel"):
            running.api.create(samples.namespace(namespace)).checked()
        running.api.create(samples.kustomization("default/secret-project", "shop")).checked()
        yield running


@pytest.fixture
def address():
    return f"127.0.0.{next(_numbers)}"


def new_pod(box, namespace, **spec):
    spec |= {"nodeName": "node", "containers": [{"name": "main", "image": "none"}]}
    return box.api.create(samples.sample("v1", "Pod", f"{namespace}/p{next(_numbers)}", spec=spec)).checked()


def report(box, pod, *addresses, phase="Running"):
    """As the kubelet does. Returns once the API server's cache has it."""
    status = {"phase": phase, "podIP": addresses[0], "podIPs": [{"ip": each} for each in addresses]}
    path = "/api/v1/namespaces/{namespace}/pods/{name}".format(**pod["metadata"])
    box.api.request("PUT", f"{path}/status", box.api.get(pod).checked() | {"status": status}).checked()
    eventually(lambda: box.api.request("GET", f"{path}?resourceVersion=0").body["status"]["phase"] == phase)
    return pod


def connect(box, address):
    connection = wire.connect(box.replicas[0], box.api)
    connection.source_address = (address, 0)
    return closing(connection)


def post(connection, obj=None, path="/validate", **request):
    """By default, a review whose denial names another tenant's object."""
    body = review(obj or samples.kustomization("default/shop", "secret-project"), **request)
    connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
    response = connection.getresponse()
    return response.status, response.read().decode()


def send(box, address, *arguments, **request):
    with connect(box, address) as connection:
        return post(connection, *arguments, **request)


def test_a_tenants_pod_reserves_nothing_and_learns_no_name_on_any_route(box, address):
    report(box, new_pod(box, "tenant"), address)
    eventually(lambda: send(box, address)[0] == 403)  # on a busy machine the first lookup can be too slow
    paths = {"/" + hook["clientConfig"]["url"].split("/", 3)[3] for hook in wire.hooks(box.api).values()}
    answers = {send(box, address, None, path) for path in paths}
    answers.add(send(box, address, samples.kustomization("default/a", "b"), dryRun=False))
    reason = "fluxward takes no review from a pod in the namespace tenant, unless --proxy-namespace names it"
    assert answers == {(403, f"{reason}\n")}
    box.api.create(samples.kustomization("default/b", "a")).checked()


@pytest.mark.parametrize(
    "pods",
    [
        [],
        [("kube-system", "Running", {})],
        [("tunnel", "Running", {})],
        [("tenant", "Running", {"hostNetwork": True})],
        [("tenant", "Succeeded", {}), ("tenant", "Failed", {})],
        [("tenant", "Running", {}), ("kube-system", "Running", {})],
    ],
    ids=["no pod", "kube-system", "a named namespace", "a node", "ended pods", "a pod on a lost node"],
)
def test_what_may_be_the_api_server_is_served(box, address, pods):
    for namespace, phase, spec in pods:
        report(box, new_pod(box, namespace, **spec), address, phase=phase)
    status, answer = send(box, address)
    assert (status, "dependency cycle" in answer) == (200, True)


def test_an_address_that_changes_hands_is_judged_again_even_on_an_open_connection(box, address):
    with connect(box, address) as connection:
        assert post(connection)[0] == 200
        pod = report(box, new_pod(box, "tenant"), address)
        eventually(lambda: post(connection)[0] == 403, 90)
    report(box, pod, address, phase="Succeeded")
    eventually(lambda: send(box, address)[0] == 200)


def test_a_pod_that_calls_before_its_address_is_reported_is_refused(box):
    def lists():
        lines = box.api.request("GET", "/metrics").checked().splitlines()
        ours = (line for line in lines if line.startswith("apiserver_request_total{") and '"pods"' in line)
        return sum(float(line.split()[-1]) for line in ours if '"LIST"' in line)

    def refused_at_once():
        """The replica waits three seconds, which a busy machine can miss."""
        own, pod, before = f"127.0.0.{next(_numbers)}", new_pod(box, "tenant"), lists()
        with ThreadPoolExecutor(1) as pool:
            answer = pool.submit(send, box, own)
            eventually(lambda: lists() >= before + 2)
            report(box, pod, own)
            return answer.result()[0] == 403

    eventually(refused_at_once, 60)


def test_a_pod_that_never_gets_an_address_keeps_nobody_out(box, address):
    pod = new_pod(box, "tenant")
    assert [send(box, address, None, path)[0] for path in ("/mutate", "/validate")] == [200, 200]
    report(box, pod, address, phase="Failed")


def test_a_pods_second_address_is_refused(box, address):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")
    report(box, new_pod(box, "tenant"), address, "::1")
    replica = box.start_replica("--bind=::1", wait=False)
    box.balancer.ports.remove(replica.port)
    connection = wire.connect(replica, box.api)
    connection._create_connection = lambda *_: socket.create_connection(("::1", replica.port))
    with closing(connection):
        eventually(lambda: connection.connect() or True, 90)
        assert eventually(lambda: (answer := post(connection))[0] != 200 and answer) == (
            403,
            "fluxward takes no review over IPv6, because its Service uses IPv4\n",
        )
    replica.process.end()


def test_when_the_lookup_fails_the_review_is_served(box, address):
    report(box, new_pod(box, "tenant"), address)
    eventually(lambda: send(box, address)[0] == 403)
    rules = box.api.get(ROLE).checked()["rules"]
    box.api.patch(ROLE, {"rules": [rule for rule in rules if rule["resources"] != ["pods"]]}).checked()
    try:
        eventually(lambda: send(box, address)[0] == 200)
        assert (
            f"serving {address}, although it could not be looked up"
            in box.replicas[0].process.log.read_text()
        )
    finally:
        box.api.patch(ROLE, {"rules": rules}).checked()
        eventually(lambda: send(box, address)[0] == 403)


def test_doctor_names_the_namespace_of_a_refused_proxy(box, address):
    report(box, new_pod(box, "tenant"), address)
    with closing(Balancer([box.replicas[0].port])) as proxy:
        proxy.source = (address, 0)
        wire.readdress(box, box.balancer.port, proxy.port)
        try:
            eventually(lambda: "takes no review" in attempt(box.api))
            assert "--proxy-namespace=tenant" in wire.fluxward(box, "doctor").stdout
        finally:
            wire.readdress(box, proxy.port, box.balancer.port)
            eventually(lambda: not attempt(box.api))


def test_a_sender_that_nat_hides_cannot_fill_the_ledger(box, address):
    def forge(width):
        """Until one is refused."""
        wide = [f"{'d' * 240}-{number}" for number in range(width)]
        for number in range(30):
            obj = samples.kustomization(f"default/wide-{width}-{number}", *wide)
            if (
                "too many writes are in flight"
                in send(box, address, obj, dryRun=False, sender=str(number))[1]
            ):
                return True
        return False

    assert all([forge(500), forge(50), forge(5), forge(1)])
    real = samples.kustomization("default/real", *(f"{'d' * 240}-{number}" for number in range(10)))
    box.api.create(real).checked()
