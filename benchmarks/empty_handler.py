"""An aiohttp handler that parses a review and admits it. Arguments: a port and a PEM pair."""

import asyncio
import json
import ssl
import sys

from aiohttp import web


async def admit(request: web.BaseRequest) -> web.Response:
    uid = json.loads(await request.read())["request"]["uid"]
    response = {"uid": uid, "allowed": True}
    return web.json_response(
        {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response}
    )


async def serve(port: int, pair: str) -> None:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pair)
    runner = web.ServerRunner(web.Server(admit, access_log=None))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", port, ssl_context=context).start()
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(serve(int(sys.argv[1]), sys.argv[2]))
