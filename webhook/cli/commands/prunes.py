"""`fluxward prunes`: what waits to be pruned, for what, and since when. `approve` lets it go."""

import argparse
import asyncio
from collections.abc import Iterator

from webhook.cli.options.cluster import add_kube_options, connect, parse_object_name
from webhook.cli.options.output import add_output_option
from webhook.cli.reports.terminal import agrees, counted, print_json, print_text
from webhook.errors import FluxwardError
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import printable
from webhook.model.kube.duration import format_duration, format_time
from webhook.model.kube.raw import Json, namespace_of
from webhook.model.stored.break_glass import BREAK_GLASS
from webhook.model.stored.deferred import UNSIGNED
from webhook.rules.prunes.context import Prune
from webhook.rules.prunes.notices import PruneGroup, prune_groups


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "To approve, you need the RBAC verb bypass on the FluxwardPolicy, and patch on the Kustomization. "
        "Exit status: 0 done, 1 you declined, 2 refused or failed."
    )
    parser.add_argument("action", nargs="?", choices=["approve"], help="let an owner delete what waits")
    parser.add_argument("owner", nargs="?", metavar="kustomization/NAME", help="the owner to approve")
    scope = parser.add_mutually_exclusive_group().add_argument
    scope("-n", "--namespace", default="", help="the owners' namespace (default: all of them)")
    scope("-A", "--all-namespaces", action="store_true", help="show every namespace (the default)")
    parser.add_argument("-y", "--yes", action="store_true", help="approve without asking")
    add_output_option(parser, "text", "json")
    add_kube_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.action:
        if not args.owner:
            raise FluxwardError("name the owner, as in: fluxward prunes approve kustomization/apps")
        return _approve(args, parse_object_name(args.owner, [KUSTOMIZATION], "defers no prune")[1])
    groups, now, notes = asyncio.run(_read(args))
    if args.output == "json":
        print_json({"prunes": [item for group in groups for item in _as_json(group, now)], "notes": notes})
    else:
        lines = [line for group in groups for line in _as_text(group, now)]
        print_text(map(printable, [*(lines or ["No prune is deferred."]), *notes]))
    return 0


async def _read(args: argparse.Namespace) -> tuple[list[PruneGroup], float, list[str]]:
    # Importing the Kubernetes client takes a second, which --help and a typo must not pay.
    from webhook.cluster.prunes.reads import read_prunes

    async with connect(args) as client:
        context, notes = await read_prunes(client, args.namespace or client.default_namespace)
    groups = [item for item in prune_groups(context) if args.namespace in ("", namespace_of(item.owner.ref))]
    return groups, context.now, notes


def _as_text(group: PruneGroup, now: float) -> Iterator[str]:
    age = format_duration(max(0, int(now - group.since)))
    yield f"{group.owner.target} has deferred these since {format_time(group.since)} ({age} ago):"
    yield from (f"  {prune}" for prune in group.prunes)
    yield from (f"  They wait for {wait.text}." for wait in group.waits)
    yield from filter(str.strip, [f"  {group.advice()}"])


def _as_json(group: PruneGroup, now: float) -> Iterator[Json]:
    for prune in group.prunes:
        yield prune.target.as_json() | {
            "group": prune.kind.group,
            "owner": group.owner.ref,
            "since": format_time(group.since),
            "revision": prune.deferral.revision,
            "waits": [{"reason": wait.reason, "for": wait.text} for wait in group.waits],
            "approvedBy": prune.deferral.approved_by,
            "overdue": group.is_overdue(now),
        }


def _approve(args: argparse.Namespace, name: str) -> int:
    cluster, prunes = asyncio.run(_show(args, name))
    if not prunes:
        return 0
    if not (args.yes or agrees("Flux will delete all of that.", "these prunes. Add --yes")):
        print("Nothing has changed.")
        return 1
    approved = asyncio.run(_store(args, cluster, prunes))
    print(f"Approved {counted(approved, 'prune')}. To follow them, run: fluxward prunes")
    if approved < len(prunes):
        print("The others no longer wait, or have been deferred anew since they were listed.")
    return 0


async def _show(args: argparse.Namespace, name: str) -> tuple[str, list[Prune]]:
    from webhook.cluster.prunes.reads import read_prunes, what_goes_with

    async with connect(args) as client:
        print(f"Cluster: {client.target}", flush=True)
        context, notes = await read_prunes(client, args.namespace or client.default_namespace)
        owners = [
            obj
            for ref, obj in context.kustomizations.items()
            if ref == f"{args.namespace or namespace_of(ref)}/{name}"
        ]
        if len(owners) != 1:
            problem = "there is more than one" if owners else "there is no"
            raise FluxwardError(f"{problem} Kustomization {printable(name)}. Check the name and -n.")
        lines, prunes = list[str](), list[Prune]()
        for group in (item for item in prune_groups(context) if item.owner is owners[0]):
            waiting = [
                item for item in group.prunes if not (item.deferral.approved_by or item.deferral.deleted)
            ]
            prunes += waiting
            for prune in waiting:
                lines += [
                    f"  {prune}",
                    *[f"    {line}" for line in await what_goes_with(client, context, prune)],
                ]
            lines += (f"  These wait for {wait.text}." for wait in (group.waits if waiting else ()))
    title = "would delete:" if prunes else "has no prune to approve."
    print_text(map(printable, [f"{owners[0].target} {title}", *lines, *notes]))
    return str(client.target), prunes


async def _store(args: argparse.Namespace, cluster: str, prunes: list[Prune]) -> int:
    from webhook.cluster.prunes.records import approve

    async with connect(args) as client:
        if str(client.target) != cluster:
            raise FluxwardError(f"the kubeconfig has moved on to {client.target}. Nothing has changed.")
        approvers = await approve(client, prunes)
    if UNSIGNED in approvers:
        raise FluxwardError(
            "the approval is stored, but no fluxward replica saw it, and only a replica acts on it. "
            f"If fluxward is down, `{BREAK_GLASS}` hands every deferred prune back to Flux."
        )
    return len(approvers)
