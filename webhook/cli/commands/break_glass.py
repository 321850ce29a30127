"""`fluxward break-glass`: switch every hook off and release every hold, with or without a running pod."""

import argparse
import asyncio
from contextlib import suppress

from webhook.cli.options.cluster import add_kube_options, connect
from webhook.cli.reports.terminal import counted
from webhook.cluster.break_glass import read_configurations, switch_hooks
from webhook.cluster.client import Client
from webhook.cluster.holds.release import (
    find_holds,
    hand_everything_back,
    release_the_rest,
    switch_off_all_but_the_guard,
)
from webhook.cluster.installation import namespace_of_install
from webhook.cluster.native_policies import remove_all
from webhook.cluster.prunes.steps import read_deferrals
from webhook.cluster.reachability import probe
from webhook.errors import FluxwardError
from webhook.model.objects import FluxObject
from webhook.model.stored.break_glass import BREAK_GLASS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--undo", action="store_true", help="switch the hooks on again")
    parser.add_argument(
        "--force", action="store_true", help="with --undo, switch them on even if no replica answers"
    )
    add_kube_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.force and not args.undo:
        raise FluxwardError("--force goes only with --undo.")
    asyncio.run(_run(args))
    return 0


async def _run(args: argparse.Namespace) -> None:
    async with connect(args) as client:
        print(f"Cluster: {client.target}", flush=True)
        configurations, held, deferred = await read_configurations(client), [], 0
        if not args.undo:
            # This comes first because a healthy leader starts to release them as soon as a hook is off.
            with suppress(FluxwardError):  # the hooks must go off all the same
                held, deferred = await find_holds(client), len((await read_deferrals(client)).prunes)
        # Holds outlast the hooks if the install was removed first.
        if not (configurations or held or deferred):
            raise FluxwardError("this cluster has no webhook configuration of fluxward. Check --context.")
        if args.undo:
            await _undo(client, namespace_of_install(configurations.values()), force=args.force)
            return
        if deferred:
            print(
                f"Flux gets back {counted(deferred, 'deferred prune')}, and deletes what has not moved.",
                flush=True,
            )
        await _break(client, held)
        if configurations:
            print(f"fluxward checks and holds nothing until you run: {BREAK_GLASS} --undo")


async def _break(client: Client, held: list[FluxObject]) -> None:
    changed = await switch_off_all_but_the_guard(client, held)
    try:
        if held:
            print("Releasing, owners first:", *(obj.target for obj in held), sep="\n  ", flush=True)
        with suppress(FluxwardError):  # the guard itself may be in the way, so try again without it
            await hand_everything_back(client)
    finally:
        changed += await switch_hooks(client, off=True)
    print(f"Switched off: {', '.join(changed)}" if changed else "Every hook is already off.")
    await release_the_rest(client)
    if held:
        print(f"Released {counted(len(held), 'hold')}. Each object ships now, unless a user suspended it.")
    # These need no pod, and they come last because they refuse nothing. After --undo the leader stores them.
    if removed := await remove_all(client):
        print(f"Deleted the admission policies that drop status writes: {', '.join(removed)}")


async def _undo(client: Client, namespace: str, *, force: bool) -> None:
    if not force and (problem := await probe(client, namespace)):
        raise FluxwardError(
            f"no replica answers, so the hooks would refuse writes again: {problem}. "
            "Run `fluxward doctor`, or add --force."
        )
    changed = await switch_hooks(client, off=False)
    print(f"Switched on: {', '.join(changed)}" if changed else "Every hook is already on.")
