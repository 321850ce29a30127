"""Carrying out the steps of deferred prunes: for the leader, and with no pod for `break-glass`."""

import asyncio
import time
from contextlib import suppress

from webhook.cluster.client import ApiError, Client
from webhook.cluster.snapshot import read_snapshot
from webhook.kinds import FLUX_KINDS
from webhook.model.inventory import inventory_of
from webhook.model.kube.raw import Json, text, version_of
from webhook.model.names import FIELD_MANAGER
from webhook.model.objects import FluxObject
from webhook.rules.holds.plan import LONGEST_ORDERING
from webhook.rules.policy import Policy
from webhook.rules.prunes.context import PruneContext, Stance, is_user_suspended
from webhook.rules.prunes.steps import (
    Step,
    handover,
    inventory_status,
    involves,
    last_step,
    next_step,
    wake_patch,
)

_PAUSE = 0.5
# After the moves have had their time, Flux has this long to delete what it has got back.
_LAST_RUNS = 20


async def carry_out(client: Client, context: PruneContext, step: Step, manager: str = "") -> None:
    """Raises a 404 or a 409 if the object has changed since the step was decided."""
    obj, version, wakes = step.obj, str(step.obj.version), step.wakes
    if step.inventory or step.hands_over:
        live = await client.get(obj.kind, obj.ref)
        if live is None or version_of(live) != obj.version:
            raise ApiError(409, f"{obj.target} has changed")
        inventory = inventory_of(live)
        status: Json = inventory_status(inventory | step.inventory)
        if step.hands_over:
            status, wakes = handover(context, obj, inventory)
        if status:
            patch = {"metadata": {"resourceVersion": version}, "status": status}
            stored = await client.patch(obj.kind, obj.ref, patch, subresource="status", manager=manager)
            version = text(stored, "metadata", "resourceVersion")
    for other in wakes:  # first, since nothing would remember them afterwards
        if not other.suspended:
            await client.patch(other.kind, other.ref, wake_patch(other), manager=manager)
    if step.patch:
        patch = step.patch | {"metadata": step.patch["metadata"] | {"resourceVersion": version}}
        await client.patch(obj.kind, obj.ref, patch, manager=manager)


async def read_deferrals(client: Client, stance: Stance = Stance.HANDING_BACK) -> PruneContext:
    cluster = (await read_snapshot(client, FLUX_KINDS, required=FLUX_KINDS)).cluster
    return PruneContext(cluster, Policy(), time.time(), stance)


async def hand_back(client: Client) -> None:
    """Let Flux delete all that waits, moves first. The hold guard must still be on."""
    began = time.monotonic()
    while (spent := time.monotonic() - began) < LONGEST_ORDERING + _LAST_RUNS:
        stance = Stance.FINISHING_MOVES if spent < LONGEST_ORDERING else Stance.HANDING_BACK
        context = await read_deferrals(client, stance)
        objects = _involved(context)
        # An owner that a person has suspended will not run, however long we wait.
        can_run = (not is_user_suspended(prune.owner) for prune in context.prunes)
        if not (any(can_run) or any(obj.terminating for obj in objects)):
            return
        for step in filter(None, (next_step(context, obj, context.now) for obj in objects)):
            await _try(client, context, step)
        await asyncio.sleep(_PAUSE)


async def put_back(client: Client) -> int:
    """Put whatever still waits into its owner's inventory, for Flux's next run. Returns how many are left."""
    for _ in range(_LAST_RUNS):
        context = await read_deferrals(client, Stance.UNPROTECTED)
        steps = list(filter(None, (last_step(context, obj) for obj in _involved(context))))
        if not steps:
            break
        for step in steps:
            await _try(client, context, step)
        await asyncio.sleep(_PAUSE)
    return len(steps)


def _involved(context: PruneContext) -> list[FluxObject]:
    return [obj for obj in context.cluster.all_objects() if involves(obj)]


async def _try(client: Client, context: PruneContext, step: Step) -> None:
    with suppress(ApiError):  # the next round decides again, and the last one reports what is left
        await carry_out(client, context, step, FIELD_MANAGER)
