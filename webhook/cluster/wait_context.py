"""Reading just the objects that one object's wait depends on, so that a tenant's own rights are enough."""

import asyncio
from contextlib import suppress

from webhook.cluster.client import ApiError, Client
from webhook.kinds import FLUX_KINDS, KINDS_BY_NAME
from webhook.kinds.flux import read_object
from webhook.kinds.sources import SOURCE_KINDS, read_config, read_source
from webhook.model.kinds import CONFIG_MAP, SECRET, Kind
from webhook.model.objects import FluxObject, Target
from webhook.model.raw import namespace_of
from webhook.rules.graph.index import index_of
from webhook.rules.waits.blockers import walk
from webhook.rules.waits.waiting import WaitContext, awaited

_AT_ONCE = 16


async def read_wait_context(client: Client, start: FluxObject) -> WaitContext:
    view, asked, slots = WaitContext(index_of([start])), {start.target}, asyncio.Semaphore(_AT_ONCE)

    async def read(target: Target) -> None:
        async with slots:
            await _read(client, target, view)

    while wanted := {item for obj in walk(start, view).visited for item in awaited(obj, view)} - asked:
        asked |= wanted
        await asyncio.gather(*map(read, wanted))

    # The neighbours of a missing dependency show a typo, or a dependency of the wrong kind.
    topology = view.world[start.kind]
    absent = (item.ref for item in asked if item.kind == start.kind.name and item.ref not in topology)
    for namespace in {namespace_of(ref) for ref in absent}:
        for kind in FLUX_KINDS:
            await _add_neighbours(client, kind, namespace, view)
    return view


async def _read(client: Client, target: Target, view: WaitContext) -> None:
    kind = KINDS_BY_NAME.get(target.kind)
    if kind not in (*FLUX_KINDS, *SOURCE_KINDS, CONFIG_MAP, SECRET):
        view.hidden.add(target)
        return
    try:
        raw = await client.get(kind, target.ref, metadata_only=kind in (CONFIG_MAP, SECRET))
    except ApiError as error:
        if error.status != 403:
            raise
        view.hidden.add(target)
        return
    if raw is None:
        return
    if kind in FLUX_KINDS:
        view.world[kind].put(read_object(kind, raw))
    elif kind in SOURCE_KINDS:
        view.sources[target] = read_source(kind, raw)
    else:
        view.configs[target] = read_config(raw)


async def _add_neighbours(client: Client, kind: Kind, namespace: str, view: WaitContext) -> None:
    with suppress(ApiError):  # they only feed a hint
        async for raw in client.list(kind, namespace):
            obj = read_object(kind, raw)
            if obj.ref not in view.world[kind]:
                view.world[kind].put(obj)
