"""Lists, watches and retries, against the real API server by way of a proxy that misbehaves."""

import asyncio
import json
import ssl
import time
from contextlib import asynccontextmanager, closing, suppress

import pytest

from webhook.cluster import watch as watch_module
from webhook.cluster.client import ApiError, Client
from webhook.cluster.watch import Watch
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.kube.raw import version_of
from webhook.sandbox.balancer import Balancer
from webhook.sandbox.processes import LOOPBACK
from webhook.sandbox.samples import helm_release, kustomization

THROTTLED = b"429 Too Many Requests\r\nRetry-After: 0"


class Proxy(Balancer):
    """It acts only on requests about Kustomizations."""

    def __init__(self, sandbox):
        super().__init__()
        self.refusals, self.lists, self.list_delay = [], 0, 0
        self._sandbox, self._writers, self._down_until = sandbox, [], 0
        config = json.loads(sandbox.account_kubeconfig.read_text())
        config["clusters"][0]["cluster"] = {"server": f"http://{LOOPBACK}:{self.port}"}
        self.kubeconfig = sandbox.state / f"proxy-{self.port}.kubeconfig"
        self.kubeconfig.write_text(json.dumps(config))

    def cut(self, seconds=0):
        self._down_until = time.monotonic() + seconds
        for writer in list(self._writers):
            self._loop.call_soon_threadsafe(writer.transport.abort)

    async def serve(self, reader, writer):
        if time.monotonic() < self._down_until:
            writer.transport.abort()
            return
        self._writers.append(writer)
        delay = 0

        async def up():
            nonlocal delay
            while data := await reader.read(65536):
                line = data.partition(b"\r\n")[0]
                if b"/kustomizations" in line and self.refusals:
                    writer.write(b"HTTP/1.1 %b\r\nContent-Length: 0\r\n\r\n" % self.refusals.pop())
                    continue
                if b"/kustomizations?limit=50 " in line:
                    self.lists, delay = self.lists + 1, self.list_delay
                far_writer.write(data)

        async def down():
            nonlocal delay
            while data := await far_reader.read(65536):
                await asyncio.sleep(delay)
                delay = 0
                writer.write(data)

        plane = self._sandbox.plane
        context = ssl.create_default_context(cafile=plane.ca)
        with suppress(OSError, asyncio.CancelledError), closing(writer):
            far_reader, far_writer = await asyncio.open_connection(LOOPBACK, plane.port, ssl=context)
            with closing(far_writer):
                await asyncio.gather(up(), down())


@pytest.fixture
def proxy(sandbox):
    with closing(Proxy(sandbox)) as running:
        yield running


def with_client(kubeconfig, use):
    async def run():
        async with asyncio.timeout(90), await Client.connect(str(kubeconfig)) as client:
            return await use(client)

    return asyncio.run(run())


@asynccontextmanager
async def watching(client, ns, put=lambda _: None):
    watch = Watch(client, KUSTOMIZATION, put, lambda _: None, namespace=ns)
    task = asyncio.create_task(watch.run())
    await watch.changed.until(lambda: watch.synced)
    yield watch
    task.cancel()


@asynccontextmanager
async def busy(api, ns):
    """Someone keeps writing. Gives the versions that they have stored."""
    versions = []

    async def write():
        while True:
            obj = kustomization(f"{ns}/busy", path=str(len(versions)))
            versions.append(version_of((await asyncio.to_thread(api.apply, obj)).checked()))
            await asyncio.sleep(0.1)

    task = asyncio.create_task(write())
    yield versions
    task.cancel()


def test_large_objects_after_small_ones_come_in_small_pages_and_none_is_lost(sandbox, api, ns):
    names = [f"a{i:02}" for i in range(52)] + [f"b{i}" for i in range(6)] + ["c", "d"]
    large = {"b0": "<" * 240_000} | {f"b{i}": "x" * 700_000 for i in range(1, 6)}
    for name in names:
        api.create(helm_release(f"{ns}/{name}", values={"x": large.get(name, "")})).checked()

    async def pages(client):
        return [page["items"] async for page in client.pages(HELM_RELEASE, ns)]

    listed = with_client(sandbox.account_kubeconfig, pages)
    for name in large:
        api.delete(helm_release(f"{ns}/{name}"))
    assert [obj["metadata"]["name"] for page in listed for obj in page] == names
    assert max(len(json.dumps(page)) for page in listed) < 2_100_000


@pytest.mark.parametrize("refusal", [THROTTLED, b"503 Service Unavailable\r\nRetry-After: 0"])
def test_a_request_is_retried_ten_times_when_the_server_says_when(api, ns, proxy, refusal):
    api.create(kustomization(f"{ns}/a")).checked()
    proxy.refusals = [refusal] * 10
    assert with_client(proxy.kubeconfig, lambda client: client.get(KUSTOMIZATION, f"{ns}/a"))


@pytest.mark.parametrize(
    "refusals",
    [
        [THROTTLED] * 11,
        [b"429 Too Many Requests"],
        [b"429 Too Many Requests\r\nRetry-After: 3600"],
        [b"403 Forbidden\r\nRetry-After: 0"],
    ],
    ids=["too often", "no time given", "past the timeout", "not a passing failure"],
)
def test_what_is_not_retried(ns, proxy, refusals):
    proxy.refusals = list(refusals)
    with pytest.raises(ApiError) as raised:
        with_client(proxy.kubeconfig, lambda client: client.get(KUSTOMIZATION, f"{ns}/a"))
    assert (raised.value.status, proxy.refusals) == (int(refusals[0][:3]), [])


def test_after_a_short_disconnect_the_watch_resumes_with_no_list_and_misses_nothing(
    api, ns, proxy, monkeypatch
):
    monkeypatch.setattr(watch_module, "_LONGEST_DISCONNECT", 60)
    seen = []

    async def reconnect(client):
        async with watching(client, ns, seen.append) as watch, busy(api, ns) as versions:
            await watch.changed.until(lambda: seen)
            proxy.lists = 0
            proxy.cut(1)
            await asyncio.sleep(1.5)
            written = list(versions)
            await watch.changed.until(lambda: watch.version >= written[-1])
            return written

    written = with_client(proxy.kubeconfig, reconnect)
    assert [version_of(obj) for obj in seen][: len(written)] == written
    assert proxy.lists == 0


def test_a_watch_that_is_ahead_of_the_cluster_after_a_disconnect_is_not_resumed(api, ns, proxy):
    """That is how a restore from a backup looks. The resumed watch would hang in silence."""
    seen = []

    async def reconnect(client):
        async with watching(client, ns, seen.append) as watch:
            await asyncio.to_thread(api.create, kustomization(f"{ns}/a"))
            await watch.changed.until(lambda: seen)
            watch.version, proxy.lists = 10**12, 0
            proxy.cut()
            await watch.changed.until(lambda: watch.version < 10**12)

    with_client(proxy.kubeconfig, reconnect)
    assert proxy.lists == 1


def test_after_a_long_disconnect_one_slow_list_is_enough_while_others_write(api, ns, proxy, monkeypatch):
    monkeypatch.setattr(watch_module, "_PATIENCE", 0.2)
    monkeypatch.setattr(watch_module, "_LONGEST_DISCONNECT", 0)

    async def reconnect(client):
        async with watching(client, ns) as watch, busy(api, ns) as versions:
            await watch.changed.until(lambda: versions)
            proxy.list_delay, proxy.lists = 4, 0
            proxy.cut()
            waiters = []
            for _ in range(25):
                await asyncio.sleep(0.2)
                waiters.append(asyncio.create_task(watch.reach(versions[-1])))
            return await asyncio.gather(*waiters)

    assert all(with_client(proxy.kubeconfig, reconnect))
    assert proxy.lists == 1


def test_a_version_from_another_cluster_is_found_out_even_if_no_caller_outlasts_the_list(
    api, ns, proxy, monkeypatch
):
    monkeypatch.setattr(watch_module, "_PATIENCE", 0.5)

    async def reach(client):
        async with watching(client, ns) as watch, busy(api, ns):
            proxy.list_delay, proxy.lists = 4, 0
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(3):
                        return await watch.reach(10**12)

    assert with_client(proxy.kubeconfig, reach) is False
    assert proxy.lists == 1
