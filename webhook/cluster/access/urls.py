"""Taking the password out of a URL at once, because the HTTP client's errors quote their URL."""

import base64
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
