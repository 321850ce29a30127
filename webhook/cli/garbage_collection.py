"""Garbage collection for a command that reads a great deal, prints a report and ends."""

import atexit
import gc

# Nearly all that such a command reads stays in use until it ends, so frequent collections find nothing.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_rarely() -> None:
    atexit.register(gc.freeze)  # collecting on the way out is a fair part of a short run
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
