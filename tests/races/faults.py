"""Ways to get between the API server and a replica."""

import asyncio
import base64
import json
import ssl
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.support.helpers import eventually
from webhook.sandbox.balancer import Balancer
from webhook.sandbox.samples import kustomization, sample

REQUEST_TIMEOUT = 10
HOOKS = "admissionregistration.k8s.io/v1"
ROUTED_HOOKS = {"Mutating": "mutate.fluxward.io", "Validating": "graph.fluxward.io"}
REVIEWS = "fluxward_review_duration_seconds_count"
LEDGER = sample("v1", "ConfigMap", "fluxward-system/fluxward-ledger")


def ledger(api):
    return json.loads(api.get(LEDGER).checked()["data"]["ledger.json"])


def start_replicas(sandbox, count):
    """Start them together, and wait until all are ready."""
    for replica in [sandbox.start_replica(wait=False) for _ in range(count)]:
        replica.wait_ready()


def _point(sandbox, kind, port):
    configuration = sample(HOOKS, f"{kind}WebhookConfiguration", "/fluxward")
    hooks = sandbox.api.get(configuration).checked()["webhooks"]
    index = [hook["name"] for hook in hooks].index(ROUTED_HOOKS[kind])
    url = f"https://127.0.0.1:{port}{urlsplit(hooks[index]['clientConfig']['url']).path}"
    patch = [{"op": "replace", "path": f"/webhooks/{index}/clientConfig/url", "value": url}]
    sandbox.api.patch(configuration, patch).checked()


class _WatchedBalancer(Balancer):
    called = False

    async def serve(self, reader, writer):
        self.called = True
        await super().serve(reader, writer)


@contextmanager
def spread_from(sandbox, first):
    """Spread the graph hook's reviews over the replicas, so that `first` is sure to judge some of them.

    The API server opens another connection only while those that it has are busy, so chance decides which
    replicas get one. At a new address it has none, and here its first one goes to that replica.
    """
    balancer, probe = _WatchedBalancer([first.port]), kustomization("default/probe", "other")
    try:
        _point(sandbox, "Validating", balancer.port)
        eventually(lambda: sandbox.api.apply(probe, dry_run=True).ok and balancer.called)
        balancer.ports += [replica.port for replica in sandbox.live_replicas() if replica is not first]
        before = first.metric(REVIEWS, hook="validate")
        yield
        assert first.metric(REVIEWS, hook="validate") > before
    finally:
        _point(sandbox, "Validating", sandbox.balancer.port)
        balancer.close()
        sandbox.wait_for_hooks()


@contextmanager
def routed(sandbox, mutate, validate):
    """Send each kind of review to one replica, by changing only the hooks' address."""

    def counts():
        return mutate.metric(REVIEWS, hook="mutate"), validate.metric(REVIEWS, hook="validate")

    def arrived():
        before = counts()
        sandbox.api.apply(kustomization("default/probe", "other"), dry_run=True)
        return all(now > then for now, then in zip(counts(), before, strict=True))

    _point(sandbox, "Mutating", mutate.port)
    _point(sandbox, "Validating", validate.port)
    eventually(arrived)
    try:
        yield
    finally:
        for kind in ROUTED_HOOKS:
            _point(sandbox, kind, sandbox.balancer.port)
        sandbox.wait_for_hooks()


class SecondWebhook:
    """Someone else's webhook. It denies Kustomizations labelled `second: deny` and holds `second: hold`."""

    def __init__(self, sandbox, *, denies_all=False):
        self._selector = {} if denies_all else {"matchExpressions": [{"key": "second", "operator": "Exists"}]}
        self.release = threading.Event()
        self._sandbox = sandbox

    def __enter__(self):
        release = self.release

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["request"]
                allowed = request["object"]["metadata"].get("labels") == {"second": "hold"} and release.wait(
                    30
                )
                response = {"uid": request["uid"], "allowed": allowed}
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                review = {
                    "apiVersion": "admission.k8s.io/v1",
                    "kind": "AdmissionReview",
                    "response": response,
                }
                self.wfile.write(json.dumps(review).encode())

            def log_message(self, *args):
                pass

        api = self._sandbox.api
        secret = api.get(sample("v1", "Secret", "fluxward-system/fluxward-tls")).checked()["data"]
        pair = self._sandbox.state / "second.pem"
        pair.write_bytes(base64.b64decode(secret["tls.crt"]) + base64.b64decode(secret["tls.key"]))
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(pair)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        hook = {
            "name": "second.example.com",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "clientConfig": {
                "url": f"https://127.0.0.1:{self._server.server_port}",
                "caBundle": secret["ca.crt"],
            },
            "objectSelector": self._selector,
            "rules": [
                {
                    "apiGroups": ["*"],
                    "apiVersions": ["*"],
                    "resources": ["kustomizations"],
                    "operations": ["*"],
                }
            ],
        }
        self._configuration = sample(HOOKS, "ValidatingWebhookConfiguration", "/second", webhooks=[hook])
        api.create(self._configuration).checked()
        probe = kustomization("default/probe", labels={"second": "deny"})
        eventually(lambda: "second.example.com" in api.create(probe, dry_run=True).message)
        return self

    def __exit__(self, *_):
        self.release.set()
        self._sandbox.api.delete(self._configuration)
        self._server.shutdown()
        self._server.server_close()


class FaultyProxy(Balancer):
    """Between one replica and the real API server. It can hold or refuse requests about Kustomizations."""

    def __init__(self, sandbox):
        super().__init__()
        self.stalled = ()
        """Responses are held on connections whose latest request line has all of these."""
        self.refusals = []
        """Status codes for the next watches of Kustomizations."""
        self._upstream, self._context = (
            sandbox.plane.port,
            ssl.create_default_context(cafile=sandbox.plane.ca),
        )
        config = json.loads(sandbox.account_kubeconfig.read_text())
        config["clusters"][0]["cluster"] = {"server": f"http://127.0.0.1:{self.port}"}
        self.kubeconfig = sandbox.state / f"proxy-{self.port}.kubeconfig"
        self.kubeconfig.write_text(json.dumps(config))

    async def serve(self, reader, writer):
        line = b""

        async def up():
            nonlocal line
            while data := await reader.read(65536):
                line = data.partition(b"\r\n")[0]
                if self.refusals and b"/kustomizations?" in line and b"watch=true" in line:
                    writer.write(
                        b"HTTP/1.1 %d No\r\nRetry-After: 1\r\nContent-Length: 0\r\n\r\n" % self.refusals.pop()
                    )
                else:
                    far_writer.write(data)
            far_writer.close()

        async def down():
            while data := await far_reader.read(65536):
                while self.stalled and all(word in line for word in self.stalled):  # noqa: ASYNC110
                    await asyncio.sleep(0.05)
                writer.write(data)
            writer.close()

        with suppress(OSError, asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection(
                "127.0.0.1", self._upstream, ssl=self._context
            )
            await asyncio.gather(up(), down())
        writer.close()
