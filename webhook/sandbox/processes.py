"""Child processes that cannot outlive the sandbox, and waiting for them."""

import errno
import secrets
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from webhook.errors import FluxwardError

LOOPBACK = "127.0.0.1"
_NO_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))

Value = TypeVar("Value")


class Process(subprocess.Popen[bytes]):
    log: Path

    def stop(self, patience: float = 15) -> None:
        self.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.wait(patience)
        self.end()

    def end(self) -> None:
        self.kill()
        self.wait()

    def check_alive(self) -> None:
        if self.poll() is not None:
            ending = "\n".join(self.log.read_text(errors="replace").splitlines()[-5:])
            raise FluxwardError(f"{self.log.stem} exited with {self.returncode}. {self.log} ends:\n{ending}")


class Processes:
    """Children join the process group of a guard that kills the group when our end of its pipe closes.

    That happens even if this process is killed outright.
    """

    def __init__(self, logs: Path) -> None:
        self._logs = logs
        self._children: list[Process] = []
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", "read _; kill -9 0"], stdin=subprocess.PIPE, process_group=0
        )

    def start(
        self,
        name: str,
        command: Sequence[str | Path],
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
    ) -> Process:
        log = self._logs / f"{name}.log"
        with log.open("ab") as output:
            child = Process(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=env,
                cwd=cwd,
                process_group=self._guard.pid,
            )
        child.log = log
        self._children.append(child)
        return child

    def close(self) -> None:
        self._guard.communicate()
        for child in self._children:
            child.end()


# Below the range from which the kernel gives ports to outgoing connections.
_PORTS = range(20_000, 32_000)
_claims: list[socket.socket] = []


def free_port() -> int:
    """A TCP port that no other sandbox on this machine will pick before its server has bound it.

    The claim is a UDP socket with the same number, which stays open as long as this process lives.
    """
    while True:
        port, claim = secrets.choice(_PORTS), socket.socket(type=socket.SOCK_DGRAM)
        try:
            claim.bind((LOOPBACK, port))
            socket.create_server((LOOPBACK, port)).close()
        except OSError as error:
            claim.close()
            if error.errno != errno.EADDRINUSE:
                raise
        else:
            _claims.append(claim)
            return port


def read_url(url: str, body: bytes | None = None, timeout: float = 60) -> str:
    """Ask a local process, whatever proxy the environment names. Raises OSError unless it answers 2xx."""
    with _NO_PROXY.open(url, body, timeout) as response:
        return str(response.read().decode())


def wait_for(
    what: str,
    attempt: Callable[[], Value | None],
    seconds: float = 90,
    gap: float = 0.05,
    *,
    longest_gap: float = 0,
) -> Value:
    """Call until the result is true, and return it. A connection that fails counts as not yet.

    With `longest_gap`, the gap grows to a tenth of the time waited so far, so a long wait costs little CPU.
    """
    began = time.monotonic()
    while True:
        with suppress(OSError):
            if result := attempt():
                return result
        if (waited := time.monotonic() - began) > seconds:
            raise FluxwardError(f"gave up waiting for {what} after {seconds:g} s")
        time.sleep(max(gap, min(waited / 10, longest_gap)))
