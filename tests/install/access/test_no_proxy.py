"""NO_PROXY means what it means to Go. Nothing here connects."""

import pytest

from webhook.cluster.access.proxies import proxy_for

PROXY = "http://proxy.example:3128"


@pytest.mark.parametrize(
    ("host", "no_proxy", "direct"),
    [
        ("192.0.2.1", "", False),
        ("192.0.2.1", ".svc, 192.0.2.0/24", True),
        ("192.0.2.1", "192.0.2.77/24", True),
        ("192.0.2.1", "198.51.100.0/24,2001:db8::/32,bad/99", False),
        ("192.0.2.1", "192.0.2.1", True),
        ("192.0.2.1", "2.1", False),
        ("192.0.2.1", "192.0.2.1:443", True),
        ("192.0.2.1:6443", "192.0.2.1:443", False),
        ("[2001:db8::1]", "2001:db8::/32", True),
        ("[2001:db8::1]", "2001:db8:0::1", True),
        ("[2001:db8::1]:6443", "[2001:db8::1]:6443", True),
        ("api.example.com", "Example.com", True),
        ("example.com", "example.com", True),
        ("example.com", ".example.com", False),
        ("api.example.com", "*.example.com", True),
        ("badexample.com", "example.com,,0.0.0.0/0", False),
        ("api.example.com", "*", True),
        ("localhost:6443", "", True),
        ("127.0.0.2", "", True),
    ],
)
def test_no_proxy(host, no_proxy, direct):
    chosen = proxy_for(f"https://{host}", {"HTTPS_PROXY": PROXY, "no_proxy": no_proxy})
    assert chosen == (None if direct else PROXY)


def test_the_variable_follows_the_scheme_and_upper_case_wins():
    assert proxy_for("https://example.com", {"HTTP_PROXY": PROXY}) is None
    assert proxy_for("https://example.com", {"https_proxy": "a:1", "HTTPS_PROXY": "b:2"}) == "http://b:2"
