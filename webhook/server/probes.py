"""The plain port: `/healthz`, `/readyz` and `/metrics`."""

from collections.abc import Callable

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest


def probes(waiting_for: Callable[[], str], caveat: Callable[[], str] = str) -> web.Application:
    """`waiting_for` says why the replica is not ready, and `caveat` what is wrong although it is ready.

    Each gives an empty string if there is nothing to say.
    """

    async def healthz(_: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def readyz(_: web.Request) -> web.Response:
        reason = waiting_for()
        return web.Response(status=503 if reason else 200, text=f"{reason or caveat() or 'ok'}\n")

    async def metrics(_: web.Request) -> web.Response:
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    app = web.Application()
    app.add_routes([web.get("/healthz", healthz), web.get("/readyz", readyz), web.get("/metrics", metrics)])
    return app
