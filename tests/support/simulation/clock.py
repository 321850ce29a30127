"""An event loop whose time jumps to the next timer, so that a minute of waiting costs nothing."""

import asyncio
import logging
import sys
from contextlib import contextmanager
from functools import cache
from types import SimpleNamespace


class FakeTimeLoop(asyncio.BaseEventLoop):
    def __init__(self):
        super().__init__()
        self._now = 1000.0
        self._selector = self

    def time(self):
        return self._now

    def select(self, timeout):
        if timeout is None:
            raise RuntimeError("every task waits, and no timer is set")
        self._now += timeout
        return ()

    def _process_events(self, events):
        pass

    def _write_to_self(self):
        pass


@cache
def _modules():
    return [module for name, module in sys.modules.items() if name.startswith("webhook.cluster.")]


@contextmanager
def fake_time(rng):
    """A new loop. The product's `cluster` modules read its time, and take their jitter from `rng`."""
    loop = FakeTimeLoop()
    fakes = {"time": SimpleNamespace(monotonic=loop.time), "random": rng}
    real = [
        (module, name, vars(module)[name]) for module in _modules() for name in fakes if name in vars(module)
    ]
    for module, name, _ in real:
        setattr(module, name, fakes[name])
    logging.disable(logging.WARNING)
    try:
        yield loop
    finally:
        while tasks := asyncio.all_tasks(loop):
            for task in tasks:
                task.cancel()
            loop.run_until_complete(asyncio.wait(tasks))
        loop.close()
        logging.disable(logging.NOTSET)
        for module, name, value in real:
            setattr(module, name, value)
