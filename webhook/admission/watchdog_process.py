"""The watchdog's process: it hangs up on a replica's clients once the replica has fallen silent.

It runs as a script with the standard library alone, so that it stays small. Its standard input is a Unix
socket. Each message is a connection's number, with a descriptor if it has opened and none if it has closed.
A heartbeat has the number of no connection.
"""

import signal
import socket
from contextlib import suppress

MESSAGE_SIZE = 8
# The longest timeoutSeconds of our hooks, so no review that reached a live replica is still waited for.
# The readiness probe takes at least 15 s to give up, so connections end before the pod leaves the Service.
PATIENCE = 10.0


def watch(replica: socket.socket) -> None:
    held: dict[bytes, socket.socket] = {}
    replica.settimeout(PATIENCE)
    while True:
        try:
            number, descriptors, _, _ = socket.recv_fds(replica, MESSAGE_SIZE, 1)
        except TimeoutError:
            for connection in held.values():
                with suppress(OSError):  # the client may have gone first
                    connection.shutdown(socket.SHUT_RDWR)
            continue
        if not number:
            return
        if descriptors:
            held[number] = socket.socket(fileno=descriptors[0])
        elif number in held:
            held.pop(number).close()


if __name__ == "__main__":
    signal.signal(
        signal.SIGINT, signal.SIG_IGN
    )  # Ctrl-C reaches the whole group, and the replica drains first
    watch(socket.socket(fileno=0))
