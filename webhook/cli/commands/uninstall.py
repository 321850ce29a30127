"""`fluxward uninstall`: stop the server, take back what it injected, and delete the install."""

import argparse
import asyncio
from dataclasses import dataclass, field

from webhook.cli.options.cluster import add_kube_options, connect
from webhook.cli.reports.terminal import agrees, counted
from webhook.cluster.holds.release import (
    find_holds,
    hand_everything_back,
    release_own,
    release_the_rest,
    switch_off_all_but_the_guard,
)
from webhook.cluster.installation import Cleanup, Installation, Marked, Owner, Part
from webhook.cluster.prunes.steps import read_deferrals
from webhook.errors import FluxwardError
from webhook.kinds import FLUX_KINDS
from webhook.model.findings import printable
from webhook.model.kinds import POLICY
from webhook.model.kube.raw import name_of, namespace_of
from webhook.model.names import NAMESPACE
from webhook.model.objects import FluxObject
from webhook.model.stored.hold import hold_of


@dataclass
class Plan:
    first: list[Part]
    marked: list[Marked]
    last: list[Part]
    notes: list[str]
    refusals: list[str]
    cluster: str = ""
    held: list[FluxObject] = field(default_factory=list)
    deferred: list[str] = field(default_factory=list)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 done, 1 you declined, 2 refused or failed."
    parser.add_argument("--dry-run", action="store_true", help="say what would change, and change nothing")
    parser.add_argument(
        "-n",
        "--namespace",
        default=NAMESPACE,
        help="the namespace that fluxward runs in (default: %(default)s)",
    )
    parser.add_argument(
        "-y", "--yes", action="store_true", help="end windows, holds and deferred prunes without asking"
    )
    parser.add_argument(
        "--keep-windows", action="store_true", help="leave the schedules that windows gave to providers"
    )
    parser.add_argument(
        "--pre-delete",
        action="store_true",
        help="for the chart's Job: ask nothing, and leave the rest of the install for Helm to delete",
    )
    add_kube_options(parser)


def run(args: argparse.Namespace) -> int:
    args.yes |= args.pre_delete
    plan = asyncio.run(_plan(args))
    if args.dry_run or not plan.refusals:
        _show(plan)
    if plan.refusals:
        raise FluxwardError("\n".join(plan.refusals))
    if not (plan.first or plan.marked or plan.last or plan.held or plan.deferred):
        print("There is nothing of fluxward in this cluster.")
        return 0
    if args.dry_run:
        print("This was a dry run. Nothing has changed.")
        return 0
    windows = sum(item.step.opens_window for item in plan.marked)
    if windows and not args.yes and not _may_open(windows):
        print("Nothing has changed. To uninstall and leave the schedules, add --keep-windows.")
        return 1
    if plan.held and not args.yes and not _may_release(len(plan.held)):
        print("Nothing has changed. To keep an object as it is, run `flux suspend` on it first.")
        return 1
    if plan.deferred and not args.yes and not _may_prune(len(plan.deferred)):
        print("Nothing has changed. To keep an object, put it back in Git first.")
        return 1
    # A window that appears from here on is one that nobody was asked about.
    asyncio.run(_carry_out(args, plan, keep_windows=args.keep_windows or not (windows or args.yes)))
    print("Helm can delete the rest." if args.pre_delete else "fluxward is uninstalled.")
    return 0


async def _plan(args: argparse.Namespace) -> Plan:
    async with connect(args) as client:
        print(f"Cluster: {client.target}", flush=True)
        installation = Installation(client, args.namespace)
        plan = (
            Plan(installation.before_helm(), [], [], [], [])
            if args.pre_delete
            else await _parts(installation)
        )
        plan.cluster, plan.held = str(client.target), await find_holds(client)
        plan.deferred = [
            f"{prune}, by {prune.owner.target}" for prune in (await read_deferrals(client)).prunes
        ]
        plan.marked = await Cleanup(client, keep_windows=args.keep_windows).find()
        return plan


async def _parts(installation: Installation) -> Plan:
    first, last = await installation.running(), await installation.rest()
    owners = {owner: part for part in reversed(first + last) if (owner := await installation.owner(part))}
    refusals = [_refusal(owner, part) for owner, part in owners.items() if not owner.suspended]
    notes = [
        f"{owner.kind} {owner.ref} is suspended. Take fluxward out of it before you resume it."
        for owner in owners
        if owner.suspended
    ]
    if any(part.kind == POLICY for part in last):
        notes.append("To keep a copy of the policy, first run: kubectl get fluxwardpolicies -o yaml")
    namespace, why_it_stays = await installation.namespace(first + last)
    if why_it_stays:
        notes.append(f"{namespace} stays: {why_it_stays}.")
    elif namespace:
        last.append(namespace)
    return Plan(first, [], last, notes, refusals)


async def _carry_out(args: argparse.Namespace, plan: Plan, *, keep_windows: bool) -> None:
    async with connect(args) as client:
        if str(client.target) != plan.cluster:
            raise FluxwardError(f"the kubeconfig has moved on to {client.target}. Nothing has changed.")
        installation = Installation(client, args.namespace)
        await switch_off_all_but_the_guard(client, await find_holds(client))
        if args.pre_delete:
            await release_own(client, args.namespace)
        await hand_everything_back(client)
        await installation.delete(plan.first)
        await release_the_rest(client)  # whatever began in the last moment
        await Cleanup(client, keep_windows=keep_windows).run()
        await installation.delete(plan.last)


def _show(plan: Plan) -> None:
    sections = {
        "Release these holds:": [
            f"{obj.target}: {hold.describe()}" for obj in plan.held if (hold := hold_of(obj))
        ],
        "Let Flux prune these, unless they have moved:": list(map(printable, plan.deferred)),
        "Stop fluxward, by deleting:": list(map(str, plan.first)),
        "Take back what it injected:": [
            f"{item.kind} {item.ref}: {'; '.join(item.step.changes)}" for item in plan.marked
        ],
        "Delete the rest:": list(map(str, plan.last)),
        "Note:": plan.notes,
    }
    for title, lines in sections.items():
        if lines:
            print(title, *lines, sep="\n  ", flush=True)


def _may_open(count: int) -> bool:
    which = "1 provider loses its" if count == 1 else f"{count} providers lose their"
    question = f"{which} delivery window, so what is held back there ships at once."
    return agrees(question, "the delivery windows. Add --yes or --keep-windows")


def _may_release(count: int) -> bool:
    question = f"This releases {counted(count, 'hold')}, so what is held back ships at once."
    return agrees(question, "the holds. Add --yes")


def _may_prune(count: int) -> bool:
    question = f"This ends {counted(count, 'deferred prune')}, so Flux deletes what is not in Git."
    return agrees(question, "the deferred prunes. Add --yes")


def _refusal(owner: Owner, part: Part) -> str:
    where = f"{owner.kind.name.lower()} {name_of(owner.ref)} -n {namespace_of(owner.ref)}"
    pause = (
        f"flux suspend {where}"
        if owner.kind in FLUX_KINDS
        else f"kubectl annotate --overwrite {where} {owner.kind.group}/reconcile=disabled"
    )
    return f"{owner.kind} {owner.ref} would put {part} back. Take fluxward out of Git first, or run: {pause}"
