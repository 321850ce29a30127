"""Credentials that expire or change while we run: a token file, an OIDC token, and an exec plugin's answer.

The loaders of `kubernetes` can run a plugin too. But they hide its prompts when our output is piped, go on
anonymously when it fails, and write its key to a file. They can also renew an OIDC token, but by default they
do not verify the certificate of the issuer that says where to send the refresh token.
"""

import asyncio
import base64
import json
import math
import os
import sys
import time
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Protocol

from webhook.errors import FluxwardError
from webhook.model.kube.raw import Json, entries, mapping, text

# As in client-go. The kubelet replaces a pod's token long before it expires.
REREAD_EVERY = 60.0
_OIDC_MARGIN = 10  # client-go renews a token this many seconds before it expires
_VERSIONS = ("client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1")
_EXEC_EXTENSION = "client.authentication.k8s.io/exec"
_PASSED_TO_PLUGINS = ("server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url")


@dataclass(frozen=True)
class Credential:
    token: str = field(default="", repr=False)
    certificate_and_key: tuple[bytes, bytes] | None = field(default=None, repr=False)
    expiry: float = field(default=math.inf, compare=False)


class CredentialSource(Protocol):
    async def fetch(self) -> Credential: ...


class TokenFile:
    def __init__(self, path: Path, token: str = "") -> None:
        """`token` is used until the file can be read."""
        self._path, self._token = path, token

    async def fetch(self) -> Credential:
        try:
            self._token = self._path.read_text().strip() or self._token
        except (OSError, UnicodeError) as error:
            if not self._token:
                reason = getattr(error, "strerror", "it is not text")
                raise FluxwardError(f"cannot read the token file {self._path}: {reason}.") from None
        return Credential(self._token, expiry=time.time() + REREAD_EVERY)


class OidcToken:
    """The `id-token` of a kubeconfig user with the auth-provider `oidc`. Renewing it is left to kubectl."""

    def __init__(self, token: str) -> None:
        self._token = token

    async def fetch(self) -> Credential:
        try:
            _, claims, _ = self._token.split(".")
            expiry = float(json.loads(base64.urlsafe_b64decode(f"{claims}=="))["exp"]) - _OIDC_MARGIN
        except (ValueError, TypeError, KeyError):
            expiry = 0
        if expiry <= time.time():
            raise FluxwardError(
                "the kubeconfig user's id-token has expired or is not valid. "
                "Run any kubectl command to renew it, such as: kubectl version"
            )
        return Credential(self._token, expiry=expiry)


class ExecPlugin:
    """The `exec` section of a kubeconfig user. The plugin shares our terminal, so it can prompt."""

    def __init__(self, settings: Json, cluster: Json) -> None:
        self._settings, self._cluster = settings, cluster
        self._command, self._version = text(settings, "command"), text(settings, "apiVersion")
        if not self._command:
            raise FluxwardError("the kubeconfig's user has an exec section with no command. Add one.")
        if self._version not in _VERSIONS:
            raise self._failure(f"has the apiVersion {self._version!r}. Use {_VERSIONS[0]} or v1beta1.")

    async def fetch(self) -> Credential:
        interactive = self._is_interactive()
        environment = {text(item, "name"): text(item, "value") for item in entries(self._settings, "env")}
        try:
            process = await asyncio.create_subprocess_exec(
                self._command,
                *map(str, self._settings.get("args") or []),
                env=os.environ | environment | {"KUBERNETES_EXEC_INFO": self._request(interactive)},
                stdin=None if interactive else asyncio.subprocess.DEVNULL,
                stdout=asyncio.subprocess.PIPE,
            )
        except OSError as error:
            hint = text(self._settings, "installHint").strip() or "Install it, or correct the kubeconfig."
            raise self._failure(f"cannot be run: {error.strerror}. {hint}") from None
        try:
            output, _ = await process.communicate()
        finally:
            if process.returncode is None:
                process.kill()
        if process.returncode:
            raise self._failure(f"exited with {process.returncode}. Log in again, and retry.")
        return self._parse(output)

    def _is_interactive(self) -> bool:
        mode, has_terminal = text(self._settings, "interactiveMode"), bool(sys.stdin and sys.stdin.isatty())
        if mode == "Always" and not has_terminal:
            raise self._failure("needs a terminal (interactiveMode: Always), and standard input is not one.")
        return has_terminal and mode != "Never"

    def _request(self, interactive: bool) -> str:
        spec: Json = {"interactive": interactive}
        if self._settings.get("provideClusterInfo"):
            cluster = {key: self._cluster[key] for key in _PASSED_TO_PLUGINS if key in self._cluster}
            if data := text(self._cluster, "certificate-authority-data"):
                cluster["certificate-authority-data"] = data
            elif path := text(self._cluster, "certificate-authority"):
                cluster["certificate-authority-data"] = base64.b64encode(Path(path).read_bytes()).decode()
            for extension in entries(self._cluster, "extensions"):
                if extension.get("name") == _EXEC_EXTENSION:
                    cluster["config"] = extension.get("extension")
            spec["cluster"] = cluster
        return json.dumps({"apiVersion": self._version, "kind": "ExecCredential", "spec": spec}, default=str)

    def _parse(self, output: bytes) -> Credential:
        """No message quotes the output, which may hold a token."""
        try:
            answer = json.loads(output)
            status = mapping(answer, "status")
            stamp = text(status, "expirationTimestamp")
            expiry = datetime.fromisoformat(stamp).timestamp() if stamp else math.inf
        except ValueError:
            raise self._failure("did not print an ExecCredential in JSON.") from None
        if text(answer, "apiVersion") != self._version:
            raise self._failure(f"did not answer in {self._version}. Correct the kubeconfig's apiVersion.")
        token, pair = (
            text(status, "token"),
            [text(status, "clientCertificateData"), text(status, "clientKeyData")],
        )
        if any(pair) != all(pair) or not (token or all(pair)):
            raise self._failure("gave neither a token nor a client certificate with its key.")
        return Credential(token, (pair[0].encode(), pair[1].encode()) if all(pair) else None, expiry)

    def _failure(self, problem: str) -> FluxwardError:
        return FluxwardError(f"the kubeconfig's credential plugin {self._command} {problem}")
