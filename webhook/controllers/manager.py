"""Finds the controllers in this package, and runs them."""

import asyncio
import importlib
import pkgutil
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

import webhook.controllers
from webhook.cluster.tasks import keep_running
from webhook.controllers.base import LONGEST_TURN, Controller, Parts


def find_controllers(*, on_every_replica: bool) -> list[type[Controller]]:
    """In the order in which they start."""
    files = pkgutil.iter_modules(webhook.controllers.__path__, "webhook.controllers.")
    modules = {importlib.import_module(file.name).__name__ for file in files}
    found = (
        item
        for item in Controller.__subclasses__()
        if item.__module__ in modules and item.on_every_replica == on_every_replica
    )
    return sorted(found, key=lambda item: (item.turn, item.name))


async def run_in_turn(controllers: Iterable[type[Controller]], parts: Parts) -> None:
    """Until cancelled. All at once, they would open so many connections that the lease could be lost."""
    async with asyncio.TaskGroup() as group:
        for controller in controllers:
            settled = asyncio.Event()
            group.create_task(keep_running(controller.name, partial(_run, controller, parts, settled)))
            with suppress(TimeoutError):
                async with asyncio.timeout(LONGEST_TURN):
                    await settled.wait()


async def _run(make: type[Controller], parts: Parts, settled: asyncio.Event) -> None:
    controller = make(parts)
    async with asyncio.TaskGroup() as group:
        group.create_task(controller.run())
        await controller.until_settled()
        settled.set()
