"""`fluxward allow`: let one object ship for a while, although its window is shut or a freeze is in force."""

import argparse
import asyncio
import math
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from webhook.cli.options.cluster import add_kube_options, connect, duration, parse_object_name
from webhook.cli.reports.terminal import print_text
from webhook.errors import FluxwardError
from webhook.kinds import FLUX_KINDS
from webhook.model import names
from webhook.model.findings import printable
from webhook.model.kinds import Kind
from webhook.model.kube.duration import format_duration, format_time
from webhook.model.kube.raw import annotations_of, namespace_of
from webhook.model.objects import FluxObject, Target
from webhook.model.stored.break_glass import BREAK_GLASS
from webhook.model.stored.hold import LONGEST_ALLOWANCE, Allowance, read_allowance
from webhook.model.stored.policy import PolicySpec
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.holds.context import Coverage, HoldContext
from webhook.rules.holds.held import allow_command
from webhook.rules.holds.order import ReleaseOrder, held_predecessors
from webhook.rules.holds.status import HoldStatus

if TYPE_CHECKING:
    from webhook.cluster.client import Client

_LONGEST_REASON = 500


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "You need the RBAC verb bypass on the FluxwardPolicy, get and patch on the object, "
        "and list on the Kustomizations and HelmReleases of its namespace."
    )
    parser.add_argument("object", metavar="KIND/NAME", help="the held object, such as ks/apps or hr/db")
    parser.add_argument("-n", "--namespace", help="the object's namespace (default: the context's)")
    how_long = parser.add_mutually_exclusive_group(required=True).add_argument
    how_long(
        "--for", dest="length", type=duration, metavar="DURATION", help="how long it may ship, such as 1h"
    )
    how_long("--revoke", action="store_true", help="end its allowance now")
    parser.add_argument(
        "--reason", default="", metavar="TEXT", help="the reason, which is recorded in an Event"
    )
    parser.add_argument(
        "--alone",
        action="store_true",
        help="open it without waiting for its owner or a dependency",
    )
    add_kube_options(parser)


def run(args: argparse.Namespace) -> int:
    kind, name = parse_object_name(args.object, FLUX_KINDS, "is never held")
    if not args.revoke and not 1 <= args.length <= LONGEST_ALLOWANCE:
        raise FluxwardError(f"--for must be from 1s to {format_duration(LONGEST_ALLOWANCE)}.")
    if not args.revoke and not 0 < len(args.reason.strip()) <= _LONGEST_REASON:
        raise FluxwardError(f"say why with --reason TEXT, in up to {_LONGEST_REASON} characters.")
    print_text(map(printable, asyncio.run(_allow(args, kind, name))))
    return 0


async def _allow(args: argparse.Namespace, kind: Kind, name: str) -> list[str]:
    # Importing the Kubernetes client takes a second, which --help and a typo must not pay.
    from webhook.cluster.holds.reads import read_holds

    async with connect(args) as client:
        target = Target(kind.name, f"{args.namespace or client.default_namespace}/{name}")
        if await client.get(kind, target.ref, metadata_only=True) is None:
            raise FluxwardError(f"{printable(str(target))} does not exist. Check the kind, the name and -n.")
        if args.revoke:
            await _store(client, kind, target.ref, None)
            return [f"{target} has no allowance now."]
        overview, cluster = await read_holds(client, namespace_of(target.ref))
        if overview.policy.audit_only:
            return [f"{target} needs no allowance.", *overview.notes]
        wanted = Allowance(math.ceil(time.time() + args.length), args.reason.strip(), alone=args.alone)
        stored = await _store(client, kind, target.ref, wanted)
    if not (stored and stored.by):
        raise FluxwardError(
            f"the allowance is stored, but no fluxward replica saw it, and only a replica releases {target}. "
            f"If fluxward is down, `{BREAK_GLASS}` releases every hold."
        )
    lines = [f"{target} may ship until {format_time(stored.until)}, as allowed by {stored.by}."]
    if obj := cluster.find(target):
        statuses = {status.obj.target: status for status in overview.objects}
        lines += _what_else(obj, cluster, statuses, alone=args.alone)
    return lines


async def _store(client: "Client", kind: Kind, ref: str, allowance: Allowance | None) -> Allowance | None:
    """The hold hook adds who the user is, and the guard checks their right."""
    from webhook.cluster.holds.release import patch_as_command

    patch = {"metadata": {"annotations": {names.ALLOWED: allowance and allowance.encode()}}}
    return read_allowance(annotations_of(await patch_as_command(client, kind, ref, patch)))


def _what_else(
    obj: FluxObject, cluster: ClusterIndex, statuses: dict[Target, HoldStatus], *, alone: bool
) -> Iterator[str]:
    own = statuses.get(obj.target)
    if obj.suspended and not (own and own.hold and not own.hold.user_suspended):
        yield "A user has suspended it, and it stays suspended until `flux resume` or a commit ends that."
    order = ReleaseOrder(HoldContext(cluster, PolicySpec(), time.time(), Coverage([])), lambda _: False)
    unfinished = [blocker.target for blocker in order.unfinished_predecessors(obj)]
    if own and own.hold and not alone and (first := dict.fromkeys((*unfinished, *own.blockers))):
        listed = " and ".join(map(str, first))
        yield f"It stays held until {listed} has gone first. To open it now, add --alone."
    found = [obj]
    for later in found:  # the list grows meanwhile
        for other in held_predecessors(later, cluster):
            status = statuses.get(other.target)
            if other in found or status is None:
                continue
            found.append(other)
            if status.allowance:
                continue
            role = f"{'applies' if other.target in later.owners else 'is a dependency of'} {later.target}"
            if status.change and not alone:
                yield f"It also needs {other.target}, which {role} and holds back {status.change}. Run:"
            else:
                yield f"{other.target}, which {role}, stays held. If your change goes through it, run:"
            yield f"  {allow_command(other.kind, other.ref)}"
