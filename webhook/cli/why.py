"""`fluxward why`: what a Kustomization or HelmRelease is waiting for, down to the root."""

import argparse
import asyncio

from webhook.cli.kube_options import add_kube_options, connect
from webhook.errors import FluxwardError
from webhook.kinds.flux import read_object
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import arrows, quote
from webhook.model.kinds import Kind
from webhook.model.objects import FluxObject
from webhook.reports.terminal import print_text, printable
from webhook.rules.waits.blockers import walk
from webhook.rules.waits.causes import flux_says
from webhook.rules.waits.waiting import WaitContext, reported_wait

_KINDS = {
    f"{word}{suffix}": kind
    for kind, short in ((KUSTOMIZATION, "ks"), (HELM_RELEASE, "hr"))
    for word in (short, kind.name.lower(), kind.plural)
    for suffix in ("", f".{kind.group}")
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("object", metavar="KIND/NAME", help="such as kustomization/apps, ks/apps or hr/db")
    parser.add_argument("name", nargs="?", help=argparse.SUPPRESS)  # kubectl also takes KIND NAME
    parser.add_argument("-n", "--namespace", help="default: that of the kubeconfig context")
    add_kube_options(parser)


def run(args: argparse.Namespace) -> int:
    kind, name = _parse(f"{args.object}/{args.name}" if args.name else args.object)
    print_text(map(printable, explain(*asyncio.run(_read(args, kind, name)))))
    return 0


def explain(obj: FluxObject, view: WaitContext) -> list[str]:
    blockers = walk(obj, view).blockers
    if not blockers:
        return [f"{obj.target} is ready, and waits for nothing. Flux says: {flux_says(obj)}"]
    lines = [f"{obj.target} is {'waiting' if reported_wait(obj) else 'not up to date'}."]
    for path, cause in blockers:
        lines += ["", arrows(path), f"  {cause.what}", f"  {cause.advice}"]
    return lines


def _parse(word: str) -> tuple[Kind, str]:
    kind, _, name = word.partition("/")
    if not name or "/" in name:
        raise FluxwardError(f"{quote(word)} is not KIND/NAME. Write it as in: ks/apps -n flux-system")
    if kind.lower() not in _KINDS:
        raise FluxwardError(f"{quote(kind)} has no dependsOn. Use kustomization (ks) or helmrelease (hr).")
    return _KINDS[kind.lower()], name


async def _read(args: argparse.Namespace, kind: Kind, name: str) -> tuple[FluxObject, WaitContext]:
    # Importing the Kubernetes client takes a second, which --help and a typo must not pay.
    from webhook.cluster.wait_context import read_wait_context

    async with connect(args) as client:
        ref = f"{args.namespace or client.default_namespace}/{name}"
        raw = await client.get(kind, ref)
        if raw is None:
            raise FluxwardError(f"{kind} {printable(ref)} does not exist. Check the kind, the name and -n.")
        obj = read_object(kind, raw)
        return obj, await read_wait_context(client, obj)
