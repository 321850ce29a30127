"""A progress bar on a terminal, for a run that takes long enough to need one."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SHOW_AFTER_SECONDS = 2.0
_REDRAW_SECONDS = 0.2


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Gives a function that takes the builds done and begun. The total grows as builds yield more."""
    counts, finished = [0, 0], threading.Event()

    def update(done: int, total: int) -> None:
        counts[:] = done, total

    def draw() -> None:
        if finished.wait(SHOW_AFTER_SECONDS):
            return
        from rich.console import Console  # a quick run need not wait for this
        from rich.progress import BarColumn, MofNCompleteColumn, Progress

        columns = ("{task.description}", BarColumn(), MofNCompleteColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as progress:
            task = progress.add_task("Rendering")
            while not finished.wait(_REDRAW_SECONDS):
                progress.update(task, completed=counts[0], total=counts[1] or None, refresh=True)

    drawer = threading.Thread(target=draw, daemon=True)
    if sys.stderr.isatty():
        drawer.start()
    try:
        yield update
    finally:
        finished.set()
        if drawer.is_alive():
            drawer.join()
