"""The `kubernetes` package's client, kept current as the credentials and the cluster's CA change."""

import asyncio
import os
import ssl
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import aiohttp
from kubernetes.aio.client.api_client import ApiClient
from kubernetes.aio.client.rest import RESTClientObject, RESTResponse
from multidict import CIMultiDict

from webhook.cluster.access.credentials import REREAD_EVERY, Credential
from webhook.cluster.access.proxies import proxy_for, without_password
from webhook.cluster.access.target import ClusterTarget
from webhook.errors import FluxwardError
from webhook.key_loading import load_key

# Connections that were made with an earlier CA or client certificate carry watches, which last minutes.
_CLOSE_RETIRED_AFTER = 15 * 60.0


class Connection(ApiClient):
    """A request that fails on its token or on the server's certificate is sent again if either has changed.

    That is safe for any method, because the server has not acted on such a request.
    """

    def __init__(self, target: ClusterTarget) -> None:
        configuration = target.configuration
        self._headers = list(target.impersonation)
        if proxy := configuration.proxy or proxy_for(configuration.host, os.environ):
            configuration.proxy, login = without_password(proxy, f"the proxy for {target}")
            if login and configuration.host.startswith("https:"):
                configuration.proxy_headers = {"Proxy-Authorization": login}
            elif login:  # there is no tunnel, so the proxy reads each request
                self._headers.append(("Proxy-Authorization", login))
        configuration.connection_pool_maxsize = 100
        # Left to itself, aiohttp would look up the proxy in a thread for every request.
        configuration.client_session_kwargs = {"trust_env": False}
        # From Python 3.13, ssl insists on extensions that the CAs of older EKS and MicroK8s clusters lack.
        # Go does not. The chain, the dates and the name are still verified.
        configuration.disable_strict_ssl_verification = True
        self._target, self._credential = target, Credential(expiry=0)
        self._ca, self._ca_read_at = self._read_ca(), time.monotonic()
        self._renewing = asyncio.Lock()
        self._retired: list[tuple[float, RESTClientObject]] = []
        try:
            super().__init__(configuration)
            self._prepare(self.rest_client, self._credential)
        except OSError as error:
            raise FluxwardError(
                f"cannot use the CA or the client certificate for {target}: {error.strerror}. "
                "They must be PEM files."
            ) from None

    async def authenticate(self) -> None:
        """Fetch the first credential now, so that a plugin prompts or fails before any request is timed."""
        await self._renew(self._credential)

    async def call_api(
        self,
        method: str,
        url: str,
        header_params: Any = None,
        body: Any = None,
        post_params: Any = None,
        _request_timeout: Any = None,
        _preload_content: bool = True,
    ) -> RESTResponse:
        async def send() -> RESTResponse:
            headers = CIMultiDict(header_params or {})
            headers.extend(self._headers)
            if self._credential.token:
                headers["Authorization"] = f"Bearer {self._credential.token}"
            elif self._target.authorization:
                headers["Authorization"] = self._target.authorization
            return await ApiClient.call_api(self, method, url, headers, body, post_params, _request_timeout)

        async def renew(stale: Credential) -> None:
            try:
                await self._renew(stale)
            except FluxwardError as error:  # a failed request, which a loop outlives
                raise aiohttp.ClientError(str(error)) from None

        if time.time() >= self._credential.expiry:
            await renew(self._credential)
        if time.monotonic() - self._ca_read_at > REREAD_EVERY:
            await self._reload_ca()
        credential, transport = self._credential, self.rest_client
        try:
            reply = await send()
        except aiohttp.ClientConnectorCertificateError:
            await self._reload_ca()
            if self.rest_client is transport:
                raise
            reply = await send()
        if reply.status != 401:
            return reply
        await reply.read()  # type: ignore[no-untyped-call]
        await renew(credential)
        return reply if self._credential == credential else await send()

    async def close(self) -> None:
        for transport in (self.rest_client, *(retired for _, retired in self._retired)):
            await transport.close()

    async def _renew(self, stale: Credential) -> None:
        """Requests that find the same credential stale share one run of the plugin, and so one prompt."""
        async with self._renewing:
            if self._credential is not stale:
                return
            source = self._target.credentials
            fresh = await source.fetch() if source else Credential()
            if fresh.certificate_and_key != stale.certificate_and_key:
                try:
                    await self._reconnect(fresh)
                except ssl.SSLError:
                    raise FluxwardError(
                        "the kubeconfig's credential plugin gave a client certificate and a key that are "
                        "not PEM, or do not belong together."
                    ) from None
            self._credential = fresh

    async def _reload_ca(self) -> None:
        """A file that is gone or unreadable leaves the last good CA in force."""
        found, self._ca_read_at = self._read_ca(), time.monotonic()
        if found and found != self._ca:
            with suppress(OSError):
                await self._reconnect(self._credential)
                self._ca = found

    async def _reconnect(self, credential: Credential) -> None:
        fresh, now = RESTClientObject(self.configuration), time.monotonic()
        self._prepare(fresh, credential)
        self._retired.append((now, self.rest_client))
        self.rest_client = fresh
        while now - self._retired[0][0] > _CLOSE_RETIRED_AFTER:
            await self._retired.pop(0)[1].close()

    def _prepare(self, transport: RESTClientObject, credential: Credential) -> None:
        # As in Go, any certificate in the file ends a chain, even if it is not a root.
        transport.ssl_context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        if pair := credential.certificate_and_key or self._target.certificate_and_key:
            load_key(transport.ssl_context, *pair)

    def _read_ca(self) -> bytes:
        path = self._target.configuration.ssl_ca_cert
        try:
            return Path(path).read_bytes() if path else b""
        except OSError:
            return b""
