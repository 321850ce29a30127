"""Handing a private key to `ssl`, which reads keys only from a path."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_CLOSE_ON_EXEC = 1  # MFD_CLOEXEC


@contextmanager
def memory_file(content: bytes) -> Iterator[str]:
    """A path with that content. On Linux it is in memory, so the pod needs no writable folder."""
    if (descriptor := _create()) >= 0:
        with os.fdopen(descriptor, "wb") as memory:
            memory.write(content)
            memory.flush()
            yield f"/proc/self/fd/{descriptor}"
    else:
        with tempfile.TemporaryDirectory() as folder:  # only its owner can enter it
            path = Path(folder, "content")
            path.write_bytes(content)
            yield str(path)


def _create() -> int:
    """A descriptor, or -1 where the system has no such files."""
    if hasattr(os, "memfd_create"):
        return os.memfd_create("tls")
    if sys.platform != "linux":
        return -1
    # A Python that was built against an old C library, as conda-forge's is, lacks the function even though
    # the library that it runs on has it.
    import ctypes

    create = getattr(ctypes.CDLL(None), "memfd_create", None)
    return int(create(b"tls", _CLOSE_ON_EXEC)) if create else -1
