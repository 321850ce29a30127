"""One loopback address in front of several, standing in for a Service."""

import asyncio
import threading
from contextlib import closing, suppress

from webhook.sandbox.processes import LOOPBACK, free_port

# The Deployment's readiness probe.
_PROBE_TIMEOUT, _FAILURE_THRESHOLD = 5, 3


class Balancer:
    """Hands each new connection to the next port that accepts it."""

    def __init__(self, ports: list[int] | None = None) -> None:
        self.port = free_port()
        self.ports = ports or []
        self.probes: dict[int, int] = {}
        """Port to probe port."""
        self.unready: set[int] = set()
        """The ports of replicas that hang or are shutting down. As in a Service, their connections stay."""
        self.source: tuple[str, int] | None = None
        """Another loopback address to call the replicas from, as a proxy in a pod would."""
        self._turn = 0
        self._loop = asyncio.new_event_loop()
        self._server = self._loop.run_until_complete(asyncio.start_server(self.serve, LOOPBACK, self.port))
        self._prober = self._loop.create_task(self._probe_all())
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _close(self) -> None:
        self._server.close()
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _probe_all(self) -> None:
        probed: set[int] = set()
        async with asyncio.TaskGroup() as group:
            while True:
                for port in set(self.probes) - probed:
                    probed.add(port)
                    group.create_task(self._probe(port, self.probes[port]))
                await asyncio.sleep(0.5)

    async def _probe(self, port: int, probe_port: int) -> None:
        timeouts = 0
        while True:
            try:
                async with asyncio.timeout(_PROBE_TIMEOUT):
                    reader, writer = await asyncio.open_connection(LOOPBACK, probe_port)
                    with closing(writer):
                        writer.write(b"GET /readyz HTTP/1.0\r\n\r\n")
                        leaving, timeouts = b"shutting down" in await reader.read(), 0
            except TimeoutError:
                timeouts += 1
                leaving = timeouts >= _FAILURE_THRESHOLD
            except OSError:  # it is not running, so its other port refuses connections too
                leaving = port in self.unready
            (self.unready.add if leaving else self.unready.discard)(port)
            await asyncio.sleep(0.5)

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        ports = [port for port in self.ports if port not in self.unready] or list(self.ports)
        self._turn += 1
        with suppress(asyncio.CancelledError):
            for step in range(self._turn, self._turn + len(ports)):
                try:
                    far_reader, far_writer = await asyncio.open_connection(
                        LOOPBACK, ports[step % len(ports)], local_addr=self.source
                    )
                except OSError:
                    continue
                await asyncio.gather(_relay(reader, far_writer), _relay(far_reader, writer))
                break
        writer.close()


async def _relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    try:
        with suppress(OSError):
            while data := await reader.read(256 * 1024):
                writer.write(data)
                await writer.drain()
    finally:
        writer.close()
