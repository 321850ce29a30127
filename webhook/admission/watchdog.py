"""Ending the API server's connections when this process cannot, because it is stopped or its loop is stuck.

The API server goes on using its idle connections to a pod that has left the Service, up to 25 for each hook,
and each costs one write its whole timeout. So a second process holds a copy of every connection, and shuts
them all down when our heartbeat stops. That costs two messages for a connection, and nothing for a review.
"""

import asyncio
import itertools
import logging
import socket
import subprocess
import sys
from typing import Any

from aiohttp import web

from webhook.admission import watchdog_process
from webhook.admission.watchdog_process import MESSAGE_SIZE, PATIENCE

log = logging.getLogger(__name__)

_HEARTBEAT, _BEAT_EVERY = 0, 0.5


class WatchedServer(web.Server):
    """The server of the TLS port. `run_watchdog` must run beside it."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._numbers = itertools.count(_HEARTBEAT + 1)
        self._open: dict[web.RequestHandler, tuple[int, socket.socket]] = {}
        self._unsent: dict[int, socket.socket | None] = {}
        self._watchdog: socket.socket | None = None

    def connection_made(self, handler: web.RequestHandler, transport: asyncio.Transport) -> None:
        super().connection_made(handler, transport)
        self._open[handler] = next(self._numbers), transport.get_extra_info("socket")
        self._tell(*self._open[handler])

    def connection_lost(self, handler: web.RequestHandler, exc: BaseException | None = None) -> None:
        super().connection_lost(handler, exc)
        if handler in self._open:
            self._tell(self._open.pop(handler)[0])

    async def run_watchdog(self) -> None:
        """Returns if the process ends or stops reading."""
        ours, process = _start()
        try:
            self._watchdog, self._unsent, behind = ours, dict(self._open.values()), 0.0
            while process.poll() is None and behind < PATIENCE:
                behind = 0 if self._tell(_HEARTBEAT) else behind + _BEAT_EVERY
                await asyncio.sleep(_BEAT_EVERY)
            log.warning("the watchdog has stopped: starting another")
        finally:
            self._watchdog = None
            ours.close()
            process.kill()
            process.wait()

    def _tell(self, number: int, connection: socket.socket | None = None) -> bool:
        """Whether the watchdog took anything. What does not fit its socket goes with the next message."""
        if self._watchdog is None:
            return False
        self._unsent[number] = connection
        waiting = len(self._unsent)
        while self._unsent:
            number, connection = next(iter(self._unsent.items()))
            descriptors = [connection.fileno()] if connection and connection.fileno() >= 0 else []
            try:
                socket.send_fds(self._watchdog, [number.to_bytes(MESSAGE_SIZE)], descriptors)
            except OSError:
                break
            del self._unsent[number]
        return len(self._unsent) < waiting


def _start() -> tuple[socket.socket, subprocess.Popen[bytes]]:
    ours, theirs = socket.socketpair()
    ours.setblocking(False)
    with theirs:
        return ours, subprocess.Popen(
            [sys.executable, "-I", "-S", watchdog_process.__file__], stdin=theirs.fileno()
        )
