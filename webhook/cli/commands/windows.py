"""`fluxward windows`: what is held, why, until when, and whether a change is waiting."""

import argparse
import asyncio
from dataclasses import replace

from webhook.cli.options.cluster import add_kube_options, connect
from webhook.cli.options.output import add_output_option
from webhook.cli.reports.holds import as_json, as_text
from webhook.cli.reports.terminal import print_json, print_text
from webhook.model.findings import printable
from webhook.model.kube.raw import namespace_of
from webhook.rules.holds.status import HoldOverview


def configure(parser: argparse.ArgumentParser) -> None:
    scope = parser.add_mutually_exclusive_group().add_argument
    scope("-n", "--namespace", default="", help="show only this namespace")
    scope("-A", "--all-namespaces", action="store_true", help="show every namespace (the default)")
    add_output_option(parser, "text", "json")
    add_kube_options(parser)


def run(args: argparse.Namespace) -> int:
    overview = asyncio.run(_read(args))
    if args.output == "json":
        print_json(as_json(overview))
    else:
        print_text(map(printable, as_text(overview)))
    return 0


async def _read(args: argparse.Namespace) -> HoldOverview:
    # Importing the Kubernetes client takes a second, which --help and a typo must not pay.
    from webhook.cluster.holds.reads import read_holds

    async with connect(args) as client:
        overview, _ = await read_holds(client, args.namespace)
    shown = [status for status in overview.objects if args.namespace in ("", namespace_of(status.obj.ref))]
    return replace(overview, objects=shown)
