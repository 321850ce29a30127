"""Choosing a proxy from the environment as Go does, and keeping a URL's password out of errors.

`requests.utils` ignores IPv6 ranges and `*.` in NO_PROXY, and sends loopback addresses to the proxy.
"""

import base64
import ipaddress
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from webhook.errors import FluxwardError


def without_password(url: str, what: str) -> tuple[str, str]:
    """The URL, and the value of an authorization header or an empty string. `what` names it in an error."""
    with suppress(ValueError):
        parts = urlsplit(url)
        login, _, host = parts.netloc.rpartition("@")
        bare = parts._replace(netloc=host).geturl().rstrip("/")
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and "@" not in bare:
            return bare, login and basic(unquote(parts.username or ""), unquote(parts.password or ""))
    raise FluxwardError(f"{what} is not an http or https URL. If it has a password, percent-encode that.")


def basic(username: str, password: str) -> str:
    return f"Basic {base64.b64encode(f'{username}:{password}'.encode()).decode()}"


Address = ipaddress.IPv4Address | ipaddress.IPv6Address


def proxy_for(server: str, environment: Mapping[str, str]) -> str | None:
    def variable(name: str) -> str:
        return environment.get(name.upper()) or environment.get(name) or ""

    url = urlsplit(server)
    host, port = url.hostname or "", url.port or (443 if url.scheme == "https" else 80)
    proxy = variable(f"{url.scheme}_proxy")
    if not proxy or is_loopback(host):
        return None
    if any(_exempts(entry.strip().lower(), host, port) for entry in variable("no_proxy").split(",")):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def _exempts(entry: str, host: str, port: int) -> bool:
    """An entry is `*`, a range, or an address or a domain with an optional port."""
    if entry == "*":
        return True
    address = _address(host)
    if "/" in entry:
        try:
            return address is not None and address in ipaddress.ip_network(entry, strict=False)
        except ValueError:
            return False
    name, only_port = entry, ""
    if ":" in entry and not _address(entry):
        name, _, only_port = entry.rpartition(":")
    if not name or only_port not in ("", str(port)):
        return False
    if address:
        return address == _address(name.strip("[]"))
    # "example.com" covers the name and its subdomains. With a leading dot it covers only the subdomains.
    name = name[1:] if name.startswith("*.") else name
    return host.endswith(name) if name.startswith(".") else f".{host}".endswith(f".{name}")


def _address(host: str) -> Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
