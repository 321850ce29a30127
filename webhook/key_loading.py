"""Handing a private key to `ssl`, which reads keys only from a path."""

import os
import ssl
import tempfile
from pathlib import Path


def load_key(context: ssl.SSLContext, certificate: bytes, key: bytes) -> None:
    """The files never have a name, so no signal can leave one behind. In the pod, /tmp is in memory."""
    if os.name == "nt":  # Windows cannot open a file that has no name
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "pair")).write_bytes(b"\n".join([certificate, key]))
            context.load_cert_chain(path, password="")
        return
    with tempfile.TemporaryFile() as first, tempfile.TemporaryFile() as second:
        os.pwrite(first.fileno(), certificate, 0)
        os.pwrite(second.fileno(), key, 0)
        # With no password, OpenSSL would prompt for one.
        context.load_cert_chain(f"/dev/fd/{first.fileno()}", f"/dev/fd/{second.fileno()}", password="")
