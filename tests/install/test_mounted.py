"""A certificate from a mounted Secret, and the API server's client certificate.

The tests play the kubelet, and for a renewal cert-manager, by swapping the files.
"""

import http.client
import json
import ssl
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.install import wire
from tests.install.load import attempt, load
from tests.support.helpers import eventually
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.processes import LOOPBACK
from webhook.server.tls.authority import issue

DAY = 24 * 3600


def admission_configuration(folder, client):
    """The API server's side, as docs/install.md gives it."""
    (folder / "client.crt").write_bytes(client.certificate)
    (folder / "client.key").write_bytes(client.key)
    user = {"client-certificate": str(folder / "client.crt"), "client-key": str(folder / "client.key")}
    kubeconfig = {"apiVersion": "v1", "kind": "Config", "users": [{"name": "*", "user": user}]}
    (folder / "webhooks.json").write_text(json.dumps(kubeconfig))
    version = {"apiVersion": "apiserver.config.k8s.io/v1"}
    setting = version | {
        "kind": "WebhookAdmissionConfiguration",
        "kubeConfigFile": str(folder / "webhooks.json"),
    }
    plugins = [
        {"name": f"{kind}AdmissionWebhook", "configuration": setting} for kind in ("Mutating", "Validating")
    ]
    path = folder / "admission.json"
    path.write_text(json.dumps(version | {"kind": "AdmissionConfiguration", "plugins": plugins}))
    return path


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Two replicas, each with a mount of its own, that start before the Secret is there."""
    folder, client = tmp_path_factory.mktemp("mounted"), issue(["kube-apiserver"], DAY, client=True)
    (folder / "client-ca.crt").write_bytes(client.ca)
    mounts = [tmp_path_factory.mktemp("mount") for _ in range(2)]
    with Sandbox(
        folder,
        replica_count=0,
        components=["certs/bring-your-own", "certs/client-auth"],
        serve_flags=[f"--client-ca={folder / 'client-ca.crt'}"],
        api_server_flags=[f"--admission-control-config-file={admission_configuration(folder, client)}"],
    ) as box:
        replicas = [box.start_replica(f"--tls-dir={mount}", wait=False) for mount in mounts]
        eventually(lambda: box.metric("fluxward_certificate_rejected") == 2)
        armed_early = wire.hooks(box.api)["graph.fluxward.io"].get("rules")
        pair = issue(wire.HOSTS, DAY)
        for mount, replica in zip(mounts, replicas, strict=True):
            wire.mount(mount, pair)
            replica.wait_ready()
        eventually(lambda: not attempt(box.api))
        yield SimpleNamespace(box=box, folder=folder, mounts=mounts, client=client, armed_early=armed_early)


def handshake(cluster, replica, client):
    """The certificate that a client gets which trusts the hooks' bundle. Raises OSError if it is refused."""
    context = ssl.create_default_context(cadata=b"".join(wire.bundles(cluster.box.api)).decode())
    if client:
        path = cluster.folder / "test-client.pem"
        path.write_bytes(client.certificate + client.key)
        context.load_cert_chain(path)
    connection = http.client.HTTPSConnection(LOOPBACK, replica.port, context=context, timeout=30)
    connection.request("GET", "/validate")
    certificate = connection.sock.getpeercert(binary_form=True)
    assert connection.getresponse().status == 405
    connection.close()
    return ssl.DER_cert_to_PEM_cert(certificate).encode()


def served(cluster):
    return [handshake(cluster, replica, cluster.client) for replica in cluster.box.replicas]


def test_nothing_is_armed_or_issued_until_the_certificate_arrives(cluster):
    assert not cluster.armed_early
    assert cluster.box.api.get(wire.SECRET).status == 404


def test_a_new_ca_reaches_one_pod_after_the_other_with_no_failed_request(cluster):
    old, new = served(cluster)[0], issue(wire.HOSTS, DAY)
    with load(cluster.box) as writes:
        wire.mount(cluster.mounts[0], new)
        eventually(lambda: served(cluster) == [new.certificate, old])
        published = "updated the ValidatingWebhookConfiguration"
        waited = wire.seconds_between(cluster.box.replicas[0], published, "serving a new certificate")
        assert waited > 4, "an API server that lags would not have known the new CA"
        writes.let_pass()
        wire.mount(cluster.mounts[1], new)
        eventually(lambda: served(cluster) == [new.certificate] * 2)


def test_a_mismatched_pair_leaves_the_last_good_one_in_use(cluster):
    box, before = cluster.box, served(cluster)
    with load(box):
        for mount in cluster.mounts:
            wire.mount(mount, replace(issue(wire.HOSTS, DAY), key=cluster.client.key))
        eventually(lambda: box.metric("fluxward_certificate_rejected") == 2)
    assert served(cluster) == before
    lines = [line["message"] for line in wire.log_lines(box.replicas[0])]
    assert any("not the key of tls.crt" in line for line in lines)
    assert "PRIVATE KEY" not in "".join(lines)


def test_only_a_client_of_the_named_ca_gets_in_and_that_ca_reloads(cluster):
    replica, stranger = cluster.box.replicas[0], issue(["kube-apiserver"], DAY, client=True)
    for client in (None, stranger):
        with pytest.raises(OSError):
            handshake(cluster, replica, client)
    (cluster.folder / "client-ca.crt").write_bytes(stranger.ca)
    eventually(lambda: handshake(cluster, replica, stranger))
    with pytest.raises(OSError):
        handshake(cluster, replica, cluster.client)
    (cluster.folder / "client-ca.crt").write_bytes(cluster.client.ca)
    eventually(lambda: served(cluster))
