"""The command line goes through the proxy that kubectl would, and never shows its password."""

import base64
from contextlib import closing

import pytest

from tests.install.access.kubeconfigs import ours, write_user
from webhook.cluster.client import ApiError
from webhook.errors import FluxwardError
from webhook.sandbox.balancer import Balancer
from webhook.sandbox.processes import LOOPBACK, free_port


class ConnectProxy(Balancer):
    """Takes every CONNECT to the API server, whatever host it names."""

    asked = ()

    async def serve(self, reader, writer):
        self.asked += ((await reader.readuntil(b"\r\n\r\n")).split()[1].decode(),)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await super().serve(reader, writer)


def test_the_environments_proxy_is_used_and_the_kubeconfigs_wins(box, home, monkeypatch):
    proxies = [ConnectProxy([box.plane.port]) for _ in range(2)]
    monkeypatch.setenv("HTTPS_PROXY", f"http://{LOOPBACK}:{proxies[0].port}")
    named = {"server": "https://cluster.invalid:6443", "tls-server-name": "kubernetes.default"}
    try:
        for more in ({}, {"proxy-url": f"http://{LOOPBACK}:{proxies[1].port}"}):
            write_user(box, {"token": box.plane.token}, **named, **more)
            assert ours()[2]["username"] == "admin"
    finally:
        for proxy in proxies:
            proxy.close()
    assert [proxy.asked for proxy in proxies] == [("cluster.invalid:6443",)] * 2


class GuardedProxy(Balancer):
    """Answers 407, and keeps the credentials that it was shown."""

    shown = frozenset()

    async def serve(self, reader, writer):
        head = (await reader.readuntil(b"\r\n\r\n")).decode().splitlines()
        lines = (line for line in head if line.lower().startswith("proxy-authorization: basic "))
        self.shown |= {base64.b64decode(line.split()[-1]).decode() for line in lines}
        writer.write(b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n")
        writer.close()


@pytest.mark.parametrize(
    ("source", "scheme"), [("HTTPS_PROXY", "https"), ("proxy-url", "https"), ("proxy-url", "http")]
)
def test_a_proxy_gets_its_password_and_no_message_does(box, home, monkeypatch, source, scheme):
    with closing(GuardedProxy()) as proxy:
        url, settings = f"http://ann:hunter2%40@{LOOPBACK}:{proxy.port}", {}
        if source == "proxy-url":
            settings[source] = url
        else:
            monkeypatch.setenv(source, url)
        write_user(box, {"token": box.plane.token}, server=f"{scheme}://cluster.invalid", **settings)
        with pytest.raises(ApiError, match="407") as caught:
            ours()
    assert proxy.shown == {"ann:hunter2@"}
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("field", ["proxy-url", "server"])
@pytest.mark.parametrize(
    "url",
    [
        "https://ann:hunter2@{closed}",
        "https://ann:hunter2/x@{closed}",
        "https://127.0.0.1:{port}/hunter2@{closed}",
        "https://ann:[hunter2]@{closed}",
        "socks5://ann:hunter2@{closed}",
        "hunter2:x@{closed}",
    ],
)
def test_no_error_quotes_a_password_from_a_url(box, home, field, url):
    port = free_port()
    write_user(box, {"token": "any"}, **{field: url.format(closed=f"{LOOPBACK}:{port}", port=port)})
    with pytest.raises(FluxwardError) as caught:
        ours()
    assert "hunter2" not in str(caught.value)
