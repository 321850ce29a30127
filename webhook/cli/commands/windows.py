"""`fluxward windows`: what is held, why, until when, and whether a change is waiting."""

import argparse
import asyncio
from dataclasses import replace

from webhook.cli.options.cluster import add_kube_options, connect
from webhook.cli.options.output import add_output_option
from webhook.cli.options.policy_file import add_policy_option, load_policy
from webhook.cli.reports.hold_preview import preview_as_json, preview_as_text
from webhook.cli.reports.holds import as_json, as_text
from webhook.cli.reports.terminal import print_json, print_text
from webhook.model.findings import printable
from webhook.model.kube.raw import namespace_of
from webhook.model.stored.policy import PolicySpec
from webhook.rules.holds.preview import HoldPreview
from webhook.rules.holds.status import HoldOverview


def configure(parser: argparse.ArgumentParser) -> None:
    scope = parser.add_mutually_exclusive_group().add_argument
    scope("-n", "--namespace", default="", help="show only this namespace")
    scope("-A", "--all-namespaces", action="store_true", help="show every namespace (the default)")
    add_policy_option(parser, "show what it would hold, and how that differs from the cluster's")
    add_output_option(parser, "text", "json")
    add_kube_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.policy:
        preview = asyncio.run(_read_preview(args, load_policy(args.policy)))
        data, lines = preview_as_json(preview), preview_as_text(preview)
    else:
        overview = asyncio.run(_read(args))
        data, lines = as_json(overview), as_text(overview)
    if args.output == "json":
        print_json(data)
    else:
        print_text(map(printable, lines))
    return 0


async def _read(args: argparse.Namespace) -> HoldOverview:
    # Importing the Kubernetes client takes a second, which --help and a typo must not pay.
    from webhook.cluster.holds.reads import read_holds

    async with connect(args) as client:
        overview, _ = await read_holds(client, args.namespace)
    return _narrowed(overview, args.namespace)


async def _read_preview(args: argparse.Namespace, proposed: PolicySpec) -> HoldPreview:
    from webhook.cluster.holds.reads import read_preview

    async with connect(args) as client:
        preview = await read_preview(client, proposed, args.namespace)
    after, before = (
        {target: item for target, item in side.items() if args.namespace in ("", namespace_of(target.ref))}
        for side in (preview.proposed, preview.stored)
    )
    return replace(
        preview, overview=_narrowed(preview.overview, args.namespace), proposed=after, stored=before
    )


def _narrowed(overview: HoldOverview, namespace: str) -> HoldOverview:
    shown = [status for status in overview.objects if namespace in ("", namespace_of(status.obj.ref))]
    return replace(overview, objects=shown)
