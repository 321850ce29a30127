"""Ending every hold and deferred prune from outside the server, for `uninstall` and `break-glass`."""

import asyncio
import time
from contextlib import suppress

from webhook.cluster.break_glass import switch_hooks
from webhook.cluster.client import ApiError, Client
from webhook.cluster.prunes.steps import carry_out, hand_back, put_back
from webhook.cluster.snapshot import read_snapshot
from webhook.errors import FluxwardError
from webhook.kinds import FLUX_KINDS
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, dig, mapping, namespace_of
from webhook.model.names import FIELD_MANAGER, HELD, HOLD_GUARD_HOOK, REQUESTED_AT
from webhook.model.objects import FluxObject, Target
from webhook.model.stored.hold import hold_of
from webhook.model.stored.policy import PolicySpec
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.holds.context import Coverage, HoldContext
from webhook.rules.holds.deletion import awaits_pruning, prune_request, pruning_patch
from webhook.rules.holds.order import ReleaseOrder, cycle_breakers, will_resume
from webhook.rules.holds.patch import has_record, hold_patch
from webhook.rules.holds.plan import LONGEST_ORDERING
from webhook.rules.holds.writes import disowned
from webhook.rules.policy import Policy
from webhook.rules.prunes.context import PruneContext, Stance
from webhook.rules.prunes.deletes import is_held_for_pruning
from webhook.rules.prunes.steps import Step

# kustomize-controller and Flux Operator apply an object anew if a manager named kubectl* has written to it.
_TAKEN_OVER_MANAGER = "kubectl-fluxward"
_AT_ONCE = 8
_PAUSE, _BEFORE_SWITCHING = 0.25, 4
# After the ordering has had its time, these rounds allow for conflicts and for a leader that is slow to stop.
_LAST_ROUNDS = 20


async def patch_as_command(
    client: Client, kind: Kind, ref: str, patch: Json | None, manager: str = FIELD_MANAGER
) -> Json:
    """With the field manager by which the guard knows our commands. Their user needs the verb `bypass`."""
    return await client.patch(kind, ref, patch, manager=manager)


async def giving_up_suspend(client: Client, obj: FluxObject, patch: Json) -> Json:
    """If the patch leaves a manifest's suspension behind, we let go of the field, so that Git can end it."""
    ends_hold = mapping(patch, "metadata", "annotations").get(HELD, "") is None
    if not (ends_hold and will_resume(obj) and "spec" not in patch):
        return patch
    live = disowned(await client.get(obj.kind, obj.ref, metadata_only=True) or {}, FIELD_MANAGER)
    return patch | {"metadata": patch["metadata"] | {"managedFields": dig(live, "metadata", "managedFields")}}


async def _ask_owners_to_apply(
    client: Client, held: list[FluxObject], seconds: float | None
) -> list[FluxObject]:
    """Makes each owner apply its held children at its next run. Returns those that there was no time for.

    With no hook, a manifest that has gained `suspend: true` shows no drift on a held object, so Flux would
    not apply it, and nothing would tell that the object must stay suspended.
    """
    turns, left = (
        asyncio.Semaphore(_AT_ONCE),
        {obj.target: obj for obj in held if obj.owners and will_resume(obj)},
    )

    async def ask(obj: FluxObject) -> None:
        patch = {"metadata": {"annotations": {REQUESTED_AT: f"fluxward-release-{obj.version}"}}}
        async with turns:
            with suppress(ApiError):  # the release itself reports an object that cannot be written
                await patch_as_command(client, obj.kind, obj.ref, patch, _TAKEN_OVER_MANAGER)
        del left[obj.target]

    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await asyncio.gather(*map(ask, list(left.values())))
    return list(left.values())


async def switch_off_all_but_the_guard(client: Client, held: list[FluxObject]) -> list[str]:
    """The guard protects each object until it is released. Returns the hooks that changed."""
    # A healthy leader starts to release as soon as a hook is off, and a hung one makes each write slow.
    left = await _ask_owners_to_apply(client, held, _BEFORE_SWITCHING)
    changed = await switch_hooks(client, off=True, spare=HOLD_GUARD_HOOK)
    await _ask_owners_to_apply(client, left, None)
    return changed


async def _read_graph(client: Client) -> ClusterIndex:
    return (await read_snapshot(client, FLUX_KINDS, required=FLUX_KINDS)).cluster


async def find_holds(client: Client) -> list[FluxObject]:
    return [obj for obj in (await _read_graph(client)).all_objects() if hold_of(obj)]


async def release_own(client: Client, namespace: str) -> None:
    """For the chart's Job. Flux is uninstalling this release, but says so only when the Job has ended."""
    for obj in (await _read_graph(client))[HELM_RELEASE].objects.values():
        is_own = (obj.footprint.target_namespace or namespace_of(obj.ref)) == namespace
        if is_own and awaits_pruning(obj) and not obj.suspended:
            await patch_as_command(client, obj.kind, obj.ref, {"metadata": {"annotations": {HELD: None}}})


async def hand_everything_back(client: Client) -> None:
    """While the guard is on. Owners must run again before Flux can delete what waits."""
    await release_holds(client, spare_pruned=True)
    await hand_back(client)
    await release_holds(client)


async def release_the_rest(client: Client) -> None:
    """With no hook left, an object that is still suspended when Flux deletes it would keep its workload."""
    await release_holds(client)
    if left := await put_back(client):
        raise FluxwardError(f"the deferred prunes of {left} objects could not be put back. Run this again.")


async def release_holds(client: Client, *, spare_pruned: bool = False) -> int:
    """Owners go first. It also removes every allowance and mark, and returns how many holds it released."""
    deadline, rounds, turns = time.monotonic() + LONGEST_ORDERING, 0, asyncio.Semaphore(_AT_ONCE)
    released: set[Target] = set()
    failures: dict[Target, str] = {}

    async def release(obj: FluxObject) -> None:
        async with turns:
            try:
                patch = await giving_up_suspend(client, obj, _release_patch(obj, cluster))
                step = Step(obj, hands_over=obj.suspended and awaits_pruning(obj), patch=patch)
                context = PruneContext(cluster, Policy(), time.time(), Stance.HANDING_BACK)
                await carry_out(client, context, step, FIELD_MANAGER)
            except ApiError as error:
                if error.status not in (404, 409):
                    failures[obj.target] = str(error)
            else:
                released.update([obj.target] if hold_of(obj) else [])

    while True:
        cluster = await _read_graph(client)
        marked = [obj for obj in cluster.all_objects() if has_record(obj) and obj.target not in failures]
        marked = [
            obj for obj in marked if not (spare_pruned and (obj.terminating or is_held_for_pruning(obj)))
        ]
        if not marked:
            break
        if rounds == _LAST_ROUNDS:
            failures |= {obj.target: "it keeps changing" for obj in marked}
            break
        if time.monotonic() < deadline:
            marked = _next_in_order(marked, cluster)
        else:
            rounds += 1
        await asyncio.gather(*map(release, marked))
        await asyncio.sleep(_PAUSE)
    if failures:
        listed = "".join(f"\n  {target}: {problem}" for target, problem in failures.items())
        raise FluxwardError(f"some objects are still held:{listed}\nPut that right, and run this again.")
    return len(released)


def _next_in_order(marked: list[FluxObject], cluster: ClusterIndex) -> list[FluxObject]:
    """A deleted object keeps its record until Flux has seen it unsuspended, since the guard goes by that."""
    order = ReleaseOrder(HoldContext(cluster, PolicySpec(), time.time(), Coverage([])), will_resume)
    blockers = {obj.target: order.blockers(obj) for obj in marked if will_resume(obj)}
    blockers |= {target: [] for target in cycle_breakers(blockers, cluster)}
    return [
        obj for obj in marked if not blockers.get(obj.target) and (obj.suspended or not awaits_pruning(obj))
    ]


def _release_patch(obj: FluxObject, cluster: ClusterIndex) -> Json:
    patch = pruning_patch(obj) or hold_patch(obj, cluster, time.time()) or {}
    if patch and obj.terminating:
        # The guard may have refused Flux's last try, and Flux backs off for up to 15 minutes.
        patch["metadata"]["annotations"] |= prune_request(obj.version)
    return patch
