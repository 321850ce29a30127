"""`fluxward why`: the root causes of what is blocked, in a cluster, a namespace or one object."""

import argparse
import asyncio
import time
from typing import TYPE_CHECKING

from webhook.cli.options.cluster import add_kube_options, connect, parse_object_name
from webhook.cli.options.output import add_output_option, collect_rarely
from webhook.cli.reports.root_causes import causes_json, is_blocked, object_report, scope_report
from webhook.cli.reports.terminal import print_json, print_lines
from webhook.errors import FluxwardError
from webhook.kinds import APPLIER_KINDS
from webhook.model.findings import first_few, printable
from webhook.model.kinds import Kind

if TYPE_CHECKING:
    from webhook.cluster.wait_context import LiveWaits

_UNKNOWN = 3


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0 answered, 2 could not answer. With --exit-code also 1 something is blocked, and "
        "3 nothing is, but some objects could not be read."
    )
    parser.add_argument(
        "object",
        nargs="?",
        metavar="KIND/NAME",
        help="the object to explain, such as ks/apps, hr/db or rset/tenants (default: every object)",
    )
    parser.add_argument("name", nargs="?", help=argparse.SUPPRESS)  # kubectl also takes KIND NAME
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument(
        "-n",
        "--namespace",
        help="the namespace to read (default: all of them; an object is sought in the context's first)",
    )
    scope.add_argument(
        "-A", "--all-namespaces", action="store_true", help="read every namespace, and fail if you may not"
    )
    add_output_option(parser, "text", "json")
    parser.add_argument(
        "--exit-code", action="store_true", help="exit with 1 if anything is blocked, or 3 if that is unknown"
    )
    add_kube_options(parser)


def run(args: argparse.Namespace) -> int:
    collect_rarely()
    chosen = _parse(f"{args.object}/{args.name}" if args.name else args.object) if args.object else None
    if chosen and args.all_namespaces:
        raise FluxwardError("-A is for every object. Leave out KIND/NAME, or name its namespace with -n.")
    diagnosis, namespace, unseen = asyncio.run(_read(args, chosen))
    if args.output == "json":
        print_json(causes_json(diagnosis, unseen, one_object=bool(chosen)))
    elif chosen and (obj := diagnosis.context.cluster.find(diagnosis.asked[0])):
        print_lines(object_report(diagnosis, obj, time.time(), unseen))
    else:
        scope = f"namespace {namespace}" if namespace else "the cluster"
        print_lines(scope_report(diagnosis, scope, time.time(), unseen))
    if not args.exit_code:
        return 0
    return 1 if is_blocked(diagnosis) else _UNKNOWN if unseen else 0


def _parse(word: str) -> tuple[Kind, str]:
    return parse_object_name(word, APPLIER_KINDS, "has no dependsOn")


async def _read(args: argparse.Namespace, chosen: tuple[Kind, str] | None) -> "LiveWaits":
    from webhook.cluster.client import ApiError
    from webhook.cluster.wait_context import (  # the Kubernetes client is slow to load
        read_waits,
        read_waits_of,
        refs_named,
    )

    async with connect(args) as client:
        if chosen is None:
            return await read_waits(client, "" if args.all_namespaces else args.namespace)
        kind, ref = chosen[0], f"{args.namespace or client.default_namespace}/{chosen[1]}"
        problem = FluxwardError(f"{kind} {printable(ref)} does not exist. Check the kind, the name and -n.")
        try:
            if waits := await read_waits_of(client, kind, ref):
                return waits
        except ApiError as error:
            if error.status != 403:
                raise
            problem = error
        refs = [] if args.namespace else await refs_named(client, kind, chosen[1])
        if len(refs) > 1:
            raise FluxwardError(f"that {kind} could be {first_few(sorted(refs), 5)}. Choose one with -n.")
        if refs and (waits := await read_waits_of(client, kind, refs[0])):
            return waits
        raise problem
